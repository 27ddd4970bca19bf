"""Tags and library categories."""

import pytest

from brain2d.triage.topics import category, tags

ARTICLE = "Why your Postgres index is not used\n\n" + (
    "The database picks a plan for each SQL query. An index helps only if the planner trusts it. " * 60
    + "I worked this out over coffee with my sister."
)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Remind me to call the dentist tomorrow", {"health", "dentist"}),
        ("Sarah mentioned she's looking for a new job", {"career", "job"}),
        ("Book a flight to Lisbon", {"travel", "flight", "lisbon"}),
        ("Quickly unblock the shower drain", {"shower", "drain"}),
        ("Remind me to wish Bea luck with the bees", {"luck", "bees"}),
        ("", set()),
    ],
)
def test_tags_are_topics_and_nouns(text, wanted):
    assert set(tags(text)) == wanted


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("Sarah Klein from accounts starts Monday", {"klein"}),
        ("sarah kowalczyk is learning pottery", {"kowalczyk"}),
        ("ask Tom Becker and Dr. Okonjo about the kiln", {"becker", "okonjo"}),
        ("call the dentsit about the insurnce", {"dentsit", "insurnce"}),
        ("renew the pasport before the acountant", {"pasport", "acountant"}),
    ],
)
def test_surnames_and_typing_slips_are_no_tags(text, unwanted):
    assert not unwanted & set(tags(text))


def test_the_vaults_tags_are_preferred_where_they_fit():
    def known(_):
        return ["machine-learning", "hobby/Bees", "taxes"]

    assert set(tags("Using machine learning to count a bee colony", known)[:2]) == {
        "machine-learning",
        "hobby/bees",
    }
    assert "taxes" not in tags("Using machine learning to count a bee colony", known)
    assert "tax" not in tags("File the tax return", known)


def test_a_notes_own_tags_come_first_but_not_bare_numbers():
    assert tags("Bread the slow way #2 #Levain")[0] == "levain"


def test_an_article_is_tagged_by_its_subject_and_not_its_asides():
    assert "infrastructure" in tags(ARTICLE)
    assert not {"family", "food", "coffee", "sister"} & set(tags(ARTICLE))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (ARTICLE, "learning-tech"),
        ("How to ask your manager for a promotion", "work-career"),
        ("Eat protein after a workout", "health-fitness"),
        ("The best albums and concerts of the year", "entertainment"),
        ("Cutting plywood for a workbench", "ideas-projects"),
        ("Book a table, of course", "uncategorized"),
        ("The stopcock is under the sink", "uncategorized"),
    ],
)
def test_category(text, wanted):
    assert category(text) == wanted


def test_the_owners_categories():
    extra = ["recipes", "chess", "bird-watching"]
    assert category("Pancakes: flour, butter and a hot oven", extra) == "recipes"
    assert category("A chess opening for beginners", extra) == "chess"
    assert category("The best Nintendo games", extra) == "entertainment"
    assert category(ARTICLE, extra) == "learning-tech"
