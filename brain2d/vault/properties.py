"""What a page's frontmatter, or a drop's, says of where it stands and when it is due."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date

from brain2d.entry import State, state_of
from brain2d.markdown.frontmatter import Keys, fold, is_true, text_of

DUE_KEYS = ("due_date", "due", "deadline", "due_by", "due_on")
TIME_KEYS = ("due_time", "time")
# Tick boxes among the properties, such as `done: true`. A date, as in `completed: 2027-03-04`, ticks one too.
FLAG_KEYS = ("done", "completed", "complete", "finished", "closed", "cancelled", "canceled", "archived")

When = tuple[date | None, str | None]  # a day, and a time as HH:MM
WhenReader = Callable[[str, str], When]


def state(keys: Keys) -> State | None:
    """None if there is no status, or one that is not known."""
    flags = [key for key in FLAG_KEYS if key in keys]
    for key in flags:
        if is_true(keys[key]) or re.match(r"\d{4}-\d\d-\d\d", keys.text(key)):
            return state_of(key)
    # The owner may have added a `Status` beside our `status`.
    said = [state_of(text_of(value)) for key, value in keys.items() if fold(key) == "status"]
    said += ["open"] if {"done", "completed"} & {*flags} else []
    return min(filter(None, said), key=lambda one: one == "open", default=None)


def due_key(keys: Keys) -> str:
    """The key that holds the due date, or is to."""
    return next((key for key in DUE_KEYS if keys.text(key)), DUE_KEYS[0])


def due(keys: Keys, read: WhenReader) -> When:
    """`read` is for whatever is not as we write it, and is slow to load."""
    day = keys.text(*DUE_KEYS)
    time = keys.text(*TIME_KEYS) if day else ""
    if re.fullmatch(r"(?:[01]\d|2[0-3]):[0-5]\d|", time):
        with suppress(ValueError):
            return date.fromisoformat(day) if day else None, time or None
    return read(day, time)
