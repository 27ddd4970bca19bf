"""The fields on a tick-box line, as the Tasks plugin and Dataview write them. We write the first kind."""

import re
from dataclasses import dataclass
from datetime import date

from brain2d import markdown
from brain2d.entry import State
from brain2d.markdown import boxes
from brain2d.text import one_line

_SIGNS = {"📅": "due", "📆": "due", "🗓": "due", "⏳": "scheduled", "⌛": "scheduled", "🛫": "start"}
_SIGNS |= {"✅": "completion", "❌": "cancelled", "➕": "created", "⏰": "time", "🔁": "repeat"}
_FIELD = re.compile(
    r" ?(?:(?P<sign>[📅📆🗓⏳⌛🛫✅❌➕⏰])\ufe0f? *(?P<day>\[{0,2}\d{4}-\d\d-\d\d\]{0,2}(?:[ T]\d\d?:\d\d)?"
    r"|\d\d?:\d\d)"
    r"|(?P<again>🔁)\ufe0f? *(?P<rule>[A-Za-z\d, ]*[A-Za-z\d])"
    r"|[\[(](?P<name>[\w -]{1,30}):: *(?P<value>(?:\[\[[^\]]*\]\]|[^\])]){0,100})[\])]"
    r"|[🔺⏫🔼🔽⏬]\ufe0f?|[🆔⛔🏁]\ufe0f? *[\w,-]+)"
)
_MARK = re.compile(r"[ \t]\^([A-Za-z0-9-]+)(?=\s|$)")
_ASIDES = re.compile(r"(?<!\S)#[^\W\d][\w/-]*|\*\([^()]{1,40}\)\*")
_MARKS = {"open": " ", "done": "x", "dropped": "-"}


@dataclass(frozen=True, slots=True)
class Said:
    """Each as it is written, or empty."""

    title: str
    mark: str
    day: str
    time: str
    repeat: str
    done: str


def read(words: str) -> Said:
    """`words` is all that follows the box."""
    words = words[:2000]
    fields = {_name(found): _value(found) for found in _FIELD.finditer(words)}
    mark = _MARK.search(words)
    title = _ASIDES.sub("", _MARK.sub("", _FIELD.sub("", words)))
    return Said(
        one_line(markdown.plain(markdown.without_embeds(title)), 200).rstrip(" ."),
        mark[1].lower() if mark and len(mark[1]) >= 8 else "",
        fields.get("due") or fields.get("scheduled") or fields.get("start", ""),
        fields.get("time", ""),
        fields.get("repeat", ""),
        fields.get("completion", ""),
    )


def _name(found: re.Match[str]) -> str:
    return _SIGNS.get(found["sign"] or found["again"]) or (found["name"] or "").strip().lower()


def _value(found: re.Match[str]) -> str:
    return (found["day"] or found["rule"] or found["value"] or "").strip(" []")


def fields(day: date | None, time: str | None = None, repeat: str | None = None) -> str:
    """To follow a new line's words. The Tasks plugin reads from the end, so the time stands first."""
    return "".join(f" {sign} {value}" for sign, value in (("⏰", time), ("🔁", repeat), ("📅", day)) if value)


def with_state(line: str, state: State, day: date) -> str:
    box = boxes.parse(line)
    assert box
    line = line[: box.at] + _MARKS[state] + line[box.at + len(box.mark) :]
    line = _with(_with(line, "completion", None), "cancelled", None)
    return (
        line if state == "open" else _with(line, "completion" if state == "done" else "cancelled", str(day))
    )


def with_date(line: str, day: date | None, time: str | None) -> str:
    """In the field that its date was read from."""
    present = [_name(found) for found in _FIELD.finditer(line)]
    name = next((name for name in ("due", "scheduled", "start") if name in present), "due")
    return _with(_with(line, "time", time), name, str(day) if day else None)


def with_repeat(line: str, words: str) -> str:
    return _with(line, "repeat", words)


def _with(line: str, name: str, value: str | None) -> str:
    for found in _FIELD.finditer(line):
        if _name(found) == name:
            start, end = found.span("day" if found["day"] else "rule" if found["rule"] else "value")
            return line[:start] + value + line[end:] if value else line[: found.start()] + line[found.end() :]
    if not value:
        return line
    sign = next(sign for sign, known in _SIGNS.items() if known == name)
    after = _FIELD.search(line) if name == "time" else None
    at = place.start() if (place := after or _MARK.search(line)) else len(line.rstrip())
    return f"{line[:at]} {sign} {value}{line[at:]}"
