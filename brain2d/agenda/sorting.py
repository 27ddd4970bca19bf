"""What is open on a day, in the groups and the order in which every view of the agenda has it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta

from brain2d.vault.items import AgendaItem

HEADINGS = ("Overdue", "Today", "Coming", "Waiting on others", "Undated")
_NOTICE = timedelta(days=7)  # of a birthday
_URGENCY = {"high": 0, "medium": 1, None: 1, "low": 2}


@dataclass(frozen=True)
class Groups:
    overdue: list[AgendaItem] = field(default_factory=list)
    today: list[AgendaItem] = field(default_factory=list)  # with events that began earlier and go on
    coming: list[AgendaItem] = field(default_factory=list)
    waiting: list[AgendaItem] = field(default_factory=list)  # late or not
    undated: list[AgendaItem] = field(default_factory=list)
    lists: dict[str, list[AgendaItem]] = field(default_factory=dict)

    def headed(self) -> list[tuple[str, list[AgendaItem]]]:
        """The groups that have anything, each with its heading."""
        dated = (self.overdue, self.today, self.coming, self.waiting, self.undated)
        groups = [*zip(HEADINGS, dated, strict=True), *sorted(self.lists.items())]
        return [(heading, items) for heading, items in groups if items]


def grouped(items: Iterable[AgendaItem], today: date, days: int | None = None) -> Groups:
    """Those that are open today, each as it stands then, soonest first.

    `days` is how far ahead to look. Without it there is no end, but an occasion has a week's notice.
    """
    groups = Groups()
    for item in sorted((item.on(today) for item in items), key=soonest):
        if item.state == "open" and _is_in_sight(item, today, days):
            _group(groups, item, today).append(item)
    return groups


def soonest(item: AgendaItem) -> tuple[date, str, int, str, str]:
    """The lines of a list are left in their page's order."""
    title = "" if item.list else item.title.casefold()
    return item.day or date.max, item.time or "24:00", _URGENCY[item.priority], title, item.page


def _is_in_sight(item: AgendaItem, today: date, days: int | None) -> bool:
    if not item.day:
        return True
    if days is not None:
        return (item.day - today).days <= days
    return item.kind != "occasion" or item.day - today <= _NOTICE


def _group(groups: Groups, item: AgendaItem, today: date) -> list[AgendaItem]:
    if item.kind == "waiting":
        return groups.waiting
    if not item.day:
        return groups.lists.setdefault(item.list, []) if item.list else groups.undated
    if item.day > today:
        return groups.coming
    return groups.overdue if item.day < today and item.kind != "event" else groups.today
