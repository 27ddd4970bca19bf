"""`.brain2d/vault.json`: the vault's format version, and the one machine that files in it."""

import ctypes
import hashlib
import secrets
import sys
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from brain2d.config import user_folder
from brain2d.errors import Brain2dError
from brain2d.vault import disk
from brain2d.vault.layout import Vault

FORMAT = 1


class Identity(BaseModel):
    model_config = ConfigDict(extra="allow")

    format: int
    id: str = ""
    machine: str = ""
    path: str = ""
    # Every private line in it has been written with its tag. In an older vault only the record tells.
    tags_private: bool = False


def _file(vault: Vault) -> Path:
    return vault.private / "vault.json"


def exists(vault: Vault) -> bool:
    return _file(vault).exists()


def read(vault: Vault) -> Identity | None:
    """Raises for a format that is newer than this release, before anything has been touched."""
    data = disk.read(_file(vault))
    if data is None:
        return None
    try:
        identity = Identity.model_validate_json(data)
    except ValidationError:
        raise Brain2dError(
            f"{_file(vault)} is damaged.", "Delete it, then run `brain2d run --take-over`."
        ) from None
    if identity.format > FORMAT:
        raise Brain2dError(
            f"The vault at {vault.root} has format {identity.format}, and this brain2d knows {FORMAT}.",
            "Upgrade brain2d. The vault was not touched.",
        )
    return identity


def claim(vault: Vault, *, new: bool = False) -> None:
    """Make this machine, and this copy of the vault, the one that files."""
    identity = read(vault) or Identity(format=FORMAT, id=secrets.token_hex(8), tags_private=new)
    identity.machine, identity.path = _machine(), str(vault.root.resolve())
    vault.make(vault.private)
    disk.edit(_file(vault), lambda _: identity.model_dump_json(indent=2).encode() + b"\n")


def files_here(vault: Vault) -> bool:
    """False on another machine, and in a second copy on this one. A vault that was moved still files."""
    identity = read(vault)
    if identity is None or identity.machine != _machine():
        return False
    first = Vault(Path(identity.path))
    return not exists(first) or first.root.samefile(vault.root) or read(first) != identity


def _machine() -> str:
    """Hashed, because the system's id is not meant to leave the machine and the vault may."""
    return hashlib.sha256(b"brain2d" + _system_id()).hexdigest()[:16]


def _system_id() -> bytes:
    if sys.platform == "darwin":
        uuid, timeout = ctypes.create_string_buffer(16), (ctypes.c_long * 2)(5, 0)
        if ctypes.CDLL(None).gethostuuid(uuid, timeout) == 0:
            return uuid.raw
    if found := (disk.read(Path("/etc/machine-id")) or b"").strip():
        return found
    own = user_folder("XDG_DATA_HOME", ".local/share") / "machine-id"  # containers often have no id
    disk.make_folder(own.parent, inside=Path(own.anchor))
    disk.edit(own, lambda old: old or secrets.token_hex(16).encode())
    return own.read_bytes()
