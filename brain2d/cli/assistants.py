"""`ask`, and the doors for AI assistants: `mcp` and `hooks`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from brain2d.cli.opening import terminal
from brain2d.cli.options import ConfigOption, JsonOption, VaultOption
from brain2d.cli.output import print_json, say, warn
from brain2d.commands import finding
from brain2d.config import load

hooks_app = typer.Typer(help="Tell Claude Code about the vault.", no_args_is_help=True)


class Hook(StrEnum):
    SESSION_START = "session-start"
    PRE_COMPACT = "pre-compact"


HooksArgument = Annotated[list[Hook] | None, typer.Argument(help="Both, unless one is named.")]
FileOption = Annotated[Path | None, typer.Option("--settings", help="Instead of ~/.claude/settings.json.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION")],
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Answer from the vault, with sources. Try: brain2d ask "what is due this week?"."""
    caller = terminal(vault, config)
    answer = finding.ask(caller, " ".join(question))
    if answer.remark:
        warn(answer.remark)
    if as_json:
        print_json(answer.as_json())
    else:
        say(answer.for_terminal(caller.settings.vault))


def mcp(vault: VaultOption = None, config: ConfigOption = None) -> None:
    """Serve the vault to an AI assistant over stdio. Try: claude mcp add brain2d -- brain2d mcp."""
    from brain2d.mcp import server

    server(terminal(vault, config).settings).run()


@hooks_app.command()
def install(
    which: HooksArgument = None,
    settings: FileOption = None,
    yes: YesOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Add the hooks, after showing the change. Example. Try: brain2d hooks install session-start"""
    from brain2d.service import launch

    daemon = launch.prepare(config, vault).command
    at = daemon.index("run")
    commands = {hook.value: [*daemon[:at], "hooks", "run", hook, *daemon[at + 1 :]] for hook in which or Hook}
    _change(settings, dict(commands), yes)


@hooks_app.command()
def uninstall(
    which: HooksArgument = None,
    settings: FileOption = None,
    yes: YesOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Remove the hooks, after showing the change. Example. Try: brain2d hooks uninstall pre-compact"""
    _change(settings, {hook.value: None for hook in which or Hook}, yes)


@hooks_app.command()
def run(which: Hook, vault: VaultOption = None, config: ConfigOption = None) -> None:
    """Print what a hook tells Claude Code. Example. Try: brain2d hooks run session-start"""
    from brain2d import hooks

    if said := hooks.REMINDER if which is Hook.PRE_COMPACT else hooks.briefing(lambda: load(config, vault)):
        say(said)


def _change(path: Path | None, commands: dict[str, list[str] | None], yes: bool) -> None:
    from brain2d import hooks

    change = hooks.change(path or hooks.default_path(), commands)
    if change.new == change.old:
        say(f"Nothing to change in {change.path}.")
        return
    for line in change.diff:
        say(line, {"+": "green", "-": "red"}.get(line[0]))
    if not yes:
        typer.confirm("Make this change?", abort=True)
    change.make()
    say(f"Changed {change.path}. It holds from Claude Code's next start.", "green")
