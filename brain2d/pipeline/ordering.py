"""A change that the owner orders, by a command or a tick. It is an entry like any note's, with the same
undo.
"""

from contextlib import closing

from brain2d.entry import Effect
from brain2d.filing import amending
from brain2d.inbox import capture, recording
from brain2d.markdown.links import without_urls
from brain2d.pipeline.stages import Pipeline
from brain2d.vault.items import AgendaItem
from brain2d.vault.layout import destination_of
from brain2d.vault.plans import Order

_WORDS: dict[Effect, str] = {"finishes": "done: {}", "moves": "move: {} to {}", "cancels": "cancel: {} {}"}
_WORDS |= {"reopens": "Open again: {}"}


def change(
    pipeline: Pipeline, item: AgendaItem, effect: Effect, when: str = "", *, by_assistant: bool = False
) -> str:
    """Record the change and make it. Returns its entry's id.

    `when` is where it moves to, in words. To cancel one date of an item that repeats, it names that date.
    """
    brain = pipeline.brain
    words = _WORDS[effect].format(without_urls(item.title), when).strip()
    with brain.vault.lock():  # throughout, or the daemon might read the words before they have their order
        with closing(
            capture.read(brain, capture.from_assistant(words) if by_assistant else words.encode())
        ) as drop:
            record = recording.record_drop(brain, drop)
        assert record
        amending.align(record)
        destination = destination_of(item.page) or "admin"
        record.ours.plan[0].order = Order(destination=destination, effect=effect, target=item.id, when=when)
        brain.store.save(record)
    pipeline.finish(record.id)
    return record.id
