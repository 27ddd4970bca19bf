"""A call that may block for ever, such as reading an evicted cloud file."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from brain2d.brain import slow
from brain2d.inbox.drops import Drop
from brain2d.inbox.scan import Stamp

_PATIENCE = 0.05


@dataclass(frozen=True)
class Errand:
    future: Future[Drop | None]  # what was read; None for a removal
    stamp: Stamp  # of the file, at the start
    started: float


def start(call: Callable[[], Drop | None], stamp: Stamp, wake: Callable[[], None]) -> Errand:
    """Run `call` on a thread that cannot hold up our exit. Most are done on return; the rest call `wake`."""
    future = slow.within(_PATIENCE, call)
    if not future.done():
        future.add_done_callback(lambda _: wake())
    return Errand(future, stamp, time.monotonic())
