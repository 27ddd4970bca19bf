"""Finding the page that a box in a digest is about, wherever the owner has put it since."""

from brain2d.brain import Brain
from brain2d.digest.acts import Target
from brain2d.entry import DESTINATIONS, Page
from brain2d.vault.disk import sign


def remember(brain: Brain, target: Target, path: str) -> None:
    """Note what else a page with no id can be known by."""
    if target.id is None:
        stamp = brain.cache.value("SELECT stamp FROM files WHERE path = ?", path)
        target.path, target.file = path, stamp and stamp.rpartition(":")[0]  # a rename changes the last part
        ours = "SELECT mark FROM marks CROSS JOIN placements USING (mark) WHERE path = ?"
        target.mark = brain.cache.value(ours, path)


def find(brain: Brain, target: Target) -> Page | None:
    """The page as it now stands. None if it has gone, or if several could be it."""
    if page := _look_up(brain, target):
        brain.indexer.look_at(brain.vault.root / page.path)
        if (again := _look_up(brain, target)) and again.path == page.path:
            return again
    brain.indexer.refresh(DESTINATIONS)
    return _look_up(brain, target)


def _look_up(brain: Brain, target: Target) -> Page | None:
    pages = brain.catalog.pages
    marked = "SELECT json FROM marks CROSS JOIN pages USING (path) WHERE mark = ?"
    if target.id:
        found = pages("SELECT json FROM pages WHERE id = ?", target.id) or pages(marked, target.id)
    else:
        same_file = "SELECT json FROM files CROSS JOIN pages USING (path) WHERE instr(stamp, ? || ':') = 1"
        unnumbered = "SELECT json FROM pages WHERE id IS NULL"
        found = (
            pages("SELECT json FROM pages WHERE path = ?", target.path)
            or pages(marked, target.mark)
            or pages(same_file, target.file)
            or [page for page in pages(unnumbered) if sign(page.name) == target.name]
        )
    found = [page for page in found if sign(page.path) == target.place] or found
    return found[0] if len(found) == 1 else None
