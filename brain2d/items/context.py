"""Whom or what a note is about when it does not say: "she", or a project by one of its parts."""

import re
from datetime import datetime, timedelta

from brain2d.entry import Page
from brain2d.items.pairs import Senses, terms_of
from brain2d.language import likeness, names
from brain2d.triage import finder, prefixes
from brain2d.vault.catalog import Catalog, Filter

_PRONOUN = re.compile(r"(?i)\b(?:she|he|her|him|his)\b")
_OPENS_WITH_ONE = re.compile(r"(?i)(?:(?:oh|and|also|btw|apparently|but|plus),? )*(?:she|he|her|his)\b")
_JUST_BEFORE = timedelta(hours=20)
_LIVE = timedelta(days=60)
_LOOKED_BACK, _PROJECTS, _NOTES = 4, 12, 8
SURE, LIKELY = 0.36, 0.27  # how near a note comes to a project


def named(catalog: Catalog, text: str, destination: str) -> Page | None:
    """The one person, or the one project, that a note names."""
    pages = {page for _, _, page in finder.mentions(catalog, text) if page.destination == destination}
    if destination == "projects":
        pages = {
            page for page in (*pages, finder.names_project(catalog, text)) if page and not page.is_closed
        }
    return pages.pop() if len(pages) == 1 else None


def leans_on_someone(text: str) -> bool:
    return bool(_OPENS_WITH_ONE.match(text) or (_PRONOUN.search(text) and not names.subject(text)))


def person(catalog: Catalog, text: str, at: datetime) -> Page | None:
    """Who "she" or "he" is: the one that the notes just before were last about."""
    if not leans_on_someone(text):
        return None
    for entry in catalog.entries(Filter(since=at - _JUST_BEFORE, until=at), _LOOKED_BACK + 1):
        words = entry.raw_note or ""
        if entry.status == "filed" and entry.destination == "people" and entry.page:
            return catalog.page(entry.page)
        if entry.status != "unprocessed" and (someone := names.known_subject(words)):
            return finder.find_page(catalog, "people", someone, words).page  # and none that came before
    return None


def projects(catalog: Catalog, senses: Senses, text: str, at: datetime) -> list[tuple[float, Page]]:
    """The live projects, by how near a note comes to all that has been said of each."""
    live = [
        page
        for page in catalog.active_projects(_PROJECTS)
        if not page.last_touched or at.date() - page.last_touched <= _LIVE
    ]
    said = {
        page: [page.name, *(prefixes.parse(note).text for note in catalog.notes_on(page.path, _NOTES))]
        for page in live
    }
    words = {page: set().union(*map(_telling, texts)) for page, texts in said.items()}
    found = []
    for page, texts in said.items():
        own = words[page].difference(*(others for other, others in words.items() if other != page))
        cosines = [senses.cosine(text, one) for one in texts]
        found.append(((cosines[0] + max(cosines)) / 2 + 0.12 * min(2, len(own & _telling(text))), page))
    return sorted(found, key=lambda pair: -pair[0])


def _telling(text: str) -> set[str]:
    return {term.key for term in terms_of(text) if not term.is_verb} - likeness.everyday()
