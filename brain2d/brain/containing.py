"""Keeps a fault in one page, record or chore from stopping any other."""

import time
from collections.abc import Callable

import structlog

from brain2d.brain.slow import back_off
from brain2d.errors import Brain2dError, Outage, explain
from brain2d.vault import disk

log = structlog.get_logger()

Attempt = Callable[[str, Callable[[], object]], None]


class Containment:
    def __init__(self) -> None:
        self.faults: dict[str, Brain2dError] = {}
        self._not_before: dict[str, float] = {}

    def attempt(self, name: str, call: Callable[[], object]) -> None:
        """Do it, or note why not and leave it for a while. A fault of the disk or cache is everyone's."""
        if self._not_before.get(name, 0.0) > time.monotonic():
            return
        try:
            call()
        except disk.Changed:
            pass  # the owner is saving the file, which brings another round
        except Exception as error:
            fault = explain(error)
            if isinstance(error, InterruptedError) or isinstance(fault, Outage):
                raise
            if str(self.faults.get(name)) != str(fault):
                log.warning("left for later", what=name, reason=fault.for_log)
            self.faults[name], self._not_before[name] = fault, time.monotonic() + back_off(1)
        else:
            self.faults.pop(name, None)
            self._not_before.pop(name, None)
