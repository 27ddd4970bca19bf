"""The `digest` command."""

from typing import Annotated

import typer

from brain2d.cli.opening import filing, open_brain
from brain2d.cli.options import ConfigOption, JsonOption, VaultOption
from brain2d.cli.output import print_json, progress, say


def digest(
    if_missing: Annotated[
        bool, typer.Option("--if-missing", help="Leave today's alone if it exists.")
    ] = False,
    as_json: JsonOption = False,
    vault: VaultOption = None,
    config: ConfigOption = None,
) -> None:
    """Write today's digest afresh, keeping your ticks and notes."""
    from brain2d import logs
    from brain2d.digest import digesting, unread

    logs.configure(quiet=True)
    brain = open_brain(vault, config)
    brain.check_files_here()
    if not brain.daemon_is_running:
        brain.recover()
        if unread.any_ticks(brain):  # or what was ticked off since it stopped would be listed again
            from brain2d.digest.ticks import Ticks

            with filing(brain) as pipeline:
                Ticks(pipeline).follow()
    with progress("Writing the digest"):
        path = digesting.write(brain, rewrite=not if_missing)
    if as_json:
        print_json({"path": brain.vault.relative(path)})
    else:
        say(str(path))
