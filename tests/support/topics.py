"""Notes that make one wiki page, and a check of the wiki's links."""

import re

from brain2d import config
from brain2d.brain import Brain

PAGE = "wiki/sourdough-starter.md"
NOTES = (
    "note: A sourdough starter doubles in six hours at room temperature",
    "person: Ana Lima feeds her sourdough starter with rye flour",
    "idea: a sourdough starter could be kept alive by a timed feeder",
)


def brain():
    return Brain.open(config.load(None, None))


def dead_links(owner):
    dead = []
    for path in (*owner.files("wiki"), "index.md"):
        for target, block in re.findall(r"(?<!\\)\[\[([^|#\]]+)(?:#(\^[\w-]+))?", owner.read(path)):
            file = owner.vault / f"{target}.md"
            if not file.exists() or block not in file.read_text() or target.startswith("raw/"):
                dead.append(target)
    return dead
