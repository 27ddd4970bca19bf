"""A vault written by the first release opens whole."""

import json
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parents[1] / "upgrades"
LISTED = json.loads((STORED / "format-1.json").read_text())


@pytest.fixture
def heir(owner):
    shutil.rmtree(owner.vault)
    shutil.copytree(STORED / "format-1", owner.vault)
    owner.run("run", "--once", "--take-over")
    return owner


def entry_with(words):
    return next(entry for entry in LISTED if words in (entry["raw_note"] or ""))


def test_every_entry_and_page_is_as_it_was(heir):
    now = {entry["id"]: entry for entry in heir.entries()}
    assert len(now) == len(LISTED)
    assert [{key: now[entry["id"]][key] for key in entry} for entry in LISTED] == LISTED
    assert [entry["raw_note"] for entry in heir.entries("--status", "withdrawn")] == [
        "task: return the ladder"
    ]
    for file in (STORED / "format-1").glob("[!.]*/**/*.md"):
        assert (heir.vault / file.relative_to(STORED / "format-1")).read_bytes() == file.read_bytes()
    assert heir.json("search", "bees")[0]["path"] == "people/Odile.md"


def test_old_boxes_still_act(heir):
    held = heir.record(entry_with("that thing"))
    held.write_text(held.read_text().replace("[ ] ideas", "[x] ideas"))
    (digest,) = heir.files("digests")
    heir.write(
        digest, heir.read(digest).replace("[ ] [[admin/pay-the-water-bill", "[x] [[admin/pay-the-water-bill")
    )
    heir.once()
    assert "ideas/that-thing.md" in heir.files("ideas")
    assert heir.keys("admin/pay-the-water-bill.md")["status"] == "done"


def test_old_filings_are_undone_exactly(heir):
    for entry in LISTED:
        heir.run("undo", entry["id"])
    folders = ("people", "projects", "ideas", "admin", "library", "wiki", "answers")
    assert [page for folder in folders for page in heir.files(folder)] == ["people/Odile.md"]
    assert (
        heir.read("people/Odile.md") == '---\nteam: "[[Garden Club]]" # mine\n---\nMet at the allotments.\n'
    )


def test_old_tasks_are_items_that_a_note_can_change(heir):
    bill = entry_with("water bill")
    before = heir.read(bill["page"])
    assert [(item["title"], item["date"], item["entries"]) for item in heir.json("agenda", "--all")] == [
        ("Pay the water bill", "2026-12-22", [bill["id"]]),
        ("Finish the Q1 report", "2040-03-01", [entry_with("Q1 report")["id"]]),
    ]
    heir.drop("paid the water bill", at="2026-12-26T09:00")
    heir.once()
    (change,) = (entry for entry in heir.entries() if entry["target"] == bill["id"])
    assert heir.keys(bill["page"])["status"] == "done"
    heir.run("undo", change["id"])
    assert heir.read(bill["page"]) == before
