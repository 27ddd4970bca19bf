"""`agenda`, `done`, `move` and `cancel`."""

from dataclasses import dataclass
from datetime import date

from brain2d.agenda import sorting
from brain2d.commands.caller import Caller
from brain2d.language.terms import terms
from brain2d.vault.items import AgendaItem


@dataclass(frozen=True)
class Wanted:
    on: date | None = None
    days: int | None = None
    everything: bool = False
    person: str | None = None
    project: str | None = None
    list: str | None = None

    def fits(self, item: AgendaItem) -> bool:
        names = ((self.person, item.person), (self.project, item.project), (self.list, item.list))
        return all(not given or {*terms(given)} <= {*terms(name or "")} for given, name in names)


@dataclass(frozen=True)
class Agenda:
    today: date
    groups: list[tuple[str, list[AgendaItem]]]

    @property
    def items(self) -> list[AgendaItem]:
        return [item for _, items in self.groups for item in items]


def agenda(caller: Caller, wanted: Wanted) -> Agenda:
    brain = caller.open()
    today = wanted.on or brain.now().date()
    stored = brain.catalog.items.everything() if wanted.everything else brain.catalog.items.live()
    found = sorted((item.on(today) for item in stored if wanted.fits(item)), key=sorting.soonest)
    is_whole = wanted.everything or (wanted.person and wanted.days is None)
    groups = sorting.grouped(found, today, date.max.toordinal() if is_whole else wanted.days).headed()
    for state in ("someday", "past", "done", "dropped") if wanted.everything else ():
        if items := [item for item in found if item.state == state]:
            groups.append((state.capitalize(), items))
    return Agenda(today, groups)
