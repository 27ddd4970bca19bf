"""A few lines on a person or a project: what holds now, and what is open."""

import re
from dataclasses import replace

from brain2d.agenda.sorting import soonest
from brain2d.ask import answering, due, leading, wording
from brain2d.ask.answer import EARLIER, Answer, Part, Statement
from brain2d.ask.question import Question, keys
from brain2d.ask.standing import Standing
from brain2d.entry import Page
from brain2d.markdown import frontmatter
from brain2d.vault.items import AgendaItem

_ASKS = re.compile(
    r"(?:what (?:do|did) (?:i|we|you) (?:know|have|note) (?:about|on)|(?:tell|remind|brief) me (?:about|on)|what about"
    r"|who(?:'s|s| is)|where (?:am i|are we|are things) (?:at |up to )?(?:with|on)"
    r"|what(?:'s|s| is) (?:the )?(?:status|state|latest|next step|next action|next|happening|new) (?:of|on|with|for)) (.+)"
    r"|(?:where|how)(?:'s|s| is| are) (.+?) (?:project(?: at| going)?|at|going|coming along|getting on|up to)"
    r"|where does (.+) stand"
)
_TOLD, _LISTED = 3, 8  # notes in the lead, and below it


def answer(question: Question, vault: Standing) -> Answer | None:
    asked = _ASKS.fullmatch(question.text)
    if not asked or not (subject := keys(asked[asked.lastindex or 0]) - {"project"}):
        return None
    stored = (
        *vault.catalog.pages_in("people"),
        *vault.catalog.pages_in("projects") * (question.sought != "person"),
    )
    shown = (vault.page(page.path) for page in stored if _is_named(page, subject))
    pages = [page for page in shown if page and _is_named(page, subject)]
    if not (pages := [page for page in pages if keys(page.name) == subject] or _of_one_kind(pages)):
        return None
    briefs = [_brief(page, vault) for page in pages[:_TOLD]]
    parts = tuple(part for _, below in briefs for part in below if part.statements)
    if len(briefs) == 1:
        return Answer(question.typed, briefs[0][0], parts)
    leads = tuple(lead for lead, _ in briefs)
    return Answer(
        question.typed,
        Statement(" ".join(lead.text for lead in leads), "", "", True),
        (Part("", leads), *parts),
    )


def _is_named(page: Page, subject: set[str]) -> bool:
    return any(subject <= keys(name) for name in (page.name, *page.aliases))


def _of_one_kind(pages: list[Page]) -> list[Page]:
    """ "Theo" is the person before it is "Theo's party"."""
    return [page for page in pages if page.destination == pages[0].destination]


def _brief(page: Page, vault: Standing) -> tuple[Statement, list[Part]]:
    text = vault.text(page.path)
    is_shared = text == vault.open_text(page.path)
    items = vault.items(
        item for item in vault.catalog.items.everything() if page.name in (item.person, item.project)
    )
    items = [item for item in items if page.name in (item.person, item.project)]
    coming = sorted((item for item in items if item.state == "open"), key=soonest)
    notes = _notes(page, text, items, is_shared=is_shared)
    earlier = [note for note in notes if any(leading.corrects(other, note) for other in notes)]
    holding = [note for note in notes if note not in earlier]
    open_now = [due.stated(vault, item, wording.line(item, vault.today)) for item in coming[:_LISTED]]
    told = [leading.current(note.text).rstrip(".") for note in holding[:_TOLD]]
    told += [f"next: {said.text}" for said in open_now[:1]]
    sentence = f"{_introduced(page, text, notes)}: {'; '.join(told) or 'nothing is noted'}."
    is_shared = is_shared and all(said.shared for said in open_now[:1])
    lead = Statement(sentence, page.path, page.name, is_shared, holding[0].day if holding else None)
    return lead, [
        Part("Open:", tuple(open_now)),
        Part("Noted:", tuple(holding[:_LISTED])),
        Part(EARLIER, tuple(earlier)),
    ]


def _introduced(page: Page, text: str, notes: list[Statement]) -> str:
    """What someone was first said to be may have changed since."""
    if page.destination == "projects":
        return f"{page.name} ({frontmatter.read(text).text('status')})" if page.is_set_aside else page.name
    holds = page.about and not any(leading.is_correction(note.text) for note in notes)
    return f"{page.name} ({page.about})" if holds else page.name


def _notes(page: Page, text: str, items: list[AgendaItem], *, is_shared: bool) -> list[Statement]:
    """The newest first. One that made an item is left to the item, which may have moved since."""
    found = answering.Found(page.path, page.name, (), None)
    facts = (fact for fact in answering.facts(page.name, text) if not fact.startswith(f"{page.name}:"))
    said = (
        replace(found.statement(passage), shared=is_shared) for passage in (*answering.in_body(text), *facts)
    )
    titles = [title for item in items if (title := keys(item.title))]
    notes = [note for note in said if not any(title <= keys(note.text) for title in titles)]
    return sorted(notes, key=lambda note: str(note.day or ""), reverse=True)[: 4 * _LISTED]
