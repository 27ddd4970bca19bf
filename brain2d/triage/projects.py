"""A project's name and next action, from a note about it."""

import re

from brain2d.language import cjk, nounphrases, titles
from brain2d.language.lexicon import has_cjk, is_past, listed, split
from brain2d.language.phrases import clauses, finished, pattern, without
from brain2d.language.sentences import sentences

_LABEL = re.compile(r"([^:\n,.]{2,50}?)(?: ?:\s| [-–—] |\n)")
_AROUND_LABEL = re.compile(
    r"(?i)^(?:(?:organi[sz]ing|planning) (?=the |my |our |\w+['’]s ))?(?:the |my |our )?"
    r"| (?:update|status|progress|project|notes)$"
)
_COMES_NEXT = re.compile(r"(?i)(?:then |and )?(.{3,50}?)(?: is| are| comes?)? (?:next|to go|still to do)\.?")
_STATED = re.compile(r"(?i).*\b(?:is|are|was|were|has|have)\b(.* and )?")
_SHORT = 6  # words
_LEANS_ON = frozenset(("one", "ones", "and", "some", "all", "those", "these", "it", "them"))


def name(text: str) -> str:
    """A short noun phrase: "need to finish the Q1 report" gives "Q1 report"."""
    text = without(text, "chatter", "project opening")
    if has_cjk(text[:20]):
        return finished(cjk.project(text))
    if len(text.split()) < 2:
        return finished(text)
    if (label := _LABEL.match(text)) and _is_label(bare := _AROUND_LABEL.sub("", label[1])):
        return finished(bare)
    text = ". ".join(sentences(text)[:2])
    best = _best_phrase(text)
    # A rambling note comes to its point after "I want to", unless it has named its subject by then.
    if (point := pattern("point").search(text)) and not _has_subject(text[: point.start()]):
        best = _best_phrase(text[point.end() :]) or best
    if best and _is_fragment(best.title, bare := without(text, "task opening")):
        return finished(bare)
    return finished(best.title) if best else titles.note(text)


def _is_fragment(title: str, text: str) -> bool:
    """Whether a short note's phrase is no thing: "sharpen" of "sharpen the knives", "blue" of "blue one"."""
    words, taken = split(text), [word.key for word in split(title)]
    keys = [word.key for word in words]
    if not taken or not 1 < len(keys) <= _SHORT or len(clauses(text)) > 1:
        return False
    if keys == ["get", *taken] or (taken[0] in ("thing", "stuff") and taken[0] in keys):
        return True
    if (
        taken != keys[:1]
        or nounphrases.is_work(keys[0])
        or words[0].possessive
        or any(map(_reports, keys[1:]))
    ):
        return False
    return keys[1] in nounphrases.DETERMINERS | _LEANS_ON or (len(keys) == 2 and keys[1].endswith("ing"))


def _best_phrase(text: str) -> nounphrases.Phrase | None:
    found = nounphrases.candidates(split(text)[:50], text)
    return max(found, key=lambda phrase: phrase.score, default=None)


def _has_subject(text: str) -> bool:
    best = _best_phrase(text)
    return best is not None and (best.score >= 1 or f"the {best.title.lower()} " in text[:40].lower())


def _reports(key: str) -> bool:
    return is_past(key) or key in listed("projects", "state") or key in ("is", "are", "has", "i", "we")


def _is_label(text: str) -> bool:
    """Whether what stands before a colon is a name, and not a sentence, a day or a word like "goal"."""
    keys = [word.key for word in split(text)]
    if not 0 < len(keys) <= nounphrases.MOST_WORDS + 1 or (titles.is_order(text) and len(keys) > 2):
        return False
    says_nothing = set(keys) <= listed("projects", "empty") | listed("grammar", "time")
    return not says_nothing and not any(map(_reports, keys))


def next_action(text: str) -> str | None:
    """The step that the note says comes next, if it names one."""
    text = without(text, "chatter", "project opening")
    for sentence in sentences(text):
        if (said := pattern("next step").search(sentence)) and (rest := clauses(sentence[said.end() :])):
            return titles.task(rest[0]) or None
    if ordered := [order for order in titles.orders(text) if _is_asked_for(order, text)]:
        # In "Build a shed. Order the timber" the first order is the project itself.
        return titles.task(ordered[len(ordered) > 1 and text.startswith(ordered[0])]) or None
    implied = (_implied(clause) for sentence in sentences(text) for clause in clauses(sentence))
    return next(filter(None, implied), None)


def _is_asked_for(order: str, text: str) -> bool:
    """Tell "book the hall" from "book launch slipped", which only opens with a word that can be a verb."""
    keys = [word.key for word in split(order)]
    intended = re.search(rf"(?i)\b(?:to|must|should|gotta) {re.escape(order)}", text)
    return bool(intended) or keys[1] in nounphrases.DETERMINERS or not any(map(_reports, keys[1:5]))


def _implied(clause: str) -> str | None:
    if match := _COMES_NEXT.fullmatch(clause):
        stated = _STATED.match(match[1])  # as in "dairy was fine and wheat is next"
        if not stated or stated[1]:
            return finished(match[1][stated.end() if stated else 0 :])
    if match := re.search(r"(?i)\b(?:waiting (?:on|for)|blocked (?:on|by)) (.{3,})", clause):
        return titles.task(f"Chase {re.split(' (?:before|to|so) ', match[1])[0]}")
    if match := re.search(r"(?i)\bneeds? ((?!to\b).{3,})", clause):
        return titles.task(f"Sort out {match[1]}")
    bare = without(clause, "task opening")
    return titles.task(bare) if bare != clause else None
