"""What one source speaks of: its noun phrases, each with the sentences that say most about it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from brain2d import markdown
from brain2d.language import cjk, extracts, lexicon, passages
from brain2d.language.lexicon import Word, key_after, key_before, listed
from brain2d.language.terms import terms
from brain2d.markdown import blocks
from brain2d.markdown.links import ADDRESS
from brain2d.text import one_line
from brain2d.wiki import names

PASSING, ABOUT, DEVOTED = 1, 2, 3

_BRIEF = 60  # words: a note that is quoted whole
_SUBSTANTIAL = 120  # words of prose
_MOST_TOPICS = 8
_EARLY = 8  # words into a sentence
_LEADS = frozenset(("of", "for", "about", "on", "in", "with", "from", "into", "at", "by", "de", "l", "du"))
_LINKS = frozenset(("is", "are", "was", "were", "has", "have", "can", "will", "needs", "should", "must"))
_DESCRIBES = re.compile(r"(?:al|ic|ar|ate|[ae]nt|ing|ive|ary)$")
_QUALITY = re.compile(
    r".{3,}(?:ful|ous|less|able|ible|ical|tive|sive|iest|[^piae]ly|tely|vely|rely|sely|kely)"
)


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    weight: int
    noun: bool  # its place in a sentence showed it to be one
    proper: bool
    sentences: list[str]


class _Phrase(NamedTuple):
    name: str
    noun: bool
    capital: bool | None  # None where a capital says nothing
    leads: bool
    early: bool


@dataclass
class _Tally:
    spellings: Counter[str] = field(default_factory=Counter)
    sentences: list[int] = field(default_factory=list)
    early: list[int] = field(default_factory=list)  # those that come to it soon
    nouns: int = 0
    capitals: int = 0
    lower: int = 0
    leads: bool = False  # it opens a sentence, as a subject does


@cache
def _generic() -> frozenset[str]:
    lines = Path(__file__).with_name("generic.txt").read_text("utf-8").splitlines()[1:]
    return frozenset(names.singular(word) for line in lines for word in line.split())


@cache
def _empty(code: str) -> frozenset[str]:
    """Words that are no part of a topic's name."""
    return (
        listed("grammar", code, "time")
        | listed("topics", "vague", "hollow", "reminding")
        | listed("projects", "state", "unit", "number", "empty")
        | listed("names", "says", "title")
    )


def is_everyday(key: str) -> bool:
    return key in listed("common") or f"{key}s" in listed("common")


@cache
def _subjects() -> frozenset[str]:
    fields = ("work-career", "learning-tech", "health-fitness", "entertainment", "uncategorized")
    return frozenset(map(names.singular, listed("topics", *fields)))


def is_subject(key: str) -> bool:
    """Whether an everyday word is known to name a field, as "guitar" and "sleep" do."""
    return key in _subjects()


def telling_words(text: str) -> set[str]:
    return extracts.topics(" ".join(word for word in terms(text) if word not in _empty("en")))


def is_specific(key: str) -> bool:
    """Whether a phrase could be of few things: it is an unusual word, or words that narrow each other."""
    words = [word for word in key.split() if word not in _generic()]
    return bool(words) and (" " in key or not is_everyday(key))


def of(text: str, title: str = "") -> dict[str, Mention]:
    """By the key of each phrase."""
    if passages.size(text[:5000]) <= _BRIEF:
        return _of_brief(text[:5000])
    if text.islower():  # a capital is what shows where a sentence starts
        text = re.sub(r"(?<!\.\w) ?([.!?]\s++)([a-z])", lambda found: found[1] + found[2].upper(), text)
    sentences = [sentence for sentence in passages.read(text).sentences if _stands_alone(sentence.text)]
    code = lexicon.language(lexicon.split(" ".join(sentence.text for sentence in sentences[:30])))
    tallies = _tally([sentence.text for sentence in sentences], code)
    length = sum(passages.size(sentence.text) for sentence in sentences)
    headline = f" {names.key(title)} "
    ranked, absorbed = _ranked(tallies, headline, 2 + length // 1500)
    found: dict[str, Mention] = {}
    for rank, key in enumerate(ranked):
        tally = tallies[key]
        weight = _weight(rank, len(tally.sentences), f" {key} " in headline, len(sentences), length)
        numbers = tally.early if weight == PASSING else tally.sentences
        # Alone on a page, a sentence can lean on none before it.
        told, points = extracts.from_prose(
            [replace(sentences[at], follows=False) for at in numbers[:30]], key
        )
        if chosen := [*told, *points][: (0, 1, 2, 5)[weight]]:
            found[key] = _mention(tally, min(weight, ABOUT) if len(chosen) < 3 else weight, chosen)
    for key, longer in absorbed.items():
        if longer in found and found[longer].weight > PASSING:
            found[key] = Mention(_name(tallies[key]), PASSING, False, False, found[longer].sentences[:1])
    return found


def _weight(rank: int, count: int, titled: bool, sentences: int, length: int) -> int:
    """Of a topic that is in `count` of a text's `sentences`, which have `length` words in all."""
    if rank == 0 and length >= _SUBSTANTIAL and count >= (3 if titled else max(5, sentences / 4)):
        return DEVOTED
    return ABOUT if (titled and count > 1) or (rank < 2 and count > 2) else PASSING


def _stands_alone(sentence: str) -> bool:
    first = sentence.partition(" ")[0]
    fragment = first in listed("grammar", "en") and not sentence.endswith(".")
    return passages.size(sentence) >= 6 and not (fragment or first[0] in "_-" or sentence[-1] in "?:？：")


def _ranked(tallies: dict[str, _Tally], headline: str, least: int) -> tuple[list[str], dict[str, str]]:
    """A long text's topics, best first; and phrases such as "tuning" that are mostly part of a longer one."""

    def score(key: str) -> float:
        rare = 1.5 if is_specific(key) or _is_proper(tallies[key]) else 1
        return len(tallies[key].sentences) * rare * (2 if f" {key} " in headline else 1)

    keys = [
        key
        for key, tally in tallies.items()
        if tally.nouns >= len(tally.sentences) / 4
        and len(tally.sentences) >= (1 if f" {key} " in headline else least)
    ]
    keys = sorted(keys, key=lambda key: (-score(key), -len(key)))[: 3 * _MOST_TOPICS]
    absorbed = {
        key: longer
        for key in keys
        for longer in keys
        if key != longer
        and f" {key} " in f" {longer} "
        and len(tallies[longer].sentences) >= 0.6 * len(tallies[key].sentences)
    }
    return [key for key in keys if key not in absorbed][:_MOST_TOPICS], absorbed


def _of_brief(text: str) -> dict[str, Mention]:
    """Each paragraph is quoted whole."""
    rows = markdown.plain(markdown.without_embeds(text)).split("\n")
    code = {number for block in blocks.fences(rows) for number in block}
    text = "\n".join("" if at in code or re.match("#+ ", row) else row for at, row in enumerate(rows))
    joined = (" ".join(row.lstrip(">-*+ \t") for row in part.split("\n")) for part in text.split("\n\n"))
    cleaned = (one_line(ADDRESS.sub("", passages.plain(part)), 500) for part in joined)
    parts = [part for part in cleaned if passages.size(part) >= 3 and part[-1] != ":"]
    found = {}
    for key, tally in _tally(parts, lexicon.language(lexicon.split(" ".join(parts)))).items():
        # Far into a rambling note, an everyday word is only scenery.
        if numbers := tally.sentences if is_specific(key) or _is_proper(tally) else tally.early:
            found[key] = _mention(tally, ABOUT if tally.leads else PASSING, [parts[numbers[0]]])
    return found


def _mention(tally: _Tally, weight: int, sentences: list[str]) -> Mention:
    return Mention(_name(tally), weight, tally.nouns > 0, _is_proper(tally), sentences)


def _name(tally: _Tally) -> str:
    def rank(name: str) -> tuple[bool, bool, int]:
        own_capitals = not name[1:].islower() and not name.istitle() and not name.isupper()  # as in "macOS"
        return (
            own_capitals and " " not in name,
            name.islower() and not _is_proper(tally),
            tally.spellings[name],
        )

    return max(tally.spellings, key=rank)


def _is_proper(tally: _Tally) -> bool:
    return tally.capitals > tally.lower


def _tally(sentences: Sequence[str], code: str) -> dict[str, _Tally]:
    found: dict[str, _Tally] = defaultdict(_Tally)
    for number, sentence in enumerate(sentences):
        for phrase in _phrases(sentence, code):
            tally = found[names.key(phrase.name)]
            tally.spellings[phrase.name] += 1
            tally.sentences += [number] * (number not in tally.sentences[-1:])
            tally.early += [number] * (phrase.early and number not in tally.early[-1:])
            tally.nouns += phrase.noun
            tally.capitals += phrase.capital is True and code != "de"
            tally.lower += phrase.capital is False
            tally.leads |= phrase.leads
    return {key: tally for key, tally in found.items() if key}


def _phrases(sentence: str, code: str) -> Iterator[_Phrase]:
    if lexicon.has_cjk(sentence):
        yield from (
            _Phrase(noun, True, None, sentence.startswith(noun), True) for noun in cjk.nouns(sentence)
        )
    words = lexicon.split(sentence)
    for start, end in _runs(words, code):
        for first in range(start, end):
            for last in range(first + 1, min(first + 3, end) + 1):
                phrase = words[first:last]
                capital = all(not word.text.islower() for word in phrase)
                if not _may_name(phrase, capital):
                    continue
                telling = not phrase[0].opens or len(phrase) > 1 or not phrase[0].text[1:].islower()
                heads, subject = _role(words, start, end, first, last)
                yield _Phrase(
                    sentence[phrase[0].start : phrase[-1].end],
                    noun=heads or (capital and telling) or subject,
                    capital=capital if telling else None,
                    leads=subject,
                    early=first < _EARLY or len(words) <= 2 * _EARLY,
                )


def _role(words: Sequence[Word], start: int, end: int, first: int, last: int) -> tuple[bool, bool]:
    """Whether `first:last` heads the run `start:end`, and whether it is the sentence's subject."""
    before, head = key_before(words, start), words[last - 1].key
    article = before in listed("grammar", "article")
    introduced = article or before in _LEADS or words[start - 1].possessive
    introduced |= lexicon.is_verb(before) and not lexicon.is_verb(words[end - 1].key)  # an object
    leads = start == 0 or (start == 1 and article)
    # A plural seldom describes the word after it.
    ends = last == end or (first == start and names.singular(head) != head)
    linked = key_after(words, last - 1) in _LINKS
    # In "solar panels" the first word only describes, and in "sourdough recipes" it is a thing.
    opens = first == start and (ends or not _DESCRIBES.search(head))
    return ends and (introduced or linked), leads and (opens or (last == end and (linked or start == 1)))


def _may_name(phrase: Sequence[Word], capital: bool) -> bool:
    head = phrase[-1].key
    if len(phrase) == 1 and (len(head) < 3 - phrase[0].text.isupper() or names.singular(head) in _generic()):
        return False
    given = listed("names", "female", "male", "either", "family name", "surname")
    if any(word.key in given for word in phrase) and not (capital and len(phrase) > 1):
        return False
    return (capital and not phrase[-1].opens) or not (_QUALITY.fullmatch(head) or lexicon.is_past(head))


def _runs(words: Sequence[Word], code: str) -> Iterator[tuple[int, int]]:
    """Stretches of words, with only spaces between, that could all be part of a noun phrase."""
    start = 0
    for at, word in enumerate(words):
        fits = _is_nominal(words, at, code)
        if not fits or word.gap != " " or words[at - 1].possessive:
            if start < at:
                yield start, at
            start = at + (not fits)
    if start < len(words):
        yield start, len(words)


def _is_nominal(words: Sequence[Word], at: int, code: str) -> bool:
    word, key = words[at], words[at].key
    if key in _empty(code) or key[0].isdigit() or "'" in key or len(key) < 2 or lexicon.has_cjk(key):
        return False
    if names.singular(key) in listed("grammar", "time") or re.fullmatch(r"[qhv]\d", key):
        return False
    gaps = (word.gap[-1:], *(following.gap for following in words[at + 1 : at + 2]))
    if len(key) > 30 or any(gap in ("_", "/", ".", "@", "\\") for gap in gaps):  # of an identifier or a path
        return False
    if code == "de":
        return word.capital
    if code != "en" or (word.capital and not word.opens):
        return True
    return _is_english_nominal(word, key_before(words, at), key_after(words, at))


def _is_english_nominal(word: Word, before: str, after: str) -> bool:
    """Whether its neighbours show it to be neither a verb nor an adverb."""
    key = word.key
    if before in listed("grammar", "article"):
        return True
    if key.endswith("ed") and not lexicon.is_verb(key) and (word.opens or lexicon.is_verb(before)):
        return bool(after) and after not in _empty("en")  # "spaced repetition"
    if lexicon.is_past(key) or (key.endswith("ly") and _QUALITY.fullmatch(key)):
        return False
    if before in listed("grammar", "before a verb") and (before != "to" or lexicon.is_verb(key)):
        return False
    if after in listed("grammar", "article") or after in ("it", "them", "you", "me", "us", "him"):
        return False
    verb = lexicon.base_verb(key)
    # "Meal planning" and "tomato plants" end in a noun; "Ana plants tomatoes" has a verb.
    return not verb or not after or after in _LINKS or after in _LEADS
