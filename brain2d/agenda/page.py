"""`agenda.md`: its text, and telling our lines in it from the owner's.

Each line's key says what it stands for and ends in a check of its words. So nothing is stored about the file,
and an old copy of it reads as well as the newest.
"""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import lru_cache

from brain2d import markdown
from brain2d.agenda import sorting, wording
from brain2d.brain import Brain
from brain2d.entry import Entry, State
from brain2d.markdown import boxes, frontmatter
from brain2d.markdown.links import WIKILINK
from brain2d.vault.disk import sign
from brain2d.vault.items import AGENDA_KEY, AgendaItem
from brain2d.vault.layout import MARKER

NAME = "agenda.md"
_HEAD = f"<!-- {MARKER}: tick a box to finish it, or make it [-] to cancel -->"
_NOTHING, _DONE = "Nothing is open.", "Done today"
_OURS = {_HEAD, "# Agenda", _NOTHING, *(f"## {heading}" for heading in (*sorting.HEADINGS, _DONE))}
_KEY = re.compile(rf"\s*\^(?P<key>{AGENDA_KEY})\b")
_STAMPED = re.compile(r"[✅❌]\ufe0f? *\d{4}-\d\d-\d\d|\[(?:completion|cancelled)::[^\]]*\]")  # by plugins
_TITLE = 100
# Every note has the file read and written again, and changes one line of what may be thousands.
_remembered = lru_cache(maxsize=8192)


def open_keys(brain: Brain, items: list[AgendaItem]) -> dict[str, str]:
    """By each item's id. A key is spent once its item is finished or cancelled, even if that is undone, and
    that of a repeating item holds for one date.
    """
    closings = brain.catalog.items.closings()
    return {item.id: _open_key(f"{item.id} {item.repeat and item.day} {closings[item.id]}") for item in items}


@_remembered
def _open_key(meaning: str) -> str:
    return f"o-{sign(meaning)[:8]}"


def change_key(entry: Entry) -> str:
    """Of the box that takes a change back. It is another if the entry is filed again."""
    return f"d-{sign(f'{entry.id} {entry.processed_at and entry.processed_at.timestamp()}')[:8]}"


def text(brain: Brain) -> str:
    now = brain.now()
    today, groups = now.date(), sorting.grouped(brain.catalog.items.live(), now.date())
    headed = groups.headed()
    keys = open_keys(brain, [item for _, items in headed for item in items])
    lines = [_HEAD, "# Agenda", *["", _NOTHING] * (not headed)]
    for heading, items in headed:
        is_list = items is groups.lists.get(heading)
        lines += ["", f"## {markdown.link(items[0].page, heading) if is_list else heading}"]
        lines += (_open_line(item, keys[item.id], today) for item in items)
    changes = brain.catalog.changes_since(datetime.combine(today, time.min).astimezone())
    if closed := [_closed_line(entry) for entry in changes if entry.effect in ("finishes", "cancels")]:
        lines += ["", f"## {_DONE}", *closed]
    return "\n".join(lines) + "\n"


@_remembered
def _open_line(item: AgendaItem, key: str, today: date) -> str:
    title = markdown.label(item.title) if item.list else markdown.link(item.page, item.title[:_TITLE])
    words = " · ".join(
        filter(None, (wording.when(item, today), title, *map(markdown.label, wording.asides(item))))
    )
    return _line("" if item.kind == "occasion" else "[ ] ", words, key)


def _closed_line(entry: Entry) -> str:
    box = "[x] " if entry.effect == "finishes" else "[-] "
    _, again = wording.did(entry, entry.captured_at.date())  # or a skipped date would look like the end of it
    return _line(box, markdown.label(entry.title or "", _TITLE) + again, change_key(entry))


def _line(box: str, words: str, key: str) -> str:
    return f"- {box}{words} ^{key}-{_check(words)}"


def _check(words: str) -> str:
    """The same after an editor has tidied the line, or followed a renamed page."""
    return sign(re.sub(r"[\W_]", "", markdown.plain(_STAMPED.sub("", words))))[:3]


@dataclass
class Reading:
    """What the owner has done to a copy of the file."""

    turned: dict[str, State] = field(default_factory=dict)  # boxes that are not as we write them, by key
    typed: list[str] = field(default_factory=list)  # their words, in runs
    reworded: set[str] = field(default_factory=set)  # those of `typed` that stand on a line of ours


def read(copy: str) -> Reading:
    reading, run, listed = Reading(), list[str](), ""
    for line in (*map(str.rstrip, frontmatter.split(copy)[1].replace(_HEAD, "").splitlines()), "# Agenda"):
        box, heading = _from_box(line), line.startswith("## ") and WIKILINK.fullmatch(line[3:])
        if not (box or heading or line in _OURS):
            run.append(_typed(line, listed))
            continue
        reading.typed += filter(None, ["\n".join(run).strip()])
        run = []
        if box:
            reading.turned |= box.turned
            reading.typed += box.typed
            reading.reworded.update(box.typed)
        else:
            listed = markdown.plain(line[3:]) if heading else ""
    return reading


def _typed(line: str, listed: str) -> str:
    """A bullet under a list's heading is meant for that list."""
    if not boxes.ITEM.match(f"{line} "):
        return line
    words = boxes.words(f"{line} ").strip()
    return words and (f"- add {words} to my {listed.removesuffix(' list')} list" if listed else line)


@_remembered
def _from_box(line: str) -> Reading | None:
    """How its box stands, and its words if they have been changed. None if it is no line of ours."""
    if not (key := _KEY.search(line)):
        return None
    found, (meaning, _, check) = Reading(), key["key"].rpartition("-")
    box = boxes.parse(line, loosely=True)
    if box and (box.state == "open") == meaning.startswith("d"):
        found.turned[meaning] = box.state
    words = _KEY.sub(" ", boxes.words(line))
    if _check(words) != check:
        # A remark on what is over must not make a new task of it.
        lead = "note: " * bool(box and box.state != "open")
        found.typed.append(lead + markdown.plain(_STAMPED.sub("", words)).strip())
    return found
