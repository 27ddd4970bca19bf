"""A change tells nothing of what is private, and `forget` reaches what changes have copied."""

from contextlib import suppress

import pytest
from mcp.server.mcpserver.exceptions import ToolError

from brain2d import config
from brain2d.mcp import Tools

MINE = "Home/jobs.md"
BOX = "- [ ] Pay the Zorvath water bill 📅 2026-03-06\n"


def told(owner):
    """Every reply that an assistant can get."""
    tools = Tools(config.load())
    replies = [tools.search("water bill", 50), tools.ask("what are my tasks?"), tools.due_tasks(3660)]
    replies.append(tools.ask("when is the water bill due?"))
    for path in owner.files():
        with suppress(ToolError):
            replies.append(tools.read(path))
    return "\n".join(reply.model_dump_json() for reply in replies).lower()


def holders(owner, word):
    files = (file for folder in (owner.vault, owner.state) for file in folder.rglob("*") if file.is_file())
    return [
        str(file.relative_to(owner.home))
        for file in files
        if word in (file.name.encode() + file.read_bytes()).lower()
    ]


def begin(diary, there):
    return diary.owner.write(*there) if isinstance(there, tuple) else diary.one(there)


@pytest.mark.parametrize("there", ["task: pay the water bill by Friday", (MINE, BOX.replace("Zorvath ", ""))])
@pytest.mark.parametrize(
    "note", ["done: water bill, Zorvath lent me the money", "move: water bill to 20 March, for Zorvath"]
)
def test_a_private_note_changes_an_open_item_and_is_not_told(diary, there, note):
    begin(diary, there)
    assert diary.one(f"{note} #private")["target"]
    replies = told(diary.owner)
    assert ("water bill" in replies, "zorvath" in replies) == (True, False)


@pytest.mark.parametrize(
    "there",
    [
        "private: task: pay the Zorvath water bill by Friday",
        "waiting: Tom will pay the Zorvath water bill by Friday #private",
        (MINE, BOX.replace("\n", " #private\n")),
        (MINE, f"---\nprivate: true\n---\n{BOX}"),
        ("Private/jobs.md", BOX),
        ("Medical/jobs.md", BOX),
        ("admin/bill.md", "---\nname: Pay the Zorvath water bill\nstatus: todo\ntags: [private]\n---\n"),
    ],
)
def test_an_open_note_that_changes_a_private_item_tells_nothing_of_it(diary, monkeypatch, there):
    monkeypatch.setenv("BRAIN2D_EXCLUDE", '["medical"]')
    diary.note("person: Tom keeps bees")
    begin(diary, there)
    assert diary.one("move: water bill to 20 March")["target"]
    replies = told(diary.owner)
    assert "bees" in replies
    assert [word for word in ("zorvath", "water bill to", "2026-03-20") if word in replies] == []


def test_a_task_does_not_name_the_private_page_that_it_belongs_to(diary):
    diary.note("private: person: Ilse Zorvath keeps bees")
    assert "Zorvath" in diary.owner.keys(diary.one("task: pay Ilse for the water bill")["page"])["person"]
    replies = told(diary.owner)
    assert ("water bill" in replies, "zorvath" in replies) == (True, False)


def test_an_assistant_is_not_offered_a_private_item(diary):
    diary.note("private: task: pay the Zorvath water bill by Friday")
    reply = Tools(config.load()).capture("done: water bill")
    assert "zorvath" not in f"{reply.model_dump_json()} {told(diary.owner)}".lower()
    assert diary.items("state") == ["open"]


@pytest.mark.parametrize("there", ["task: pay the water bill by Friday", (MINE, BOX.replace("Zorvath ", ""))])
def test_forgetting_a_change_takes_it_back(diary, there):
    begin(diary, there)
    before = diary.pages()
    entry = diary.one("done: water bill, Zorvath lent me the money")
    assert diary.items("state") == ["done"]
    diary.owner.run("digest")
    diary.owner.run("forget", entry["id"], "--yes")
    assert holders(diary.owner, b"zorvath") == []
    assert diary.pages() == before


@pytest.mark.parametrize(
    "made",
    [
        "task: pay the Zorvath water bill by Friday",
        "waiting: Tom will pay the Zorvath water bill by Friday",
        "project: Greenhouse, next: pay the Zorvath water bill by Friday",
        "task: pay the Zorvath water bill for the Greenhouse with Tom",
    ],
)
@pytest.mark.parametrize("change", ["move: water bill to 20 March", "done: water bill", "done: the bill"])
def test_forgetting_what_made_an_item_reaches_its_changes(diary, made, change):
    for note in ("person: Tom keeps bees", "project: Greenhouse needs glass", "task: pay the gas bill"):
        diary.note(note)
    entry = diary.one(made)
    later = diary.one(change)
    diary.owner.run("digest")
    diary.owner.run("forget", entry["id"], "--yes")
    assert holders(diary.owner, b"zorvath") == []
    diary.owner.run("undo", later["id"])
    assert holders(diary.owner, b"zorvath") == []


def test_forgetting_an_item_takes_the_changes_that_quote_it(diary):
    entry = diary.one("task: pay the Zorvath water bill by Friday")
    assert diary.one("move: Pay the Zorvath water bill to 20 March")["target"]
    diary.owner.run("forget", entry["id"], "--yes")
    assert holders(diary.owner, b"zorvath") == diary.owner.entries() == []
