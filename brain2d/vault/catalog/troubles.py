"""Faults that no record can hold, kept in the cache so that `status` can show them."""

from dataclasses import astuple, dataclass
from typing import Literal

from brain2d.vault.catalog.cache import Cache

Kind = Literal["retrying", "failed", "refused"]


@dataclass(frozen=True)
class Trouble:
    path: str
    kind: Kind
    reason: str
    attempts: int = 0
    stamp: str = ""  # of the file that they were made on


class Troubles:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def all(self) -> list[Trouble]:
        return [Trouble(*row) for row in self._cache.run("SELECT * FROM troubles ORDER BY path")]

    def note(self, trouble: Trouble) -> None:
        self._cache.put("troubles", *astuple(trouble))

    def keep_only(self, troubles: list[Trouble]) -> None:
        """Write only what differs, so that an idle daemon writes nothing."""
        stored, wanted = set(self.all()), set(troubles)
        if stored != wanted:
            with self._cache.transaction():
                for trouble in stored - wanted:
                    self.clear(trouble.path)
                for trouble in wanted - stored:
                    self.note(trouble)

    def clear(self, path: str) -> None:
        self._cache.run("DELETE FROM troubles WHERE path = ?", path)
