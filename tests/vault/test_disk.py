"""Writes that meet the owner's own, and the order in which they reach the disk."""

import itertools
import os
import stat
import sys
from contextlib import suppress

import pytest
from faults import before_each_step

from brain2d.vault import disk, syscalls


def in_place(path):
    with path.open("ab") as file:
        file.write(b"theirs\n")


def by_rename(path):
    fresh = path.with_name(".editor")
    fresh.write_bytes((disk.read(path) or b"") + b"theirs\n")
    os.replace(fresh, path)


def once_at(step, action):
    steps = itertools.count()
    return before_each_step(lambda *_: next(steps) == step and action())


@pytest.mark.parametrize("can_exchange", [True, False])
@pytest.mark.parametrize("save", [in_place, by_rename])
@pytest.mark.parametrize("step", range(9))
def test_a_save_at_any_step_of_an_edit_survives(tmp_path, monkeypatch, step, save, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(syscalls, "_rename", lambda *_: False)
    page = tmp_path / "page.md"
    page.write_bytes(b"first\n")
    with once_at(step, lambda: save(page)):
        disk.edit(page, lambda old: old if b"ours" in old else old + b"ours\n")
    assert b"ours" in page.read_bytes()
    assert {word for path in tmp_path.iterdir() for word in path.read_bytes().split()} == {
        b"first",
        b"ours",
        b"theirs",
    }
    if can_exchange:
        assert os.listdir(tmp_path) == ["page.md"]


@pytest.mark.parametrize("save", [in_place, by_rename])
@pytest.mark.parametrize("step", range(5))
def test_a_save_at_any_step_of_a_removal_survives(tmp_path, step, save):
    drop = tmp_path / "drop.md"
    drop.write_bytes(b"first\n")
    with once_at(step, lambda: save(drop)), suppress(disk.Changed):
        disk.remove(drop, disk.digest(b"first\n"))
    assert drop.read_bytes().endswith(b"theirs\n")
    assert os.listdir(tmp_path) == ["drop.md"]


@pytest.mark.parametrize("step", range(7))
def test_another_process_clearing_up_never_spoils_a_write(tmp_path, step):
    def clear_up():
        for aside in tmp_path.glob(".brain2d-*"):
            disk.recover(aside)

    real, opened = os.open, itertools.count()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "open", lambda *given: (next(opened) == step and clear_up(), real(*given))[1])
        disk.create(tmp_path / "page.md", b"ours")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"ours"]


def test_a_save_that_a_crash_left_aside_is_given_back(tmp_path):
    aside = tmp_path / f".brain2d-{disk.digest(b'old')[:16]}-{disk.digest(b'ours')[:16]}-00000000"
    aside.mkdir()
    (aside / "page.md").write_bytes(b"theirs")
    (tmp_path / "page.md").write_bytes(b"ours")
    disk.recover(aside)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"theirs"]


def test_new_files_are_private_and_old_ones_keep_their_mode(tmp_path):
    page = tmp_path / "page.md"
    disk.create(page, b"one")
    assert stat.S_IMODE(page.stat().st_mode) == 0o600
    page.chmod(0o664)
    disk.replace(page, b"one", b"two")
    assert stat.S_IMODE(page.stat().st_mode) == 0o664


@pytest.mark.skipif(sys.platform != "linux", reason="Python has setxattr only there")
def test_a_changed_file_keeps_its_extended_attributes(tmp_path):
    page = tmp_path / "page.md"
    disk.create(page, b"one")
    try:
        os.setxattr(page, "user.xdg.tags", b"family,urgent")
    except OSError:
        pytest.skip("this file system has none to lose")
    disk.replace(page, b"one", b"two")
    assert (page.read_bytes(), os.getxattr(page, "user.xdg.tags")) == (b"two", b"family,urgent")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_each_write_is_on_disk_before_the_next_that_relies_on_it(offline_owner):
    """A kill leaves the page cache whole, so only this test stands for a power cut."""
    owner, steps = offline_owner, []

    def note(name, *arguments):
        paths = [
            os.readlink(f"/proc/self/fd/{a}") if name in ("write", "flush") else str(a)
            for a in arguments[: 1 + (name != "write")]
        ]
        steps.append((name, *(os.path.relpath(path, owner.vault.resolve()) for path in paths)))

    owner.drop("person: Sarah is looking for a new job")
    with before_each_step(note):
        owner.once()

    unsynced, published = set(), []
    for name, *paths in steps:
        if name == "write":
            unsynced.add(paths[0])
        elif name == "flush":
            unsynced.discard(paths[0])
        elif name in ("rename_new", "exchange"):
            assert not unsynced, (name, paths)
            unsynced = {os.path.dirname(paths[1]) or "."}
            published.append(paths[1].partition("/")[0])
        elif name == "unlink" or paths[0] == "inbox/note.md":
            assert not unsynced, (name, paths)
            published += ["drop removed"] * (paths[0] == "inbox/note.md")
    assert not unsynced
    published = [name for name in published if name not in ("recent.md", "agenda.md")]
    assert published[:3] == ["inbox", "inbox", "people"]  # the record, its plan, the page
    assert "drop removed" in published
