"""Whether a note is news of a project that has a page, or of other work."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from brain2d.language import qualifiers
from brain2d.language.lexicon import base_verb, fillers, has_cjk, is_past, is_verb, key_before, listed, split
from brain2d.language.likeness import content_of, everyday, key, keys_of, labels_in, stands_alone, subject_of
from brain2d.language.namesakes import Fit
from brain2d.language.nounphrases import DETERMINERS, is_work
from brain2d.language.phrases import pattern
from brain2d.triage import projects


def _activity() -> frozenset[str]:
    return keys_of("same", "activity")


def _anyones() -> frozenset[str]:
    return keys_of("topics", "anyone's")


def _work() -> frozenset[str]:
    return _activity() | keys_of("topics", "kind of work")


def _stages() -> frozenset[str]:
    return keys_of("topics", "stage")


def _news() -> frozenset[str]:
    """Words that tell how something stands."""
    return listed("projects", "state") - listed("grammar", "time") | {"is", "are", "was", "has", "i", "we"}


def _complement(title: str) -> set[str]:
    """The "Lisbon" of "Offsite in Lisbon"."""
    return set(content_of("".join(re.split(" (?:for|to|in|about|del?|du|d[ao]) ", title, maxsplit=1)[1:])))


class Grade(NamedTuple):
    fit: Fit
    strength: int = 0


class Note:
    """A note as the names of projects are compared with it."""

    def __init__(self, title: str, text: str) -> None:
        self.text = text
        self.words = split(text)
        self.small = fillers(self.words)
        self.title = set(subject_of(title))
        self.complement = _complement(title)
        self.content = content_of(text)
        self.keys = {*self.content, *self.title}

    def names(self, form: str) -> int:
        """How many words of a project's name the note gives, if it gives them all and together."""
        wanted = set(subject_of(form))
        if not wanted or not wanted <= self.keys:
            return 0
        if len(wanted) == 1 and not has_cjk(form):
            places = (at for at, word in enumerate(self.words) if key(word.key) in wanted)
            return int(any(stands_alone(self.words, at, at + 1) or self._heads(at) for at in places))
        # One more word may come between, as in "Q1 sales report", unless a plain number has to be placed.
        reach = len(wanted) + (not any(each.isdigit() and len(each) < 4 for each in wanted))
        windows = (self.content[at : at + reach] for at in range(len(self.content)))
        together = any(wanted <= set(window) for window in windows)
        return (
            len(wanted)
            if together and not (labels_in(list(wanted)) and labels_in(list(self.title - wanted)))
            else 0
        )

    def shortens(self, form: str) -> bool:
        """Whether two words side by side are of a longer name, as "lighthouse novel" may be."""
        wanted = set(subject_of(form))
        pairs = ({*pair} for pair in zip(self.content, self.content[1:], strict=False))
        telling = (pair for pair in pairs if len(pair) == 2 and pair - _work() - labels_in(list(pair)))
        return 2 < len(wanted) < 5 and not has_cjk(form) and any(pair <= wanted for pair in telling)

    def _heads(self, at: int) -> bool:
        return at == 0 and len(self.words) > 1 and self.words[1].gap.strip() in (":", "-", "–", "—")

    def _begins_work(self, shared: set[str], surely: bool = False) -> bool:
        """Whether it sets out on something new: "build a shed", or less surely just "a shed"."""
        places = [at for at, word in enumerate(self.words) if key(word.key) in shared]
        for at in places:
            before = [word.key for word in self.words[max(0, at - 3) : at]]
            indefinite = (
                not surely and "the" not in before[-2:] and {"a", "an", "new", "another"} & set(before[-2:])
            )
            if at - 1 not in places and not indefinite and not any(map(_sets_out, before)):
                return False
        return bool(places)

    def _qualified(self, wanted: set[str]) -> bool:
        """Whether it has its own word for which one it means: "bakery website", "website for Acme"."""
        at = next((at for at, word in enumerate(self.words) if key(word.key) in wanted), 0)
        if at and self.words[at].gap in (" ", "'s ", "’s "):
            before = self.words[at - 1]
            if qualifiers.is_modifier(before, self.small) and key(before.key) in self.title:
                return True
        return bool(self.complement) and not self.complement & wanted and bool(self.title & wanted)

    def _has_own_project(self, wanted: set[str]) -> bool:
        """Whether the title is of other work, as in "bathroom refit starts after the kitchen"."""
        work = _work()
        head = self.title - self.complement
        if self.complement & wanted and not head & wanted and self._begins_work(head, surely=True):
            return True
        if self.title & wanted - work or not self.title - work - wanted:
            return False
        renamed = self.title & _activity() - _stages()
        return bool(renamed or self.title & wanted or self._begins_work(self.title, surely=True))

    def project_fit(self, form: str) -> Grade:
        """How well the note fits a project that goes by the name `form`."""
        subject = subject_of(form)
        wanted = set(subject)
        shared, added = wanted & self.keys, self.title - wanted
        if self._has_own_project(wanted):
            return Grade(Fit.MAYBE if self.names(form) and not self.title & wanted else Fit.NO, 1)
        if self.names(form):
            return Grade(Fit.MAYBE if self._may_be_another(wanted) else Fit.YES, 10 + len(wanted))
        relabelled = self.title & wanted and labels_in(list(added)) and labels_in(subject) - self.title
        if relabelled or self._numbered_otherwise(wanted):
            return Grade(Fit.NO)
        if self.title and not added:  # "the renovation", for "Kitchen renovation"
            return Grade(self._short_fit(wanted), 5)
        grade = self._partial_fit(form)
        return Grade(min(grade.fit, self._room_for_another(shared)), grade.strength)

    def _may_be_another(self, wanted: set[str]) -> bool:
        """A note that has the whole name may yet be of another: "Acme website redesign", "Greenhouse 2"."""
        added, single, titled = self.title - wanted, len(wanted) == 1, wanted <= self.title
        if self._qualified(wanted) and (
            single or (titled and added - everyday() - keys_of("topics", "part"))
        ):
            return True
        # "Kitchen table restoration" shares with "Kitchen renovation" only a word and a kind of work.
        loose = single or (titled and len(wanted - _activity()) == 1)
        if loose and (labels_in(list(added)) or self._room_for_another(wanted) is not Fit.YES):
            return True
        known = not single and any(map(self._is_topic, wanted))
        return not known and bool(added - _activity()) and self._begins_work(wanted)

    def _short_fit(self, wanted: set[str]) -> Fit:
        """The note's title is a part of the name."""
        fresh = self._begins_work(wanted & self.keys) and not self.title & _activity()
        part = len(self.title) == 1 and (self.title != wanted - _work() or self.title <= _anyones())
        vague = part and not any(map(self._is_topic, self.title))
        return Fit.MAYBE if fresh or vague else Fit.YES

    def in_light_of(self, fit: Fit, forms: Sequence[str], earlier: Sequence[str]) -> Fit:
        """How a page fits whose names fit so well, given the notes that it has."""
        known = {each for text in (*forms, *earlier) for each in content_of(text)}
        name = set(subject_of(forms[0]))
        # "House hunt in Leeds" is the house hunt whose notes speak of Leeds.
        if (
            self.title - name
            and self.title & name - _work()
            and self.title <= known
            and not self._begins_work(self.title)
        ):
            fit = Fit.YES
        return min(fit, self._same_one(forms, earlier, known), self._as_verb(name, known))

    def _as_verb(self, name: set[str], known: set[str]) -> Fit:
        """The best fit for a page called "Book", a word with which any other note may open."""
        first, rest = "".join(word.key for word in self.words[:1]), self.words[1:]
        if not rest or name != {key(first)} or first not in listed("verbs", "english"):
            return Fit.YES
        if rest[0].gap == " " and rest[0].key in DETERMINERS:
            return Fit.NO
        reports = any(word.key in _news() or is_past(word.key) for word in rest)
        return Fit.YES if reports or known.intersection(self.content) - name else Fit.MAYBE

    def _same_one(self, forms: Sequence[str], earlier: Sequence[str], known: set[str]) -> Fit:
        """The best fit for a page, as far as both say which one they mean: Mum's kitchen is not Dad's."""
        name = set(subject_of(forms[0]))
        verbs = keys_of("projects", "kept verb")
        if (name ^ self.title) <= verbs and name & verbs - self.keys and self.title & verbs - known:
            return Fit.NO  # "Sell the piano" and "Learn piano"
        ours = qualifiers.find(self.text, name, self.title)
        theirs = [
            qualifiers.find(t, name, set(subject_of(projects.name(t)))) for t in (forms[0], *earlier[:1])
        ]
        if any(map(ours.excludes, theirs)):
            return Fit.NO
        if not ours.telling - known:
            return Fit.MAYBE if ours.mine and theirs[0].owners - self.keys else Fit.YES
        # "Mum's kitchen renovation" is another, but "the plumber's kitchen quote" may be news.
        anothers = ours.owners - known and self.title - ours.owners == name
        return Fit.NO if anothers or any(each.telling - self.keys for each in theirs) else Fit.MAYBE

    def _room_for_another(self, shared: set[str]) -> Fit:
        """The best fit for a note that shares some words with a project and has others in its title.

        "Wedding invitations went out" is news of the wedding. "Wedding quilt" and "making a wedding quilt"
        are work of their own, and "Wedding quilt: binding is next" may be.
        """
        own = self.title - shared - _activity() - labels_in(list(self.title))
        if not shared <= _anyones():  # "House painting" is no part of "House hunt"
            own -= keys_of("topics", "stage", "part")
        if not own:
            return Fit.YES
        label, colon, _ = self.text.partition(":")
        if colon and set(subject_of(label)) == self.title:
            own_work = (
                is_work(w.key) or w.key.endswith("ment")
                for w in split(label)[-1:]
                if key(w.key) not in shared
            )
            return Fit.NO if any(own_work) else Fit.MAYBE
        first = next((word for word in self.words if key(word.key) in self.title), self.words[0])
        if begun := pattern("begins work").search(self.text[: first.start]):
            return Fit.NO if begun[1] and (self.title & shared or any(map(is_work, own))) else Fit.MAYBE
        return self._thing_or_work(own) if self.title & shared else Fit.YES

    def _thing_or_work(self, own: set[str]) -> Fit:
        """The best fit for a title that adds its `own` words to a project's."""
        keys = [word.key for word in self.words]
        bare = key(keys[0]) in self.title and not any(each in _news() or is_past(each) for each in keys)
        if not bare or any(word.gap.strip(" '’s") for word in self.words):
            return Fit.MAYBE if self._is_spoken_of_as_work(own) else Fit.YES
        # "Kitchen tiles" are more likely parts of a project than a project.
        head = [each for each in keys if key(each) in self.title][-1]
        return Fit.MAYBE if head.endswith("s") else Fit.NO

    def _is_spoken_of_as_work(self, own: set[str]) -> bool:
        """As in "garden shed is half built" and "marathon fundraising", but not "kitchen worktops came"."""
        said = [word.key for word in self.words if key(word.key) in own]
        done_to = own and self.title & _activity() - _stages()
        if done_to or any(is_work(each) or each.endswith("ing") for each in said):
            return True
        things = bool(said) and said[-1].endswith("s")
        return not things and pattern("whole work").search(self.text) is not None

    def _partial_fit(self, form: str) -> Grade:
        """The note has some words of the name. A word for the kind of work tells nothing alone."""
        work, subject = _work(), subject_of(form)
        wanted = set(subject)
        shared = wanted & self.keys
        telling = shared - work - labels_in(subject) - keys_of("grammar", "time")
        unsaid = set(filter(str.isalpha, wanted - shared - work))
        if not telling or (unsaid and has_cjk(subject[0])):
            return Grade(Fit.NO)
        if self._qualified(wanted):  # "bakery website" is not "Acme website", but may be "Website redesign"
            return Grade(Fit.NO if unsaid or not telling & self.title else Fit.MAYBE)
        in_title = bool(telling & self.title)
        if not in_title and not any(map(self._is_topic, telling)):
            # "Found the receipts for the tax return" is of "Tax return 2025".
            return (
                Grade(Fit.MAYBE if unsaid else Fit.YES, len(shared)) if self.shortens(form) else Grade(Fit.NO)
            )
        if self._begins_work(shared):
            return Grade(Fit.MAYBE if in_title and len(shared) > 2 * len(unsaid) else Fit.NO, len(shared))
        other_work = (self.title - wanted) & work - _stages()
        if not unsaid:  # "kitchen tiles came" is news of "Kitchen renovation", but "kitchen move" may not be
            clash = other_work and (wanted - self.title) & work
            return Grade(Fit.MAYBE if clash else Fit.YES, len(shared) + 2 * in_title)
        most = len(shared - work) > len(unsaid)
        return Grade(Fit.YES if most else self._fit_by_a_word(form, telling, other_work), len(shared))

    def _fit_by_a_word(self, form: str, telling: set[str], other_work: set[str]) -> Fit:
        """Half a name or less is enough if it is the head, and worth a question if it is rare."""
        nouns = [each for each in subject_of(form) if each.isalpha() and each not in _work()]
        head = next((each for each in reversed(nouns) if each not in _complement(form)), nouns[-1])
        if head in self.keys and self._is_topic(head):  # "the shed", for "Garden shed"
            return Fit.MAYBE if other_work or head in _anyones() else Fit.YES
        named = {key(word.key) for word in self.words if word.capital and not word.opens}
        owners = {key(word.key) for word in self.words if word.possessive}
        rare = (telling & named) - (owners & everyday()) | (telling - everyday())
        return Fit.MAYBE if rare & self.title else Fit.NO

    def _is_topic(self, wanted: str) -> bool:
        """Whether the first clause speaks of "the shed" or "Japan" as something known, and not in passing."""
        for at, word in enumerate(self.words[:12]):
            if at > 2 and (word.gap.strip(" '’s") or word.key in ("and", "but", "so", "then")):
                break
            before = key_before(self.words, at - (key_before(self.words, at) == "new"))
            known = word.capital or before in ("the", "my", "our")
            if key(word.key) == wanted and (
                known or (at == 0 and not (word.key.endswith("ing") and is_verb(word.key)))
            ):
                return True
        return False

    def _numbered_otherwise(self, wanted: set[str]) -> bool:
        theirs = labels_in(list(wanted)) - self.keys
        shapes = {re.sub(r"\d+", "0", label) for label in theirs}
        pairs = zip(self.content, self.content[1:], strict=False)
        beside = {each for pair in pairs if wanted & set(pair) for each in pair} - wanted
        return any(re.sub(r"\d+", "0", label) in shapes for label in labels_in(list(beside)))


def _sets_out(word: str) -> bool:
    return (base_verb(word) if word.endswith("ing") else word) in listed("verbs", "sets out")
