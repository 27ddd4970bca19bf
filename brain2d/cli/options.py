"""Options that many commands share."""

from pathlib import Path
from typing import Annotated

import typer

from brain2d.entry import Destination, Status

VaultOption = Annotated[Path | None, typer.Option("--vault", help="The vault; ~/brain unless configured.")]
ConfigOption = Annotated[Path | None, typer.Option("--config", help="The TOML file to read settings from.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
IdArgument = Annotated[str, typer.Argument(metavar="ID", help="An entry's id, or the start of it.")]

# The filters of `list` and `search`.
Limit = Annotated[int, typer.Option(min=0, help="How many; 0 is all.")]
StatusOption = Annotated[Status | None, typer.Option(case_sensitive=False)]
DestinationOption = Annotated[Destination | None, typer.Option(case_sensitive=False)]
Since = Annotated[str | None, typer.Option(help="2027-01-31, today, yesterday, 12h, 7d or 2w.")]
Until = Annotated[str | None, typer.Option(help="The same; a day counts whole.")]
DueBy = Annotated[str | None, typer.Option(help="2027-01-31, today, Friday, 15 March, 7d or 2w.")]
Flagged = Annotated[bool, typer.Option("--flagged", help="Only those with a safety note.")]
