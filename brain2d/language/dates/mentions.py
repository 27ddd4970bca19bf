"""The dates and times that a text mentions, before any is judged to be its due date."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache

from brain2d.language.dates import reckon
from brain2d.language.dates.cjk import CHINESE, JAPANESE
from brain2d.language.dates.english import ENGLISH
from brain2d.language.dates.european import FRENCH, GERMAN, PORTUGUESE, SPANISH
from brain2d.language.dates.grammar import Kind, Language, phrases
from brain2d.language.dates.reckon import DateOrder, Parts


@dataclass(frozen=True)
class Mention:
    """A phrase for a date or a time. A date that cannot be read has no `day`."""

    start: int
    end: int
    language: Language
    parts: Parts
    kind: Kind
    day: date | None = None
    time: str | None = None


def languages(text: str) -> list[Language]:
    """The languages to read a folded text in, likeliest first.

    English is always read. Another language must outweigh it, or Morgen and Domingo would be days.
    """
    words = set(re.findall("[a-z]+", text))
    scores = {one: len(words & _telltales(one)) for one in (ENGLISH, SPANISH, PORTUGUESE, FRENCH, GERMAN)}
    best = max(scores.values())
    found = [one for one, score in scores.items() if score == best > scores[ENGLISH]]
    if re.search("[ぁ-ヺ]", text):
        found.append(JAPANESE)
    elif re.search("[一-鿿]", text):
        found += [CHINESE, JAPANESE]
    return [*found, ENGLISH]


@cache
def _telltales(language: Language) -> frozenset[str]:
    days = [word for slot in ("near", "weekday", "month", "count", "unit") for word in language.words[slot]]
    return frozenset([*language.common.split(), *days])


def dates(text: str, spoken: list[Language], now: datetime, order: DateOrder | None) -> list[Mention]:
    found = []
    for language in spoken:
        for rule in language.rules:
            for start, end, values in phrases(language, rule.pattern, text):
                parts = Parts(now, order, **values)
                try:
                    day = rule.reckon(parts)
                except (ValueError, OverflowError):
                    day = None
                time = reckon.clock(parts.hour, parts.minute, reckon.EXACT) if "hour" in values else None
                if isinstance(day, datetime):
                    day, time = day.date(), f"{day:%H:%M}"
                kind = Kind.AHEAD if rule.kind is Kind.OPEN and (parts.near or parts.shift) else rule.kind
                found.append(Mention(start, end, language, parts, kind, day, time))
    return _joined(text, _longest(found))


def _joined(text: str, found: list[Mention]) -> list[Mention]:
    joined: list[Mention] = []
    for mention in found:
        gap = r"[ ,.(]{0,3}(?:by )?" if _end_of_day(mention) else r"[ ,.(]{0,3}(?:on )?"
        beside = joined and re.fullmatch(gap, text[joined[-1].end : mention.start])
        if beside and (one := _as_one(joined[-1], mention)):
            closed = "(" in text[one.start : mention.start] and text.startswith(")", one.end)
            joined[-1] = replace(one, end=one.end + closed)
        else:
            joined.append(mention)
    return joined


def times(text: str, spoken: list[Language], now: datetime) -> list[Mention]:
    found = []
    for language in spoken:
        if language is ENGLISH and spoken[0] is GERMAN:
            continue  # "um 3 am Freitag" is not 3 a.m.
        for pattern in (*language.times, *language.bare_times):
            kind = Kind.WEAK if pattern in language.bare_times else Kind.OPEN
            for start, end, values in phrases(language, pattern, text):
                parts = Parts(now, None, **values)
                if parts.half is None and text[start] == "0":
                    parts = replace(parts, half=reckon.EXACT)
                found.append(Mention(start, end, language, parts, kind))
    return _longest(found)


def _longest(found: list[Mention]) -> list[Mention]:
    """In order, with the first and then the longest of any that overlap."""
    kept: list[Mention] = []
    for mention in sorted(found, key=lambda m: (m.start, -m.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def _end_of_day(mention: Mention) -> bool:
    """Of all readable phrases, only "EOD" and its like set no part."""
    return mention.day is not None and mention.parts == Parts(mention.parts.now, mention.parts.order)


def _as_one(a: Mention, b: Mention) -> Mention | None:
    """Two phrases side by side that name one day: "Friday 16 January", "EOD tomorrow"."""
    if a.parts.sign:  # "two days before" and the date it counts from
        day = None
        with suppress(ValueError, OverflowError):
            day = b.day and reckon.add(b.day, a.parts.sign * a.parts.count, a.parts.unit)
        kind = Kind.AHEAD if b.kind is Kind.AHEAD else Kind.OPEN
        return replace(b, start=a.start, parts=replace(b.parts, sign=0, shift=0), day=day, kind=kind)
    for main, other in ((a, b), (b, a)):
        p, q = main.parts, other.parts
        if (p.day or p.first or p.count > 1 or p.feast) and q.weekday is not None and not q.day:
            # A weekday that contradicts its date leaves no way to tell which was meant.
            day = main.day if main.day and main.day.weekday() == q.weekday else None
        elif main.day and (other.day == main.day or _end_of_day(other)):
            day = main.day
        else:
            continue
        kind = Kind.AHEAD if Kind.AHEAD in (a.kind, b.kind) else Kind.OPEN
        return replace(main, start=a.start, end=b.end, day=day, kind=kind)
    return None
