"""A lesson by an LLM. What the pages do not bear out is dropped, and the local lesson fills its place."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from brain2d.language.extracts import topics
from brain2d.language.passages import plain
from brain2d.learn import lesson
from brain2d.learn.lesson import Lesson, Part
from brain2d.learn.material import Material
from brain2d.learn.picking import MOST
from brain2d.learn.questions import TRUE_OR_FALSE, Question
from brain2d.markdown.links import ADDRESS
from brain2d.models.llm import Llm
from brain2d.text import one_line
from brain2d.vault.privacy import Source

_GROUNDED = 0.6  # the share of a statement's words that its pages must have
_READ = 8000  # characters of a page
_EXACT = re.compile(rf"(?i)\d+|{ADDRESS.pattern}")
_INSTRUCTIONS = """Teach the reader their own numbered notes, in the notes' language, in plain text.
Say only what the notes say.
lessons: for each note, its number, up to three short points, and up to four key concepts in its own words.
connections: up to three sentences on how the notes connect; none if they do not.
questions: three to five, spread over the notes, each with exactly one right answer, and none
about an errand or a next step. Mix two forms:
multiple choice, with three plausible wrong answers of the same kind as the right one; and a statement,
whose answer is "True" or "False" and which has no wrong answers.
quote: the sentence of the note that settles the question, word for word."""


class _Taught(BaseModel):
    note: int
    points: list[str] = []
    concepts: list[str] = []


class _Asked(BaseModel):
    note: int
    quote: str
    question: str
    answer: str
    wrong: list[str] = []


class _Reply(BaseModel):
    lessons: list[_Taught] = []
    connections: list[str] = []
    questions: list[_Asked] = []


def improve(local: Lesson, shared: Sequence[Material], llm: Llm, chance: random.Random) -> Lesson:
    """`shared` is as much of the lesson's pages as passed the gate. Raises what `Llm.ask` raises."""
    numbered = dict(enumerate(shared, 1))
    sources = [
        Source(f"Note {n}: {page.title}\n{page.text[:_READ]}", (page.path,)) for n, page in numbered.items()
    ]
    reply = llm.ask("learn", _INSTRUCTIONS, sources, _Reply)

    taught = {numbered[part.note].path: part for part in reply.lessons if part.note in numbered}
    parts = [_part(part, taught.get(part.page.path)) for part in local.parts]
    everything = " ".join(source.text for source in sources)
    connections = [text for text in map(_clean, reply.connections[:3]) if _is_grounded(text, everything, 0.4)]
    checked = (_question(one, numbered[one.note], chance) for one in reply.questions if one.note in numbered)
    questions = list({question.reason: question for question in checked if question}.values())
    return Lesson(parts, connections or local.connections, _chosen(questions, local))


def _chosen(questions: list[Question], local: Lesson) -> list[Question]:
    """Each page gets its turn first, a private one too. No local question repeats a used sentence."""
    spare = [mine for mine in local.questions if not any(_overlap(mine, theirs) for theirs in questions)]
    firsts = {question.file: question for question in reversed([*questions, *spare])}
    chosen = [firsts[part.page.path] for part in local.parts if part.page.path in firsts]
    chosen += [question for question in (*questions, *spare) if question not in chosen]
    return chosen[:MOST]


def _part(local: Part, taught: _Taught | None) -> Part:
    if taught is None:
        return local
    text = f"{local.page.title} {local.page.text}"
    points = [point for point in map(_clean, taught.points[: lesson.POINTS]) if _is_grounded(point, text)]
    concepts = [
        name for name in map(_clean, taught.concepts[: lesson.CONCEPTS]) if _is_grounded(name, text, 1)
    ]
    return replace(local, points=points or local.points, concepts=concepts or local.concepts)


def _question(asked: _Asked, page: Material, chance: random.Random) -> Question | None:
    text, quote, answer = _clean(asked.question), _clean(asked.quote), _clean(asked.answer)
    if len(topics(quote)) < 2 or _key(quote) not in _key(page.text) or not topics(text) & topics(quote):
        return None
    if any(_key(quote) in errand or errand in _key(quote) for errand in map(_key, page.errands)):
        return None
    if (verdict := answer.rstrip(".").title()) in TRUE_OR_FALSE:
        text = re.sub(r"(?i)^true or false\W*", "", text)
        # A true statement adds nothing to its sentence; a false one has to differ from it.
        agrees = _is_grounded(text, f"{page.title} {quote}", 1) and _denies(text) == _denies(quote)
        if agrees != (verdict == "True"):
            return None
        text, options, answer = f"True or false? {text}", list(TRUE_OR_FALSE), verdict
    else:
        options = _wrong_answers(asked.wrong, answer, quote)
        if len(options) < 2 or _key(answer) in _key(text) or not _is_grounded(answer, quote):
            return None
        options.insert(chance.randint(0, len(options)), answer)
    reason = f"The page says: “{quote}”"
    return Question(
        file=page.path,
        page_id=page.id,
        text=text,
        options=options,
        answer=options.index(answer),
        reason=reason,
    )


def _wrong_answers(offered: list[str], answer: str, quote: str) -> list[str]:
    """Those that the quote does not bear out, and none if the right one is among them."""
    wrong = {_key(option): option for option in map(_clean, offered[:6])}
    if _key(answer) in wrong:
        return []
    return [option for option in wrong.values() if option and not _is_grounded(option, quote, 1)][:3]


def _overlap(mine: Question, theirs: Question) -> bool:
    return mine.file == theirs.file and _is_grounded(theirs.reason.partition("“")[2], mine.text + mine.reason)


def _clean(text: str) -> str:
    return one_line(plain(text[:2000]), 400)


def _key(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "


def _denies(text: str) -> bool:
    return re.search(r"(?i)\b(?:not|no|never|cannot)\b|n['’]t\b", text) is not None


def _is_grounded(text: str, source: str, share: float = _GROUNDED) -> bool:
    """Its numbers are all in the source, as are enough of its words. It has no link that the source lacks."""
    if not set(_EXACT.findall(text)) <= set(_EXACT.findall(source)):
        return False
    words = topics(text)
    return len(words & topics(source)) >= share * len(words) if words else _key(text) in _key(source)
