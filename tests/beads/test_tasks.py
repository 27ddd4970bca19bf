"""Beads tasks as filing makes and closes them, against a stand-in `bd`."""

import shutil

import fake_bd
import pytest
from owner import until


@pytest.fixture
def bd(owner, monkeypatch):
    stand_in = fake_bd.install(owner.home / "bin", owner.vault / ".beads")
    monkeypatch.setenv("BRAIN2D_BEADS__COMMAND", str(stand_in.command))
    return stand_in


def test_an_errand_and_a_next_action_each_get_a_task(owner, bd):
    errand = owner.capture("task: renew passport by 2040-03-01")
    project = owner.capture("project: need to finish the Q1 report")
    owner.capture("idea: a lamp that follows the sun")
    owner.capture("private: task: see the solicitor")
    assert [task["title"] for task in bd.tasks()] == ["Renew passport", "Q1 report: Finish the Q1 report"]
    assert bd.tasks()[0]["due_at"].startswith("2040-03-01")
    for entry, task in zip((errand, project), bd.tasks(), strict=True):
        assert entry["beads_id"] == owner.keys(entry["page"])["beads_id"] == task["id"]
        assert task["id"] in owner.run("show", entry["id"]).out
        assert task["id"] in owner.read("recent.md")


def test_the_same_errand_twice_is_one_task(owner, bd):
    owner.capture("task: renew passport")
    owner.capture("task: renew the passport")
    assert len(bd.tasks()) == 1


@pytest.mark.parametrize("command", [["undo"], ["file", "ideas"], ["forget", "--yes"]])
def test_taking_it_back_closes_the_task(owner, bd, command):
    entry = owner.capture("task: renew passport")
    owner.run(command[0], entry["id"], *command[1:])
    assert [task["status"] for task in bd.tasks()] == ["closed"]
    assert owner.files("admin") == []


@pytest.mark.parametrize("mode", ["fail", "die"])
def test_a_failure_is_noted_and_retried_and_makes_no_second_task(owner, bd, mode):
    bd.tell(mode, "create")
    entry = owner.capture("task: renew passport")
    assert (entry["status"], entry["beads_id"]) == ("filed", None)
    assert [problem["reason"] for problem in owner.json("status")["problems"]] == [entry["error"]]

    bd.recover()
    shutil.rmtree(owner.state)
    owner.start()
    until(lambda: "beads_id" in owner.keys(entry["page"]))
    until(lambda: owner.entries()[0]["error"] is None)
    assert [task["id"] for task in bd.tasks()] == [owner.keys(entry["page"])["beads_id"]]


def test_a_revision_keeps_a_task_that_still_fits(owner, bd):
    owner.start(inbox__quiet=0.2)
    owner.drop("task: renew passport")
    until(lambda: owner.files("admin") and "beads_id" in owner.read("admin/renew-passport.md"))
    owner.drop("task: renew passport.")
    until(
        lambda: (
            (e := owner.entries()[0])["raw_note"].endswith(".") and e["beads_id"] and e["status"] == "filed"
        )
    )
    assert [task["status"] for task in bd.tasks()] == ["open"]


def test_without_beads_filing_is_silent_and_doctor_says_how(owner):
    result = owner.run("capture", "task: renew passport")
    assert "bead" not in (result.out + result.err).lower()
    (check,) = (check for check in owner.json("doctor") if check["name"] == "beads")
    assert "init" in check["remedy"]
