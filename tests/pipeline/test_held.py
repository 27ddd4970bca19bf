"""A held record asks its question, and every way of answering settles it."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from brain2d.vault import records
from brain2d.vault.plans import Item, Notes, Option, Origin, Question

VAGUE = "blue thing"


def tick(text, label, box="- [x]"):
    ticked, count = re.subn(rf"(?m)^- \[ \](?= .*{label})", box, text)
    assert count == 1
    return ticked


@pytest.fixture
def held(owner):
    entry = owner.capture(VAGUE)
    assert (entry["status"], entry["page"]) == ("needs_review", None)
    return entry


@pytest.fixture
def danas(owner):
    for name in ("Reyes", "Whitlock"):
        owner.write(f"people/dana-{name.lower()}.md", f"---\nname: Dana {name}\n---\n")
    return owner.capture("Dana is moving in May")


def answer(owner, entry, change):
    file = owner.record(entry)
    changed = change(file.read_text())
    file.write_bytes(changed if isinstance(changed, bytes) else changed.encode())
    owner.once()
    (after,) = (other for other in owner.entries() if other["record"] == entry["record"])
    return after


def test_the_question_stands_under_the_text_and_waits(owner, held):
    before = owner.record(held).read_text()
    assert owner.record(held).parent == owner.inbox
    assert re.search(rf"\n---\n{VAGUE}\n\n.*\?.*\n(- \[ \] .*\n)+\Z", before)
    assert re.search(r"just keep it.*\n.*discard", before)
    owner.once()
    assert owner.record(held).read_text() == before


def as_properties(text):
    """Obsidian writes all of the frontmatter afresh."""
    _, block, body = text.split("---\n", 2)
    return f"---\n{yaml.safe_dump(yaml.safe_load(block), width=40)}---\n{body}"


SAVES = {
    "plain": lambda text: text,
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last line end": str.rstrip,
    "Tasks plugin": lambda text: re.sub(r"(\[x\].*) \^", r"\1 ✅ 2027-01-01 ^", text),
    "formatter": lambda text: re.sub(r"(?m)^- \[", "\n*   [", text),
    "properties": as_properties,
}


@pytest.mark.parametrize("save", SAVES)
def test_a_tick_files_it_however_it_is_saved(owner, held, save):
    entry = answer(owner, held, lambda text: SAVES[save](tick(text, "ideas")))
    assert (entry["status"], entry["page"], entry["raw_note"]) == ("filed", "ideas/blue-thing.md", VAGUE)
    assert owner.files("inbox") == []
    assert "[ ]" not in owner.record(held).read_text()


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["a", " ", "\n", "- [x] ", "discard", "---", "^", "王", "brain2d:"])).map(
        "".join
    ),
    st.sampled_from(["- [x]", "- [X]", "* [x]", "- [ x]", "- [x ]", "-[x]", "- [✔️]", "[x]", r"- \[x\]"]),
    st.sampled_from(["keep", "discard"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_only_a_tick_in_our_box_counts_and_the_words_stay_exact(words, box, label, newline):
    question = Question(text="Where?", options=[Option(label="keep"), Option(label="discard")])
    item = Item(id="entryone", status="needs_review", question=question)
    notes = Notes(id="entryone", origin=Origin(sha256="", size=0), plan=[item])
    text = records.Record(notes, datetime(2027, 1, 1, tzinfo=UTC), words).render().decode()
    untouched = records.parse(text, Path(), b"")
    assert (untouched.text, untouched.ticks) == (words, {})
    ticked = records.parse(tick(text, rf"{label} \^entryone", box).replace("\n", newline), Path(), b"")
    assert (ticked.text, ticked.ticks) == (words.replace("\n", newline), {"entryone": [Option(label=label)]})


def test_just_keep_it(owner, held):
    assert answer(owner, held, lambda text: tick(text, "just keep it"))["page"].startswith("library/")


def test_discard_keeps_only_the_record(owner, held):
    owner.record(held).write_text(tick(owner.record(held).read_text(), "discard"))
    owner.once()
    assert owner.entries() == []
    at_the_top = ["AGENTS.md", "CLAUDE.md", "agenda.md", "index.json", "index.md", "log.md", "recent.md"]
    assert owner.files() == sorted([*at_the_top, f"raw/{owner.record(held).name}"])


def test_two_ticks_ask_again(owner, held):
    assert answer(owner, held, lambda text: tick(tick(text, "ideas"), "admin"))["status"] == "needs_review"
    assert "tick just one" in owner.record(held).read_text()
    assert answer(owner, held, lambda text: tick(text, "admin"))["destination"] == "admin"


PREFIXED = {
    "before the words": lambda text: text.replace(f"\n{VAGUE}", f"\nIdea: {VAGUE}"),
    "on a line above": lambda text: text.replace(f"\n{VAGUE}", f"\nidea:\n{VAGUE}"),
    "at the top of the file": lambda text: f"idea: {text}",
    "at the end of the file": lambda text: f"{text}idea:\n",
}


@pytest.mark.parametrize("where", PREFIXED)
def test_a_prefix_settles_it(owner, held, where):
    assert answer(owner, held, PREFIXED[where])["page"] == "ideas/blue-thing.md"


@pytest.mark.parametrize("after", [f"\n{VAGUE}", "-q6\n"])
def test_more_words_have_it_classified_again(owner, held, after):
    more = " remember to buy one at the hardware shop tomorrow"
    entry = answer(owner, held, lambda text: text.replace(after, after + more))
    assert (entry["status"], entry["destination"]) == ("filed", "admin")
    assert entry["raw_note"].split() == (VAGUE + more).split()


def test_moving_it_into_a_folder_settles_it(owner, held):
    owner.record(held).rename(owner.vault / "ideas/renamed.md")
    owner.once()
    assert owner.files("ideas") == ["ideas/blue-thing.md"]
    assert owner.record(held).parent.name == "raw"


def test_a_conflict_copy_gives_its_tick_and_its_words(owner, held):
    file = owner.record(held)
    copy = tick(file.read_text(), "ideas").replace(f"\n{VAGUE}", f"\n{VAGUE} for the hall")
    owner.drop(copy, f"{file.stem}.sync-conflict-20270105-101500-ABCDEFG.md")
    owner.once()
    (entry,) = owner.entries()
    assert (entry["destination"], entry["raw_note"]) == ("ideas", f"{VAGUE} for the hall")
    assert owner.files("inbox") == []


def test_in_a_list_each_question_names_its_thought(owner):
    entries = owner.json("capture", "-", stdin="- call the dentist\n- blue thing\n- pay the rent tomorrow")
    entry = next(entry for entry in entries if entry["raw_note"] == VAGUE)
    file = owner.record(entry)
    assert f"“{VAGUE}” **Where" in file.read_text()
    file.write_text(tick(file.read_text(), "ideas"))
    owner.once()
    assert owner.json("show", entry["id"])["page"] == "ideas/blue-thing.md"
    assert owner.record(entry).read_text().endswith("- blue thing\n- pay the rent tomorrow")


def test_two_pages_that_fit_are_both_offered(owner, danas):
    assert danas["status"] == owner.capture("person: Dana has a cat")["status"] == "needs_review"
    assert all(label in owner.record(danas).read_text() for label in ("Reyes", "Whitlock", "someone new"))
    assert answer(owner, danas, lambda text: tick(text, "Whitlock"))["page"] == "people/dana-whitlock.md"
    assert owner.read("people/dana-reyes.md") == "---\nname: Dana Reyes\n---\n"
    assert owner.capture("Dana said she loves jazz")["status"] == "needs_review"


def test_someone_new(owner, danas):
    assert answer(owner, danas, lambda text: tick(text, "someone new"))["page"] == "people/dana.md"


def test_an_offered_page_that_has_been_renamed_is_still_the_one(owner, danas):
    (owner.vault / "people/dana-reyes.md").rename(owner.vault / "people/Dana R.md")
    link = "] [[people/dana-reyes|", "] [[Dana R|"  # as Obsidian rewrites it
    entry = answer(owner, danas, lambda text: tick(text, "Reyes").replace(*link))
    assert (entry["page"], entry["raw_note"]) == ("people/Dana R.md", danas["raw_note"])


def test_file_asks_for_the_page_where_two_fit(owner, danas):
    assert "--page" in owner.run("file", danas["id"], "people", code=1).err
    assert owner.json("file", danas["id"], "people", "--page", "dana reyes")["page"] == "people/dana-reyes.md"


def test_review_takes_one_key_for_each(owner):
    for minute, colour in enumerate(("blue", "red", "green", "pink", "grey")):
        owner.drop(f"{colour} thing", f"{minute}.md", at=f"2025-03-10T09:0{minute}")
    owner.once()
    entries = owner.entries("--status", "needs_review")
    owner.run("review", stdin="?1sKdq")
    states = [owner.json("show", entry["id"]) for entry in entries]
    assert [e["status"] for e in states] == ["filed", "needs_review", "filed", "withdrawn", "needs_review"]
    assert states[2]["destination"] == "library"
    assert "[1/2] red thing" in owner.run("review").out
