"""What a check reports, and the fixes that it may offer."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from brain2d.text import one_line
from brain2d.vault import disk, secrets

Kind = Literal[
    "sync_conflict",
    "missing_line",
    "contradiction",
    "duplicate",
    "broken_link",
    "bad_frontmatter",
    "index_drift",
    "missing_link",
    "orphan",
    "stale",
]


class Fix(BaseModel, frozen=True):
    """Stored until it is ticked, and so without any words of a note, which `forget` would have to find.

    merge: `other` into `page`. restore: the blocks of the placement `detail`. relink: links to `detail`
    are to lead to `other`. link: to `other`, for as long as the source `detail` stands.
    """

    action: Literal["merge", "restore", "relink", "link", "index"]
    page: str
    other: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Finding:
    kind: Kind
    path: str
    message: str  # plain words
    identity: tuple[str, ...]  # what stays the same while this is the same finding
    see: str | None = None  # another page that it concerns
    fix: Fix | None = None

    @property
    def key(self) -> str:
        return short(self.kind, *self.identity)

    def as_json(self) -> dict[str, str]:
        return {"kind": self.kind, "path": self.path, "message": self.message}


def short(*parts: str) -> str:
    return disk.digest("\0".join(parts).encode(errors="replace"))[:12]


def quoted(text: str) -> str:
    return f"“{one_line(secrets.masked(text), 160)}”"
