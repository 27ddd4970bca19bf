"""Mixed work on a vault, with an account of it, and the promises that must hold whatever was killed.

Each note and each of the owner's edits carries a word of its own, so the checks need only read the files.
"""

import itertools
import os
import re
from collections import Counter, defaultdict

import yaml

from brain2d.entry import DESTINATIONS

NOTES = {
    "sarah": "person: Sarah ran race {}",
    "priya": "person: Priya sang song {}",
    "tomas": "person: Tomas baked loaf {}",
    "held": "person: Dana moved to flat {}",
    "task": "task: pay bill {} today",
    "idea": "idea: a shed named {}",
    "fact": "note: Basalt {} is a volcanic rock that forms when lava cools quickly.",
}
_PAGE = "---\nname: Polish {}\nstatus: todo\ndue_date: 2040-03-06\n"
_LINE = "- [ ] Polish {} 📅 2040-03-06\n"
_WEEKLY = "- [ ] Polish {} 🔁 every week 📅 2040-03-06\n"
# A note, an item of the owner's that it changes, and what that then says. Twice, a week would be two.
CHANGES = [
    ("done: polish {}", _PAGE + "---\n", "status: done"),
    ("done: polish {}", _LINE, "- [x] "),
    ("cancel: polish {}", _PAGE + "---\n", "status: dropped"),
    ("cancel: polish {}", _LINE, "- [-] "),
    ("move: polish {} back a week", _PAGE + "---\n", "due_date: 2040-03-13"),
    ("move: polish {} back a week", _LINE, "📅 2040-03-13"),
    ("done: polish {}", _PAGE + "recurrence: FREQ=WEEKLY\n---\n", "due_date: 2040-03-13"),
    ("done: polish {}", _WEEKLY, "📅 2040-03-13"),
]
EDITED = ("sarah", "priya", "tomas")
_WORD = re.compile(r"zq\d+x")
_TICK = re.compile(r"done: Pay bill (zq\d+x)")  # the entry that a tick in the digest makes
_MARK = re.compile(r"(?m) \^(\w+)(?:-v\d+)?$")


def edit(vault, name, line):
    """Add a line as one of three kinds of program would: by appending, in place, or by a rename."""
    page = vault / f"people/{name}.md"
    if name == "sarah":
        with page.open("a") as file:
            file.write(line)
    elif name == "priya":
        with page.open("r+") as file:
            text = file.read()
            file.seek(0)
            file.write(text.replace("## Mine\n", f"## Mine\n{line}", 1))
    else:
        draft = page.with_name(".saving")
        draft.write_text(page.read_text() + line)
        draft.replace(page)


class Workload:
    def __init__(self, owner):
        self.owner = owner
        self.given = set()  # words that must be in one record
        self.offered = set()  # words given to a command that may have died first: in one record, or none
        self.undone, self.undo_tried = set(), set()
        self.answered, self.finished = set(), set()
        self.changed = {}  # by its word: the item's path, its text, and what the change makes it say
        self.edits = []
        self._numbers = itertools.count(1)
        self._read = {}
        for name in EDITED:
            owner.write(f"people/{name}.md", f"---\nname: {name.title()}\n---\n## Notes\n\n## Mine\n")
        for surname in ("Reyes", "Whitlock"):
            owner.write(f"people/dana-{surname.lower()}.md", f"---\nname: Dana {surname}\n---\n")

    def note(self, wording):
        """`wording` may be a row of CHANGES, whose item is written first."""
        word = f"zq{next(self._numbers)}x"
        self.offered.add(word)
        if wording in CHANGES:
            wording, item, outcome = wording
            path = f"{'admin' if item.startswith('---') else 'Home'}/polish-{word}.md"
            # Its own words, or this would try how well like titles are told apart.
            spelt = word[2:-1].translate(str.maketrans("0123456789", "bdfgklmnpt"))
            name = f"{spelt}ava {spelt}orin {word}"
            self.owner.write(path, item.format(name))
            self.changed[word] = path, item.format(name), outcome
            return word, wording.format(name)
        return word, wording.format(word)

    def drop(self, wording):
        word, text = self.note(wording)
        self.owner.drop(text + "\n", f"{word[2:-1]}.md")
        self.given.add(word)

    def edit(self, name):
        self.edits.append(f"my own line {next(self._numbers)}.\n")
        edit(self.owner.vault, name, self.edits[-1])

    def answer(self):
        """Tick the first choice under each question in the inbox or, for a change, its own item."""
        for path, keys, body in self.files():
            if path.startswith("inbox/") and keys.get("status") == "needs_review" and "[x]" not in body:
                word = _WORD.search(body)[0]
                item = f" [[{self.changed[word][0].removesuffix('.md')}|" if word in self.changed else ""
                if f"- [ ]{item}" in body:
                    self.owner.write(path, self.owner.read(path).replace(f"- [ ]{item}", f"- [x]{item}", 1))
                    self.answered.add(word)

    def finish_a_task(self):
        """Tick one in the digest."""
        for path in self.owner.files("digests")[-1:]:
            text = self.owner.read(path)
            if box := re.search(r"(?m)^- \[( )\] \[\[admin/pay-bill-(zq\d+x).* \^t-", text):
                self.owner.write(path, f"{text[: box.start(1)]}x{text[box.end(1) :]}")
                self.finished.add(box[2])

    def undoable(self):
        """The word and the id of each filed entry."""
        return [
            (_WORD.search(body)[0], keys["brain2d"]["plan"][0]["id"])
            for _, keys, body in self.files()
            if "brain2d" in keys and keys["status"] == "filed" and not _TICK.match(body)
        ]

    def files(self):
        """The path, frontmatter and body of each note. One that is half written fails here."""
        for folder, folders, names in os.walk(self.owner.vault):
            folders[:] = sorted(name for name in folders if not name.startswith(".brain2d"))
            for name in sorted(name for name in names if name.endswith(".md")):
                with open(f"{folder}/{name}", encoding="utf-8") as file:
                    text, path = file.read(), file.name.removeprefix(f"{self.owner.vault}/")
                if text not in self._read:
                    head, fence, body = text.partition("\n---\n") if text[:4] == "---\n" else ("", "-", text)
                    assert fence and (text.endswith("\n") or _TICK.match(body)), f"{path} is half written"
                    self._read[text] = yaml.load(head, yaml.CSafeLoader) or {}, body
                yield path, *self._read[text]

    def check_whole(self):
        """Holds at every moment. A file on its way out, in a hidden folder, has its record already."""
        files = list(self.files())
        records = Counter(
            (_TICK.match(body) or _WORD.search(body))[0] for _, keys, body in files if "brain2d" in keys
        )
        drops = {body for path, keys, body in files if path.startswith("inbox/") and not keys}
        assert not (doubled := [word for word in records if records[word] > 1]), f"doubled: {doubled}"
        assert not (lost := self.given - set(records) - set(_WORD.findall("".join(drops)))), f"lost: {lost}"
        return files

    def check_settled(self, raced=False):
        """Holds after an undisturbed run. Returns the paths of conflicted copies.

        `raced`: the editor ran alongside, so a save by rename may have put a stale buffer over our line.
        """
        files = self.check_whole()
        assert not (left := list(self.owner.vault.rglob(".brain2d-*"))), f"left behind: {left}"
        pages = {
            path: (keys, body) for path, keys, body in files if path.split("/")[0] in (*DESTINATIONS, "Home")
        }
        copies = [path for path, _, _ in files if "conflicted copy" in path]
        assert raced or not copies, copies
        written = Counter(line for _, body in pages.values() for line in body.splitlines(keepends=True))
        assert not (lost := [line for line in self.edits if not written[line]]), f"edits lost: {lost}"
        marked = defaultdict(list)  # an entry's id, to a page for each time that it is on one
        for path, (keys, body) in pages.items():
            for entry in _MARK.findall(body) + re.findall(r"(\w+)-l$", str(keys.get("id"))):
                marked[entry].append(path)
        for path, keys, body in files:
            if "brain2d" not in keys:
                assert not path.startswith("inbox/"), f"{path} was not taken"
            elif not _TICK.match(body):
                self._check_record(path, keys, _WORD.search(body)[0], pages, marked, raced)
        self._check_changes({word for word, _ in self.undoable()})
        return copies

    def _check_changes(self, filed):
        for word, (path, before, outcome) in self.changed.items():
            text = self.owner.read(path)
            assert outcome in text if word in filed else text == before, f"{path} says {text!r}"

    def _check_record(self, path, keys, word, pages, marked, raced):
        status, (item,) = keys["status"], keys["brain2d"]["plan"]
        allowed = {"filed"} if word in self.answered else {"filed", "needs_review"}
        allowed |= {"withdrawn"} if word in self.undo_tried else set()
        assert status in ({"withdrawn"} if word in self.undone else allowed), f"{path} is {status}"
        assert path.startswith("inbox/") == (status == "needs_review"), f"{path} is {status}"
        own = (item.get("placements") or [{}])[0].get("page")
        places = [page for page in marked[item["id"]] if "conflicted copy" not in page or page == own]
        if raced and item.get("title") == "Tomas":
            assert len(places) <= 1, f"{path} is on {places}"
        elif status != "withdrawn" or word not in self.finished:  # a finished task's page is the owner's
            assert len(places) == (status == "filed"), f"{path} is {status}, and on {places}"
        if word in self.finished and status == "filed":
            assert pages[places[0]][0]["status"] == "done", f"the tick of {word} was lost"
