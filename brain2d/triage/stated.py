"""What a drop's own frontmatter says. It counts before anything that is read out of the note's words."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from pathlib import PurePosixPath

from brain2d.entry import Priority, State, priority_of
from brain2d.language.dates import written
from brain2d.markdown import frontmatter, naming
from brain2d.markdown.frontmatter import Keys, Value
from brain2d.text import one_line
from brain2d.vault import privacy, properties
from brain2d.vault.records import Record

_MOST_KEYS, _MOST_ITEMS, _LONGEST = 60, 50, 2000
_ANY_TIME = datetime(2028, 1, 1)
_NO_TITLE = re.compile(r"(?i)[\W\d_]|(?:notes?|untitled|new|capture)(?![a-z])|.?$")
# These tell how a drop is to be handled, and are no part of what it says.
_HANDLING = re.compile(r"(?:original)?(?:private|capturedby|capturedat|brain2d)|tags?|alias(?:es)?")


@dataclass(frozen=True)
class Stated:
    title: str = ""
    name: str = ""  # of a person, whose `title` may be their job
    day: str = ""  # as it is written, like `time`
    time: str = ""
    state: State | None = None
    priority: Priority | None = None
    aliases: tuple[str, ...] = ()
    keys: Mapping[str, Value] = field(default_factory=dict)  # all that could stand on a page, as text
    alone: bool = False  # the drop has no other words than the name of its file
    tags: str = ""  # as they are written

    def among(self, tags: Iterable[str]) -> list[str]:
        """Which of these tags the drop itself has."""
        return [tag for tag in tags if tag in re.findall(r"[\w/-]+", self.tags.lower())]


def of(record: Record) -> Stated:
    """A list's title is no name for one of its thoughts, and no name holds a secret."""
    given, secrets = _read(record.own_keys), record.secrets
    given = replace(given, alone=record.is_only_keys)
    if len(record.ours.plan) > 1:
        return replace(given, title="", name="", aliases=())
    stem = PurePosixPath(record.ours.origin.drop or "").stem
    if not given.title and record.is_only_keys and not record.text.strip() and not _NO_TITLE.match(stem):
        given = replace(given, title=stem)
    aliases = tuple(alias for alias in given.aliases if secrets.masked(alias) == alias)
    return replace(
        given, title=secrets.without(given.title), name=secrets.without(given.name), aliases=aliases
    )


@lru_cache(maxsize=1)
def _read(block: str) -> Stated:
    """`block` is the frontmatter as a record keeps it."""
    if not block:
        return Stated()
    keys = _as_text(block)
    aliases = naming.aliases(keys)
    day = keys.text(*properties.DUE_KEYS)
    title = one_line(privacy.unmarked(keys.text("title", "name")), 120)
    return Stated(
        title="" if title.lower() == "untitled" else title,
        name=one_line(keys.text("name"), 120),
        day=day if day and written.read(day, "", _ANY_TIME, "dmy", relative=True)[0] else "",  # not "none"
        time=keys.text(*properties.TIME_KEYS),
        state=properties.state(keys),
        priority=priority_of(keys.text("priority")),
        aliases=tuple(aliases),
        tags=" ".join(frontmatter.list_of(keys.get("tags") or keys.get("tag"))),
        keys={key: value for key, value in keys.items() if not _HANDLING.fullmatch(frontmatter.fold(key))},
    )


def _as_text(block: str) -> Keys:
    """Each value as a line or a list of lines. One that is nested is taken as it is written."""
    parsed, keys = frontmatter.keys_of(block), Keys()
    for key, lines in [span for span in frontmatter.spans(block) if span[0]][:_MOST_KEYS]:
        given, value = parsed.get(key or ""), list[str]()
        if isinstance(given, list) and all(isinstance(item, str) for item in given):
            value = [one_line(item, _LONGEST) for item in frontmatter.list_of(given[:_MOST_ITEMS])]
        text = frontmatter.text_of(given) if isinstance(given, str) else lines.partition(":")[2] * bool(given)
        if found := value or one_line(text, _LONGEST):
            keys["status" if key == "original_status" else one_line(key or "", 100)] = found
    return keys
