import os
from datetime import UTC, datetime

import pytest

from brain2d.filing import names, revisions

SAME = [
    ("call the dentist", "call the dentist on Friday"),
    ("call the dentist", "private: call the dentist"),
    ("call the dentist", "Call the dentist."),
    ("buy milk", "buy milk\nno need for eggs"),
    ("buy milk", "Things to get on the way home\nbuy milk"),
    ("ask Sarah about the garden budget", "ask Sarah soon about the garden budget"),
    ("renew the pasport before the trip", "renew the passport before the trip"),
    ("call teh dentist", "call the dentist"),
    ("call the dentsit on Firday", "call the dentist on Friday at 3"),
    ("call the dentst", "call the dentist"),
    ("book the plumer", "book the plumber"),
    ("book the plumbe", "book the plumber for Friday"),
    ("buy mlk", "buy milk"),
    ("pay the rent tomorow", "pay the rent tomorrow"),
    ("fetch it form the shop", "fetch it from the shop"),
    ("call thedentist", "call the dentist"),
    ("call Jose, its urgent", "call José, it’s urgent"),
    ("给牙医打电话", "给牙医打电话，星期五"),
]
OTHER = [
    ("task: pay the window cleaner 20 pounds on Friday", "task: pay the piano teacher 20 pounds on Friday"),
    ("take the blue folder to the office on monday", "take the blue folder to the office on tuesday"),
    ("take the blue folder to the office on tuesday", "take the blue folder to the office on thursday"),
    ("ask Sarah about the garden budget", "ask Dana about the garden budget"),
    ("send the garden plans to Marta today", "send the garden plans to Mona today"),
    ("pay the plumber 120 for the boiler", "pay the plumber 210 for the boiler"),
    ("pay the plumber £20 for the boiler", "pay the plumber €20 for the boiler"),
    ("turn the heating on before the trip", "turn the heating off before the trip"),
    ("lock the shed before the trip", "unlock the shed before the trip"),
    ("buy milk", "buy silk"),
    ("buy milk", "buy eggs"),
    ("buy beets", "buy beers"),
    ("buy milk and eggs", "buy eggs"),
    ("buy milk", "a shed with a grass roof"),
    ("Tom owes Anna money", "Anna owes Tom money"),
    ("comprar pan para la cena", "comprar sal para la cena"),
    ("星期五给牙医打电话", "星期六给牙医打电话"),
    ("🌱", "🎂"),
]
# Once it is filed, that is. While it is typed these are how a note comes about.
OTHER_ONCE_FILED = [
    ("pay the plumber invoice 12", "pay the plumber invoice 120"),
    ("send the garden plans to Dan", "send the garden plans to Dana"),
    ("send the plans to Sara", "send the plans to Zara"),
    ("a shed with a gr", "a shed with a turf roof"),
    ("buy milk and eggs", "buy milk"),
    ("read https://example.org/soil", "read https://example.org/soil/clay"),
    ("call Tom", "call Anna about Tom"),
    ("renew the lease", "don’t renew the lease"),
    ("Sarah is coming on Friday", "Sarah is not coming on Friday"),
    ("word " * 30 + "red " + "word " * 30, "word " * 30 + "blue " + "word " * 30),
]


@pytest.mark.parametrize("being_typed", [False, True])
@pytest.mark.parametrize(("old", "new"), SAME + OTHER + OTHER_ONCE_FILED)
def test_a_revision_only_adds_words_or_puts_slips_right(old, new, being_typed):
    same = (old, new) in SAME + OTHER_ONCE_FILED * being_typed
    assert revisions.is_revision(old, new, being_typed=being_typed) is same


def saved_in_turn(owner, *saves):
    """Each is filed before the next is saved over it. A live swap file makes the drop linger."""
    owner.drop(b"b0VIM 9.1".ljust(24, b"\0") + os.getpid().to_bytes(4, "little"), ".note.txt.swp")
    for save in saves:
        owner.drop(save, "note.txt")
        owner.once()
    return [entry["raw_note"] for entry in owner.entries()]


@pytest.mark.parametrize(
    "saves",
    [
        (
            "task: pay the window cleaner 20 pounds on Friday",
            "task: pay the piano teacher 20 pounds on Friday",
        ),
        ("task: pay invoice 12", "task: pay invoice 120"),
        ("---\nfor: boiler\n---\ntask: book a service", "---\nfor: car\n---\ntask: book a service"),
    ],
)
def test_a_second_note_under_one_name_leaves_the_first(owner, saves):
    assert saved_in_turn(owner, *saves) == [save.rpartition("\n")[2] for save in saves]


@pytest.mark.parametrize(
    "saves",
    [
        ("task: renew the pasport", "task: renew the passport"),
        ("---\nmood: fi", "---\nmood: fine\n---\ntask: renew the passport"),
        ("---\nupdated: 10:01\n---\ntask: renew the", "---\nupdated: 10:02\n---\ntask: renew the passport"),
    ],
)
def test_a_note_that_is_corrected_or_finished_is_one(owner, saves):
    assert saved_in_turn(owner, *saves) == ["task: renew the passport"]


def test_a_thought_added_under_a_filed_one_is_an_entry_of_its_own(owner):
    thoughts = ["task: pay the window cleaner", "Sarah starts a new job on Monday", "idea: a grass roof"]
    assert saved_in_turn(owner, *("\n".join(thoughts[:count]) for count in (1, 2, 3))) == thoughts
    assert owner.entries()[0]["due_date"] is None


@pytest.mark.parametrize("new", ["x" * 400 + "new" + "x" * 400, "x" * 900, "x", ""])
def test_a_long_version_can_be_put_together_again(new):
    old = "x" * 400 + "old" + "x" * 400
    kept = revisions.version(old, new, datetime.now(UTC))
    assert new[: kept.head] + kept.text + new[len(new) - kept.tail :] == old


@pytest.mark.parametrize(
    ("name", "body", "phrase"),
    [
        ("Call Dr. Shah", "", "Call Dr. Shah"),
        ("call-the-dentist.md", "", "call the dentist"),
        ("Call dentist.md", "about the crown", "Call dentist"),
        ("Call dentist.md", "Call dentist about the crown", None),
        ("Untitled 2.md", "", None),
        ("Neues Textdokument (2).txt", "", None),
        ("Note 2026-03-02 at 09.00.md", "buy milk", None),
    ],
)
def test_a_name_counts_only_if_it_says_something(name, body, phrase):
    assert names.phrase(name, body) == phrase
