"""The subfolders of an inbox that were seen waiting, empty, for drops."""

from brain2d.vault.catalog.cache import Cache


def load(cache: Cache) -> set[str]:
    return set(cache.column("SELECT path FROM standing"))


def save(cache: Cache, folders: set[str]) -> None:
    with cache.transaction():
        cache.run("DELETE FROM standing")
        cache.run_many("INSERT INTO standing VALUES (?)", [(path,) for path in folders])
