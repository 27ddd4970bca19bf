"""Undo, `file` and moved pages take exact effect, keep the owner's edits, and teach."""

import re
import shutil

import pytest

JOB = "person: Omar mentioned he's looking for a new job"
JAZZ = "person: Omar loves jazz, above all 上原 ひろみ\n\u3000and her trio"
PAGE = "---\nname: Omar\n---\n# Omar\n\n## Notes\n- 2020-01-01: we met\n\n## Books\nNone yet.\n"

OWNERS_PAGES = {
    "plain": PAGE.encode(),
    "CRLF": PAGE.replace("\n", "\r\n").encode(),
    "mixed line ends": PAGE.replace("\n", "\r\n", 6).encode(),
    "BOM": PAGE.encode("utf-8-sig"),
    "UTF-16": PAGE.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": "Il est très âgé, et préfère le café à la crème.\n".encode("cp1252"),
    "no frontmatter": b"Met at the club.\n",
    "no last line end": b"Met at the club.",
    "empty": b"",
    "empty frontmatter": b"---\n---\nMet at the club.\n",
    "invalid YAML": b"---\nname: [Omar\n---\nMet at the club.\n",
    "open fence": b"```\ncode\n",
    "our keys": b'---\nlast_touched:  "2020-01-01"\ntags: [career, job]\ncontext:\n---\n## Follow-ups\n',
}


def edit(owner, path, old, new):
    text = owner.read(path)
    assert old in text
    owner.write(path, text.replace(old, new))


def move(owner, source, target):
    (owner.vault / target).parent.mkdir(exist_ok=True)
    (owner.vault / source).rename(owner.vault / target)
    owner.once()


def headings(owner, path):
    return re.findall(r"(?m)^## (.*)", owner.read(path))


@pytest.mark.parametrize("kind", OWNERS_PAGES)
def test_undo_gives_the_owners_page_back_byte_for_byte(owner, kind):
    page = owner.write("people/Omar.md", OWNERS_PAGES[kind])
    for order in (list, reversed):
        entries = [owner.capture(JOB), owner.capture(JAZZ)]
        assert {entry["page"] for entry in entries} == {"people/Omar.md"}
        assert "new job".encode("utf-16-le" if kind == "UTF-16" else "ascii") in page.read_bytes()
        for entry in order(entries):
            assert "Kept" not in owner.run("undo", entry["id"]).out
        assert page.read_bytes() == OWNERS_PAGES[kind]


def test_undo_leaves_a_key_of_the_owners_that_we_would_have_set_too(owner):
    page = "---\nname: Greenhouse\nstatus: active\n---\n"
    owner.write("projects/greenhouse.md", page)
    entry = owner.capture("project: Greenhouse needs new glass")
    assert entry["page"] == "projects/greenhouse.md"
    owner.run("undo", entry["id"])
    assert owner.read(entry["page"]) == page


def test_undo_works_the_fields_out_again_and_the_last_takes_the_page(owner):
    first = owner.capture("project: need to finish the Q1 report by 2031-03-07")
    before = owner.read(first["page"])
    second = owner.capture("project: Q1 report, send the draft to finance by 2031-04-01")
    assert str(owner.keys(first["page"])["due_date"]) == "2031-04-01"
    assert owner.json("undo", second["id"])["status"] == "withdrawn"
    assert owner.read(first["page"]) == before
    (owner.vault / first["page"]).rename(owner.vault / "projects/Renamed.md")
    shutil.rmtree(owner.state)
    owner.run("undo", first["id"])
    owner.run("undo", first["id"])
    assert owner.files("projects") == []
    assert owner.json("file", first["id"], "projects")["page"] == first["page"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("new job", "better job"),
        ("\n\n## Follow-ups", " (in Leeds)\n\n## Follow-ups"),
        ("- [ ]", "- [x]"),
        ("## Notes\n", "My own line.\n## Notes\n"),
        ("name: Omar\n", "name: Omar\nteam: red\n"),
        ("name: Omar\n", "name: Omar # tall\n"),
    ],
)
def test_undo_keeps_and_reports_an_edit(owner, old, new):
    entry = owner.capture(JOB)
    edit(owner, entry["page"], old, new)
    assert "Kept your edits in people/omar.md" in owner.run("undo", entry["id"]).out
    assert new.split("\n## ")[0].strip() in owner.read(entry["page"])


def test_words_typed_after_the_mark_are_reported_on_a_shared_page(owner):
    owner.capture(JOB)
    entry = owner.capture("person: Omar loves jazz")
    edit(owner, entry["page"], f"^{entry['id']}", f"^{entry['id']} and soul")
    assert "Kept your edits" in owner.run("undo", entry["id"]).out


def test_a_field_that_the_owner_has_set_is_theirs(owner):
    first = owner.capture("project: need to finish the Q1 report by 2031-03-07")
    edit(owner, first["page"], "due_date: 2031-03-07", "due_date: 2031-12-24")
    second = owner.capture("project: Q1 report, send the draft to finance by 2031-12-24")
    owner.run("undo", second["id"])
    assert str(owner.keys(first["page"])["due_date"]) == "2031-12-24"


def test_links_to_a_page_that_goes_become_words(owner):
    omar = owner.capture(JOB)
    task = owner.capture("task: send Omar the slides")
    assert "send [[people/omar|Omar]] the slides" in owner.read(task["page"])
    owner.run("undo", omar["id"])
    assert "send Omar the slides ^" in owner.read(task["page"])
    owner.run("undo", task["id"])
    assert owner.files("admin") == []


def test_file_moves_an_entry_and_leaves_nothing_behind(owner):
    entry = owner.capture("idea: build a pond")
    for destination in ("library", "admin", "people", "projects"):
        page = owner.json("file", entry["id"], destination)["page"]
        assert page.startswith(destination)
        assert [path for path in owner.files() if "/" in path and not path.startswith("raw/")] == [page]


def test_confirming_a_borderline_entry_takes_the_remark_away(owner, monkeypatch):
    monkeypatch.setenv("BRAIN2D_THRESHOLDS__ROUTE", "0")
    monkeypatch.setenv("BRAIN2D_THRESHOLDS__SURE", "1")
    entry = owner.capture("garden shed roof")
    renamed = entry["page"].replace(".md", "-mine.md")
    move(owner, entry["page"], renamed)
    assert "borderline" in owner.read(renamed)
    assert owner.json("file", entry["id"], entry["destination"])["page"] == renamed
    assert "borderline" not in owner.read(renamed)


@pytest.mark.parametrize("notes", [[JOB], [JOB, "person: Omar loves jazz", "person: Omar has a boat"]])
def test_a_moved_page_takes_its_new_folders_format(owner, notes):
    entries = [owner.capture(note) for note in notes]
    task = owner.capture("task: send Omar the slides")
    move(owner, "people/omar.md", "projects/omar.md")
    keys = owner.keys("projects/omar.md")
    assert (keys["name"], keys["status"], keys["id"]) == ("Omar", "active", entries[0]["id"])
    assert headings(owner, "projects/omar.md") == ["Context", "Notes"]
    assert owner.read("projects/omar.md").count("\n- ") == len(notes)
    assert len(owner.entries("--destination", "projects")) == len(notes)
    assert "[[projects/omar|Omar]]" in owner.read(task["page"])
    for entry in entries:
        owner.run("undo", entry["id"])
    assert owner.files("projects") == owner.files("people") == []


def test_a_moved_page_keeps_its_edits_and_says_nothing_twice(owner):
    entries = [owner.capture(JOB), owner.capture("person: Omar loves jazz")]
    edit(owner, "people/omar.md", "loves jazz", "loves free jazz")
    edit(owner, "people/omar.md", "## Notes", "Mine.\n\n## Notes")
    for source, target in (("people/omar.md", "ideas/omar.md"), ("ideas/omar.md", "people/omar.md")):
        move(owner, source, target)
        text = owner.read(target)
        assert [text.count(words) for words in ("Mine.", "free jazz", "jazz ^", "new job ^")] == [1] * 4
        assert {owner.json("show", entry["id"])["page"] for entry in entries} == {target}
    assert "one_liner" not in owner.keys("people/omar.md")


@pytest.mark.parametrize("notes", [[JOB], [JOB, "person: Omar loves jazz"]])
def test_a_page_moves_to_the_library_and_back(owner, notes):
    entries = [owner.capture(note) for note in notes]
    move(owner, "people/omar.md", "library/notes/omar.md")
    assert owner.keys("library/notes/omar.md")["type"] == "note"
    assert all(note.removeprefix("person: ") in owner.read("library/notes/omar.md") for note in notes)
    assert {entry["destination"] for entry in owner.entries()} == {"library"}
    move(owner, "library/notes/omar.md", "people/omar.md")
    assert headings(owner, "people/omar.md") == ["Notes", "Follow-ups"]
    assert {(e["page"], e["library_page"]) for e in owner.entries()} == {("people/omar.md", None)}
    for entry in entries:
        owner.run("undo", entry["id"])
    assert owner.files("people") == owner.files("library") == []


def test_an_edited_library_page_that_is_moved_keeps_every_word(owner):
    entry = owner.capture("note: a pond needs shade")
    edit(owner, entry["page"], "\n## Original", "\nMine.\n\n## Original")
    move(owner, entry["page"], "ideas/pond.md")
    assert owner.json("show", entry["id"])["page"] == "ideas/pond.md"
    assert "Mine." in owner.read("ideas/pond.md")
    assert owner.files("library") == []


HABIT = [f"{dish} with {side}" for dish, side in [
    ("lentil soup", "cumin"), ("roast carrots", "honey"), ("baked cod", "lemon"),
    ("fried rice", "egg"), ("tomato pasta", "basil"),
]]  # fmt: skip


def test_corrections_teach_the_classifier_and_outlive_the_state_folder(owner):
    def guess():
        entry = owner.capture("chicken curry with ginger")
        owner.run("undo", entry["id"])
        return entry["status"], entry["destination"], entry["confidence"]

    untaught = guess()
    entries = [owner.capture(f"project: {note}") for note in HABIT] + [owner.capture(note) for note in HABIT]
    for entry in entries[:5]:
        owner.run("undo", entry["id"])
    assert guess() == untaught, "it learnt from its own guesses"
    for entry in entries[5:]:
        owner.run("file", entry["id"], "ideas")
    taught = guess()
    assert taught[:2] == ("filed", "ideas") != untaught[:2]
    shutil.rmtree(owner.state)
    assert guess() == taught
    for entry in entries[5:]:
        owner.run("undo", entry["id"])
    assert guess() == untaught


@pytest.mark.parametrize("aliases", ["", "aliases: [Rob]  # mine\n"])
def test_a_correction_teaches_the_page_finder(owner, aliases):
    owner.write("people/robert.md", f"---\nname: Robert Ng\n{aliases}---\n")
    entry = owner.capture("Skipper mentioned he is selling the boat")
    owner.run("file", entry["id"], "people", "--page", "Robert Ng")
    assert owner.capture("Skipper said he loves jazz")["page"] == "people/robert.md"
    shutil.rmtree(owner.state)
    assert owner.capture("Skipper mentioned he has a new dog")["page"] == "people/robert.md"
    assert owner.files("people") == ["people/robert.md"]


def test_a_namesake_can_be_given_her_own_page(owner):
    owner.capture("person: Sarah likes jazz")
    klein = owner.capture("person: Sarah Klein plays in a jazz band")
    assert klein["page"] == "people/sarah.md"
    assert (
        owner.json("file", klein["id"], "people", "--page", "Sarah Klein")["page"] == "people/sarah-klein.md"
    )
    assert "Klein" not in owner.read("people/sarah.md")


def test_a_new_page_with_part_of_a_known_name_is_pointed_out(owner):
    owner.capture("project: Bathroom renovation")
    entry = owner.capture("task: ring the tiler")
    assert (
        "projects/bathroom-renovation.md"
        in owner.run("file", entry["id"], "projects", "--page", "bathroom").err
    )
    assert owner.run("file", entry["id"], "projects", "--page", "Bathroom mural").err == ""


def test_a_question_stops_offering_a_page_that_is_undone(owner):
    owner.capture("person: Dana Reyes plays the cello")
    gone = owner.capture("person: Dana Whitlock keeps bees")
    held = owner.capture("person: Dana is moving in May")
    assert "[[people/dana-whitlock" in owner.record(held).read_text()
    owner.run("undo", gone["id"])
    question = owner.record(held).read_text()
    assert "whitlock" not in question.lower() and "- [ ] [[people/dana-reyes" in question
    assert owner.json("show", held["id"])["status"] == "needs_review"


def test_an_answer_stops_linking_to_a_page_that_is_undone(owner):
    gone = owner.capture("person: Dana Whitlock keeps bees")
    answer = owner.capture("ask: who keeps bees?")
    assert "[[people/dana-whitlock" in owner.read(answer["page"])
    owner.run("undo", gone["id"])
    assert "[[people/" not in owner.read(answer["page"])
    owner.run("undo", answer["id"])
    assert not owner.files("answers")
