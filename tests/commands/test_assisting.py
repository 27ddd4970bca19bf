"""An assistant's tools for items, called in this process."""

import pytest
from mcp.server.mcpserver.exceptions import ToolError

from brain2d import config
from brain2d.brain import Brain
from brain2d.mcp import Tools


@pytest.fixture
def tools(offline_owner, monkeypatch):
    monkeypatch.setenv("BRAIN2D_EXCLUDE", '["Diary"]')
    return Tools(config.load())


def listed(tools):
    return {item["title"]: item["date"] for group in tools.agenda().groups.values() for item in group}


def test_it_finishes_moves_cancels_and_undoes(offline_owner, tools):
    offline_owner.write("Home/todo.md", own := "- [ ] Pay the rent\n")
    assert tools.move("rent", "2040-03-01").entry.change == "Moved: Pay the rent to Thu 1 Mar 2040"
    assert [task.title for task in tools.due_tasks(10_000).tasks] == ["Pay the rent"]
    for change in (tools.finish, tools.cancel):
        made = change("rent").entry
        assert listed(tools) == {}
        assert tools.undo(made.id).entry.status == "withdrawn"
    tools.undo(offline_owner.entries()[0]["id"])
    assert offline_owner.read("Home/todo.md") == own


def test_what_is_private_is_as_if_it_were_not_there(offline_owner, tools):
    me = offline_owner
    me.write("Home/todo.md", "- [ ] Pay the water bill\n")
    me.write("Home/tagged.md", "- [ ] Pay the Zorvath bill #private\n")
    me.write("Home/own.md", "---\nprivate: true\n---\n- [ ] Shred the Zorvath bill\n")
    me.write("Diary/day.md", "- [ ] Dispute the Zorvath bill\n")
    secret = me.capture("private: task: query the Zorvath bill")
    hidden = [item["id"] for item in me.json("agenda") if "Zorvath" in item["title"]]
    assert len(hidden) == 4
    for given in ("Zorvath", *hidden):
        with pytest.raises(ToolError, match="No open item"):
            tools.finish(given)
    for entry in (secret, me.json("cancel", "dispute"), me.json("cancel", "shred")):
        with pytest.raises(ToolError, match="no such entry"):
            tools.undo(entry["id"])
    assert listed(tools) == {"Pay the water bill": None}
    assert tools.finish("bill").entry.change == "Finished: Pay the water bill"


@pytest.mark.parametrize("is_line", [True, False])
def test_a_date_that_a_private_note_gave_is_not_shown_or_changed(offline_owner, tools, is_line):
    me = offline_owner
    me.write("Home/todo.md", "- [ ] Renew the passport\n") if is_line else me.capture(
        "task: renew the passport"
    )
    assert me.capture("private: move: renew the passport to 1 March 2040")["effect"] == "moves"
    assert listed(tools) == {"Renew the passport": None}
    assert "2040" not in tools.read(me.json("agenda")[0]["page"]).text
    assert "2040" not in tools.ask("when is the passport due?").answer
    with pytest.raises(ToolError, match="Only the user"):
        tools.move("passport", "2040-03-01")


def test_it_settles_a_held_note_among_the_options_that_it_may_see(offline_owner, tools):
    me = offline_owner
    for note in (
        "task: pay the water bill",
        "private: task: pay the Zorvath bill",
        "private: done: the bill",
    ):
        me.capture(note)
    me.capture("done: paid the bill")
    (held,) = tools.held().notes
    assert "Zorvath" not in str(held)
    assert held.options[0] == "finishes: Pay the water bill"
    with pytest.raises(ToolError, match="no such option"):
        tools.settle(held.id, len(held.options) + 1)
    assert tools.settle(held.id, 1).entry.change == "Finished: Pay the water bill"


def test_what_it_settles_is_no_lesson_as_the_owners_answer_is(offline_owner, tools):
    me = offline_owner
    me.write("Home/todo.md", "- [ ] Pay the water bill\n- [ ] Pay the gas bill\n")
    entry = me.capture("done: paid the bill")
    neither = tools.held().notes[0].options.index("neither") + 1
    assert tools.settle(entry["id"], neither).entry.status == "filed"
    catalog = Brain.open(config.load()).catalog
    assert catalog.taught() == catalog.items.lessons() == []
    me.run("file", me.capture("done: paid that bill")["id"], "admin", "--page", "gas")
    assert [lesson.note for lesson in Brain.open(config.load()).catalog.items.lessons()] == [
        "done: paid that bill"
    ]
