"""The item that the owner names in a command, by its id or by some of its words."""

from collections.abc import Callable, Sequence

from brain2d.errors import Brain2dError
from brain2d.language.lexicon import stems
from brain2d.language.terms import terms
from brain2d.text import one_line
from brain2d.vault.items import AgendaItem

_LISTED = 8


def named(given: str, among: Sequence[AgendaItem]) -> AgendaItem:
    """Words that fit two items name neither."""
    words = one_line(given, 300)
    found = _fitting(words, among)
    if len(found) == 1:
        return found[0]
    if not found:
        raise Brain2dError(f"No open item fits “{words}”.", "`brain2d agenda` lists them.")
    lines = "".join(f"\n  {item.id}  {item.title}  {item.day or ''}".rstrip() for item in found[:_LISTED])
    raise Brain2dError(
        f"{len(found)} items fit “{words}”:{lines}", "Nothing was changed. Give an id, or more words."
    )


def _fitting(words: str, among: Sequence[AgendaItem]) -> list[AgendaItem]:
    wanted = stems(words)

    def has_words(item: AgendaItem) -> bool:
        return set() < wanted <= stems(f"{item.title} {item.person or ''}")

    tests: list[Callable[[AgendaItem], bool]] = [
        lambda item: words.lower().lstrip("^") in (item.id, *item.entries[:1]),
        lambda item: terms(item.title) == terms(words),
        lambda item: item.state != "past" and has_words(item),
        has_words,
        lambda item: len(words) > 3 and item.id.startswith(words),
    ]
    return next(filter(None, (list(filter(test, among)) for test in tests)), [])
