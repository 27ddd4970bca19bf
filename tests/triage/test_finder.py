"""Finding a note's page and the pages that it mentions. Longer stories are in test_threads.py."""

from datetime import date

import pytest
from shelf import Shelf, page

from brain2d.triage.finder import Match, find_page, mentions, names_project, related_ideas

REYES, WHITLOCK = page("people", "Dana Reyes"), page("people", "Dana Whitlock")
MONDAY, FRIDAY = date(2027, 3, 1), date(2027, 3, 5)


def test_two_danas_are_both_offered():
    match = find_page(Shelf(REYES, WHITLOCK), "people", "Dana", "Dana is moving in May")
    assert (match.page, set(match.rivals)) == (None, {REYES, WHITLOCK})


@pytest.mark.parametrize("name", ["Liz Okafor", "Liz", "Elizabeth", "elizabeth okafor"])
def test_aliases_find_the_page(name):
    liz = page("people", "Elizabeth Okafor", "Liz Okafor")
    assert find_page(Shelf(liz, REYES), "people", name, f"{name} is away") == Match(liz)


def test_a_renamed_page_is_found_by_its_file_name():
    renamed = page("projects", "Kitchen renovation", "big-refit-2027")
    assert find_page(Shelf(renamed), "projects", "Big refit 2027", "Big refit 2027: tiles").page == renamed


def test_a_fuller_name_or_another_title_becomes_an_alias():
    priya, kitchen = page("people", "Priya", about="pilot"), page("projects", "Kitchen renovation")
    shelf = Shelf(priya, kitchen)
    assert find_page(shelf, "people", "Priya Raman", "Priya Raman, the pilot, spoke") == Match(
        priya, alias="Priya Raman"
    )
    assert find_page(shelf, "projects", "Kitchen reno", "kitchen reno") == Match(
        kitchen, alias="Kitchen reno"
    )
    assert find_page(shelf, "projects", "Kitchen tiles", "The kitchen tiles came") == Match(kitchen)


@pytest.mark.parametrize(
    ("status", "page_due", "due", "shared"),
    [
        ("todo", None, None, True),
        (None, MONDAY, None, True),
        ("todo", None, FRIDAY, True),
        ("todo", FRIDAY, FRIDAY, True),
        ("todo", MONDAY, FRIDAY, False),
        ("done", None, None, False),
        ("dropped", FRIDAY, FRIDAY, False),
    ],
)
def test_only_the_same_open_task_shares_a_page(status, page_due, due, shared):
    rent = page("admin", "Pay rent", status=status, due_date=page_due)
    match = find_page(Shelf(rent), "admin", "Pay the rent", "pay the rent by Friday", due=due)
    assert match == (Match(rent) if shared else Match())


def test_a_finished_project_is_asked_about():
    done = page("projects", "Tax return", status="done")
    assert find_page(Shelf(done), "projects", "Tax return", "Start the tax return") == Match(rivals=(done,))
    assert names_project(Shelf(done), "Start the tax return") is None


def test_library_notes_and_nameless_people_get_no_page():
    shelf = Shelf(page("library", "Rice"), REYES)
    assert find_page(shelf, "library", "Rice", "Rice") == find_page(shelf, "people", None, "Dana") == Match()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("the kitchen reno is late", "Kitchen renovation"),
        ("aired greenhouse 2 today", "Greenhouse 2"),
        ("Falcon slipped again", "Project Falcon"),
        ("mop the kitchen", None),
        ("aired greenhouse 3 today", None),
        ("check the bank's website", None),
    ],
)
def test_names_project(text, name):
    names = ("Kitchen renovation", "Greenhouse 1", "Greenhouse 2", "Project Falcon", "Website")
    found = names_project(Shelf(*(page("projects", name) for name in names)), text)
    assert (found and found.name) == name


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        (
            "Ask Dana Reyes about the kitchen reno",
            {"Dana Reyes": "Dana Reyes", "kitchen reno": "Kitchen renovation"},
        ),
        ("Ask Dana about it", {}),
        ("borrow jose's drill", {"jose": "José García"}),
        ("Jose\u0301 has a drill", {"Jose\u0301": "José García"}),
        ("Jose Mourinho was on the radio from San Jose", {}),
        ("Dr García and Mrs García", {"Dr García": "José García"}),
        ("I will mark the date. Will you? Mark it down. It may rain in May.", {}),
        ("Lunch with Will and Mark", {"Will": "Will Turner", "Mark": "Mark"}),
        ("Mark said yes", {"Mark": "Mark"}),
        ("[[Dana Reyes]] `jose` jose@example.org https://example.org/jose #jose", {}),
        ("greenhouse 1 and greenhouse 12", {"greenhouse 1": "Greenhouse 1"}),
        ("给王芳打电话", {"王芳": "王芳"}),
    ],
)
def test_mentions(text, linked):
    people = (page("people", name) for name in ("José García", "Will Turner", "Mark", "May", "王芳"))
    shelf = Shelf(
        REYES, WHITLOCK, *people, page("projects", "Kitchen renovation"), page("projects", "Greenhouse 1")
    )
    assert {text[start:end]: found.name for start, end, found in mentions(shelf, text)} == linked


def test_related_ideas_share_a_subject_and_not_just_a_form():
    names = ("Seed library for the street", "App for dog walkers", "Seed swap at the school")
    shelf = Shelf(*(page("ideas", name) for name in names))
    related = related_ideas(shelf, "App for a seed library", "An app for a seed library")
    assert [idea.name for idea in related] == [names[0], names[2]]


@pytest.mark.parametrize(
    ("first", "second", "pages"),
    [
        ("project: Dad's care", "project: Dad's car", 2),
        ("task: take the pills tomorrow at 8am", "task: take the pills tomorrow at 8pm", 2),
        ("task: take the pills tomorrow at 8am", "task: take the pills tomorrow at 8:00", 1),
        ("person: Hannah keeps bees", "person: Hannah Weiss has lost her bees", 1),
    ],
)
def test_a_second_note_joins_only_its_own_page(owner, first, second, pages):
    assert len({owner.capture(first)["page"], owner.capture(second)["page"]} - {None}) == pages


def test_a_surname_and_a_role_that_the_page_lacks_are_asked_about(owner):
    owner.capture("person: Sarah loves climbing")
    assert owner.capture("person: Sarah Klein from accounts starts Monday")["status"] == "needs_review"


@pytest.mark.parametrize(
    ("text", "title"),
    [("hmm", "Someone"), ("Hmm. the new one likes jazz", "Someone: The new one likes jazz")],
)
def test_a_nameless_note_gives_its_page_no_name(owner, text, title):
    assert owner.capture(f"person: {text}")["title"] == title
