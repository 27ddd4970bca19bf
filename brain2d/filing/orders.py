"""Which page the owner means, by a name that they typed or a box that they ticked."""

from contextlib import suppress

from brain2d.brain import Brain
from brain2d.entry import Destination, Page
from brain2d.errors import UsageError
from brain2d.language.terms import fold
from brain2d.markdown import frontmatter
from brain2d.markdown.links import WIKILINK
from brain2d.text import one_line
from brain2d.vault import notes, slugs
from brain2d.vault.layout import destination_of
from brain2d.vault.plans import Option, Order


def named(brain: Brain, destination: Destination, page: str | None, entry_id: str | None = None) -> Order:
    """`page` is a path, a file name, a title or an alias. One that fits no page names a new one.

    An alias that only the entry brought does not count, or a namesake could never be given a page.
    """
    typed = one_line(page or "")
    link = WIKILINK.fullmatch(typed)
    given = (link["target"] + (link["anchor"] or "") if link else typed).removeprefix(f"{brain.vault.root}/")
    if not given:
        return Order(destination=destination)
    if destination_of(given) not in (None, destination):
        raise UsageError(f"{given} is not in {destination}/.", "Name a page in that folder.")
    name = (given.partition("/")[2] if destination_of(given) else given).removesuffix(".md")
    folder = brain.vault.folder(destination).name
    at_path = (brain.catalog.page(f"{folder}/{stem}.md") for stem in (name, slugs.slug(name)))
    called = _called(brain, destination, name, entry_id)
    if found := next(filter(None, at_path), None) or (called[0] if len(called) == 1 else None):
        return Order(destination=destination, page=found.path)
    if called:
        raise UsageError(
            f"Several pages are called {name}: {', '.join(p.path for p in called)}.", "Give the path."
        )
    if name == slugs.slug(name):
        name = (
            name.replace("-", " ").title() if destination == "people" else name.replace("-", " ").capitalize()
        )
    return Order(destination=destination, name=name, new=True)


def _called(brain: Brain, destination: Destination, name: str, entry_id: str | None) -> list[Page]:
    return [
        page
        for page in brain.catalog.sharing_words(destination, name)
        if fold(name) in map(fold, (page.name, *page.aliases))
        and not (entry_id and _only_brought_by(brain, entry_id, page, name))
    ]


def _only_brought_by(brain: Brain, entry_id: str, page: Page, name: str) -> bool:
    bringers = {
        notes.entry_of(placed.mark)
        for placed in brain.catalog.placements_on(page.path)
        if fold(name) in map(fold, frontmatter.list_of(placed.fields.get("aliases")))
    }
    return bringers == {brain.catalog.entry(entry_id).id} and fold(name) != fold(page.name)


def chosen(brain: Brain, option: Option) -> Order | None:
    """None discards. A page that has been renamed since it was offered is found by its name."""
    order, shown = option.order, (link := WIKILINK.match(option.label)) and link["label"]
    if order and order.page and shown and not brain.catalog.page(order.page):
        with suppress(UsageError):
            return named(brain, order.destination, shown)
        return Order(destination=order.destination)  # several have that name now, so it is asked again
    return order
