"""What is to be done: tasks, projects and follow-ups."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from brain2d import markdown
from brain2d.digest import acts
from brain2d.digest.day import Day, Fact, dotted, link, naming, section, span, words
from brain2d.entry import Page
from brain2d.language.terms import terms
from brain2d.markdown import boxes, frontmatter
from brain2d.markdown.blocks import ID, without_code
from brain2d.vault import notes

_WEEK = timedelta(days=7)
_OLD = 7  # days after which a task with no date is growing old
_QUIET = 14  # days without a note after which a project has gone quiet
_FOLLOW_UPS = re.compile(r"(?ims)^#{1,6}[ \t]+follow[- ]?ups?:?[ \t\r]*$(.*?)(?=^#{1,6}[ \t]|\Z)")
_FINISH = re.compile(r"(?i)(?:finish|complete|wrap up)\b")


class Agenda:
    """A page stands in one section only."""

    def __init__(self, day: Day) -> None:
        self._day = day
        self._sunday = day.today + timedelta(6 - day.today.weekday())
        pages = day.catalog.open_tasks()
        self._dated = [(page.due_date, page) for page in pages if page.due_date]
        self._undated = sorted(
            (
                (day.born(page.path), page)
                for page in pages
                if page.destination == "admin" and not page.due_date
            ),
            key=lambda task: task[0],
        )
        projects = [
            (page.last_touched or day.born(page.path), page)
            for page in pages
            if page.destination == "projects" and (page.due_date or date.max) > day.today + _WEEK
        ]
        projects.sort(key=lambda project: project[0], reverse=True)
        self._moving = [page for then, page in projects if (day.today - then).days < _QUIET and page.about]
        self._quiet = [(then, page) for then, page in projects if (day.today - then).days >= _QUIET]

    def overdue(self) -> str:
        day, lines = self._day, list[str]()
        late = [(due, page) for due, page in self._dated if due < day.today]
        # Of a long list, what was missed last week can still be saved; what was missed last year cannot.
        ranked = late[:-100] + sorted(late[-100:], key=lambda task: (task[1].priority == "high", task[0]))
        shown = ranked[-3:] + day.in_turn(ranked[:-3], 1)
        for due, page in sorted(shown, key=lambda task: task[0]):
            lines += self._task(page, f"**{span((day.today - due).days)} late**", "Overdue")
            lines.append(day.sheet.box("next week", acts.NextWeek(page), indent=1))
            lines.append(self._giving_up(page))
        day.counts += [f"**{len(late):,} overdue**"] * bool(late)
        return section("Overdue", lines, len(late) - len(shown))

    def today(self) -> str:
        due = [page for due, page in self._dated if due == self._day.today]
        due.sort(key=lambda page: (page.due_time or "24:00", page.priority != "high"))
        lines = [
            line
            for page in due[:12]
            for line in self._task(page, f"**{page.due_time}**" if page.due_time else "", "Due today")
        ]
        if due or not self._day.counts:
            self._day.counts.append(f"**{len(due):,} due today**" if due else "Nothing due today")
        return section("Today", lines, len(due) - 12)

    def this_week(self) -> str:
        return self._coming("This week", self._day.today, self._sunday, 6)

    def next_week(self) -> str:
        """As much of it as is within seven days."""
        return self._coming("Next week", self._sunday, self._day.today + _WEEK, 4)

    def _coming(self, title: str, after: date, last: date, most: int) -> str:
        soon = [(due, page) for due, page in self._dated if after < due <= last]
        lines: list[str] = []
        for due, page in sorted(soon, key=lambda task: (task[0], task[1].due_time or "24:00"))[:most]:
            name = {1: "tomorrow", 7: f"next {due:%A}"}.get((due - self._day.today).days, f"{due:%A}")
            when = f"{name} {page.due_time or ''}".strip()
            lines += self._task(page, when, f"Due {when}")
        return section(title, lines, len(soon) - most)

    def next_actions(self) -> str:
        day = self._day
        fresh = [page for born, page in reversed(self._undated) if (day.today - born).days < _OLD]
        projects = self._moving[:2] + day.in_turn(self._moving[2:], 2)
        lines = [self._next_action(page) for page in projects]
        lines += (line for page in fresh[:3] for line in self._task(page, "", "To do, with no date"))
        return section("Next actions", lines, len(self._moving) + len(fresh) - len(lines))

    def growing_old(self) -> str:
        day, lines = self._day, list[str]()
        old = [(born, page) for born, page in self._undated if (day.today - born).days >= _OLD]
        for born, page in day.in_turn(old, 2):
            lines += self._task(page, span((day.today - born).days), "Long put off")
            lines.append(self._giving_up(page))
        return section("Growing old", lines, len(old) - 2)

    def gone_quiet(self) -> str:
        day, lines = self._day, list[str]()
        for then, page in day.in_turn(self._quiet, 2):
            lines.append(f"- {link(page.path, page.name)} · {span((day.today - then).days)}")
            step = (
                (words(page.about), acts.NextAction(page))
                if page.about
                else ("it is finished", acts.Done(page))
            )
            lines.append(day.quoting_about(page, day.sheet.box(*step, indent=1)))
            lines.append(self._giving_up(page))
        return section("Gone quiet", lines, len(self._quiet) - 2)

    def _task(self, page: Page, when: str, fact: str) -> Iterator[str]:
        sheet, is_project = self._day.sheet, page.destination == "projects"
        self._day.facts.append(Fact(f"{fact}: {page.name}", page.path))
        # Its box finishes the whole project, which has to be plain before anyone ticks it.
        name = "Finish " * is_project + link(page.path, page.name)
        yield sheet.box(dotted(name, when), acts.Done(page))
        if is_project and page.about and not _is_to_finish(page):
            yield self._day.quoting_about(page, sheet.box(words(page.about), acts.NextAction(page), indent=1))

    def _next_action(self, page: Page) -> str:
        self._day.facts.append(Fact(f"Next step in {page.name}: {page.about}", page.path))
        text = dotted(words(page.about), link(page.path, page.name))
        return self._day.quoting_about(page, self._day.sheet.box(text, acts.NextAction(page)))

    def _giving_up(self, page: Page) -> str:
        text = "pause it" if page.destination == "projects" else "drop it"
        return self._day.sheet.box(text, acts.Drop(page), indent=1)


def _is_to_finish(page: Page) -> bool:
    """Whether a project's next action only says to finish it, as the project's own box does."""
    verb = _FINISH.match(page.about)
    idle = terms(f"{page.name} the a my our it this project off up")
    return page.about == page.name or bool(verb and set(terms(page.about[verb.end() :])) <= set(idle))


def follow_ups(day: Day) -> str:
    people = day.catalog.paths_in("people")
    found = [
        (path, line)
        for path in people
        for part in _FOLLOW_UPS.findall(_boxed(day, path))
        for line in _open(part)
    ]
    return _ticking_on_pages(day, "Follow up", "Follow up with", found, 3)


def open_steps(day: Day) -> str:
    projects = day.catalog.pages_in("projects")
    found = [
        (page.path, line)
        for page in projects
        if not page.is_set_aside
        for line in _open(_boxed(day, page.path))
    ]
    return _ticking_on_pages(day, "Open steps", "Still to do in", found, 5)


def _ticking_on_pages(day: Day, title: str, fact: str, found: list[tuple[str, str]], most: int) -> str:
    lines = []
    for path, line in day.in_turn(found, most):
        if page := day.catalog.page(path):
            mark, text = ID.search(line), ID.sub("", line)
            day.facts.append(Fact(f"{fact} {page.name}: {markdown.plain(text)}", path))
            act = acts.FollowUp(page, mark[1] if mark and len(mark[1]) >= 8 else f"- [ ] {line}")
            lines.append(day.sheet.box(naming(text, path, page.name), act))
            if page.destination == "projects":  # the box may be part of a note
                day.sheet.quoting(day.entries_on(path), lines[-1])
    return section(title, lines, len(found) - most)


def _boxed(day: Day, path: str) -> str:
    """The part of a page in which a box counts."""
    text = frontmatter.split(notes.read(day.vault, path) or "")[1].partition(f"\n## {markdown.ORIGINAL}")[0]
    return without_code(text)


def _open(text: str) -> list[str]:
    found = filter(None, map(boxes.parse, text.splitlines()))
    return [
        box.words
        for box in found
        if box.state == "open" and box.words.strip() and not box.words.endswith("-c")
    ]
