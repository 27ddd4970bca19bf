"""The way of a recorded drop: take the owner's answers, plan, save the plan, make it so, shelve the record.

Every step leaves the record in a state from which `advance` can go on, so recovery is just another call.
"""

import math
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from datetime import timedelta

import structlog

from brain2d.beads import tasks
from brain2d.brain import Brain, slow
from brain2d.brain.slow import back_off
from brain2d.errors import Brain2dError, Outage, explain
from brain2d.filing import amending, answers, relinking
from brain2d.filing.effects import Effects, Outcome
from brain2d.library import rereading
from brain2d.pipeline.filer import Filer
from brain2d.vault import disk, journal
from brain2d.vault.plans import Item
from brain2d.vault.records import TRIES, Record
from brain2d.wiki import withdrawing

log = structlog.get_logger()

_DAEMON_WAIT = 120
_SLICE = 10  # entries of a list that are planned before others get a turn


class Pipeline:
    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self.filer = Filer(brain)
        self._effects = Effects(brain.vault, brain.catalog, brain.indexer)

    def close(self) -> None:
        self.filer.adviser.close()

    def finish(self, record_id: str) -> Outcome:
        """Advance a record to the end, for a command. Slow work is left to the daemon, if one is running."""
        work = slow.Work()
        outcome = self.advance(record_id, work, pause=self.brain.daemon_is_running)
        if work.paused or (work.wanted and self.brain.daemon_is_running):
            self._await_daemon(record_id)
            return outcome
        while work.wanted:
            for job in work.wanted:
                work.run(job)
            self.advance(record_id, work)
        return outcome

    def _await_daemon(self, record_id: str) -> None:
        deadline = time.monotonic() + _DAEMON_WAIT
        while time.monotonic() < deadline and self.brain.daemon_is_running:
            time.sleep(0.05)
            with self.brain.vault.lock():
                self.brain.indexer.refresh(["inbox"])
                if dict(self.brain.store.due()).get(record_id, math.inf) > self.brain.now().timestamp():
                    return

    def advance(self, record_id: str, work: slow.Work, *, pause: bool = False) -> Outcome:
        """Do all that can be done without waiting. A fault is noted on the record, and raised.

        Between the slices of a long list the lock is free. With `pause`, this returns there, and
        the next call with the same `work` goes on.
        """
        outcome = Outcome()
        slices, work.paused = work.paused or self._slices(record_id, work, outcome), None
        while True:
            with self.brain.vault.lock():
                if next(slices, True):
                    return outcome
            if pause:
                work.paused = slices
                return outcome

    def _slices(self, record_id: str, work: slow.Work, outcome: Outcome) -> Iterator[None]:
        try:
            while (yield from self._while_unchanged(record_id, work, outcome)):
                pass
        except disk.Changed:
            raise  # the owner is at work on the file: no fault, and no time to write to it
        except Exception as error:
            raise self._note_fault(record_id, explain(error)) from error
        for linking in relinking.unlink_removed(self.brain, outcome.removed):
            self.advance(linking, slow.Work())

    def _while_unchanged(
        self, record_id: str, work: slow.Work, outcome: Outcome
    ) -> Generator[None, None, bool]:
        """True if someone else has changed the record between two slices, so that it must be read again."""
        store, work.wanted = self.brain.store, []
        if record := store.load(record_id):
            for _ in self._advance(record, work, outcome):
                steps = store.steps_stamp(record)
                yield
                if disk.read(record.path) != record.stored or store.steps_stamp(record) != steps:
                    return True
        return False

    def _advance(self, record: Record, work: slow.Work, outcome: Outcome) -> Iterator[None]:
        store = self.brain.store
        if not record.ours.plan:
            try:
                amending.screen_ahead(record, work, self.brain.settings.limits)
            except slow.NotYet:
                return
        copies = store.copies(record)
        before = record.ours.model_copy(deep=True)
        answers.take(self.brain, record, copies)
        if copies or (before.plan and before != record.ours):
            store.save(record)
        for copy in copies:
            store.delete(copy)
        for sharing in rereading.reread(self.brain, record, work):
            self._make_effects(sharing, outcome)
        if record.ours.place or record.ours.retract:
            store.save(record)
            self._apply(record, outcome)

        fault = yield from self._plan_entries(record, work, outcome)
        unsynced = tasks.sync(self.brain, record, work)
        if record.ours.place:
            store.save(record)
        self._apply(record, outcome)
        if unsynced:
            self._wait_out(record, unsynced)
        elif not work.wanted and not fault:
            amending.try_afresh(record)
            record.ours.waits = 0
        store.shelve(record)
        if fault and not work.wanted:
            raise fault

    def _plan_entries(
        self, record: Record, work: slow.Work, outcome: Outcome
    ) -> Generator[None, None, Brain2dError | None]:
        """One at a time, so that the second thought about Sarah finds the page that the first made."""
        fault, saved_length = None, 0
        for count, position in enumerate(_unprocessed(record)):
            if count and count % _SLICE == 0:
                yield
            try:
                planned = self.filer.plan(record, record.ours.plan[position], work)
            except (slow.NotYet, Brain2dError) as stop:  # the other entries need not wait for this one
                fault = stop if isinstance(stop, Brain2dError) else fault
                continue
            tasks.plan(self.brain, record, planned)
            if saved_length == len(record.ours.plan):
                self.brain.store.save_entry(record, position)
            else:
                self.brain.store.save(record)
                saved_length = len(record.ours.plan)
            self._apply(record, outcome, planned)
            if saved_length > 1:  # it shows as filed now, and not only once the whole list is
                self.brain.indexer.saved_entry(record, position)
            log.info(
                planned.status,
                entry=planned.id,
                destination=planned.destination,
                confidence=planned.confidence,
            )
        return fault

    def _apply(self, record: Record, outcome: Outcome, only: Item | None = None) -> None:
        # The wiki first: until the effects are struck from the record, a crash leads back here.
        if record.ours.retract:
            outcome.kept += withdrawing.withdraw(self.brain, record)
        removed = len(outcome.removed)
        self._effects.apply(record, outcome, only)
        if outcome.removed[removed:]:
            withdrawing.unlink(self.brain)

    def _make_effects(self, record: Record, outcome: Outcome) -> None:
        self._apply(record, outcome)
        self.brain.store.save(record)

    def _wait_out(self, record: Record, fault: Brain2dError) -> None:
        ours = record.ours
        ours.error, ours.waits = str(fault), ours.waits + 1
        ours.retry_at = self.brain.now() + timedelta(seconds=back_off(ours.waits))

    def _note_fault(self, record_id: str, fault: Brain2dError) -> Brain2dError:
        # The fault may well be that nothing can be written.
        with suppress(Exception):
            if record := self.brain.store.load(record_id):
                ours, now = record.ours, self.brain.now()
                answers.take(self.brain, record, [])
                if record.status not in ("unprocessed", "failed") and not ours.retry_at:
                    return fault  # its last save went through, and nothing would clear the note
                if isinstance(fault, Outage):
                    self._wait_out(record, fault)
                else:
                    ours.error, ours.attempts = str(fault), ours.attempts + 1
                    ours.retry_at = now + timedelta(seconds=back_off(ours.attempts))
                self.brain.store.save(record)
                if ours.attempts == TRIES:
                    journal.write(self.brain.vault, [*ours.log, journal.line(now, "FAIL", record.id)])
        return fault


def _unprocessed(record: Record) -> Iterator[int]:
    """Their positions in the plan, which grows when an entry is split."""
    position = 0
    while position < len(record.ours.plan):
        if record.ours.plan[position].status == "unprocessed":
            yield position
        position += 1
