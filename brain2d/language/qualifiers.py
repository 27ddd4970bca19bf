"""The words beside a project's name that say which one is meant: whose, where, for whom, what number."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from brain2d.language.lexicon import Word, fillers, is_past, is_verb, key_after, key_before, listed, split
from brain2d.language.likeness import key, keys_of, labels_in
from brain2d.language.nounphrases import DETERMINERS, is_work

_NEAR = 3  # words


class Qualifiers(NamedTuple):
    owners: frozenset[str] = frozenset()
    periods: frozenset[str] = frozenset()  # the "March" of "report for March"
    others: frozenset[str] = frozenset()
    mine: bool = False

    @property
    def telling(self) -> frozenset[str]:
        """Not the periods: news of any project may say when."""
        return self.owners | self.others

    def excludes(self, other: "Qualifiers") -> bool:
        pairs = (self.owners, other.owners), (self.periods, other.periods)
        return any(ours and theirs and not ours & theirs for ours, theirs in pairs)


def find(text: str, name: set[str], title: set[str]) -> Qualifiers:
    """What stands around the words of `name` in a note that has the words of `title` as its own."""
    words = split(text)
    owners, others, periods, mine = set(), set(), set(), False
    for start, end in _runs(words, name):
        before = list(_modifiers(words, start))
        owners |= {key(word.key) for word in before if word.possessive}
        mine |= key_before(words, start) in ("my", "our")
        if not any(key(word.key) in name and not word.possessive for word in before):  # "Q1 sales report"
            others |= {key(word.key) for word in before if not word.possessive} & title
        after = key_after(words, end - 1)
        others |= labels_in([key(after)]) & title
        if not any(is_past(word.key) for word in words[:start]):  # in "took the car to Halfords" it is news
            others |= _complement(words, end, alone=end - start == 1)
        beside = key_before(words, start), key_after(words, end) if after == "for" else ""
        periods |= labels_in([key(each) for each in beside if each in listed("grammar", "time")])
    others -= keys_of("topics", "stage", "part", "hollow")
    return Qualifiers(frozenset(owners), frozenset(periods), frozenset(others), mine)


def _runs(words: Sequence[Word], name: set[str]) -> list[tuple[int, int]]:
    """Where words of the name stand side by side: the first place that has them all, or else every place."""
    telling = name - keys_of("same", "activity") - {key(w.key) for w in words if w.possessive} or name
    runs: list[tuple[int, int]] = []
    for at, word in enumerate(words):
        if word.possessive:
            continue
        if runs and runs[-1][1] == at and word.gap == " " and (key(word.key) in name or is_work(word.key)):
            runs[-1] = runs[-1][0], at + 1
        elif key(word.key) in name:
            runs.append((at, at + 1))
    said = {run: telling & {key(word.key) for word in words[slice(*run)]} for run in runs}
    return [run for run in runs if said[run] == telling][:1] or [run for run in runs if said[run]]


def is_modifier(word: Word, small: frozenset[str]) -> bool:
    plain = word.key not in small and word.key not in listed("grammar", "time")
    return plain and not is_verb(word.key) and key(word.key) not in keys_of("topics", "hollow")


def _modifiers(words: Sequence[Word], start: int) -> Iterator[Word]:
    """Backwards from a name: the "old" and "Mum" of "Mum's old car"."""
    small = fillers(words) | listed("grammar", "time") | {"let"}
    for at in reversed(range(max(0, start - _NEAR), start)):
        word, gap = words[at], words[at + 1].gap
        if gap not in (" ", "' ", "’ ") or word.key in small:
            return
        marked = (
            word.key == "new" or (word.capital and not word.opens) or key_before(words, at) in DETERMINERS
        )
        if word.possessive or gap != " ":
            yield word._replace(possessive=True)
        elif marked or is_modifier(word, small):
            yield word
        else:
            return


def _complement(words: Sequence[Word], at: int, *, alone: bool) -> set[str]:
    """The "Leeds" of "for the Leeds flat", or after one word `alone`, the "house" of "sale of the house"."""
    link = key_after(words, at - 1)
    at += 1 + (key_after(words, at) in DETERMINERS)
    if link not in ("for", "at", "in", "of", "to") or at >= len(words):
        return set()
    word = words[at]
    if word.key in listed("grammar", "en", "time"):
        return set()
    person = word.key in listed("names", "female", "male", "either", "family name")
    named = (link == "for" or word.possessive) if person else word.capital or word.key[:2] == "20"
    return {key(word.key)} if named or (alone and link == "of") else set()
