"""What the owner has done to a record's file: ticked a box, added words, moved it, or left a copy."""

from brain2d.brain import Brain
from brain2d.entry import Destination
from brain2d.filing import amending, orders, revisions
from brain2d.triage import prefixes
from brain2d.vault.layout import destination_of
from brain2d.vault.plans import Item, Option, Order
from brain2d.vault.records import Record

_ONLY_ONE = " **More than one box was ticked: tick just one.**"


def take(brain: Brain, record: Record, copies: list[Record]) -> None:
    """Put the owner's answers in the plan. The caller saves the record, and only then deletes the copies."""
    ours, ticks = record.ours, record.ticks
    for copy in copies:
        if ours.origin.is_text:
            record.text = revisions.with_lines_of(record.text, copy.text, ours.versions)
        ticks = {**copy.ticks, **ticks}
    held = [item for item in ours.plan if item.question]
    _take_words(record, is_held=bool(held), was_copied=bool(copies))

    folders = (destination_of(brain.vault.relative(file.path)) for file in (record, *copies))
    moved_to = next(filter(None, folders), None)
    for item in held:
        if any(item is planned for planned in ours.plan):
            _settle(brain, record, item, ticks.get(item.id, []), moved_to)
    if moved_to and not held and len(ours.plan) == 1:
        amending.direct(record, ours.plan[0], Order(destination=moved_to))


def _take_words(record: Record, *, is_held: bool, was_copied: bool) -> None:
    ours = record.ours
    if is_held and len(ours.plan) == 1 and record.fingerprint != ours.planned_from:
        record.text = prefixes.to_front(record.text)
    # A filed record that the owner edits in `raw/` is their archive, not a new note.
    is_open = is_held or was_copied or record.undecided
    if not ours.plan or (is_open and record.fingerprint != ours.planned_from):
        amending.align(record)


def _settle(
    brain: Brain, record: Record, item: Item, ticked: list[Option], moved_to: Destination | None
) -> None:
    if len(ticked) == 1 and (order := orders.chosen(brain, ticked[0])):
        amending.direct(record, item, order)
    elif len(ticked) == 1:
        amending.withdraw(record, item, brain.now())
    elif moved_to:
        amending.direct(record, item, Order(destination=moved_to))
    elif ticked and item.question:
        item.question.text = item.question.text.removesuffix(_ONLY_ONE) + _ONLY_ONE
