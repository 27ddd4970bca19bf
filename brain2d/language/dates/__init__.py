"""Due dates, read from a note's words and the time it was captured.

`mentions` finds every phrase for a date or a time, `context` weighs each by the words around it, and
this module picks one. A date that cannot be read is left out, never guessed.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import zip_longest
from typing import Literal

from brain2d.language.dates import mentions, reckon
from brain2d.language.dates.context import REACH, SENTENCE_END, Context, Weight
from brain2d.language.dates.grammar import Kind, compiled, fold
from brain2d.language.dates.mentions import Mention
from brain2d.language.dates.reckon import DateOrder

__all__ = ["LAPSED", "DateOrder", "Due", "date_order", "find_due"]

LAPSED = timedelta(days=90)  # an older deadline is likelier to be history, or a mistyped year

_MONTH_FIRST = {"US", "PH", "PR", "GU", "AS", "VI", "UM", "FM", "MH"}
_YEAR_FIRST = {"CN", "TW", "JP", "KR", "KP", "MN", "HU", "LT", "IR"}


@dataclass(frozen=True)
class Due:
    day: date
    time: str | None  # HH:MM
    spans: tuple[tuple[int, int], ...]  # the date and time phrases with their cue words, in order
    stated: bool = False  # by the drop's frontmatter


def date_order(setting: DateOrder | Literal["locale"]) -> DateOrder | None:
    """How the user writes a date in digits; None where that is left to a locale which does not settle it."""
    if setting != "locale":
        return setting
    name = os.environ.get("LC_ALL") or os.environ.get("LC_TIME") or os.environ.get("LANG") or ""
    found = re.match(r"[a-z]{2,3}(?:[_-][A-Z][a-z]{3})?[_-]([A-Z]{2})\b", name)
    if not found or name.startswith("en_CA"):  # English Canada uses both orders
        return None
    return "mdy" if found[1] in _MONTH_FIRST else "ymd" if found[1] in _YEAR_FIRST else "dmy"


def find_due(text: str, now: datetime, order: DateOrder | None) -> Due | None:
    """The day on which the note says that something is to be done. Only a missed deadline is before `now`."""
    text = fold(text)
    spoken = mentions.languages(text)
    dates = mentions.dates(text, spoken, now, order)
    times = mentions.times(text, spoken, now)
    with suppress(OverflowError):  # the clock stands at the end of the calendar
        if not dates:
            return _from_time_alone(text, times, now)
        chosen = _choose(text, dates, times)
        if not (chosen and chosen.day) and any(map(names_its_month, dates)):
            # Read as from a month ago, "20 December" is the one just gone.
            dates = mentions.dates(text, spoken, now - reckon.JUST_GONE, order)
            chosen = _missed(text, [m for m in dates if not chosen or m.start == chosen.start], now.date())
        if chosen and chosen.day:
            return _with_time(text, chosen, chosen.day, dates, times)
    return None


def _choose(text: str, dates: list[Mention], times: list[Mention]) -> Mention | None:
    """A moved date, else the earliest deadline, else the first plain date."""
    edges = {edge for time in times if time.kind is not Kind.WEAK for edge in (time.start, time.end)}
    weighed: dict[Weight, list[Mention]] = {weight: [] for weight in Weight}
    for this, following in zip_longest(dates, dates[1:]):
        through = compiled(this.language, f" ?(?:{this.language.through}) ?")
        weight = Context(text, this).weight(
            timed=not edges.isdisjoint({this.start - 1, this.end, this.end + 1, this.end + len(" at ")}),
            opens_range=bool(following and through.fullmatch(text, this.end, following.start)),
        )
        gone = this.day is not None and this.day < this.parts.today
        # A deadline in digits that cannot be read still counts, so that no lesser date stands in for it.
        if (this.day and not gone) or (not this.day and this.parts.first and weight > Weight.PLAIN):
            weighed[weight].append(this)
    if weighed[Weight.MOVED]:
        return weighed[Weight.MOVED][-1]
    if weighed[Weight.DEADLINE]:
        return min(weighed[Weight.DEADLINE], key=lambda m: m.day or date.min)
    return next(iter(weighed[Weight.PLAIN]), None)


def names_its_month(mention: Mention) -> bool:
    return bool(mention.parts.first or (mention.parts.month and mention.parts.day))


def _missed(text: str, dates: list[Mention], today: date) -> Mention | None:
    """The latest deadline that has passed with the thing still to do."""
    gone = {m.day: m for m in dates if m.day and names_its_month(m) and today - LAPSED <= m.day < today}
    return next((gone[day] for day in sorted(gone, reverse=True) if Context(text, gone[day]).owed()), None)


def _with_time(text: str, chosen: Mention, day: date, dates: list[Mention], times: list[Mention]) -> Due:
    context = Context(text, chosen)
    start, end = context.span()
    spans = [] if context.possessive() else [(start, end)]
    clock = chosen.time
    if not clock and (around := _time_of(text, context, dates, times)):
        clock = clock_of(around, chosen.parts.half)
        spans.append(around.span())
    said = chosen.parts
    weekday_only = said.weekday is not None and said.shift is None and not (said.day or said.first)
    if weekday_only and day == said.today and clock and clock < f"{said.now:%H:%M}":
        day += timedelta(weeks=1)
    return Due(day, clock, _merged(spans))


def _time_of(text: str, day: Context, dates: list[Mention], times: list[Mention]) -> Context | None:
    """The nearest time in the date's sentence that is no nearer to another date."""
    chosen, (start, end) = day.mention, day.span()
    for time in sorted(times, key=lambda time: _distance(time, chosen)):
        if _distance(time, chosen) > REACH:
            break
        around = Context(text, time)
        first, last = around.span()
        between = text[min(end, last) : max(start, first)]
        # A part of the day may belong to both phrases, as in 明天下午三点.
        inside = any(time.start < other.end and other.start < time.end <= other.end for other in dates)
        taken = inside or min(_distance(time, other) for other in dates) < _distance(time, chosen)
        apart = between.strip(" ,") if time.kind is Kind.WEAK else re.search(SENTENCE_END, between)
        if not taken and not apart:
            return around
    return None


def _from_time_alone(text: str, times: list[Mention], now: datetime) -> Due | None:
    """With no day named, "at 5pm" is the next time that the clock shows it."""
    for time in times:
        around = Context(text, time)
        # Digits alone may be a verse, a score or a duration.
        plain = not re.search("[^0-9: -]", text[time.start : time.end])
        if time.kind is Kind.WEAK or (plain and not around.cued()) or around.says(time.language.habit):
            continue
        if around.weight() and not around.past():
            clock = clock_of(around, None)
            return Due(now.date() + timedelta(clock < f"{now:%H:%M}"), clock, (around.span(),))
    return None


def clock_of(around: Context, half_of_date: int | None) -> str:
    parts, language = around.mention.parts, around.language
    half = half_of_date if parts.half is None else parts.half
    if parts.until is not None and parts.hour % 12 > parts.until % 12:
        half = reckon.AM if half == reckon.PM else reckon.PM  # "11-1pm" starts before noon
    elif half is None and around.says(language.evening):
        half = reckon.PM
    elif half is None and 0 < parts.hour < (7 if language.twelve_hour else 5):
        half = reckon.PM  # nobody means the small hours without saying so
    return reckon.clock(parts.hour, parts.minute + parts.offset, half)


def _distance(a: Mention, b: Mention) -> int:
    return max(0, a.start - b.end, b.start - a.end)


def _merged(spans: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    spans = sorted(spans)
    if len(spans) == 2 and spans[1][0] < spans[0][1]:
        return ((spans[0][0], max(spans[0][1], spans[1][1])),)
    return tuple(spans)
