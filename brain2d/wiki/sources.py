"""What the wiki may draw on: filed entries, and notes that the owner has asked to have ingested."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from brain2d import markdown
from brain2d.config import Settings
from brain2d.entry import Entry
from brain2d.errors import Brain2dError
from brain2d.markdown import frontmatter
from brain2d.screen import screen
from brain2d.text import decode, one_line, printable
from brain2d.triage import prefixes
from brain2d.vault import disk, notes, privacy, sharing
from brain2d.vault.catalog import Catalog
from brain2d.vault.catalog.cache import Cache
from brain2d.vault.changes import stamp
from brain2d.vault.layout import Vault, destination_of
from brain2d.vault.plans import Placement
from brain2d.vault.privacy import Gate, Source
from brain2d.wiki import history, tables
from brain2d.wiki.changes import Cited

_EDITION = 2  # raise it when fewer sources may be used, so that those already read are judged again
_ANY_MARK = re.compile(r"[a-z][a-z0-9]{7}(?:-.*)?")
_STAMP = (
    "? || e.touched || ifnull((SELECT stamp FROM files WHERE path = c.page), random())"
    " || ifnull((SELECT stamp FROM files WHERE path = c.other), '')"
)


@dataclass(frozen=True, slots=True)
class Material:
    cited: Cited
    title: str
    text: str

    @property
    def digest(self) -> str:
        return disk.digest(self.text.encode(errors="replace"))[:16]


def note_id(path: str) -> str:
    return f"note-{disk.digest(os.fsencode(path))[:10]}"


class Sources:
    def __init__(self, vault: Vault, cache: Cache, settings: Settings) -> None:
        self._vault = vault
        self._cache = cache
        self._catalog = Catalog(cache)
        self._limits = settings.limits
        self.gate = Gate(settings.exclude)
        self._rules = disk.digest(repr((_EDITION, settings.exclude)).encode())[:8]
        self._last: tuple[str, str, tuple[str, set[str]] | None] = ("", "", None)
        self._flagged: dict[str, bool] = {}
        tables.prepare(cache)

    def review(self) -> None:
        """Work out whether each source may be used, where its page or the `exclude` globs have changed."""
        stale = self._cache.run(
            "SELECT e.id, e.record FROM entries AS e LEFT JOIN wiki_checks AS c USING (id)"
            f" WHERE e.status = 'filed' AND c.stamp IS NOT {_STAMP} ORDER BY c.page",
            self._rules,
        ).fetchall()
        for start in range(0, len(stale), 50):
            with self._cache.transaction():
                for entry_id, record in stale[start : start + 50]:
                    if entry := self.entry(entry_id, record):
                        self._check(entry)
        known = dict(self._cache.run("SELECT id, stamp FROM wiki_checks WHERE id GLOB 'note-*'"))
        for event in history.notes_read(self._vault).values():
            if (now := self._note_stamp(event.path)) and known.get(event.id) != now:
                is_open = self.of_note(event.path) is not None
                self._cache.put("wiki_checks", event.id, event.path, None, now, is_open, None)

    def _note_stamp(self, path: str) -> str | None:
        """None for a note that is not there: it may be on a disk that is away, or renamed with its links."""
        with suppress(OSError):
            return self._rules + stamp((self._vault.root / path).lstat())
        return None

    def _check(self, entry: Entry) -> None:
        material = self.of_entry(entry)
        target = material and re.match(r"\[\[([^|]+)\|", material.cited.citation)
        row = (entry.library_page or entry.page, entry.page, None, bool(material), target and target[1])
        self._cache.put("wiki_checks", entry.id, *row)
        query = (
            f"UPDATE wiki_checks AS c SET stamp = {_STAMP} FROM entries AS e WHERE e.id = c.id AND c.id = ?"
        )
        self._cache.run(query, self._rules, entry.id)
        if material:
            query = "UPDATE wiki_sources SET json = json_set(json, '$.citation', ?, '$.home', ?) WHERE id = ?"
            self._cache.run(query, material.cited.citation, material.cited.home, entry.id)

    def entry(self, entry_id: str, record: str) -> Entry | None:
        return next((entry for entry in self._catalog.entries_of(record) if entry.id == entry_id), None)

    def of_entry(self, entry: Entry) -> Material | None:
        """None for an errand, for what has nothing to say, and for all that the gate withholds."""
        path = entry.library_page or entry.page
        errand = entry.destination == "admin" and entry.type not in ("article", "video")
        if not path or entry.status != "filed" or errand or entry.type in ("bookmark", "question"):
            return None
        if sharing.is_withheld(self._cache, self.gate, entry.id):
            return None
        if (entry.page and not self.is_open(entry.page)) or not (page := self._page(path)):
            return None
        text, marks = page
        stored = self._cache.column("SELECT json FROM placements WHERE entry = ?", entry.id)
        mark = next((p.mark for p in map(Placement.model_validate_json, stored) if p.mark in marks), None)
        original = text.partition(f"\n## {markdown.ORIGINAL}")[2] if entry.type != "note" or entry.url else ""
        known = self._catalog.page(path)
        title = known.name if known else Path(path).stem
        citation = markdown.link(path, one_line(title, 50))
        if mark and not original and citation.startswith("[["):
            citation = citation.replace("|", f"#^{mark}|", 1)
        words = original or prefixes.parse(entry.raw_note or "").text
        cited = Cited(entry.id, entry.captured_at.date(), citation, path)
        return Material(cited, title if entry.library_page else "", words.strip())

    def is_open(self, path: str) -> bool:
        return self._page(path) is not None

    def _page(self, path: str) -> tuple[str, set[str]] | None:
        """A page's text and marks, unless it is withheld or gone."""
        file = self._vault.root / path
        try:
            seen = stamp(file.lstat())
            if self._last[:2] != (path, seen):  # many entries share a person's page
                text = decode(file.read_bytes())
                allowed = sharing.is_open(self._vault, self._cache, self.gate, path)
                self._last = (path, seen, (text, markdown.marks(text)) if allowed else None)
        except OSError:
            return None
        return self._last[2]

    def notes_under(self, place: Path) -> list[str]:
        """The notes in a folder, or one note: by their paths in the vault, or absolute ones."""
        place, root = place.expanduser().resolve(), self._vault.root.resolve()
        if not place.exists():
            raise Brain2dError(f"There is no {place}.", "Name a note, or a folder of notes.")
        inside = [
            path
            for path, _ in (
                notes.walk(self._vault) if place.is_relative_to(root) or root.is_relative_to(place) else ()
            )
            if (root / path).is_relative_to(place)
            and not notes.in_wiki(path)
            and destination_of(path) != "admin"
        ]
        found = sorted([*inside, *self._outside(place, root)])
        if not found:
            raise Brain2dError(
                f"{place} holds no notes to ingest.",
                "It reads Markdown and, outside the vault, .txt files. Drop other files into the inbox.",
            )
        return found

    def _outside(self, place: Path, root: Path) -> Iterator[str]:
        if place.is_relative_to(root):
            return
        for folder, folders, files in (
            os.walk(place) if place.is_dir() else [(str(place.parent), [], [place.name])]
        ):
            folders[:] = (name for name in folders if name[0] != "." and Path(folder, name) != root)
            for file in (Path(folder, name) for name in files if name[0] != "."):
                named = file.suffix.lower() in (".md", ".markdown", ".txt") and printable(str(file)) == str(
                    file
                )
                if named and file.is_file() and not file.is_symlink():
                    yield str(file)

    def of_note(self, path: str) -> Material | None:
        file = self._vault.root / path
        try:
            status = file.stat()
            text = self._note_text(path) if status.st_size <= self._limits.note_bytes else None
        except OSError:
            return None
        if not text or privacy.file_is_private(path, text) or self._is_flagged(text):
            return None
        keys, body = frontmatter.read(text), frontmatter.split(text)[1]
        heading = re.match(r"\s*# +(.+)", body)
        title = frontmatter.text_of(keys.get("title") or keys.get("name"))
        title = one_line(title or (markdown.plain(heading[1]) if heading else file.stem), 200)
        day = datetime.fromtimestamp(status.st_mtime).date()
        for written in (file.stem, *(frontmatter.text_of(keys.get(key)) for key in ("created", "date"))):
            with suppress(ValueError):
                day = date.fromisoformat(written[:10])
        citation = (
            f"[{markdown.label(title, 50)}]({file.as_uri()})"
            if os.path.isabs(path)
            else markdown.link(path, one_line(title, 50))
        )
        body = body[heading.end() :] if heading else body
        return Material(Cited(note_id(path), day, citation, path), title, body.strip())

    def _is_flagged(self, text: str) -> bool:
        """A pass looks at a note several times, and screening is the slow part."""
        key = disk.digest(text.encode(errors="replace"))
        if key not in self._flagged:
            self._flagged[key] = screen(text) is not None
        return self._flagged[key]

    def _note_text(self, path: str) -> str | None:
        if os.path.isabs(path):
            text = decode(Path(path).read_bytes())
            return text if self.gate.allows(Source("", (path,))) else None
        shared = sharing.shareable(self._vault, self._cache, self.gate, path)
        page = self._catalog.page(path)
        # What was filed is ingested with its record, so that undo finds it.
        if not shared or (page and page.id and page.id.endswith("-l")):
            return None
        return markdown.erase(shared.text, _ANY_MARK) if destination_of(path) else shared.text
