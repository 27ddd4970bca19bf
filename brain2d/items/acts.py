"""What a note does, whichever item it is about. This is the first of the two trained steps."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import get_args

import numpy as np

from brain2d.entry import Act
from brain2d.language import lexicon
from brain2d.language.lexicon import Word, listed
from brain2d.models.embedder import Embedder
from brain2d.triage import features
from brain2d.triage.features import Features, Floats
from brain2d.triage.weights import Vocabulary, softmax

ACTS: tuple[Act, ...] = get_args(Act)
ADDS: tuple[Act, ...] = ("task", "event", "waiting", "line")
CHANGES: tuple[Act, ...] = ("finish", "move", "cancel", "skip", "reopen", "correct")


@dataclass(frozen=True)
class Chances:
    """Of each act, in the order of `ACTS`."""

    values: Floats

    def of(self, *acts: Act) -> float:
        return float(sum(self.values[ACTS.index(act)] for act in acts))

    def best(self, *among: Act) -> Act:
        return max(among or ACTS, key=self.of)

    def given(self, factors: Mapping[Act, float]) -> "Chances":
        """After evidence that makes some acts that much likelier."""
        values = self.values * [factors.get(act, 1) for act in ACTS]
        return Chances((values / values.sum()).astype(np.float32))

    def shifted(self, barred: Collection[Act], instead: Act) -> "Chances":
        values = self.values * [act not in barred for act in ACTS]
        values[ACTS.index(instead)] += self.of(*barred)
        return Chances(values.astype(np.float32))

    @classmethod
    def certain(cls, act: Act) -> "Chances":
        return cls(np.eye(len(ACTS), dtype=np.float32)[ACTS.index(act)])


@dataclass(frozen=True)
class ActScorer:
    """Two logistic regressions, each with its bias as a last row."""

    vocabulary: Vocabulary
    with_meaning: Floats  # a row for each gram, then for each number of the embedder's views
    words_only: Floats

    def chances(self, note: Features) -> Chances:
        if self.vocabulary.is_strange(note):
            return Chances.certain("fact")
        rows, values = self.vocabulary.encode(note)
        weights = self.words_only if note.meaning is None else self.with_meaning
        scores = values @ weights[rows] + weights[-1]
        if note.meaning is not None:
            scores += note.meaning.ravel() @ weights[len(self.vocabulary.grams) : -1]
        return Chances(softmax(scores))


def describe(text: str, embedder: Embedder | None) -> Features:
    """As the classifier sees a note, and its grammar besides: "paid" and "fixed" open the same kind of
    note.
    """
    note = features.describe(text, embedder)
    shapes = ["^", *map(_shape, lexicon.split(text[: features.MAX_CHARS])), "?" if "?" in text else "$"]
    grams = [f"s {first} {second}" for first, second in pairwise(shapes)]
    grams += [f"o {' '.join(shapes[:length])}" for length in (3, 4)]
    words, pairs, runs, outline = note.groups
    return replace(note, groups=(words, pairs, runs, np.union1d(outline, features.hashes(grams))))


def _shape(word: Word) -> str:
    key = word.key
    if key in listed("grammar", "time") or key[0].isdigit():
        return "WHEN"
    if key in listed("grammar", "en") or "'" in key:
        return key
    if lexicon.is_past(key):
        return "DID"
    if verb := lexicon.base_verb(key):
        return "DO" if verb == key else "DOING" if key.endswith("ing") else "DOES"
    is_name = key not in listed("common") and (word.capital or key in listed("names"))
    return ("NAME" if is_name else "THING") + "'s" * word.possessive
