"""`capture`, `list` and `show`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from brain2d.cli import options
from brain2d.cli.opening import terminal
from brain2d.cli.options import ConfigOption, IdArgument, JsonOption, VaultOption
from brain2d.cli.output import print_json, say
from brain2d.cli.receipts import print_receipt, print_receipts, print_table
from brain2d.commands import entries, filters


def capture(
    what: Annotated[list[str], typer.Argument(metavar="TEXT|URL|PATH|-", help="`-` reads standard input.")],
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Record and file a note, link or file. Try: brain2d capture "call the dentist on Friday"."""
    caller, argument = terminal(vault, config), " ".join(what)
    given = sys.stdin.buffer.read(caller.settings.limits.note_bytes + 1) if argument == "-" else argument
    captured = entries.capture(caller, given)
    print_receipts(captured.receipts, as_json)
    if captured.left and not as_json:
        say(f"Left as {captured.left}, for the machine that files this vault.")
    if captured.fault:  # after the receipt: it is recorded, and the owner should know
        raise captured.fault


def list_(
    limit: options.Limit = 10,
    status: options.StatusOption = None,
    destination: options.DestinationOption = None,
    category: str | None = None,
    tag: str | None = None,
    since: options.Since = None,
    until: options.Until = None,
    due_by: options.DueBy = None,
    flagged: options.Flagged = False,
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """List entries, newest first. Try: brain2d list --destination admin --due-by 7d."""
    wanted = filters.wanted(status, destination, category, tag, since, until, due_by, flagged)
    found = entries.newest(terminal(vault, config, light=True), wanted, limit)
    if as_json:
        print_json(found)
    elif found:
        print_table(found)
    else:
        say("No entries.")


def show(
    entry_id: IdArgument, as_json: JsonOption = False, vault: VaultOption = None, config: ConfigOption = None
) -> None:
    """Show one entry, with its words."""
    print_receipt(entries.show(terminal(vault, config, light=True), entry_id), as_json, whole=True)


def welcome(vault: Path | None, config: Path | None) -> None:
    found = entries.welcome(terminal(vault, config, light=True))
    if found.entries:
        print_table(found.entries)
        return
    if found.no_vault:
        say(found.no_vault)
    say(f"With `brain2d run` going, save a note into {found.inbox or 'its inbox'}. Or try:")
    say('  brain2d capture "call the dentist on Friday"')
    say("`brain2d --help` lists the commands.")
