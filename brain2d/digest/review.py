"""Last week, Monday to Sunday: what came in and what got done."""

import re
from collections import Counter
from datetime import date, datetime, time, timedelta

from brain2d.digest.day import Day, section
from brain2d.text import plural
from brain2d.vault import disk
from brain2d.vault.catalog import periods

_WIDTH = 8  # of a bar, so that two fit side by side on a phone
_NOUNS = {
    "admin": "agenda item",
    "people": "note about people",
    "projects": "project note",
    "ideas": "idea",
    "library": "thing to keep",
}
_TICKED = re.compile(rb"(?m)^(\d{4}-\d\d-\d\d)T\S+ (DONE|REOPEN) ([^\r\n]*)")


def last_week(day: Day) -> str:
    if not day.starts_a_week:
        return ""
    monday = day.today - timedelta(days=day.today.weekday())
    days = [monday - timedelta(days=back) for back in range(7, 0, -1)]
    before, start, end = (_midnight(day, monday - timedelta(days=back)) for back in (14, 7, 0))
    rows = periods.captured(day.cache, start, end)
    came, done = Counter(day.date_of(captured) for captured, _ in rows), _done(day, days)
    done.update(map(day.date_of, periods.finishes(day.cache, start, end - 1)))
    if not came and not done:
        return ""
    earlier = len(periods.captured(day.cache, before, start))
    summary = f"**{len(rows):,} came in, {done.total():,} got done.**"
    kinds = Counter(destination for _, destination in rows if destination in _NOUNS)
    parts = ", ".join(_counted(count, _NOUNS[kind]) for kind, count in kinds.most_common())
    detail = f"In: {parts}." * bool(parts) + f" The week before, {earlier:,} came in." * bool(earlier)
    return section(
        "Last week", [summary, "", *_chart(days, came, done), *["", detail.strip()] * bool(detail)]
    )


def _midnight(day: Day, of: date) -> float:
    return datetime.combine(of, time(), day.now.tzinfo).timestamp()


def _counted(count: int, noun: str) -> str:
    head, *tail = re.split(r"(?= (?:about|to) )", noun)
    return plural(count, head) + "".join(tail)


def _done(day: Day, days: list[date]) -> Counter[date]:
    """What no entry finished, such as a whole project: from the log, less what was reopened."""
    last: dict[bytes, str] = {}
    for when, operation, what in _TICKED.findall(disk.read(day.vault.output("log.md")) or b""):
        last[what] = when.decode() if operation == b"DONE" else ""
    counts = Counter(last.values())
    return +Counter({one: counts[one.isoformat()] for one in days})


def _chart(days: list[date], came: Counter[date], done: Counter[date]) -> list[str]:
    most = max(_WIDTH, *came.values(), *done.values())
    column = _WIDTH + len(str(most)) + 3

    def bar(count: int) -> str:
        return f"{'■' * -(-count * _WIDTH // most)} {count}" if count else "·"

    rows = (f"{one:%a}  {bar(came[one]):<{column}}{bar(done[one])}" for one in days)
    return ["```", f"     {'came in':<{column}}got done", *rows, "```"]
