"""Changing one key touches no other byte, and any value stays a value."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from brain2d.markdown import frontmatter
from brain2d.text import one_line

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)

THEIRS = [
    *("team: [[Garden Club]]", "# a comment", "met: 2027-02-03", "", "'odd key': \"x\"  # why", "empty:"),
    *("list:\n- a\n- b", "nested:\n  context: inner", "story: |\n  one\n\n  context: two", "a: &x 1\nb: *x"),
    *("broken: [", "{flow: map}", "quoted: 'one\ncontext: two'", "..."),
]
awkward = st.sampled_from(
    ["No", "null", "1e3", "12:30", "- x", "a: b", "#x", "---", "'", "[[a]]", "*a", "!x"]
)
words = (awkward | st.text(max_size=20)).map(one_line).filter(bool)
values = words | st.lists(words, max_size=3)


@seeded
@given(st.lists(st.sampled_from(THEIRS), unique=True, max_size=5), values, st.sampled_from(["\n", "\r\n"]))
def test_a_key_comes_and_goes_without_a_trace(theirs, value, newline):
    head = "\n".join(["---", "name: x", *theirs, ""]).replace("\n", newline)
    page = f"{head}---{newline}body{newline}---{newline}"
    changed = frontmatter.update(page, {"context": value}, newline)
    assert changed.startswith(head)
    if changed != page:
        assert frontmatter.read(changed) == {**frontmatter.read(page), "context": value}
    assert frontmatter.update(changed, {"context": None}, newline) == page


@seeded
@given(values)
def test_another_parser_reads_back_the_same_value(value):
    block, body = frontmatter.split(frontmatter.render({"name": value}))
    assert (yaml.safe_load(block), body) == ({"name": value}, "")


def test_a_key_is_set_among_the_owners():
    page = "---\n# mine\ncontext: old\nteam: [[Garden Club]]\n---\n"
    assert frontmatter.update(page, {"context": "new"}) == page.replace("old", "new")


@pytest.mark.parametrize("block", ["a: [", "just words", "- a list", "a: " + "[" * 100_000])
def test_what_is_not_a_mapping_is_left_alone(block):
    page = f"---\n{block}\n---\n"
    assert frontmatter.read(page) == {}
    assert frontmatter.update(page, {"context": "x"}) == page


@pytest.mark.parametrize("key", ["due_date", "Due_Date", "DUE_DATE", "Due Date", "due-date", "dueDate"])
def test_a_key_is_read_and_changed_under_any_spelling(key):
    page = f"---\n{key}: 2027-03-04\n---\nWords\n"
    keys = frontmatter.read(page)
    assert "due_date" in keys
    assert keys["due_date"] == keys.get("due_date") == keys.text("due", "due_date") == "2027-03-04"
    assert frontmatter.update(page, {"due_date": "2027-03-05"}) == page.replace("04", "05")
    assert frontmatter.update(page, {"due_date": None}) == "Words\n"


def test_a_list_of_one_is_a_value():
    assert frontmatter.read("---\nStatus:\n  - Done\n---\n").text("status") == "Done"


def test_aliases_are_read_unless_they_multiply():
    assert frontmatter.parse("a: &a [x, y]\nb: *a\n") == {"a": ["x", "y"], "b": ["x", "y"]}
    bomb = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(20))
    assert frontmatter.parse(bomb) is None
