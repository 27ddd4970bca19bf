"""The words of a sentence that are worth asking for, each with its kind."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from brain2d.language import lexicon
from brain2d.language.lexicon import Word, listed

Kind = Literal["number", "listed", "opposite", "person", "name", "term", "meaning", "ending"]

_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
# Not part of a version, a date, a time, a range, a fraction or a code.
_NUMBER = re.compile(
    r"(?<![A-Za-z\d_.,:/#+–-])(?:[1-9]\d{0,2}(?:,\d{3}){1,3}|[1-9]\d{0,5}(?:\.\d\d?)?|0\.\d\d?)"
    r"(?:(?=st\b|nd\b|rd\b|th\b)\w\w|(?=(?:s|[ap]m|[kcm]?[mgl])\b)|(?![A-Za-z\d_]))(?![.,:/–-]\d|\.x|[/+])"
    rf"|(?<![\w-])(?:{'|'.join(_COUNTS + _TENS)})(?![\w-])"
)
_LABEL = re.compile(r"(?i)(?:version|python|pep|rfc|iso|section|chapter|figure|issue|page|step|v)\s?$|\($")
_LEADS = frozenset(("a", "an", "the", "its", "their", "his", "her", "your", "our", "my"))
_LINKS = frozenset(("of", "for", "with", "from", "into", "by", "in", "on", "about", "called", "using", "via"))
_ENDS = frozenset(("is", "are", "was", "were", "that", "which", "and", "or", "but", "because", "when", "at"))
_ENDS |= _LINKS | {"can", "has", "have", "will", "so", "while", "during", "after", "before", "as"}
# Any of these could stand for another, so none makes a fair answer, right or wrong.
_VAGUE = re.compile(
    r"(?:thing|way|time|lot|bit|kind|type|sort|part|case|example|number|set|variety|range|use|user|people"
    r"|person|day|week|month|year|end|start|rest|fact|order|default|project|package|module|tool|librar(?:y"
    r"|ie)|program|software|system|framework|application|code|feature|function|functionality|version|support"
    r"|implementation|interface|api|file|data|information|detail|documentation|doc|option|result|value|object"
    r"|purpose|goal|need|work|place|point|problem|issue|moment|top|other|first|last|next|new|good|best|great"
    r"|amount|couple|majority|bunch|level|means|manner|form|basis|scratch|current|fair|simple|easy|full|main|various|different|several|many|single|whole|certain|specific|possible)s?"
)


_DEFINED = re.compile(
    r"(?:(?:An?|The) )?[\w-]+(?: [\w-]+){0,2}? (?:is|was) ((?:an?|the) [^,;:().]{20,110})\.?"
)
_ENDING = re.compile(r" (because|means|is|are|for|with|from|about|by|into|of) (?=([^,;:().]{8,70})\.?$)")


@dataclass(frozen=True)
class Gap:
    start: int
    end: int
    text: str
    kind: Kind
    # What another gap must share to stand in this one's place: a line of the list, a gender, a plural.
    form: str = ""


@cache
def _kinds() -> dict[str, list[str]]:
    lines = (Path(__file__).parent / "kinds.txt").read_text("utf-8").splitlines()
    rows = (line.split(", ") for line in lines if not line.startswith("#"))
    return {word: row for row in rows for word in row}


@cache
def _listed() -> re.Pattern[str]:
    words = "|".join(sorted(_kinds(), key=len, reverse=True))
    return re.compile(rf"(?<![\w./-])(?:{words})(?![\w/-]|\.\w)")


def find(sentence: str) -> list[Gap]:
    """The surest kinds first."""
    words = lexicon.split(sentence)
    found = list(_numbers(sentence))
    if lexicon.language(words) == "en" and not lexicon.has_cjk(sentence):
        found += _members(sentence)
        taken = {gap.start for gap in found}
        found += (gap for gap in _names(sentence, words) if gap.start not in taken)
        found += _terms(sentence, words)
        found += _endings(sentence)
    return found


def _numbers(sentence: str) -> Iterator[Gap]:
    for match in _NUMBER.finditer(sentence):
        before, after = sentence[: match.start()], sentence[match.end() :]
        # With one end of a range changed, a sentence is only partly wrong.
        ranged = re.search(r"\d (?:to|or) $|between (?:\S+ and )?$", before) or re.match(
            r" (?:to|or) \d", after
        )
        # Nor is a bound asked for: what is more than 200 is more than 100 too.
        bound = re.search(r"(?i)\b(?:than|at least|at most|over|under|within) [$€£¥]?$", before)
        plain = match[0] != "1" and not match[0].endswith(".0")  # "4.0" is a version
        if plain and not ranged and not bound and not _LABEL.search(before):
            yield Gap(match.start(), match.end(), match[0], "number")


def _members(sentence: str) -> Iterator[Gap]:
    for match in _listed().finditer(sentence):
        before, after, row = sentence[: match.start()], sentence[match.end() :], _kinds()[match[0]]
        # "May" that opens a sentence, "New" York, "no longer" and "per second" are other words.
        in_a_name = match[0][0].isupper() and (
            re.match(r" [A-Z]", after) or re.search(r"\s[A-Z]\w+ $", before)
        )
        idiom = match[0] in ("second", "longer") and re.search(r"\b(?:per|a|one|no|any|\d+) $", before)
        if not (in_a_name or idiom or (match[0] == "May" and not before)):
            yield Gap(match.start(), match.end(), match[0], "listed" if len(row) > 2 else "opposite", row[0])


def _capitalised(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Where each run of words with a capital starts and ends."""
    at = 0
    while at < len(words):
        end = at
        while (
            end < len(words)
            and words[end].text[:1].isupper()
            and words[end].key not in listed("grammar", "en")
            and (end == at or words[end].gap == " ")
        ):
            end += 1
        if end > at and not words[at].gap.strip(" ,("):
            yield at, end
        at = max(end, at + 1)


def _names(sentence: str, words: Sequence[Word]) -> Iterator[Gap]:
    for at, end in _capitalised(words):
        run = words[at:end]
        start, stop = run[0].start, run[-1].end
        name = sentence[start:stop]
        gender = next((kind for kind in ("female", "male") if run[0].key in listed("names", kind)), None)
        if gender and len(run) == 1 and run[0].key not in listed("names", "also a word"):
            yield Gap(start, stop, name, "person", gender)
        elif (start or _opens_with_name(words, end)) and _is_name(name, run, sentence[stop:]):
            lead = lexicon.key_before(words, at)
            form = "person" if gender else _form_of_name(name, lead)
            yield Gap(start, stop, name, "name", f"{form} {lead in _LEADS} {len(run) > 1}")


def _is_name(name: str, run: Sequence[Word], after: str) -> bool:
    if len(run) > 3 or len(name) <= 2 or re.match(r"[./:]\w|\d|\+", after):
        return False
    ordinary = all(_is_ordinary(word.key) for word in run)
    return name.replace(" ", "").isalpha() and not ordinary and not _VAGUE.fullmatch(run[-1].key)


def _form_of_name(name: str, lead: str) -> str:
    if name.isupper():
        return "initials"
    if name.istitle():  # only the word before tells a town from a firm or an author
        return lead if lead in ("in", "at", "from", "by", "called") else "unknown"
    return "name"


def _is_ordinary(key: str) -> bool:
    return key in listed("common") or lexicon.is_verb(key)


def _opens_with_name(words: Sequence[Word], end: int) -> bool:
    """Any first word has a capital, so it takes two that are no common words, and then a verb."""
    rare = not any(_is_ordinary(word.key) for word in words[:end])
    return end > 1 and rare and lexicon.is_past(lexicon.key_after(words, end - 1))


def _terms(sentence: str, words: Sequence[Word]) -> Iterator[Gap]:
    """Nouns, known without a tagger by what stands on both sides of them."""
    small = listed("grammar", "en", "time")
    for at, lead in enumerate(words):
        if lead.key not in _LEADS | _LINKS:
            continue
        end = at + 1
        while end < len(words) and words[end].gap == " " and words[end].key not in small | _LINKS:
            end += 1
        run = words[at + 1 : end]
        if not 1 <= len(run) <= 3 or not all(re.fullmatch(r"[a-z][a-z-]{2,}", word.text) for word in run):
            continue
        closed = (
            re.match(r"[.;:!]?$|[.;:] ", sentence[run[-1].end :])
            or lexicon.key_after(words, end - 1) in _ENDS
        )
        if closed and not _is_verbal(lead.key, run) and not _is_slight(run):
            head = run[-1].key
            plural = head.endswith("s") and not head.endswith(("ss", "us", "is"))
            form = "plural" if plural else "counted" if lead.key in _LEADS else "mass"
            yield Gap(run[0].start, run[-1].end, sentence[run[0].start : run[-1].end], "term", form)


def _is_verbal(lead: str, run: Sequence[Word]) -> bool:
    """Whether there is a verb in it, or it ends in a word that describes."""
    first, head = run[0].key, run[-1].key
    return (
        any(lexicon.is_past(word.key) for word in run[1:] or run)
        or any(word.key.endswith("s") and not word.key.endswith(("ss", "us")) for word in run[:-1])
        or head.endswith(("ly", "able", "ible", "ing", "ful", "ous", "ive", "less", "ic"))
        or (len(run) > 1 and lexicon.is_verb(head))
        or (lead in _LINKS and first.endswith("ing"))
    )


def _is_slight(run: Sequence[Word]) -> bool:
    head = run[-1].key
    if len(run) == 1 and (_is_ordinary(head) or len(head) < 6):
        return True
    vague = any(_VAGUE.fullmatch(word.key) for word in run)
    return vague or len(head) < 4 or run[0].key in _COUNTS + _TENS or run[-1].possessive


def _endings(sentence: str) -> Iterator[Gap]:
    """What a thing is said to be or, for a sentence with nothing better to ask, how it ends."""
    if (defined := _DEFINED.fullmatch(sentence)) and not re.match(r"(?:It|There|He|She|What) ", sentence):
        yield Gap(defined.start(1), defined.end(1), defined[1], "meaning")
    for match in _ENDING.finditer(sentence):
        form = match[1] if match[1] in ("because", "is", "are") else "thing"
        if 2 <= len(match[2].split()) <= 9 and not re.search(r"\b(?:and|but|it|them|him|me)\b", match[2]):
            yield Gap(match.start(2), match.end(2), match[2], "ending", form)


def others(gap: Gap, sentence: str, chance: random.Random) -> list[str]:
    """Wrong answers that need no other page, in the order to try them."""
    if gap.kind == "number":
        return _near(gap.text, sentence[: gap.start], sentence[gap.end :], chance)
    if gap.kind in ("listed", "opposite"):
        pool = _kinds()[gap.text]
    elif gap.kind == "person":
        unclear = listed("names", "also a word", "place")
        pool = sorted(name.title() for name in listed("names", gap.form) - unclear)
    else:
        return []
    return chance.sample(pool, min(len(pool), 12))


def value(number: str) -> float:
    """Of a number as a gap has it: "three", "1,200" or "22nd"."""
    if number.isalpha():
        return _COUNTS.index(number) + 2 if number in _COUNTS else _TENS.index(number) * 10 + 20
    return float(re.sub(r"[^\d.]", "", number))


def _near(text: str, before: str, after: str, chance: random.Random) -> list[str]:
    """Numbers that are written alike and clearly differ. The right one may be the least or the greatest."""
    if text.isalpha():
        row = _COUNTS if text in _COUNTS else _TENS
        return _around(list(row), row.index(text), chance)
    digits = text.rstrip("stndrh")
    right, places = value(text), len(digits.partition(".")[2])
    step, most = _spacing(text, before, after) or _round_spacing(right, places, after)
    values = [right + step * n for n in range(-3, 4)]
    values = [other for other in values if other == right or (0 < other <= most and round(other, 2) != 1)]
    spelt = [f"{other:{',' * (',' in digits)}.{places}f}" for other in values]
    if digits != text:
        spelt = [_ordinal(int(other)) for other in values]
    return _around(spelt, values.index(right), chance)


def _spacing(text: str, before: str, after: str) -> tuple[float, float] | None:
    """For a year, a day or an hour: how far apart the choices are, and the greatest that there can be."""
    digits, right = text.rstrip("stndrh"), value(text)
    if re.fullmatch(r"1\d{3}|20\d\d", digits) and not re.search(r"[$€£¥]$", before):
        # The longer ago, the less exactly a year is remembered.
        step = 2 if right > 2000 else 7 if right > 1800 else 37
        return max(10, round(step, -1)) if right % 10 == 0 else step, max(right, 2025)
    months = "|".join(_kinds()["January"])
    day = digits != text or re.search(rf"(?:{months}) $", before) or re.match(rf" (?:{months})", after)
    if day and right <= 31:
        return 3, max(right, 28)
    return (1, 12) if re.match(r" ?[ap]m\b| o'clock", after) else None


def _round_spacing(right: float, places: int, after: str) -> tuple[float, float]:
    """The same for an amount. The choices are as round as it is, or the right one would stand out."""
    whole = str(int(right))
    unit = 10.0 ** (-places or len(whole) - len(whole.rstrip("0")))
    if unit >= 10 and right < 4 * unit:
        unit /= 2
    elif unit == 1 and right > 5 and right % 5 == 0:
        unit = 5
    is_share = right <= 100 and re.match(r" ?(?:%|per ?cent)", after)
    return unit * max(1, round(right / 4.5 / unit)), 100 if is_share else 1e15


def _around(row: list[str], at: int, chance: random.Random) -> list[str]:
    first = chance.randint(max(at - 3, 0), max(min(at, len(row) - 4), at - 3, 0))
    near = row[first:at] + row[at + 1 : first + 4]
    return [*chance.sample(near, len(near)), *row[first + 4 : at + 4]]


def _ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
