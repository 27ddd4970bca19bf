"""Whether a note changes an item, asks which, or changes none. Closing the wrong one is the worst fault."""

import re
from dataclasses import dataclass

from brain2d.entry import Act
from brain2d.items.acts import CHANGES, Chances
from brain2d.items.matching import Match
from brain2d.items.pairs import terms_of

_SURE_ACT, _LIKELY_ACT = 0.5, 0.3
_SURE_ITEM, _LIKELY_ITEM = 0.6, 0.35
_AGAIN = 0.85
# A note that is plainly about an open item is more often a change than its words alone would say.
_WITH_AN_ITEM: dict[Act, float] = {"fact": 0.2, "journal": 0.3, "idea": 0.3, "someday": 0.3, "none": 0.6}
_WITH_AN_ITEM |= {"task": 0.5, "event": 0.5, "waiting": 0.5, "line": 0.5}
# The net under the model: with one of these, nothing is closed or moved unasked.
_UNSAID = re.compile(
    r"\?|\b(?:might|maybe|perhaps|may (?:have|need|be)|should i|shall i|wonder\w*|thinking (?:of"
    r"|about)|not sure"
    r"|tempted|hopefully|if)\b",
    re.IGNORECASE,
)
_UNDONE = re.compile(
    r"\b(?:(?:have|has|had|did|was|is|could)(?:n['’]?t| not)|not yet|never|yet to|forgot(?:ten)? to|tried"
    r"|still (?:need|have|no|not|to|waiting)|nearly|almost|half ?way|no (?:sign|answer|reply|word))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Verdict:
    act: Act
    confidence: float
    chosen: tuple[Match, ...] = ()  # several only of a list's lines
    offered: tuple[Match, ...] = ()  # the owner is to say which


def decide(text: str, chances: Chances, matches: list[Match], *, told: bool = False) -> Verdict:
    """`told`: the owner has said what the note does. An act that changes nothing may have an item too."""
    best = matches[0].chance if matches else 0.0
    if not told:
        chances = _guarded(text, chances.given(_WITH_AN_ITEM) if best >= _SURE_ITEM else chances)
    act = chances.best(*CHANGES)
    # "Skip" and "cancel" differ only for what repeats, and a correction with a date is a move.
    kin = next((kin for kin in (("cancel", "skip"), ("move", "correct")) if act in kin), (act,))
    sure = chances.of(*kin)
    if sure < _LIKELY_ACT or (sure < _SURE_ACT and best < _SURE_ITEM):
        return _no_change(chances, matches)
    if act in ("finish", "cancel") and sure >= _SURE_ACT and (lines := _lines_named(text, matches)):
        return Verdict(act, sure, lines)
    likely = tuple(
        match for match in matches[:4] if match.chance >= _LIKELY_ITEM and _rivals(match, matches[0])
    )
    if len(likely) == 1 and best >= (_LIKELY_ITEM if told else _SURE_ITEM) and sure >= _SURE_ACT:
        return Verdict(act, min(sure, best), likely)
    return Verdict(act, sure, offered=likely or _vaguely_meant(text, matches))


def _guarded(text: str, chances: Chances) -> Chances:
    barred = CHANGES if _UNSAID.search(text) else ("finish",) if _UNDONE.search(text) else ()
    return chances.shifted(barred, "none")


def _rivals(match: Match, best: Match) -> bool:
    """Whether it is nearly as likely, by their odds."""
    return match.chance * (1 - best.chance) * 6 >= best.chance * (1 - match.chance)


def _no_change(chances: Chances, matches: list[Match]) -> Verdict:
    act = chances.best()
    is_clear = matches and not any(_rivals(other, matches[0]) for other in matches[1:2])
    meant = is_clear and matches[0].chance >= (_SURE_ITEM if act == "none" else _AGAIN)
    return Verdict(act, chances.of(act), tuple(matches[:1]) if meant and act not in CHANGES else ())


def _lines_named(text: str, matches: list[Match]) -> tuple[Match, ...]:
    """ "Got the milk and eggs" ticks each line that it names in full."""
    said = {term.key for term in terms_of(text)}
    lines = [match for match in matches if match.item.kind == "line" and match.item.state == "open"]
    named = [line for line in lines if said >= {term.key for term in terms_of(line.item.title)} > set()]
    is_about_them = len(named) > 1 or (named and matches[0] in named and named[0].chance >= _LIKELY_ITEM)
    return tuple(named) if is_about_them else ()


def _vaguely_meant(text: str, matches: list[Match]) -> tuple[Match, ...]:
    """ "Paid the bill" is unlike each of two bills, as it lacks the word that tells them apart."""
    said = {term.key for term in terms_of(text) if not term.is_verb}
    live = (match for match in matches if match.item.state == "open")
    return tuple(
        match for match in live if set() < said <= {term.key for term in terms_of(match.item.title)}
    )[:4]
