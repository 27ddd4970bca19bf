"""The item that the owner names in a command, by its id or by some of its words."""

from collections.abc import Sequence

from brain2d.errors import Brain2dError
from brain2d.language.lexicon import stems
from brain2d.language.terms import terms
from brain2d.text import one_line
from brain2d.vault.items import AgendaItem

_LISTED = 8


def named(given: str, among: Sequence[AgendaItem]) -> AgendaItem:
    """Words that fit two items name neither."""
    words = one_line(given, 300)
    by_id = [item for item in among if words.lower().lstrip("^") in (item.id, *item.entries[:1])]
    exact = [item for item in among if terms(item.title) == terms(words)]
    wanted = stems(words)
    fitting = [item for item in among if wanted and wanted <= stems(f"{item.title} {item.person or ''}")]
    live = [item for item in fitting if item.state != "past"]
    found = (
        by_id
        or exact
        or live
        or fitting
        or [item for item in among if len(words) > 3 and item.id.startswith(words)]
    )
    if len(found) == 1:
        return found[0]
    if not found:
        raise Brain2dError(f"No open item fits “{words}”.", "`brain2d agenda` lists them.")
    lines = "".join(f"\n  {item.id}  {item.title}  {item.day or ''}".rstrip() for item in found[:_LISTED])
    raise Brain2dError(
        f"{len(found)} items fit “{words}”:{lines}", "Nothing was changed. Give an id, or more words."
    )
