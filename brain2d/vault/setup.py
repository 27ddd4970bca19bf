"""Making a vault, or making one of a folder of notes without changing any of them."""

import os
from datetime import datetime

from brain2d.entry import DESTINATIONS
from brain2d.errors import Brain2dError
from brain2d.vault import disk, identity, journal, starter
from brain2d.vault.layout import FOLDERS, OUTPUTS, PROCESSED, Vault, is_generated

_FOLDERS = (*FOLDERS, "wiki")
_CLUTTER = {".DS_Store", ".brain2d", ".stfolder", ".stignore", "lost+found"}


def is_vault(vault: Vault) -> bool:
    """Our log marks a copy too, where the sync tool skips dot-folders."""
    log = vault.output("log.md")
    return identity.exists(vault) or (is_generated(log) and log.stat().st_size > 0)


def is_unused(vault: Vault) -> bool:
    """Absent, empty, or holding only an inbox, as when someone drops a note before the first run."""
    return not vault.root.exists() or set(os.listdir(vault.root)) <= _CLUTTER | {"inbox"}


def clashes(vault: Vault) -> list[str]:
    """What happens to each name of the owner's that we also use."""
    if vault.root.is_file():
        raise Brain2dError(f"{vault.root} is a file, and a vault is a folder.", "Name another path.")
    found = []
    for name in sorted(os.listdir(vault.root)) if vault.root.is_dir() else []:
        ours, path = name.lower(), vault.root / name
        if ours in _FOLDERS and not path.is_dir():
            raise Brain2dError(f"{path} is a file, and brain2d needs a folder of that name.", "Rename it.")
        if ours in _FOLDERS and path != vault.folder(ours):
            found.append(f"{name}/ is left alone; brain2d uses {vault.folder(ours).name}/.")
        elif ours in DESTINATIONS:
            found.append(f"{name}/ is yours and is shared: its pages are found, added to and linked.")
        elif ours in _FOLDERS:
            found.append(f"{name}/ is yours and is shared: brain2d adds its own files there.")
        elif ours in (*OUTPUTS, "index.md") and vault.output(ours) != path:
            found.append(f"{name} is yours and stays as it is; brain2d writes {vault.output(ours).name}.")
        elif clash := starter.clash(vault, name):
            found.append(clash)
    return found


def create(vault: Vault, now: datetime, method: bytes | None = None) -> None:
    """Add whatever is missing. The identity comes first, so that what is cut short is finished later."""
    disk.make_folder(vault.root, inside=vault.root.parents[-1])
    if not is_vault(vault):
        identity.claim(vault, new=not any(vault.folder(name).exists() for name in ("raw", "digests")))
    for name in _FOLDERS:
        vault.make(vault.folder(name))
    vault.make(vault.raw / PROCESSED)
    log = vault.output("log.md")
    if not log.exists() or not log.stat().st_size:
        # Only while the vault is being made: a method that the owner removed stays removed.
        if not starter.has_had_method(vault):
            starter.install(vault, method or starter.default_method())
        journal.write(vault, [journal.line(now, "INIT", f"format {identity.FORMAT}")])
