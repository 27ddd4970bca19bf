"""What a tick box in a digest stands for. These models are the vault's format: fields may only be added.

A box carries only a key. Its act is stored apart from the digest, so no text can make a box do anything.
"""

import re
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from brain2d.entry import Page
from brain2d.learn.questions import Question
from brain2d.markdown import boxes
from brain2d.markdown.blocks import ID, MARK_NAME
from brain2d.vault import disk
from brain2d.vault.disk import sign
from brain2d.vault.plans import Order, PagePath

_MARK = re.compile(rf"\^?({MARK_NAME})")


def line_signs(line: str) -> set[str]:
    """What a list item may be known by, ticked or not: its words, and its block id if it has one."""
    words = boxes.words(line)
    return {sign(words), *(sign(mark) for mark in ID.findall(words))}


class Target(BaseModel):
    """A page, in such a way that it is found after a rename."""

    id: str | None = None
    path: PagePath | None = None  # only where it has no id, as our own file names quote the note
    place: str  # the sign of its path, which tells it from a copy
    name: str  # the sign of its name
    # For a page with no id, two more things that a rename leaves as they were.
    mark: str | None = None  # of one of our blocks on it
    file: str | None = None  # its inode, size and time

    @classmethod
    def of(cls, page: Page) -> "Target":
        path = None if page.id else page.path
        return cls(id=page.id, path=path, place=sign(page.path), name=sign(page.name))


class OnPage(BaseModel):
    kind: Literal["done", "next-action", "follow-up", "next-week", "drop"]
    page: Target
    words: str = ""  # the sign of the next action or follow-up


class OnEntry(BaseModel):
    kind: Literal["settle", "take-back", "clear"]
    entry: str
    order: Order | None = None


class OnQuestion(BaseModel):
    kind: Literal["answer"]
    question: Question
    choice: int


Act = OnPage | OnEntry | OnQuestion


def Done(page: Page) -> Act:
    return OnPage(kind="done", page=Target.of(page))


def NextAction(page: Page) -> Act:
    return OnPage(kind="next-action", page=Target.of(page), words=sign(page.about))


def FollowUp(page: Page, mark_or_line: str) -> Act:
    """`mark_or_line` is its block id or, if it has none, its line as the page has it."""
    mark = _MARK.fullmatch(mark_or_line)
    words = mark[1] if mark else boxes.words(mark_or_line)
    return OnPage(kind="follow-up", page=Target.of(page), words=sign(words))


def NextWeek(page: Page) -> Act:
    return OnPage(kind="next-week", page=Target.of(page))


def Drop(page: Page) -> Act:
    return OnPage(kind="drop", page=Target.of(page))


def Settle(entry: str, order: Order | None) -> Act:
    """With no order, the held item is discarded."""
    return OnEntry(kind="settle", entry=entry, order=order)


def TakeBack(entry: str) -> Act:
    return OnEntry(kind="take-back", entry=entry)


def Clear(entry: str) -> Act:
    return OnEntry(kind="clear", entry=entry)


def Answer(question: Question, choice: int) -> Act:
    return OnQuestion(kind="answer", question=question, choice=choice)


def key_of(act: Act) -> str:
    """The same for the same act, whatever else about its page has changed."""
    if isinstance(act, OnPage):
        same = f"{act.kind} {act.page.id} {act.page.place} {act.words}"
    else:
        same = act.model_dump_json(exclude_defaults=True)
    return f"t-{disk.digest(same.encode())[:10]}"


class Sheet:
    """The boxes of one digest."""

    def __init__(self) -> None:
        self.acts: dict[str, Act] = {}
        self.quotes: dict[str, list[str]] = {}  # the lines that draw on an entry, by its id
        self.opening = ""

    def quoting(self, entries: Iterable[str], line: str) -> str:
        """Note whose words a line may hold, in whatever form, so that `forget` finds it."""
        for entry in entries:
            self.quotes.setdefault(entry, []).append(line)
        return line

    def box(self, text: str, act: Act, *, indent: int = 0) -> str:
        """The line for a box, without its end. `text` is one line, already made safe."""
        key = key_of(act)
        self.acts[key] = act
        return boxes.box(text, key, indent=indent)
