"""What each box in `lint.md` means, and which have been answered. Both are kept in the vault."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from brain2d.lint.findings import Finding, Fix, Kind, short
from brain2d.vault import disk, state
from brain2d.vault.layout import Vault


class Offer(BaseModel):
    kind: Kind
    fix: Fix | None = None
    box: str = ""  # the key of the fix's box


Plan = dict[str, Offer]  # by the key of the finding


def read(vault: Vault) -> Plan:
    """A damaged plan offers nothing, until the next lint replaces it."""
    return state.load(vault.private / "lint-plan.json", Plan)


def write(vault: Vault, plan: Plan) -> None:
    data = TypeAdapter(Plan).dump_json(plan, exclude_defaults=True)
    disk.edit(vault.private / "lint-plan.json", lambda _: data)


class Answers:
    """One line for each tick that has been dealt with. Lines are only ever added."""

    def __init__(self, vault: Vault) -> None:
        self._path = vault.private / "lint-answers.txt"
        self._given: dict[str, list[str]] = {}
        for line in (disk.read(self._path) or b"").decode(errors="replace").splitlines():
            answer, _, key = line.partition(" ")
            self._given.setdefault(key, []).append(answer)

    def add(self, answer: Literal["dismissed", "fixed", "passed"], key: str) -> None:
        disk.append(self._path, f"{answer} {key}\n".encode())
        self._given.setdefault(key, []).append(answer)

    def is_dismissed(self, key: str) -> bool:
        return "dismissed" in self._given.get(key, ())

    def box(self, key: str, fix: Fix) -> str:
        """A fix gets a new box each time that it has been ticked, so an old tick can never count again."""
        times = len(self._given.get(key, ()))
        return f"fix-{short(key, fix.model_dump_json(), str(times))}"

    def outcome(self, key: str, offer: Offer) -> str | None:
        """What came of an offer, or None while it is open."""
        if self.is_dismissed(key):
            return "Dismissed."
        if not offer.fix or offer.box == self.box(key, offer.fix):
            return None
        done = self._given.get(key, [])[-1:] == ["fixed"]
        return "Done." if done else "Nothing was done: this no longer applies, or cannot be done safely."

    def offers(self, findings: Iterable[Finding]) -> Plan:
        return {
            each.key: Offer(
                kind=each.kind, fix=each.fix, box=self.box(each.key, each.fix) if each.fix else ""
            )
            for each in findings
        }
