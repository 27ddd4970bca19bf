"""The one sentence that answers a question: it is about all that is asked, has what is sought, and still holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime

from brain2d.ask import answering
from brain2d.ask.answer import CLOSEST, EARLIER, UNKNOWN, UNSURE, Answer, Part, Statement
from brain2d.ask.answering import Found
from brain2d.ask.question import Question, Sought, content, is_name, key, keys
from brain2d.language import lexicon
from brain2d.language.dates import mentions
from brain2d.language.lexicon import listed
from brain2d.language.sentences import sentences
from brain2d.language.terms import fold, terms

_NUMBER = r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|hundred|thousand|half|free)\b"
_HAS: dict[Sought, str] = {
    "phone": r"\d(?:[ ().-]{0,2}\d){5}",
    "email": r"\w@\w",
    "code": r"\d\d|\w\d|\d\w|(?:\b(?:is|now|to)|[:=]) (?!not\b|the\b|a\b|in\b|on\b)\S+$|(?:word|code)(?: is|:) (?!not\b)",
    "price": _NUMBER,
    "number": _NUMBER,
    "colour": rf"\b(?:{'|'.join(sorted(listed('questions', 'colour')))}|colou?r(?: is|:))\b",
    "place": r"\b(?:in|at|on|to|under|behind|near|by|from|inside|beside|above|with|join(?:ed|s)|for|address)\b:? \w"
    r"|\b(?:road|street|lane|avenue|rd|st|location is|city is)\b",
}
_LOOSE_TIME = r"\b(?:1[5-9]|20)\d\d\b|\b(?:every|ago|yesterday|last|spring|summer|autumn|winter|daily|weekly|\w+days)\b|\bin (?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)"
_UNTOLD = re.compile(
    r"\?$|^(?:(?:i |we )?(?:need|have|must|should|want)(?: to)? )?(?:ask|find|check|look up|get|change|reset|wonder)\b"
    r"|\b(?:forgot(?:ten)?|(?:don't|do not) know|no idea|can't (?:find|remember))\b"
)
_REFERS_BACK = re.compile(r"(?i)(?:he|she|it|they|his|her|its|their|that|this)\b")
_GIVEN_UP = re.compile(
    r"(?i)\s*\((?:not|was|used to be|previously|instead of)\b[^)]*\)"
    r"|(?:,| -| —|;) (?:and )?(?:not|(?:it )?was|(?:it )?used to be|previously|up from|down from|no longer) [^,;]+?(?=[,;]|\.?$)"
    r"| (?:instead of|rather than) [^,;]+?(?=[,;]|\.?$)| not \S*\d[^,; ]*?(?=[,; ]|\.?$)"
)
_FROM_TO = re.compile(
    r"(?i)\b(changed|moved|moving|switched|up|down|raised|went|gone) from [^,;]{1,40}?(?= to )"
)
_LEFT = re.compile(r"(?i)\b(?:has |have )?left [^,;]{1,30}?(?:,| and) (?=\w)")


def answer(question: Question, found: Sequence[Found], now: datetime) -> Answer:
    evidence = answering.quoted(question.typed, found, question.model)
    said = [one for page in found for one in _sentences(page) if _has_sought(question, one, now)]
    fitting = [one for one in said if _is_about(question, one)]
    if not fitting:
        return Answer(
            question.typed, None, (Part(UNSURE if evidence.statements else UNKNOWN, evidence.statements),)
        )
    lead = max(fitting, key=lambda one: _score(question, one))
    for one in sorted(said, key=_age):
        if corrects(one, lead) and _goes_on(question, one, lead):
            lead = one
    earlier = {one.text: one for one in fitting if corrects(lead, one)}
    others = (one for one in evidence.statements if not any(text in one.text for text in earlier))
    shown = _standing_alone(question, lead)
    parts = (
        Part(EARLIER, tuple(earlier.values())),
        Part(CLOSEST, tuple(one for one in others if one.text != shown.text)),
    )
    return Answer(question.typed, shown, tuple(part for part in parts if part.statements))


def _sentences(page: Found) -> Iterator[Statement]:
    """One that opens with "it" or "she" is also read with the one before."""
    for whole in map(page.statement, page.passages or (page.title,)):
        before = ""
        for sentence in sentences(whole.text):
            yield replace(whole, text=sentence)
            if before and (_REFERS_BACK.match(sentence) or len(sentence.split()) < 6 or before.endswith("?")):
                yield replace(whole, text=f"{before} {sentence}")
            before = sentence


def _has_sought(question: Question, said: Statement, now: datetime) -> bool:
    text = fold(said.text).replace("’", "'")
    if question.sought == "whether":
        return not _UNTOLD.search(text)
    is_wish = _UNTOLD.search(text) and (question.sought != "time" or text.endswith("?"))
    news = set(terms(text)) - set(terms(question.text))
    if is_wish or not news - listed("grammar", "en"):
        return False
    if question.sought == "time":
        spoken = mentions.languages(text)
        return bool(
            mentions.dates(text, spoken, now, None)
            or mentions.times(text, spoken, now)
            or re.search(_LOOSE_TIME, text)
            or (said.day and question.text.startswith("when did"))
        )
    if question.sought == "person":
        return _names_someone(question, said, news)
    unasked = re.sub(r"\w*\d\w*", lambda number: number[0] * (number[0] in news), text)
    return bool(re.search(_HAS.get(question.sought, ""), unasked.rstrip(".")))


def _names_someone(question: Question, said: Statement, news: set[str]) -> bool:
    if (
        said.path.lower().startswith("people/")
        or (re.match(r"who(?:'s| is| was) \w+(?: \w+)?$", question.text)
        and question.names)
    ):
        return True
    capitals = {word.key for word in lexicon.split(said.text) if word.capital}
    everyday = listed("common") | listed("grammar") | listed("verbs")
    return any(is_name(word) or word in listed("kin") or word in capitals - everyday for word in news)


def _is_about(question: Question, said: Statement) -> bool:
    """To share a name with the question is not enough, nor to stand on a page whose title does."""
    words, text = set(question.words), f"{said.title} {said.text}"
    missing = question.missing(text)
    if question.sought == "price":
        missing -= {word for word in words if key(word) == key("cost")}
    if question.sought in ("number", "code") and re.search(_HAS["phone"], said.text):
        missing -= {"number"}
    if not words or missing == words or missing & question.names:
        return False
    if (
        question.sought in ("any", "whether", "place", "person", "time")
        and question.missing(said.text) == words
        and not _REFERS_BACK.match(said.text)
    ):
        return False
    if words - question.names - missing and question.sought != "whether":
        missing -= question.loose
    return len(missing) <= len(words) // 5 or not question.unmeant(missing, said.text)


def _score(question: Question, said: Statement) -> float:
    lacking = len(question.missing(said.text)) + 2 * len(question.missing(f"{said.title} {said.text}"))
    has_value = bool(re.search(r"\d|\b(?:is|are)\b", said.text))
    alike = question.cosine(question.typed, said.text)
    return alike + 0.15 * has_value - 0.3 * lacking / len(question.words) - len(said.text) / 3000


def is_correction(text: str) -> bool:
    return (
        not listed("questions", "corrects").isdisjoint(terms(text))
        or bool(_GIVEN_UP.search(text))
        or "gone up" in text
    )


def _age(said: Statement) -> tuple[date, bool]:
    return said.day or date.min, is_correction(said.text)


def corrects(newer: Statement, older: Statement) -> bool:
    """It says so, or it says the same with another value."""
    ours, theirs = keys(newer.text), keys(older.text)
    if _age(newer) <= _age(older) or ours <= theirs:
        return False
    shared = ours & theirs - {key(word) for word in content(older.text) if is_name(word)}
    if newer.path == older.path and newer.path.lower().startswith(("people/", "projects/")):
        shared -= keys(newer.title)
    return bool(shared) and (
        is_correction(newer.text) or 2 * len(ours & theirs) >= max(len(ours), len(theirs))
    )


def _goes_on(question: Question, newer: Statement, older: Statement) -> bool:
    """Whether it is about the same thing: "the code is now 12" may follow the gate's, "the alarm code" not."""
    subject = re.split(r"(?i)\b(?:is|are|has|have|now|changed|moved|went|gone)\b|\d", newer.text)[0]
    others = (
        keys(subject) - keys(f"{older.title} {older.text}") - keys(" ".join(listed("questions", "corrects")))
    )
    if _is_about(question, newer):
        return is_correction(newer.text) or not others
    named = question.missing(f"{newer.title} {newer.text}") & question.names
    return (
        is_correction(newer.text)
        and not others
        and not named
        and len(question.missing(newer.text)) < len(question.words)
    )


def current(text: str) -> str:
    """Without the value that it replaces."""
    return _LEFT.sub("", _FROM_TO.sub(r"\1", _GIVEN_UP.sub("", text)))


def _standing_alone(question: Question, said: Statement) -> Statement:
    text = current(said.text) if question.sought != "whether" else said.text
    is_unnamed = said.path.lower().startswith(("people/", "projects/")) and not keys(said.title) & keys(text)
    return replace(said, text=f"{said.title}: {text}" if is_unnamed else text)
