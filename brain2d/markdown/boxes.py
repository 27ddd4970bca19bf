"""Tick boxes: what one is, and what its mark means. Those in generated pages end in a block id."""

import re
from dataclasses import dataclass

from brain2d.entry import State
from brain2d.markdown.blocks import BULLET, ID, ID_NAME, without_code

BRACKETS = r"\[(?P<mark> ?(?:[xX]{1,3}|[^\s\d\[\]\\]\ufe0f?)? ?)\\?\](?!\()"
_BOX = re.compile(rf"[ \t>]*+{BULLET}[ \t]++{BRACKETS}[ \t]*+")
# Some editors drop the bullet, or the space after it, or escape the brackets.
_LOOSE = re.compile(rf"[\s>]*+(?:{BULLET}\s*+)?\\?{BRACKETS}[ \t]*+")
ITEM = re.compile(rf"([ \t>]*+){BULLET}[ \t]++(?:{BRACKETS})?")  # with or without a box
_TICKS = frozenset("xX✓✔✅√☑☒×хХｘＸ")


def meaning(mark: str) -> State:
    """Only a tick ticks. `-` is cancelled, and any other mark, such as `/` for begun, is still open."""
    mark = mark.strip()[:1]
    return "done" if mark in _TICKS else "dropped" if mark == "-" else "open"


@dataclass(frozen=True)
class Box:
    mark: str  # all that stands between its brackets
    at: int  # where that starts in the line
    words: str

    @property
    def state(self) -> State:
        return meaning(self.mark)


def parse(line: str, *, loosely: bool = False) -> Box | None:
    """The box that a line starts with. `loosely` is for a line that is known to be meant as one."""
    found = (_LOOSE if loosely else _BOX).match(line)
    return Box(found["mark"], found.start("mark"), line[found.end() :]) if found else None


def words(line: str) -> str:
    """A list item without its bullet and box."""
    if found := parse(line, loosely=True):
        return found.words
    return line[item.end() :] if (item := ITEM.match(line)) else line.lstrip(" \t>")


def box(text: str, key: str, ticked: bool = False, indent: int = 0) -> str:
    """One line, without its end. `text` is already safe; `indent` is the depth in a nested list."""
    if not re.fullmatch(ID_NAME, key):
        raise ValueError(f"{key!r} cannot be a block id")
    return f"{'    ' * indent}- [{'x' if ticked else ' '}] {text} ^{key}"


def read(text: str) -> dict[str, bool]:
    """Whether each box is ticked, by its key. Of a line that has been copied, one tick is enough."""
    found: dict[str, bool] = {}
    for line in without_code(text).split("\n"):
        # `markdown.label` puts a backslash before every `^`, so only an id of ours follows a space.
        if (one := parse(line)) and (key := ID.search(f" {one.words}")):
            found[key[1]] = found.get(key[1], False) or one.state == "done"
    return found
