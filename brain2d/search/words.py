"""Text as the keyword index takes it, and the words of a query."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing

from brain2d.language.terms import CJK, fold

# Marks count as letters, or Hindi and Thai would fall apart. `fold` has dealt with Latin accents.
TOKENIZER = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'"

_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0eff"
# Scripts with no spaces between words, and Korean, whose endings are written on.
_UNSPACED = f"{CJK}\u0e00-\u0eff\uac00-\ud7a3"
_RUN = re.compile(f"[{_UNSPACED}]+")
_SIGNED = re.compile(r"(?<![\w+#])([a-z]{1,8})(\+\+|#)(?![a-z+#])")
_WORD = re.compile(f"(?:[^\\W_]|[{_MARKS}])+")
_PIECE = re.compile(f"[{_UNSPACED}]+|[^\\s{_UNSPACED}]+")
_POSSESSIVE = re.compile(r"['’](?:s|ll|ve|re|d|m)\b")
_QUOTED = re.compile(r'["“「]([^"“”「」]{1,200})["”」]')
_MOST_TERMS = 48

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any anything are as at be because been before being between
    both but by can could did do does doing don't didn't doesn't during each for from had has have
    having he her here hers him his how i if in into is isn't it its just me more most much my of on or
    other our ours out over she should so some something such than that the their them then there these
    they this those through to too under until up us very was we were what when where whether which
    while who whom whose why will with would you your
    """.split()  # noqa: SIM905
)


def indexed(text: str) -> str:
    """Folded, with `C++` and `C#` kept apart from `C`, and unspaced scripts cut into pairs."""
    text = _signed(fold(text))
    # The last character stands alone too, so that every character starts a term.
    return (
        text if text.isascii() else _RUN.sub(lambda run: f" {' '.join(_pairs(run[0]))} {run[0][-1]} ", text)
    )


def _signed(folded: str) -> str:
    if "++" not in folded and "#" not in folded:
        return folded
    return _SIGNED.sub(lambda m: f"{m[1]} {m[1]}{'sharp' if m[2] == '#' else 'plusplus'} ", folded)


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def terms(query: str) -> list[str]:
    """What to look for, each an FTS5 phrase. Nothing that the owner types is syntax."""
    wanted: list[str] = []
    common: list[str] = []
    for position, piece in enumerate(_PIECE.findall(query)):
        folded = _POSSESSIVE.sub("", fold(piece))
        parts = words(indexed(folded))
        # Past the first word, a capital makes a name of Will, and something of IT.
        named = position > 0 and piece[0].isupper() and len(parts) == 1 and len(parts[0]) > 1
        if not named and "'".join(parts) in STOP_WORDS:
            common += map(phrase, parts)
        else:
            wanted += _phrases(folded, parts)
    quoted = (words(_signed(fold(text))) for text in _QUOTED.findall(query) if not _RUN.search(text))
    wanted += (phrase(*parts) for parts in quoted if len(parts) > 1)
    return list(dict.fromkeys(wanted or common))[:_MOST_TERMS]


def _phrases(folded: str, parts: list[str]) -> list[str]:
    """Of what stands between two spaces, and is made of the words `parts`."""
    if _RUN.fullmatch(folded):
        return list(map(phrase, _pairs(folded))) or [phrase(folded) + "*"]
    if len(parts) < 2:
        return list(map(phrase, parts))
    # As in follow-up, e-mail, 3.14 or an address. The C of C++ is another word.
    alone = parts if _signed(folded) == folded else []
    return [phrase(*parts), *(phrase(part) for part in alone if len(part) > 1 and part not in STOP_WORDS)]


def phrase(*parts: str) -> str:
    return f'"{" ".join(parts)}"'


def misspellings(word: str) -> set[str]:
    """Every word one slip away: a letter missing, added, changed, or swapped with the next."""
    letters = set(word) | set("abcdefghijklmnopqrstuvwxyz" if word.isascii() else "")
    if "а" <= word[0] <= "я":
        letters |= set(map(chr, range(ord("а"), ord("я") + 1)))
    found = set()
    for head, tail in ((word[:at], word[at:]) for at in range(len(word) + 1)):
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + letter + rest for letter in letters for rest in (tail, tail[1:])}
    return found - {word}


def matching(texts: Iterable[str], wanted: Sequence[str]) -> list[set[str]]:
    """For each of a few texts, the terms that it has, stemmed exactly as the index stems them."""
    rows = [(number, indexed(text)) for number, text in enumerate(texts)]
    found: list[set[str]] = [set() for _ in rows]
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f'CREATE VIRTUAL TABLE few USING fts5 (text, tokenize = "{TOKENIZER}")')
        db.executemany("INSERT INTO few (rowid, text) VALUES (?, ?)", rows)
        for term in wanted:
            for (number,) in db.execute("SELECT rowid FROM few WHERE few MATCH ?", (term,)):
                found[number].add(term)
    return found
