"""`run` and `init`."""

import sys
import threading
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from brain2d import config as configuration
from brain2d.brain import Brain, local_now
from brain2d.cli.opening import fetch_model, open_brain
from brain2d.cli.options import ConfigOption, VaultOption
from brain2d.cli.output import progress, say, warn
from brain2d.errors import Brain2dError, UsageError
from brain2d.inbox import scan
from brain2d.text import decode
from brain2d.vault import disk, identity, setup, starter
from brain2d.vault.layout import Vault


def run(
    once: Annotated[bool, typer.Option("--once", help="File all that is in the inbox, then exit.")] = False,
    take_over: Annotated[
        bool, typer.Option("--take-over", help="Make this copy the one that files.")
    ] = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Watch the inbox and file what arrives. Creates a new vault if there is none."""
    from brain2d import logs
    from brain2d.daemon import loop

    logs.configure()
    if not once:
        loop.Daemon(_daemon_settings(config, vault), config, take_over=take_over).run()
        return
    brain = open_brain(vault, config, create=True)
    fetch_model(brain)
    with loop.as_filer(brain, take_over=take_over):
        if not _file_everything(brain):
            raise typer.Exit(1)


def _daemon_settings(config: Path | None, vault: Path | None) -> configuration.Settings:
    try:
        return configuration.load(config, vault)
    except UsageError as error:
        from brain2d.service import launchd

        if not launchd.is_agent():
            raise
        # launchd restarts after every exit code but 0, and no restart can mend a setting.
        warn(f"{error} Then run `brain2d service start`.")
        raise typer.Exit from None


def _file_everything(brain: Brain) -> bool:
    from brain2d.daemon.rounds import Rounds
    from brain2d.filing import export
    from brain2d.pipeline import corrections

    with progress("Checking the cache") as advance:
        if brain.cache.rebuild_if_damaged():
            brain.refresh(advance)
    brain.recover()
    rounds = Rounds(brain, threading.Event(), once=True)
    with closing(rounds.pipeline):
        if brain.store.held_by_words_alone() and rounds.pipeline.filer.judge.model_has_arrived():
            corrections.reconsider_held(brain)
        rounds.until_done()
    if not rounds.faults:
        with progress("Writing index.json") as advance:
            export.write(brain, advance)
    for path in rounds.intake.left_behind():
        warn(f"{path}: It is still being written, and was left for next time.")
    for trouble in rounds.intake.troubles.values():
        warn(f"{trouble.path}: {trouble.reason}")
    for record, fault in rounds.faults.items():
        warn(f"{record}: {fault}")
    return not rounds.faults and all(trouble.kind == "refused" for trouble in rounds.intake.troubles.values())


def init(
    force: Annotated[
        bool, typer.Option("--force", help="In an existing vault, swap the method and start the wiki anew.")
    ] = False,
    template: Annotated[
        Path | None, typer.Option("--template", metavar="FILE", help="The method to use as AGENTS.md.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Take over an inbox that has files in it.")
    ] = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Create the vault, or adopt a folder of notes. None is changed. Given --vault, remembers it."""
    config_file = config or configuration.default_config_path()
    settings = configuration.load(config_file if config_file.exists() else None, vault)
    place = Vault(settings.vault)
    method = _method_in(template) if template else starter.default_method()
    if existing := setup.is_vault(place):
        identity.read(place)
        if not force:
            raise Brain2dError(
                f"{place.root} is already a vault.",
                "`--force` sets its wiki and AGENTS.md aside, and starts them anew.",
            )
    else:
        for clash in setup.clashes(place):
            say(clash)
        _confirm_inbox(place, settings.limits.folder_depth, yes)
    setup.create(place, local_now(), method)
    if existing:
        _renew(settings, method)
    say(f"The vault is at {place.root}.", "green")
    if vault:
        _remember(config_file, place.root)
        say(f"Remembered in {config_file}.")
    say(f"Start `brain2d run`, then save a note into {place.inbox}.")


def _method_in(template: Path) -> bytes:
    method = template.expanduser().read_bytes()
    if not decode(method).strip() or "\0" in decode(method):
        raise Brain2dError(
            f"{template} holds no text.", "Name a Markdown file that says how to keep the wiki."
        )
    return method


def _renew(settings: configuration.Settings, method: bytes) -> None:
    from brain2d.wiki import ingesting

    with progress("Setting the wiki aside"):
        aside = ingesting.renew(Brain.open(settings), method)
    if aside:
        say(f"The old wiki and method are in {aside}. `brain2d ingest` makes the new wiki.")


def _confirm_inbox(place: Vault, depth: int, yes: bool) -> None:
    count = sum(1 for _ in scan.walk(str(place.inbox), depth))
    if count and not yes:
        say(f"{place.inbox} has {count} file(s). brain2d would record, file and then remove each.")
        try:
            agreed = typer.confirm("Take over this inbox?")
        except typer.Abort:
            agreed = False
            print(file=sys.stderr)
        if not agreed:
            raise Brain2dError("Nothing was changed.", "Move those files out, or run `brain2d init --yes`.")


def _remember(config_file: Path, root: Path) -> None:
    import tomlkit

    def with_vault(old: bytes | None) -> bytes:
        document = tomlkit.parse(decode(old or b""))
        document["vault"] = str(root)
        return tomlkit.dumps(document).encode()

    file = config_file.resolve()
    disk.make_folder(file.parent, inside=file.parents[-1])
    disk.edit(file, with_vault)
