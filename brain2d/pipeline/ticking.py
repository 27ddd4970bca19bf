"""Keeps `agenda.md` and `recent.md` current, and does what the owner has ticked or typed in them.

Doing what a box stands for spends its key, and a file is rewritten only after that. So a kill, a conflict
copy or an old copy from a phone neither loses a tick nor applies it twice.
"""

import math
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from brain2d.agenda import page, shown
from brain2d.brain import Brain
from brain2d.brain.slow import Work
from brain2d.entry import Effect, State
from brain2d.errors import Brain2dError
from brain2d.inbox import capture, recording
from brain2d.markdown import boxes
from brain2d.pipeline import corrections, foreseeing, ordering, receipts
from brain2d.pipeline.stages import Pipeline
from brain2d.text import decode
from brain2d.vault import disk, slugs
from brain2d.vault.catalog import Filter
from brain2d.vault.items import AgendaItem
from brain2d.vault.layout import MARKER, is_generated

_TYPING = 20.0  # seconds after a save in which more words may follow
_SAME_WORDS = 3600.0  # seconds within which they are another copy of what was typed once
_LATEST = 500  # changes that a box may still take back


def _read(brain: Brain, name: str) -> dict[Path, bytes]:
    """A generated file, and a sync tool's copies of it."""
    own = brain.vault.output(name)
    alike = (file for file in own.parent.glob(f"{own.stem}*") if slugs.original_of(file.name) == own.name)
    return {file: disk.read(file) or b"" for file in sorted(alike) if is_generated(file)}


def catch_up(pipeline: Pipeline, *, patient: bool = True) -> float:
    """Returns the monotonic time at which to call again. If `patient`, it waits for the owner's typing."""
    with pipeline.brain.vault.lock():
        recent = _read(pipeline.brain, receipts.NAME)
        _take_back(
            pipeline, {key for data in recent.values() for key, on in boxes.read(decode(data)).items() if on}
        )
        wait = _keep_agenda(pipeline, patient=patient)
        own = pipeline.brain.vault.output(receipts.NAME)
        _rewrite(pipeline.brain, receipts.NAME, receipts.text(pipeline.brain), {own: recent.get(own, b"")})
    return time.monotonic() + wait if wait else math.inf


def _keep_agenda(pipeline: Pipeline, *, patient: bool) -> float:
    """Returns the seconds for which it is left as it is."""
    read = _read(pipeline.brain, page.NAME)
    readings = {file: page.read(decode(data)) for file, data in read.items()}
    _apply(pipeline, {key: state for one in readings.values() for key, state in one.turned.items()})
    typed = {file: one.typed for file, one in readings.items() if one.typed}
    if patient and (wait := _typing(typed)):
        return wait
    for file, runs in typed.items():
        for words in runs:
            # A line of ours that the owner has added to still has its item's title in it.
            is_private = words in readings[file].reworded and shown.quotes_withheld(pipeline.brain, words)
            _save(pipeline, "private: " * is_private + words, file.stat().st_mtime)
    _rewrite(pipeline.brain, page.NAME, page.text(pipeline.brain), read)
    return 0.0


def _typing(files: dict[Path, list[str]]) -> float:
    ages = (time.time() - file.stat().st_mtime for file in files)
    return max((_TYPING - age for age in ages if -1 < age < _TYPING), default=0.0)


def _apply(pipeline: Pipeline, turned: dict[str, State]) -> None:
    if not turned:
        return
    brain = pipeline.brain
    for entry in brain.catalog.entries(Filter(status="unprocessed")):
        if (entry.raw_note or "").startswith(("done: ", "cancel: ")):  # perhaps a tick, cut short by a kill
            pipeline.finish(entry.record)
    _take_back(pipeline, {key for key, state in turned.items() if state == "open"})
    items = [item.on(brain.now().date()) for item in brain.catalog.items.live()]
    keys = page.open_keys(brain, items)
    for item in items:
        if state := turned.get(keys[item.id]):
            _close(pipeline, item, "finishes" if state == "done" else "cancels", keys[item.id])


def _close(pipeline: Pipeline, item: AgendaItem, effect: Effect, key: str) -> None:
    brain = pipeline.brain
    one_date = str(item.day) if effect == "cancels" and item.repeat and item.day else ""
    if foreseeing.would_change(brain, item, effect, one_date):
        ordering.change(pipeline, item, effect, one_date)
        return
    # As a chore that is done again long before its next date. It is noted, once, though its key is not spent.
    name = f"t{disk.sign(f'{key} {effect} {brain.now().date()}')[:9]}"
    if item.kind != "occasion" and not brain.store.path_of(name):
        pipeline.finish(ordering.record(brain, item, effect, one_date, record_id=name))


def _take_back(pipeline: Pipeline, keys: set[str]) -> None:
    for entry in pipeline.brain.catalog.last_changes(_LATEST) if keys else ():
        if page.change_key(entry) in keys:
            corrections.settle(pipeline, entry, None)


def _save(pipeline: Pipeline, words: str, saved: float) -> None:
    brain = pipeline.brain
    with closing(capture.read(brain, words.encode(errors="replace"))) as drop:
        if brain.store.has_bytes(drop.sha256, since=saved - _SAME_WORDS):
            return
        record = recording.record_drop(brain, drop)
    if record:
        with suppress(Brain2dError):  # it is recorded, and is tried again like any other
            pipeline.advance(record.id, Work())


def _rewrite(brain: Brain, name: str, text: str, read: dict[Path, bytes]) -> None:
    """Only a file that is still as it was `read`: one saved since may hold a new tick."""

    def unless_saved(new: bytes | None, seen: bytes, old: bytes | None) -> bytes | None:
        return new if not old or (old == seen and MARKER in decode(old)) else old

    own = brain.vault.output(name)
    for file, seen in ({own: b""} | read).items():
        disk.edit(file, partial(unless_saved, text.encode() if file == own else None, seen))
