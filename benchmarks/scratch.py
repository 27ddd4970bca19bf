"""Throwaway vaults for the benchmarks, filed by the rounds of `run --once` under a clock that we set."""

import os
import shutil
import tempfile
import threading
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from brain2d.brain import Brain, find_vault
from brain2d.config import Settings
from brain2d.daemon.rounds import Rounds
from brain2d.pipeline import corrections
from brain2d.vault.plans import Order


class Scratch:
    def __init__(self, settings, now):
        self.now = now.astimezone()
        self.brain = Brain(settings, find_vault(settings, create=True), lambda: self.now)
        self.brain.refresh()
        self.rounds = Rounds(self.brain, threading.Event(), once=True)

    def drop(self, text):
        """Save a note into the inbox, file it, and return its entries. The next comes a minute later."""
        known = {entry.id for entry in self.brain.catalog.entries()}
        path = self.brain.vault.inbox / f"note-{len(known)}.md"
        path.write_text(text, "utf-8")
        os.utime(path, (self.now.timestamp(),) * 2)
        self.now += timedelta(minutes=1)
        self.rounds.until_done()
        entries = [entry for entry in self.brain.catalog.entries() if entry.id not in known]
        if self.rounds.faults or not entries:
            raise RuntimeError(f"a drop was not filed: {self.rounds.faults or self.rounds.intake.troubles}")
        return entries

    def correct(self, entry, destination):
        """As `brain2d file ID DESTINATION` does. Asked which page, the owner takes the first offered."""
        corrections.settle(self.rounds.pipeline, entry, Order(destination=destination))
        for item in self.brain.store.load(entry.record).ours.plan:
            if item.id == entry.id and item.question:
                corrections.settle(self.rounds.pipeline, entry, item.question.options[0].order)


@contextmanager
def scratch(now, copy_of=None, **settings):
    """A new vault in a folder of its own, or a copy of another's files with no state."""
    with tempfile.TemporaryDirectory() as home:
        root = Path(home, "brain")
        if copy_of:
            shutil.copytree(copy_of.brain.vault.root, root)
        vault = Scratch(Settings(vault=root, state_dir=Path(home, "state"), **settings), now)
        try:
            yield vault
        finally:
            vault.rounds.pipeline.close()
            vault.brain.cache.close()
