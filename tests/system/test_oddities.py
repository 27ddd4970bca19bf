"""One drop or page, however odd, never holds up the rest."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from faults import before_each_step
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st
from owner import Owner

from brain2d.inbox import timing

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
DATES = [
    *(
        "0001-01-01",
        "0001-01-01T00:00:00+14:00",
        "0001-01-02T00:00:00Z",
        "0999-03-04",
        "1969-12-31T23:59:59Z",
    ),
    *("9999-12-31", "9999-12-31T23:59:59-12:00", "2027-02-30", "2026-03-02T09:00:00+23:59", "0000-00-00"),
    *("2026-03-02T09:00:00+99:99", "2026-03-02T09:00:00+05:30:15", "2026-03-02T24:61", "1" * 400, "1e999"),
]
VALUES = [
    *DATES,
    *(
        "",
        "null",
        "[]",
        "{}",
        "{a: b}",
        "[[a], {b: [c]}, null]",
        "&loop [*loop]",
        "*nowhere",
        "*a11",
        "x" * 9000,
    ),
    *('"\\0\\e\\x85"', '"\\ud800"', "!!binary =", "!!python/name:os.sep", "|\n  one\n  ---\n  two", "'open"),
    *("[" * 300 + "]" * 300, "../../up", "'[[|]]'", "😀", "²", "http://["),
]
KEYS = [
    *(
        "name",
        "title",
        "tags",
        "aliases",
        "id",
        "status",
        "due",
        "due_date",
        "due_time",
        "date",
        "captured_at",
    ),
    *("last_touched", "next_action", "priority", "category", "source", "beads_id", "brain2d", "type"),
    *("1", "null", "<<", "? [a, b]\n", "? {a: b}\n", '""', "'brain2d'", "Tags"),
]
NAMES = [
    *("odd.md", "n" * 252 + ".md", "é" * 126 + ".md", "a." + "x" * 250, "two\nlines.md", "\x1b[31m\x07.md"),
    *(
        os.fsdecode(b"caf\xe9 \xff.md"),
        os.fsdecode(b"\xfe/in.md"),
        "👩‍👩‍👧.md",
        "--help.md",
        "-",
        "CON.md",
        "nul",
    ),
    *(" .md", "a\\b:c*?.txt", "[[x]]#^|.md", "%s{0}'\".md", "\u202egpj.md", "folder.md/in.md"),
]
WHENS = [
    *("", "in 99999999 days", "in 9999 years", "on 30 February", "by 31 December 9999", "on 0001-01-01"),
    *("tomorrow at 25:61", "next Friday", "yesterday", "in 1e309 weeks", "am 31.02.0000", "99999999999天后"),
]
MTIMES = [None, -(2**31), -1, 0, 2**31, 2**33 + 1, 253402300800]
WORD = "quillwort"
FORGED = "captured_at: {}\nbrain2d:\n  id: abcdefgh\n  origin: {{sha256: x, size: 1, {}}}\n  {}\n"


def note_with(keys):
    return f"---\n{keys}---\ntask: repot the {WORD}\n"


def one_of(*choices):
    return st.sampled_from(choices)


lines = st.builds("{}: {}\n".format, one_of(*KEYS), one_of(*VALUES))
keys = st.builds(lambda bomb, some: bomb + "".join(some), one_of("", "", BOMB), st.lists(lines, max_size=4))
forged = st.builds(
    FORGED.format,
    one_of("2026-03-02T09:00:00Z", "2026-03-02T09:00:00Z", *DATES),
    one_of("", f"mtime_ns: {10**30}", "is_text: false", "lingering: true", 'drop: "\\0", path: "\\0"'),
    one_of(
        *(
            "",
            "plan: 7",
            "place: [nowhere]",
            "retry_at: 0001-01-01T00:00:00",
            "attempts: -99999",
            "awaits: ['']",
        ),
        "plan: [{id: abcdefgh, status: filed}]",
        "plan: [{id: abcdefgh, status: needs_review}]",
        "plan: [{id: abcdefgh}, {id: abcdefgh}]",
        "plan: [{id: abcdefgh, status: filed, processed_at: '0001-01-01T00:00:00+14:00'}]",
        "plan: [{id: abcdefgh, status: filed, destination: admin, due_date: 0001-01-01, due_time: noon}]",
    ),
)
notes = st.builds(
    f"---\n{{}}---\n{{}} the {WORD} {{}}\n".format,
    keys | keys | forged,
    one_of("task: repot", "person: Sarah grows", "project: restore", "idea: paint", "note: about", "hmm,"),
    one_of(*WHENS),
)
drops = st.tuples(one_of(*NAMES), notes, one_of(*MTIMES))
pages = st.tuples(
    one_of("people", "projects", "admin", "ideas", "library/uncategorized", "wiki", "raw", "answers"),
    one_of("sarah.md", "sarah.md", *NAMES),
    st.builds("---\n{}---\nMy own words.\n".format, keys | keys | forged),
    one_of(*MTIMES),
)
seeded = settings(
    max_examples=15,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture
def new_owner(home, monkeypatch):
    """No model, no syncs and no waits, as each example has a vault of its own."""
    monkeypatch.setenv("BRAIN2D_EMBEDDING__DOWNLOAD", "false")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "no-models"))
    monkeypatch.setattr(timing, "SETTLE", 0.0)

    def make():
        monkeypatch.setenv("HOME", folder := tempfile.mkdtemp(dir=home))
        return Owner(Path(folder))

    with before_each_step(lambda *_: None):
        yield make


def save(owner, path, text, mtime):
    file = owner.write(path, text)
    if mtime is not None:
        os.utime(file, (mtime, mtime))
    return file


def files_in(owner, *folders):
    return [path for folder in folders for path in (owner.vault / folder).rglob("*") if path.is_file()]


def file_beside_ordinary_drops(owner):
    """Returns the entries that are not theirs."""
    owner.drop("task: pay the rent on Friday", "a.md", at="2026-03-02T09:00:00")
    owner.drop("person: Sarah is looking for a new job", "z.md")
    owner.once()
    entries = owner.entries()
    assert [entry["status"] for entry in entries if entry["drop"] in ("a.md", "z.md")] == ["filed"] * 2
    for command in (["status"], ["digest"], ["ingest"], ["lint"], ["list"]):
        assert "Unexpected" not in (result := owner.run(*command, code=None)).err, command
        assert result.code == 0 or command == ["lint"], result
    shutil.rmtree(owner.state)
    assert "admin/pay-the-rent.md" in [hit["path"] for hit in owner.json("search", "rent")]
    owner.once()
    assert {entry["id"]: entry for entry in owner.entries()} == {entry["id"]: entry for entry in entries}
    return [entry for entry in entries if entry["drop"] not in ("a.md", "z.md")]


@pytest.mark.slow
@seeded
@given(drops)
@example((os.fsdecode(b"caf\xe9.md"), note_with(FORGED.format("2026-03-02", "", "")), None))
@example(("odd.md", note_with(FORGED.format("9999-12-31T23:59:59-12:00", "", "")), None))
@example(("odd.md", note_with(FORGED.format("2026-03-02", f"mtime_ns: {10**30}", "")), None))
@example(("odd.md", note_with("captured_at: 0001-01-02\n"), MTIMES[-1]))
def test_an_odd_drop_is_kept_and_the_others_are_filed(new_owner, drop):
    name, text, mtime = drop
    owner = new_owner()
    save(owner, f"inbox/{name}", text, mtime)
    odd = file_beside_ordinary_drops(owner)
    assert odd and {entry["status"] for entry in odd} <= {"filed", "needs_review"}
    assert any(WORD in file.read_text() for file in files_in(owner, "raw", "inbox", "assets"))


@pytest.mark.slow
@seeded
@given(pages)
@example(("people", "sarah.md", f"---\n{BOMB}tags: *a11 # mine\n---\nMy own words.\n", None))
@example(("ideas", "odd.md", note_with(FORGED.format("0001-01-01", "", "")), None))
def test_an_odd_page_is_kept_and_drops_are_filed(new_owner, page):
    folder, name, text, mtime = page
    owner = new_owner()
    file = save(owner, f"{folder}/{name}", text, mtime)
    file_beside_ordinary_drops(owner)
    # What passes for a record is moved to where records are.
    places = [file] if file.exists() else files_in(owner, "raw", "inbox")
    assert any(text.splitlines()[-1] in place.read_text() for place in places)
