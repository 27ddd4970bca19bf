"""Tells a folder that was dropped, with its files, from a standing one that drops keep coming into."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from brain2d.language.terms import terms
from brain2d.text import one_line, printable
from brain2d.vault.catalog import standing
from brain2d.vault.catalog.cache import Cache

# A device, a tool or a kind of drop. Such a name says how a file came, and not what it belongs to.
_CHANNEL = re.compile(
    r"(from |my |quick )?(\w+ s )?((i|smart|cell)?phone|ipad|tablet|mobile|android|pixel|galaxy|handy|watch"
    r"|laptop|shortcuts?|drafts|tasker|siri|sync(ed|thing)?|dropbox|icloud|nextcloud|obsidian|telegram"
    r"|e?mail|camera|scanner|scans|screenshots|downloads|attachments|clippings|voice|inbox|captures?"
    r"|notes|drops)"
    r"( (\d{1,2}|notes|drops|inbox|captures?|memos|uploads|roll|sync))?"
)
_SYNC_MARKS = (".stfolder", ".dropbox", ".sync", ".obsidian")
_LITTER = {".ds_store", "thumbs.db", "desktop.ini"}


class Folders:
    def __init__(self, cache: Cache, roots: Sequence[Path], patience: float) -> None:
        """A folder that is empty at the start, or for `patience` seconds, is waiting for drops."""
        self._cache = cache
        self._roots = sorted(roots, key=lambda root: -len(root.parts))
        self._patience = patience
        self._empty_since: dict[str, float] | None = None
        self._standing = standing.load(cache)

    def see(self, folders: Collection[str], files: Collection[str], now: float) -> None:
        """Take in a scan."""
        filled = {str(parent) for folder in set(map(os.path.dirname, files)) for parent in _up(folder)}
        empty = [folder for folder in folders if folder not in filled]
        first = now - self._patience if self._empty_since is None else now
        self._empty_since = {folder: (self._empty_since or {}).get(folder, first) for folder in empty}
        waiting = {
            printable(folder)
            for folder, since in self._empty_since.items()
            if since <= now - self._patience and str(self._dropped(Path(folder).parent)) not in filled
        }
        found = (self._standing & set(map(printable, folders))) | waiting
        if found != self._standing:
            standing.save(self._cache, found)
            self._standing = found

    def name_for(self, file: str) -> str | None:
        """The dropped folder that a file came in, down to its own: `Tax 2025/receipts`."""
        beside = Path(file).parent
        top = self._dropped(beside)
        return one_line(str(beside.relative_to(top.parent)), 300) or None if top else None

    def clear(self, removed: str) -> None:
        """Remove the dropped folder of a file that has gone, if that was the last in it."""
        if not (top := self._dropped(Path(removed).parent)):
            return
        if any(name.lower() not in _LITTER for _, _, names in os.walk(top) for name in names):
            return
        with suppress(OSError):  # something has arrived in it
            for folder, _, names in os.walk(top, topdown=False):
                for name in (name for name in names if name.lower() in _LITTER):
                    os.unlink(os.path.join(folder, name))
                os.rmdir(folder)

    def _dropped(self, folder: Path) -> Path | None:
        """The outermost folder on the way to this one that is not standing."""
        root = next((root for root in self._roots if folder.is_relative_to(root)), folder)
        for part in folder.relative_to(root).parts:
            root /= part
            if not self._stands(root):
                return root
        return None

    def _stands(self, folder: Path) -> bool:
        return (
            printable(str(folder)) in self._standing
            or bool(_CHANNEL.fullmatch(" ".join(terms(folder.name))))
            or any(root.is_relative_to(folder) for root in self._roots)
            or any(os.path.lexists(folder / mark) for mark in _SYNC_MARKS)
        )


def _up(folder: str) -> list[Path]:
    return [Path(folder), *Path(folder).parents]
