"""`agenda`, `done`, `move` and `cancel`."""

from typing import Annotated

import typer

from brain2d.cli.opening import terminal
from brain2d.cli.options import ConfigOption, JsonOption, VaultOption
from brain2d.cli.output import print_json, say
from brain2d.commands import filters, items


def agenda(
    on: Annotated[str | None, typer.Option(metavar="DAY", help="Take this day as today.")] = None,
    days: Annotated[int | None, typer.Option(min=0, help="Look only so many days ahead.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every item, in every state.")] = False,
    person: str | None = None,
    project: str | None = None,
    listed: Annotated[str | None, typer.Option("--list", help="A running list, such as shopping.")] = None,
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """What is open: overdue, today, coming, waiting on others, undated."""
    wanted = items.Wanted(filters.day(on), days, everything, person, project, listed)
    found = items.agenda(terminal(vault, config, light=True), wanted)
    if as_json:
        print_json([item.as_json() for item in found.items])
        return
    for heading, group in found.groups:
        say(heading, "cyan")
        for item in group:
            say(f"  {item.id}  {item.title}  {item.day or ''}")
