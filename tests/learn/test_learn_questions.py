"""The questions that are made without an LLM."""

import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain2d.learn import lesson, material, quiz
from brain2d.learn.questions import TRUE_OR_FALSE

EXAMPLES = Path(__file__).parents[2] / "brain2d/triage/training/examples"


def page(text, title="Field notes", path="library/a.md", head=""):
    return material.read(path, f"{head}# {title}\n\n{text}\n")


def asked(text, title="Field notes", pool=()):
    """Every question that thirty quizzes on one page hold."""
    return [q for seed in range(30) for q in quiz.compose([page(text, title)], pool, 5, random.Random(seed))]


def choices(*arguments, **options):
    return [q for q in asked(*arguments, **options) if q.options != TRUE_OR_FALSE]


def answers(*arguments, **options):
    return {q.options[q.answer] for q in choices(*arguments, **options)}


def check(question, source):
    """Exactly the right option gives back a sentence of the page."""
    shown = question.text.removeprefix("True or false? ").removeprefix(f"From “{source.title}”: ")
    assert len(set(question.options)) == len(question.options)
    if question.options == TRUE_OR_FALSE:
        assert (shown in source.facts) == (question.answer == 0)
        return
    for at, option in enumerate(question.options):
        filled = shown.replace(quiz.BLANK, option)
        fits = any(filled.replace("a(n) ", f"{a} ") in source.facts for a in ("a", "an", "A", "An"))
        assert fits == (at == question.answer), question


@pytest.mark.slow
def test_questions_on_real_notes_have_one_right_answer():
    files = (
        EXAMPLES / folder / f"{kind}.txt"
        for folder in ("plain", "everyday")
        for kind in ("library", "people")
    )
    pages = [found for file in files for line in file.read_text().splitlines() if (found := page(line))]
    chance = random.Random(1)
    made = [(q, one) for one in pages for q in quiz.compose([one], chance.sample(pages, 12), 5, chance)]
    assert len(made) > len(pages) / 2
    for question, source in made:
        check(question, source)
    assert {q.answer for q, _ in made if q.options == TRUE_OR_FALSE} == {0, 1}
    assert {q.answer for q, _ in made if len(q.options) == 4} == {0, 1, 2, 3}


WORDS = "a of is 0 1 2 31st 99% 1990s 0.01 1,000 5pm 999999 May Sarah two blue 王芳 . , ( ) [[ ^ _ é faster"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*WORDS.split(), "harbour", "ferry", "tide"]), max_size=25))
def test_any_text_gives_sound_questions_or_none(words):
    if source := page("Harbour ferry " + " ".join(words)):
        for question in quiz.compose([source], [], 5, random.Random(0)):
            check(question, source)


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("The harbour wall was finished in 1854.", lambda o: 1800 < int(o) < 1900),
        ("The battery keeps 95% of its charge.", lambda o: int(o) <= 100 and int(o) % 5 == 0),
        ("The ferry carries 1,200 passengers a day.", lambda o: o.endswith("00")),
        ("The rent goes out on the 22nd of each month.", lambda o: o in "13th 16th 19th 22nd 25th 28th"),
        ("The harbour market opens at 11am all year.", lambda o: 1 < int(o) <= 12),
        ("The harbour pilot grew up in Lisbon.", lambda o: o.istitle()),
        ("这座大桥全长大约450米，是当地最长的桥。", lambda o: o.endswith("0")),
    ],
)
def test_wrong_answers_are_of_the_same_kind(text, fits):
    options = {option for question in choices(text) for option in question.options}
    assert len(options) >= 4
    assert all(map(fits, options)), options


@pytest.mark.parametrize(
    ("text", "title", "unfair"),
    [
        ("The planner runs on Linux, Windows and macOS.", "Planner", {"Linux", "Windows", "macOS"}),
        ("The planner runs on Linux, macOS and Windows.", "Planner", {"Linux", "Windows", "macOS"}),
        ("The planner knows more than 200 plants.", "Planner", {"200"}),
        ("Planner 4.0 adds a sowing calendar.", "Planner", {"4.0"}),
        ("The shop stocks instruments such as the violin.", "Shop", {"violin"}),
        ("A resting heart beats 60 to 100 times a minute.", "Hearts", {"60", "100"}),
        ("The parser builds TOML documents quickly.", "tomlkit", {"TOML"}),
        ("The old trams still climb the hills of Lisbon.", "A week in Lisbon with friends", {"Lisbon"}),
        ("The parser needs version 3.11 of the runtime.", "Parser", {"3", "3.11", "11"}),
    ],
)
def test_nothing_is_asked_that_is_given_away_or_open(text, title, unfair):
    assert not answers(text, title) & unfair


def test_a_hedged_or_denied_sentence_is_never_true_or_false():
    for text in ("The harbour ferry might take 40 cars.", "The harbour ferry does not sail on Sunday."):
        assert asked(text)
        assert asked(text) == choices(text)


def test_no_wrong_answer_is_something_that_the_page_also_says():
    text = "The harbour pilot plays the cello.\n\nHer first instrument was a borrowed violin."
    assert all(not {"cello", "violin"} <= set(question.options) for question in choices(text))
    assert answers(text) >= {"cello", "violin"}


def test_a_false_number_is_no_near_miss():
    false = [
        q.text for q in asked("Darwin spent eight years on barnacles.") if q.options[q.answer] == "False"
    ]
    assert false and not any("seven" in text or "nine" in text for text in false)


def test_what_every_page_says_is_asked_only_for_want_of_better():
    pool = [page("Another tool for Python people.", path=f"{n}.md") for n in range(6)]
    assert answers("The planner is written in Python.", pool=pool) == {"Python"}
    assert answers("The planner was rewritten in Python by 12 gardeners.", pool=pool) == {"12"}


def test_the_article_does_not_tell():
    others = [page(f"{name} is {what}.", name, f"{name}.md") for name, what in DEFINED]
    assert all(
        "a(n) _____" in q.text for q in choices("The harbour wall stands on an oak frame.", pool=others)
    )


DEFINED = [
    ("Kelp", "a large seaweed of cold shallow seas"),
    ("Basalt", "a dark rock made from cooled lava"),
    ("Gouache", "an opaque paint thinned with water"),
]


def test_a_definition_is_asked_among_other_definitions():
    others = [page(f"{name} is {what}.", name, f"{name}.md") for name, what in DEFINED]
    (question, *_) = choices("A ketch is a small boat rigged fore and aft.", "Ketch", pool=others)
    assert question.text == "A ketch is _____."
    assert set(question.options) == {"a small boat rigged fore and aft", *(what for _, what in DEFINED)}


def test_errands_marks_and_dates_are_no_material():
    text = (
        "## Notes\n- 2026-01-10: Ada keeps twelve hives near [[places/kew|Kew]] ^abcd1234\n"
        "- 2026-01-09: Call Ada about the 3 spare frames ^abcd1235\n- Need to order 20 jars for her\n"
        "- [ ] The smoker goes back to Ada in March\n- slept nine hours and swam twice\n\n"
        "## Follow-ups\n- Ada wants the 4 books back\n"
    )
    assert page(text).facts == ("Ada keeps twelve hives near Kew",)
    assert page("The wall is 40 metres long.", head="---\nsafety_note: a scam\n---\n") is None


@pytest.mark.parametrize(
    ("folder", "errand"),
    [
        ("projects", "Next step is to order 40 blue tiles from Lisbon"),
        ("projects", "Sand the hull with 120 grit paper before March"),
        ("projects", "Kitchen: measure the 3 alcoves for shelves"),
        ("projects", "The survey is back, waiting on 2 quotes from Leeds"),
        ("projects", "Tiling is done, next up the 12 cupboard doors"),
        ("people", "Ada is away, so water her 14 tomato plants"),
        ("people", "Odile is in Lyon and I should ask her about the 3 hives"),
        ("journal", "Take my 2 suits to the cleaner in Leeds"),
        ("library", "The next step is to send 40 invitations in March"),
    ],
)
def test_a_next_step_or_an_errand_is_never_a_fact(folder, errand):
    fact = "The worktop is 240 cm long and made of oak."
    assert page(f"- {errand}\n- {fact}", path=f"{folder}/a.md").facts == (fact,)


@pytest.mark.parametrize(
    "text", ["Boiled eggs keep a week when chilled.", "Spaced repetition is a way to learn."]
)
def test_a_fact_may_open_with_a_participle(text):
    assert page(text).facts == (text,)


def test_a_summary_does_not_make_a_phrase_a_concept():
    said = "Hermann Ebbinghaus tested himself on lists of nonsense syllables."
    source = page(f"{said}\n\n## Original Content\n\n{said}")
    assert source.text == said
    assert lesson.local([source], []).parts[0].concepts[0] == "Hermann Ebbinghaus"


def test_the_lesson_names_concepts_and_only_true_connections():
    pages = [
        page("Ada keeps her hives on a roof in Lisbon.", "Ada", "people/ada.md"),
        page("The oldest tram line in Lisbon opened in 1873.", "Trams", "library/trams.md"),
        page("The smoker was a present from Ada last year.", "Smoker", "library/smoker.md"),
    ]
    taught = lesson.local(pages, [])
    assert "Lisbon" in taught.parts[1].concepts
    assert taught.connections == ["“Ada” and “Trams” both mention Lisbon.", "“Smoker” refers to “Ada”."]


@pytest.mark.parametrize(
    "line",
    [
        "Ada's birthday is 3 March.",
        "Their wedding anniversary is on 12 June.",
        "Ada was born on 3 March 1961.",
        "Ada turns 60 on 3 March.",
        "done: the slides for the Leeds talk",
    ],
)
def test_what_the_agenda_keeps_is_not_asked(line):
    fact = "Ada keeps twelve hives in Kent."
    assert page(f"- {line}\n- {fact}", "Ada", "people/ada.md").facts == (fact,)


def test_the_journal_is_no_subject():
    assert not material.is_subject("journal/2027-03-03.md")
