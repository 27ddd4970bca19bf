"""`ingest`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from brain2d.cli.opening import open_brain
from brain2d.cli.options import ConfigOption, JsonOption, VaultOption
from brain2d.cli.output import print_json, progress, say, warn
from brain2d.errors import Brain2dError
from brain2d.text import plural, printable

if TYPE_CHECKING:
    from brain2d.wiki.ingesting import Estimate, Report


def ingest(
    path: Annotated[Path | None, typer.Argument(help="A note, or a folder of notes, that you have.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Use a paid LLM on PATH without asking.")] = False,
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Add what is newly filed, or the notes at PATH, to the wiki."""
    from brain2d import logs
    from brain2d.wiki import ingesting

    logs.configure(quiet=True)
    brain = open_brain(vault, config)
    if path:
        estimate = ingesting.estimate(brain, path)
        typer.echo(printable(_foretold(estimate)), err=as_json)
        if estimate.remote and estimate.calls and not yes:
            _confirm()
    with progress("Ingesting") as advance:
        report = ingesting.ingest(brain, path, advance)
    if as_json:
        print_json(report)
    else:
        _tell(report)


def _foretold(estimate: "Estimate") -> str:
    skipped = f", {estimate.skipped:,} passed over" if estimate.skipped else ""
    notes = f"{plural(estimate.notes, 'note')} to read{skipped}."
    if not estimate.calls:
        return f"{notes} Estimated cost: none, as no LLM is called."
    cost = "at a price that is not yet known" if estimate.cost is None else f"about ${estimate.cost:.2f}"
    return (
        f"{notes} Estimated cost: {plural(estimate.calls, 'LLM call')}, {estimate.tokens:,} tokens, {cost}."
    )


def _confirm() -> None:
    try:
        agreed = typer.confirm("Send these notes to the LLM?", err=True)
    except typer.Abort:
        agreed = False
        print(file=sys.stderr)
    if not agreed:
        raise Brain2dError("Nothing was sent.", "Add `--yes` to go ahead without being asked.")


def _tell(report: "Report") -> None:
    if not (report.records or report.sources or report.removed):
        say("Nothing new to ingest.")
        return
    say(
        f"Read {plural(report.sources, 'source')} and added {plural(report.statements, 'statement')}.",
        "green",
    )
    for verb, paths in (("New", report.created), ("Updated", report.updated)):
        if paths:
            say(f"{verb}: {', '.join(paths[:10])}" + f" and {len(paths) - 10} more" * (len(paths) > 10))
    if report.removed:
        say(f"Took off the statements of {plural(report.removed, 'source')}, now withheld or gone.")
    if report.without_llm:
        warn(f"The LLM gave nothing usable for {plural(report.without_llm, 'source')}; extraction was used.")
