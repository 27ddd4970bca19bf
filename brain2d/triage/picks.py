"""An LLM's pick among the items or the pages that a note may be about. It writes nothing itself."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from brain2d.models.llm import Llm
from brain2d.vault.privacy import Source

_INSTRUCTIONS = """Today is {day:%A} {day:%Y-%m-%d}. The first text is a note that its owner has just \
written. The others are numbered: things on the owner's list, or the owner's projects.
number: the one that the note is about. null if it is about none, about a like but different thing, or about \
someone else's own affair, and null if nothing in the note tells two of them apart.
does: finish if the note says that it is done, move if it gives it a new day or time, cancel if it says that \
it is off, and otherwise nothing.
confidence: the chance that both are right, never certain."""


class Pick(BaseModel):
    number: int | None = None
    does: Annotated[
        Literal["finish", "move", "cancel", "nothing"],
        BeforeValidator(lambda given: str(given).strip().lower()),
    ] = "nothing"
    confidence: Annotated[float, Field(ge=0, le=1)] = 0


def pick(llm: Llm, note: Source, candidates: Sequence[Source], when: datetime) -> Pick:
    """Raises what `Llm.ask` raises."""
    numbered = [Source(f"{at}. {one.text}", one.paths) for at, one in enumerate(candidates, 1)]
    return llm.ask("filing", _INSTRUCTIONS.format(day=when), [note, *numbered], Pick)
