"""A drop that is handed to us, not saved into the inbox."""

import os
import re
from contextlib import closing
from pathlib import Path

from brain2d.brain import Brain
from brain2d.errors import Brain2dError, UsageError
from brain2d.filing import names
from brain2d.inbox import drops, recording
from brain2d.inbox.drops import Drop
from brain2d.vault import disk, slugs
from brain2d.vault.plans import BY_ASSISTANT
from brain2d.vault.records import Record

_PATH = re.compile(
    r"(~|\.{1,2})?/[^\s/][^\n]*|[^\s:]+\.(md|txt|pdf|png|jpe?g|gif|webp|heic|svg|docx|rtf|html?|eml|mp[34]|m4a|wav|mov)",
    re.IGNORECASE,
)


def as_path(argument: str) -> Path | None:
    """The file that an argument names; None if it is words. One that names no file is an error."""
    path = Path(os.path.expanduser(argument)) if "\0" not in argument else None
    if path and os.path.isfile(path):
        return path
    if path and _PATH.fullmatch(argument) and not argument.lower().startswith("www."):
        problem = "is not a file" if os.path.exists(path) else "does not exist"
        raise Brain2dError(f"{argument} {problem}.", "To save it as words, pipe it to `brain2d capture -`.")
    return None


def from_assistant(text: str) -> bytes:
    """The label is part of the drop, so it survives a synced inbox. Frontmatter in `text` stays text."""
    key, value = BY_ASSISTANT
    return f"---\n{key}: {value}\n---\n{text}".encode(errors="replace")


def read(brain: Brain, given: Path | bytes) -> Drop:
    if isinstance(given, Path):
        drop = drops.read(given.resolve(), brain.vault, brain.settings.limits)
    else:
        drop = drops.of_text(given, None, 0, brain.settings.limits)
    drop.mtime_ns = int(brain.clock().timestamp() * 1e9)  # handing it over is the capture
    return drop


def record(brain: Brain, given: Path | bytes) -> Record:
    with closing(read(brain, given)) as drop:
        made = recording.record_drop(brain, drop)
    if made is None:
        raise UsageError("There is nothing to capture.", 'Try: brain2d capture "call the dentist on Friday"')
    return made


def leave(brain: Brain, given: Path | bytes) -> Path:
    """On a synced copy: put it in the inbox, for the machine that files."""
    with closing(read(brain, given)) as drop:
        name = drop.name or f"{brain.now():%Y%m%d-%H%M%S}.md"
        inbox = brain.vault.make(brain.vault.inbox)
        path = brain.vault.free(inbox, slugs.numbered(names.stem(name)), names.suffix(name))
        if drop.copy:
            drop.copy.keep(path)
        else:
            disk.create(path, drop.data)
    return path
