"""Making a vault, and adopting a folder of notes without changing them."""

import json

import pytest


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mode) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def notes(offline_owner):
    """The owner, turned to a folder that is no vault yet."""
    offline_owner.vault = offline_owner.home / "My Notes"
    offline_owner.inbox = offline_owner.vault / "inbox"
    return offline_owner


def test_a_new_vault(offline_owner):
    names = {path.name for path in offline_owner.vault.iterdir()}
    assert names >= {"inbox", "people", "projects", "ideas", "admin", "library", "assets", "raw", "log.md"}
    assert json.loads(offline_owner.read(".brain2d/vault.json"))["format"] == 1


def test_an_existing_vault_is_refused_and_force_only_restores(offline_owner):
    offline_owner.capture("idea: a pond")
    (offline_owner.vault / "admin").rmdir()
    before = contents(offline_owner.vault)
    assert "--force" in offline_owner.run("init", code=1).err
    offline_owner.run("init", "--force")
    assert (offline_owner.vault / "admin").is_dir()
    assert contents(offline_owner.vault) == before


def test_adoption_names_each_clash_in_any_letter_case_and_changes_nothing(notes):
    for path in ("Log.md", "RECENT.md", "Raw/photo.md", "PROJECTS/Shed.md", "Diary/monday.md"):
        notes.write(path, "Mine.\n")
    before = contents(notes.vault)
    notes.write("People/Omar.md", "Mine.\n")
    assert "brain2d init" in notes.run("capture", "idea: a pond", "--vault", notes.vault, code=1).err
    said = notes.run("init", "--vault", notes.vault).out
    assert all(name in said for name in ("Log.md", "RECENT.md", "Raw/", "PROJECTS/", "People/"))
    assert notes.capture("person: Omar loves jazz")["page"] == "People/Omar.md"
    assert notes.capture("person: Ana has a boat")["page"] == "People/ana.md"
    assert before.items() <= contents(notes.vault).items()
    names = [path.name.lower() for path in notes.vault.iterdir()]
    assert len(names) == len(set(names))
    assert "jazz" in notes.read("brain2d-recent.md")
    assert " FILE " in notes.read("brain2d-log.md")


def test_an_inbox_with_files_is_taken_only_when_the_owner_agrees(notes):
    notes.write("Inbox/old.md", "idea: a pond")
    for typed in ("n\n", ""):
        notes.run("init", "--vault", notes.vault, stdin=typed, code=1)
        assert [path.name for path in notes.vault.iterdir()] == ["Inbox"]
    notes.run("init", "--vault", notes.vault, stdin="y\n")
    notes.once()
    assert len(notes.files("ideas")) == 1


def test_a_file_in_the_way_is_an_error(notes):
    file = notes.write("Ideas", "Mine.")
    assert "Ideas is a file" in notes.run("init", "--vault", notes.vault, code=1).err
    assert "Ideas is a file" in notes.run("init", "--vault", file, code=1).err
    assert list(notes.vault.iterdir()) == [file]


def test_the_path_is_remembered_beside_the_owners_settings(notes):
    config = notes.write(notes.home / ".config/brain2d/config.toml", "# mine\n[inbox]\nlinger = 5\n")
    notes.run("init", "--vault", notes.vault)
    assert "# mine\n" in config.read_text() and "linger = 5" in config.read_text()
    assert notes.json("status")["vault"] == str(notes.vault)


def test_a_newer_format_is_not_touched(offline_owner):
    offline_owner.write(".brain2d/vault.json", '{"format": 99}')
    before = contents(offline_owner.vault)
    for command in (("capture", "idea: a pond"), ("init", "--force"), ("run", "--once")):
        assert "Upgrade" in offline_owner.run(*command, code=1).err
    assert contents(offline_owner.vault) == before
