"""What a page can be found again by, once the owner has renamed or moved it."""

from brain2d.entry import Page
from brain2d.vault.catalog import Catalog
from brain2d.vault.catalog.cache import Cache


def file_of(cache: Cache, path: str) -> str | None:
    """Its stamp without the last part, which a rename changes."""
    stamp: str | None = cache.value("SELECT stamp FROM files WHERE path = ?", path)
    return stamp and stamp.rpartition(":")[0]


def mark_on(cache: Cache, path: str) -> str | None:
    query = "SELECT mark FROM marks CROSS JOIN placements USING (mark) WHERE path = ?"
    mark: str | None = cache.value(query, path)
    return mark


def by_path(catalog: Catalog, path: str | None) -> list[Page]:
    return catalog.pages("SELECT json FROM pages WHERE path = ?", path)


def by_mark(catalog: Catalog, mark: str | None) -> list[Page]:
    return catalog.pages("SELECT json FROM marks CROSS JOIN pages USING (path) WHERE mark = ?", mark)


def by_file(catalog: Catalog, file: str | None) -> list[Page]:
    query = "SELECT json FROM files CROSS JOIN pages USING (path) WHERE instr(stamp, ? || ':') = 1"
    return catalog.pages(query, file)


def without_id(catalog: Catalog) -> list[Page]:
    return catalog.pages("SELECT json FROM pages WHERE id IS NULL")
