"""Each note shows its own file, however many have had that name."""

import re
import unicodedata

import pytest

pytestmark = pytest.mark.usefixtures("warm_readers")

NFC, NFD = (unicodedata.normalize(form, "café.bin") for form in ("NFC", "NFD"))


def shown(owner):
    """For each note, by its first word, the contents of the files that its page links to."""
    found = {}
    for entry in owner.entries():
        if entry["raw_note"]:
            paths = re.findall(r"\[\[(assets/[^\]|]+)", owner.read(entry["page"]))
            found[entry["raw_note"].split()[1]] = [owner.read(path)[1:] for path in paths]
    return found


def note(word, reference="![[image.bin]]", name=None):
    return f"note: {word} {reference}", name or f"{word}.md"


def file(content, name="image.bin"):
    return f"\0{content}", name


def arrive(owner, *batches):
    for batch in batches:
        for drop in batch:
            owner.drop(*drop)
        owner.once()
    return shown(owner)


@pytest.mark.parametrize(
    ("reference", "name"),
    [
        ("![[Site Plan.BIN|300]]", "site plan.bin"),
        ("![a plan](site%20plan%20(1).bin)", "site plan (1).bin"),
        ("![](site plan.bin)", "site plan.bin"),
        ('![](<site plan.bin> "Plan")', "site plan.bin"),
        ("[the plan](./pics/plan.bin)", "pics/plan.bin"),
        ("[[plan.bin]]", "pics/plan.bin"),
        (f"![[{NFC}]]", NFD),
        (f"![[{NFD}]]", NFC),
    ],
)
def test_any_spelling_finds_a_file_that_comes_later(owner, reference, name):
    assert arrive(owner, [note("shed", reference)], [file("plan", name)]) == {"shed": ["plan"]}


TRIP, HOME = note("trip", name="trip/a.md"), note("home", name="home/b.md")
TRIPS, HOMES = file("trip", "trip/image.bin"), file("home", "home/image.bin")


@pytest.mark.parametrize(
    "batches",
    [
        [[TRIP, HOME, TRIPS, HOMES]],
        [[TRIP, HOMES], [HOME, TRIPS]],
        [[TRIPS, HOMES], [HOME, TRIP]],
        [[note("trip"), file("trip")], [note("home"), file("home")]],
        [[note("trip"), file("trip")], [note("home")], [file("home")]],
        [[note("trip"), file("trip")], [file("home")], [note("home")]],
        [[file("trip")], [note("trip")], [file("home")], [note("home")]],
        [[note("trip")], [file("trip")], [note("home")], [file("home")]],
        [[note("trip", "![](../image.bin)", "x/y/a.md"), file("trip", "x/image.bin"), HOME, HOMES]],
    ],
)
def test_two_notes_each_show_their_own(owner, batches):
    assert arrive(owner, *batches) == {"trip": ["trip"], "home": ["home"]}


def test_a_note_shows_nothing_rather_than_another_notes_file(owner):
    assert arrive(owner, [TRIP, TRIPS, HOME], [note("late")]) == {"trip": ["trip"], "home": [], "late": []}


def test_a_new_file_takes_the_place_of_an_old_one_that_no_note_had(owner):
    batches = [file("old")], [], [note("shed")], [file("new")]
    assert arrive(owner, *batches) == {"shed": ["new"]}


def test_forgetting_a_note_takes_its_own_file_and_no_namesake(owner):
    arrive(owner, [TRIP, HOME, TRIPS, HOMES])
    owner.run("forget", next(entry["id"] for entry in owner.entries() if entry["drop"] == "b.md"), "--yes")
    assert [owner.read(path) for path in owner.files("assets")] == ["\0trip"]


def test_one_note_tells_two_files_apart_by_their_paths(owner):
    drops = [
        note("both", "![](a/image.bin) ![](b/image.bin)"),
        file("a", "a/image.bin"),
        file("b", "b/image.bin"),
    ]
    assert arrive(owner, drops) == {"both": ["a", "b"]}


def test_notes_share_a_file_that_came_with_them_or_has_a_name_of_its_own(owner):
    drops = [note("one"), note("two"), file("x"), note("three", "![[lease.bin]]"), file("y", "lease.bin")]
    found = arrive(owner, drops, [note("four", "[[lease.bin]]")])
    assert found == {"one": ["x"], "two": ["x"], "three": ["y"], "four": ["y"]}
