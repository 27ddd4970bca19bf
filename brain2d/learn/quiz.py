"""Questions without an LLM: a page's sentence with a gap in it, or with one thing in it changed."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from brain2d.language.extracts import topics
from brain2d.learn import gaps
from brain2d.learn.gaps import Gap
from brain2d.learn.material import Material
from brain2d.learn.questions import TRUE_OR_FALSE, Question

BLANK = "_____"
_WRONG = 3
_SHORT = 3  # sentences
_CLUES = 2  # words that must be left to say what a question is about
# A changed word makes a sentence false only if the sentence does not hedge, deny or give examples.
_OPEN = re.compile(
    r"(?i)\b(?:not|no|never|without|if|unless|may|might|could|maybe|such as|e\.g|for example|including|like"
    r"|or|etc|at least|at most|up to|over|under|(?:more|less|fewer) than)\b|n['’]t\b"
)
_SURE = ("number", "listed", "opposite")  # kinds whose wrong answers are wrong for certain
_BORROWED = ("name", "term", "meaning", "ending")  # kinds whose wrong answers come from other sentences
_ORDER = {"term": 1, "name": 2, "person": 2, "ending": 3}
_JOIN = "(?:,| and| or|, and) "
_ARTICLE = re.compile(r"\b[Aa]n? $")


def compose(
    pages: Sequence[Material], pool: Sequence[Material], most: int, chance: random.Random
) -> list[Question]:
    """The pages take turns. `pool` has more pages to draw wrong answers from."""
    maker = _Maker([*pages, *pool], chance)
    rounds = zip_longest(*(maker.questions(page) for page in pages))
    return list(islice((question for turn in rounds for question in turn if question), most))


def can_ask(page: Material) -> bool:
    return bool(compose([page], [], 1, random.Random(0)))


class _Maker:
    def __init__(self, pages: Sequence[Material], chance: random.Random) -> None:
        self._chance = chance
        self._pages = pages
        self._gaps: dict[str, list[Gap]] = {}
        self._made = chance.randrange(3)

    def questions(self, page: Material) -> Iterator[Question]:
        """One for each sentence at most, as its reason gives the whole sentence away."""
        # Key sentences lead, but loosely, so that a page met again is asked about differently.
        place = {fact: at + self._chance.uniform(0, 6) for at, fact in enumerate(page.facts)}
        slight = {fact: self._is_slight(fact, page) for fact in page.facts}
        answers: set[str] = set()
        for fact in sorted(page.facts, key=lambda fact: (slight[fact], place[fact])):
            usable = self._usable(fact, page, answers)
            several = [(gap, wrong) for gap, wrong in usable if len(wrong) >= 2]
            sure = [pair for pair in usable if pair[0].kind in _SURE]
            if sure and not _OPEN.search(fact) and (self._made % 3 == 2 or not several):
                gap, wrong = sure[0]
                if gap.kind == "number":  # a near miss would be a trick
                    wrong.sort(key=lambda other: -abs(gaps.value(other) - gaps.value(gap.text)))
                yield self._true_or_false(page, fact, gap, wrong[0])
            elif several:
                gap, wrong = several[0]
                yield self._choice(page, fact, gap, wrong)
            else:
                continue
            answers.add(gap.text)

    def _usable(self, fact: str, page: Material, used: set[str]) -> list[tuple[Gap, list[str]]]:
        """A sentence's gaps with their wrong answers, the best to ask for first."""
        usable = [
            (gap, wrong)
            for gap in self._found(fact)
            if gap.text not in used
            and _is_telling(gap, fact, page)
            and _is_fair(gap, fact, page)
            and (wrong := self._wrong(gap, fact, page))
        ]
        self._chance.shuffle(usable)
        return sorted(
            usable, key=lambda pair: (self._is_everywhere(pair[0], page), _ORDER.get(pair[0].kind, 0))
        )

    def _found(self, fact: str) -> list[Gap]:
        if fact not in self._gaps:
            self._gaps[fact] = gaps.find(fact)
        return self._gaps[fact]

    def _is_slight(self, fact: str, page: Material) -> bool:
        """It is asked about last: it leans on the sentence before, or has nothing much to ask for."""
        weak = (gap.kind == "ending" or self._is_everywhere(gap, page) for gap in self._found(fact))
        return fact.startswith(("He ", "She ", "They ", "It ")) or all(weak)

    def _is_everywhere(self, gap: Gap, page: Material) -> bool:
        """In a vault about Python, "Python" is the answer that needs no reading."""
        if gap.kind not in ("listed", "name"):
            return False
        others = [other for other in self._pages if other is not page]
        return len(others) >= 6 and 2 * sum(gap.text in other.text for other in others) >= len(others)

    def _wrong(self, gap: Gap, fact: str, page: Material) -> list[str]:
        """Of the gap's kind, and none that the page could be read as saying too."""
        offered = gaps.others(gap, fact, self._chance)
        if gap.kind not in _SURE:  # people whom the owner knows come before strangers
            offered = self._alike(gap, fact, page) + offered
        if gap.kind == "number":  # a number elsewhere on the page counts something else
            kept = [other for other in offered if not _says(fact, other)]
        elif gap.kind in ("term", "meaning", "ending"):
            kept, used = [], topics(f"{fact} {page.title}")
            for other in offered:
                if (words := topics(other)) and len(words & used) <= (gap.kind == "meaning"):
                    kept.append(other)
                    used |= words
        else:
            kept = [other for other in offered if not _says(f"{page.title} {page.text}", other)]
        kept = [other for other in dict.fromkeys(kept) if other != gap.text]
        return kept[:_WRONG] if len(kept) >= 2 or gap.kind not in _BORROWED else []

    def _alike(self, gap: Gap, fact: str, page: Material) -> list[str]:
        """From the page itself, then from pages with its tags, but not from a sentence like this one."""
        about = topics(fact)
        ranked = [
            (
                (
                    other is not page,
                    not set(other.tags) & set(page.tags),
                    abs(len(found.text) - len(gap.text)),
                ),
                found.text,
            )
            for other in self._pages
            for sentence in other.facts
            for found in self._found(sentence)
            if (found.kind, found.form) == (gap.kind, gap.form)
            and _is_telling(found, sentence, other)
            and (" " in found.text) == (" " in gap.text)
            and len(topics(sentence) & about) < (2 if gap.kind == "person" else 3)
            and not (other is page and gap.kind == "meaning")  # a page may define its subject twice
        ]
        return [text for _, text in sorted(ranked)[:30]]

    def _choice(self, page: Material, fact: str, gap: Gap, wrong: list[str]) -> Question:
        before, options = fact[: gap.start], [gap.text, *wrong]
        self._chance.shuffle(options)
        if gap.kind == "number":
            options.sort(key=gaps.value)
        answer = options.index(gap.text)
        if (article := _ARTICLE.search(before)) and len({_article(option) for option in options}) > 1:
            before = f"{before[: article.start()]}a(n) "  # or the article would tell
        text = f"{_opening(page, fact)}{before}{BLANK}{fact[gap.end :]}"
        return self._question(page, text, options, answer, f"The page says: “{fact}”")

    def _true_or_false(self, page: Material, fact: str, gap: Gap, wrong: str) -> Question:
        shown, reason = fact, "The page says just that."
        if false := self._chance.random() < 0.5:
            before = fact[: gap.start]
            if article := _ARTICLE.search(before):
                before = f"{before[: article.start() + 1]}{_article(wrong)[1:]} "
            shown = f"{before}{wrong}{fact[gap.end :]}"
            reason = f"It is {gap.text}, not {wrong}. The page says: “{fact}”"
        text = f"True or false? {_opening(page, fact)}{shown}"
        return self._question(page, text, TRUE_OR_FALSE, int(false), reason)

    def _question(self, page: Material, text: str, options: list[str], answer: int, reason: str) -> Question:
        self._made += 1
        return Question(
            file=page.path, page_id=page.id, text=text, options=options, answer=answer, reason=reason
        )


def _is_telling(gap: Gap, fact: str, page: Material) -> bool:
    """A term that a page uses once is wording, not a concept. A name of no known kind has no like."""
    if gap.kind == "term":
        uses = page.text.lower().count
        return uses(gap.text.removesuffix("s")) > 1 or (" " in gap.text and uses(gap.text.split()[-1]) > 2)
    if gap.kind == "meaning":  # of what the page is about, and not of any passing thing
        return bool(topics(fact[: gap.start]) & topics(page.title))
    if gap.kind == "ending":  # the whole point of a short note, and mere wording in a long one
        return len(page.facts) <= _SHORT
    return not gap.form.startswith("unknown")


def _is_fair(gap: Gap, fact: str, page: Material) -> bool:
    """The rest says what is asked, and neither it nor the title gives the answer away."""
    before, after = fact[: gap.start], fact[gap.end :]
    shown = f"{_opening(page, fact)}{before} {after}"
    if _says(shown, gap.text) or (gap.kind != "number" and topics(gap.text) & topics(shown)):
        return False
    if gap.kind in ("listed", "name") and gap.text.lower() in shown.lower():  # "TOML" in "tomlkit"
        return False
    clues = len(topics(f"{before} {after}"))
    return clues >= (1 if gap.kind == "meaning" else _CLUES) and not _is_one_of_many(gap, before, after)


def _is_one_of_many(gap: Gap, before: str, after: str) -> bool:
    """In a list or among examples, another thing of the kind might be just as true."""
    if gap.kind not in ("name", "term", "listed"):
        return False
    if re.search(r"(?i)\b(?:such as|e\.g\.|for example|including|like)\W", before):
        return True
    if gap.kind == "term":
        return after.startswith((",", " and ", " or "))
    beside = re.match(rf"{_JOIN}[a-z]*[A-Z]", after) or re.search(rf"[\w,] [a-z]*[A-Z]\w+{_JOIN}$", before)
    return not gap.text.islower() and beside is not None


def _opening(page: Material, fact: str) -> str:
    """Where the sentence is from, unless the title is only the sentence again or is in it."""
    title = topics(page.title)
    return "" if len(title - topics(fact)) <= len(title) // 4 else f"From “{page.title}”: "


def _says(text: str, words: str) -> bool:
    return re.search(rf"(?i)(?<![a-z\d]){re.escape(words)}(?![a-z\d])", text) is not None


def _article(words: str) -> str:
    return "an" if re.match(r"(?i)(?!uni|us[eu]|eu|one)[aeiou]|hour|8|1[18]\b", words) else "a"
