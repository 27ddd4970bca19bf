import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain2d import markdown
from brain2d.markdown import boxes


def test_a_box_is_one_line_that_ends_in_its_key():
    assert boxes.box("Pay rent", "done-1") == "- [ ] Pay rent ^done-1"
    assert boxes.box("Pay rent", "done-1", ticked=True, indent=1) == "    - [x] Pay rent ^done-1"
    with pytest.raises(ValueError, match="block id"):
        boxes.box("Pay rent", "two words")


@pytest.mark.parametrize(
    ("text", "ticked"),
    [
        ("- [ ] Pay rent ^k1", False),
        ("- [] Pay rent ^k1", False),
        ("- [-] Pay rent ^k1", False),
        ("* [x] Pay rent ^k1", True),
        ("+ [X] Pay rent ^k1\r\n", True),
        ("- [x ] Pay rent ^k1", True),
        ("- Finding\n\n\t- [x] Pay rent ^k1", True),
        ("- [x] Pay rent ✅ 2027-01-05 ^k1", True),
        ("- [x] Pay rent ^k1 ✅ 2027-01-05", True),
        ("- [x] Pay rent ^k1 paid in `cash` ^mine", True),
        ("- [x] Pay rent ^k1\n- [ ] Pay rent ^k1", True),
        ("```\n- [x] Pay rent ^k1\n```\n- [ ] Pay rent ^k1", False),
        ("```\n- [x] Pay rent ^k1", True),
    ],
)
def test_a_box_is_read_whatever_an_editor_has_done(text, ticked):
    assert boxes.read(text) == {"k1": ticked}


@pytest.mark.parametrize("text", ["- [x] The owner's own", "`- [x] a ^k1`", "- [x] `a ^k1`", "- a ^k1"])
def test_other_lines_are_no_boxes(text):
    assert boxes.read(text) == {}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(["- [x] ", " ^k2", "\n", "`", "```", "~~~", "\\", "a", " "])).map("".join))
def test_captured_text_cannot_pose_as_a_box_or_hide_one(text):
    safe = markdown.label(text)
    assert boxes.read(f"- {safe}\n{boxes.box(safe, 'k1')}\n- {safe}\n") == {"k1": False}
