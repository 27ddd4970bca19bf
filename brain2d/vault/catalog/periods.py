"""Entries by when they were captured or filed. Times are timestamps, and lists of ids are newest first."""

from brain2d.vault.catalog.cache import Cache


def first_capture_on(cache: Cache, path: str) -> float | None:
    first: float | None = cache.value(
        "SELECT min(captured) FROM marks CROSS JOIN placements USING (mark)"
        " CROSS JOIN entries ON entries.id = entry WHERE path = ?",
        path,
    )
    return first


def captured(cache: Cache, start: float, end: float) -> list[tuple[float, str]]:
    """When each filed or held entry came, and where it went. A held one has gone nowhere."""
    return cache.run(
        "SELECT captured, iif(status = 'filed', destination, '') FROM entries"
        " WHERE captured >= ? AND captured < ? AND +status IN ('filed', 'needs_review')",
        *(start, end),
    ).fetchall()


def filed(cache: Cache, since: float) -> list[str]:
    return _filed(cache, "touched >= ? ORDER BY touched DESC, arrived DESC", since)


def borderline(cache: Cache, since: float) -> list[str]:
    return _filed(cache, "touched >= ? AND borderline ORDER BY touched DESC", since)


def thoughts(cache: Cache, since: float, limit: int) -> list[str]:
    """Those that are neither errands nor flagged."""
    tests = "captured >= ? AND destination != 'admin' AND json_extract(json, '$.safety_note') IS NULL"
    return _filed(cache, f"{tests} ORDER BY captured DESC LIMIT ?", since, limit)


def held(cache: Cache) -> list[str]:
    return cache.column("SELECT id FROM entries WHERE status = 'needs_review' ORDER BY captured DESC")


def _filed(cache: Cache, clauses: str, *values: float) -> list[str]:
    return cache.column(f"SELECT id FROM entries WHERE +status = 'filed' AND {clauses}", *values)
