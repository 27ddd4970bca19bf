"""Keeps the index in step with the vault's notes, and with the entries that wait in the inbox."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date

from brain2d.entry import Entry
from brain2d.search import passages
from brain2d.search.index import Index
from brain2d.search.passages import Note, Passage
from brain2d.text import one_line, printable
from brain2d.vault import disk, notes
from brain2d.vault.catalog.cache import Cache
from brain2d.vault.catalog.indexer import Progress
from brain2d.vault.disk import stamp
from brain2d.vault.layout import Vault

MOST_BYTES = 5_000_000  # of one note
_BATCH, _BATCH_BYTES = 200, 1_000_000


def refresh(
    index: Index, vault: Vault, cache: Cache, progress: Progress | None, only: Collection[str] | None = None
) -> None:
    if index.is_empty():  # it is new, or has been deleted
        only = None
    known = index.stamps(only)
    found = notes.candidates(vault) if only is None else _among(vault, only)
    changed = [(path, status) for path, status in found if known.pop(path, None) != stamp(status)]
    changed.sort(key=lambda file: file[1].st_mtime)  # the last to be indexed are the first to be embedded
    batch: list[tuple[str, os.stat_result, Note | None]] = []
    size = 0
    for done, (path, status) in enumerate(changed, 1):
        text = notes.read(vault, path, MOST_BYTES)
        batch.append((path, status, None if text is None else passages.parse(path, text)))
        size += status.st_size
        if len(batch) == _BATCH or size > _BATCH_BYTES or done == len(changed):
            _store(index, vault, batch)
            batch, size = [], 0
            if progress:
                progress(done, len(changed))
    for path, entries in _held(cache).items():
        digest = disk.digest(repr(entries).encode(errors="replace"))
        if known.pop(path, None) != digest:
            with index.transaction():
                index.put_note(path, digest, _as_note(entries), entries[0].captured_at.astimezone().date())
    # Last, so that a note that was renamed hands on its vectors.
    gone = list(known)
    for start in range(0, len(gone), _BATCH):
        with index.transaction():
            for path in gone[start : start + _BATCH]:
                index.remove_note(path)


def _among(vault: Vault, paths: Collection[str]) -> Iterator[tuple[str, os.stat_result]]:
    for path in paths:
        with suppress(OSError):
            if notes.is_note(vault, path):
                yield path, os.lstat(f"{vault.root}/{path}")


def _store(index: Index, vault: Vault, batch: list[tuple[str, os.stat_result, Note | None]]) -> None:
    """Notes are read outside the transaction, which leaves other processes their turn."""
    with index.transaction():
        for path, status, note in batch:
            try:
                # An older reading must not go over a newer one, nor bring back what was forgotten.
                if stamp(os.lstat(f"{vault.root}/{path}")) == stamp(status):
                    index.put_note(path, stamp(status), note, _modified(status))
            except OSError:
                index.remove_note(path)


def _modified(status: os.stat_result) -> date:
    return date.fromtimestamp(min(max(status.st_mtime, 0), 2**33))


def _held(cache: Cache) -> dict[str, list[Entry]]:
    """Words that are on no page yet, by their record's path."""
    held = defaultdict(list)
    for path, stored in cache.run(
        "SELECT path, json FROM entries CROSS JOIN records ON records.id = record"
        " WHERE status IN ('needs_review', 'failed') AND NOT copy ORDER BY arrived"
    ):
        if (entry := Entry.model_validate_json(stored)).raw_note:
            held[path].append(entry)
    return held


def _as_note(entries: list[Entry]) -> Note:
    first = entries[0]
    return Note(
        title=one_line(first.raw_note or "", 80),
        type=first.type,
        day=None,
        tags=tuple(dict.fromkeys(tag for entry in entries for tag in entry.tags)),
        passages=tuple(
            Passage(part, entry=entry.id)
            for entry in entries
            for part in passages.cut(printable(entry.raw_note or ""))
        ),
        status=first.status,
        destination=first.destination,
        due=first.due_date.isoformat() if first.due_date else None,
    )
