"""The terminal, as a caller of commands."""

from pathlib import Path

from brain2d import config
from brain2d.cli.output import progress, warn
from brain2d.commands.caller import Caller


def terminal(vault: Path | None, config_file: Path | None, *, light: bool = False) -> Caller:
    """A `light` command logs nothing, and is spared loading the logger only to silence it."""
    if not light:
        from brain2d import logs

        logs.configure(quiet=True)
    return Caller(config.load(config_file, vault), progress, warn)
