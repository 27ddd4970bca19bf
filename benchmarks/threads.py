"""Whether follow-ups find their page, on the threads of `threads.txt`, through the real pipeline.

python benchmarks/threads.py [--words-only] [--misses]
"""

import argparse
import tempfile
from pathlib import Path

from filing import RIGHT, follow, isolate, show


def read():
    for block in Path(__file__).with_suffix(".txt").read_text("utf-8").strip().split("\n\n")[1:]:
        if block.startswith("["):
            prefix = block.strip("[]")
            continue
        lines = (line.split(" ", 1) for line in block.splitlines())
        yield [{"page": page.replace("?", "hold"), "text": f"{prefix}: {text}"} for page, text in lines]


def measure(threads, name_misses):
    """A thread's first note has nothing to follow, and is not counted."""
    found = [pair for each in threads for pair in [*zip(each, follow({"captures": each}), strict=True)][1:]]
    outcomes = [outcome for _, outcome in found]
    for kind in dict.fromkeys([RIGHT, *sorted(outcomes)]):
        show(kind, [outcome == kind for outcome in outcomes])
    for capture, outcome in found:
        if name_misses and outcome != RIGHT:
            print(f"    {capture['text']}: {outcome}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words-only", action="store_true", help="file without the embedding model")
    parser.add_argument("--misses", action="store_true", help="name the misses that are not held out")
    options = parser.parse_args()
    threads = list(read())
    with tempfile.TemporaryDirectory() as home:
        isolate(home, options.words_only)
        print("development")
        measure([each for at, each in enumerate(threads, 1) if at % 3], options.misses)
        print("held out")
        measure(threads[2::3], False)


if __name__ == "__main__":
    main()
