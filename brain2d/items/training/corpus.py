"""Reading the examples."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from brain2d.items.acts import ACTS, ADDS
from brain2d.items.pairs import terms_of
from brain2d.triage.training import corpus as destinations
from brain2d.triage.weights import LABELS

_FOLDER = Path(__file__).with_name("examples")
# The classifier's examples say less exactly what they do, and are far more varied.
_BY_DESTINATION = {
    "admin": (*ADDS, "someday"),
    "people": ("fact", "occasion", "waiting", "task"),
    "ideas": ("idea", "someday"),
    "library": ("fact", "journal"),
    "unclear": ("fact", "idea"),
}


@dataclass(frozen=True)
class Note:
    text: str
    acts: tuple[str, ...]  # any of which is right
    source: str


@dataclass(frozen=True)
class Pair:
    note: Note
    item: str
    kind: str
    same: bool
    is_hard: bool = True  # the two were written to be confused

    @property
    def weight(self) -> float:
        """A real list has many items that have nothing to do with a note, and few that are nearly its own."""
        return 1.0 if self.same or self.kind == "project" else 0.3 if self.is_hard else 2.0


def read() -> tuple[list[Note], list[Pair]]:
    """An unindented line makes an item or begins a project. The indented ones are judged against it."""
    notes, pairs = _borrowed(), []
    for file in sorted(_FOLDER.glob("*.txt")):
        kind = item = ""
        for line in filter(str.strip, file.read_text("utf-8").splitlines()):
            label, text = line.strip().split(": ", 1)
            if line[0] != " ":
                kind, item = label, text
            act = kind if label == "again" else label.removeprefix("other-")
            assert act in ACTS or kind == "project", line
            note = Note(text, ("fact" if kind == "project" else act,), file.stem)
            notes += [note] * (kind != "project")
            pairs += [Pair(note, item, kind, same=not label.startswith("other"))] * (line[0] == " ")
    of_projects = [pair for pair in pairs if pair.kind == "project"]
    of_items = [pair for pair in pairs if pair.kind != "project"]
    return notes, [*pairs, *_strangers(of_items), *_strangers(of_projects)]


def _borrowed() -> list[Note]:
    return [
        Note(example.text, acts, "classifier")
        for example in destinations.read_examples()
        if not example.foreign and (acts := _BY_DESTINATION.get(LABELS[example.label]))
    ]


def _strangers(pairs: list[Pair]) -> list[Pair]:
    """Each note against items of other scenes, as most of a real list is.

    One is any, one is the likest of a few, and one is made to be about the same person.
    """
    chance = random.Random(0)
    found = []
    for pair in pairs:
        words = {term.key for term in terms_of(pair.note.text)}
        others = [other for other in chance.sample(pairs, 14) if other.item != pair.item]
        likest = max(others[1:], key=lambda other: len(words & {term.key for term in terms_of(other.item)}))
        items = {other.item: other.kind for other in (others[0], likest) if not _may_be(pair, other.item)}
        named = (other for other in others if _name(other.item) and not _may_be(pair, other.item))
        if _things(pair.note.text) and (name := _name(pair.note.text)) and (other := next(named, None)):
            items[re.sub(rf"(?i)\b{re.escape(_name(other.item))}\b", name.title(), other.item)] = other.kind
        found += [Pair(pair.note, item, kind, same=False, is_hard=False) for item, kind in items.items()]
    return found


def _may_be(pair: Pair, item: str) -> bool:
    """Many scenes are about a dentist or a water bill."""
    theirs = _things(item)
    return any(
        ours and len(ours & theirs) >= min(2, len(ours), len(theirs) or 1)
        for ours in map(_things, (pair.item, pair.note.text))
    )


def _things(text: str) -> set[str]:
    return {term.key for term in terms_of(text) if not (term.is_verb or term.is_name)}


def _name(text: str) -> str:
    return next((term.word for term in terms_of(text) if term.is_name), "")
