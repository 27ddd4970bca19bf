from datetime import date, timedelta

import pytest

OWN = """\
- [ ] Pay the water bill 📅 2020-01-03
- [ ] Pay the gas bill
- [ ] Dentist ⏰ 15:00 📅 2040-03-06
- [ ] Water the plants 🔁 every week 📅 2040-03-05
- [ ] Quote from [[people/tom-reyes|Tom Reyes]] #waiting
- [x] Buy stamps
"""


@pytest.fixture
def me(offline_owner):
    offline_owner.write("Home/todo.md", OWN)
    return offline_owner


def items(me, *options):
    return {item["title"]: item for item in me.json("agenda", *options)}


def test_the_agenda_is_grouped_and_filtered(me):
    me.write("admin/shopping-list.md", "- [ ] milk\n")
    headings = [line for line in me.run("agenda", "--on", "2040-03-05").out.splitlines() if line[0] != " "]
    assert headings[:5] == ["Overdue", "Today", "Coming", "Waiting on others", "Undated"]
    assert "Dentist" not in items(me, "--days", "30")
    assert "Buy stamps" not in items(me)
    assert items(me, "--all")["Buy stamps"]["state"] == "done"
    assert [*items(me, "--person", "tom")] == ["Quote from Tom Reyes"]
    assert [*items(me, "--list", "Shopping")] == ["milk"]
    assert items(me, "--project", "kitchen") == {}


def test_done_says_what_it_did_and_undo_restores_the_page(me):
    assert me.run("done", "water", "bill").out.startswith("Finished: Pay the water bill\n")
    assert "Finished: Pay the water bill" in me.run("list").out
    assert "Finished: [[Home/todo|Pay the water bill]]" in me.read("recent.md")
    me.run("undo", me.entries()[0]["id"])
    assert me.read("Home/todo.md") == OWN
    assert me.run("done", "plants").out.startswith("Finished: Water the plants, next Mon 12 Mar 2040\n")
    assert me.run("cancel", "gas").out.startswith("Cancelled: Pay the gas bill\n")


@pytest.mark.parametrize(
    ("words", "title", "day", "time"),
    [
        (["dentist", "8 March 2040 at 10am"], "Dentist", "2040-03-08", "10:00"),
        (["dentist", "to", "8", "March", "2040"], "Dentist", "2040-03-08", "15:00"),
        (["the", "gas", "bill", "2040-01-02"], "Pay the gas bill", "2040-01-02", None),
        (["gas", "bill", "to", "tomorrow"], "Pay the gas bill", 1, None),
        (["gas", "bill", "the", "day", "after", "tomorrow"], "Pay the gas bill", 2, None),
    ],
)
def test_move_tells_the_item_from_the_date(me, words, title, day, time):
    assert me.run("move", *words).out.startswith(f"Moved: {title} to ")
    day = day if isinstance(day, str) else str(date.today() + timedelta(day))
    assert (items(me)[title]["date"], items(me)[title]["time"]) == (day, time)


@pytest.mark.parametrize(
    ("command", "code", "said"),
    [
        ("done bill", 1, "2 items fit"),
        ("done stamps", 1, "No open item"),
        ("move dentist", 2, "to when"),
        ("move dentist whenever", 2, "not a date"),
        ("move dentist 2040-03-06", 2, "change nothing"),
        ("move dentist bill tomorrow", 1, "No open item"),
        ("agenda --on never", 2, "not a date"),
    ],
)
def test_a_command_that_is_not_clear_changes_nothing(me, command, code, said):
    assert said in me.run(*command.split(), code=code).err
    assert (me.read("Home/todo.md"), me.entries()) == (OWN, [])


@pytest.mark.parametrize("way", ["page", "words", "review"])
def test_a_held_change_is_settled(offline_owner, way):
    me = offline_owner
    water, _ = (me.capture(f"task: pay the {kind} bill") for kind in ("water", "gas"))
    held = me.capture("done: paid the bill")
    assert held["status"] == "needs_review"
    if way == "review":
        offered = me.run("review", stdin="s").out.splitlines()
        me.run("review", stdin=next(line.split()[0] for line in offered if "water" in line))
    else:
        me.run("file", held["id"], "admin", "--page", water["page"] if way == "page" else "water bill")
    assert [*items(me)] == ["Pay the gas bill"]


def test_only_what_is_open_is_due(offline_owner):
    me = offline_owner
    rent, party = me.capture("task: pay the rent by 1 March 2040"), me.capture("task: plan 2 March 2040")
    me.write(party["page"], me.read(party["page"]).replace("2040-03-02", "2020-03-02\nkind: event"))
    me.run("move", "rent", "3 March 2040")
    assert [entry["id"] for entry in me.entries("--due-by", "2040-03-03")] == [rent["id"]]
    assert me.entries("--due-by", "2040-03-02") == []
    assert "item       task" in me.run("show", rent["id"]).out
