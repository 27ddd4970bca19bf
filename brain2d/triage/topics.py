"""What a text is about: its tags and its library category."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from brain2d.language import cjk, names, slips
from brain2d.language.lexicon import (
    Word,
    base_verb,
    has_cjk,
    key_after,
    key_before,
    language,
    listed,
    opening,
    rows,
    split,
    stem,
)
from brain2d.language.namesakes import titles
from brain2d.language.nounphrases import FOREIGN_VERB
from brain2d.language.terms import terms
from brain2d.markdown import links
from brain2d.vault import privacy
from brain2d.vault.slugs import slug

_READ = 12_000
CATEGORIES = (
    "work-career",
    "learning-tech",
    "health-fitness",
    "entertainment",
    "ideas-projects",
    "uncategorized",
)
_TAG = re.compile(r"(?=.*[^\d_/-])\w[\w/-]{0,39}")
_HASHTAG = re.compile(r"(?<!\S)#(\w[\w/-]*)")
_NO_NOUN = re.compile(r"(?:ly|iest|ful|ous|less|(?<!e)(?<!sh)ed)$")
_BEFORE_NOUN = frozenset(("a", "an", "the", "my", "our", "his", "her", "their", "of", "for", "about", "new"))


def _singular(key: str) -> str:
    return key[:-1] if len(key) > 3 and key.endswith("s") and not key.endswith("ss") else key


@cache
def _signs() -> dict[str, tuple[str, str]]:
    """The topic and the category that each word is a sign of."""
    found: dict[str, tuple[str, str]] = {}
    for heading in CATEGORIES:
        for row in rows("topics")[heading]:
            found |= {_singular(word): (row[0], heading) for word in row if word not in found}
    return found


def _topics(text: str, words: Sequence[Word]) -> dict[tuple[str, str], float]:
    """Evidence for each topic. Many different signs count for more than one sign many times."""
    counts = Counter(_singular(word.key) for at, word in enumerate(words) if not _is_false_sign(words, at))
    if has_cjk(text):
        counts.update({sign: text.count(sign) for sign in _signs() if has_cjk(sign) and sign in text})
    headline = {_singular(word.key) for word in words[:12]}
    found: dict[tuple[str, str], float] = defaultdict(float)
    for key, count in counts.items():
        if key in _signs():
            found[_signs()[key]] += count**0.5 + 0.25 * (key in headline)
    # A long text touches on many things in passing.
    least = max(1 + min(len(words) / 200, 2) * (len(words) > 50), max(found.values(), default=0) / 3)
    return {topic: weight for topic, weight in found.items() if weight >= least}


def _is_false_sign(words: Sequence[Word], at: int) -> bool:
    """As in "book a table" and "of course", or the English "chat" that is a French cat."""
    key, before = words[at].key, words[at - 1].key if at else ""
    if key in ("book", "work", "study", "draft", "running", "code"):
        return before not in _BEFORE_NOUN and before not in ("at", "from", "this", "good", "great")
    if key in ("chat", "son", "roman", "ai", "mot", "bill", "art"):
        return not (words[at].text.isupper() or before in _BEFORE_NOUN | {"le", "mon"}) or (
            key == "chat" and before in _BEFORE_NOUN
        )
    return (before, key) in (("of", "course"), ("rubber", "band")) or key == "sale"


@cache
def _unwanted() -> frozenset[str]:
    people = listed("names") - listed("names", "place", "proper", "also a word") | listed("kin", "someone")
    return (
        people
        | listed("grammar", "time")
        | listed("topics", "vague", "hollow")
        | listed("projects", "state", "unit", "number")
    )


def _nouniness(words: Sequence[Word], at: int, code: str) -> float:
    """From 0 for a word that is surely no noun to 1, as far as its place and its ending show."""
    word = words[at]
    key, before, following = word.key, key_before(words, at), key_after(words, at)
    introduced = before in _BEFORE_NOUN | {"de", "l", "du", "do"} or before in listed("grammar", "article")
    if key in listed("names", "also a word"):
        return introduced and not word.capital
    if _singular(key) in _signs() and not _is_false_sign(words, at):
        return 1 if at or key not in listed("verbs", "english") else 0.2
    acts = word.possessive or following in listed("names", "says")
    if acts and word.capital and key not in listed("common"):
        return 0.3
    if code == "de" and any(each.capital for each in words[1:12]):
        return word.capital
    if code != "en":
        return 1 if introduced else 0 if FOREIGN_VERB.match(word.text) else 0.5
    return _english_nouniness(words, at, introduced)


def _english_nouniness(words: Sequence[Word], at: int, introduced: bool) -> float:
    word = words[at]
    key, before, following = word.key, key_before(words, at), key_after(words, at)
    if _NO_NOUN.search(key):
        return 0
    if introduced or (word.capital and not word.opens):
        return 1
    verbal = before in listed("grammar", "before a verb") or following in listed("grammar", "article")
    if verbal or _is_false_sign(words, at):
        return 0
    if base_verb(key) or key.endswith("ing"):
        # In "mail rent" the second word is the thing.
        return 0.5 * (base_verb(before) is not None and not following and key in listed("verbs", "english"))
    return 0.8 if at or not following or key not in listed("common") else 0.5


def _is_surname(words: Sequence[Word], at: int) -> bool:
    """A capital after a first name, an initial or a title."""
    if at > 1 and key_before(words, at) in listed("names", "particle") - {"de", "do", "da", "la", "el"}:
        return words[at].capital
    before = words[at - 1] if at and words[at].gap in (" ", ". ") else None
    if not before or not words[at].capital or not before.capital or before.possessive:
        return False
    if words[at].gap == ". ":
        return before.key in titles() or len(before.key) == 1
    return before.key in titles() | listed("names", "female", "male", "either", "also a word")


def _could_be_tag(key: str) -> bool:
    return len(key) > 2 and key not in _unwanted() and not key[0].isdigit() and not has_cjk(key)


def _is_a_slip(word: Word) -> bool:
    named = word.capital and not word.opens
    return not named and _singular(word.key) not in _signs() and slips.is_misspelt(word.key)


def _weight(key: str, head: bool) -> float:
    weight = 1 + 0.6 * (_singular(key) in _signs()) + 0.2 * head + min(len(key), 9) / 30
    return weight + (0.3 * (key not in listed("common")) + 0.3 * (key in listed("names", "place", "proper")))


def _keywords(text: str, words: Sequence[Word]) -> dict[str, float]:
    """The text's own nouns, each with a weight."""
    code = language(words)
    small = listed("grammar", code)
    counts = Counter(word.key for word in words)
    surnames = {word.key for at, word in enumerate(words) if _is_surname(words, at)}
    surnames.update(terms(names.known_subject(opening(text)) or ""))
    spelling: dict[str, str] = {}
    found: dict[str, float] = defaultdict(float)
    for at, word in enumerate(words):
        key = word.key
        if key in small or key in surnames or not _could_be_tag(key):
            continue
        if code == "en" and counts[key] == 1 and _is_a_slip(word):
            continue
        if noun := _nouniness(words, at, code):
            head = at + 1 == len(words) or words[at + 1].gap != " " or words[at + 1].key in small
            spelt = spelling.setdefault(_singular(key), word.text.lower())
            found[spelt] += noun * _weight(key, head) * (1.5 if at < 12 else 1)
    return found


def _own_tags(text: str, words: Sequence[Word]) -> dict[str, float]:
    """The text's nouns and its three main topics, on one scale."""
    topics = sorted(_topics(text, words).items(), key=lambda item: -item[1])
    keywords = _keywords(text, words)
    if has_cjk(text):
        for noun in (*cjk.nouns(text), *(sign for sign in _signs() if has_cjk(sign) and sign in text)):
            keywords[noun] = keywords.get(noun, 0) + (1 + len(noun) / 10)
    top = max(keywords.values(), default=1)
    scores = {word: 2 * weight / top for word, weight in keywords.items()}
    for rank, ((topic, _), weight) in enumerate(topics[:3]):
        scores[topic] = (3, 1.9 if weight >= 2 else 1.2, 1)[rank]
    return scores


def tags(text: str, known_like: Callable[[list[str]], list[str]] = lambda _: []) -> list[str]:
    """Up to three tags: the note's own #tags, then those of the vault that fit, its topics and its nouns."""
    text = links.ADDRESS.sub(" ", opening(text, _READ))
    scores = _own_tags(text, split(text))
    roots = {stem(term): score for tag, score in scores.items() for term in terms(tag)[:1]}
    sequence = f" {' '.join(stem(term) for term in terms(text))} "
    for tag in known_like([*roots, *sequence.split()]):
        parts = [stem(term) for term in terms(tag.rpartition("/")[2])]
        if len(parts) == 1 and roots.get(parts[0], 0) > 0.5:
            scores[tag.lower()] = roots[parts[0]] + 3
        elif len(parts) > 1 and f" {' '.join(parts)} " in sequence:
            scores[tag.lower()] = 5
    scores = {tag: score for tag, score in scores.items() if not privacy.is_tag(tag)}
    scores |= dict.fromkeys((tag.lower() for tag in _HASHTAG.findall(text)), 9)
    chosen: list[str] = []
    covered: set[str] = set()
    for tag in sorted(filter(_TAG.fullmatch, scores), key=lambda tag: -scores[tag]):
        parts = [stem(term) for term in terms(tag)]
        if not covered.issuperset(parts) and (len(chosen) < 2 or scores[tag] >= 1.3):
            chosen.append(tag)
            covered.update(parts)
    return chosen[:3]


def tidied(given: Iterable[str]) -> tuple[str, ...]:
    """Up to three of a model's tags. Obsidian takes none that is only digits."""
    slugs = (
        slug(tag) for tag in given if len(tag) <= 30 and any(map(str.isalpha, links.ADDRESS.sub("", tag)))
    )
    return tuple(dict.fromkeys(slugs))[:3]


def category(text: str, extra: Sequence[str] = ()) -> str:
    """The library category with most evidence. One of the owner's wins if the text is about what it names."""
    text = links.ADDRESS.sub(" ", opening(text, _READ))
    words = split(text)
    topics = _topics(text, words)
    scores: dict[str, float] = defaultdict(float)
    for (_, heading), weight in topics.items():
        # The topics that have no category only count against the others, and not by their sum.
        scores[heading] = (
            max(scores[heading], weight * 0.7) if heading == "uncategorized" else scores[heading] + weight
        )
    counts = Counter(map(stem, terms(text)))
    for name in extra:
        parts = [part for part in terms(name) if part not in listed("grammar", "en")]
        meant = {_signs()[_singular(part)][0] for part in parts if _singular(part) in _signs()}
        said = sum(counts[stem(part)] ** 0.5 for part in parts)
        weight = sum(
            weight
            for (topic, _), weight in topics.items()
            if topic in parts or (topic in meant and _is_broad(parts))
        )
        scores[name] = 1.5 * (weight + said * (said >= 1 + len(words) // 500))
    return max(scores, key=lambda name: scores[name]) if any(scores.values()) else "uncategorized"


def _is_broad(parts: Sequence[str]) -> bool:
    """The name "recipes" takes in all of cooking, but "chess" not all games."""
    return any(_singular(part) in listed("topics", "broad") for part in parts)
