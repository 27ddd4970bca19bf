"""What a short note does: changes an item, makes one, records the day, asks, or only says something."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from brain2d.config import Settings
from brain2d.entry import Act, Destination, Page
from brain2d.items import adding, context, deciding, splitting
from brain2d.items.acts import ADDS, CHANGES, Chances
from brain2d.items.deciding import Verdict
from brain2d.items.matching import ACT_OF, Match, Matcher
from brain2d.items.pairs import terms_of
from brain2d.items.splitting import Part
from brain2d.language import names, titles
from brain2d.language.dates import date_order, timing
from brain2d.language.dates.timing import When
from brain2d.models.embedder import Embedder
from brain2d.triage import finder
from brain2d.triage.decide import Choice, words_of
from brain2d.triage.prefixes import Prefixed
from brain2d.vault.catalog import Catalog
from brain2d.vault.plans import Item, Order

_BOOKED = re.compile(r"(?i)\b(?:booked|scheduled|arranged|confirmed|got an? (?:\w+ )?(?:appointment|slot))\b")
_REMINDER = re.compile(r"(?i)\bremind")


@dataclass(frozen=True)
class Sense:
    act: Act  # "fact" for a note that makes and changes no item
    text: str
    at: datetime
    choice: Choice  # where it goes, unless it goes to an item's page
    chances: Chances
    when: When
    verdict: Verdict | None = None  # if it is about an item, or the owner is to say which
    doubtful: tuple[Match, ...] = ()  # the open items that it may change, if it changes none for sure
    parts: tuple[Part, ...] = ()  # if it is several entries
    about: Page | None = None  # the person or the project that it leans on
    who: context.Someone = context.NOBODY  # whom "she" or "he" stands for
    heading: str = ""  # of the meeting at which it came up
    is_summary: bool = False  # of a meeting, whose tasks are entries of their own

    def to(self, act: Act, destination: Destination | None = None, confidence: float = 0.0) -> "Sense":
        if destination is None or self.choice.decided_by == "owner":
            return replace(self, act=act)
        sure = max(confidence, self.choice.confidence * (destination == self.choice.destination))
        return replace(
            self, act=act, choice=replace(self.choice, destination=destination, confidence=round(sure, 3))
        )


class Reader:
    def __init__(self, settings: Settings, catalog: Catalog, embedder: Embedder | None) -> None:
        self.order = date_order(settings.dates.order)
        self.matcher = Matcher(catalog.items, embedder, self.order)
        self._catalog = catalog
        self._thresholds = settings.thresholds

    def read(self, item: Item, note: Prefixed, choice: Choice, at: datetime, *, may_split: bool) -> Sense:
        text, told = words_of(note), note.act or item.act
        chances = Chances.certain(told) if told else self.matcher.chances(text)
        sense = Sense("fact", text, at, choice, chances, self.when(text, at))
        sense = replace(sense, who=context.someone(self._catalog, text, at))
        if item.order and item.order.effect in ACT_OF:
            return self._as_ordered(sense, item.order)
        if item.act == "fact":
            return self._of_a_meeting(sense, is_summary=item.text is None)
        if (
            not told
            and (choice.decided_by in ("prefix", "owner", "kind") or note.is_closed)
            and not (item.order and item.order.effect)
        ):
            return self._as_directed(sense, note)
        if may_split and not (told or item.order) and (parts := self._parts(sense, note)):
            return replace(sense, parts=tuple(parts))
        matches = [] if item.order else self._matches(sense)
        verdict = deciding.decide(text, chances, matches, told=bool(told))
        if sense.when.repeat and not (told or verdict.chosen or chances.of("cancel", "skip") > 0.5):
            chances = chances.shifted(CHANGES, chances.best("task", "event"))  # "piano Tuesdays from now on"
            sense, verdict = replace(sense, chances=chances), Verdict(chances.best(), 1.0)
        sense = replace(sense, doubtful=deciding.doubtful(text, chances, matches, verdict))
        if note.act in CHANGES and not (item.order or verdict.chosen or verdict.offered):
            nearest = tuple(match for match in matches if match.item.state == "open")[:3]
            return replace(sense, act=verdict.act, verdict=replace(verdict, offered=nearest))
        if item.order:  # "neither"
            sense = replace(sense, choice=Choice("library", 0.0, "model"))
        return self._about_an_item(sense, verdict) or self._by_itself(sense, verdict)

    def when(self, text: str, at: datetime) -> When:
        return timing.of(text, at, self.order)

    def points(self, text: str) -> list[Part]:
        """If these are the notes of a meeting, the entries that they give besides their own."""
        return splitting.meeting(text, self.matcher.chances, self._is_known)

    def _is_known(self, text: str) -> bool:
        name = names.known_subject(text)
        return bool(name and text.startswith(name)) or bool(context.named(self._catalog, text, "projects"))

    def _parts(self, sense: Sense, note: Prefixed) -> list[Part]:
        if points := self.points(sense.text):
            return [Part("", "fact"), *points]
        # No clause may lose a word of it.
        if sense.text != note.text or adding.onto_a_list(sense.text):
            return []
        parts = splitting.clauses(
            sense.text, self.matcher.chances, lambda words: bool(self.when(words, sense.at))
        )
        verdicts = [self._verdict(part.text, sense.at) for part in parts]
        changed = {
            verdict.chosen[0].item.id for verdict in verdicts if verdict.chosen and verdict.act in CHANGES
        }
        if all(verdict.act in CHANGES for verdict in verdicts) and len(changed) < 2:
            return []  # "Derek can't come, so lunch is off"
        if sense.chances.of("journal") >= 0.6 and not any(verdict.act in ADDS for verdict in verdicts):
            return parts if changed else []
        is_errands = all(titles.is_order(part.text) for part in parts)
        is_news = self._is_sure(sense, "projects", "ideas") and not is_errands
        return parts if changed or not is_news else []

    def _verdict(self, text: str, at: datetime) -> Verdict:
        chances = self.matcher.chances(text)
        return deciding.decide(text, chances, self.matcher.matches(text, chances, at))

    def _matches(self, sense: Sense) -> list[Match]:
        if sense.chances.of(*CHANGES, *ADDS, "none") < 0.05:
            return []
        words = re.sub(
            r"(?i)\b(?:she|he|her|him)\b", lambda said: sense.who.name or said[0], sense.text, count=1
        )
        return self.matcher.matches(words, sense.chances, sense.at)

    def _as_ordered(self, sense: Sense, order: Order) -> Sense:
        act = ACT_OF[order.effect or ""]
        act = sense.chances.best("cancel", "skip") if act == "cancel" and sense.chances.of("skip") else act
        items = self._catalog.items
        found = (
            Match(item.on(sense.at.date()), 1.0, items.story(item.id))
            for item in items.named([order.target or ""])
        )
        verdict = Verdict(act, 1.0, tuple(found))
        choice = Choice("library", 1.0, "owner" if order.when is None else "prefix")
        text = sense.text if order.when is None else f"to {order.when}" if act == "move" else order.when
        return replace(
            sense,
            act=act if verdict.chosen else "journal",
            text=text,
            chances=Chances.certain(act),
            choice=choice,
            verdict=verdict if verdict.chosen else None,
        )

    def _of_a_meeting(self, sense: Sense, *, is_summary: bool) -> Sense:
        """Its own notes, or one of its points, kept under the project or the person that it names."""
        opening = splitting.heading(sense.text) if is_summary else sense.text
        project = context.named(self._catalog, opening, "projects")
        project = project or self.project_near(replace(sense, text=opening), context.CERTAIN)
        name = names.known_subject(opening)
        is_person = name and (not project or opening.startswith(name))
        person = finder.find_page(self._catalog, "people", name, opening) if is_person else None
        destination: Destination = (
            "people"
            if person and not (is_summary and person.rivals)
            else "projects"
            if project
            else "library"
        )
        about = person.page if person and destination == "people" else project
        return replace(sense.to("fact", destination, 1.0), about=about, is_summary=is_summary)

    def _as_directed(self, sense: Sense, note: Prefixed) -> Sense:
        """The owner has said where it goes, so it is no change. A ticked line may still finish what it
        names.
        """
        if note.state == "done" and not note.stated.state and sense.choice.decided_by != "owner":
            matches = self.matcher.matches(sense.text, Chances.certain("task"), sense.at)
            verdict = deciding.decide(sense.text, Chances.certain("task"), matches)
            if verdict.chosen and verdict.chosen[0].item.state == "open":
                return replace(sense, act="finish", verdict=replace(verdict, act="finish"))
        made = self._by_itself(sense, Verdict(sense.chances.best(), 1.0))
        fits = made.choice.destination == sense.choice.destination and made.act in (*ADDS, "occasion")
        is_told_task = made.act in ("event", "line") and sense.choice.decided_by == "prefix"
        return replace(sense, act=made.act if fits and not (is_told_task or note.is_closed) else "fact")

    def _about_an_item(self, sense: Sense, verdict: Verdict) -> Sense | None:
        if verdict.offered:
            return replace(sense, act=verdict.act, verdict=verdict)
        if not verdict.chosen:
            return None
        item = verdict.chosen[0].item
        if verdict.act == "finish" and self._is_booking(sense) and sense.chances.of("finish") < 1:
            if item.kind == "event":
                return replace(sense, act="move", verdict=replace(verdict, act="move"))
            return replace(
                sense, act="finish", verdict=verdict, parts=(Part("", "finish"), Part("", "event"))
            )
        is_news = self._is_sure(sense, "people", "projects", "ideas")
        if verdict.act == "none" and is_news and verdict.chosen[0].chance < 0.9:
            return None
        is_about = verdict.act in (*CHANGES, "none") or (
            verdict.act in ADDS and _repeats(sense, verdict.chosen[0])
        )
        return replace(sense, act=verdict.act, verdict=verdict) if is_about else None

    def _is_booking(self, sense: Sense) -> bool:
        day = sense.when.day
        return bool(day and (day > sense.at.date() or sense.when.time) and _BOOKED.search(sense.text))

    def _is_sure(self, sense: Sense, *destinations: Destination) -> bool:
        return sense.choice.destination in destinations and sense.choice.confidence >= self._thresholds.route

    def _by_itself(self, sense: Sense, verdict: Verdict) -> Sense:
        """A note that is about no item there is."""
        for reading in (self._as_request, self._as_item, self._as_report, self._as_errand, self._in_context):
            if found := reading(sense):
                return found
        return sense

    def _as_request(self, sense: Sense) -> Sense | None:
        """A question, or something for a list."""
        chances = sense.chances
        if chances.of("question") >= (0.9 if self._is_sure(sense, "ideas", "admin") else 0.6):
            return sense.to("question")
        named = adding.onto_a_list(sense.text)
        if named and named[1] and (chances.of("line") >= 0.2 or "\n" in sense.text):
            return sense.to("line", "admin", 0.95)
        is_wanted = not (named or sense.when or titles.is_order(sense.text)) and adding.is_wanted(sense.text)
        return (
            sense.to("line", "admin", chances.of(*ADDS)) if is_wanted and chances.of("line") >= 0.5 else None
        )

    def _as_item(self, sense: Sense) -> Sense | None:
        """A birthday, what someone owes, or a wish."""
        chances, text = sense.chances, sense.text
        whose: Destination = "people" if sense.who.name or adding.whose(text) else "admin"
        sense = replace(sense, about=sense.who.page)
        if chances.of("occasion") >= 0.4 and adding.occasion(text, sense.at, self.order):
            return sense.to("occasion", whose, 0.95)
        least = 0.75 if self._is_sure(sense, "people", "projects") else 0.5
        if chances.of("waiting") >= (least if adding.is_awaited(text) and not titles.orders(text) else 0.9):
            return sense.to("waiting", whose, max(0.75, chances.of("waiting")))
        if chances.of("someday") >= (0.85 if self._is_sure(sense, "ideas", "people", "projects") else 0.55):
            is_idea = self._is_sure(sense, "ideas")
            return sense.to("someday", "ideas" if is_idea else "admin", max(0.75, chances.of("someday")))
        return None

    def _as_report(self, sense: Sense) -> Sense | None:
        """How the day went, or a change to something that was never an item."""
        chances, is_news = sense.chances, self._is_sure(sense, "people", "projects", "ideas")
        least = 0.7 if self._is_sure(sense, "people", "projects") else 0.5 if is_news else 0.35
        if (
            chances.of("journal") >= (least if len(terms_of(sense.text)) > 1 else 0.7)
            and chances.best() == "journal"
        ):
            return sense.to("journal", "library", max(0.75, chances.of("journal")))
        if len(terms_of(sense.text)) < 2 and not sense.when and chances.of(*CHANGES) < 0.8:
            return None  # too little to go on
        if chances.of(*CHANGES, "none", "journal") < 0.5 or self._is_sure(sense, "people", "ideas"):
            return None
        act = chances.best(*CHANGES, "none", "journal")
        if act == "move" and timing.moved(sense.text, When(), sense.at, self.order):
            moved = timing.moved(sense.text, When(), sense.at, self.order)
            return replace(
                sense.to("move", "admin", max(0.75, chances.of("move"))),
                when=replace(moved, spans=sense.when.spans),
            )
        if act == "finish" and self._is_booking(sense) and not is_news:
            return sense.to("event", "admin", 0.75)
        if _is_to_do(sense.text, act) or (is_news and not self._is_loose(sense)):
            return None
        return self._in_context(sense) or (
            None
            if self._is_sure(sense, "library") and act == "none"
            else sense.to("journal", "library", 0.75)
        )

    def _is_loose(self, sense: Sense) -> bool:
        """Whether it reports one small thing done, and names no project."""
        is_small = sense.chances.of("finish", "cancel", "skip") >= 0.8 and sense.choice.confidence < 0.9
        return is_small and not finder.names_project(self._catalog, sense.text)

    def _as_errand(self, sense: Sense) -> Sense | None:
        chances, sure = sense.chances, sense.chances.of(*ADDS)
        is_event = sense.when.day and chances.of("event") >= max(0.45, chances.of("task"))
        is_event = is_event and not re.search(
            r"(?i)\bremind(?:er| me)(?: \S+){0,5} to\b|\bdue\b|\bdeadline|\bby (?:the )?(?:\d|\w+day)",
            sense.text,
        )
        act: Act = "event" if is_event else "task"
        if self._is_sure(sense, "admin") or chances.of("task", "event") == 1:
            return sense.to(act, "admin", sure if chances.of("task", "event") >= 0.8 else 0.0)
        is_plain = sense.when.day or adding.task_title(sense.text) or titles.is_order(sense.text)
        if sure < 0.7 or not is_plain or self._is_sure(sense, "ideas"):
            return None
        if not self._is_sure(sense, "people", "projects") or (is_event and chances.of("event") >= 0.8):
            return sense.to(act, "admin", sure)
        if self._is_sure(sense, "people") and adding.task_title(sense.text):
            return sense.to("task", "admin", sure)
        if sense.when.day and not titles.orders(sense.text) and self.project_near(sense):
            return sense.to("task", "admin", sure)  # "logo concepts due 20 May"
        return sense.to("task") if self._is_sure(sense, "projects") else None

    def _in_context(self, sense: Sense) -> Sense | None:
        """ "She" is whom the notes just before were about, and news of a part of a project is the
        project's.
        """
        is_idea = self._is_sure(sense, "ideas")
        if sense.who.name and not is_idea:
            return replace(sense.to("fact", "people", 0.75), about=sense.who.page)
        if sense.chances.of(*ADDS, "question", "someday") >= 0.6 or context.is_beginning(sense.text):
            return None
        if self._is_sure(sense, "people") and context.named(self._catalog, sense.text, "people"):
            return None
        if is_idea or self._is_sure(sense, "people"):
            project = self.project_near(sense, context.CERTAIN)
        else:
            project = context.named(self._catalog, sense.text, "projects") or self.project_near(sense)
        return replace(sense.to("fact", "projects", 0.75), about=project) if project else None

    def project_near(self, sense: Sense, least: float = context.SURE) -> Page | None:
        near = context.projects(self._catalog, self.matcher, sense.text, sense.at)
        is_clear = near and near[0][0] >= least and all(near[0][0] - other >= 0.2 for other, _ in near[1:2])
        return near[0][1] if is_clear else None


def _is_to_do(text: str, act: Act) -> bool:
    """ "Cancel the gym membership" is a task, and so is a bill that is still not paid."""
    if act == "none":
        return bool(
            re.search(r"(?i)\b(?:need|have|got|forgot) to\b|^(?:i )?(?:still )?have(?:n['’]?t| not)", text)
        )
    return titles.is_order(text) and not _REMINDER.search(text) and act != "journal"


def _repeats(sense: Sense, match: Match) -> bool:
    """Whether a note says an open item again. One that could be another is never joined on a guess."""
    item = match.item
    ours, theirs = (
        {term.key for term in terms_of(words) if not term.is_verb} for words in (sense.text, item.title)
    )
    same_day = not (sense.when.day and item.day) or sense.when.day == item.day
    same_time = not (sense.when.time and item.time) or sense.when.time == item.time
    return (
        item.state == "open"
        and item.kind != "line"
        and same_day
        and same_time
        and bool(ours)
        and ours == theirs
    )
