"""The entries that a note makes: one for each separate thought, and for each link in one."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from brain2d.language import lists

LONG = 500  # characters from which a text gets a library page
URL = re.compile(r"https?://[^\s<>\"`\u3000-\u303f\uff00-\uffef]{1,2000}", re.IGNORECASE)

_LONGEST_THOUGHT = 250  # in a long text, anything longer is a paragraph and not an item of a list
_LONGEST_LIST = _LONGEST_THOUGHT * lists.MOST_ITEMS


@dataclass(frozen=True)
class Part:
    text: str | None  # None is the whole note
    url: str | None = None


def parts(note: str, *, titled: bool) -> list[Part]:
    thoughts = lists.split(f"# {note}" if titled else note) if len(note) <= _LONGEST_LIST else [note]
    prose = is_long(note) and any(len(without_links(text)) > _LONGEST_THOUGHT for text in thoughts)
    found = []
    for text in thoughts if len(thoughts) > 1 and not prose else [None]:
        # The links in a long text are its references, not things to be saved each by itself.
        urls = [] if is_long(text or note) else links(text or note)
        found += [Part(text, url) for url in urls] or [Part(text)]
    return found


def is_long(text: str) -> bool:
    return len(text) >= LONG and len(URL.sub("", text)) >= LONG


def links(text: str) -> list[str]:
    found = (
        _trimmed(match[0]) for match in URL.finditer(re.sub(r"!\[[^\]\n]{0,200}+\]\([^)\s]*+\)", "", text))
    )
    return list(dict.fromkeys(url for url in found if _has_host(url)))


def without_links(text: str) -> str:
    text = re.sub(r"\[([^\]\n]{0,200}+)\]\(https?://[^\s)]{0,2000}+\)", r"\1", text)
    return re.sub(r"<>|\(\)", "", URL.sub(lambda match: match[0][len(_trimmed(match[0])) :], text)).strip()


def _trimmed(url: str) -> str:
    """Without the sentence's punctuation, and without a bracket that it did not open."""
    url = url.partition("](")[0]
    while url[-1] in ".,;:!?'*’”" or (
        url[-1] in ")]" and url.count(url[-1]) > url.count("(["[url[-1] == "]"])
    ):
        url = url[:-1]
    return url


def _has_host(url: str) -> bool:
    try:
        return bool(urlsplit(url).hostname)
    except ValueError:
        return False
