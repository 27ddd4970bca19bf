"""A date or a time that stands alone, as the value of a key such as `due_date` does."""

import re
from contextlib import suppress
from datetime import date, datetime

from brain2d.language.dates import LAPSED, clock_of, mentions, names_its_month, reckon
from brain2d.language.dates.context import Context
from brain2d.language.dates.grammar import fold
from brain2d.language.dates.reckon import DateOrder

_LONGEST = 100


def read(
    day: str, time: str, now: datetime, order: DateOrder | None, *, relative: bool = False
) -> tuple[date | None, str | None]:
    """The day, and the time as HH:MM. `now` is when they were written.

    "Friday" is read only if `relative`: a page is saved again and again, and its Friday would move on.
    """
    with suppress(OverflowError):
        if found := _stamp(day) or _day(fold(re.sub(r"[\[\]]", "", day[:_LONGEST])), now, order, relative):
            return found[0], _time(time, now) or found[1]
    return None, None


def _stamp(text: str) -> tuple[date, str | None] | None:
    """As programs write it. They give midnight for a day that has no time."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    if not (moment.hour or moment.minute):
        return moment.date(), None
    moment = moment.astimezone() if moment.tzinfo else moment
    return moment.date(), f"{moment:%H:%M}"


def _day(text: str, now: datetime, order: DateOrder | None, relative: bool) -> tuple[date, str | None] | None:
    spoken = mentions.languages(text)
    # With no year, a day that has just gone is overdue, and not next year's.
    for then in (now, now - reckon.JUST_GONE, now - LAPSED):
        for found in mentions.dates(text, spoken, then, order)[:1]:
            if found.day and (names_its_month(found) or (relative and then == now)):
                rest = f"{text[: found.start]} {text[found.end :]}"
                return found.day, found.time or _time(rest.strip(" ,"), now)
    return None


def _time(text: str, now: datetime) -> str | None:
    text = re.sub(r"^(\d\d?)h?([0-5]\d)(?= ?(?:[ap]\.?m\.?|h|hrs)?$)", r"\1:\2", fold(text[:_LONGEST]))
    text = "@ " + re.sub(r"(?<=\d) ?(?:h|hrs|uhr)$", "", text)  # after which a bare number is an hour
    found = mentions.times(text, mentions.languages(text), now)
    return clock_of(Context(text, found[0]), None) if found else None
