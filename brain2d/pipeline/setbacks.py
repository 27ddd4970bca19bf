"""What a fault leaves on a record: the reason, and when to try again."""

from contextlib import suppress
from datetime import timedelta

from brain2d.brain import Brain
from brain2d.brain.slow import back_off
from brain2d.errors import Brain2dError, Outage
from brain2d.filing import answers
from brain2d.vault import journal
from brain2d.vault.records import TRIES, Record


def note(brain: Brain, record_id: str, fault: Brain2dError) -> Brain2dError:
    # The fault may well be that nothing can be written.
    with suppress(Exception):
        if record := brain.store.load(record_id):
            _note(brain, record, fault)
    return fault


def wait_out(brain: Brain, record: Record, fault: Brain2dError) -> None:
    """An outage uses up no try."""
    ours = record.ours
    ours.error, ours.waits = str(fault), ours.waits + 1
    ours.retry_at = brain.now() + timedelta(seconds=back_off(ours.waits))


def _note(brain: Brain, record: Record, fault: Brain2dError) -> None:
    ours, now = record.ours, brain.now()
    answers.take(brain, record, [])
    if record.status not in ("unprocessed", "failed") and not ours.retry_at:
        return  # its last save went through, and nothing would clear the note
    if isinstance(fault, Outage):
        wait_out(brain, record, fault)
    else:
        ours.error, ours.attempts = str(fault), ours.attempts + 1
        ours.retry_at = now + timedelta(seconds=back_off(ours.attempts))
    brain.store.save(record)
    if ours.attempts == TRIES:
        journal.write(brain.vault, [*ours.log, journal.line(now, "FAIL", record.id)])
