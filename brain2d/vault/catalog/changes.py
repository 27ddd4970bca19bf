"""Finds the files that differ from what the cache knows, without reading any."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from brain2d.entry import DESTINATIONS
from brain2d.text import printable
from brain2d.vault import disk, notes
from brain2d.vault.catalog.cache import Cache
from brain2d.vault.disk import stamp
from brain2d.vault.layout import PROCESSED, Vault

THE_REST = ""  # stands for a folder: all the notes outside ours
_RECORD_NAME = re.compile(r"\d{4}-\d\d-\d\d-.+\.md")
_COARSEST_CLOCK = 3  # seconds; FAT counts in twos


class Changes:
    def __init__(self, vault: Vault, cache: Cache, asides: set[Path]) -> None:
        """Work folders met on the way are added to `asides`."""
        self._vault = vault
        self._cache = cache
        self._asides = asides

    def find(self, name: str, *, brisk: bool) -> tuple[list[str], list[str]]:
        """The paths in a folder that have gone, and those that are new or have changed.

        `brisk` passes over an ingested record that is still the same file. Editors hide that folder, so few
        are saved in place, and they are half of a vault.
        """
        if name == THE_REST:
            return self._among_the_rest()
        ingested = self._vault.raw / PROCESSED
        at_rest = _rest_stamp(ingested) if brisk and name == "raw" else None
        skip = at_rest is not None and at_rest == self.known(PROCESSED)
        gone, fresh = self._compare(name, by_inode=brisk, skip_ingested=skip)
        if at_rest and not (skip or gone or fresh) and _is_flat(ingested):
            self._cache.put("files", PROCESSED, at_rest)  # until it changes, it need not be listed
        return gone, fresh

    def _among_the_rest(self) -> tuple[list[str], list[str]]:
        known = dict(self._cache.run("SELECT path, stamp FROM own_files CROSS JOIN files USING (path)"))
        found = notes.candidates(self._vault, without=(*DESTINATIONS, "wiki"), asides=self._asides)
        fresh = [path for path, status in found if known.pop(path, "") != stamp(status)]
        return [*known], fresh

    def known(self, path: str) -> str | None:
        found: str | None = self._cache.value("SELECT stamp FROM files WHERE path = ?", path)
        return found

    def dropped(self, path: str) -> None:
        """The cache has let go of a file. It may come back with no change to its folder, as a disk does."""
        if f"/{PROCESSED}/" in path:
            self._cache.run("DELETE FROM files WHERE path = ?", PROCESSED)

    def _compare(self, name: str, *, by_inode: bool, skip_ingested: bool) -> tuple[list[str], list[str]]:
        folder = self._vault.folder(name)
        ingested = f"{folder.name}/{PROCESSED}"
        query = "SELECT path, stamp FROM files WHERE path > ? AND path < ?"
        first, last = f"{folder.name}/", f"{folder.name}0"
        spans = [(first, f"{ingested}/"), (f"{ingested}0", last)] if skip_ingested else [(first, last)]
        known: dict[str, str] = {}
        for span in spans:
            known.update(self._cache.run(query, *span))
        gone, fresh = [], []
        for above, entries in _walk(str(folder), folder.name, self._asides):
            is_ingested = above == f"{ingested}/"
            for entry in () if is_ingested and skip_ingested else entries:
                path = above + entry.name
                before = known.pop(path, "")
                # Other files in the inbox are drops, and reading one of those may block.
                if name == "inbox" and not before and not _RECORD_NAME.fullmatch(entry.name):
                    continue
                if by_inode and is_ingested and before.startswith(f"{entry.inode()}:"):
                    continue
                try:
                    if stamp(entry.stat(follow_symlinks=False)) != before:
                        fresh.append(path)
                except FileNotFoundError:
                    gone.append(path)
        return [*gone, *known], fresh


def _rest_stamp(folder: Path) -> str | None:
    """A folder's stamp, if it is old enough that a file coming, going or being replaced must change it."""
    with suppress(OSError):
        status = folder.lstat()
        if time.time() - status.st_mtime > _COARSEST_CLOCK:
            return stamp(status)
    return None


def _is_flat(folder: Path) -> bool:
    with suppress(OSError), os.scandir(folder) as entries:
        return not any(entry.is_dir(follow_symlinks=False) for entry in entries)
    return False


def _walk(folder: str, relative: str, asides: set[Path]) -> Iterator[tuple[str, Iterable[os.DirEntry[str]]]]:
    """Each folder's path with its slash, and the Markdown files in it. Go through those at once."""
    below = []

    def files(entries: Iterable[os.DirEntry[str]]) -> Iterator[os.DirEntry[str]]:
        for entry in entries:
            name = entry.name
            if name[0] == "." and name != PROCESSED:
                if disk.is_aside(name):
                    asides.add(Path(folder, name))
            elif not name.isprintable() and printable(name) != name:
                continue  # no link could name it
            elif entry.is_dir(follow_symlinks=False):
                below.append(name)
            elif name[-3:].lower() == ".md":
                yield entry

    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return
    try:
        with os.scandir(descriptor) as entries:  # so that no stat has to walk the whole path
            yield f"{relative}/", files(entries)
    finally:
        os.close(descriptor)
    for name in below:
        yield from _walk(f"{folder}/{name}", f"{relative}/{name}", asides)
