"""An answer and its sources. Its words stay plain text until it is shown, on a page or in a terminal."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from brain2d import markdown
from brain2d.markdown import outside

CLOSEST = "The closest passages:"
UNSURE = "The vault has nothing that plainly answers this. These passages touch on it:"
UNKNOWN = "The vault has nothing that answers this."


@dataclass(frozen=True)
class Statement:
    text: str
    path: str  # of the page that it rests on
    title: str
    shared: bool  # the gate lets it through


@dataclass(frozen=True)
class Part:
    lead: str
    statements: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Answer:
    question: str
    parts: tuple[Part, ...]
    remark: str | None = None  # why the LLM's answer is missing

    @property
    def statements(self) -> list[Statement]:
        return [statement for part in self.parts for statement in part.statements]

    @property
    def lead(self) -> str | None:
        return next(
            (said.text for part in self.parts if part.lead != UNSURE for said in part.statements), None
        )

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(statement.path for statement in self.statements))

    @property
    def markdown(self) -> str:
        def cited(said: Statement) -> str:
            return f"{outside.line(said.text)} — {markdown.link(said.path, said.title)}"

        return self._render(outside.line, cited)

    def for_terminal(self, root: Path) -> str:
        numbers = {path: number for number, path in enumerate(self.sources, 1)}
        body = self._render(str, lambda said: f"{said.text} [{numbers[said.path]}]")
        files = "\n".join(f"[{number}] {root / path}" for path, number in numbers.items())
        return f"{body}\n\n{files}".strip()

    def _render(self, lead: Callable[[str], str], item: Callable[[Statement], str]) -> str:
        blocks = []
        for part in self.parts:
            blocks += [lead(part.lead), "\n".join(f"- {item(said)}" for said in part.statements)]
        return "\n\n".join(filter(None, blocks))
