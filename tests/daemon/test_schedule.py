import json
import time
from datetime import datetime, timedelta

import pytest
from owner import until

from brain2d import config, cron
from brain2d.health.timetable import Timetable


def runs(line, start, count):
    found = [datetime.fromisoformat(start).astimezone()]
    for _ in range(count):
        found.append(cron.after(line, found[-1]))
    return [f"{moment:%a %m-%d %H:%M}" for moment in found[1:]]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("0 7 * * 0", ["Sun 01-10 07:00", "Sun 01-17 07:00"]),
        ("0 7 * * 7", ["Sun 01-10 07:00", "Sun 01-17 07:00"]),
        ("0 7 * * 1-5", ["Mon 01-11 07:00", "Tue 01-12 07:00"]),
        ("0 7 * * SAT-SUN", ["Sat 01-09 07:00", "Sun 01-10 07:00"]),
        ("0 7 12 * mon", ["Mon 01-11 07:00", "Tue 01-12 07:00"]),
        ("*/20 12,13 * * *", ["Fri 01-08 12:20", "Fri 01-08 12:40"]),
        ("0 7 * January friday-sunday", ["Sat 01-09 07:00", "Sun 01-10 07:00"]),
        ("@daily", ["Sat 01-09 00:00", "Sun 01-10 00:00"]),
        ("0 0 29 feb *", ["Tue 02-29 00:00", "Sun 02-29 00:00"]),
    ],
)
def test_lines_are_read_as_cron_reads_them(line, expected):
    assert runs(line, "2027-01-08T12:00", 2) == expected


def test_a_change_of_clock_doubles_and_skips_nothing(monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    assert runs("30 2 * * *", "2027-10-30T12:00", 2) == ["Sun 10-31 02:30", "Mon 11-01 02:30"]
    assert runs("30 2 * * *", "2027-03-27T12:00", 2) == ["Sun 03-28 03:30", "Mon 03-29 02:30"]


@pytest.mark.parametrize(
    "line", ["7am", "0 0 7 * * *", "0 24 * * *", "0 7 * * 8", "0 7 30 2 *", "*/0 * * * *", "5-1 * * * *"]
)
def test_a_bad_line_is_named(offline_owner, monkeypatch, line):
    monkeypatch.setenv("BRAIN2D_SCHEDULE__LINT", line)
    assert "schedule.lint" in offline_owner.run("status", code=2).err


def test_missed_runs_are_one_and_a_clock_put_back_repeats_none(tmp_path):
    def at(text):
        return datetime.fromisoformat(text).astimezone()

    settings = config.Settings(schedule={"lint": "0 7 * * *"})
    Timetable(settings, tmp_path).ran("lint", at("2027-01-04T07:00"), None)
    timetable, thursday = Timetable(settings, tmp_path), at("2027-01-07T10:00")
    assert timetable.next("lint", thursday) < thursday
    timetable.ran("lint", thursday, None)
    assert timetable.next("lint", thursday) == at("2027-01-08T07:00")
    assert timetable.next("lint", at("2027-01-07T06:00")) == at("2027-01-08T07:00")
    assert timetable.next("lint", at("2026-06-01T06:00")) == at("2026-06-01T07:00")


def stopped_for_a_month(owner):
    owner.run("status")
    since = (datetime.now().astimezone() - timedelta(days=30)).isoformat()
    (state,) = owner.state.iterdir()
    (state / "schedule.json").write_text(json.dumps({name: {"since": since} for name in ("ingest", "lint")}))


def passes(owner):
    return {due["name"]: due for due in owner.json("status")["schedule"]}


def test_the_daemon_catches_up_once(owner):
    owner.capture("note: basalt is a volcanic rock")
    stopped_for_a_month(owner)
    owner.start(scheduled=True)
    until(lambda: passes(owner)["lint"]["last"] and passes(owner)["ingest"]["last"], 120)
    for name in ("ingest", "lint"):
        due = passes(owner)[name]
        assert (due["failure"], due["next"] > due["last"]) == (None, True)
        assert owner.read("log.md").count(f" {name.upper()} ") == 1
    assert owner.files("raw") == []


def test_a_failed_pass_is_shown_and_filing_goes_on(owner):
    (owner.vault / "AGENTS.md").unlink()
    stopped_for_a_month(owner)
    owner.start(scheduled=True)
    assert "AGENTS.md" in until(lambda: passes(owner)["lint"]["failure"], 120)
    assert "AGENTS.md" in owner.run("status").out
    owner.drop("idea: a lamp that follows the sun")
    until(lambda: owner.files("ideas"))
