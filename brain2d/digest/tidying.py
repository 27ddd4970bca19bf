"""Once a week: tasks that have gone stale and projects that have gone quiet, to keep, put off or drop."""

import itertools
from datetime import date

from brain2d.agenda.sorting import Groups
from brain2d.digest import agenda, stubs
from brain2d.digest.acts import Keep, OnPage, Target, key_of
from brain2d.digest.day import Day, link, section, span
from brain2d.entry import Page
from brain2d.vault.disk import sign
from brain2d.vault.items import AgendaItem

_QUIET = 14  # days without a note
_KEPT = 35  # days for which "keep" holds
_MOST = 3  # of each kind


class Stale:
    def __init__(self, day: Day, groups: Groups) -> None:
        self._day = day
        tasks, projects = self._find(groups) if day.starts_a_week else ([], [])
        self.tasks = day.in_turn(tasks, _MOST, weekly=True)
        self._projects = day.in_turn(projects, _MOST, weekly=True)
        self._rest = len(tasks) + len(projects) - len(self.tasks) - len(self._projects)

    def _find(self, groups: Groups) -> tuple[list[AgendaItem], list[tuple[Page, date]]]:
        day, kept = self._day, _ticked_lately(self._day)

        def is_stale(what: str, then: date) -> bool:
            return (day.today - then).days >= _QUIET and key_of(_keep(what)) not in kept

        # A project is asked about as a whole, and not while it has a date.
        loose = [item for item in (*groups.undated, *groups.waiting) if not (item.day or item.project)]
        dated = {item.project for item in (*groups.overdue, *groups.today, *groups.coming)}
        pages = (page for page in day.catalog.pages_in("projects") if page.status == "open")
        projects = ((page, self._last_heard(page)) for page in pages if page.name not in dated)
        return (
            [item for item in loose if is_stale(item.id, day.touched(item))],
            [(page, then) for page, then in projects if is_stale(page.id or page.path, then)],
        )

    def _last_heard(self, page: Page) -> date:
        day = self._day
        steps = [item for item in day.catalog.items.of_project(page.name) if item.entries]
        notes = [day.date_of(placed.at.timestamp()) for placed in day.catalog.placements_on(page.path)]
        return max([page.last_touched or day.born(page.path), *notes, *map(day.touched, steps)])

    def section(self) -> str:
        day, box, lines = self._day, self._day.sheet.box, list[str]()
        for item in self.tasks:
            lines += [
                agenda.line(day, item, "Long put off", after=span((day.today - day.touched(item)).days)),
                box("keep it", _keep(item.id), indent=1),
                day.box("in a month", "in-a-month", item, 1),
                day.box("drop it", "cancel", item, 1),
            ]
        for page, then in self._projects:
            lines += [
                f"- {link(page.path, page.name)} · quiet for {span((day.today - then).days)}",
                box("keep it", _keep(page.id or page.path), indent=1),
                box("some day", OnPage(kind="drop", page=Target.of(page)), indent=1),
                box("drop it", OnPage(kind="abandon", page=Target.of(page)), indent=1),
                box("it is finished", OnPage(kind="done", page=Target.of(page)), indent=1),
            ]
        return section("Still wanted?", lines, self._rest)


def _keep(what: str) -> Keep:
    return Keep(kind="keep", what=sign(what))


def _ticked_lately(day: Day) -> set[str]:
    recent = (then for then in stubs.days(day.vault) if 0 < (day.today - then).days < _KEPT)
    found = filter(None, (stubs.load(day.vault, then) for then in recent))
    return {key for stub in found for key in itertools.chain(stub.ticked, *stub.copies.values())}
