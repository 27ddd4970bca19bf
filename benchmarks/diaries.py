"""Whether the list stays true. Lives through each diary, a day at a time.

A line is a note: `diary`, `id`, `at`, `kind`, `text`, and under `expect` what must hold that evening.
Questions are left out.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from datetime import datetime
from itertools import groupby
from pathlib import Path

from filing import isolate
from scratch import scratch

CHOICES, PATTERNS = ("state", "kind", "date"), ("title", "person", "project", "list")


class Evening:
    """The vault after a day. `made` has the entries of each note so far."""

    def __init__(self, vault, made):
        catalog, self.made = vault.brain.catalog, made
        self.items = [item.on(vault.now.date()).as_json() for item in catalog.items.everything()]

    def is_held(self, note):
        return any(entry.status == "needs_review" for entry in self.made[note])

    def touched(self, note, part=slice(None)):
        ids = {entry.id for entry in self.made[note]}
        return [item for item in self.items if not ids.isdisjoint(item["entries"][part])]

    def filed(self, note, *fields):
        entries = [entry for entry in self.made[note] if entry.status == "filed"]
        return {
            str(value).lower() for entry in entries for field in fields if (value := getattr(entry, field))
        }

    def homes(self, note):
        whose = (item[key] for item in self.touched(note) for key in ("person", "project"))
        return self.filed(note, "page", "title") | {name.lower() for name in whose if name}

    def meets(self, note, wish):
        match wish:
            case {"item": maker, **rest}:
                return any(all(_has(item, *pair) for pair in rest.items()) for item in self.touched(maker))
            case {"opens": [least, most]}:
                begun = [item for item in self.touched(note, slice(1)) if item["state"] == "open"]
                return least <= len(begun) <= most and not self.is_held(note)
            case {"with": other}:
                return bool(self.homes(note) & self.homes(other))
            case {"apart": other}:
                return (
                    self.filed(note, "page") > self.filed(note, "page") & self.filed(other, "page") == set()
                )
            case {"destination": accepted}:
                return bool(self.filed(note, "destination") & {*accepted})
        return self.is_held(note)

    def outcome(self, note):
        if all(self.meets(note["id"], wish) for wish in note["expect"]):
            return "right"
        others = (wish.get(key) for wish in note["expect"] for key in ("item", "with", "apart"))
        return "asked" if any(map(self.is_held, filter(None, (note["id"], *others)))) else "wrong"

    def is_harm(self, note, earlier):
        """Whether the note closed or moved an open item that it was not meant to."""
        wishes = [] if note["kind"] in ("trap", "unclear") else note["expect"]
        meant = {item["id"] for wish in wishes if "item" in wish for item in self.touched(wish["item"])}
        dates = {item["id"]: item["date"] for item in earlier if item["state"] == "open"}
        return any(
            item["state"] in ("done", "dropped")
            or (dates[item["id"]] not in (None, item["date"]) and not item["repeat"])
            for item in self.touched(note["id"], slice(-1, None))
            if item["id"] in dates.keys() - meant
        )


def _has(item, key, wanted):
    if key in PATTERNS:
        return bool(re.search(wanted, item[key] or "", re.IGNORECASE))
    if key in CHOICES:
        return (item[key] and str(item[key])) in wanted
    return bool(item["repeat"]) == wanted if key == "repeats" else item[key] == wanted


def lived(notes):
    made, earlier = {}, []
    with scratch(datetime.fromisoformat(notes[0]["at"])) as vault:
        for _, of_day in groupby(notes, lambda note: note["at"][:10]):
            day = list(of_day)
            for note in day:
                vault.now = datetime.fromisoformat(note["at"]).astimezone()
                made[note["id"]] = vault.drop(note["text"])
            evening = Evening(vault, made)
            yield from ((n, evening.outcome(n), evening.is_harm(n, earlier)) for n in day if n["expect"])
            earlier = evening.items


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_suffix(".jsonl"))
    parser.add_argument("--misses", action="store_true", help="list the notes that are not right")
    options = parser.parse_args()
    rows = map(json.loads, options.file.read_text("utf-8").splitlines())
    counts, harm = Counter(), 0
    with tempfile.TemporaryDirectory() as home:
        isolate(home, words_only=False)
        for diary, notes in groupby(rows, lambda row: row["diary"]):
            for note, outcome, is_harm in lived([note for note in notes if note["kind"] != "question"]):
                counts[outcome] += 1
                harm += is_harm
                if options.misses and (outcome != "right" or is_harm):
                    print(f"{outcome}{', harm' * is_harm}: {diary} {note['text']!r}")
    shares = ", ".join(f"{name} {count / counts.total():.1%}" for name, count in counts.most_common())
    print(f"{shares} of {counts.total()}; harm {harm}")


if __name__ == "__main__":
    main()
