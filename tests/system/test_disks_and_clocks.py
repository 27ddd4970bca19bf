"""A disk that is really full, one that is really read-only, and a clock that jumps."""

import errno
import subprocess
import threading
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
from needs import need, program
from owner import until
from workload import NOTES, Workload

from brain2d import config
from brain2d.brain import Brain, local_now
from brain2d.daemon.rounds import Rounds
from brain2d.daemon.schedule import Schedule
from brain2d.inbox import timing


@contextmanager
def mounted(folder, *source):
    folder.mkdir(exist_ok=True)
    mounting = subprocess.run([program("mount"), *source, folder], check=False, capture_output=True)
    need(mounting.returncode == 0, "the right to mount")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def small_disk(home):
    """Ask for it before `owner`, and the vault and the state folder are both on it."""
    with mounted(home, "-t", "tmpfs", "-o", "size=4m", "tmpfs"):
        yield home


def fill(disk):
    with pytest.raises(OSError) as full, (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    assert full.value.errno == errno.ENOSPC
    return disk / "filler"


@pytest.mark.slow
def test_space_that_comes_back_a_little_at_a_time_loses_nothing(small_disk, offline_owner, monkeypatch):
    monkeypatch.setattr(timing, "SETTLE", 0.0)
    owner, work = offline_owner, Workload(offline_owner)
    for wording in NOTES.values():
        work.drop(wording)
    work.edit("sarah")
    filler, refusals = fill(small_disk), 0
    while (result := owner.once(code=None)).code:
        assert "nothing is lost" in result.err
        work.check_whole()
        refusals += 1
        with filler.open("r+b") as file:
            file.truncate(filler.stat().st_size - 4096 * refusals)
    assert refusals > 5
    work.check_settled()


@pytest.mark.parametrize("started", ["before", "after"])
def test_the_daemon_waits_out_a_full_disk(small_disk, offline_owner, tmp_path, started):
    owner, work = offline_owner, Workload(offline_owner)
    owner.home = tmp_path  # for the daemon's log
    daemon = owner.start(inbox__linger=0) if started == "before" else None
    draft = owner.write("draft", "person: Sarah ran race zq0x\n")
    filler = fill(small_disk)
    draft.rename(owner.inbox / "0.md")
    work.given.add("zq0x")
    daemon = daemon or owner.start(wait=False, inbox__linger=0)
    until(lambda: any(word in daemon.log for word in ("space", "cache")))
    filler.unlink()
    until(lambda: daemon.process.poll() is not None or (owner.files("raw") and not owner.files("inbox")))
    assert daemon.stop() == 0, daemon.log
    owner.once()
    work.check_settled()


def test_a_read_only_vault_can_be_read_and_says_why_it_cannot_be_written(owner):
    work = Workload(owner)
    entry = owner.capture(work.note(NOTES["fact"])[1] + "\n")
    work.drop(NOTES["task"])
    with mounted(owner.vault, "--bind", "-o", "ro", owner.vault):
        assert owner.entries() == [entry]
        assert owner.json("search", "basalt")[0]["path"] == entry["page"]
        for command in (["status"], ["show", entry["id"]]):
            owner.run(*command)
        for command in (["run", "--once"], ["capture", "hi"], ["undo", entry["id"]], ["ingest"], ["digest"]):
            assert "Make the disk writable" in owner.run(*command, code=1).err, command
    owner.once()
    work.check_settled()


@pytest.mark.parametrize("started", ["before", "after"])
def test_the_daemon_waits_out_a_read_only_vault(offline_owner, home, started):
    owner, work = offline_owner, Workload(offline_owner)
    daemon = owner.start(inbox__linger=0, inbox__rescan=0.2) if started == "before" else None
    with (
        mounted(home / "writable", "--bind", "--make-private", owner.vault) as writable,
        mounted(owner.vault, "--bind", "-o", "ro", owner.vault),
    ):
        (writable / "inbox/0.md").write_text("person: Sarah ran race zq0x\n")
        work.given.add("zq0x")
        daemon = daemon or owner.start(wait=False, inbox__linger=0)
        until(lambda: "Read-only" in daemon.log)
    until(lambda: daemon.process.poll() is not None or (owner.files("raw") and not owner.files("inbox")))
    assert daemon.stop() == 0, daemon.log
    owner.once()
    work.check_settled()


@pytest.mark.parametrize("days", [-400, 400])
def test_a_jump_of_the_clock_strands_no_retry_and_cuts_no_linger_short(offline_owner, days):
    owner, work = offline_owner, Workload(offline_owner)
    brain = Brain.open(config.load())
    rounds = Rounds(brain, threading.Event())

    def go_round(condition):
        until(lambda: (rounds.step(lambda: False), condition())[1])

    (owner.vault / "ideas").rmdir()
    blocker = owner.write("ideas", "a file where the folder should be")
    work.drop(NOTES["idea"])
    go_round(lambda: rounds.faults)
    blocker.unlink()
    brain.clock = lambda: local_now() + timedelta(days=days)
    work.drop(NOTES["task"])
    go_round(lambda: len(owner.files("raw")) == 2)
    assert len(owner.files("inbox")) == 2
    assert all(entry.captured_at <= brain.now() for entry in brain.catalog.entries() if entry.due_date)
    rounds.pipeline.close()
    owner.once()  # with the clock right again
    work.check_settled()


def test_a_clock_put_back_does_not_put_off_the_sweep_or_a_planned_pass(offline_owner, monkeypatch):
    monkeypatch.setenv("BRAIN2D_SCHEDULE__LINT", "* * * * *")
    monkeypatch.setenv("BRAIN2D_INBOX__RESCAN", "60")
    ran = []
    monkeypatch.setattr(Schedule, "_command", lambda _, name, words: ran.append(name))
    brain = Brain.open(config.load())
    brain.clock = lambda: local_now() + timedelta(days=400)
    schedule = Schedule(brain, None, lambda: None)
    with closing(brain.cache):
        try:
            schedule.notice_clock()
            assert not schedule.take_sweep()
            # To a moment from which the next minute's run is due already by the scheduler's own clock.
            brain.clock = lambda: local_now() - timedelta(minutes=2)
            schedule.notice_clock()
            until(lambda: "lint" in ran, 20)
            assert schedule.take_sweep()
        finally:
            schedule.stop()
