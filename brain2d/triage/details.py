"""What a note's page should say about it: the title and the fields of its destination."""

from collections.abc import Sequence
from dataclasses import dataclass

from brain2d.entry import Destination, Priority
from brain2d.language import names, roles, titles
from brain2d.language.lexicon import opening, split
from brain2d.language.phrases import LONGEST_TITLE, clip, pattern, prose
from brain2d.triage import followups, projects


@dataclass(frozen=True, slots=True)
class Details:
    name: str | None = None  # the page's title
    context: str | None = None
    follow_up: str | None = None
    one_liner: str | None = None
    next_action: str | None = None
    priority: Priority = "medium"


def describe(
    text: str,
    destination: Destination,
    *,
    date_spans: Sequence[tuple[int, int]] = (),
    prefixed: bool = False,
) -> Details:
    """Read a note that is bound for `destination`. Only a person's name can be None.

    `date_spans` are the due-date phrases, which titles leave out. `prefixed` says that a prefix
    such as "person:" stood before the text.
    """
    whole = prose(text)
    priority = _priority(whole)
    if destination == "people":
        name = names.subject(whole, prefixed)
        if name is None:
            return Details(priority=priority)
        return Details(
            clip(name), roles.context(name, whole), followups.follow_up(name, whole), priority=priority
        )
    undated = prose(text, date_spans) if date_spans else whole
    # A note that is only a date, an address or punctuation is its own title.
    verbatim = clip(opening(text)) or "Untitled"
    if destination == "projects":
        name = projects.name(prose(text, date_spans, mark=", ")) or verbatim
        return Details(name, next_action=projects.next_action(undated), priority=priority)
    if destination == "ideas":
        return Details(
            titles.idea(undated) or verbatim, one_liner=titles.one_liner(whole) or verbatim, priority=priority
        )
    title = _with_person(titles.task(undated), undated) if destination == "admin" else titles.note(undated)
    return Details(title or verbatim, priority=priority)


def _with_person(title: str, text: str) -> str:
    """A task's title is cut from its note, and must not lose the person whom it is for."""
    name = names.known_subject(text) if title and title.lower() != text.lower() else None
    if not name or {word.key for word in split(name)} & {word.key for word in split(title)}:
        return title
    if names.known_subject(title):
        return title
    before, found, _ = text.lower().partition(title.lower())
    pronoun = pattern("that person").search(title)
    if found and pronoun and names.stands_for(pronoun[0], name, text[: len(before)]):
        return clip(title[: pronoun.start()] + name + title[pronoun.end() :])
    name = clip(name, LONGEST_TITLE // 2)
    fuller = f"{title} ({name})"
    return fuller if len(fuller) <= LONGEST_TITLE else clip(f"{name}: {title}")


def _priority(text: str) -> Priority:
    if pattern("high priority").search(text):
        return "high"
    return "low" if pattern("low priority").search(text) else "medium"
