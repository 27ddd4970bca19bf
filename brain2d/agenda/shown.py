"""The items as an assistant may see them: read again from what the privacy gate lets through."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from brain2d.brain import Brain
from brain2d.vault import sharing
from brain2d.vault.items import AgendaItem
from brain2d.vault.privacy import Gate


def shared(brain: Brain, items: Iterable[AgendaItem]) -> list[AgendaItem]:
    gate = Gate(brain.settings.exclude)
    is_withheld = partial(sharing.is_withheld, brain.cache, gate)

    @cache
    def readable(path: str) -> dict[str, AgendaItem]:
        source = sharing.shareable(brain.vault, brain.cache, gate, path)
        return {item.id: item for item in brain.indexer.items_in(path, source.text)} if source else {}

    found = []
    for item in items:
        shown = readable(item.page).get(item.id)
        entries = tuple(entry for entry in item.entries if not is_withheld(entry))
        # Lines with no mark are known by their words, which a private line may share with an open one.
        is_sure = item.id in (item.line or item.id).lower() or entries != item.entries
        if shown and shown.state == item.state and (is_sure or shown.line == item.line):
            found.append(replace(shown, entries=entries))
    return found
