"""Each entry's line of `index.json`, kept for as long as its pages stay as they are."""

from brain2d.entry import Entry, as_json
from brain2d.vault import disk
from brain2d.vault.catalog.cache import Cache

_EDITION = disk.digest(repr([*Entry.model_fields]).encode())[:8]
_STAMP = (
    f"'{_EDITION}' || iif(x.page IS NULL, '', (SELECT stamp FROM files WHERE path = x.page))"
    " || iif(x.other IS NULL, '', (SELECT stamp FROM files WHERE path = x.other))"
)


def stale(cache: Cache) -> list[str]:
    """The records with an entry whose line is out of date, or missing."""
    return _records(cache, f"NOT ifnull(x.stamp = {_STAMP}, FALSE)")


def missing(cache: Cache) -> list[str]:
    return _records(cache, "x.id IS NULL")


def _records(cache: Cache, test: str) -> list[str]:
    query = f"SELECT record FROM entries LEFT JOIN exported AS x USING (id) WHERE {test}"
    return list(dict.fromkeys(cache.column(query)))


def keep(cache: Cache, entry: Entry) -> None:
    """An entry that is not where it was filed gets no stamp, as it may turn up on any page."""
    cache.put("exported", id=entry.id, page=entry.page, other=entry.library_page, line=as_json(entry))
    standing = cache.column(
        "SELECT max(path IS NOT NULL) FROM placements AS p LEFT JOIN marks AS m"
        " ON (m.mark, m.path) = (p.mark, p.page) WHERE entry = ? GROUP BY page",
        entry.id,
    )
    if all(standing):
        cache.run(f"UPDATE exported AS x SET stamp = {_STAMP} WHERE id = ?", entry.id)


def lines(cache: Cache) -> list[str]:
    # Not by `arrived`: the cache orders those of one second as it met them, and the file should follow
    # from the vault alone.
    return cache.column(
        "SELECT line FROM entries CROSS JOIN exported USING (id) WHERE status != 'withdrawn'"
        " ORDER BY captured DESC, record DESC, id DESC"
    )


def clear(cache: Cache) -> None:
    cache.run("DELETE FROM exported")
