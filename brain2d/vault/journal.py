"""`log.md`: one line for each operation."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

from brain2d.text import one_line
from brain2d.vault import disk
from brain2d.vault.layout import MARKER, Vault

_TAIL = 64 * 1024
_NEVER_REPLAYED = {"ASK", "FAIL", "FORGET", "INGEST", "LINT"}


def line(at: datetime, operation: str, *details: str) -> str:
    return one_line(f"{at.isoformat(timespec='seconds')} {operation} {' '.join(details)}")


def write(vault: Vault, lines: Sequence[str]) -> None:
    """Append those lines that are not there yet, so that replaying a plan logs it once."""
    path = vault.output("log.md")
    tail = ""
    if path.exists():
        with path.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL - sum(map(len, lines))))
            tail = file.read().decode(errors="replace")
    new = _unlogged(lines, tail) if any(text in tail for text in lines) else list(lines)
    if new:
        if not tail:
            new[0] += f" <!-- {MARKER} -->"
        disk.append(path, "".join(f"{text}\n" for text in new).encode())


def _unlogged(lines: Sequence[str], tail: str) -> list[str]:
    """A replay repeats the last that was said of its subject. A line from before that has happened again."""
    logged = _by_subject(tail.replace(f" <!-- {MARKER} -->", "").splitlines())
    replayed: Counter[str] = Counter()
    for subject, ours in _by_subject(lines).items():
        overlaps = (ours[:n] for n in range(len(ours), 0, -1) if logged[subject][-n:] == ours[:n])
        replayed.update(next(overlaps, []))
    new = []
    for text in lines:
        replayed[text] -= 1
        if replayed[text] < 0:
            new.append(text)
    return new


def _by_subject(lines: Sequence[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for text in lines:
        _, operation, subject, *_ = *text.split(" ", 3), "", ""
        if operation not in _NEVER_REPLAYED:
            found[subject].append(text)
    return found
