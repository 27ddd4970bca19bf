"""Pages in memory, searched as the vault's index searches them, and notes filed on them."""

import sqlite3
from collections import defaultdict
from dataclasses import replace
from types import SimpleNamespace

from brain2d.entry import Page
from brain2d.language.terms import terms
from brain2d.triage.details import describe
from brain2d.triage.finder import find_page


class Shelf:
    def __init__(self, *pages):
        self.pages = list(pages)
        self.entries = defaultdict(list)

    def entries_on(self, path):
        return self.entries[path]

    def sharing_words(self, destination, text, limit=50):
        query = " OR ".join(f'"{term}"' for term in dict.fromkeys(terms(text)))
        if not query:
            return []
        db = sqlite3.connect(":memory:")
        db.execute("CREATE VIRTUAL TABLE names USING fts5(words, tokenize=porter)")
        for at, page in enumerate(self.pages):
            if page.destination == destination:
                words = " ".join(terms(" ".join((page.name, *page.aliases))))
                db.execute("INSERT INTO names(rowid, words) VALUES (?, ?)", (at, words))
        found = db.execute("SELECT rowid FROM names(?) ORDER BY rank LIMIT ?", (query, limit)).fetchall()
        db.close()
        return [self.pages[at] for (at,) in found]

    def file(self, destination, text, prefixed=False):
        """The number of the page that a note lands on, or None if the owner is asked."""
        details = describe(text, destination, prefixed=prefixed)
        match = find_page(self, destination, details.name, text)
        if match.rivals or details.name is None:
            return None
        if match.page is None:
            about = details.context or details.next_action or details.one_liner or ""
            self.pages.append(
                Page(f"{destination}/{len(self.pages)}.md", destination, details.name, about=about)
            )
        at = self.pages.index(match.page or self.pages[-1])
        self.entries[self.pages[at].path].append(SimpleNamespace(raw_note=text, due_time=None))
        if match.alias:
            self.pages[at] = replace(match.page, aliases=(*match.page.aliases, match.alias))
        return at


def page(destination, name, *aliases, **fields):
    return Page(f"{destination}/{name}.md", destination, name, aliases, **fields)
