import re
from datetime import date
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain2d.vault.slugs import alternatives, slug


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("José O'Neil", "jose-oneil"),
        ("Işıl Øst", "isil-ost"),
        ("王芳", "王芳"),
        ("Новый сад", "новый-сад"),
        ("हिंदी नोट", "हिंदी-नोट"),
        ("🌱🌱", "🌱🌱"),
        ("CON", "con-note"),
        ("../../x", "x"),
        ("?!", "untitled"),
        ("seventeen " * 9, "-".join(["seventeen"] * 5)),
    ],
)
def test_slug(title, expected):
    assert slug(title) == expected


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.text() | st.text(min_size=60) | st.text("conulpt1¹ .-/℀Ⓐ\u0301\u200d"))
def test_any_title_gives_a_name_that_is_legal_everywhere(title):
    name = slug(title)
    assert 0 < len(name) <= 50
    assert len(f"2027-01-01-{name}-abcdefgh-99.md".encode()) <= 255
    assert name.isprintable()
    assert not re.search(r"""[<>:"/\\|?*#^\[\]\s.A-Z]|^-|-$""", name)
    assert not re.fullmatch(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", name)


def test_a_taken_name_gets_the_date_and_then_a_number():
    assert list(islice(alternatives("a", date(2027, 1, 2)), 3)) == ["a", "a-20270102", "a-20270102-2"]
