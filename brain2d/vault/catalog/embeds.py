"""Which dropped file a note means by `![[image.png]]`, among all that have come under that name."""

import math
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote

from brain2d.language.terms import fold, terms
from brain2d.markdown import blocks, links
from brain2d.markdown.links import Link
from brain2d.vault.catalog.cache import Cache
from brain2d.vault.records import Record

_NEAREST = 20  # notes, and files, of one name that are weighed against each other
_DAY = 86_400
_SAME_SITTING = 600  # seconds between the saving of a note and of its file
_FILE = re.compile(r"[^:]*\.(?!md$)(?=\d*[a-z])[a-z0-9]{1,10}", re.IGNORECASE)
# What programs call a file when nobody names it.
_ANY_FILE = re.compile(
    r"image|img|photo|foto|pic(ture)?|bild|imagen|screen(shot)?|shot|pasted|scan|fig(ure)?|diagram|chart|sketch"
    r"|receipt|attachment|file|doc(ument)?|data|export|download|untitled|new|audio|recording|video|\d{1,3}"
)


@dataclass(frozen=True)
class Mention:
    """One use of a name: by a dropped file, or by a note that refers to one."""

    record: str
    name: str  # as `name_of` gives it
    target: str | None  # as the note spells it; None for a file
    place: str  # the file's path in the inbox, or where the note says that it is
    home: str  # the dropped folder that it came in, if any
    arrived: float
    gone: float  # from the inbox
    captured: float
    holds: str | None  # a file's asset; for a note, the record that its page shows, or "" for none

    def met(self, other: "Mention") -> bool:
        """Whether the two were in the inbox at one time."""
        return self.arrived <= other.gone and other.arrived <= self.gone


def name_of(path: str) -> str:
    """A file's name, the same in any letter case and either Unicode form."""
    return fold(path.replace("\\", "/").rpartition("/")[2])


def references(note: str) -> list[Link]:
    """The embeds of files in a note, and its plain links to them, in order."""
    found = list(links.find(note))
    if "![" in note:
        starts = {link.start for link in found}
        # Strictly a path with a space needs brackets, but people type it without.
        for embed in links.EMBED.finditer(blocks.shown_only(note)):
            if embed["path"] and embed.start() not in starts:
                target = unquote(embed["path"].partition(' "')[0]).strip()
                found.append(Link(*embed.span(), target, embed=True, wiki=False))
    return sorted((link for link in found if _FILE.fullmatch(link.target)), key=lambda link: link.start)


def mentions(record: Record) -> list[Mention]:
    origin, captured = record.ours.origin, record.captured_at.timestamp()
    beside = fold(posixpath.dirname(origin.path or "inbox/-"))
    arrived = origin.arrived or captured
    gone = math.inf if origin.lingering else origin.gone or arrived
    home = fold((origin.folder or "").partition("/")[0])

    def mention(path: str, target: str | None, holds: str | None) -> Mention:
        place = posixpath.normpath(posixpath.join(beside, fold(path).replace("\\", "/")))
        return Mention(record.id, name_of(path), target, place, home, arrived, gone, captured, holds)

    found = [mention(origin.drop, None, origin.original)] if origin.drop and origin.original else []
    awaited = set(map(name_of, record.ours.awaits))
    for target in dict.fromkeys(link.target for link in references(record.note)):
        shown = record.ours.shows.get(target, "" if name_of(target) in awaited else None)
        found.append(mention(target, target, shown))
    return found


class Embeds:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def put(self, record: Record) -> None:
        for mention in mentions(record):
            self._cache.put("mentions", *vars(mention).values())

    def drop(self, record_id: str) -> None:
        self._cache.run("DELETE FROM mentions WHERE record = ?", record_id)

    def meant(self, record: Record) -> dict[str, Mention]:
        """The file that each of a note's targets means: its `record`, and the asset that it `holds`."""
        wanted = (mention for mention in mentions(record) if mention.target)
        return {note.target or "": file for note in wanted if (file := self._file_for(note))}

    def meaning(self, record: Record) -> list[str]:
        """The records of the notes that mean this dropped file."""
        files = (mention for mention in mentions(record) if mention.target is None)
        pairs = (pair for file in files for pair in _match(*self._around(file)).items())
        return list(dict.fromkeys(note.record for note, file in pairs if file.record == record.id))

    def outdated_by(self, record: Record) -> Iterator[Mention]:
        """The references that mean another file than their page shows, now that this drop has come."""
        for arrival in mentions(record):
            notes, files = self._around(arrival)
            pairs, known = _match(notes, files), {"", *(file.record for file in files)}
            for note in (note for note in notes if note.holds in known):
                # Seen from the note itself, its neighbours may be others.
                if _differs(note, pairs.get(note)) and _differs(note, self._file_for(note)):
                    yield note

    def _file_for(self, note: Mention) -> Mention | None:
        notes, files = self._around(note)
        others = [other for other in notes if replace(other, holds=note.holds) != note]
        return _match([note, *others], files).get(note)

    def _around(self, mention: Mention) -> tuple[list[Mention], list[Mention]]:
        def nearest(kind: str) -> list[Mention]:
            rows = self._cache.run(
                f"SELECT * FROM mentions WHERE name = ? AND target IS {kind}"
                " ORDER BY place != ?, home != ?, abs(arrived - ?), record LIMIT ?",
                *(mention.name, mention.place, mention.home, mention.arrived, _NEAREST),
            )
            return [Mention(*row) for row in rows]

        return nearest("NOT NULL"), nearest("NULL")


def _differs(note: Mention, file: Mention | None) -> bool:
    return note.holds != (file.record if file else "")


def _match(notes: list[Mention], files: list[Mention]) -> dict[Mention, Mention]:
    """Pair the notes and files of one name. The surest kinds of pair choose first."""
    telling = bool(files) and not all(map(_ANY_FILE.fullmatch, terms(posixpath.splitext(files[0].name)[0])))
    kinds: dict[tuple[bool, bool, int], list[tuple[Mention, Mention]]] = defaultdict(list)
    for note in notes:
        for file in files:
            if note.met(file) or telling or abs(note.arrived - file.arrived) < _DAY:
                foreign = (
                    bool(note.home and file.home) and note.home != file.home and note.place != file.place
                )
                kinds[foreign, not note.met(file), _distance(note, file)].append((note, file))
    chosen: dict[Mention, Mention] = {}
    for (_, apart, _), pairs in sorted(kinds.items()):
        taken = set(chosen.values())
        free = sorted((pair for pair in pairs if pair[0] not in chosen and pair[1] not in taken), key=_gap)
        chosen |= _one_each(free)
        for note, file in () if apart else free:  # notes that came with one file share it
            chosen.setdefault(note, file)
    if telling and len(files) == 1:  # there has never been another to mean
        chosen |= {note: files[0] for note in notes if note.home in ("", files[0].home)}
    return chosen


def _distance(note: Mention, file: Mention) -> int:
    """0 just where the note says, 1 elsewhere in its dropped folder or outside any, 2 in another."""
    return 0 if note.place == file.place else 1 if note.home == file.home else 2


def _gap(pair: tuple[Mention, Mention]) -> tuple[float, float, str, str]:
    """A file that follows its note counts as nearer, and one that was saved at another time as further."""
    note, file = pair
    after, saved_apart = file.arrived - note.arrived, abs(file.captured - note.captured)
    gap = max(after / 3, -after) * (10 if saved_apart > _SAME_SITTING else 1)
    return gap, saved_apart, note.record, file.record


def _one_each(pairs: list[tuple[Mention, Mention]]) -> dict[Mention, Mention]:
    """The nearest pairs. At one place they then keep their order: the first note has the first file."""
    notes: dict[str, list[Mention]] = defaultdict(list)
    files: dict[str, list[Mention]] = defaultdict(list)
    used: set[Mention] = set()
    for note, file in pairs:
        if used.isdisjoint((note, file)):
            used |= {note, file}
            notes[file.place].append(note)
            files[file.place].append(file)

    def in_order(found: list[Mention]) -> list[Mention]:
        return sorted(found, key=lambda mention: mention.arrived)

    return {
        note: file
        for place in notes
        for note, file in zip(in_order(notes[place]), in_order(files[place]), strict=True)
    }
