"""Two sentences that say the same but for a date or a number.

Most numbers that differ are no contradiction: they are a log, a count of things, or about somebody else.
So only sentences that state a lasting fact are compared, and all their other words have to agree.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from brain2d import markdown
from brain2d.language.lexicon import is_past, is_verb, listed, stem
from brain2d.language.sentences import sentences
from brain2d.language.terms import fold, terms
from brain2d.lint.findings import Finding, quoted
from brain2d.lint.survey import Note, Survey
from brain2d.markdown import blocks, frontmatter, links
from brain2d.wiki import pages

_NAMES = terms("january february march april may june july august september october november december")
_MONTHS = {name[:size]: n for n, name in enumerate(_NAMES, 1) for size in (3, 4, 9)}
_COUNTS = {name: n for n, name in enumerate(terms("two three four five six seven eight nine ten"), 2)}
_BEING = set(terms("is are was were has have ist sind hat est sont es son tiene tem"))
_SMALL = set(terms("a an the of on in at for to by and about around exactly actually"))
_PASSING = {
    *terms("today tonight yesterday tomorrow now currently this last next ago still already again then"),
    *terms("there if maybe might could would should"),
}
_PRONOUNS = set(terms("he she it they his her its their i we you my our your that these those"))
_TOKEN = re.compile(r"\d++(?:[.,:]\d++)*+(?:st|nd|rd|th)?|[^\W\d_]++|[$€£¥%]")
_NUMBER = re.compile(r"\d++(?:[.:]\d++)*+")
_LEAD = re.compile(rf"^[\s>]*+(?:{blocks.BULLET}\s++)?(?:\d{{4}}-\d\d-\d\d: )?")
_NOISE = re.compile(rf"{blocks.ID.pattern}|\*\([^()]{{0,400}}+\)\*|\]\([^()\s]*+\)|(?i:{links.URL.pattern})")
_CONFLICT = re.compile(r"\*\(conflicts with \[\[[^\[\]|]*#\^([a-z0-9-]+)\|")
_HEARSAY = re.compile(r"^(?:[A-Z][\w'-]*+ ){1,3}(?:says|said)(?: that)? ")
_NEXT_CLAUSE = re.compile(r"; |, (?:next|but|so)\b|,? and (?:he|she|they|we|I)\b")
_LONGEST = 300  # characters of a sentence


@dataclass(frozen=True, slots=True)
class _Claim:
    note: Note
    text: str
    values: tuple[str, ...]  # sorted
    superseded: bool


def statements(note: Note) -> Iterator[tuple[str, bool]]:
    """What a page says, in plain words, and whether each is struck out. Tasks and tables say nothing."""
    for row in frontmatter.split(blocks.shown_only(note.own_text))[1].split("\n"):
        if not row.strip():
            continue
        if "^" in row and (ours := pages.lines(row)):
            text, struck = ours[0].text if ours[0].kind == "statement" else "", ours[0].superseded
        else:
            text, struck = markdown.plain(_NOISE.sub("", _LEAD.sub("", row)[:5000])), "~~" in row
        if not re.match(r"#|\||\[.\]", text):
            for sentence in sentences(text, edited=True):
                if len(sentence) <= _LONGEST:
                    yield sentence.replace("~~", ""), struck


def between(one: Note, said: str, other: Note, also: str) -> Finding:
    where = "" if other is one else f" in {other.path}"
    message = f"{quoted(said)} disagrees with {quoted(also)}{where}."
    identity = tuple(sorted(fold(text).rstrip(". ") for text in (said, also)))
    return Finding("contradiction", one.path, message, identity, None if other is one else other.path)


def contradictions(survey: Survey) -> Iterator[Finding]:
    yield from _remarked(survey)
    claims: dict[tuple[str, ...], list[_Claim]] = defaultdict(list)
    for note in survey.notes.values():
        for text, struck in statements(note) if note.folder != "admin" else ():
            if read := _read(_main_clause(text, note), note):
                claims[read[0]].append(_Claim(note, text, read[1], struck))
    for same in claims.values():
        # Once ingest or the owner has struck a value out, its source need not be told so.
        settled = {claim.values for claim in same if claim.superseded}
        same.sort(key=lambda claim: claim.note.folder == "wiki")
        rivals = list({claim.values: claim for claim in same if claim.values not in settled}.values())
        if len(rivals) == 2:  # more are a series
            one, other = rivals
            ours, theirs = Counter(one.values), Counter(other.values)
            if ours - theirs and theirs - ours:  # "May" agrees with "3 May"
                yield between(one.note, one.text, other.note, other.text)


def _remarked(survey: Survey) -> Iterator[Finding]:
    """Those that ingest has marked on a page, for as long as both statements stand."""
    for note in survey.under("wiki"):
        standing = {line.mark: line.text for line in pages.lines(note.text) if not line.superseded}
        for row in note.text.split("\n"):
            for mark in _CONFLICT.findall(row):
                for line in pages.lines(row):
                    if mark in standing and line.mark in standing:
                        yield between(note, line.text, note, standing[mark])


def _main_clause(text: str, note: Note) -> str:
    """Without the page's name as a label, who said it, and what is tacked on."""
    label, _, rest = text.partition(": ")
    text = rest if rest and fold(label) == fold(note.name) else text
    first = _NEXT_CLAUSE.split(_HEARSAY.sub("", text), maxsplit=1)[0]
    return first if _read(first, note) and "?" not in text else text


def _read(text: str, note: Note) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """A sentence's words and its values, unless it states no lasting fact that has any."""
    tokens = _TOKEN.findall(text)
    keys = [fold(token) for token in tokens]
    if "?" in text or _PASSING.intersection(keys) or not (verb := _verb(tokens, keys)):
        return None
    # A number before the verb names the subject, as in "Room 12 has 30 seats".
    values = {at: value for at in range(verb + 1, len(keys)) if (value := _value(tokens, keys, at))}
    words = [stem(key) for at, key in enumerate(keys) if at not in values and key not in _SMALL]
    if not values or len(words) < 2:
        return None
    named = _names_something(tokens, values, note)
    # "The budget is 500" is about whatever its page is about.
    anywhere = not _PRONOUNS.intersection(keys) and (named or (len(words) > 3 and note.folder == "wiki"))
    return ("" if anywhere else note.path, *sorted(words)), tuple(sorted(values.values()))


def _names_something(tokens: list[str], values: dict[int, str], note: Note) -> bool:
    if any(token[0].isupper() for at, token in enumerate(tokens) if at and at not in values):
        return True
    # A capital at the start says little, except where a page gathers facts.
    first = fold(tokens[0])
    ordinary = first in listed("common") or first in listed("grammar") or is_verb(first)
    return tokens[0][0].isupper() and not ordinary and note.folder != ""


def _verb(tokens: list[str], keys: list[str]) -> int:
    """Where the verb is, if it tells of how things are. "Ran 5 km" tells of one day."""
    if found := next((at for at, key in enumerate(keys) if key in _BEING), 0):
        return found
    for at, key in enumerate(keys):
        if tokens[at].islower() and is_past(key):
            return at if key in ("opened", "founded", "started", "began", "died", "launched") else 0
        if at and tokens[at].islower() and re.fullmatch(r"[a-z]+[^s]s", key):
            followed = keys[at + 1 : at + 2]
            if is_verb(key) or not (is_verb(keys[0]) or keys[at - 1][0].isdigit() or not followed):
                return at
    return 0


def _value(tokens: list[str], keys: list[str], at: int) -> str | None:
    """A number in one spelling. A month is its number, so that "3 April" agrees with "2027-04-03"."""
    key = keys[at]
    if found := _NUMBER.match(re.sub(r",(?=\d{3}\b)", "", key).replace(",", ".")):
        return re.sub(r"[.:]0+$", "", found[0]).lstrip("0") or "0"
    if key in _COUNTS:
        return str(_COUNTS[key])
    if key in _MONTHS and at:
        dated = any(near[0].isdigit() for near in keys[at - 1 : at + 2])
        if dated or (tokens[at][0].isupper() and keys[at - 1] in ("in", "of", "until", "by")):
            return str(_MONTHS[key])
    return None
