"""When each scheduled pass last ran, and when it is next due. Losing this costs at most one run."""

import threading
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from brain2d import cron
from brain2d.config import Settings
from brain2d.vault import disk, state

# A run that seems to be further in the future than this was made by a clock that was simply wrong.
_WRONG_CLOCK = timedelta(days=2)


class Run(BaseModel):
    since: datetime  # all that was due up to here has been done
    last: datetime | None = None
    failure: str | None = None


class Pass(BaseModel):
    name: str
    cron: str
    last: datetime | None
    next: datetime | None  # in the past, if it was missed and is about to run
    failure: str | None


_RUNS = TypeAdapter(dict[str, Run])


class Timetable:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._lines: dict[str, str] = settings.schedule.model_dump()
        self._file = folder / "schedule.json"
        self._lock = threading.Lock()
        self._runs: dict[str, Run] = {}
        with suppress(OSError):
            self._runs = state.load(self._file, dict[str, Run])

    def passes(self, now: datetime) -> list[Pass]:
        runs = ((name, self._runs.get(name) or Run(since=now)) for name in self._lines)
        return [
            Pass(
                name=name,
                cron=self._lines[name],
                last=run.last,
                next=self.next(name, now),
                failure=run.failure,
            )
            for name, run in runs
        ]

    def next(self, name: str, now: datetime) -> datetime | None:
        """None if the pass is turned off."""
        run, line = self._runs.get(name), self._lines[name]
        since = run.since if run and run.since < now + _WRONG_CLOCK else now
        return None if line == "off" else cron.after(line, since)

    def begin(self, now: datetime) -> None:
        """From now on, a run that does not happen counts as missed."""
        for name in self._lines:
            if name not in self._runs or self._runs[name].since >= now + _WRONG_CLOCK:
                self._save(name, Run(since=now))

    def ran(self, name: str, now: datetime, failure: str | None) -> None:
        self._save(name, Run(since=now, last=now, failure=failure))

    def _save(self, name: str, run: Run) -> None:
        with self._lock, suppress(OSError):
            self._runs[name] = run
            disk.edit(self._file, lambda _: _RUNS.dump_json(self._runs))
