"""What a note about a person invites the owner to do."""

import re
from functools import cache

from brain2d.language import titles
from brain2d.language.lexicon import has_cjk, language, section, split
from brain2d.language.phrases import clauses, finished, pattern
from brain2d.language.sentences import sentences

_THING = (
    r"(?P<thing>(?:an? |some )?[\w'’ -]{3,40}?)(?= (?:and|but|so|because|since|who|that|if)\b|[^\w'’ -]|$)"
)
_OVER = re.compile(r"(?i)\b(?:not|never|no longer|isn['’]?t|stopped|used to|years ago|once|nearly)\b")


@cache
def _news(code: str) -> list[tuple[re.Pattern[str], str]]:
    pairs = (line.split(" <- ") for line in section("news", code))
    return [(re.compile(news.replace("{words}", _THING), re.IGNORECASE), action) for action, news in pairs]


def follow_up(name: str, text: str) -> str | None:
    """A short action if the note promises one or brings news to ask about; None for a plain fact."""
    code = language(split(text))
    if has_cjk(text):
        code = "ja" if re.search("[\u3040-\u30ff]", text) else "zh"
    if code == "en" and (promised := _promised(name, text)):
        return promised
    for news, action in _news(code):
        for clause in (clause for sentence in sentences(text) for clause in clauses(sentence)):
            if (match := news.search(clause)) and not _OVER.search(clause):
                return finished(action.format(name=name, thing=match.groupdict().get("thing") or "operation"))
    return None


def _promised(name: str, text: str) -> str | None:
    for sentence in sentences(text):
        for match in pattern("promise").finditer(sentence):
            action = next(iter(clauses(sentence[match.end() :])), "")
            if not titles.is_order(action) and action.lower().rstrip(".") != "follow up":
                continue
            if name.lower() not in action.lower():
                action, named = pattern("that person").subn(lambda _: name, action, count=1)
                action = action if named else f"{action.rstrip('.')} ({name})"
            return titles.task(action)
    return None
