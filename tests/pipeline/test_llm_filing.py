"""Filing with an LLM set, through real litellm."""

import math
import time
from types import SimpleNamespace

import pytest
from mock_llm import MockLlm, Reply, filing, thought
from owner import until
from tiny_llm import tiny_llm

from brain2d.models.llm import child, client
from brain2d.triage import adviser

SURE = "Sarah mentioned she's looking for a new job"
UNSURE = "the blue one from before"


@pytest.fixture
def llm(owner, monkeypatch):
    with MockLlm() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        yield server


def test_it_decides_what_would_be_held_and_its_spend_is_shown(owner, llm):
    llm.script(filing("ideas", 0.9, name="the blue one", tags=[f"tag{n}" for n in range(100)]))
    entry = owner.capture(UNSURE)
    assert (entry["page"], entry["tags"]) == ("ideas/the-blue-one.md", ["tag0", "tag1", "tag2"])
    spend = owner.json("status")["llm"]
    assert (spend["calls"], spend["tokens"]) == (1, 120)


def test_a_ramble_becomes_one_entry_for_each_thought_in_one_call(owner, llm):
    first, second = "Sarah is moving to Leeds.", "Basalt is a volcanic rock."  # no item, so not cut here
    llm.script({"thoughts": [thought("people", text=first, name="Sarah"), thought("library", text=second)]})
    entries = owner.json("capture", f"{first} {second}")
    assert [(e["raw_note"], e["destination"]) for e in entries] == [(first, "people"), (second, "library")]
    assert len(llm.requests) == 1
    assert owner.record(entries[0]).read_text().endswith(f"{first} {second}")


@pytest.mark.slow
def test_the_time_that_litellm_takes_to_start_is_not_held_against_the_model(owner, llm, monkeypatch):
    """The clock leaps an hour while the process starts, as if the machine were very busy."""
    process, leaps = child.Child(), set()

    def monotonic():
        if process.ready_at == math.inf:
            leaps.add(3600)
        return time.monotonic() + sum(leaps)

    monkeypatch.setattr(client, "Child", lambda: process)
    for module in (child, client, adviser):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=monotonic))
    llm.script(filing("people", 0.9, name="Sarah", tags=["career"]))
    assert "career" in owner.capture(SURE)["tags"]
    assert leaps


def test_only_what_is_unsure_and_not_private_is_sent(owner, llm, monkeypatch):
    llm.script(filing("ideas", 0.2))
    monkeypatch.setenv("BRAIN2D_EXCLUDE", '["people/", "inbox/diary/"]')
    owner.drop(f"private: {UNSURE}", "a.md")
    owner.drop(f"---\nprivate: true\n---\n{UNSURE}", "b.md")
    owner.drop(UNSURE, "diary/c.md")
    owner.drop(SURE, "d.md")
    owner.once()
    monkeypatch.setenv("BRAIN2D_LLM__WHEN", "unsure")
    owner.capture("pay the water bill")
    assert llm.requests == []
    owner.capture(UNSURE)
    assert [request.sources for request in llm.requests] == [[UNSURE]]


def test_a_reply_is_not_trusted(owner, llm):
    llm.script(filing("admin", 1.0), filing("people", 0.9, name="Gerald"))
    owner.drop(SURE, "a.md", "2026-01-01T09:00")
    owner.once()
    owner.capture("that one from the other day said so")
    assert [entry["status"] for entry in owner.entries()] == ["needs_review"] * 2
    assert owner.files("people") == owner.files("admin") == []


def test_a_shortened_title_does_not_join_another_page(owner, llm):
    llm.script(filing("admin", 0.9, name="Call Dan"))
    first, second = owner.capture("task: call Dan"), owner.capture("call Dan about the rota")
    assert llm.requests
    assert (first["title"], second["title"]) == ("Call Dan", "Call Dan about the rota")


def test_corrections_make_no_call(owner, llm):
    llm.script(filing("ideas", 0.1))
    entry = owner.capture(UNSURE)
    owner.run("file", entry["id"], "projects")
    owner.run("undo", entry["id"])
    assert len(llm.requests) == 1


def test_prose_is_tried_five_times_and_then_the_owner_is_asked(owner, llm):
    llm.script("I think this is an idea.")
    owner.drop(UNSURE)
    for _ in range(4):
        owner.once(code=1)
        (entry,) = owner.entries()
        assert (entry["status"], bool(entry["error"])) == ("unprocessed", True)
    owner.once()
    assert owner.entries()[0]["status"] == "needs_review"
    assert len(llm.requests) <= 10


def test_an_outage_is_one_pause_and_everything_finishes_after_it(owner, llm):
    llm.script(Reply("slow down", 429))
    for n in range(50):
        owner.drop(f"{UNSURE} {n}", f"{n}.md")
    owner.drop(SURE, "sure.md")
    owner.once(code=1)
    waiting = owner.entries("--status", "unprocessed")
    assert len(waiting) == 50
    assert all(entry["error"] for entry in waiting)
    assert owner.files("people") == ["people/sarah.md"]
    assert len(llm.requests) <= 4

    llm.script(filing("library", 0.9, name="the blue one"))
    owner.once()
    assert len(owner.entries("--status", "filed")) == 51


def test_a_hanging_llm_delays_no_note_that_does_not_need_it(owner, llm):
    llm.script(Reply(hang=True))
    daemon = owner.start(llm__when="unsure")
    owner.drop(UNSURE, "a.md")
    assert llm.asked.wait(60)
    owner.drop(SURE, "b.md")
    until(lambda: owner.files("people"))
    assert owner.entries()[0]["status"] == "unprocessed"
    assert daemon.stop() == 0


def test_capture_beside_the_daemon_asks_once(owner, llm):
    llm.script(filing("ideas", 0.9, name="the blue one"))
    owner.start()
    assert owner.capture(UNSURE)["page"] == "ideas/the-blue-one.md"
    assert len(llm.requests) == 1


def test_doctor_makes_a_test_call(owner, llm):
    llm.script({"ok": True})
    owner.run("doctor")
    llm.script(Reply("no", 401))
    (check,) = (check for check in owner.json("doctor", code=1) if check["name"] == "llm")
    assert check["result"] == "problem"
    assert "key" in check["remedy"]


def test_a_real_and_very_bad_model_does_no_harm(owner, monkeypatch):
    notes = {SURE: "people", "she said it was fine": None, "what if bus stops had seed libraries": "ideas"}
    with tiny_llm() as settings:
        for key, value in settings.items():
            monkeypatch.setenv(f"BRAIN2D_LLM__{key.upper()}", str(value))
        for n, note in enumerate(notes):
            owner.drop(note, f"{n}.md")
        owner.once(code=None)
    entries = owner.entries()
    assert owner.json("status")["llm"]["calls"] > 0
    assert {entry["raw_note"] for entry in entries} == set(notes)
    assert set(owner.files("people")) <= {"people/sarah.md"}
    for entry in entries:
        assert entry["status"] != "filed" or notes[entry["raw_note"]] in (None, entry["destination"])
