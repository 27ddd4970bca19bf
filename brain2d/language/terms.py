"""Words as they are compared: case and Latin accents folded, Chinese and Japanese cut into pairs."""

import re
import unicodedata

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"

# Latin letters whose accent is not a separate mark in Unicode.
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_TERM = re.compile(rf"([{CJK}]+)|[^\W_{CJK}]+")


def fold(text: str) -> str:
    """Lower the case and drop accents from Latin letters. Other scripts keep their marks."""
    if text.isascii():
        return text.lower()
    spread = unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS)
    return unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", spread))


def terms(text: str) -> list[str]:
    """The folded words of a text. A run of Chinese or Japanese gives each overlapping pair of characters."""
    found: list[str] = []
    for match in _TERM.finditer(fold(text)):
        word = match[0]
        if match[1] and len(word) > 2:
            found += (word[at : at + 2] for at in range(len(word) - 1))
        else:
            found.append(word)
    return found


def lead(tag: str) -> str:
    """The first letters of a tag or a word, which all its inflections share."""
    return "".join(terms(tag.rpartition("/")[2])[:1])[:3]
