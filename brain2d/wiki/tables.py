"""The wiki's part of the cache. All of it can be worked out again from the vault."""

from brain2d.vault import disk
from brain2d.vault.catalog.cache import Cache

_SCHEMA = """
CREATE TABLE wiki_pages (path TEXT PRIMARY KEY, stamp TEXT, name TEXT, gist TEXT, statements INT, open INT);
CREATE TABLE wiki_names (key TEXT, path TEXT, PRIMARY KEY (key, path)) WITHOUT ROWID;
CREATE INDEX wiki_names_path ON wiki_names (path);
CREATE TABLE wiki_words (word TEXT, path TEXT, PRIMARY KEY (word, path)) WITHOUT ROWID;
CREATE INDEX wiki_words_path ON wiki_words (path);
CREATE TABLE wiki_lines (path TEXT, mark TEXT, source TEXT, kind TEXT, target TEXT, edited INT);
CREATE INDEX wiki_lines_path ON wiki_lines (path);
CREATE INDEX wiki_lines_source ON wiki_lines (source);

-- Whether a source may be used, as of the `stamp` of its pages.
CREATE TABLE wiki_checks (id TEXT PRIMARY KEY, page TEXT, other TEXT, stamp TEXT, open INT, target TEXT);

-- What each source speaks of, for the day that other sources do too.
CREATE TABLE wiki_sources (id TEXT PRIMARY KEY, json TEXT);
CREATE TABLE wiki_mentions (key TEXT, source TEXT, weight INT, json TEXT, PRIMARY KEY (key, source));
CREATE INDEX wiki_mentions_weight ON wiki_mentions (key, weight);
CREATE INDEX wiki_mentions_source ON wiki_mentions (source)
"""
_VERSION = f"wiki_{disk.digest(_SCHEMA.encode())[:8]}"


def prepare(cache: Cache) -> None:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB 'wiki_*'"
    if _VERSION in cache.column(query):
        return
    with cache.transaction():
        if _VERSION not in (tables := cache.column(query)):
            for table in tables:
                cache.run(f"DROP TABLE {table}")
            for statement in (*_SCHEMA.split(";"), f"CREATE TABLE {_VERSION} (unused)"):
                cache.run(statement)


def drop_source(cache: Cache, source: str) -> None:
    with cache.transaction():
        cache.run("DELETE FROM wiki_mentions WHERE source = ?", source)
        cache.run("DELETE FROM wiki_sources WHERE id = ?", source)
        cache.run("DELETE FROM wiki_checks WHERE id = ?", source)
