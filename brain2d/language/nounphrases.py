"""The noun phrases of a sentence that could name a project, found by word lists and word order."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from brain2d.language.lexicon import Word, base_verb, is_past, key_after, key_before, language, listed, rows

MOST_WORDS = 5
DETERMINERS = frozenset(("the", "a", "an", "my", "our", "his", "her", "their", "this", "that", "new"))
FOREIGN_VERB = re.compile(r"\w{2,}(?:[ai]d[oa]s?|[aei](?:ndo|mos|ram|r)|aron|ou|ó|ée?s?|ons|iert|mente)$")

_PREPOSITIONS = frozenset(("in", "on", "at", "for", "with"))
_WORK_ENDINGS = ("ation", "sion", "cement", "cion", "cao", "ierung")
_OF = {"es": "de del", "fr": "de du des d", "pt": "de do da dos das", "de": "des der vom"}


class Phrase(NamedTuple):
    score: float  # how like a project's name it is
    title: str


def candidates(words: Sequence[Word], text: str) -> Iterator[Phrase]:
    code = language(words)
    return _english(words, text) if code == "en" else _foreign(words, text, code)


def is_work(key: str) -> bool:
    return key in listed("projects", "work") or key.endswith(_WORK_ENDINGS)


def _is_person(word: Word) -> bool:
    return word.key in listed("names", "female", "male", "either", "family name") and not word.possessive


def _is_adverb(key: str) -> bool:
    return key.endswith("ly") and len(key) > 6


def _is_noun(words: Sequence[Word], at: int, first: bool) -> bool:
    """Whether that word can be part of a noun phrase, as its `first` word or a later one."""
    word, key = words[at], words[at].key
    before, after = key_before(words, at), key_after(words, at)
    named = word.capital and not word.opens
    if key in listed("grammar", "en"):  # but for "Plan A" and "IT"
        return named and key != "i" and "'" not in key and word.text.isupper()
    if key in listed("projects", "number"):
        return False
    if key in listed("projects", "state") or key in listed("grammar", "time"):
        return first and is_work(after) and (before in DETERMINERS or not at)
    if named or (first and (before in DETERMINERS or word.possessive)):
        return True
    if is_past(key) or _is_adverb(key):
        return False
    return _opens_phrase(key, before, after) if first else _extends_phrase(key, after)


def _is_link_verb(key: str) -> bool:
    return key in listed("projects", "state", "link") and key not in _PREPOSITIONS


def _extends_phrase(key: str, after: str) -> bool:
    if key.endswith("ing") and not is_work(key):
        return is_work(after) or _is_link_verb(after) or after in listed("projects", "after work")
    takes_object = after in DETERMINERS and (base_verb(key) is not None or key.endswith("s"))
    return not takes_object and key != "back"


def _opens_phrase(key: str, before: str, after: str) -> bool:
    if not base_verb(key):
        return not (key.endswith("ing") and after in DETERMINERS)
    if before in ("to", "i", "we", "will", "must", "should", "gotta"):
        return False
    if not after or _is_link_verb(after):
        return key not in listed("verbs", "no order") and (not key.endswith("ing") or is_work(key))
    # "Book launch" and "design system" are things; "plan wedding" is what to do about one.
    return (is_work(after) and key in listed("projects", "noun first")) or is_past(after)


def _subject(words: Sequence[Word]) -> tuple[int, int] | None:
    """The words before the verb in "the winter night shelter rota is full", whatever else they could be."""
    if not words or base_verb(words[0].key) in listed("projects", "kept verb", "noun of"):
        return None
    start = int(words[0].key in DETERMINERS)
    for at, word in enumerate(words[start : start + MOST_WORDS + 1], start):
        if word.key in ("is", "are", "has", "was", "needs", "continues"):
            return (start, at) if at > start + 1 else None
        small = word.key in listed("grammar", "en") or word.key in listed("projects", "state", "number")
        if small or is_past(word.key) or _is_person(word) or (at > start and word.gap.strip(" '’s")):
            break
    return None


def _numbers_it(words: Sequence[Word], start: int, at: int) -> bool:
    """Whether a number is the name's, as in "Greenhouse 2", and not a count, as in "novel 12 chapters"."""
    number, after = words[at].key, key_after(words, at)
    counted = (after.endswith("s") or is_past(after)) and after not in listed("projects", "state", "link")
    counts = (counted and at - start > 1) or after in listed("projects", "unit")
    return not counts and re.fullmatch(r"1?\d|\d{4}", number) is not None


def _is_one_thing(words: Sequence[Word], start: int, at: int) -> bool:
    """Whether they are "a wedding quilt", or a note that says no more than "wedding quilt"."""
    alone = not start and key_after(words, at) in ("", "for")
    return not words[at].key.endswith("s") and (alone or key_before(words, start) in ("a", "an"))


def _end(words: Sequence[Word], start: int) -> int:
    for at in range(start + 1, min(len(words), start + MOST_WORDS)):
        word = words[at]
        if word.gap not in (" ", "'s ", "’s ", "' ", " #"):
            return at
        if word.key.isdigit():
            if not _numbers_it(words, start, at):
                return at
            if not is_work(key_after(words, at)):
                return at + 1
            continue
        amount = word.key[0].isdigit() and not word.key.endswith(("th", "st", "k"))
        compound = (
            is_work(word.key)
            or word.capital
            or (words[at - 1].key in listed("projects", "describes") and _is_one_thing(words, start, at))
            or (at - start == 1 and word.key in listed("projects", "after work"))
        )
        if amount or not _is_noun(words, at, first=False) or (is_work(words[at - 1].key) and not compound):
            return at
    return min(len(words), start + MOST_WORDS)


def _spans(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    subject = _subject(words)
    at = 0
    while at < len(words):
        start, count = at, words[at].key.isdigit() and len(words[at].key) != 4
        if subject and at == subject[0]:
            at = subject[1]
        elif not count and _is_noun(words, at, first=True):
            at = _end(words, at)
        else:
            at += 1
            continue
        yield start, at


def _english(words: Sequence[Word], text: str) -> Iterator[Phrase]:
    rank = 0
    for start, end in _spans(words):
        run = words[start:end]
        score = 2.5 * any(is_work(word.key) for word in run) + 2 * (run[-1].key == "project")
        while len(run) > 1 and run[0].key in ("new", "whole", "big", "entire", "old"):
            run = run[1:]
        if len(run) > 1 and run[-1].key == "project":
            run = run[:-1]
        if all(word.key in listed("projects", "empty", "unit") for word in run):
            continue
        role = len(run) == 1 and run[0].key in listed("kin", "family", "home", "service", "someone")
        person = (role or _is_person(run[0])) and not is_work(run[-1].key)
        opens = int(start == 0 or (start, end) == _subject(words))
        opens += opens and key_after(words, end - 1) in listed("projects", "state")
        score += 0.7 * (len(run) > 1) + opens - 1.2 * rank - 6 * person
        rank += not person
        if last := _complement(words, end, run):
            verb = key_before(words, start - (key_before(words, start) in DETERMINERS))
            moves = verb in ("move", "moving")  # "move house to Bristol"
            work = " migration" * (base_verb(verb) == "migrate")
            head, tail = text[run[0].start : run[-1].end], text[run[-1].end : last.end]
            yield Phrase(score, "move " * moves + head + work + tail)
        elif done_to := _done_to(words, start, end):
            yield Phrase(score + 2, f"{text[run[0].start : run[-1].end]} {done_to}")
        elif with_verb := _with_verb(words, start, run, text):
            yield Phrase(score + 2, with_verb)
        else:
            yield Phrase(score, text[run[0].start : run[-1].end])


def _noun_of(key: str) -> str | None:
    return next((row[1] for row in rows("projects")["noun of"] if row[0] == base_verb(key)), None)


def _done_to(words: Sequence[Word], start: int, end: int) -> str | None:
    """The "conversion" of "get the loft converted"."""
    wanted = {"get", "getting", "have", "having"} & {word.key for word in words[max(0, start - 2) : start]}
    after = key_after(words, end - 1)
    return _noun_of(after) if wanted and is_past(after) else None


def _with_verb(words: Sequence[Word], start: int, run: Sequence[Word], text: str) -> str | None:
    """Where the verb is the work: "renovate the kitchen" gives "kitchen renovation"; "learn Greek" stays."""
    between = DETERMINERS | {"to", "for", "off", "out", "up"}
    verb = next(
        (word for word in reversed(words[max(0, start - 3) : start]) if word.key not in between), None
    )
    if verb is None or words[start].gap != " ":
        return None
    if is_work(run[-1].key) and len(run) > 1 and run[-1].key not in listed("same", "thing"):
        return None
    base = base_verb(verb.key)
    if noun := _noun_of(verb.key):
        return f"{text[run[0].start : run[-1].end]} {noun}"
    if base and base in listed("projects", "kept verb") and not is_past(verb.key):
        return base + text[verb.end : run[-1].end]
    return None


def _complement(words: Sequence[Word], at: int, run: Sequence[Word]) -> Word | None:
    """The last word of "to Japan" or "for the bakery", which tells this trip or website from the next."""
    link, head = key_after(words, at - 1), run[-1].key
    start = at + 1 + (key_after(words, at) in DETERMINERS)
    if not link or start >= len(words) or not (is_work(head) or head in listed("projects", "after work")):
        return None
    if words[start].key.isdigit() or not _is_noun(words, start, first=True):
        return None
    named = words[start].capital and not _is_person(words[start]) and link in ("to", "for", "in")
    if named or (len(run) == 1 and link in ("to", "for", "of", "about", "on")):
        return words[_end(words, start) - 1]
    return None


def _foreign(words: Sequence[Word], text: str, code: str) -> Iterator[Phrase]:
    """A noun, then an adjective or an "of" phrase. German nouns are known by their capitals."""
    small = (
        listed("grammar", code, "time") | listed("projects", "state", "number", "empty", "unit") | {"l", "d"}
    )
    articles = listed("grammar", "article") | {"l", "del", "du", "do", "da", "na", "no"}
    long_work = tuple(noun for noun in listed("projects", "work") if len(noun) > 4)

    def undertakes(at: int) -> bool:
        key = words[at].key
        verb = key.endswith(("ar", "er", "ir", "re", "ndo")) and key_before(words, at) not in articles - {"a"}
        return verb and code != "de" and key.startswith(tuple(listed("projects", "undertakes")))

    def is_noun(at: int) -> bool:
        if at >= len(words):
            return False
        word = words[at]
        if word.key in small or word.key[0].isdigit() or "'" in word.key or _is_person(word):
            return False
        if word.key in listed("kin", "family") or (at < len(words) - 1 and undertakes(at)):
            return False
        if code == "de":
            return word.capital or text.islower()
        introduced = at > 0 and words[at - 1].key in articles
        named = word.capital and not word.opens
        return introduced or named or is_work(word.key) or not FOREIGN_VERB.match(word.text)

    for rank, start in enumerate(filter(is_noun, range(len(words)))):
        last = start
        if key_after(words, last) and is_noun(last + 1) and (code != "de" or words[last + 1].capital):
            last += 1
        if key_after(words, last) in _OF[code].split():
            owner = last + 2 + (key_after(words, last + 1) in articles)
            owner += key_after(words, owner - 1) in listed("projects", "empty")
            last = owner if is_noun(owner) else last
        work = is_work(words[start].key) or words[start].key.endswith(long_work)
        introduced = start > 0 and words[start - 1].key in articles
        score = 2 * work + 1.5 * introduced + 0.6 * (start == 0) - 0.8 * rank
        first, verb = start, start - 1 - introduced
        if verb >= 0 and undertakes(verb):
            # "Reformar el baño" keeps its verb; "la mudanza" and "montando una tienda" need none.
            score, first = score + 2, start if work or words[verb].key.endswith("ndo") else verb
        yield Phrase(score, text[words[first].start : words[last].end])
