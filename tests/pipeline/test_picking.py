"""An LLM picks among the items that a note may mean. Code checks it, and writes."""

import pytest
from diary import Diary
from mock_llm import MockLlm

from brain2d.inbox import timing

VAGUE = "paid the school trip on the app"


@pytest.fixture
def diary(owner, monkeypatch):
    monkeypatch.setattr(timing, "SETTLE", 0.0)
    monkeypatch.setenv("BRAIN2D_LLM__WHEN", "unsure")
    return Diary(owner)


@pytest.fixture
def llm(monkeypatch):
    with MockLlm() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        yield server


def test_it_is_shown_the_day_and_the_items_and_its_pick_is_made(diary, llm):
    diary.note("task: hand in Isla's trip money by Friday")
    llm.script({"number": 1, "does": "finish", "confidence": 0.9})
    assert diary.one(VAGUE)["effect"] == "finishes"
    assert diary.items("state") == ["done"]
    (request,) = llm.requests
    assert request.sources == [VAGUE, "1. task: Hand in Isla's trip money, Isla, Friday 2026-03-06"]
    assert "Today is Monday 2026-03-02" in request.body["messages"][0]["content"]


@pytest.mark.parametrize(("number", "confidence"), [(7, 0.9), (None, 0.9), (1, 0.6), (1, 1.0)])
def test_a_pick_that_is_no_item_unsure_or_a_boast_changes_nothing(diary, llm, number, confidence):
    diary.note("task: hand in Isla's trip money by Friday")
    llm.script({"number": number, "does": "finish", "confidence": confidence})
    diary.note(VAGUE)
    assert llm.requests
    assert diary.items("state") == ["open"]


def test_it_may_not_guess_between_two_items_that_fit_alike(diary, llm):
    diary.note("task: pay the water bill")
    diary.note("task: pay the phone bill")
    llm.script({"number": 1, "does": "finish", "confidence": 0.9})
    assert diary.one("paid the bill")["status"] == "needs_review"
    assert diary.items("state") == ["open", "open"]


def test_a_note_that_may_be_about_a_private_item_is_not_sent(diary, llm):
    diary.note("private: task: hand in Isla's trip money by Friday")
    diary.note(VAGUE)
    assert llm.requests == []
