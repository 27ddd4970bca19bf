"""The process in which the daemon answers `lint.md`. A fix surveys the vault again, which may take long."""

import sys
from pathlib import Path

from brain2d import config, logs
from brain2d.brain import Brain
from brain2d.errors import Brain2dError, explain
from brain2d.lint.ticks import answer_ticks


def main(vault: str, config_file: str | None = None) -> None:
    logs.configure()
    try:
        brain = Brain.open(config.load(Path(config_file) if config_file else None, Path(vault)))
        if brain.files_here and not answer_ticks(brain):
            sys.exit(1)
    except (OSError, Brain2dError) as error:
        sys.exit(explain(error).for_log)


if __name__ == "__main__":
    main(*sys.argv[1:])
