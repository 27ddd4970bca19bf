"""`AGENTS.md`: how the owner wants the wiki kept. Nothing is assumed about what it says."""

from brain2d.errors import Brain2dError
from brain2d.text import decode, printable
from brain2d.vault import starter
from brain2d.vault.layout import Vault
from brain2d.vault.privacy import Gate, Source


def read(vault: Vault) -> str:
    path = starter.method_path(vault)
    if not path.is_file():
        raise Brain2dError(
            f"{path} is missing, and ingest, ask and lint follow it. Capturing goes on.",
            "Put it back, or run `brain2d init --force` for the default, which starts the wiki anew.",
        )
    return printable(decode(path.read_bytes()))


def is_shared(vault: Vault, gate: Gate) -> bool:
    return gate.allows(Source("", (starter.method_path(vault).name,)))
