"""What has come in since the last digest, and what the wiki made of it."""

from collections.abc import Sequence

from brain2d import markdown
from brain2d.digest import acts
from brain2d.digest.day import Day, Fact, link, naming, section, words
from brain2d.entry import Entry
from brain2d.text import plural
from brain2d.triage import prefixes
from brain2d.vault.catalog import periods

_MOST, _MOST_AFTER_A_GAP = 8, 15
_ORDER = ("people", "projects", "ideas", "library", "admin")


def filed(day: Day) -> str:
    ids = periods.filed(day.cache, day.since.timestamp() if day.since else 0)
    away = (day.today - day.since.date()).days if day.since else 0
    newest = [day.catalog.entry(entry) for entry in ids[: _MOST if away == 1 else _MOST_AFTER_A_GAP]]
    shown = [entry for entry in reversed(newest) if entry.page]
    shown.sort(key=lambda entry: _ORDER.index(entry.destination or "library"))
    if not shown:
        return ""
    # Tasks share a line: those that matter today stand above, with their boxes.
    tasks = dict.fromkeys(_task(day, entry) for entry in shown if entry.destination == "admin")
    others = (entry for entry in shown if entry.destination != "admin")
    lines = [day.sheet.quoting([entry.id], f"- {_line(day, entry)}") for entry in others]
    lines += [f"- {'Tasks' if len(tasks) > 1 else 'Task'}: {', '.join(tasks)}"] * bool(tasks)
    day.counts += [f"{len(ids):,} filed"] * (len(day.counts) < 3)  # more would not fit a phone's line
    receipts = day.vault.output("recent.md")
    where = f", the latest in {link(receipts.name, 'recent drops')}" * receipts.exists()
    listed = section(f"Filed {_since(day, away)}", lines, len(ids) - len(newest), where)
    return f"{listed}\n\n{_taking_back(day, shown)}".rstrip()


def _since(day: Day, away: int) -> str:
    if not day.since:
        return "so far"
    name = "yesterday" if away <= 1 else f"{day.since:%A}" if away < 7 else f"{day.since.day} {day.since:%B}"
    return f"since {name}"


def said(entry: Entry) -> str:
    return prefixes.parse(markdown.without_embeds((entry.raw_note or "")[:4000]).strip()).outward


def _task(day: Day, entry: Entry) -> str:
    due = entry.due_date if day.catalog.is_due(entry) else None
    later = f" ({due.day} {due:%b})" if due and (due - day.today).days > 7 else ""
    return link(entry.page or "", entry.title) + later


def _line(day: Day, entry: Entry) -> str:
    assert entry.page
    page = link(entry.page, entry.title)
    if entry.safety_note:
        return f"Flagged: {page}"
    day.facts.append(
        Fact(f"Newly noted on {entry.title}: {entry.summary or said(entry)}", entry.page, entry.id)
    )
    if entry.destination in ("people", "projects"):
        return naming(said(entry), entry.page, entry.title or "")
    kind = "Idea" if entry.destination == "ideas" else "Answer" if entry.type == "question" else entry.type
    return f"{kind.capitalize()}: {page}"


def _taking_back(day: Day, entries: Sequence[Entry]) -> str:
    """Folded away, and worded in full: a box beside a new task would be ticked to mean that it is done."""
    # One that is offered under "Your call" is left out, as a second box with its key would hide an untick.
    entries = [entry for entry in entries if acts.key_of(acts.TakeBack(entry.id)) not in day.sheet.acts]
    boxes = (
        day.sheet.box(f"take back “{words(said(entry) or entry.title or '', 50)}”", acts.TakeBack(entry.id))
        for entry in entries
    )
    return "\n> ".join(["> [!quote]- Something misfiled?", *boxes]) if entries else ""


def learned(pages: Sequence[tuple[str, str, int]]) -> str:
    lines = [f"- {link(path, title)} · {plural(count, 'new point')}" for path, title, count in pages[:3]]
    return section("The wiki learned", lines, len(pages) - 3)
