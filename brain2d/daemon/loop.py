"""The daemon: wait for something to happen, go round, and stop cleanly when asked."""

import ctypes
import functools
import gc
import os
import signal
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import structlog

from brain2d.brain import Brain, Vanished, find_vault
from brain2d.config import Settings
from brain2d.daemon.indexing import Indexing
from brain2d.daemon.notify import Notifier
from brain2d.daemon.rounds import Rounds
from brain2d.daemon.schedule import Schedule
from brain2d.daemon.watching import Watcher
from brain2d.entry import DESTINATIONS
from brain2d.errors import Brain2dError, Outage, explain
from brain2d.pipeline import corrections, judge
from brain2d.vault import identity, journal, locks, setup
from brain2d.vault.catalog import cache

log = structlog.get_logger()

_PAUSE = 2.0  # after a fault that stopped a whole round
_BREATH = 0.02  # between rounds, so that a storm of events is one wake-up
_DOWNLOAD_RETRY = 600
_STOP_WITHIN = 4.0


@contextmanager
def as_filer(brain: Brain, *, take_over: bool = False) -> Iterator[None]:
    """Be the one process that files this vault's inbox."""
    if not take_over:
        brain.check_files_here()
    brain.vault.make(brain.vault.private)
    with ExitStack() as stack:
        try:
            stack.enter_context(locks.held(brain.daemon_lock, patience=0.2))  # `status` may be looking at it
        except BlockingIOError:
            raise Brain2dError(
                f"brain2d is already running for {brain.vault.root}.",
                "`brain2d status` shows what it is doing.",
            ) from None
        brain.daemon_lock.touch()  # so that `doctor` can tell whether the settings are newer
        with brain.vault.lock():
            if not brain.files_here:
                journal.write(
                    brain.vault, [journal.line(brain.now(), "TAKE-OVER", "this copy files from now on")]
                )
            identity.claim(brain.vault)
            setup.create(brain.vault, brain.now())
        yield


class Daemon:
    def __init__(self, settings: Settings, config: Path | None, *, take_over: bool) -> None:
        self._config = config and config.absolute()
        self._settings = settings
        self._take_over = take_over
        self._notifier = Notifier()
        self._stopping = False
        self._awake = threading.Event()
        self._last_fault = ""

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._on_signal)
        known = False  # the state folder remembers the vault too, but may be deleted at any time
        while not self._stopping:
            try:
                vault = find_vault(self._settings, create=True, known=known)
                known = True
                brain = Brain(self._settings, vault)
                with closing(brain.cache), as_filer(brain, take_over=self._take_over), ExitStack() as stack:
                    self._take_over = False
                    self._serve(brain, stack)
            except Exception as error:
                # A disk that is away, full or read-only at the start is waited for, as it is later on.
                if not isinstance(fault := explain(error), Outage):
                    raise
                self._complain(fault)
                self._notifier.ready()
                self._sleep(_PAUSE)
        self._notifier.stopping()
        log.info("stopped")

    def _on_signal(self, *_: object) -> None:
        self._stopping = True
        # From a thread: this handler may have interrupted the holder of the event's own lock.
        threading.Thread(target=self._stop_in_time, daemon=True).start()

    def _stop_in_time(self) -> None:
        """A round may be stuck on a lock or a dead mount. Leaving in the middle of one loses nothing."""
        self._awake.set()
        time.sleep(_STOP_WITHIN)
        os._exit(0)

    def _serve(self, brain: Brain, stack: ExitStack) -> None:
        """File until asked to stop, or until the vault is no longer the one that we locked."""
        vault, schedule = brain.vault, Schedule(brain, self._config, self._awake.set)
        stack.callback(schedule.stop)
        rounds = Rounds(brain, self._awake, mend=schedule.mend)
        stack.callback(rounds.pipeline.close)
        folders = dict.fromkeys(map(vault.folder, ("raw", "digests")), False)
        folders |= dict.fromkeys(
            (vault.inbox, *self._settings.inbox.also, *map(vault.folder, DESTINATIONS)), True
        )
        watcher = Watcher(folders, self._awake.set)
        stack.callback(watcher.stop)
        indexing = Indexing(self._settings, vault, lambda: rounds.pipeline.filer.judge.embedder)
        stack.callback(indexing.stop)
        threading.Thread(target=self._fetch_model, daemon=True).start()
        lock = brain.daemon_lock.stat()
        swept, ready, check_at, worked = False, False, 0.0, True

        @functools.cache
        def check_cache() -> None:
            """Once, and not before we are ready or have failed to be: it would slow the start."""
            threading.Thread(target=self._check_cache, args=[brain.cache.folder], daemon=True).start()

        def take_in_events() -> None:
            nonlocal worked
            if touched := watcher.touched():
                brain.indexer.look_at_all(touched)
                rounds.notice(touched)
                indexing.notice(touched)
                worked = True

        while not self._stopping:
            self._awake.clear()
            self._notifier.alive()
            if not _is_same_file(brain.daemon_lock, lock):
                return
            if time.monotonic() >= check_at or watcher.has_new_folder:
                check_at = time.monotonic() + self._settings.inbox.rescan
                if not brain.files_here:
                    return
                # In a flood the inbox is scanned anyway, and the events of our own writes only slow us down.
                watcher.renew(without=(vault.inbox, vault.raw) if rounds.flooded else ())
                schedule.notice_clock()
                with suppress(OSError):
                    vault.make(vault.inbox)
            try:
                stale = brain.cache.reopen_if_replaced() | schedule.take_sweep() | watcher.take_missed()
                if stale or not swept:
                    brain.refresh(self._while_indexing, brisk=True)
                    rounds.attempt("interrupted writes", brain.recover)
                    rounds.notice(swept=True)
                    indexing.notice()
                    swept = worked = True
                if not ready:
                    rounds.pipeline.filer.judge.classifier()
                    self._notifier.ready()
                    log.info("ready", inbox=str(vault.inbox))
                    ready = True
                    check_cache()
                    gc.freeze()  # or each collection would go through every module again
                    stack.callback(gc.unfreeze)
                if rounds.pipeline.filer.judge.model_has_arrived():
                    rounds.attempt("held notes", functools.partial(corrections.reconsider_held, brain))
                    worked = True
                take_in_events()
                flooded = rounds.flooded
                next_due = rounds.step(lambda: self._stopping, take_in_events)
                if rounds.flooded != flooded:
                    check_at = 0.0
                self._last_fault = ""
            except InterruptedError:
                return
            except Exception as error:
                if isinstance(error, sqlite3.DatabaseError) and cache.is_damage(error):
                    brain.cache.discard()
                check_cache()
                self._complain(explain(error))
                swept, check_at = False, 0.0
                self._sleep(_PAUSE)
                continue
            wait = min(next_due, check_at) - time.monotonic()
            if wait > 0 and not self._wait(wait) and worked:
                indexing.poke()  # only in a lull: a search brings the keywords up to date by itself
                brain.catalog.free_memory()
                _return_memory()
                worked = False

    def _wait(self, seconds: float) -> bool:
        """True if something happened before the time was up."""
        self._notifier.alive()
        woken = self._awake.wait(min(seconds, self._notifier.interval or seconds))
        if woken and not self._stopping:
            time.sleep(_BREATH)
        return woken

    def _sleep(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while not self._stopping and (left := until - time.monotonic()) > 0:
            self._awake.clear()
            self._wait(min(left, 0.5))

    def _while_indexing(self, done: int, total: int) -> None:
        if self._stopping:
            raise InterruptedError
        if done % 5000 == 0:
            log.info("reading the vault", done=done, total=total)
            self._notifier.ready()  # the first reading of a large vault may outlast the start timeout
        self._notifier.alive()

    def _fetch_model(self) -> None:
        while fault := judge.fetch_model(self._settings):
            log.warning("filing by words alone", reason=fault.problem)
            time.sleep(_DOWNLOAD_RETRY)
        self._awake.set()

    def _check_cache(self, folder: Path) -> None:
        """This takes seconds in a large vault. A round that finds the file replaced reads the vault again."""
        with suppress(OSError, sqlite3.Error), closing(cache.Cache(folder)) as own:
            if own.rebuild_if_damaged():
                self._awake.set()

    def _complain(self, fault: Brain2dError) -> None:
        if str(fault) != self._last_fault:
            self._last_fault = str(fault)
            log.error("waiting", reason=str(fault) if isinstance(fault, Vanished) else fault.for_log)
            self._notifier.status(fault.for_log)


def _is_same_file(path: Path, status: os.stat_result) -> bool:
    try:
        return os.path.samestat(status, path.stat())
    except OSError:
        return False


def _return_memory() -> None:
    gc.collect()
    with suppress(AttributeError):  # glibc keeps freed memory until asked
        ctypes.CDLL(None).malloc_trim(0)
