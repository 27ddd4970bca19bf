"""The owner says that a flagged entry is harmless, by a tick on its page or by `brain2d clear`."""

from functools import partial

from brain2d.brain import Brain
from brain2d.brain.containing import Attempt
from brain2d.entry import Entry
from brain2d.filing import amending, answers
from brain2d.text import decode
from brain2d.vault import disk, journal
from brain2d.vault.plans import Item, Placement
from brain2d.vault.records import Record


def follow_ticks(brain: Brain, attempt: Attempt) -> None:
    for entry_id in brain.catalog.cleared():
        attempt(entry_id, partial(clear, brain, brain.catalog.entry(entry_id)))


def clear(brain: Brain, entry: Entry) -> list[str]:
    """Plan it, for every entry on that page. Returns the records that now have work."""
    with brain.vault.lock():
        on_page = brain.catalog.entries_on(entry.library_page) if entry.library_page else []
        flagged = {other.id: other.record for other in (*on_page, entry) if other.safety_note}
        for record in filter(None, map(brain.store.load, dict.fromkeys(flagged.values()))):
            answers.take(brain, record, [])
            for item in [item for item in record.ours.plan if item.id in flagged]:
                _clear(brain, record, item)
            brain.store.save(record)
    return list(dict.fromkeys(flagged.values()))


def _clear(brain: Brain, record: Record, item: Item) -> None:
    for warning in [placement for placement in item.placements if placement.warns]:
        _as_ticked(brain, warning)
        item.placements.remove(warning)
        warning.warns = False
        record.ours.retract.append(warning)
    record.ours.log.append(journal.line(brain.now(), "CLEAR", item.id))
    item.safety_note = None
    if amending.is_flagged(record):  # the note itself was: it is now filed as any other
        record.ours.cleared = record.fingerprint
        amending.align(record)
    else:
        amending.reopen(record, item, keep_library=True)


def _as_ticked(brain: Brain, warning: Placement) -> None:
    """Ticking our box is no edit of the owner's, so the block to take out is the line as it now stands."""
    path = brain.catalog.locate(warning)
    lines = decode(disk.read(brain.vault.root / path) or b"").splitlines() if path else []
    box = warning.blocks[-1]
    box.text = next((line for line in lines if f"^{box.mark}" in line), box.text)
