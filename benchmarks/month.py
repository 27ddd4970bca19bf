"""A month of one invented life, through the real pipeline under a stepped clock, for reading its digests.

    python benchmarks/month.py FOLDER

`month.txt` is the life. The vault is left in FOLDER, which must not exist yet.
"""

import argparse
import shutil
import statistics
from datetime import datetime, timedelta
from pathlib import Path

from scratch import scratch

from brain2d import logs, markdown
from brain2d.digest import digesting
from brain2d.digest.ticks import Ticks
from brain2d.lint import linting
from brain2d.markdown import boxes
from brain2d.search.searching import Searcher
from brain2d.wiki import ingesting

START = datetime(2027, 1, 4)
DAYS = 32
ASLEEP = (16, 17)  # the laptop stays shut


def life():
    days = {}
    for line in Path(__file__).with_name("month.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            day, _, note = line.partition(" ")
            days.setdefault(int(day), []).append(note.replace("\\n", "\n"))
    return days


def tick(vault, digest, words):
    """The first open box with these words, if today's digest offers one."""
    lines = digest.read_text("utf-8").split("\n")
    for number, line in enumerate(lines):
        if line.lstrip().startswith("- [ ]") and words.lower() in markdown.plain(line).lower():
            lines[number] = line.replace("[ ]", "[x]", 1)
            digest.write_text("\n".join(lines), "utf-8")
            Ticks(vault.rounds.pipeline).follow()
            vault.rounds.until_done()
            return


def live(vault):
    """Yields each morning's digest, as it was before any tick."""
    brain, days = vault.brain, life()
    searcher = Searcher(brain)
    for number in sorted(set(range(1, DAYS + 1)) - set(ASLEEP)):
        midnight = START + timedelta(days=number - 1)
        vault.now = (midnight + timedelta(hours=7)).astimezone()
        if midnight.weekday() == 6:
            linting.lint(brain)
        digest = digesting.write(brain, rewrite=False)
        yield digest
        for note in days.get(number, []):
            vault.now += timedelta(hours=2)
            if note.startswith("tick: "):
                tick(vault, digest, note.removeprefix("tick: "))
            else:
                vault.drop(note)
        ingesting.ingest(brain)
        searcher.refresh()
        searcher.embed_missing()
    searcher.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if folder.exists():
        parser.error(f"{folder} exists")
    logs.configure(quiet=True)
    lengths = []
    with scratch(START) as vault:
        for digest in live(vault):
            text = digest.read_text("utf-8")
            shown = [word for word in markdown.plain(text).split() if word[0].isalnum() or word[0] in "*“"]
            lengths.append(len(shown))
            print(f"{digest.name}  {len(shown):3} words, {len(boxes.read(text)):2} boxes")
        shutil.copytree(vault.brain.vault.root, folder)
    print(f"{len(lengths)} digests: median {statistics.median(lengths):.0f} words, longest {max(lengths)}")


if __name__ == "__main__":
    main()
