"""The log has each operation once, however soon it comes again and however often a plan is replayed."""

from datetime import UTC, datetime

import pytest

from brain2d.vault import journal
from brain2d.vault.layout import Vault


@pytest.mark.parametrize(
    ("writes", "logged"),
    [
        (["FILE a", "FILE a"], "FILE a"),
        (["FILE a", "FILE b", "FILE a"], "FILE a, FILE b"),
        (["CAPTURE a, FILE a", "CAPTURE a, FILE a, TASK a"], "CAPTURE a, FILE a, TASK a"),
        (["FILE a, FAIL a", "FILE a"], "FILE a, FAIL a"),
        (["FILE a", "UNDO a", "FILE a", "UNDO a"], "FILE a, UNDO a, FILE a, UNDO a"),
        (["FILE a", "UNDO a, FILE a"], "FILE a, UNDO a, FILE a"),
        (["DONE a", "REOPEN a", "DONE a"], "DONE a, REOPEN a, DONE a"),
        (["FORGET one", "FORGET one"], "FORGET one, FORGET one"),
    ],
)
def test_lines_of_one_second(tmp_path, writes, logged):
    at = datetime(2026, 3, 2, tzinfo=UTC)
    for lines in writes:
        journal.write(Vault(tmp_path), [journal.line(at, *line.split()) for line in lines.split(", ")])
    found = [" ".join(line.split()[1:3]) for line in (tmp_path / "log.md").read_text().splitlines()]
    assert ", ".join(found) == logged
