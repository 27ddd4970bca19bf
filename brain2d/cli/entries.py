"""`capture`, `list` and `show`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from brain2d.brain import Brain, NoVault
from brain2d.cli import filters
from brain2d.cli.opening import fetch_model, filing, open_brain
from brain2d.cli.options import ConfigOption, IdArgument, JsonOption, VaultOption
from brain2d.cli.output import print_json, progress, say
from brain2d.cli.receipts import print_receipt, print_table


def capture(
    what: Annotated[list[str], typer.Argument(metavar="TEXT|URL|PATH|-", help="`-` reads standard input.")],
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Record and file a note, link or file. Try: brain2d capture "call the dentist on Friday"."""
    from brain2d.inbox import capture as capturing

    argument = " ".join(what)
    path = capturing.as_path(argument)
    brain = open_brain(vault, config, create=True)
    piped = sys.stdin.buffer.read(brain.settings.limits.note_bytes + 1) if argument == "-" else None
    given = path or (os.fsencode(argument) if piped is None else piped)
    if not brain.files_here:
        left = capturing.leave(brain, given)
        print_json([]) if as_json else say(f"Left as {left}, for the machine that files this vault.")
        return
    with progress("Recording"):
        record = capturing.record(brain, given)
    try:
        fetch_model(brain)
        with filing(brain) as pipeline, progress("Filing"):
            pipeline.finish(record.id)
    finally:  # whatever happens now, it is recorded, and the owner should know
        entries = brain.catalog.entries_of(record.id)
        if as_json:
            print_json(entries)
        else:
            for entry in entries:
                print_receipt(brain, entry)


def list_(
    limit: filters.Limit = 10,
    status: filters.StatusOption = None,
    destination: filters.DestinationOption = None,
    category: str | None = None,
    tag: str | None = None,
    since: filters.Since = None,
    until: filters.Until = None,
    due_by: filters.DueBy = None,
    flagged: filters.Flagged = False,
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """List entries, newest first. Try: brain2d list --destination admin --due-by 7d."""
    wanted = filters.wanted(status, destination, category, tag, since, until, due_by, flagged)
    brain = open_brain(vault, config)
    with progress("Listing"):
        entries = brain.catalog.entries(wanted, limit)
    if as_json:
        print_json(entries)
    elif entries:
        print_table(entries)
    else:
        say("No entries.")


def show(
    entry_id: IdArgument, as_json: JsonOption = False, vault: VaultOption = None, config: ConfigOption = None
) -> None:
    """Show one entry, with its words."""
    brain = open_brain(vault, config)
    entry = brain.catalog.entry(entry_id)
    entry.raw_note = brain.store.words_of(entry)
    if as_json:
        print_json(entry)
    else:
        print_receipt(brain, entry, whole=True)


def welcome(vault: Path | None, config: Path | None) -> None:
    brain: Brain | None = None
    try:
        brain = open_brain(vault, config)
    except NoVault as absent:
        say(str(absent))
    if brain and (entries := brain.catalog.entries(limit=10)):
        print_table(entries)
        return
    inbox = brain.vault.inbox if brain else "its inbox"
    say(f"With `brain2d run` going, save a note into {inbox}. Or try:")
    say('  brain2d capture "call the dentist on Friday"')
    say("`brain2d --help` lists the commands.")
