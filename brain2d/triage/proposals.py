"""What an LLM makes of a note, kept only as far as the note and the local classifier bear it out."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, create_model, model_validator

from brain2d.config import Thresholds
from brain2d.entry import Destination
from brain2d.language import names
from brain2d.language.lexicon import Word, fillers, has_cjk, is_verb, listed, opening, split, stem
from brain2d.language.phrases import capitalised, clip
from brain2d.language.terms import fold, terms
from brain2d.models.llm import Llm
from brain2d.text import one_line
from brain2d.triage.details import describe
from brain2d.triage.topics import tidied
from brain2d.vault.privacy import Source

if TYPE_CHECKING:
    from brain2d.triage.decide import Choice

_INSTRUCTIONS = """File a note that its owner wrote on {day}. Destinations:
people: something learned about a person or from talking with one
projects: work of several steps that goes on over time
ideas: a possibility, an insight, a what-if
admin: one task, errand or appointment, even when it names a person
library: a plain fact, a quotation, a diary line
Most notes are one thought: give one, with text null. Only if the note runs unrelated thoughts together, \
give each in order, with its text copied exactly, leaving nothing out.
confidence: the chance that the destination is right; low for a vague note, and never certain.
name: for people the person's name as written, else a short title without the date.
context (who the person is) and follow_up are for people, one_liner for ideas, next_action for projects.
Use only the note's own words, in its language, and null for what it does not say.
tags: up to three lower-case topics."""

CERTAIN = 0.99  # the instructions name no number, which a weak model would only repeat
_LEANING = 0.5  # the local classifier thinks its first guess likelier than not
_REMEMBERED, _LEAST_CLASHES = 30, 3
_MOST_THOUGHTS = 12
_LONGEST_FIELD = 200
_READ = 20_000  # characters
_BREAK = re.compile(r"[.!?;,]\s|[\n。！？；，、]")
_NEGATION = re.compile(r"not?|never|without|.*n't|nicht|kein\w*|pas|nao|nunca")
# What may be left out between two thoughts, and the openings of what cannot stand as a thought of its own.
_JOINERS = frozenset(
    terms(
        "and also oh ok okay plus then so anyway btw um uh separately y ademas tambien und ausserdem auch "
        "et aussi puis e tambem 另外 还有 然后 あと それと また"
    )
)
_DEPENDENT = frozenset(
    terms(
        "he she they it his her their its which who because but or if unless when until otherwise before "
        "after by about with for to at on in from"
    )
)


@dataclass(frozen=True, slots=True)
class Proposal:
    text: str  # the note, or a slice of it
    destination: Destination
    confidence: float
    name: str | None = None
    context: str | None = None
    follow_up: str | None = None
    one_liner: str | None = None
    next_action: str | None = None
    tags: tuple[str, ...] = ()


class _Thought(BaseModel):
    text: str | None = None
    destination: Annotated[Destination, BeforeValidator(lambda given: str(given).strip().lower())]
    confidence: Annotated[float, Field(ge=0, le=1)]
    name: str | None = None
    context: str | None = None
    follow_up: str | None = None
    one_liner: str | None = None
    next_action: str | None = None
    # The server is told the limit, but a reply that passes it is only capped.
    tags: Annotated[
        list[str], BeforeValidator(lambda given: given or []), Field(json_schema_extra={"maxItems": 3})
    ] = []


class _Reply(BaseModel):
    thoughts: Annotated[list[_Thought], Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _lone_thought(cls, given: Any) -> Any:
        return {"thoughts": [given]} if isinstance(given, dict) and "thoughts" not in given else given


@cache
def _reply(most: int) -> type[_Reply]:
    limit = Field(min_length=1, json_schema_extra={"maxItems": most})
    return create_model("Reply", __base__=_Reply, thoughts=(list[_Thought], limit))


def propose(llm: Llm, source: Source, when: datetime) -> list[Proposal]:
    """One proposal for each thought of a note. Raises what `Llm.ask` raises."""
    # A small model repeats itself for as many thoughts as it is allowed.
    note = opening(source.text, _READ).rstrip()
    breaks = len(_BREAK.findall(note[:-1])) + sum(word in _JOINERS for word in terms(note))
    reply = _reply(min(1 + breaks, _MOST_THOUGHTS))
    thoughts = llm.ask("filing", _INSTRUCTIONS.format(day=when.date()), [source], reply).thoughts
    if pieces := _slices(source.text, [thought.text or "" for thought in thoughts]):
        return [_grounded(piece, thought) for piece, thought in zip(pieces, thoughts, strict=True)]
    first = thoughts[0]
    if any(thought.destination != first.destination for thought in thoughts):
        return [Proposal(source.text, first.destination, 0.0)]
    confidence = min(thought.confidence for thought in thoughts)
    if len(thoughts) > 1:  # the first one's title would not be the whole note's
        return [Proposal(source.text, first.destination, confidence, tags=tidied(first.tags))]
    return [_grounded(source.text, first)]


def reconcile(local: "Choice", proposal: Proposal, thresholds: Thresholds) -> "Choice":
    """The choice to act on. It is held if its confidence is under `thresholds.route`."""
    if local.decided_by not in ("model", "words") or proposal.confidence < thresholds.route:
        return local
    agreed = proposal.destination == local.destination
    others = tuple(other for other in local.ranking if other != proposal.destination)
    # Good models doubt. One that is certain of everything tells us nothing by being certain of this.
    boast = proposal.confidence >= CERTAIN
    taken = replace(
        local,
        destination=proposal.destination,
        confidence=proposal.confidence,
        decided_by="llm",
        ranking=(proposal.destination, *others),
    )
    borderline = replace(taken, confidence=thresholds.route)

    if local.confidence >= thresholds.route:
        if agreed:
            return local if boast or local.confidence >= proposal.confidence else taken
        if proposal.confidence < thresholds.sure:
            return local
        ranking = (*others[:1], proposal.destination, *others[1:])
        return replace(local, confidence=round(min(0.5, thresholds.route * 0.9), 3), ranking=ranking)
    if boast:
        return borderline if agreed and local.confidence >= _LEANING else local
    if agreed:
        return taken
    if not proposal.name:  # nothing shows that it read the note
        return local
    return taken if proposal.destination in local.ranking[:2] else borderline


class Standing:
    """How the LLM has lately fared on notes that the local classifier was sure of.

    One reply cannot tell a good model from one that gives the same confident answer to everything.
    """

    def __init__(self, thresholds: Thresholds) -> None:
        self._thresholds = thresholds
        self._agreed: deque[bool] = deque(maxlen=_REMEMBERED)

    @property
    def trusted(self) -> bool:
        agreed = self._agreed.copy()
        return agreed.count(False) < max(_LEAST_CLASHES, len(agreed) / 3)

    def reconcile(self, local: "Choice", proposal: Proposal) -> "Choice":
        """As `reconcile`, but a model that keeps contradicting sure verdicts is ignored until it stops."""
        sure = min(local.confidence, proposal.confidence) >= self._thresholds.sure
        if sure and local.decided_by in ("model", "words"):
            self._agreed.append(proposal.destination == local.destination)
        return reconcile(local, proposal, self._thresholds) if self.trusted else local


def _slices(note: str, pieces: Sequence[str]) -> list[str] | None:
    """The pieces, if they cut the note only between thoughts and leave out only joining words."""
    if not 1 < len(pieces) <= _MOST_THOUGHTS:
        return None
    found: list[str] = []
    end = 0
    for piece in map(str.strip, pieces):
        start, words = note.find(piece, end), terms(piece)
        if start < 0 or len(words) < 2 or not _JOINERS.issuperset(terms(note[end:start])):
            return None
        if found and not _is_break(found[-1], note[end:start], piece):
            return None
        if _cuts_a_word(note, start) or _cuts_a_word(note, start + len(piece)):
            return None
        found.append(piece)
        end = start + len(piece)
    return found if _JOINERS.issuperset(terms(note[end:])) else None


def _is_break(before: str, gap: str, after: str) -> bool:
    if next((word for word in terms(after) if word not in _JOINERS), "it") in _DEPENDENT:
        return False
    if terms(before)[0] in ("if", "unless", "when") and "." not in before[-1] + gap:
        return False
    marked = _BREAK.search(before[-1] + gap)
    return bool(marked or terms(gap) or terms(after)[0] in _JOINERS)


def _cuts_a_word(note: str, at: int) -> bool:
    pair = note[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and pair.isalnum() and not has_cjk(pair)


def _grounded(text: str, thought: _Thought) -> Proposal:
    note, destination = opening(text, _READ), thought.destination

    def field(value: str | None, home: Destination) -> str | None:
        return _said(value, note) if destination == home else None

    return Proposal(
        text,
        destination,
        thought.confidence,
        _person(thought.name, note) if destination == "people" else _title(thought.name, note, destination),
        field(thought.context, "people"),
        field(thought.follow_up, "people"),
        field(thought.one_liner, "ideas"),
        field(thought.next_action, "projects"),
        tidied(thought.tags),
    )


def _person(given: str | None, note: str) -> str | None:
    """A name that stands in the note word for word, and is not just any word of it."""
    name = _said(given, note)
    if not name:
        return None
    wanted = [word.key for word in split(name)]
    ours = names.subject(opening(note))
    if ours and set(wanted) <= {word.key for word in split(ours)}:
        return clip(ours)  # "Dana" would find the wrong page for "Dana Reyes"
    if has_cjk(name):
        return name if 1 < len(name) <= 8 and name in note and name != note.strip() else None
    return _as_written(wanted, note) if len(wanted) <= 5 else None


def _as_written(wanted: list[str], note: str) -> str | None:
    words = split(note)
    for at in range(len(words)):
        run = words[at : at + len(wanted)]
        found = [word.key for word in run] == wanted and not any(word.gap.strip(" .") for word in run[1:])
        if found and _could_be_name(run[0]) and _could_be_name(run[-1]):
            return capitalised(one_line(note[run[0].start : run[-1].end]))
    return None


def _could_be_name(word: Word) -> bool:
    key, capital = word.key, word.capital
    if key in listed("kin") or key in listed("names", "female", "male", "either", "family name"):
        return capital or key not in listed("names", "also a word")
    if key in listed("grammar") or key in listed("names", "place", "proper"):
        return False
    ordinary = key in listed("common") or is_verb(key)
    return capital and not any(map(str.isdigit, key)) and not (ordinary and word.opens)


def _title(given: str | None, note: str, destination: Destination) -> str | None:
    title = _said(given, note)
    if title and destination == "projects":
        # "Greenhouse 1" and "Greenhouse 2" are two pages.
        numbers = re.findall(r"\d+", describe(note, destination).name or "")
        if not set(numbers) <= set(re.findall(r"\d+", title)):
            return None
    return capitalised(clip(title)) if title else None


def _said(given: str | None, note: str) -> str | None:
    """A phrase whose every word that carries meaning, and every symbol, is in the note."""
    phrase = one_line(given or "", _LONGEST_FIELD)
    words, source = split(phrase), split(note)
    stems, small, folded = {stem(word.key) for word in source}, fillers(source), fold(note)
    telling = [word.key for word in words if word.key not in small or _NEGATION.fullmatch(word.key)]
    known = all(
        all(pair in folded for pair in terms(key)) if has_cjk(key) else stem(key) in stems for key in telling
    )
    symbols = set(re.findall(r"[^\w\s.,;:'’…-]", phrase))
    if not (telling and known and symbols <= set(note)):
        return None
    return None if _drops_a_negation(telling, source) else phrase


def _drops_a_negation(kept: Sequence[str], source: Sequence[Word]) -> bool:
    """As "Cancel the lease" does of "Don't cancel the lease"."""
    denied = {
        stem(word.key)
        for before, word in pairwise(source)
        if _NEGATION.fullmatch(before.key) and word.gap == " " and not word.key.startswith("forget")
    }
    return not any(map(_NEGATION.fullmatch, kept)) and not denied.isdisjoint(map(stem, kept))
