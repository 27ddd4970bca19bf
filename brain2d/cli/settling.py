"""`file`, `undo`, `review`, `forget` and `retry`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from brain2d import markdown
from brain2d.cli.opening import filing, open_brain
from brain2d.cli.options import ConfigOption, IdArgument, JsonOption, VaultOption
from brain2d.cli.output import pressed_key, print_json, progress, say, warn
from brain2d.cli.receipts import print_receipt
from brain2d.entry import Destination, Entry
from brain2d.errors import Brain2dError
from brain2d.filing import orders
from brain2d.language.terms import terms
from brain2d.text import one_line
from brain2d.vault.catalog import Filter
from brain2d.vault.plans import Order, Question

if TYPE_CHECKING:
    from brain2d.forget.forgetting import Left
    from brain2d.pipeline.stages import Pipeline


def _settle(pipeline: "Pipeline", entry: Entry, order: Order | None, as_json: bool = False) -> Entry:
    """File an entry as ordered, or withdraw it, and say what came of that."""
    from brain2d.pipeline import corrections

    brain = pipeline.brain
    with progress("Filing"):
        outcome = corrections.settle(pipeline, entry, order)
    entry = brain.catalog.entry(entry.id)
    if as_json:
        print_json(entry)
    else:
        print_receipt(brain, entry)
    for path in outcome.kept:
        (warn if as_json else say)(f"  Kept your edits in {path}.")
    return entry


def _question(pipeline: "Pipeline", entry: Entry) -> Question | None:
    record = pipeline.brain.store.load(entry.record)
    return next((item.question for item in record.ours.plan if item.id == entry.id), None) if record else None


def _shortens(given: str, name: str) -> bool:
    return set(terms(given)) <= set(terms(name))


def file(
    entry_id: IdArgument,
    destination: Annotated[
        Destination,
        typer.Argument(
            case_sensitive=False, metavar="DESTINATION", help="people, projects, ideas, admin or library."
        ),
    ],
    page: Annotated[
        str | None, typer.Option(help="A page's path or name; an unknown name makes one.")
    ] = None,
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Settle or correct an entry. Try: brain2d file k3f9 people --page "Dana Reyes"."""
    brain = open_brain(vault, config)
    with filing(brain) as pipeline:
        order = orders.named(brain, destination, page, entry_id)
        entry = brain.catalog.entry(entry_id)
        alike = brain.catalog.sharing_words(destination, order.name or "", 3)
        alike = [
            other for other in alike if other.path != entry.page and _shortens(order.name or "", other.name)
        ]
        question = _question(pipeline, _settle(pipeline, entry, order, as_json))
    if alike:
        warn(f"That is a new page. If you meant {' or '.join(p.path for p in alike)}, give that to --page.")
    if question:
        pages = ", ".join(o.order.page for o in question.options if o.order and o.order.page)
        raise Brain2dError(f"It could belong on: {pages}.", "Name one, or a new page, with --page.")


def undo(
    entry_id: IdArgument, as_json: JsonOption = False, vault: VaultOption = None, config: ConfigOption = None
) -> None:
    """Take an entry off its page. Its record stays, and `file` brings it back."""
    brain = open_brain(vault, config)
    with filing(brain) as pipeline:
        _settle(pipeline, brain.catalog.entry(entry_id), None, as_json)


def review(vault: VaultOption = None, config: ConfigOption = None) -> None:
    """Go through the held entries, with one key for each."""
    brain = open_brain(vault, config)
    held = brain.catalog.entries(Filter(status="needs_review"))[::-1]
    if not held:
        say("Nothing needs your call.")
        return
    with filing(brain) as pipeline:
        for number, entry in enumerate(held, 1):
            while question := _question(pipeline, entry):
                say(f"\n[{number}/{len(held)}] {entry.raw_note}", "cyan")
                keys = [*"123456789abc"[: len(question.options) - 2], "k", "d"]
                for key, option in zip(keys, question.options, strict=True):
                    say(f"  {key}  {markdown.plain(option.label)}")
                say("  s  skip    q  quit")
                pressed = _key({*keys, "s", "q"})
                if pressed == "q":
                    return
                if pressed == "s":
                    break
                _settle(pipeline, entry, orders.chosen(brain, question.options[keys.index(pressed)]))


def _key(wanted: set[str]) -> str:
    while True:
        try:
            pressed = (pressed_key() if sys.stdin.isatty() else sys.stdin.read(1)).lower() or "q"
        except (EOFError, KeyboardInterrupt):
            return "q"
        if pressed in wanted:
            return pressed


def clear(
    entry_id: IdArgument, as_json: JsonOption = False, vault: VaultOption = None, config: ConfigOption = None
) -> None:
    """Say that a flagged entry is harmless. It is then filed as any other."""
    from brain2d.pipeline import clearing

    brain = open_brain(vault, config)
    entry = brain.catalog.entry(entry_id)
    if not entry.safety_note:
        raise Brain2dError(f"{entry.id} is not flagged.", "`brain2d list --flagged` shows those that are.")
    with filing(brain) as pipeline, progress("Filing"):
        for record in clearing.clear(brain, entry):
            pipeline.finish(record)
    entry = brain.catalog.entry(entry.id)
    print_json(entry) if as_json else print_receipt(brain, entry)


def forget(
    entry_id: IdArgument,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Erase an entry for good, such as a pasted password."""
    from brain2d import beads
    from brain2d.forget import forgetting

    brain = open_brain(vault, config)
    with filing(brain) as pipeline:
        if begun := forgetting.unfinished(brain):  # the owner has said yes to these
            with progress("Erasing"):
                _report_erased(begun, forgetting.resume(pipeline))
            if entry_id.lower() in begun:
                return
        entry = brain.catalog.entry(entry_id)
        going = [entry, *forgetting.embedded(brain, entry)]
        if not yes:
            for each in going:
                say(one_line(each.raw_note or each.drop or "", 200), "cyan")
            typer.confirm("Erase this for good?", abort=True)
        with progress("Erasing"):
            left = forgetting.forget(pipeline, entry)
    _report_erased([each.id for each in going], left)
    if entry.beads_id and not beads.find(brain.settings):
        warn(f"Beads is off, so its task, {entry.beads_id}, still has its title: delete that with `bd`.")


def _report_erased(ids: list[str], left: "Left") -> None:
    erased = ", ".join(dict.fromkeys(ids))
    say(f"Erased {erased}. Backups and a sync tool's old versions are beyond brain2d's reach.", "green")
    if left.beads:
        warn(f"Beads may still have its title, and is tried again by `brain2d run`: {left.beads}")
    for path in left.files:
        warn(f"{path} may still hold some of it, among other things: check it yourself.")


def retry(
    entry_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Only this entry.")] = None,
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Try failed drops and unread things again."""
    from brain2d.pipeline import corrections

    brain = open_brain(vault, config)
    records = [brain.catalog.entry(entry_id).record] if entry_id else brain.store.worth_retrying()
    unrecorded = [] if entry_id else brain.troubles.all()
    failed = False
    with filing(brain) as pipeline:
        for trouble in unrecorded:
            brain.troubles.clear(trouble.path)
        for record in records:
            corrections.retry(brain, record)
            try:
                with progress("Trying again"):
                    pipeline.finish(record)
            except Brain2dError as fault:
                warn(f"{record}: {fault}")
                failed = True
    entries = [entry for record in records for entry in brain.catalog.entries_of(record)]
    if as_json:
        print_json(entries)
    else:
        for entry in entries:
            print_receipt(brain, entry)
        if unrecorded:
            who = "The daemon" if brain.daemon_is_running else "`brain2d run`"
            say(f"{who} will try {len(unrecorded)} unrecorded drop(s) again.")
        elif not entries:
            say("Nothing to try again.")
    raise typer.Exit(failed)
