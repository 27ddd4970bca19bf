"""Contradictions that an LLM sees within a page. A page is asked about once, until what it says changes."""

import json
from collections.abc import Iterator

import structlog
from pydantic import BaseModel

from brain2d.errors import Brain2dError
from brain2d.language.terms import terms
from brain2d.lint.contradictions import between, statements
from brain2d.lint.findings import Finding, short
from brain2d.lint.survey import Note, Survey
from brain2d.models.llm import BadReply, Llm
from brain2d.vault import disk, state
from brain2d.vault.privacy import Source

log = structlog.get_logger()

MOST_CALLS = 20
_MOST_CHARACTERS = 6000
_MOST_PAIRS = 5
_INSTRUCTIONS = (
    "The data is sentences from one page of a person's notes, the newest first, under the page's name. List"
    " the pairs that cannot both be true, quoting each sentence whole and exactly. Things that changed over"
    " time, and different things that are alike, are no contradiction. Most pages have none."
)
_METHOD = "\n\nThe owner keeps the notes by this method. Follow what it says of contradictions.\n{}"

# Digests only: of what a page says, and of the two sentences of each pair.
Opinions = dict[str, list[tuple[str, str]]]


class _Pair(BaseModel):
    first: str
    second: str


class _Reply(BaseModel):
    contradictions: list[_Pair]


def opinions(survey: Survey, llm: Llm, method: str) -> Iterator[Finding]:
    """Pages beyond `MOST_CALLS`, or after a failure, wait for the next pass."""
    file = survey.vault.private / "lint-opinions.json"
    known, calls = state.load(file, Opinions), 0
    now: Opinions = {}
    for note in (*survey.under("wiki"), *survey.under("people", "projects")):
        said = _said(note)
        key = short(*said)
        wanted = key not in known and len(said) > 1 and calls < MOST_CALLS
        if wanted and (shared := survey.shared(note.path)) and len(_said(shared)) > 1:
            calls += 1
            try:
                known[key] = _ask(llm, shared, method)
            except Brain2dError as error:
                log.warning("lint goes on without the LLM", reason=error.for_log)
                if isinstance(error, BadReply):
                    known[key] = []  # or the same pages would use up every pass
                else:
                    calls = MOST_CALLS
        if key in known:
            now[key] = known[key]
            pairs = (pair for pair in known[key] if said.keys() >= set(pair))
            yield from (between(note, said[first], note, said[second]) for first, second in pairs)
    with survey.vault.lock():
        disk.edit(file, lambda _: json.dumps(now).encode())


def _said(note: Note) -> dict[str, str]:
    said, room = {}, _MOST_CHARACTERS
    for text, struck in statements(note):
        if not struck and (room := room - len(text)) >= 0:
            said[short(text)] = text
    return said


def _ask(llm: Llm, note: Note, method: str) -> list[tuple[str, str]]:
    said = _said(note)
    source = Source("\n".join([f"# {note.name}", *said.values()]), (note.path,))
    reply = llm.ask("lint", _INSTRUCTIONS + _METHOD.format(method) * bool(method), [source], _Reply)
    spelt = {key: f" {' '.join(terms(text))} " for key, text in said.items()}

    def found(quote: str) -> str | None:
        """The one sentence that has these words."""
        wanted = f" {' '.join(terms(quote))} "
        whole = [key for key, words in spelt.items() if wanted == words]
        hits = whole[:1] or [key for key, words in spelt.items() if wanted in words and len(wanted) > 12]
        return hits[0] if len(hits) == 1 else None

    pairs = ((found(pair.first), found(pair.second)) for pair in reply.contradictions[:_MOST_PAIRS])
    return [(first, second) for first, second in pairs if first and second and first != second]
