"""A note changes the item that it means, and `undo` puts back every byte."""

import shutil

import pytest

BILL = "task: pay the water bill by Friday"
BINS = "task: put the bins out every Tuesday"
YOGA = "yoga class every Wednesday at 7pm"
MINE = "Home/jobs.md"
BOXES = "# Jobs\n\n- [ ] Pay the water bill 📅 2026-03-06\n- [ ] Oil the gate\n"
BY_HAND = "---\r\nname: Pay the water bill\r\nStatus: To Do\r\ndue: 2026-03-06\r\n---\r\nMy words.\r\n"

# What there is (notes, or a file), the note, its effect, and then the item's state and date.
CHANGES = [
    ([BILL], "paid the water bill", "finishes", "done", "2026-03-06"),
    ([BILL], "done: water bill", "finishes", "done", "2026-03-06"),
    ([BILL], "move: water bill to 20 March", "moves", "open", "2026-03-20"),
    ([BILL], "cancel: water bill", "cancels", "dropped", "2026-03-06"),
    (
        [BILL, "done: water bill"],
        "reopen the water bill, the payment bounced",
        "reopens",
        "open",
        "2026-03-06",
    ),
    (["dentist on Thursday at 3pm"], "dentist moved to Friday at 10", "moves", "open", "2026-03-06"),
    (["dentist on Thursday at 3pm"], "the dentist is cancelled", "cancels", "dropped", "2026-03-05"),
    (
        ["task: collect the parcel from Oak Street"],
        "correction: the parcel is at Elm, not Oak",
        "corrects",
        "open",
        None,
    ),
    ([BINS], "done: put the bins out", "finishes", "open", "2026-03-10"),
    ([YOGA], "skip yoga this week", "cancels", "open", "2026-03-11"),
    ([YOGA], "skip yoga next week", "cancels", "open", "2026-03-04"),
    (
        ["waiting: Tom will send the quote by Friday"],
        "done: Tom sent the quote",
        "finishes",
        "done",
        "2026-03-06",
    ),
    ((MINE, BOXES), "paid the water bill", "finishes", "done", "2026-03-06"),
    ((MINE, BOXES.replace("\n", "\r\n")), "cancel: water bill", "cancels", "dropped", "2026-03-06"),
    ((MINE, BOXES.rstrip()), "move: water bill to 20 March", "moves", "open", "2026-03-20"),
    (
        (MINE, "* [ ] Pay the water bill [due:: 2026-03-06]\n"),
        "move: water bill to 9 March",
        "moves",
        "open",
        "2026-03-09",
    ),
    (
        (MINE, "- [ ] Put the bins out 🔁 every week 📅 2026-03-03\n"),
        "done: bins",
        "finishes",
        "open",
        "2026-03-10",
    ),
    (("admin/Water.md", BY_HAND), "done: water bill", "finishes", "done", "2026-03-06"),
    (("admin/Water.md", BY_HAND), "move: water bill to 20 March", "moves", "open", "2026-03-20"),
]


def begin(diary, there):
    if isinstance(there, tuple):
        diary.owner.write(*there)
    else:
        for note in there:
            diary.note(note)


@pytest.mark.parametrize(("there", "note", "effect", "state", "day"), CHANGES)
def test_a_change_is_made_and_undone_exactly(diary, there, note, effect, state, day):
    begin(diary, there)
    pages, items = diary.pages(), diary.items("id", "title", "state", "date", "time", "entries")
    entry = diary.one(note)
    assert (entry["status"], entry["effect"]) == ("filed", effect)
    assert (entry["target"], state, day) in diary.items("id", "state", "date")
    assert len(diary.items("id")) == len(items)
    assert diary.pages().keys() == pages.keys()
    assert note in diary.owner.read(entry["page"])

    shutil.rmtree(diary.owner.state)
    diary.owner.run("undo", entry["id"])
    assert diary.pages() == pages
    assert diary.items("id", "title", "state", "date", "time", "entries") == items


@pytest.mark.parametrize("there", [[BILL], (MINE, BOXES), ["waiting: Tom will pay the water bill by Friday"]])
def test_undo_keeps_what_the_owner_has_written_since(diary, there):
    def edited(data):
        return data.replace(b"---\nname:", b"---\nmine: 1\nname:").replace(b"\n\n", b"\n\nMy line.\n\n", 1)

    begin(diary, there)
    ((path, before),) = diary.pages().items()
    entry = diary.one("done: water bill")
    diary.owner.write(path, edited(diary.pages()[path]))
    diary.owner.run("undo", entry["id"])
    assert diary.pages() == {path: edited(before)}


@pytest.mark.parametrize("there", [[BILL], (MINE, BOXES), ("admin/Water.md", BY_HAND)])
@pytest.mark.parametrize(("first", "between"), [(0, ("done", "2026-03-06")), (1, ("open", "2026-03-20"))])
def test_two_changes_are_undone_in_either_order(diary, there, first, between):
    begin(diary, there)
    before = diary.pages()
    entries = [diary.one("move: water bill to 20 March"), diary.one("done: water bill")]
    diary.owner.run("undo", entries[first]["id"])
    assert (entries[0]["target"], *between) in diary.items("id", "state", "date")
    diary.owner.run("undo", entries[1 - first]["id"])
    assert diary.pages() == before


@pytest.mark.parametrize("made", [BILL, "waiting: Tom will pay the water bill by Friday"])
def test_nothing_is_left_when_an_item_is_undone_before_its_change(diary, made):
    entries = [diary.one(made), diary.one("move: water bill to 20 March")]
    for entry in entries:
        diary.owner.run("undo", entry["id"])
    assert diary.pages() == {}


def test_of_two_like_lines_only_the_open_one_outside_code_changes(diary):
    line = "- [ ] Pay the water bill\n"
    diary.owner.write(MINE, f"```\n{line}```\n\n{line}")
    diary.one("done: water bill")
    assert diary.owner.read(MINE).startswith(f"```\n{line}```\n\n- [x] Pay the water bill ✅ 2026-03-02\n")


def test_undo_leaves_a_line_that_the_owner_has_changed_since(diary):
    diary.owner.write(MINE, BOXES)
    entry = diary.one("move: water bill to 20 March")
    diary.owner.write(MINE, diary.owner.read(MINE).replace("2026-03-20", "2026-03-25"))
    diary.owner.run("undo", entry["id"])
    assert diary.owner.read(MINE) == BOXES.replace("03-06", "03-25")


@pytest.mark.parametrize("there", [[BILL], (MINE, BOXES)])
@pytest.mark.parametrize(
    ("newer", "now"),
    [("move: water bill to 20 March", ("open", "2026-03-20")), ("done: water bill", ("done", "2026-03-06"))],
)
def test_an_older_note_that_arrives_late_does_not_overrule_a_newer(diary, there, newer, now):
    begin(diary, there)
    target = diary.one(newer, day=5)["target"]
    diary.note("move: water bill to 12 March", day=3)
    assert (target, *now) in diary.items("id", "state", "date")
    assert "2026-03-12" not in diary.items("date")


def test_a_note_that_fits_two_items_changes_neither_until_the_owner_says(diary):
    diary.note(BILL)
    diary.note("task: pay the gas bill by Friday")
    held = diary.owner.record(diary.one("done: pay the bill"))
    assert diary.items("state") == ["open", "open"]
    held.write_text(held.read_text().replace("[ ] [[admin/pay-the-gas", "[x] [[admin/pay-the-gas"))
    diary.owner.once()
    assert diary.items("title", "state") == [("Pay the gas bill", "done"), ("Pay the water bill", "open")]
