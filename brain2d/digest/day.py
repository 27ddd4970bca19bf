"""What every section of one digest is written from."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple, TypeVar

from brain2d import markdown
from brain2d.digest.acts import Sheet
from brain2d.entry import Page
from brain2d.markdown import outside
from brain2d.text import one_line, plural
from brain2d.vault import notes, secrets
from brain2d.vault.catalog import Catalog, periods
from brain2d.vault.catalog.cache import Cache
from brain2d.vault.layout import Vault, destination_of

T = TypeVar("T")

_ADDRESS = re.compile(r"https?://(?:www\.)?([^\s/?#]*+)(\S*+)", re.IGNORECASE)


class Fact(NamedTuple):
    """Something that the opening paragraph could mention, and where it is from."""

    text: str
    path: str
    entry: str | None = None


@dataclass
class Day:
    vault: Vault
    cache: Cache
    now: datetime
    since: datetime | None  # the last digest before today's
    sheet: Sheet = field(default_factory=Sheet)
    facts: list[Fact] = field(default_factory=list)
    counts: list[str] = field(default_factory=list)  # for the line under the title

    @property
    def today(self) -> date:
        return self.now.date()

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.cache)

    def entries_on(self, path: str) -> set[str]:
        return {notes.entry_of(placed.mark) for placed in self.catalog.placements_on(path)}

    def quoting_about(self, page: Page, line: str) -> str:
        """For a line with a page's next action, or who a person is: those may be one entry's words."""
        about = page.about.rstrip("…")
        givers = (
            notes.entry_of(placed.mark)
            for placed in self.catalog.placements_on(page.path)
            if about and any(str(value).startswith(about) for value in placed.fields.values())
        )
        return self.sheet.quoting(givers, line)

    def born(self, path: str) -> date:
        """When a page's first entry was captured or, if it is the owner's own, when it was last saved."""
        first = periods.first_capture_on(self.cache, path)
        with suppress(OSError, ValueError, OverflowError):
            return min(self.date_of(first or (self.vault.root / path).stat().st_mtime), self.today)
        return self.today

    def date_of(self, timestamp: float) -> date:
        return datetime.fromtimestamp(timestamp, self.now.tzinfo).date()

    def in_turn(self, things: Sequence[T], count: int) -> list[T]:
        """A few of many, and others tomorrow, so that all come round and none nags."""
        start = self.today.toordinal() * count
        chosen = {(start + step) % len(things) for step in range(min(count, len(things)))}
        return [things[at] for at in sorted(chosen)]

    def ago(self, then: date) -> str:
        days = (self.today - then).days
        return "today" if days < 1 else "yesterday" if days == 1 else f"{span(days)} ago"


def words(text: str, limit: int | None = 90) -> str:
    """Anyone's text as one short line, in which nothing is markup, a link or a tick box."""
    short = one_line(
        _ADDRESS.sub(_host, secrets.masked(markdown.plain(text[:4000].replace(" #private", "")))), limit
    )
    return outside.line(markdown.label(short))


def _host(address: re.Match[str]) -> str:
    """With the punctuation that follows the address, which is the sentence's."""
    rest = address[2]
    return address[1] + rest[len(rest.rstrip(".,;:!?)”’")) :]


def link(path: str, name: str | None) -> str:
    return markdown.link(path, one_line(secrets.masked(name or ""), 90))


def naming(text: str, path: str, name: str) -> str:
    """Words about a page, with the link on its name where they have it: "Send [[Odile]] the map"."""
    safe = words(text)
    # Not after `!`, which would embed the page, nor inside an escape.
    known = (
        part for part in (name, name.partition(" ")[0]) if re.fullmatch(r"[^\W_](?:[^\W_]|[ '-])+", part)
    )
    for part in known:
        if part != name and destination_of(path) != "people":
            break
        if found := re.search(rf"(?i)(?<!\S){re.escape(part)}(?![\w(\\])", safe):
            return safe[: found.start()] + link(path, found[0]) + safe[found.end() :]
    return dotted(link(path, name), safe)


def span(days: int) -> str:
    for unit, length, start in (("year", 365, 730), ("month", 30, 60), ("week", 7, 14)):
        if days >= start:
            return plural(days // length, unit)
    return plural(days, "day")


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def section(title: str, lines: Sequence[str], rest: int = 0, where: str = "") -> str:
    """Nothing at all if there are no lines. `rest` is how many things were cut."""
    more = f"\n\n*and {rest:,} more{where}*" if rest > 0 else ""
    return f"## {title}\n\n" + "\n".join(lines) + more if lines else ""
