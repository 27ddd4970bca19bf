"""Where one sentence ends and the next begins."""

import re

_END = re.compile(r"(?<=[.!?])[\"”’)]?\s+|(?<=[。！？])(?![」』）”。！？])")
# An initial, which also covers "e.g.", or a word that is cut short.
_SHORTENED = re.compile(
    r"(?i)(?<![\w'’])(?:[a-z]|dra?|mrs?|ms|mme|prof|sra?|jr|st|vs|cf|et al|approx|appt|dept|inc|nr|bzw)\.$"
)
# Each may end a sentence otherwise.
_BEFORE_A_NUMBER = re.compile(r"(?i)\b(?:no|figs?|eq|ca|rs|jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec)\.$")
_ORDINAL = re.compile(r"\b\d\d?\.$")  # "am 3. März"


def sentences(text: str, *, edited: bool = False) -> list[str]:
    """The sentences of a text, none of which runs over a line end.

    In `edited` prose a sentence never opens in lower case. In a typed note it may.
    """
    found: list[str] = []
    foreign = not text.isascii()
    for line in text.splitlines():
        start = 0
        for end in _END.finditer(line):
            before, after = line[max(end.start() - 10, 0) : end.start()], line[end.end() : end.end() + 1]
            if _SHORTENED.search(before) or (after.isdigit() and _BEFORE_A_NUMBER.search(before)):
                continue
            if after.islower() if edited else before.endswith("..") or (foreign and _ORDINAL.search(before)):
                continue
            found.append(line[start : end.end()].strip())
            start = end.end()
        found.append(line[start:].strip())
    return [sentence for sentence in found if sentence]
