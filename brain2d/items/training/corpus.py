"""Reading the examples."""

import random
from dataclasses import dataclass
from pathlib import Path

from brain2d.items.acts import ACTS
from brain2d.triage.training import corpus as destinations
from brain2d.triage.weights import LABELS

_FOLDER = Path(__file__).with_name("examples")
_ADDS = ("task", "event", "waiting", "line")
# The classifier's examples say less exactly what they do, and are far more varied.
_BY_DESTINATION = {
    "admin": (*_ADDS, "someday"),
    "people": ("fact", "occasion", "waiting", "task"),
    "ideas": ("idea", "someday"),
    "library": ("fact", "journal"),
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


def read() -> tuple[list[Note], list[Pair]]:
    notes, pairs = _borrowed(), []
    for file in sorted(_FOLDER.glob("*.txt")):
        kind = item = ""
        for line in filter(str.strip, file.read_text("utf-8").splitlines()):
            label, text = line.strip().split(": ", 1)
            act = kind if label == "again" else label.removeprefix("other-")
            assert act in ACTS, line
            notes.append(Note(text, (act,), file.stem))
            if line[0] == " ":
                pairs.append(Pair(notes[-1], item, kind, same=not label.startswith("other-")))
            else:
                kind, item = label, text
    return notes, pairs + _strangers(pairs)


def _borrowed() -> list[Note]:
    return [
        Note(example.text, acts, "classifier")
        for example in destinations.read_examples()
        if not example.foreign and (acts := _BY_DESTINATION.get(LABELS[example.label]))
    ]


def _strangers(pairs: list[Pair]) -> list[Pair]:
    """Each note against an item of another scene: the one of a few that shares most words with it."""
    chance = random.Random(0)

    def shared(one: Pair, other: Pair) -> int:
        return len(
            {word for word in one.note.text.lower().split() if len(word) > 3} & {*other.item.lower().split()}
        )

    found = []
    for pair in pairs:
        others = [other for other in chance.sample(pairs, chance.choice((2, 12))) if other.item != pair.item]
        for other in sorted(others, key=lambda other: shared(pair, other))[-1:]:
            found.append(Pair(pair.note, other.item, other.kind, same=False, is_hard=False))
    return found
