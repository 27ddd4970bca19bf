"""A dropped folder keeps its name and then goes. A standing one stays, and says nothing."""

import json
import os

import pytest


def test_a_dropped_folder_stays_findable_under_its_name(owner):
    owner.drop("Everything for the accountant.", "Tax 2025/README.md")
    owner.drop("date,payee,amount\n2025-03-01,Stationers,12.50\n", "Tax 2025/office_costs.csv")
    owner.drop(b"\0\1", "Tax 2025/receipts/x.bin")
    owner.drop("task: send the forms", "Tax 2025/a.txt")
    owner.drop(b"\0", "Tax 2025/.DS_Store")
    (owner.inbox / "Tax 2025/unused").mkdir()
    owner.once()
    entries = {entry["drop"]: entry for entry in owner.entries("--tag", "tax-2025")}
    pages = {entry["page"] for entry in entries.values()}
    assert len(pages) == 4
    assert all("Tax 2025" in owner.read(page) for page in pages)
    assert pages == {hit["path"] for hit in owner.json("search", "Tax 2025")}
    assert owner.keys(entries["x.bin"]["page"])["folder"] == "Tax 2025/receipts"
    assert entries["office_costs.csv"]["title"] == "Office costs (Tax 2025)"
    assert entries["README.md"]["title"] == "About Tax 2025"
    assert entries["a.txt"]["destination"] == "admin"
    assert os.listdir(owner.inbox) == []


@pytest.mark.parametrize("name", ["phone", "Anna's iPhone", "Voice Memos", "was-empty", "synced-here"])
def test_a_standing_folder_stays_and_leaves_a_task_alone(owner, name):
    (owner.inbox / "was-empty").mkdir()
    owner.once()
    (owner.inbox / "synced-here/.stfolder").mkdir(parents=True)
    owner.drop("task: pay the rent", f"{name}/note.txt")
    owner.drop(b"\0\1", f"{name}/Lisbon/x.bin")
    owner.once()
    entries = {entry["drop"]: entry for entry in owner.entries()}
    assert "from" not in owner.read(entries["note.txt"]["page"])
    assert set(entries["note.txt"]["tags"]) <= {"rent", "finance", "money", "home", "bills"}
    assert owner.keys(entries["x.bin"]["page"])["folder"] == "Lisbon"
    assert set(os.listdir(owner.inbox / name)) <= {".stfolder"}


def test_a_watched_folder_is_never_removed(owner, home, monkeypatch):
    watched = home / "Cloud Things"
    (watched / "Lisbon").mkdir(parents=True)
    (watched / "Lisbon/x.bin").write_bytes(b"\0\1")
    monkeypatch.setenv("BRAIN2D_INBOX__ALSO", json.dumps([str(watched)]))
    owner.once()
    assert owner.keys(owner.entries()[0]["page"])["folder"] == "Lisbon"
    assert os.listdir(watched) == []


def test_a_folder_stays_while_it_holds_anything_of_the_owners(owner):
    owner.drop(b"\0\1", "Lisbon/x.bin")
    coming = owner.drop(b"\0", "Lisbon/film.mp4.part")
    owner.once()
    assert os.listdir(coming.parent) == [coming.name]
