"""Whether a note means an item. This is the second of the two trained steps.

Likeness alone cannot tell: "paid the gas bill" is very like the water bill. So the model also sees which
words each side lacks, and whether the note has put one of its own in their place.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from brain2d.language import lexicon, likeness
from brain2d.language.lexicon import Word, listed
from brain2d.models.embedder import Embedder
from brain2d.triage.features import Floats

KINDS = ("task", "event", "waiting", "line")
_READ = 300  # characters
_MOST_WORDS = 14
_ALIKE = 0.62  # the cosine from which one word stands for another


@dataclass(frozen=True, slots=True)
class Term:
    """A word that says what a text is about."""

    word: str
    key: str  # the same for all its forms
    before: str  # the keys of its neighbours
    after: str
    is_verb: bool
    is_name: bool


@lru_cache(maxsize=4096)
def terms_of(text: str) -> tuple[Term, ...]:
    words = lexicon.split(text[:_READ])
    kept = [word for word in words if not _is_empty(word)][:_MOST_WORDS]
    keys = ["", *map(_key, kept), ""]
    first = next((word for word in kept if word.key not in listed("items", "frame")), None)
    return tuple(
        Term(word.key, keys[at], keys[at - 1], keys[at + 1], _is_verb(word, word is first), _is_name(word))
        for at, word in enumerate(kept, 1)
        if word.key not in listed("items", "frame")
    )


def keys_of(text: str, *, verbs: bool = True) -> set[str]:
    return {term.key for term in terms_of(text) if verbs or not term.is_verb}


def _is_empty(word: Word) -> bool:
    key = word.key
    return (
        key in listed("grammar", "en", "time")
        or key in listed("items", "when")
        or "'" in key
        or key[0].isdigit()
    )


def _key(word: Word) -> str:
    return likeness.key(lexicon.base_verb(word.key) or word.key)


def _is_verb(word: Word, is_first: bool) -> bool:
    return lexicon.is_past(word.key) or (is_first and lexicon.is_verb(word.key))


def _is_name(word: Word) -> bool:
    if word.key in listed("kin", "family") or (
        word.key in listed("names") and word.key not in listed("common")
    ):
        return True
    is_marked = word.possessive or (word.capital and not word.opens)
    return is_marked and (word.key in listed("names") or word.key not in listed("common"))


class Senses:
    """The embedder's vectors for words and short texts, each worked out once."""

    def __init__(self, embedder: Embedder | None, remembered: int | None = 3000) -> None:
        self.embedder = embedder
        self.vector = lru_cache(maxsize=remembered)(self._vector)

    def _vector(self, text: str) -> Floats:
        return self.embedder.embed([text[:_READ]])[0] if self.embedder else np.zeros(1, np.float32)

    def cosine(self, one: str, other: str) -> float:
        return float(self.vector(one) @ self.vector(other))


def gist(text: str) -> str:
    return " ".join(term.word for term in terms_of(text)) or text


def describe(note: str, act: str, item: str, kind: str, senses: Senses) -> Floats:
    """`act` is what the note is taken to do."""
    ours, theirs = terms_of(note), terms_of(item)
    near = np.array([[_nearness(one, other, senses) for other in theirs] for one in ours], np.float32)
    near = near.reshape(len(ours), len(theirs))
    of_note, of_item = near.max(axis=1, initial=0), near.max(axis=0, initial=0)
    shared = keys_of(note) & keys_of(item)
    return np.array(
        [
            senses.cosine(note, item),
            senses.cosine(gist(note), gist(item)),
            *_cover(theirs, of_item),
            *_cover(ours, of_note),
            *_swaps(ours, theirs, near, shared),
            *_beside(ours, of_note, shared),
            *_beside(theirs, of_item, shared),
            *_numbers(note, item),
            *(kind == known for known in KINDS),
            act == "finish",
            act in ("move", "cancel", "skip"),
            act in KINDS,
            act == "correct",
        ],
        np.float32,
    )


def _nearness(one: Term, other: Term, senses: Senses) -> float:
    if one.key == other.key:
        return 1.0
    short, long = sorted((one.key, other.key), key=len)
    if len(short) >= 3 and long.startswith(short) and not (one.is_name and other.is_name):
        return 0.9 if len(short) > 3 else 0.7  # "prescr", "vet"
    if (
        len(short) > 4
        and len(long) - len(short) < 2
        and len(set(short) ^ set(long)) < 2
        and short[0] == long[0]
    ):
        return 0.85  # a typing slip
    alike = senses.cosine(one.word, other.word)
    return min(alike, _ALIKE - 0.01) if one.is_name or other.is_name else alike


def _cover(terms: tuple[Term, ...], near: Floats) -> list[float]:
    """How much of one side the other has."""
    is_verb = np.array([term.is_verb for term in terms], bool)
    is_name = np.array([term.is_name for term in terms], bool)
    is_rare = np.array([term.word not in listed("common") for term in terms], bool)
    things, same = near[~is_verb], near >= 0.85
    return [
        float(things.mean()) if len(things) else 0.0,
        float(things.min(initial=1)),
        float(things.max(initial=0)),
        float(things[0]) if len(things) else 0.0,
        float(things[-1]) if len(things) else 0.0,
        float(same[~is_verb].mean()) if len(things) else 0.0,
        float(near[is_verb].max(initial=0)),
        float(is_verb.any()),
        *(
            np.log1p(np.sum(found))
            for found in (same & ~is_verb, ~same & ~is_verb, same & is_rare, ~same & is_rare)
        ),
        float((same & is_name).any()),
        float((~same & is_name).any()),
    ]


def _swaps(ours: tuple[Term, ...], theirs: tuple[Term, ...], near: Floats, shared: set[str]) -> list[float]:
    """Whether the note has a word of its own where the item has another."""
    own = product(
        _unmatched(ours, near.max(axis=1, initial=0)), _unmatched(theirs, near.max(axis=0, initial=0))
    )
    swaps = [(ours[row], theirs[column], float(near[row, column])) for row, column in own]
    in_place = [(one, other, alike) for one, other, alike in swaps if _stand_alike(one, other, shared)]
    return [
        max((alike for *_, alike in swaps), default=0.0),
        max((alike for *_, alike in in_place), default=0.0),
        any(one.after == other.after for one, other, _ in in_place),
        any(one.before == other.before for one, other, _ in in_place),
        any(one.is_name and other.is_name for one, other, _ in swaps),
    ]


def _unmatched(terms: tuple[Term, ...], near: Floats, below: float = 0.85) -> list[int]:
    return [at for at, term in enumerate(terms) if near[at] < below and not term.is_verb]


def _beside(terms: tuple[Term, ...], near: Floats, shared: set[str]) -> list[float]:
    """What stands next to the words that both have: "gas" before "bill" makes it another bill."""
    own = [terms[at] for at in _unmatched(terms, near, _ALIKE)]
    return [
        any(term.after in shared for term in own),
        any(term.before in shared for term in own),
        any(term.is_name and term.after in shared for term in own),
        any(term.key in shared and term.after in shared for term in terms),
    ]


def _stand_alike(one: Term, other: Term, shared: set[str]) -> bool:
    return (one.after == other.after and one.after in shared) or (
        one.before == other.before and one.before in shared
    )


def _numbers(note: str, item: str) -> list[float]:
    """ "Invoice 12" and "Q3" are named by their numbers."""
    ours, theirs = (
        {
            word.key
            for word in lexicon.split(text[:_READ])
            if not word.key.isalpha() and any(map(str.isdigit, word.key))
        }
        for text in (note, item)
    )
    return [bool(ours & theirs), bool(ours - theirs and theirs - ours)]


@dataclass(frozen=True)
class PairScorer:
    """A few networks of one hidden layer each, whose log-odds are averaged. Biases are the last rows."""

    hidden: Floats
    output: Floats

    def odds(self, described: Floats) -> float:
        """The log-odds that the note means the item."""
        return float(np.append(np.tanh(np.append(described, 1) @ self.hidden), 1) @ self.output)
