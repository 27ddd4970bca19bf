"""`index.json`: every entry, for other programs. We never read it."""

from brain2d.brain import Brain
from brain2d.vault.catalog import exported
from brain2d.vault.catalog.indexer import Progress
from brain2d.vault.layout import JSON_MARKER

_BATCH = 100


def write(brain: Brain, progress: Progress | None = None) -> None:
    stale = exported.stale(brain.cache)
    for start in range(0, len(stale), _BATCH):
        with brain.cache.transaction():
            _keep(brain, stale[start : start + _BATCH])
        if progress:
            progress(start + _BATCH, len(stale))
    with brain.vault.lock():
        with brain.cache.transaction():
            _keep(brain, exported.missing(brain.cache))  # saved again in the meantime
            lines = exported.lines(brain.cache)
        brain.vault.write_output("index.json", JSON_MARKER + ",\n".join(lines) + "\n]\n")


def _keep(brain: Brain, records: list[str]) -> None:
    for record in records:
        for entry in brain.catalog.entries_of(record):
            exported.keep(brain.cache, entry)


def discard(brain: Brain) -> None:
    """Have the next export work out every line."""
    exported.clear(brain.cache)
