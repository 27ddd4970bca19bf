"""What a drop's own frontmatter says is on its page."""

import pytest


def filed(owner, keys, words=""):
    owner.drop(f"---\n{keys}\n---\n{words}", f"note{len(owner.entries())}.md")
    owner.once()
    return owner.entries()[-1]


def found(owner, word):
    return [hit["path"] for hit in owner.json("search", word)]


def test_a_task_takes_its_drops_keys(owner):
    keys = "Title: Boiler service\nDue: 4 March 2037\ntime: 3:30pm\npriority: Urgent\nserial: ZQ991"
    entry = filed(owner, f"{keys}\ntags: [a1, b2, c3, d4]\naliases: [Gas check]\nno: 007", "task: book a man")
    page = owner.keys(entry["page"])
    assert (entry["title"], entry["due_date"], entry["due_time"]) == ("Boiler service", "2037-03-04", "15:30")
    assert {key: str(value) for key, value in page.items() if key != "id"} == {
        "name": "Boiler service",
        "status": "todo",
        "due_date": "2037-03-04",
        "due_time": "15:30",
        "priority": "high",
        "aliases": "['Gas check']",
        "tags": "['a1', 'b2', 'c3', 'd4']",
        "serial": "ZQ991",
        "no": "007",
    }
    assert found(owner, "ZQ991") == [entry["page"]]
    owner.run("undo", entry["id"])
    assert owner.files("admin") == []


@pytest.mark.parametrize(
    ("keys", "words", "status"),
    [
        ("status: Completed", "task: call the vet", "done"),
        ("Status: won't do", "task: call the vet", "dropped"),
        ("done: true", "task: call the vet", "done"),
        ("status: in progress", "task: call the vet", "todo"),
        ("status: on hold", "project: Kitchen refit", "paused"),
        ("a: b", "- [x] task: call the vet", "done"),
        ("a: b", "- [ ] task: pay the rent\n- [-] task: call the vet", "dropped"),
        ("a: b", "1. [x] task: pay the rent\n2. [/] task: call the vet", "todo"),
    ],
)
def test_a_drops_status_counts(owner, keys, words, status):
    entry = filed(owner, keys, words)
    assert entry["title"] in ("Call the vet", "Kitchen refit")
    assert owner.keys(entry["page"])["status"] == status


def test_a_shared_page_keeps_what_it_has_and_undo_is_exact(owner):
    before = "---\nname: Priya Shah\nPhone: '111'\nid: mine\n---\n## Notes\n"
    owner.write("people/priya-shah.md", before)
    entry = filed(owner, "title: Lunch\nphone: 222\ncity: Leeds\nid: other", "person: Priya Shah has moved")
    page = owner.keys("people/priya-shah.md")
    assert [page[key] for key in ("name", "Phone", "id", "city")] == ["Priya Shah", "111", "mine", "Leeds"]
    assert "has moved (title: Lunch; phone: 222; id: other)" in owner.read(entry["page"])
    owner.run("undo", entry["id"])
    assert owner.read(entry["page"]) == before


def test_a_private_notes_keys_stay_on_its_line(owner):
    entry = filed(owner, "private: true\nsalary: 61000", "person: Priya Shah has a new job")
    assert "salary" not in owner.keys(entry["page"])
    assert "(salary: 61000)" in owner.read(entry["page"])


@pytest.mark.parametrize("words", ["", "note: a desert planet", "Sand and spice. " * 40])
def test_a_library_page_takes_its_drops_keys(owner, words):
    entry = filed(owner, "title: Dune\nauthor: Frank Herbert\nrating: 5\ntype: book\nid: x1", words)
    page = owner.keys(entry["library_page"])
    assert (entry["status"], entry["title"]) == ("filed", "Dune")
    assert [page[key] for key in ("author", "rating", "original_type")] == ["Frank Herbert", "5", "book"]
    assert page["id"].startswith(entry["id"])
    assert found(owner, "Herbert") == [entry["library_page"]]


@pytest.mark.parametrize(("keys", "words"), [("title: Passport\n", ""), ("", "the passport thing")])
def test_what_has_a_due_date_is_due(owner, keys, words):
    entry = filed(owner, f"{keys}deadline: 2037/03/04", words)
    assert owner.entries("--due-by", "2037-03-04") == [entry]
    assert entry["status"] == "filed"


def test_a_blank_template_is_left_alone(owner):
    owner.drop("---\ntitle:\ntags: [inbox]\ncreated: 2027-01-05\n---\n", "Untitled.md")
    owner.once()
    assert owner.entries() == []


def test_a_full_page_has_room_for_a_drops_own_tags(owner):
    filed(owner, "tags: [a1, b2, c3]", "person: Priya Shah has moved")
    entry = filed(owner, "Tags: d4", "person: Priya Shah has a dog")
    assert owner.keys(entry["page"])["tags"] == ["a1", "b2", "c3", "d4"]
    owner.run("undo", entry["id"])
    assert owner.keys(entry["page"])["tags"] == ["a1", "b2", "c3"]


@pytest.mark.parametrize(
    ("name", "keys", "title"), [("Dune.md", "rating: 5", "Dune"), ("Books I liked.md", "title: Emma", "Emma")]
)
def test_frontmatter_alone_is_filed_under_any_file_name(owner, name, keys, title):
    owner.drop(f"---\n{keys}\nauthor: Someone\n---\n", name)
    owner.once()
    assert [(entry["status"], entry["title"]) for entry in owner.entries()] == [("filed", title)]


def test_a_due_key_with_no_date_is_kept_and_makes_no_task(owner):
    assert filed(owner, "due: none", "what if kites could film the sky")["destination"] != "admin"
    entry = filed(owner, "due: whenever", "task: call the vet on 4 March 2037")
    assert (entry["due_date"], owner.keys(entry["page"])["due"]) == ("2037-03-04", "whenever")
