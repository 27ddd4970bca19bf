"""Drops that cannot be read, recorded or filed. The daemon's rounds run here, where calls can be spoilt."""

import errno
import threading
import time

import pytest
from faults import before_each_step, failing
from owner import until
from structlog.testing import capture_logs

from brain2d import config, logs
from brain2d.brain import Brain, slow
from brain2d.daemon.rounds import Rounds
from brain2d.inbox import drops, intake, timing


@pytest.fixture
def go_round(owner, monkeypatch):
    """Go round until something is true, with next to no back-off."""
    monkeypatch.setattr(slow, "back_off", lambda _: 0.01)
    rounds = Rounds(Brain.open(config.load()), threading.Event())
    logs.configure()
    return lambda condition: until(lambda: (rounds.step(lambda: False), condition(rounds.intake))[1])


def three_drops_of_which_the_first(owner, monkeypatch, spoil):
    real = drops.read
    monkeypatch.setattr(
        drops, "read", lambda path, *rest: (path.name == "0.md" and spoil(), real(path, *rest))[1]
    )
    for number in range(3):
        owner.drop(f"task: pay bill {number}", f"{number}.md")


def test_an_unreadable_drop_is_tried_five_times_and_then_waits_for_retry(owner, go_round, monkeypatch):
    tries = []

    def spoil():
        tries.append(time.monotonic())
        if len(tries) <= 5:
            raise failing(errno.EIO)

    three_drops_of_which_the_first(owner, monkeypatch, spoil)
    with capture_logs() as logged:
        go_round(lambda seen: [t.kind for t in seen.troubles.values()] == ["failed"])
    go_round(lambda _: len(owner.files("admin")) == 2)
    assert len(tries) == 5
    assert [line["state"] for line in logged if "state" in line] == ["retrying", "failed"]
    assert "Input/output error" in owner.json("status")["problems"][0]["reason"]

    owner.run("retry")
    go_round(lambda _: len(owner.files("admin")) == 3)
    assert not owner.json("status")["problems"]


def test_a_read_that_blocks_holds_up_no_other(owner, go_round, monkeypatch):
    fetched = threading.Event()
    monkeypatch.setattr(timing, "_BLOCKED", 0.5)
    three_drops_of_which_the_first(owner, monkeypatch, lambda: fetched.wait(120))
    go_round(lambda seen: list(seen.troubles) == ["inbox/0.md"] and len(owner.files("admin")) == 2)
    fetched.set()
    go_round(lambda seen: not seen.troubles and len(owner.files("admin")) == 3)


def test_a_full_disk_is_waited_out_with_the_drop_untouched(owner, go_round):
    tries = []

    def spoil(name, *arguments):
        if name == "write":
            tries.append(b"brain2d:\n" in bytes(arguments[1]))
            raise failing(errno.ENOSPC)

    file = owner.drop("task: pay the rent")
    with before_each_step(spoil):
        go_round(lambda _: sum(tries) > 6)
    (problem,) = owner.json("status")["problems"]
    assert (problem["status"], file.read_text()) == ("unprocessed", "task: pay the rent")
    assert "No space left" in problem["reason"]
    go_round(lambda _: owner.files("admin"))


def test_a_drop_that_the_owner_takes_back_is_let_go(owner, go_round, monkeypatch):
    monkeypatch.setattr(intake, "_GRACE", 0.1)
    file = owner.drop("task: put the bins out", at="2026-03-02T09:00")
    go_round(lambda _: owner.files("raw"))
    file.unlink()
    go_round(lambda _: "lingering" not in owner.read(*owner.files("raw")))
    owner.drop("task: put the bins out", at="2026-03-09T09:00")
    go_round(lambda _: len(owner.files("raw")) == 2)


def test_a_record_that_cannot_be_filed_fails_after_five_tries(owner):
    (owner.vault / "ideas").rmdir()
    blocker = owner.write("ideas", "a file where the folder should be")
    owner.drop("idea: a shed with a grass roof", "a.md", at="2026-03-02T09:00")
    owner.drop("task: pay the rent", "b.md")
    for status in ["unprocessed"] * 4 + ["failed"]:
        owner.once(code=1)
        assert [entry["status"] for entry in owner.entries()] == [status, "filed"]
    blocker.unlink()
    owner.once()
    assert owner.entries()[0]["error"]
    owner.run("retry")
    assert [entry["status"] for entry in owner.entries()] == ["filed", "filed"]
