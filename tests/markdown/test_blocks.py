import pytest

from brain2d import markdown
from brain2d.markdown import blocks


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\n```py\ncode\n```\nb", "a b"),
        ("a\r\n~~~\r\ncode\r\n~~~\r\nb", "a b"),
        ("> ```\n> code\n> ```\nb", "b"),
        ("1. ```\n   code\n   ```\nb", "b"),
        ("````\n```\ncode\n```\n````\nb", "b"),
        ("```\ncode\n~~~\n```sh\n```\nb", "b"),
        ("```\nleft open", "``` left open"),
        ("```a``` b `c` \\`d", "b \\`d"),
        ("a\n\n    code\n\n- b\n\n    c", "a - b c"),
        ("a %% b %% <!-- c\n--> $$d$$ e %%", "a e %%"),
    ],
)
def test_what_is_code_or_hidden(text, shown):
    blanked = blocks.shown_only(text)
    assert (" ".join(blanked.split()), len(blanked)) == (shown, len(text))


@pytest.mark.parametrize("fence", ["```", "~~~", "    ```"])
def test_a_heading_in_code_starts_no_section(fence):
    assert not markdown.has_section(f"{fence}\n## Notes\n{fence}\n", "Notes")
    assert markdown.has_section(f"{fence}\n## Notes\n", "Notes")


@pytest.mark.parametrize(
    ("line", "anyones", "ours"),
    [
        ("- a ^entryone-r1", ["entryone-r1"], ["entryone-r1"]),
        ("- a\t^entryone and more", ["entryone"], ["entryone"]),
        ("- a ^4F2b", ["4F2b"], []),
        ("- 2^entryone \\^entryone [[a#^entryone]]", [], []),
    ],
)
def test_what_is_a_block_id(line, anyones, ours):
    assert (blocks.ID.findall(line), blocks.MARK.findall(line)) == (anyones, ours)


@pytest.mark.parametrize(
    ("line", "is_item"),
    [("- a", True), ("\t* a", True), ("12) a", True), ("-a", False), ("1.5 kg", False), ("**a**", False)],
)
def test_what_is_a_list_item(line, is_item):
    assert bool(blocks.LIST_ITEM.match(line)) == is_item


def test_an_item_takes_the_lines_that_are_indented_under_it():
    assert blocks.items("- a\n  b\n\t- c\n- d\n\n  e")[:2] == ["- a\n  b\n\t- c\n", "- d\n"]
