"""Splitting a drop that lists separate thoughts. In doubt, a drop is one thought.

Layout proposes the items: prefixes, bullets, paragraphs or lines. Their wording then has to show that
they stand apart, and the less the layout says, the more the wording must.
"""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

from brain2d.entry import State
from brain2d.language.dates import find_due
from brain2d.language.prefixes import PREFIXES
from brain2d.markdown import boxes
from brain2d.markdown.links import URL

# Beyond these, a text is a document and not a list of thoughts.
MOST_ITEMS = 2000
MOST_PLAIN_ITEMS = 200  # unless each has a prefix or a tick box
LONGEST_UNMARKED = 400

_BULLET = r"(?:[-*+–—] +|[-*+]$|[•◦▪‣・] *|-(?=[^\W\d])|\(?\d{1,3}[.)] +|\d{1,3}[、．）] *|\(?[a-z]\) +)"
_MARKER = rf"{_BULLET}?(?:(?:{boxes.BRACKETS}|(?P<sign>[☑☒✅✓✔☐□])\ufe0f?) *)?"
_STATES: dict[State, str] = {"done": "[x] ", "dropped": "[-] "}
_PREFIX = rf"(?:{'|'.join(PREFIXES)}|private) ?[:：]"
_GENERIC = (
    r"(?:(?:my|some|a few|random|quick|misc|other|today's) )*"
    r"(?:to[ -]?do'?s?|tasks?|notes?|brain ?dump|thoughts|things(?: to (?:do|remember))?|stuff|reminders?"
    r"|errands|ideas|inbox|misc|random|list|checklist|notes? to self|today|pendientes|tareas|notas|aufgaben"
    r"|notizen|à faire|tâches|tarefas"
    r"|待办(?:事项)?|笔记|やること(?:リスト)?|メモ)(?: list)?(?: (?:for )?today)?"
)
_TASK = (
    # A water bottle and a phone charger are things, though they start with verbs.
    r"(?!\w+ (?:chargers?|bottles?|cases?|cables?|brush(?:es)?|bags?|straps?|filters?|rollers?)$)"
    r"(?:call|ring|phone|e-?mail|text|message|ping|send|pay|buy|order|book|get|pick up|drop off"
    r"|take|bring|return"
    r"|renew|cancel|submit|file|finish|fix|check|ask|tell|remind|remember|reply|collect|post|print"
    r"|sign|review"
    r"|write|draft|make|do|go|meet|see|visit|follow up|chase|confirm|(?:re)?schedule|prep(?:are)?"
    r"|update|clean"
    r"|tidy|ship|give|start|plan|read|watch|try|wash|water|walk|feed|mow|move|change|replace|apply|register"
    r"|upload|share|look|find|research|sort|set up|back up|organi[sz]e|learn|sell|invite|thank|contact|talk"
    r"|build|paint|empty|charge|refill|transfer|(?:i |we )?(?:need|have|want) to|must|should|don't forget"
    r"|llamar|pagar|comprar|enviar|renovar|recoger|pedir|reservar|hacer|llevar|terminar|ligar|marcar|fazer"
    r"|appeler|rappeler|payer|acheter|envoyer|réserver|prendre|faire|finir|renouveler) \S"
    r"|.{3,60} (?:anrufen|kaufen|(?:be)?zahlen|abholen|abgeben|buchen|schicken|machen|kündigen|verlängern)\b"
    r"|[买交取给去订约还寄写]..|.{0,30}(?:打电话|预约|提交|记得|電話|予約|提出|[をに].{1,8}[うくすつむる]。?$)"
)
_IDEA = (
    r"(?:what if|maybe|idea|how about|i wonder|imagine|(?:we |you |i )?could|someone should|it would be"
    r"|wouldn't it|an? (?:\w+ )?(?:app|tool|site|game|service|podcast|book) (?:that|for|to|where|about)"
    r"|y si|et si|e se)\b"
)
_NEWS = (
    r"(?:met|saw|ran into|caught up with|talked to|working on|started|finished|spoke (?:to|with)|"
    r"(?:lunch|coffee|dinner) with) \w|(?:[\w'’]+ ){1,3}(?:mentioned"
    r"|said|says|told me"
    r"|wants|needs|likes|prefers|recommend(?:s|ed)|started|moved|joined|works|got|has an?|is \w+ing"
    r"|is allergic)\b"
    r"|\w+['’]s (?:birthday|\w+ing)\b"
)
_VERB = r"\b(?:is|are|was|were|has|have|will|can|could|should|would)\b|\?$"
_AMOUNT = r"[\d½¼¾]|an? (?:pinch|bag|box|can|tin|jar|bottle|bunch|pack|pair|dozen|loaf)\b"
_STEP = (
    r"(?:first(?:ly)?,|then|next,|finally|after that|afterwards|step \d|preheat|mix|stir|whisk|bake"
    r"|boil|simmer|chop"
    r"|fry|pour|knead|drain|serve|click|press|tap|select|unplug|unscrew)\b"
)
# Words that lean on the item before: a pronoun with nobody to stand for, or a joining word.
_LEANS = (
    r"(?:and|but|or|so|plus|still|instead|because|which|who|that|this (?:is|was)|these|those|there"
    r"|otherwise|however|though"
    r"|if (?:so|not)|ask (?:about|if|whether|for)|its?(?! would)|his|their|ella|él|elle|il(?! faut)"
    r"|er|sie|ela|ele)\b"
    r"|(?:(?-i:[A-Za-z][a-z]*) )?(?:(?:to|that|up|if|with) )?(?:he|she|they|him|her|them)\b"
    r"|\w+ it\b|[他她它彼]|それ"
)
_RUNS_ON = (
    r"(?:[,;:，、]|\s(?:the|a|an|and|or|but|of|to|for|with|that|which|is|are|was|will|would|should|could|my|our"
    r"|his|their|i|we|because|if|when|by|at|from))$"
)
_CODE = (
    r"```|~~~|[>|$] |#!|</?\w+>|(?:def|class|import|const|let|var|sudo|git|select) .*[(=*:/-]"
    r"|[\w.\[\]]+ ?[+:]?= ?\S|[\w.]+\(.*\)$|.*[{}]$|(?:dear|hi|hello) \w+,|(?:from|subject): "
)
_EMPTY_WORDS = (
    r"the|about|with|from|that|this|next|need|needs|wants|said|mentioned|today|tomorrow|\w+day|what"
)


@dataclass
class _Item:
    lines: list[str]
    marker: str  # its bullet, number or tick box
    state: State
    after_gap: bool

    @property
    def marked(self) -> bool:
        return bool(self.marker)

    @property
    def head(self) -> str:
        return self.lines[0].strip()[: LONGEST_UNMARKED + 1]

    @property
    def text(self) -> str:
        return _STATES.get(self.state, "") + "\n".join(self.lines).rstrip()


def split(text: str) -> list[str]:
    """Each separate thought, verbatim but for its bullet, or else `[text]`. A closed one keeps a box."""
    items = _items(text)
    if items and not items[0].marked and _is_generic(items[0].head):
        # Lines indented under the heading are the list itself.
        items = _items("\n".join(items[0].lines[1:])) + items[1:]
    if not 2 <= len(items) <= MOST_ITEMS:
        return [text]
    if len(items) > MOST_PLAIN_ITEMS and not all(map(_is_declared, items)):
        return [text]
    thoughts = _thoughts(items)
    return [item.text for item in thoughts] if len(thoughts) > 1 else [text]


def _items(text: str) -> list[_Item]:
    """The outermost lines, each with the lines that hang from it."""
    items: list[_Item] = []
    margin, gap = None, False
    for line in re.split(r"\r\n|[\r\n\x85\u2028\u2029]", text.lstrip("\ufeff")):
        body = line.lstrip()
        if not body:
            gap = True
            continue
        indent = len(line[: len(line) - len(body)].expandtabs(4))
        margin = indent if margin is None else min(margin, indent)
        if items and (indent > margin + 1 or URL.fullmatch(body.rstrip())):
            items[-1].lines += [""] * gap + [line]
        elif (marker := re.match(_MARKER, body)) and body[marker.end() :].strip():
            state = boxes.meaning(marker["mark"] or marker["sign"] or "")
            items.append(_Item([body[marker.end() :]], marker[0], state, gap))
        gap = False
        if len(items) > MOST_ITEMS + 1:
            break
    return items


def _thoughts(items: list[_Item]) -> list[_Item]:
    first = items[0]
    if any(_starts(_CODE, item) for item in items):
        return []
    # Splitting must never take the rest of a private drop out from under its prefix.
    private = [_starts("private ?[:：]", item) for item in items]
    if private[0] and not first.marked and not all(private):
        return []
    if first.marked:
        return _bullets(items)
    if _starts(_PREFIX, first):
        return _gathered(items, [not item.marked and _starts(_PREFIX, item) for item in items])
    if any(item.marked for item in items):
        return []  # a list under its own heading
    if _lines_apart(items):
        return items
    paragraphs = _gathered(items, [item.after_gap for item in items])
    return paragraphs if _lines_apart(paragraphs) else []


def _gathered(items: list[_Item], opens: list[bool]) -> list[_Item]:
    """Join each item that opens no thought to the one before it."""
    gathered: list[_Item] = []
    for item, opening in zip(items, opens, strict=True):
        if opening or not gathered:
            gathered.append(replace(item, lines=list(item.lines)))
        else:
            gathered[-1].lines += [""] * item.after_gap + [item.marker + item.lines[0], *item.lines[1:]]
    return gathered


def _bullets(items: list[_Item]) -> list[_Item]:
    """The bullets with their wrapped lines, if they stand apart."""
    items = _gathered(items, [item.marked or item.after_gap or not _is_lower(item) for item in items])
    if not all(item.marked for item in items):
        return []
    if all(_starts(_PREFIX, item) for item in items):
        return items
    if _one_piece(items):
        return []
    return items if 2 * sum(_is_note(item) or _is_sentence(item) for item in items) >= len(items) else []


def _lines_apart(items: list[_Item]) -> bool:
    """Without bullets, enough items must read as a task, an idea or news: a poem's lines do not."""
    if len(items) < 2 or _one_piece(items) or any(len(item.text) > LONGEST_UNMARKED for item in items):
        return False
    first, *rest = items
    if first.head.startswith("#") or not (_is_note(first) or _is_sentence(first)):
        return False  # a title
    if _wrapped(items) or all(_topics(first) & _topics(item) for item in rest):
        return False
    notes = sum(map(_is_note, items))
    if all(_is_note(item) or _is_sentence(item) for item in items) and len(items) > 2:
        return notes >= len(items) / 3
    return notes >= max(2, len(items) / 2)


def _one_piece(items: list[_Item]) -> bool:
    """Steps, shopping, or items that lean on each other."""
    steps = sum(_starts(_STEP, item) for item in items)
    leaning = sum(_starts(_LEANS, item) for item in items[1:])
    # Bullets say "separate" loudly enough to bear a stray pronoun.
    bearable = len(items) // 4 if items[0].marked else 0
    return steps + leaning > bearable or all(_starts(r"buy \S+(?: \S+)?$", item) for item in items)


def _wrapped(items: list[_Item]) -> bool:
    """Whether a sentence runs on over a line end."""
    if any(re.search(_RUNS_ON, item.text[-20:], re.IGNORECASE) for item in items[:-1]):
        return True
    pairs = [(item, following) for item, following in pairwise(items) if not following.after_gap]
    # Wrapping fills each line, give or take the raggedness of doing it by hand.
    width = max(len(item.lines[-1]) for item in items) - 10
    full = all(len(a.lines[-1]) + len(b.head.split()[0]) >= width for a, b in pairs)
    return full and any(_broken(*pair) for pair in pairs)


def _broken(item: _Item, following: _Item) -> bool:
    last = item.lines[-1].strip()
    if last.endswith(tuple(".!?。！？")):
        return False
    if _starts(f"{_PREFIX}|{_TASK}|{_IDEA}", following):
        return len(last) >= 60 and _is_lower(following) and not _is_lower(item)
    return len(last) >= (30 if _is_lower(following) else 50)


def _is_note(item: _Item) -> bool:
    if _starts(f"{_PREFIX}|(?:please |also )?(?:{_TASK})|{_IDEA}|{_NEWS}", item):
        return True
    # Only whether there is a date matters, so any day will do for today.
    due = find_due(item.head, datetime(2001, 1, 1), None)
    return due is not None and sum(end - start for start, end in due.spans) < len(item.head) - 2


def _is_sentence(item: _Item) -> bool:
    """Whether it is more than the name of a thing."""
    if _starts(_AMOUNT, item):
        return False
    head = re.sub(r"\([^()]*\)", "", item.head)
    if len(re.findall("[ぁ-ゖ一-鿿]", head)) >= 7:
        return True
    return len(head.split()) >= 5 or bool(re.search(_VERB, head, re.IGNORECASE))


def _is_declared(item: _Item) -> bool:
    return item.state != "open" or bool(re.search(r"[\[☐□]", item.marker)) or _starts(_PREFIX, item)


def _is_generic(heading: str) -> bool:
    # A bare "note:" is the prefix, and claims all that follows.
    words = heading.strip("#*_:：!. ")
    return heading.lower() != "note:" and bool(re.fullmatch(_GENERIC, words, re.IGNORECASE))


def _is_lower(item: _Item) -> bool:
    return item.head[:1].islower()


def _topics(item: _Item) -> set[str]:
    words = re.findall(r"\w+", item.text)
    verb = int(_starts(_TASK, item))
    named = {word.lower() for word in words[verb:] if len(word) > 3 or (len(word) == 3 and word.istitle())}
    return {word for word in named if not re.fullmatch(_EMPTY_WORDS, word)}


def _starts(pattern: str, item: _Item) -> bool:
    return bool(re.match(pattern, item.head, re.IGNORECASE))
