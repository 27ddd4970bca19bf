"""Finding the page that a box in a digest is about, wherever the owner has put it since."""

from brain2d.brain import Brain
from brain2d.digest.acts import Target
from brain2d.entry import DESTINATIONS, Page
from brain2d.vault.catalog import whereabouts
from brain2d.vault.disk import sign


def remember(brain: Brain, target: Target, path: str) -> None:
    """Note what else a page with no id can be known by."""
    if target.id is None:
        target.path, target.file = path, whereabouts.file_of(brain.cache, path)
        target.mark = whereabouts.mark_on(brain.cache, path)


def find(brain: Brain, target: Target) -> Page | None:
    """The page as it now stands. None if it has gone, or if several could be it."""
    if page := _look_up(brain, target):
        brain.indexer.look_at(brain.vault.root / page.path)
        if (again := _look_up(brain, target)) and again.path == page.path:
            return again
    brain.indexer.refresh(DESTINATIONS)
    return _look_up(brain, target)


def _look_up(brain: Brain, target: Target) -> Page | None:
    catalog = brain.catalog
    if target.id:
        found = catalog.with_id(target.id) or whereabouts.by_mark(catalog, target.id)
    else:
        found = (
            whereabouts.by_path(catalog, target.path)
            or whereabouts.by_mark(catalog, target.mark)
            or whereabouts.by_file(catalog, target.file)
            or [page for page in whereabouts.without_id(catalog) if sign(page.name) == target.name]
        )
    found = [page for page in found if sign(page.path) == target.place] or found
    return found[0] if len(found) == 1 else None
