"""What the service runs, so that it sees the same vault and settings as the shell that installed it."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from brain2d.config import Settings, default_config_path, load
from brain2d.errors import Brain2dError

# Named one by one, so that no key reaches a definition: service managers show those to anyone who asks.
_FOLDERS = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
_LOCALE = ("LANG", "LC_ALL", "LC_TIME", "TZ")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_INSTALL = "Install it with `make install`, `uv tool install` or `pipx install`, and use that copy."


@dataclass(frozen=True)
class Launch:
    command: list[str]
    environment: dict[str, str]


def prepare(config: Path | None, vault: Path | None) -> Launch:
    """Refuses whatever would otherwise fail later, out of sight."""
    settings = load(config, vault)
    command = [_python(), "-I", "-m", "brain2d", "run"]
    config = config or (default_config_path() if default_config_path().exists() else None)
    if config:
        command += ["--config", os.path.abspath(config)]
    # A vault that the config names is left to it, so that editing the config moves the service too.
    if vault or os.environ.get("BRAIN2D_VAULT"):
        command += ["--vault", str(settings.vault)]
    environment = _environment(settings)
    for text in (*command, *environment.values()):
        if _UNWRITABLE.search(text):
            raise Brain2dError(
                f"A service definition cannot hold {text!r}.", "Use a UTF-8 name without control characters."
            )
    return Launch(command, environment)


def _environment(settings: Settings) -> dict[str, str]:
    path = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    environment = {"PATH": os.pathsep.join(dict.fromkeys(path)) or os.defpath}
    environment |= {name: os.environ[name] for name in _FOLDERS if os.path.isabs(os.environ.get(name, ""))}
    environment |= {name: os.environ[name] for name in _LOCALE if os.environ.get(name)}
    if os.environ.get("BRAIN2D_STATE_DIR"):
        environment["BRAIN2D_STATE_DIR"] = str(settings.state_dir)
    return environment


def left_behind() -> list[str]:
    """The settings made in this shell that the service will not have."""
    carried = ("BRAIN2D_VAULT", "BRAIN2D_STATE_DIR")
    return sorted(name for name in os.environ if name.startswith("BRAIN2D_") and name not in carried)


def _python() -> str:
    # uv and pipx tag the caches in which their throwaway environments live.
    if any((folder / "CACHEDIR.TAG").exists() for folder in Path(sys.prefix).parents):
        raise Brain2dError(f"This brain2d runs from a temporary environment, {sys.prefix}.", _INSTALL)
    # Not resolved: the link's target lies outside the virtual environment.
    python = sys.executable
    if subprocess.run([python, "-I", "-c", "import brain2d"], capture_output=True, check=False).returncode:
        raise Brain2dError(f"{python} finds brain2d only with this shell's help.", _INSTALL)
    return python
