"""A long list costs the same for each thought, and no drop, page or chore holds up another."""

import threading
from contextlib import closing
from unittest import mock

import pytest
from faults import before_each_step

from brain2d import config
from brain2d.brain import Brain
from brain2d.daemon.rounds import Rounds
from brain2d.filing.effects import Effects
from brain2d.pipeline import clearing, corrections, receipts
from brain2d.vault.catalog.indexer import Indexer
from brain2d.vault.records import Record

WHEN = "2026-03-02T09:00:00"


def tasks(count):
    return "".join(f"task: pay invoice {1000 + n}\n" for n in range(count))


@pytest.fixture(autouse=True)
def no_syncs():
    with before_each_step(lambda *_: None):
        yield


@pytest.fixture
def go_round(owner):
    """Take the daemon's rounds until so many entries are filed."""
    brain = Brain.open(config.load(None, None))
    rounds = Rounds(brain, threading.Event())

    def until_filed(count):
        while brain.catalog.counts().get("filed", 0) < count:
            rounds.step(lambda: False)

    with closing(brain.cache), closing(rounds.pipeline):
        yield until_filed


def test_a_record_is_written_no_more_often_for_a_longer_list(owner):
    writes = []
    for count in (3, 30):
        owner.drop(tasks(count))
        with mock.patch.object(Record, "render", autospec=True, side_effect=Record.render) as render:
            owner.once()
        writes.append(render.call_count)
    assert writes[0] == writes[1]
    assert [entry["status"] for entry in owner.entries()] == ["filed"] * 33
    assert not list(owner.vault.rglob("*.steps"))


def test_a_quick_note_is_filed_before_a_long_list_ends(owner, go_round):
    owner.drop(tasks(25), "list.md", at=WHEN)
    owner.drop("person: Sarah likes tea", at="2026-03-02T09:01:00")
    go_round(11)
    while not owner.files("people"):
        go_round(len(owner.files("admin")) + 1)
    assert len(owner.files("admin")) < 25
    go_round(26)
    assert len(owner.files("admin")) == 25


def test_an_entry_is_undone_while_its_list_is_under_way(owner, go_round):
    owner.drop(tasks(25), at=WHEN)
    go_round(1)
    filed = owner.entries("--status", "filed")
    assert len(filed) == 10
    owner.run("undo", filed[4]["id"])
    owner.drop("person: Sarah likes tea", "other.md")
    go_round(25)
    assert len(owner.files("admin")) == 24 and filed[4]["page"] not in owner.files("admin")
    assert owner.read("log.md").count(" FILE ") == 26


@pytest.mark.parametrize(
    ("module", "chore"),
    [(corrections, "follow_moves"), (clearing, "follow_ticks"), (receipts, "text")],
)
def test_a_chore_that_fails_is_reported_and_stops_no_filing(owner, monkeypatch, module, chore):
    monkeypatch.setattr(module, chore, mock.Mock(side_effect=KeyError))
    owner.drop("task: pay the rent")
    assert "KeyError" in owner.once(code=1).err
    assert owner.files("admin") == ["admin/pay-the-rent.md"]


def test_a_page_that_cannot_be_taken_in_hides_no_other(owner, monkeypatch):
    put = Indexer._put_page
    monkeypatch.setattr(Indexer, "_put_page", lambda *given: 1 / 0 if "odd" in given[1] else put(*given))
    owner.write("people/odd.md", "Words.\n")
    owner.write("people/sarah-klein.md", "---\nname: Sarah Klein\n---\n")
    assert owner.capture("person: Sarah Klein likes tea")["page"] == "people/sarah-klein.md"


def test_a_page_that_is_made_during_a_filing_is_found_without_file_events(owner, monkeypatch):
    apply = Effects.apply

    def meanwhile(*given):
        if not (owner.vault / "people/Tom Okafor.md").exists():
            owner.write("people/Tom Okafor.md", "My own words.\n")
        apply(*given)

    monkeypatch.setattr(Effects, "apply", meanwhile)
    owner.drop("person: Sarah likes tea", "a.md", at=WHEN)
    owner.drop("person: Tom Okafor keeps bees", "b.md")
    owner.once()
    assert owner.files("people") == ["people/Tom Okafor.md", "people/sarah.md"]
