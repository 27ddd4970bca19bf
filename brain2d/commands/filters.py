"""The filters that `list` and `search` share."""

import re
from datetime import date, datetime, time, timedelta

from brain2d.entry import Destination, Status
from brain2d.errors import UsageError
from brain2d.vault.catalog import Filter

_UNITS = {"h": "hours", "d": "days", "w": "weeks"}


def wanted(
    status: Status | None,
    destination: Destination | None,
    category: str | None,
    tag: str | None,
    since: str | None,
    until: str | None,
    due_by: str | None,
    flagged: bool,
) -> Filter:
    window = _moment(since, time.min, -1), _moment(until, time.max, -1)
    return Filter(status, destination, category, tag, *window, day(due_by), flagged)


def day(given: str | None) -> date | None:
    """One that is to come, unless the words say otherwise."""
    moment = _moment(given, time.max, 1)
    return moment.date() if moment else None


def _moment(given: str | None, time_of_day: time, direction: int) -> datetime | None:
    if given is None:
        return None
    word = given.strip().lower()
    days = {"today": 0, "yesterday": -1, "tomorrow": 1}
    try:
        if span := re.fullmatch(r"(\d+) ?([hdw])[a-z]*", word):
            return datetime.now().astimezone() + direction * timedelta(**{_UNITS[span[2]]: int(span[1])})
        if word in days:
            return datetime.combine(date.today() + timedelta(days[word]), time_of_day).astimezone()
        if day := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", word):
            return datetime.combine(date(*map(int, day.groups())), time_of_day).astimezone()
        if direction > 0 and not word[:4].isdigit():
            from brain2d.language.dates import find_due

            if due := find_due(f"by {word}", datetime.now().astimezone(), None):
                return datetime.combine(due.day, time_of_day).astimezone()
        return datetime.fromisoformat(word.upper()).astimezone()
    except (ValueError, OverflowError):
        raise UsageError(f"`{given}` is not a date.", "Write it as 2027-01-31, today or 7d.") from None
