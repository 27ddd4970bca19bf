"""The inbox under the real daemon: files that are slow, typed, renamed, hidden or unreadable."""

import json
import os
import shutil
import subprocess
import sys
import time
from datetime import datetime, timedelta

import pytest
from owner import until

from brain2d import config
from brain2d.brain import Brain
from brain2d.inbox import drops, scan, timing
from brain2d.inbox.intake import Intake

QUICK = {"inbox__linger": 0.3, "inbox__quiet": 0.5, "inbox__rescan": 0.3}


def filed(owner, count):
    """The words of all entries, once that many are filed."""
    until(lambda: len(owner.entries("--status", "filed")) >= count)
    return [entry["raw_note"] for entry in owner.entries()]


def emptied(owner):
    until(lambda: not owner.files("inbox"))
    return [entry["raw_note"] for entry in owner.entries()]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whether a file is open")
def test_a_file_held_open_is_captured_once_and_whole(owner):
    owner.start(**QUICK)
    with (owner.inbox / "slow.md").open("w") as file:
        print("idea: a shed with", end="", file=file, flush=True)
        owner.drop("task: pay the rent")
        assert filed(owner, 1) == ["task: pay the rent"]
        time.sleep(1)
        file.write(" a grass roof")
    assert sorted(emptied(owner)) == ["idea: a shed with a grass roof", "task: pay the rent"]
    assert "REVISE" not in owner.read("log.md")


def test_a_note_being_typed_is_never_taken_away(owner):
    owner.start(inbox__linger=0.4, inbox__quiet=2)
    file = owner.drop("", "Untitled.md")
    for words in ("", "idea: a shed", "idea: a shed with a", "idea: a shed with a grass roof"):
        file.write_text(words)
        time.sleep(1)
        assert file.read_text() == words
    assert emptied(owner) == ["idea: a shed with a grass roof"]
    assert len(owner.files("ideas")) == 1


def test_two_hundred_notes_written_in_three_steps(owner):
    daemon = owner.start(inbox__linger=60, inbox__quiet=0.5)
    for number in range(200):
        for piece in ("task: pay ", f"invoice {number} ", "in full"):
            with (owner.inbox / f"{number}.md").open("a") as file:
                file.write(piece)
            time.sleep(0.001)
    until(lambda: len(os.listdir(owner.vault / "raw")) >= 200, 240)
    wanted = {f"task: pay invoice {number} in full" for number in range(200)}
    until(lambda: set(filed(owner, 200)) == wanted)
    assert len(owner.entries()) == 200
    assert {json.loads(line)["level"] for line in daemon.log.splitlines()} == {"info"}


def test_a_lingering_drop_is_renamed_revised_and_then_reused(owner):
    owner.start(inbox__quiet=0.2)
    file = owner.drop("idea: a shed with a grass roof", "Text.txt")
    filed(owner, 1)
    file = file.rename(owner.inbox / "shed.txt")
    until(lambda: owner.entries()[0]["drop"] == "shed.txt")

    file.write_text("idea: a shed with a green grass roof")
    until(lambda: filed(owner, 1) == ["idea: a shed with a green grass roof"])
    (entry,) = until(lambda: owner.entries("--status", "filed"))
    assert "with a grass roof" not in owner.read(entry["page"])
    assert "with a grass roof" in until(lambda: owner.files("raw") and owner.record(entry).read_text())

    file.write_text("task: renew the passport")
    assert filed(owner, 2) == ["idea: a shed with a green grass roof", "task: renew the passport"]
    assert file.exists()


def test_a_file_that_is_touched_and_renamed_is_one_drop(owner):
    owner.start(inbox__quiet=0.2)
    file = owner.drop(b"\0\1", "a.bin", at="2026-03-02T09:00")
    filed(owner, 1)
    file.touch()
    file.rename(owner.inbox / "b.bin")
    until(lambda: owner.entries()[-1]["drop"] == "b.bin")
    assert len(owner.entries()) == len(owner.files("assets")) == 1


def test_a_drop_keeps_its_record_when_a_scan_falls_between_a_touch_and_a_rename():
    first = scan.Stamp(1, 1, 1, 1)
    touched = scan.Stamp(1, 1, 2, 2)
    watches = {"a.bin": timing.Watch(first, 0.0, False, taken=True, sha256="ab", record="abcdefgh")}
    timing.follow(watches, {"a.bin": touched}, 1.0)
    timing.follow(watches, {"b.bin": touched}, 2.0)
    assert watches["b.bin"].record == "abcdefgh"


def test_a_save_that_keeps_the_size_and_time_is_not_missed(owner):
    owner.start()
    owner.drop("task: pay bill 1", at="2026-03-02T09:00")
    filed(owner, 1)
    owner.drop("task: pay bill 2", at="2026-03-02T09:00")
    assert sorted(filed(owner, 2)) == ["task: pay bill 1", "task: pay bill 2"]


def test_a_note_that_is_overwritten_before_it_has_settled_is_kept(owner):
    brain = Brain.open(config.load())
    intake = Intake(brain, lambda: None)
    thoughts = ["task: pay the rent", "task: book the dentist"]
    for words in ("task: pay", *thoughts):
        owner.drop(words)
        intake.step(lambda: True)
    until(lambda: intake.step(lambda: True) and not intake.left_behind())
    assert sorted(entry["raw_note"] for entry in owner.entries()) == sorted(thoughts)


@pytest.mark.parametrize(
    ("second", "kept"), [(b"\0one two", [b"\0one two"]), (b"\0two", [b"\0one", b"\0two"])]
)
def test_a_file_whose_writer_paused_is_one_capture_but_a_namesake_is_another(owner, second, kept):
    owner.drop(b"b0VIM 9.1".ljust(24, b"\0") + os.getpid().to_bytes(4, "little"), ".a.bin.swp")  # it lingers
    for content in (b"\0one", second):
        owner.drop(content, "a.bin")
        owner.once()
    assert sorted((owner.vault / path).read_bytes() for path in owner.files("assets")) == kept
    assert len(owner.entries("--status", "filed")) == len(owner.files("library")) == len(kept)


def test_the_tries_of_an_unreadable_drop_are_counted_across_starts(owner, monkeypatch):
    owner.drop("task: pay the rent")
    with monkeypatch.context() as broken:
        broken.setattr(drops, "read", lambda *_: 1 / 0)
        for _ in range(5):
            owner.once(code=1)
    owner.once(code=1)
    assert [problem["status"] for problem in owner.json("status")["problems"]] == ["failed"]
    owner.run("retry")
    owner.once()
    assert filed(owner, 1) == ["task: pay the rent"]


def test_drops_are_found_without_any_event(owner, home):
    phone = home / "phone"  # not there at the start, so nothing watches it
    owner.start(**QUICK, inbox__also=json.dumps([str(phone)]))
    shutil.rmtree(owner.inbox)
    owner.drop("task: pay the rent", "deep/er/a.md")
    phone.mkdir()
    (phone / "b.txt").write_text("task: book the dentist")
    assert sorted(filed(owner, 2)) == ["task: book the dentist", "task: pay the rent"]
    until(lambda: not os.listdir(phone) and not owner.files("inbox"))


def test_temporaries_links_and_pipes_are_left_alone(owner, home):
    owner.start(**QUICK)
    litter = [owner.drop("task: no", name) for name in (".a.md.swp", "a.md~", "b.pdf.crdownload", "~$c.docx")]
    (home / "secret.md").write_text("task: no")
    (owner.inbox / "link.md").symlink_to(home / "secret.md")
    (owner.inbox / "folder").symlink_to(home)
    os.mkfifo(owner.inbox / "pipe.md")
    file = owner.drop("task: pay the rent", ".syncthing.a.md.tmp").rename(owner.inbox / "a.md")
    until(lambda: not file.exists())
    assert filed(owner, 1) == ["task: pay the rent"]
    assert [path.read_text() for path in (*litter, owner.inbox / "link.md")] == ["task: no"] * 5


def test_a_drop_stays_while_its_editor_runs(owner):
    owner.start(**QUICK)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        owner.drop(b"b0VIM 9.1".ljust(24, b"\0") + editor.pid.to_bytes(4, "little"), ".note.md.swp")
        file = owner.drop("task: pay the rent")
        filed(owner, 1)
        time.sleep(1)
        assert file.exists()
        editor.communicate(b"\n")
    assert emptied(owner) == ["task: pay the rent"]


def test_a_name_that_is_a_phrase_is_part_of_the_note(owner):
    for name in ("Call dentist Friday.md", "Untitled.md", "New Text Document.txt"):
        owner.drop("", name, at="2026-03-02T09:00")
    owner.once()
    (entry,) = owner.entries()
    assert (entry["destination"], entry["due_date"]) == ("admin", "2026-03-06")
    assert owner.files("inbox") == ["inbox/New Text Document.txt", "inbox/Untitled.md"]


def test_any_file_is_stored_and_linked_from_a_library_page(owner):
    owner.drop(b"\0\1\2", "Model 7.bin", at="2026-03-02T09:00")
    owner.once()
    assert (owner.vault / "assets/20260302-090000-model-7.bin").read_bytes() == b"\0\1\2"
    assert "20260302-090000-model-7.bin" in owner.read(owner.entries()[0]["library_page"])
    assert not owner.files("inbox")


@pytest.mark.parametrize("arrivals", ["note|file", "file|note", "note file"])
def test_an_embedded_attachment_still_shows(owner, arrivals):
    drops = {"note": ("idea: a shed like this ![[plan.bin]]", "a.md"), "file": (b"\0\1", "pics/plan.bin")}
    for together in arrivals.split("|"):
        for kind in together.split():
            owner.drop(*drops[kind], at="2026-03-02T09:00")
        owner.once()
    (page,) = owner.files("ideas")
    assert "![[assets/20260302-090000-plan.bin" in owner.read(page)


def test_a_note_waits_for_its_own_attachment_rather_than_take_an_older_namesake(owner):
    owner.drop(b"\0old", "image.bin", at="2026-03-02T09:00")
    owner.once()
    owner.start(inbox__quiet=1)
    owner.drop(b"\0new", "image.bin", at="2026-04-02T09:00")
    owner.drop("idea: a shed like this ![[image.bin]]", at="2026-04-02T09:00")
    filed(owner, 3)
    assert "![[assets/20260402-090000-image.bin" in owner.read(*owner.files("ideas"))


def test_captured_at_is_stated_or_the_mtime_and_never_ahead(owner):
    owner.drop("---\ncaptured_at: 2026-03-01T08:00\n---\ntask: renew permit tomorrow", "c.md")
    owner.drop("task: pay the rent tomorrow", "b.md", at="2026-03-09T21:30")
    owner.drop("task: buy stamps", "a.md", at=(datetime.now() + timedelta(days=9)).isoformat())
    owner.once()
    stated, saved, ahead = owner.entries()
    assert (stated["due_date"], saved["due_date"]) == ("2026-03-02", "2026-03-10")
    assert datetime.fromisoformat(ahead["captured_at"]) <= datetime.now().astimezone()
    logged = [line.split()[2] for line in owner.read("log.md").splitlines() if " FILE " in line]
    assert logged == [stated["id"], saved["id"], ahead["id"]]


def test_the_same_words_next_week_are_new_but_a_file_put_back_is_not(owner):
    for at in ("2026-03-02T09:00", "2026-03-02T09:00", "2026-03-09T09:00"):
        owner.drop("task: put the bins out", at=at)
        owner.once()
    assert len(owner.entries()) == 2
    assert not owner.files("inbox")


def test_a_conflict_copy_of_a_record_adds_only_its_new_words(owner):
    owner.drop("idea: a shed with a grass roof")
    owner.once()
    copy = owner.record(owner.entries()[0]).read_text() + " and a porch"
    owner.drop(copy, "shed.sync-conflict-20270105-101500-ABCDEFG.md")
    owner.once()
    assert emptied(owner) == ["idea: a shed with a grass roof and a porch"]


def test_past_a_limit_a_drop_stays_and_status_says_why(owner, monkeypatch):
    monkeypatch.setenv("BRAIN2D_LIMITS__FILE_BYTES", str(3 * 2**20))
    owner.drop("x" * (2 * 2**20 + 1), "long.md")
    owner.drop(b"\0" * (3 * 2**20 + 1), "large.bin")
    owner.drop("task: too deep", "d/" * 11 + "a.md")
    before = owner.files("inbox")
    owner.drop("task: deep enough", "d/" * 10 + "a.md")
    owner.once()
    assert owner.files("inbox") == before
    assert filed(owner, 1) == ["task: deep enough"]
    reasons = " ".join(problem["reason"] for problem in owner.json("status")["problems"])
    assert all(f"limits.{key}" in reasons for key in ("note_bytes", "file_bytes", "folder_depth"))


@pytest.mark.parametrize("folder", ["", "people", "raw"])
def test_a_folder_of_pages_cannot_be_made_an_inbox(owner, monkeypatch, folder):
    monkeypatch.setenv("BRAIN2D_INBOX__ALSO", json.dumps([str(owner.vault / folder)]))
    assert "inbox.also" in owner.once(code=2).err
