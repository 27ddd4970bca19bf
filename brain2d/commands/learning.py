"""`learn`: a lesson, and the answers to its quiz."""

import random
import secrets
from typing import TYPE_CHECKING, Literal

from brain2d.commands.caller import Caller

if TYPE_CHECKING:
    from brain2d.learn.history import Session
    from brain2d.learn.learning import Study
    from brain2d.learn.questions import Question

Mode = Literal["random", "today"]


def lesson(caller: Caller, mode: Mode) -> "Study | None":
    from brain2d.learn import history, learning

    brain = caller.open()
    if not brain.files_here:
        caller.warn("This is a copy of a vault that is filed elsewhere, so your answers are not kept.")
    elif aside := history.set_aside_if_damaged(brain.vault, brain.now()):
        caller.warn(f"The quiz history was damaged. It is set aside as {aside}, and a new one starts.")
    with caller.progress("Preparing a lesson"):
        return learning.prepare(brain, mode, random.Random())


def begin_quiz(caller: Caller, mode: Mode) -> "Session":
    from brain2d.learn.history import Session

    return Session(date=caller.open().now(), mode=mode, key=secrets.token_hex(6))


def answer(caller: Caller, session: "Session", question: "Question", chosen: int) -> None:
    from brain2d.learn import learning

    session.add(question.file, question.page_id, chosen == question.answer)
    if caller.open().files_here:
        learning.save(caller.open(), session)
