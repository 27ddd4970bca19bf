import pytest

from brain2d.markdown import frontmatter, naming


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("---\nname: Rye\ntitle: Wheat\n---\n# Oats\n", "Rye"),
        ("---\nTitle: Wheat\n---\n# Oats\n", "Wheat"),
        ("---\nname:\n---\n\n#  Oats\n", "Oats"),
        ("Some words\n# Oats\n", "grain"),
        ("## Oats\n", "grain"),
        ("#oats\n", "grain"),
    ],
)
def test_a_key_comes_before_the_heading_and_that_before_the_file(text, name):
    assert naming.name(frontmatter.read(text), frontmatter.split(text)[1], "grain") == name


@pytest.mark.parametrize("block", ["aliases: [Al, Bert]", "Aliases: Al, Bert", "alias:\n- Al\n- Bert"])
def test_aliases_in_any_spelling(block):
    assert naming.aliases(frontmatter.keys_of(block)) == ["Al", "Bert"]


@pytest.mark.parametrize(
    ("stem", "words"), [("rye-flour_2", "rye flour 2"), ("Jean-Luc Roy", "Jean-Luc Roy")]
)
def test_a_files_name_as_words(stem, words):
    assert naming.spoken(stem) == words
