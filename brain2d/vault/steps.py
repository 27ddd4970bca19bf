"""The entries of a list that have been planned since its record was last written, a line for each.

Writing the whole record after each entry would cost the square of the list's length. Whoever reads the
record gets these lines with it, and its next save takes them in.
"""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from brain2d.vault import disk
from brain2d.vault.layout import Vault
from brain2d.vault.plans import Item, Notes
from brain2d.vault.records import Record


class _Step(BaseModel):
    item: Item
    ours: Notes  # with no plan or versions, and only this entry's tasks


def path(vault: Vault, record_id: str) -> Path:
    return vault.private / f"{record_id}.steps"


def append(vault: Vault, record: Record, item: Item) -> None:
    tasks = [task for task in record.ours.tasks if task.entry == item.id]
    ours = record.ours.model_copy(update={"plan": [], "versions": [], "tasks": tasks})
    line = _Step(item=item, ours=ours).model_dump_json(exclude_defaults=True)
    disk.append(path(vault, record.id), f"{line}\n".encode())


def replay(vault: Vault, record: Record) -> Record:
    """The record, with the steps that it does not have yet."""
    if not record.undecided:
        return record
    positions = {item.id: position for position, item in enumerate(record.ours.plan)}
    for line in (disk.read(path(vault, record.id)) or b"").splitlines():
        with suppress(ValidationError, KeyError):  # a line that was cut short has had no effect
            step = _Step.model_validate_json(line)
            plan, position = record.ours.plan, positions[step.item.id]
            if plan[position].filings < step.item.filings:
                plan[position] = step.item
                tasks = [task for task in record.ours.tasks if task.entry != step.item.id] + step.ours.tasks
                whole = {"plan": plan, "versions": record.ours.versions, "tasks": tasks}
                record.ours = step.ours.model_copy(update=whole)
    return record


def discard(vault: Vault, record_id: str) -> None:
    disk.edit(path(vault, record_id), lambda _: None)
