import random
import re

import pytest
from markdown_it import MarkdownIt

from brain2d import markdown
from brain2d.markdown.outside import defused, line

WEB = "https://example.invalid"
PIECES = [
    *["\n"] * 8,
    *("\n\n", "\r", "\t", " ", "  ", "    ", "> ", ">", "- ", "* ", "+ ", "1. ", "2) ", "#", "# ", "## "),
    *("---", "===", "-", "=", "***", "_", "*", "`", "``", "```", "~~~", "\\", "\\\\", "`<i>`", "word"),
    *("|", "| a | b |\n|-|-|\n", "\n-|-\n", "\n:-:\n", "[", "]", "(", ")", "!", "<", "[[", "]]", "![", "]("),
    *("<b>", "<img src=x>", "<!--", "<?", "<%", "%", "%%", "$", "$$", "$=", "^", " ^block-id1", " #tag"),
    *("[ ] ", "[x] ", "[!warning] ", "[a]: ", "[a]", "[^1]", "&lt;", "&#35;", "&", ":", '"', "www.", "h"),
    *(WEB, f"<{WEB}>", f"[a]({WEB})", f"![a]({WEB})", f"]({WEB})", "[a](file:///x)", "[](x)", "<ftp://x>"),
    *("obsidian://x", "<a@example.invalid>", "dataview", "\x1b[2J", "\x9b", "\u202e", "\u2028", "\xa0", "1"),
]


def parser(*extensions):
    reader = MarkdownIt("commonmark").enable(list(extensions)).disable("text_join")
    reader.validateLink = lambda url: True
    return reader


PARSERS = [parser(), parser("table", "strikethrough")]


def check(safe):
    assert all(character.isprintable() or character in "\n\t\xa0\u2060" for character in safe)
    assert "<%" not in safe
    page = f"## Original Content\n\n{safe}\n\n## After\n"
    assert markdown.has_section(page.replace("Original Content", "Before", 1), "After")
    for reader in PARSERS:
        found = {}
        tokens = reader.parse(page, found)
        assert not found.get("references")
        assert (tokens[-2].content, tokens[-2].level) == ("After", 1)
        for token in tokens[3:-3]:
            assert (
                token.type != "html_block"
                and token.tag not in ("h1", "h2")
                and not token.info.strip("0123456789")
            )
            for part in token.children or [token]:
                assert part.type not in ("html_inline", "image")
                if part.type == "link_open":
                    assert re.match("https?://", part.attrs["href"])
                elif part.tag == "code":
                    assert not part.content.strip().startswith(("=", "$="))
                elif part.type == "text" and not part.content.startswith("https://"):
                    assert not re.search(r"\[|%%|\$\$|\^|#\w|://", part.content)


def test_no_mixture_of_markup_comes_out_live():
    chance = random.Random(4)
    for _ in range(1500):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 24)))
        try:
            check(defused(text))
            check(line(text))
            check(f"- {line(text)}")
            assert "\n" not in line(text)
        except AssertionError as error:
            raise AssertionError(repr(text)) from error


@pytest.mark.parametrize(
    "text",
    [
        "One *two* **three** ~~four~~, C# and $5 or 10% of a < b.\nNext line.\n\nNext paragraph.",
        "- one\n  - two\n    1. three\n- four\n\n  more",
        "| a | b |\n|---|:-:|\n| `x<y>` | **2** |",
        f"See [the *first* `<b>`]({WEB}/a_(b)?c=1&d=%20#e) or <{WEB}>.",
        "> quoted\n>\n> - item",
        "```\n<b>[[x]] #tag\n\n\n## Notes\n\tdone\n```",
        "Use `a | b` or ``a ` b``.",
        "日本語の文章。中文段落。",
    ],
)
def test_ordinary_markdown_is_unchanged(text):
    assert defused(text) == text


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("# One\n## Two\n###### Six", "### One\n#### Two\n###### Six"),
        ("Title\n=====\ntext", "### Title\ntext"),
        ("one\n\n---\n\ntwo", "one\n\n***\n\ntwo"),
        (f"![A cat]({WEB}/cat.png)", f"[Image: A cat]({WEB}/cat.png)"),
        (f"[![Build]({WEB}/b.svg)]({WEB})", f"[Build]({WEB})"),
        ("[open](obsidian://open) [next](../next.md)", "open next"),
        (f"At {WEB}/a_b.", f"At <{WEB}/a_b>."),
        ("![[secret]] #tag %%hidden%% ^abc", r"\!\[\[secret]] \#tag %\%hidden%\% \^abc"),
        ("- [x] Clear this", r"- \[x] Clear this"),
        ("> [!warning] ⚠️ Heads up", r"> \[!warning] (!) Heads up"),
        ("```dataviewjs\ndv.list()", "```\ndv.list()\n```"),
        ("~~~python\n```\n~~~", "````\n```\n````"),
        ("1. Run:\n   ```sh\n   make\n   ```\n2. Done", "1. Run:\n\n```\nmake\n```\n\n2. Done"),
        ("Code:\n\n    a<b>\n\nEnd", "Code:\n\n```\na<b>\n```\n\nEnd"),
        ("`$= dv.x` `<% tp.x %>`", "`\u2060$= dv.x` `<\u2060% tp.x %>`"),
        ("\x1b[31mred\x1b[0m \x1b]0;title\x07text", "red text"),
        ("", ""),
    ],
)
def test_what_could_act_becomes_text(text, safe):
    assert defused(text) == safe


def test_a_line_opens_no_block():
    assert [line(text) for text in ("# a\nb", "- a", "1. a", "> a", "---", "")] == [
        *(r"\# a b", r"\- a", r"1\. a", r"\> a", r"\---", "")
    ]


@pytest.mark.parametrize(
    "unit", ["[", "[a](", "` ``", "> ", "- ", " ", "http://a", "\\", "a\n", "```\n", "-"]
)
def test_a_long_run_keeps_the_text_after_it(unit):
    text = unit * (100_000 // len(unit)) + "x\nthe end"
    assert "the end" in defused(text)
    assert line(text).endswith("the end")
