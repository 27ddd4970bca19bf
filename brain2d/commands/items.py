"""`agenda`, `done`, `move` and `cancel`."""

from dataclasses import dataclass
from datetime import date

from brain2d.commands.caller import Caller
from brain2d.vault.items import AgendaItem


@dataclass(frozen=True)
class Agenda:
    today: date
    items: list[AgendaItem]


def agenda(caller: Caller, on: date | None = None, *, everything: bool = False) -> Agenda:
    brain = caller.open()
    today = on or brain.now().date()
    stored = brain.catalog.items.everything() if everything else brain.catalog.items.live()
    found = (item.on(today) for item in stored)
    return Agenda(today, [item for item in found if everything or item.state == "open"])
