"""`recent.md`: where the last thirty drops went."""

from brain2d import markdown
from brain2d.agenda import wording
from brain2d.agenda.page import change_key
from brain2d.brain import Brain
from brain2d.entry import Entry
from brain2d.markdown import boxes
from brain2d.vault import secrets
from brain2d.vault.layout import MARKER

NAME = "recent.md"
_COUNT = 30
_HEAD = f"<!-- {MARKER}: rewritten after each drop -->\n# Recent drops\n"


def text(brain: Brain) -> str:
    lines, day = [_HEAD], None
    for entry in brain.catalog.last_handled(_COUNT):
        at = (entry.processed_at or entry.captured_at).astimezone()
        if at.date() != day:
            day = at.date()
            lines.append(f"\n## {day:%A %Y-%m-%d}\n")
        words = markdown.label(entry.raw_note or entry.drop or "", 80)
        lines.append(f"- {at:%H:%M} “{words}” → {_fate(brain, entry)} `{entry.id}`\n")
        if entry.target and entry.status == "filed":
            lines.append(boxes.box("take this back", change_key(entry), indent=1) + "\n")
    if troubles := brain.troubles.all():
        lines.append("\n## Still in the inbox\n")
        lines += (f"- {markdown.label(secrets.masked(f'{t.path}: {t.reason}'))}\n" for t in troubles[:_COUNT])
    return "".join(lines)


def _fate(brain: Brain, entry: Entry) -> str:
    if entry.status == "needs_review":
        return markdown.link(brain.store.path_of(entry.record) or "", "needs your call")
    if entry.status != "filed":
        waiting = "waiting" if entry.status == "unprocessed" else entry.status
        return f"{waiting}: {markdown.label(entry.error)}" if entry.error else waiting
    page = markdown.link(entry.page, entry.title) if entry.page else "page since removed"
    if entry.target:
        verb, rest = wording.did(entry, entry.captured_at.date())
        return f"{verb}: {page}{rest}"
    where = "answered" if entry.type == "question" else entry.destination
    is_journal = (entry.page or "").startswith("journal/")  # its title says so
    return ", ".join([page if is_journal else f"{where}: {page}", *_remarks(brain, entry)])


def _remarks(brain: Brain, entry: Entry) -> list[str]:
    made = wording.made(brain.catalog, entry)
    parts = [markdown.label(made)] if made not in ("", "task") else []
    if brain.catalog.is_due(entry):
        happens = any(item.kind in ("event", "occasion") for item in brain.catalog.items.of_entry(entry.id))
        at = wording.moment(entry.due_date, entry.due_time, entry.captured_at.date())
        parts.append(at if happens else f"due {at}")
    if entry.safety_note:
        parts.append("⚠️ Heads up")
    if entry.beads_id:
        parts.append(f"task {markdown.label(entry.beads_id)}")
    if brain.catalog.is_borderline(entry.id):
        parts.append("borderline")
    return parts
