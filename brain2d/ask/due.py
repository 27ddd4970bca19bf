"""Questions about what is due. The tasks answer them, and no model has to count days."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from brain2d.ask.answer import Part, Statement
from brain2d.entry import Page
from brain2d.language.dates import DateOrder, find_due
from brain2d.language.lexicon import stems

_DATED = re.compile(r"\b(?:(?:over)?due|deadlines?|late|coming up)\b")
_ANY = re.compile(r"\b(?:tasks?|to-?dos?|to do|(?:should|must) i do|agenda|on my plate)\b")
_LATE = re.compile(r"\b(?:overdue|past due|late)\b")
_UP_TO = re.compile(r"\b(?:by|before|until|till|through)\b")
_PERIOD = re.compile(r"\b(?:(this|next|the) (weekend|week|month)|(?:next|within) (\d{1,3}) (day|week)s?)\b")
_SMALL_TALK = stems("things stuff items open left need get got list show tell soon next end past date")


@dataclass(frozen=True)
class _Window:
    first: date  # the earliest possible, to take in what is overdue
    last: date
    words: str

    def holds(self, task: Page) -> bool:
        return task.due_date is not None and self.first <= task.due_date <= self.last


def answer(
    question: str,
    now: datetime,
    order: DateOrder | None,
    tasks: Callable[[], Sequence[Page]],
    is_shared: Callable[[Page], bool],
) -> Part | None:
    """None if it is another kind of question, or names something that no open task does."""
    text, today = question.lower(), now.date()
    dated = _DATED.search(text)
    if not dated and not _ANY.search(text):
        return None
    window, rest = _window(text, now, order)
    found = tasks()
    if about := stems(_ANY.sub(" ", _DATED.sub(" ", rest))) - _SMALL_TALK:
        found = [task for task in found if about <= stems(" ".join((task.name, task.about, *task.tags)))]
        if not found or not (window or dated or "task" in text):  # "how to do my tax"
            return None
    elif dated and not window:
        window = _Window(date.min, date.max, "due")
    found = list(filter(window.holds, found)) if window else found
    words = window.words if window else "open"
    listed = (Statement(_line(task, today), task.path, task.name, is_shared(task)) for task in found)
    return Part(f"{words[0].upper()}{words[1:]}:" if found else f"Nothing is {words}.", tuple(listed))


def _window(text: str, now: datetime, order: DateOrder | None) -> tuple[_Window | None, str]:
    """The days that a question asks about, and the question without their phrase."""
    today = now.date()
    if period := _PERIOD.search(text):
        first, last = _period(period, today)
        rest = text.replace(period[0], " ")
    elif due := find_due(text, now, order):
        first = last = due.day
        rest = text[: due.spans[0][0]] + " " + text[due.spans[-1][1] :] if due.spans else text
    else:
        return _Window(date.min, today - timedelta(1), "overdue") if _LATE.search(text) else None, text
    if first <= today or _UP_TO.search(text) or _LATE.search(text):
        return _Window(date.min, last, f"due by {last:%a %Y-%m-%d}"), rest
    days = f"on {last:%a %Y-%m-%d}" if first == last else f"from {first:%a %Y-%m-%d} to {last:%a %Y-%m-%d}"
    return _Window(first, last, f"due {days}"), rest


def _period(found: re.Match[str], today: date) -> tuple[date, date]:
    """A week runs from Monday to Sunday."""
    if found[3]:
        return today, today + timedelta(int(found[3]) * (7 if found[4] == "week" else 1))
    if found[2] == "month":
        first = _month_after(today) if found[1] == "next" else today
        return first, _month_after(first) - timedelta(1)
    sunday = today + timedelta(6 - today.weekday() + 7 * (found[1] == "next"))
    return sunday - timedelta(1 if found[2] == "weekend" else 6), sunday


def _month_after(day: date) -> date:
    return (day.replace(day=1) + timedelta(31)).replace(day=1)


def _line(task: Page, today: date) -> str:
    name = f"{task.name} (next: {task.about})" if task.destination == "projects" and task.about else task.name
    if not task.due_date:
        return name
    return f"{name}: {task.due_date:%a %Y-%m-%d}" + ", overdue" * (task.due_date < today)
