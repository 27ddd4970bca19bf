"""`index.json`: every entry, for other programs. We never read it."""

from brain2d.brain import Brain
from brain2d.entry import Entry, as_json
from brain2d.vault import disk
from brain2d.vault.catalog.indexer import Progress
from brain2d.vault.layout import JSON_MARKER

_BATCH = 100
_EDITION = disk.digest(repr([*Entry.model_fields]).encode())[:8]
_STAMP = (
    f"'{_EDITION}' || iif(x.page IS NULL, '', (SELECT stamp FROM files WHERE path = x.page))"
    " || iif(x.other IS NULL, '', (SELECT stamp FROM files WHERE path = x.other))"
)


def write(brain: Brain, progress: Progress | None = None) -> None:
    stale = _records(brain, f"NOT ifnull(x.stamp = {_STAMP}, FALSE)")
    for start in range(0, len(stale), _BATCH):
        with brain.cache.transaction():
            for record in stale[start : start + _BATCH]:
                _keep(brain, record)
        if progress:
            progress(start + _BATCH, len(stale))
    with brain.vault.lock():
        with brain.cache.transaction():
            for record in _records(brain, "x.id IS NULL"):  # saved again in the meantime
                _keep(brain, record)
            # Not by `arrived`: the cache orders those of one second as it met them, and the file should
            # follow from the vault alone.
            lines = brain.cache.column(
                "SELECT line FROM entries CROSS JOIN exported USING (id) WHERE status != 'withdrawn'"
                " ORDER BY captured DESC, record DESC, id DESC"
            )
        brain.vault.write_output("index.json", JSON_MARKER + ",\n".join(lines) + "\n]\n")


def _records(brain: Brain, test: str) -> list[str]:
    query = f"SELECT record FROM entries LEFT JOIN exported AS x USING (id) WHERE {test}"
    return list(dict.fromkeys(brain.cache.column(query)))


def _keep(brain: Brain, record: str) -> None:
    """An entry that is not where it was filed gets no stamp, as it may turn up on any page."""
    for entry in brain.catalog.entries_of(record):
        brain.cache.put("exported", entry.id, entry.page, entry.library_page, None, as_json(entry))
        standing = brain.cache.column(
            "SELECT max(path IS NOT NULL) FROM placements AS p LEFT JOIN marks AS m"
            " ON (m.mark, m.path) = (p.mark, p.page) WHERE entry = ? GROUP BY page",
            entry.id,
        )
        if all(standing):
            brain.cache.run(f"UPDATE exported AS x SET stamp = {_STAMP} WHERE id = ?", entry.id)


def discard(brain: Brain) -> None:
    """Have the next export work out every line."""
    brain.cache.run("DELETE FROM exported")
