"""Titles for tasks, ideas and library notes. Each is cut from the note's own words."""

import re

from brain2d.language.lexicon import base_verb, fillers, has_cjk, is_past, language, listed, opening, split
from brain2d.language.phrases import (
    LONGEST_TITLE,
    capitalised,
    clauses,
    clip,
    finished,
    first_key,
    pattern,
    without,
    without_loose_end,
)
from brain2d.language.sentences import sentences

_COMFORTABLE = 60
_ARTICLE = re.compile(r"(?i)^(?:an?|the|una?|une|uma?|eine?[mn]?) (?=\S+ \S)")
_PRONOUNS = frozenset(("it", "them", "him", "her", "that", "this", "those", "one"))


def is_order(clause: str) -> bool:
    """Whether a clause opens with a plain English verb and has an object, as "book the hall" does."""
    words = split(clause)
    if len(words) < 2 or words[0].key not in listed("verbs", "english") or words[0].possessive:
        return False
    stated = words[1].key in listed("projects", "state", "link") and words[1].key not in listed(
        "verbs", "particle"
    )
    stated |= words[1].key in ("w", "from", "to")  # "call w Tom" and "email from Tom" have happened
    stated &= words[0].key not in listed("verbs", "takes a preposition")
    return not stated and words[0].key not in listed("verbs", "no order")


def _off_the_list(sentence: str) -> str:
    """The task in "put laundry on my to do list" or "on my list, add laundry"."""
    match = pattern("to-do list").search(sentence)
    if not match:
        return sentence
    before, after = sentence[: match.start()].strip(), sentence[match.end() :].strip(" ,:.")
    placed = first_key(match[0]) in ("on", "onto", "to", "in", "into")
    adds = pattern("before a listed task").match(before or after)
    if not (placed or adds or not before) or not (
        adds or re.search("(?i)to.?do|task|chore|added|(?:put|add) it", sentence)
    ):
        return sentence
    if not before or pattern("before a listed task").fullmatch(before):
        return without(after.removeprefix("with "), "chatter", "before a listed task") or sentence
    return (
        without(pattern("after a listed task").sub("", before, count=1), "before a listed task") or sentence
    )


def _bare_task(sentence: str) -> str:
    task = _off_the_list(without(sentence, "chatter"))
    asked = pattern("reminder").search(task)
    if asked and not _is_vague(task[asked.end() :]):
        task = task[asked.end() :]
    task = without(task, "chatter", "task opening")
    if task != sentence:
        task = re.sub("(?i)^(?:the|my) ", "", task)
    for _ in range(2):
        task = pattern("task ending").sub("", task) or task
    if language(split(task)) == "de":  # "den Anzug zu holen" is "den Anzug holen" once it stands alone
        task = re.sub(r" zu (\w+n)\W*$", r" \1", task) if task != sentence else task
    return task


def _shortened(text: str, fewest: int, comfortable: int = _COMFORTABLE) -> str:
    """Cut a long sentence where it can end: at a clause if possible, else before a preposition."""
    if len(text) * (2 if has_cjk(text) else 1) <= comfortable:
        return text
    text = text[: 2 * LONGEST_TITLE]
    small = fillers(split(text))

    def enough(part: str) -> bool:
        return sum(len(w.key) // 3 if has_cjk(w.key) else w.key not in small for w in split(part)) >= fewest

    stops = [match.start() for match in re.finditer(r"[,;] |\s[-–—(]|[，、；。]", text)]
    stops += (match.start() for match in pattern("aside").finditer(text))
    whole = next((text[:at] for at in sorted(stops) if enough(text[:at])), text)
    if len(whole) <= _COMFORTABLE + 10:
        return whole
    parts = [without_loose_end(whole[: match.start()]) for match in pattern("joint").finditer(whole)]
    fitting = [part for part in parts if enough(part) and len(part) <= LONGEST_TITLE]
    comfy = [part for part in fitting if len(part) <= _COMFORTABLE]
    return comfy[-1] if comfy else fitting[0] if fitting else whole


def orders(text: str) -> list[str]:
    """Each thing that a text says to do, leaving out those like "ring them" that mean nothing alone."""
    found = []
    for sentence in sentences(text):
        for clause in clauses(sentence):
            starts = (0, *(match.end() for match in pattern("intention").finditer(clause)))
            for order in (without(clause[at:], "chatter", "task opening") for at in starts):
                if is_order(order) and not _is_vague(order):
                    found.append(order)
                    break
    return found


def _is_vague(order: str) -> bool:
    keys = [word.key for word in split(order)]
    has_object = not {"a", "an", "the", "my", "our"}.isdisjoint(keys[2:3])  # "send them a contract"
    return (
        len(keys) > 1
        and keys[1] in _PRONOUNS
        and (len(keys) == 2 or keys[1] in ("it", "them"))
        and not has_object
    )


def task(text: str) -> str:
    """The thing to do: "remind me to call the dentist" gives "Call the dentist"."""
    bare = [_bare_task(sentence) for sentence in sentences(text)]
    bare = [each for each in bare if not pattern("task opening").fullmatch(each.rstrip(".!:"))] or bare
    bare = [each for each in bare if not pattern("chatter").fullmatch(each.rstrip(".!:"))] or bare
    if not bare:
        return ""
    first = bare[0]
    if not is_order(first) and (len(first) > _COMFORTABLE or len(bare) > 1) and "\n" not in text:
        first = next((order for order in orders(text) if len(order.split()) > 2), first)
    # "Buy milk, eggs and bread" is all one task, but "buy milk, we're out" has an aside.
    aside = re.search(r"(?i)(?:,| [-–—]) (?:it|we|i|he|she|they|there|that|or|otherwise|before|so)\b", first)
    if aside and len(first[: aside.start()].split()) > 1:
        first = first[: aside.start()]
    return finished(_shortened(first, 3) if first.count(",") < 3 or len(first) > LONGEST_TITLE else first)


def idea(text: str) -> str:
    """The heart of an idea: "what if we rented umbrellas at stations?" gives "Rent umbrellas at stations"."""
    found = [without(sentence, "chatter") for sentence in sentences(text)]
    if not found:
        return ""
    first = next((each for each in found if len(each.split()) > 2 or has_cjk(each)), found[0])
    first = found[0] if "\n" in text else first
    if known := pattern("known idea").search(first):
        return finished(known[1])
    opener = re.search(
        r"(?i)\b(?:what if|why not|why isn't there|there (?:could|should) be|made me think|i thought)\s",
        first,
    )
    if opener and not pattern("idea opening").match(first):
        first = first[opener.end() if opener[0][0] in "miMI" else opener.start() :]
    bare = without(first, "chatter", "idea opening")
    if re.match(r"(?i)(?:what if|suppose) (?:we|i|you)\b", first):
        bare = _in_the_present(bare)
    bare = _ARTICLE.sub("", pattern("idea ending").sub("", bare) or bare)
    verdict = pattern("verdict").search(bare)
    if verdict and len(bare[: verdict.start()].split()) > 3 and "," not in bare[: verdict.start()]:
        bare = bare[: verdict.start()]
    label = re.match(r"([^:]{8,50}): |([^-–—]{8,50}) [-–—] ", bare)
    if label and len(bare) > 45 and len(label[0].split()) > 1:
        return finished(label[1] or label[2])
    return finished(_shortened(bare, 3, 48))


def _in_the_present(clause: str) -> str:
    verb, space, rest = clause.partition(" ")
    return (base_verb(verb.lower()) or verb) + space + rest


def one_liner(text: str) -> str:
    """The idea's first sentence, with the next if the first is only a heading."""
    found = [without(sentence, "chatter") for sentence in sentences(text)][:2]
    if len(found) > 1 and len(found[0]) < 30:
        found[0] += (" " if found[0][-1] in ".!?:。" else ": ") + found[1]
    return capitalised(clip(found[0], 200)) if found else ""


def says_something(text: str) -> bool:
    """Not if it is all small words, as "Hmm." and "ok so" are."""
    words = split(text)
    small = fillers(words)
    return any(word.key not in small for word in words) and not pattern("chatter").fullmatch(
        text.rstrip(".!?…")
    )


def note(text: str) -> str:
    """A heading if the note has one, else its opening words."""
    found = sentences(text)
    if not found:
        return ""
    first = without(next(filter(says_something, found), found[0]), "chatter", "note opening")
    label = re.match(r"([^:]{8,60}): ", first)
    if label and len(first) > _COMFORTABLE and len(label[1].split()) > 1:
        return finished(label[1])
    return finished(_shortened(first, 4))


def is_report(text: str) -> bool:
    """Whether a note opens by telling what has happened, and asks for nothing."""
    text = opening(text)
    keys = [word.key for word in split(text)[:3]]
    asks = pattern("task opening").search(text) or pattern("still to do").search(text) or any(orders(text))
    return any(map(is_past, keys)) and keys[0] not in listed("verbs", "english") and not asks
