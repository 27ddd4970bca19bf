"""Whether two wordings are of one title, one idea or one task."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from brain2d.entry import Page
from brain2d.language.lexicon import (
    Word,
    fillers,
    has_cjk,
    is_past,
    is_verb,
    key_before,
    listed,
    rows,
    split,
    stem,
)
from brain2d.language.namesakes import Fit
from brain2d.language.phrases import pattern, without
from brain2d.language.terms import terms

_HIRAGANA = re.compile("[\u3040-\u309f的了]")
_TURNS = frozenset(("out", "off", "no", "not", "without", "against"))  # "rent out" is not "rent"
_THE_IDEA = re.compile(r"(?i)the ([^:,.]{3,60}?)(?::| (?:could|should|might|would|needs?)\b)")
_ELABORATION = re.compile(r"(?i)[,:;(]| [-–—] | (?:could|should|might|would|needs?|with|but)\b")
_AFTER_THE_KIND = re.compile(r"(?i)[,:;(]| (?:about|for|of|on|in|at|to|from|with|that|which|where)\b")


@cache
def _synonyms() -> dict[str, list[str]]:
    groups = rows("same")["activity"] + rows("same")["thing"] + rows("same")["number"]
    return {stem(word): row for row in groups for word in row}


def key(word: str) -> str:
    """One form for a folded word, its inflections and its synonyms."""
    root = stem(word)
    return stem(_synonyms()[root][0]) if root in _synonyms() else root


@cache
def keys_of(name: str, *headings: str) -> frozenset[str]:
    return frozenset(map(key, listed(name, *headings)))


@cache
def everyday() -> frozenset[str]:
    return keys_of("common") | keys_of("verbs") | keys_of("grammar")


def lookup(text: str) -> str:
    """What to search page names for: the telling words of a text, and their synonyms."""
    small = fillers(split(text))
    wanted = [term for term in terms(text) if term not in small][:100] or terms(text)
    found = dict.fromkeys(word for term in wanted for word in (term, *_synonyms().get(stem(term), ())))
    return " ".join(found) or text


@lru_cache(2048)  # a note, and the names of the same few pages, are compared again and again
def content_of(text: str) -> tuple[str, ...]:
    words = split(text)
    small = fillers(words)
    found: list[str] = []
    for word in words:
        if has_cjk(word.key):
            found += terms(_HIRAGANA.sub(" ", word.key))
        elif word.key not in small or (word.text in "ABCDEI" and not word.opens and word is words[-1]):
            found += (key(part) for part in word.key.split("-"))
    return tuple(found)


def subject_of(text: str) -> list[str]:
    content = content_of(text)
    return [each for each in content if each not in keys_of("topics", "hollow")] or list(content)


def same_title(one: str, other: str) -> bool:
    ours, theirs = subject_of(one), subject_of(other)
    if one.endswith("…") or other.endswith("…") or not ours:
        return one.casefold() == other.casefold()
    # "Trip to Japan" is "Japan trip", but "Leeds to York" is not "York to Leeds".
    directed = all("to" in terms(title) for title in (one, other))
    return ours == theirs if directed or has_cjk(one) else set(ours) == set(theirs)


def is_other_title(title: str, name: str) -> bool:
    """Whether a title is worth keeping as an alias: "Kitchen reno", or "Kitchen refit" for "Kitchen"."""
    ours, theirs = set(subject_of(title)), set(subject_of(name))
    reworded = {stem(term) for term in terms(title)} - {stem(term) for term in terms(name)}
    return bool(reworded) and theirs <= ours and ours - theirs <= keys_of("same", "activity")


def same_task(one: str, other: str) -> bool:
    """The very same words but for articles: "turn on" and "turn off" are different tasks."""

    def words(title: str) -> list[str]:
        *rest, last = terms(title) or [""]  # the last word is no article: "vitamin A"
        return [term for term in rest if term not in ("a", "an", "the", "my", "our")] + [last]

    signs = [re.findall(r"[^\w\s.,!?'’\"-]", title) for title in (one, other)]
    return words(one) == words(other) and signs[0] == signs[1]


def labels_in(keys: Sequence[str]) -> set[str]:
    """What tells one of a series from the next: "2", "Q1", "B", "2027", "spring"."""
    series = keys_of("same", "series")
    return {
        each
        for each in keys
        if each in series or (len(each) == 1 and each.isascii()) or any(c.isdigit() for c in each)
    }


def stands_alone(words: Sequence[Word], start: int, end: int) -> bool:
    """Whether those words are a project's name, and not part of another's or an everyday word."""
    if end < len(words) and words[end].gap == " " and words[end].key.isdigit() and len(words[end].key) < 3:
        return False
    first = words[start]
    if end - start > 1:
        return not (start and first.gap == " " and labels_in([words[start - 1].key]) - {"a", "i"})
    marked = end < len(words) and words[end].key == "project"
    return marked or key(first.key) not in everyday() or (first.capital and not first.opens)


def _gist(text: str) -> set[str]:
    return set(content_of(text)) - keys_of("topics", "hollow", "vague") - keys_of("grammar", "time")


def subjects(text: str) -> set[str]:
    """What a note about someone is on: the words that two people of one name would seldom share."""
    words = split(text)
    doing = {
        key(word.key)
        for at, word in enumerate(words)
        if (is_verb(word.key) or is_past(word.key))
        and key(word.key) not in keys_of("kin", "friend")
        and key_before(words, at) not in ("a", "an", "the", "to", "his", "her")
    }
    common = (
        keys_of("topics", "anyone's") | keys_of("names", "says", "introduces") | keys_of("kin", "someone")
    )
    found = (
        _gist(text)
        - doing
        - common
        - keys_of("projects", "state", "empty", "unit")
        - keys_of("topics", "anybody's")
    )
    return found - labels_in(list(found))


def matter(title: str, text: str) -> set[str]:
    """What a note says that its title left out."""
    beyond = _gist(text) - _gist(title) - keys_of("topics", "reminding")
    return {each for each in beyond if each.isalpha() and not has_cjk(each)}


def _named_idea(text: str) -> set[str]:
    """The "cuttings swap app" of "the cuttings swap app could have a map", if it is two words or more."""
    match = _THE_IDEA.match(without(text, "chatter", "idea opening"))
    named = _gist(match[1]) if match else set()
    return named if len(named) > 1 else set()


def idea_fit(title: str, text: str, page: Page, same_title: bool) -> Fit:
    """The same idea says nothing that contradicts the page's; a similar one swaps a word for another."""
    ours, theirs = _gist(f"{title}. {text}"), _gist(f"{page.name}. {page.about}")
    our_title, their_title = _gist(title), _gist(page.name)
    if same_title:
        turned = _TURNS.intersection(terms(title)) != _TURNS.intersection(terms(page.name))
        # One word, such as "Book", names no idea: what follows it has to agree.
        unnamed = (
            len(our_title) < 2 and ours != theirs and _share(ours - our_title, theirs - our_title) <= 0.5
        )
        return Fit.MAYBE if turned or unnamed else Fit.YES
    if labels_in(list(our_title - theirs)) and labels_in(list(their_title - ours)):
        return Fit.NO
    if (named := _named_idea(text)) and named <= theirs:
        return Fit.YES
    close = _share(ours, theirs) >= 0.6
    if len(their_title) > 1 and their_title <= ours:
        # "A board game about a seed library" is not the seed library, but "seed library, with a map" is.
        return Fit.YES if _gist(_ELABORATION.split(title)[0]) <= theirs else Fit.MAYBE
    if len(our_title) > 1 and our_title <= theirs:
        sure = pattern("known idea").search(text) or (close and _is_short_for(ours, page.name))
        return Fit.YES if sure else Fit.MAYBE
    return _reworded(ours, theirs) if close else Fit.NO


def _share(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / max(min(len(ours), len(theirs)), 1)


def _is_short_for(words: set[str], title: str) -> bool:
    """Whether they have most of a title, and its kind of thing: the "game" of "Board game about bees"."""
    whole = _gist(_ELABORATION.split(title)[0])
    kind = [each for each in content_of(_AFTER_THE_KIND.split(title)[0]) if each in whole][-1:]
    return words.issuperset(kind) and len(words & whole) >= len(whole) / 2


def _reworded(ours: set[str], theirs: set[str]) -> Fit:
    shared = len(ours & theirs)
    swapped = len(ours - theirs) == len(theirs - ours) == 1
    if shared < (5 if swapped else 3):
        return Fit.NO
    return Fit.YES if _share(ours, theirs) >= 0.8 and not swapped else Fit.MAYBE


def nearness(one: str, other: str) -> float:
    """From 0, for texts that share no subject, to 1."""
    ours, theirs = _gist(one), _gist(other)
    shared = ours & theirs - keys_of("topics", "kind of work", "kind of idea") - keys_of("verbs", "english")
    if len(shared) < (1 if min(len(ours), len(theirs)) <= 8 and not has_cjk(one) else 2):
        return 0
    return len(ours & theirs) / len(ours | theirs)
