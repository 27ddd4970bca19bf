"""`lint`."""

from typing import Annotated

import typer

from brain2d.cli.opening import open_brain
from brain2d.cli.options import ConfigOption, JsonOption, VaultOption
from brain2d.cli.output import print_json, progress, say


def lint(
    if_changed: Annotated[
        bool, typer.Option("--if-changed", help="Write nothing if nothing is new.")
    ] = False,
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Check the vault, and list what wants a look in lint.md. Only a tick there changes a page."""
    from brain2d import logs
    from brain2d.lint import linting

    logs.configure(quiet=True)
    brain = open_brain(vault, config)
    with progress("Checking the vault") as advance:
        findings = linting.lint(brain, advance, if_changed=if_changed)
    if as_json:
        print_json([finding.as_json() for finding in findings])
        return
    for finding in findings:
        say(f"{finding.kind:<17}{finding.path}: {finding.message}")
    if not findings:
        say("Nothing to report.")
    elif brain.files_here:
        say(f"\nTick a fix, or dismiss a finding, in {brain.vault.output('lint.md')}.")
