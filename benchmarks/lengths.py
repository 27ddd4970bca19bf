"""Seconds of processor time to file a long note or list, at three sizes, each ten times the last.

.venv/bin/python benchmarks/lengths.py [--only WORD] [--steps 2]
"""

import argparse
import logging
import os
import random
from datetime import datetime

import structlog
from scratch import scratch

NOW = datetime(2026, 3, 2, 9)
SENTENCE = "The {} near the old harbour was repaired in spring, and the {} still leaks. "


def word(n):
    draw = random.Random(n)
    return "".join(draw.choice("bdfgklmnprstvz") + draw.choice("aeiou") for _ in range(4))


def lines(template):
    return lambda count: "".join(template.format(word(n), word(-n - 1)) + "\n" for n in range(count))


def filled(template, head=""):
    def make(size):
        pieces = (template.format(word(n), word(n // 7)) for n in range(size // len(template) + 1))
        return (head + "".join(pieces))[:size]

    return make


ITEMS, BYTES = 20, 19_900
SHAPES = {
    "tasks in a list": (ITEMS, lines("task: order {} {}")),
    "thoughts for one page": (ITEMS, lines("person: Sarah likes {} {}")),
    "links": (ITEMS, lines("https://shore.example/{}")),
    "embeds": (ITEMS, lambda count: "idea: a mood board\n" + lines("![[{}.png]]")(count)),
    "frontmatter keys": (ITEMS, lambda count: f"---\n{lines('{}: {}')(count)}---\ntask: pay the rent"),
    "bytes of prose": (BYTES, filled(SENTENCE + "\n\n")),
    "bytes on one line": (BYTES, filled(SENTENCE)),
    "bytes after `task:`": (BYTES, filled(SENTENCE, "task: ")),
    "bytes after `person:`": (BYTES, filled("Sarah met {} on Friday. ", "person: ")),
    "bytes of one word": (BYTES, lambda size: "idea: " + "a" * size),
    "bytes of spaces": (BYTES, lambda size: "task: a" + " " * size + "b"),
    "bytes of empty lines": (BYTES, lambda size: "task: a" + "\n" * size + "b"),
    "bytes of open brackets": (BYTES, filled("![[a [b](c <d `", "idea: ")),
    "bytes of digits and dashes": (BYTES, filled("1-2.3/", "task: ")),
}


def cost(text):
    with scratch(NOW, fetch={"enabled": False}) as vault:
        vault.drop("call the plumber")  # loads the model
        start = sum(os.times()[:4])
        entries = vault.drop(text)
        return sum(os.times()[:4]) - start, len(entries)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="")
    parser.add_argument("--steps", type=int, default=3)
    options = parser.parse_args()
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    for name, (usual, make) in SHAPES.items():
        if options.only in name:
            costs = [cost(make(usual * 10**step)) for step in range(options.steps)]
            shown = (f"{seconds:.2f} s ({entries})" for seconds, entries in costs)
            print(f"| {usual:,} {name} | {' | '.join(shown)} |", flush=True)


if __name__ == "__main__":
    main()
