"""Which of the people who could bear a name a note is about. A first name alone proves nothing new."""

import re
from collections.abc import Callable

from brain2d.entry import Page
from brain2d.language import likeness, names, namesakes, roles
from brain2d.language.lexicon import has_cjk, listed, split
from brain2d.language.namesakes import Fit, forms, names_of
from brain2d.language.terms import terms

# "Sarah from work" is any Sarah of that circle, and "team" is shared by all who are in one.
_AT_WORK = namesakes.clues("work office colleague coworker co-worker")
_GENERAL = _AT_WORK | namesakes.clues("team department dept group club company")
_IS_A = re.compile(r"[\w ]{,60}? is an? (\w+(?: \w+)?)")  # no possessive, which would bring in someone else


class Mention:
    """A name, and what its note says about who bears it."""

    def __init__(self, name: str, text: str, notes_on: Callable[[Page], list[str]]) -> None:
        self._name, self._text, self._notes_on = name, text, notes_on
        self._parsed = namesakes.parse(name)
        self._context = roles.context(name, text) or ""
        self._which = roles.which(name, text) or ""

    def weigh(self, fits: dict[Page, Fit]) -> dict[Page, Fit]:
        """How each page fits the note, given how its names fit the name."""
        parsed = self._parsed
        if (len(parsed.parts) > 1 or parsed.title) and not parsed.is_surname:
            fits = {page: Fit.YES for page in fits if parsed in names_of(page)} or fits
        if names.is_another(self._name, self._text):
            return dict.fromkeys(fits, Fit.MAYBE)
        described = [page for page in fits if self._describes(page)]
        if len(described) == 1:
            return {described[0]: Fit.YES}
        if len(fits) > 1 and len(parsed.parts) == 1 and not parsed.title:
            # "Liz" may be Liz Brown, but Elizabeth Okafor too.
            return dict.fromkeys(described or sorted(fits, key=lambda page: -fits[page]), Fit.MAYBE)
        return {page: self._fit(page, fit) for page, fit in fits.items()}

    def _fit(self, page: Page, by_name: Fit) -> Fit:
        parsed, known = self._parsed, names_of(page)
        in_full = self._is_in_full(known)
        about = f"{page.about} {page.name}"
        friend = in_full and {"friend"} in map(namesakes.circles, (self._which, about))  # as anyone may be
        if not friend and namesakes.contradicts(self._which if in_full else self._context, about):
            return Fit.MAYBE
        if in_full:
            return by_name
        if self._which and page.about:  # two accounts of who this is, with nothing in common
            return Fit.MAYBE
        if self._which or all(namesakes.is_fuller(parsed, form) for form in known):
            return by_name if self._goes_on(page) else Fit.MAYBE
        nicknamed = by_name is Fit.MAYBE and any(namesakes.is_nickname(parsed, form) for form in known)
        return Fit.YES if nicknamed and self._goes_on(page) else by_name

    def _is_in_full(self, known: list[namesakes.Name]) -> bool:
        parsed = self._parsed
        if parsed in known and (parsed.title or parsed.parts[0] in listed("names", "family name")):
            return True
        return len(parsed.parts) > 1 and any(len(form.parts) > 1 for form in known)

    def _describes(self, page: Page) -> bool:
        """Whether the note gives the role, relation or employer that the page has."""
        context = self._which or self._context
        own = {part for form in names_of(page) for part in form.parts}
        if not (context or self._parsed.title) or self._parsed.parts[0] not in own:
            return False
        known = f"{page.about} {' '.join(form.partition('(')[2] for form in forms(page))}"
        said = namesakes.clues(f"{self._parsed.title} {context}")
        if said and said <= _AT_WORK:
            return "work" in namesakes.circles(known)
        # A manager at Stripe is not the manager at Acme.
        proper = " ".join(w.text for w in split(context)[1:] if w.text.istitle() and w.text in self._text)
        said = namesakes.clues(proper) or said - _GENERAL
        return bool(said & namesakes.clues(known)) or any(
            said & namesakes.clues(r) for r in self._roles(page)
        )

    def _roles(self, page: Page) -> list[str]:
        """Who the page's notes have said that this is."""
        notes = self._notes_on(page)
        earlier = [roles.context(form, note) for note in notes for form in forms(page)]
        return [*filter(None, earlier), *(match[1] for match in map(_IS_A.match, notes) if match)]

    def _goes_on(self, page: Page) -> bool:
        """Whether the note is on a subject of the page's notes, or they have given this name before."""
        earlier = [page.about, *self._notes_on(page)]
        whole = " ".join(terms(self._name))
        if len(self._parsed.parts) > 1 and any(f" {whole} " in f" {' '.join(terms(n))} " for n in earlier):
            return True
        if has_cjk(self._text):  # a shared pair of characters need not be a word
            return False
        ours = likeness.subjects(self._text) - set(likeness.content_of(" ".join((self._name, *forms(page)))))
        return any(ours & likeness.subjects(note) for note in earlier)
