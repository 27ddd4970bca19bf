"""Finding the names of people in a note, however it was typed."""

import re
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet

from brain2d.language import cjk
from brain2d.language.lexicon import (
    URL,
    Word,
    fillers,
    has_cjk,
    is_verb,
    key_after,
    key_before,
    language,
    listed,
    split,
)
from brain2d.language.namesakes import titles
from brain2d.language.phrases import pattern

_LONGEST = 5
_ENOUGH = 2
_CLEAR = 3.5
_NATIONALITY = re.compile(r"\w{3}(?:ian|ese|ish)$")
_FOREIGN_VERB = re.compile(r"\w{3}(?:ei|[éí]|ment|mente|end|ndo)$")
_LABEL = re.compile(r"(\w+(?: \w+)?)(?: ?[:,(]| [-–—] | is |$)")
# These languages put an article, or "a", before a name.
_BEFORE_A_NAME = {"pt": ("o", "a", "do", "da"), "de": ("der", "die"), "es": ("a",)}


def _given(word: Word) -> bool:
    return word.key.partition("-")[0] in listed("names", "female", "male", "either")


def _also_a_word(word: Word) -> bool:
    return word.key in listed("names", "also a word")


def _ordinary(key: str) -> bool:
    forms = {key.removesuffix(ending) for ending in ("", "s", "ed", "ing", "ly")}
    return (
        any(form in listed("common") or form in listed("kin") for form in forms)
        or key in listed("grammar")
        or key in listed("names", "says", "introduces", "proper")
        or is_verb(key)
        or ("-" in key and all(map(_ordinary, key.split("-"))))
    )


def _spelt_like_a_name(word: Word) -> bool:
    elided = re.match("[cjlmnst]'|qu'", word.key) and not word.text[2:3].isupper()
    return not (elided or has_cjk(word.key) or re.search(r"[\d&]", word.key)) and len(word.key) < 30


def _owner(word: Word) -> Word:
    """The name in "Uwes Hund" or "dads knee", where the possessive has no apostrophe."""
    known = listed("names", "female", "male", "either", "family name")
    if word.key.endswith("s") and word.key[:-1] in known and word.key not in listed("names"):
        return word._replace(text=word.text[:-1], key=word.key[:-1], possessive=True)
    return word


class _Reading:
    """A note's words, and how far its capitals can be trusted."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.small = fillers(words)
        self.language = language(words)
        inner = [word for word in words if not word.opens and len(word.text) > 1]
        shouted = len(inner) > 3 and all(word.capital for word in inner if word.text.isalpha())
        self.capitals_tell = self.language != "de" and not shouted
        self.careless = shouted or not any(word.text.istitle() for word in inner)

    def joined(self, at: int) -> bool:
        """Whether that word follows the one before with nothing between that would end a name."""
        if not 0 < at < len(self.words):
            return False
        before, gap = self.words[at - 1], self.words[at].gap
        if gap in (".", ". "):
            short = (
                before.key in titles()
                and len(before.key) <= 4
                and before.key not in listed("names", "family title")
            )
            after = self.words[at]
            return (
                short
                or before.key == "st"
                or (len(before.key) == 1 and after.capital and not _ordinary(after.key))
            )
        return gap == " " and not before.possessive

    def starts(self, at: int) -> bool:
        word = self.words[at]
        if not _spelt_like_a_name(word):
            return False
        if _given(word) or _also_a_word(word):
            return word.key not in self.small or word.capital or self.language == "en"
        if len(word.key) < 2 or word.key in self.small or word.key in listed("grammar", "time"):
            return False
        if word.key in listed("names", "proper"):
            return False
        return not _ordinary(word.key) or (word.text.istitle() and not word.opens and self.capitals_tell)

    def continues(self, at: int) -> bool:
        """Whether that word is one more of the name that stands before it."""
        if not self.joined(at) or not _spelt_like_a_name(word := self.words[at]):
            return False
        if len(word.key) == 1:
            # An initial, unless it is "I" or short for "with".
            return word.key != "i" and (word.capital or word.key not in self.small | {"w", "x", "v", "n"})
        if word.key in listed("grammar", "time") or (word.key in self.small and not word.text.istitle()):
            return False
        if word.text.istitle() or (word.capital and not word.text.isupper()):
            return self.capitals_tell or word.key in listed("names", "surname") or not _ordinary(word.key)
        if (
            self.words[at - 1].capital
            and not word.capital
            and not (self.careless and self.words[at - 1].opens)
        ):
            return False
        if word.key in listed("names", "surname"):
            return True
        if word.text.isupper() and len(word.key) < 4:
            return word.key in listed("names", "suffix")
        if _ordinary(word.key) or word.key in listed("names", "place") or word.key.endswith(("ing", "ed")):
            return False
        # An unknown word in lower case is a surname only if the sentence's verb is still to come.
        after = self.words[at + 1] if at + 1 < len(self.words) else None
        if word.possessive or after is None or after.gap != " ":
            return not word.key.endswith("s") or _given(word)
        return after.key in listed("names", "says") or (after.key in ("from", "at") and word.key[-1] != "s")

    def run(self, at: int) -> int:
        """Where the name that starts at that word ends; at the same place if none starts there."""
        words, end = self.words, at
        while words[end].key in titles() and self.joined(end + 1) and end - at < 2:
            end += 1
        if end > at and not (self.starts(end) or (words[end].text.istitle() and self.continues(end))):
            end = at
        whole_name = words[at].key in listed("names", "family name")
        if end > at and whole_name and not (words[end].capital or _given(words[end]) or self.continues(end)):
            end = at
        if end == at and words[at].key in listed("names", "family name"):
            return at + 1
        if end == at and (words[at].key in titles() or not self.starts(at)):
            return at
        end += 1
        while end - at < _LONGEST:
            particles = end
            while self.joined(particles) and words[particles].key in listed("names", "particle"):
                particles += 1
            if particles > end and self._takes_particle(end, particles):
                end = particles + 1
            elif self.continues(end):
                end += 1
            else:
                break
        return end

    def _takes_particle(self, start: int, surname: int) -> bool:
        if not self.joined(surname):
            return False
        word = self.words[surname]
        if (
            word.key in listed("names", "surname")
            or self.words[start].key in ("von", "bin", "ibn")
            or (surname - start > 1 and self.words[start].key == "van")
        ):
            return True
        # In Spanish "Ana de Contabilidad" says where she works.
        if self.words[start].key in self.small or word.key in listed("names", "place"):
            return False
        return word.capital or not _ordinary(word.key)

    def score(self, start: int, end: int, prefixed: bool) -> float:
        """How surely those words name a person: by the words themselves, and by those around them."""
        words, first = self.words, self.words[start]
        before = words[start - 1].key if start and first.gap.strip(" /") == "" else ""
        lead = " ".join(word.key for word in words[max(0, start - 2) : start])
        after = key_after(words, end - 1)
        acts = (
            words[end - 1].possessive
            or after in listed("names", "says")
            or (is_verb(after) and after[-1] in "sd")
        )
        met = before in listed("names", "introduces") or pattern("meeting").search(lead) is not None
        set_off = 0 < start < 9 and ("," in first.gap or (before == "is" and first.capital)) and not after
        capital = first.text.istitle() and not first.opens and self.capitals_tell
        score = 1.5 * (acts + capital + (met or set_off or before in listed("kin")))
        score += 2 * bool(pattern("naming").search(lead))
        if end == start + 1 and first.key in listed("names", "family name"):
            # Only the owner's own mum is "Mum", and "school mum Petra" is Petra.
            others = before in ("his", "her", "their", "a", "the", "su", "sa") or (
                start and words[start - 1].possessive
            )
            return 0 if others else score + 2.5 - 3 * (after in listed("names", "female", "male")) - start / 4
        elsewhere = start > 0 and not (acts or met) and pattern("going").search(lead) is not None
        score += self._likeness(start, end, elsewhere) + (
            end > start + 1 and words[end - 1].capital and self.capitals_tell
        )
        if start == 0:
            verb = not _given(first) and self.language != "en" and _FOREIGN_VERB.search(first.text)
            described = after in ("", "from", "at", "in") or first.capital
            return score - 0.5 if verb else score + 1.5 + 2 * prefixed + 0.5 * described
        if before in _BEFORE_A_NAME.get(self.language, ()):
            return score + 1.5 * (start == 1)
        if start > 1 and before in ("de", "von") and words[start - 2].key in listed("kin", "family"):
            return score + 1.5
        excused = met or (before in ("from", "that", "our") and (capital or acts or _given(first)))
        return score - 2.5 * (before in listed("names", "before a thing") and not excused)

    def _likeness(self, start: int, end: int, elsewhere: bool) -> float:
        """How much the first word is like a name. `elsewhere` says that a place would stand there."""
        first = self.words[start]
        if first.key in titles() and end - start > 1:
            return 4
        if _given(first):
            return 3.5
        if _also_a_word(first):
            verb = first.opens and key_after(self.words, end - 1) in listed("names", "after a verb")
            if verb or first.text == "guy":
                return -4
            return 1 + (first.capital and not first.opens) + (start == 0)
        initials = first.text.isupper() and not self.careless
        nation = _NATIONALITY.search(first.key) and key_before(self.words, start) not in listed(
            "names", "introduces"
        )
        if elsewhere or initials or first.key in listed("names", "place") or (start and nation):
            return -1.5
        return 0.5 * (not _ordinary(first.key)) - 1.5 * (not first.capital and not self.careless)

    def candidates(self, prefixed: bool) -> Iterator[tuple[int, int, float]]:
        at = 0
        while at < len(self.words):
            end = self.run(at)
            if end > at:
                score = self.score(at, end, prefixed)
                if score > 0 and not (end > at + 1 and self._runs_into_name(at)):
                    yield at, end, score
                    at = end - 1
            at += 1

    def _runs_into_name(self, at: int) -> bool:
        """As in "Texted Sarah", where the capital is only the sentence's."""
        word, following = self.words[at], self.words[at + 1]
        known = _given(word) or word.key in titles() or _also_a_word(word)
        wordlike = word.key.endswith(("ed", "ing", "ly")) or self.language != "en"
        surely = following.key in titles() or _FOREIGN_VERB.search(word.text) is not None
        return not known and word.opens and (surely or (wordlike and _given(following)))


def _written(words: Sequence[Word]) -> str:
    """The name as a person would write it, with the capitals that a hasty note left out."""
    parts = []
    for at, word in enumerate(words):
        part = word.text
        if part.islower() or (part.isupper() and len(part) > 2 and word.key not in listed("names", "suffix")):
            if 0 < at < len(words) - 1 and word.key in listed("names", "particle"):
                part = part.lower()
            else:
                part = re.sub("^Mc(.)", lambda match: f"Mc{match[1].upper()}", part.title())
        parts.append(("" if not at else ". " if "." in word.gap else " ") + part)
    return "".join(parts)


def subject(text: str, prefixed: bool = False) -> str | None:
    """The name of the person whom a note is about: the first that is clearly one."""
    text = URL.sub(lambda match: "/" * len(match[0]), text)
    if has_cjk(text) and (name := cjk.subject(text, prefixed)):
        return name
    words = split(text)[:80]
    if words and key_after(words, 0) not in listed("names", "says"):
        words[0] = _owner(words[0])
    # After "my sister" a capital is likelier to be a place or a firm than her name.
    unnamed = (
        any(word.key in listed("kin", "family", "home", "service") for word in words[:3]) and not prefixed
    )
    found = [
        each for each in _Reading(words).candidates(prefixed) if each[2] >= _ENOUGH + unnamed * (each[0] > 3)
    ]
    if prefixed and not found and (label := _LABEL.match(text)):
        named = split(label[1])
        if named and not any(w.key in listed("grammar", "en") or w.key in listed("kin") for w in named):
            return _written(named)
    if not found:
        return None
    best = max(score for _, _, score in found)
    start, end, _ = next(each for each in found if each[2] >= min(best, _CLEAR))
    if words[end - 1].possessive and key_after(words, end - 1) in listed("kin") - {"son", "daughter"}:
        # "Marta's sister Ola is a vet" is about Ola. News of a child is kept with the parent.
        start, end = next((each[:2] for each in found if each[0] == end + 1), (start, end))
    return _written(words[start:end])


def known_subject(text: str) -> str | None:
    """As `subject`, but only a name that could not be a firm's or a product's: "Nadia", "Dr Patel", "Mum"."""
    name = subject(text)
    words = split(name or "")
    if not words or words[0].key in listed("grammar", "time"):
        return None
    first = words[0]
    known = _given(first) or _also_a_word(first) or first.key in titles() | listed("names", "family name")
    return name if known else None


def stands_for(pronoun: str, name: str, before: str) -> bool:
    """Whether "him" or "her" can only be that person, going by the text `before` it."""
    wrong = {"him": ("female", "female title"), "her": ("male", "male title")}.get(pronoun.lower())
    own, said = [word.key for word in split(name)], split(before)
    if not wrong or own[0] in listed("names", *wrong) or own[0] not in {word.key for word in said}:
        return False
    others = (word for word in said if word.key not in own)
    return not any(
        _given(word)
        or word.key in listed("kin")
        or (word.capital and not word.opens and not _ordinary(word.key))
        for word in others
    )


def mentioned(
    words: Sequence[Word], known: AbstractSet[str], whole: AbstractSet[tuple[str, ...]]
) -> Iterator[Sequence[Word]]:
    """Each name that has a `known` part, or is one of the `whole` ones, and is surely used as a name."""
    reading = _Reading(words)
    at = 0
    while at < len(words):
        word = words[at]
        end = reading.run(at) if word.key in known or word.key in titles() or _given(word) else at
        for size in range(2, _LONGEST + 1):
            run = words[at : at + size]
            if (
                word.key in known
                and tuple(w.key for w in run) in whole
                and all(w.gap == " " for w in run[1:])
            ):
                end = max(end, at + len(run))
        if end == at and word.key in known and word.text.istitle() and not word.opens:
            end = at + 1
        if end > at and _used_as_name(reading, at, end):
            yield words[at:end]
        at = max(end, at + 1)


def _used_as_name(reading: _Reading, start: int, end: int) -> bool:
    words, first = reading.words, reading.words[start]
    before = words[start - 1] if reading.joined(start) else None
    if first.key in listed("names", "family name") and end == start + 1:
        return reading.score(start, end, False) != 0
    if before and before.text.istitle() and not (before.opens and _ordinary(before.key)):
        return not reading.capitals_tell and _ordinary(before.key)
    if _given(first) or first.key in titles() or (end > start + 1 and words[end - 1].capital):
        return True
    if first.key in ("may", "april", "june", "august"):
        dated = any(w.key[0].isdigit() for w in words[max(0, start - 1) : end + 1])
        if dated or (before and before.key not in listed("names", "introduces")):
            return False
    if not _also_a_word(first) and not _ordinary(first.key):
        return True
    if not first.capital:
        return end > start + 1 and not all(_ordinary(w.key) or _also_a_word(w) for w in words[start:end])
    return (
        not first.opens
        or first.possessive
        or (reading.joined(end) and words[end].key in listed("names", "says"))
    )


def is_another(name: str, text: str) -> bool:
    """Whether the note says that this is not the person of that name whom the owner knows already."""
    other = r"an? \w+ (?:called|named)|another|different|other|second|otr[oa]|autre|outr[oa]|andere[rn]?"
    return re.search(rf"(?i)\b(?:{other}) {re.escape(name)}\b", text) is not None
