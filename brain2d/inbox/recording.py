"""Makes the durable record of a drop, or finds that it has one."""

import os
from dataclasses import dataclass
from datetime import datetime

from brain2d import markdown
from brain2d.brain import Brain
from brain2d.filing import amending, answers, names, revisions
from brain2d.inbox import drops
from brain2d.inbox.drops import Drop
from brain2d.inbox.scan import Stamp
from brain2d.language import parts
from brain2d.vault import assets, disk, journal
from brain2d.vault.catalog import embeds
from brain2d.vault.plans import Item, Notes, Origin
from brain2d.vault.records import Record

_STILL_TYPING = 60 * 10**9  # nanoseconds between two saves


@dataclass(frozen=True)
class Sighting:
    """Where a drop is in an inbox, and what was seen of it there."""

    path: str
    typed: bool = False
    record: str | None = None  # made from this file before, perhaps under another name
    folder: str | None = None
    arrived: float | None = None


def record_drop(brain: Brain, drop: Drop, seen: Sighting | None = None) -> Record | None:
    """None if there is nothing to record. When this returns, the drop's bytes are safe in the vault."""
    fresh = _draft(brain, drop, seen)
    if fresh is None:
        return None
    with brain.vault.lock():
        record = _record(brain, drop, fresh, seen)
        _refile_outdated(brain, record)
        return record


def recognise(brain: Brain, path: str, stamp: Stamp) -> Record | None:
    """The record of a lingering file that has not changed since, found without reading the file."""
    with brain.vault.lock():
        for record in brain.store.lingering_at(path):
            if (record.ours.origin.size, record.ours.origin.mtime_ns) == (stamp.size, stamp.mtime_ns):
                _refile_outdated(brain, record)  # a kill may have come between the record and this
                return record
    return None


def _record(brain: Brain, drop: Drop, fresh: Record, seen: Sighting | None) -> Record:
    earlier = _lingering(brain, seen)
    if earlier and earlier.ours.origin.sha256 == drop.sha256:
        return _follow(brain, earlier, fresh)
    if same := seen and _same_drop(brain, fresh.ours.origin, seen.path):
        return _follow(brain, same, fresh)
    if earlier and drop.continues and _complete(brain, earlier, drop):
        return earlier
    if not drop.text or drop.text.encode() != drop.data:
        fresh.ours.origin.original = _store_original(brain, drop, fresh.captured_at) if drop.size else None
    if not fresh.ours.origin.is_text:
        fresh.text = markdown.link(fresh.ours.origin.original or "", drop.name) + "\n"
    if earlier and _revises(earlier, fresh, drop):
        return _revise(brain, earlier, fresh)
    fresh.ours.origin.typed &= earlier is None  # another thought under the same name arrived whole
    fresh.ours.id = brain.store.new_id(fresh.ours.origin)
    fresh.ours.log = [journal.line(brain.now(), "CAPTURE", fresh.id)]
    brain.store.create(fresh)
    if earlier:
        release(brain, earlier.id)
    return fresh


def _complete(brain: Brain, record: Record, drop: Drop) -> bool:
    """Put a whole file in the place of its first part, which was recorded while its writer paused."""
    origin = record.ours.origin
    if not (drop.copy and origin.original) or brain.store.users_of(origin.original) != [record.id]:
        return False
    asset = brain.vault.root / origin.original
    asset.unlink(missing_ok=True)  # until the record is saved, the drop stays and has every byte
    drop.copy.keep(asset)
    answers.take(brain, record, [])
    origin.sha256, origin.size, origin.mtime_ns = drop.sha256, drop.size, drop.mtime_ns
    for item in (item for item in record.ours.plan if item.status == "filed"):
        amending.reopen(record, item)
    record.ours.log.append(journal.line(brain.now(), "REVISE", record.id))
    brain.store.save(record)
    return True


def release(brain: Brain, record_id: str) -> None:
    """Note that a record's drop has gone, so that a later file of that name is not taken for it."""
    with brain.vault.lock():
        record = brain.store.load(record_id)
        if record and record.ours.origin.lingering:
            answers.take(brain, record, [])
            record.ours.origin.lingering = record.ours.origin.typed = False
            if record.ours.origin.arrived:
                record.ours.origin.gone = round(brain.clock().timestamp(), 3)
            brain.store.save(record)


def _refile_outdated(brain: Brain, arrival: Record) -> None:
    """Plan again the notes whose page lacks its attachment, or shows a namesake of it."""
    for note in list(brain.store.embeds.outdated_by(arrival)):
        if note.record != arrival.id and (record := brain.store.load(note.record)):
            answers.take(brain, record, [])
            record.ours.shows.pop(note.target or "", None)
            record.ours.awaits = [name for name in record.ours.awaits if embeds.name_of(name) != note.name]
            for item in record.ours.plan:
                targets = {link.target for link in embeds.references(record.words(item))}
                if item.status == "filed" and note.target in targets:
                    amending.reopen(record, item)
            brain.store.save(record)


def _draft(brain: Brain, drop: Drop, seen: Sighting | None) -> Record | None:
    own_keys, body, stated = drops.split_keys(drop.text or "")
    phrase = names.phrase(drop.name, body) if drop.name and drop.text is not None else None
    origin = Origin(drop=drop.name, sha256=drop.sha256, size=drop.size, mtime_ns=drop.mtime_ns, phrase=phrase)
    origin.is_text = drop.text is not None
    if seen:
        origin.path, origin.typed, origin.lingering = seen.path, seen.typed, True
        origin.folder = seen.folder
    if phrase and not body.strip():
        body, origin.phrase = phrase, None
    saved = datetime.fromtimestamp(min(max(drop.mtime_ns, 0) // 10**9, 2**33)).astimezone()
    captured_at = min(stated or saved, brain.now()).replace(microsecond=0)
    record = Record(Notes(id="unnumbered", origin=origin), captured_at, body, own_keys)
    if not origin.is_text or embeds.references(record.note):
        origin.arrived = (seen and seen.arrived) or brain.clock().timestamp()
    has_content = record.note or amending.clipped_from(record) if origin.is_text else drop.size
    return record if has_content else None


def _lingering(brain: Brain, seen: Sighting | None) -> Record | None:
    if seen is None:
        return None
    known = brain.store.load(seen.record) if seen.record else None
    if known and known.ours.origin.lingering:
        return known
    return next(iter(brain.store.lingering_at(seen.path)), None)


def _same_drop(brain: Brain, origin: Origin, path: str) -> Record | None:
    """The record of this very drop: lingering, renamed while it lingers, or put back by a sync tool."""
    for record in brain.store.with_bytes(origin.sha256, path):
        known = record.ours.origin
        unsaved = known.mtime_ns // 10**9 == origin.mtime_ns // 10**9
        if known.path == path:
            if known.lingering or (known.mtime_ns == origin.mtime_ns and record.status != "withdrawn"):
                return record
        elif unsaved and not os.path.lexists(brain.vault.root / (known.path or "")):
            return record
    return None


def _follow(brain: Brain, record: Record, fresh: Record) -> Record:
    origin, new = record.ours.origin, fresh.ours.origin
    if origin.path != new.path:
        new.original, new.typed = origin.original, origin.typed
        if not origin.is_text or not origin.size or new.phrase == origin.phrase:
            fresh.text = fresh.text if origin.is_text and not origin.size else record.text
        return _revise(brain, record, fresh)
    return record


def _revises(earlier: Record, fresh: Record, drop: Drop) -> bool:
    old = earlier.ours.origin
    if not old.is_text or drop.text is None:
        return False
    being_typed = old.typed and earlier.undecided and drop.mtime_ns - old.mtime_ns < _STILL_TYPING
    if disk.digest(drop.data[: old.size]) == old.sha256:
        # Its writer had paused: before the first byte, in the frontmatter, or inside a character.
        if not old.size or not fresh.note.startswith(earlier.note):
            return True
    elif not revisions.keeps_keys(earlier.own_keys, fresh.own_keys, being_typed=being_typed):
        return False
    if old.drop == drop.name:  # its name may count as words in one save and not in the next
        return revisions.is_revision(earlier.text, fresh.text, being_typed=being_typed)
    return revisions.is_revision(earlier.note, fresh.note, being_typed=being_typed)


def _revise(brain: Brain, record: Record, fresh: Record) -> Record:
    answers.take(brain, record, [])
    ours, now = record.ours, brain.now()
    old_note, rewritten = record.note, fresh.ours.origin.sha256 != ours.origin.sha256
    if rewritten and any(item.status != "unprocessed" for item in ours.plan):
        ours.log.append(journal.line(now, "REVISE", record.id))
    fresh.ours.origin.typed |= rewritten
    fresh.ours.origin.arrived = ours.origin.arrived or fresh.ours.origin.arrived
    old = f"---\n{record.own_keys}---\n{old_note}" if record.own_keys not in fresh.own_keys else old_note
    keys_changed = record.own_keys != fresh.own_keys
    ours.origin, record.text, record.own_keys = fresh.ours.origin, fresh.text, fresh.own_keys
    if record.note != old_note or keys_changed:
        # While typing only adds words, each save holds all the earlier ones.
        if not (record.undecided and record.note.startswith(old)):
            ours.versions.append(revisions.version(old, record.note, now))
        if not _add_thought(record, old_note):
            amending.align(record)
    brain.store.save(record)
    return record


def _add_thought(record: Record, old_note: str) -> bool:
    """Give a thought that was added under filed ones its own entry, and leave those as they are."""
    ours = record.ours
    if record.own_keys or ours.origin.phrase or parts.is_long(old_note) or amending.is_flagged(record):
        return False
    settled = ours.plan and all(
        item.status in ("filed", "withdrawn") and not item.private for item in ours.plan
    )
    if not settled or not (added := revisions.added_thought(old_note, record.note)):
        return False
    for item in ours.plan:
        item.text = item.text or old_note
    ids = record.unused_ids()
    for part in parts.parts(added, titled=False):
        ours.plan.append(Item(id=next(ids), text=part.text or added, url=part.url))
    ours.planned_from = record.fingerprint
    return True


def _store_original(brain: Brain, drop: Drop, captured_at: datetime) -> str:
    name = drop.name or "note.txt"
    return assets.store(
        brain.vault, names.stem(name), names.suffix(name), captured_at, drop.copy or drop.data
    )
