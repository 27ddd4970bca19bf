"""Opening the vault for a command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from brain2d import config
from brain2d.brain import Brain
from brain2d.cli.output import progress, warn

if TYPE_CHECKING:
    from brain2d.pipeline.stages import Pipeline


def open_brain(vault: Path | None, config_file: Path | None, *, create: bool = False) -> Brain:
    with progress("Reading the vault") as advance:
        return Brain.open(config.load(config_file, vault), create=create, progress=advance)


@contextmanager
def filing(brain: Brain) -> Iterator["Pipeline"]:
    """For a command that changes what is filed."""
    from brain2d import logs
    from brain2d.pipeline import receipts
    from brain2d.pipeline.stages import Pipeline

    logs.configure(quiet=True)
    brain.check_files_here()
    brain.recover()
    with closing(Pipeline(brain)) as pipeline:
        yield pipeline
    receipts.write(brain)


def fetch_model(brain: Brain) -> None:
    from brain2d.pipeline import judge

    if not brain.daemon_is_running and (fault := judge.fetch_model(brain.settings)):
        warn(str(fault))
