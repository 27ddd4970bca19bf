"""Notes written over days that we choose, and the agenda that follows from them."""

from datetime import datetime, timedelta

MONDAY = datetime(2026, 3, 2, 9)
_OURS = ("raw", "inbox", "digests", "wiki")


class Diary:
    def __init__(self, owner):
        self.owner = owner
        self.now = MONDAY

    def note(self, text, day=None):
        """Its entries. `day` is of March, and is kept for the notes after; each comes an hour later."""
        self.now = MONDAY.replace(day=day) if day else self.now + timedelta(hours=1)
        known = {entry["id"] for entry in self.owner.entries()}
        self.owner.drop(text, f"{len(known)}.md", self.now.isoformat())
        self.owner.once()
        return [entry for entry in self.owner.entries() if entry["id"] not in known]

    def one(self, text, day=None):
        (entry,) = self.note(text, day)
        return entry

    def items(self, *fields):
        """Those fields of every item in every state, in no order."""
        found = self.owner.json("agenda", "--all", "--on", f"{self.now:%Y-%m-%d}")
        rows = [tuple(item[field] for field in fields) for item in found]
        return sorted((row if len(fields) > 1 else row[0] for row in rows), key=str)

    def pages(self):
        """The bytes of each file that may hold an item."""
        paths = (path for path in self.owner.files() if "/" in path and path.split("/")[0] not in _OURS)
        return {path: (self.owner.vault / path).read_bytes() for path in paths}
