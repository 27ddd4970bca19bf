"""Whether two names can be one person's. Spelling that is merely alike never counts."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from brain2d.entry import Page
from brain2d.language.lexicon import fillers, has_cjk, listed, rows, split, stem

_HONORIFIC = re.compile("(?<=.)(?:さん|くん|君|ちゃん|様|さま|氏|先生|先輩|部長|課長|社長)$")
_ASIDE = re.compile(r"\([^()]*\)")


class Fit(IntEnum):
    NO = 0
    MAYBE = 1  # worth a question, and no more
    YES = 2


class Name(NamedTuple):
    title: str  # such as "dr" or "aunt", or empty
    parts: tuple[str, ...]

    @property
    def is_surname(self) -> bool:
        """As in "Mrs Patel", and not in "Aunt Carol" or "Coach Dave"."""
        formal = self.title and self.title not in listed("names", "family title")
        return bool(formal) and len(self.parts) == 1 and self.parts[0] not in _plain_given()

    @property
    def gender(self) -> str | None:
        for gender in ("female", "male"):
            if self.title in listed("names", f"{gender} title"):
                return gender
        if self.parts and not self.is_surname:
            return next((g for g in ("female", "male") if self.parts[0] in listed("names", g)), None)
        return None


def forms(page: Page) -> tuple[str, ...]:
    return (page.name, *page.aliases)


def names_of(page: Page) -> list[Name]:
    return [parse(form) for form in forms(page)]


def _plain_given() -> frozenset[str]:
    return listed("names", "female", "male", "either")


def titles() -> frozenset[str]:
    return listed("names", "title", "female title", "male title", "family title")


def parse(name: str) -> Name:
    bare = _ASIDE.sub(" ", name[:200])
    if has_cjk(bare):
        return Name("", (_HONORIFIC.sub("", "".join(word.key for word in split(bare))),))
    keys = [word.key for word in split(bare)]
    title = ""
    while len(keys) > 1 and keys[0] in titles():
        title = _usual(keys.pop(0))
    return Name(title, (_usual(keys[0]),) if len(keys) == 1 else tuple(keys))


def _usual(key: str, kind: str = "family") -> str:
    return next((row[0] for row in rows("same")[kind] if key in row), key)


def other_forms(name: Name) -> list[str]:
    """Words to look a name up by: its own, and "Mom" for "Mum" or "Elizabeth" for "Liz"."""
    groups = rows("same")["family"] + rows("same")["nickname"]
    return [*name.parts, *(word for row in groups if name.parts[:1] and name.parts[0] in row for word in row)]


def fit(name: Name, spellings: Iterable[str]) -> Fit:
    """How a name from a note fits the person who is known by all of `spellings`."""
    known = [form for form in map(parse, spellings) if form.parts]
    if not name.parts or not known:
        return Fit.NO
    if name in known:
        return Fit.YES
    if len(name.parts) > 1 or has_cjk(name.parts[0]):
        known = _fullest(known)
    if name.title and any(_opposed(name, form) for form in known if form.title):
        return Fit.NO
    return max(_fit(name, form) for form in known)


def _fullest(known: list[Name]) -> list[Name]:
    """Once "Priya" is known to be Priya Raman, the short form no longer vouches for Priya Shah."""
    full = [
        each for each in known if len(each.parts) > 1 or (has_cjk(each.parts[0]) and len(each.parts[0]) > 3)
    ]
    return [each for each in full if len(each.parts[-1]) > 1] or full or known


def _opposed(one: Name, other: Name) -> bool:
    return {one.gender, other.gender} == {"female", "male"}


def _fit(name: Name, form: Name) -> Fit:
    short, long = sorted((name, form), key=lambda each: (len(each.parts), len(each.parts[0])))
    if (name.title or form.title) and _opposed(name, form):
        return Fit.NO
    if has_cjk(long.parts[0]):
        # 田中 is short for 田中太郎, but 王芳 is not for 王芳芳.
        whole, part = long.parts[0], short.parts[0]
        within = whole.startswith(part) and len(part) > 1 and len(whole) > max(3, len(part) + 1)
        return Fit.YES if whole == part or within else Fit.NO
    return min(_fit_parts(name, short, long), _fit_titles(name, form))


def _fit_titles(name: Name, form: Name) -> Fit:
    """The best fit that their titles allow."""
    family = listed("names", "family title")
    if not name.title or name.title == form.title:
        return Fit.YES
    if form.title:
        if {name.title, form.title} <= family:
            return Fit.NO
        in_full = len(name.parts) > 1 and len(form.parts) > 1
        return Fit.YES if in_full or {name.title, form.title} == {"dr", "prof"} else Fit.MAYBE
    # A page that is just "Carol" may be anybody's, and "Aunt Carol" is somebody in particular.
    doubt = name.parts == form.parts[:1] and (name.title in family or len(form.parts) > 1)
    return Fit.MAYBE if doubt else Fit.YES


def _fit_parts(name: Name, short: Name, long: Name) -> Fit:
    if "-".join(short.parts) == "-".join(long.parts):
        return Fit.YES
    if short.parts == (long.title,) or long.parts == (short.title,):  # "Grandma" and "Grandma Rose"
        return Fit.YES
    suffixes = [set(each.parts) & listed("names", "suffix") for each in (short, long)]
    if len(short.parts) > 1 and suffixes[0] != suffixes[1]:
        return Fit.NO
    if len(short.parts) == 2 and short.parts == long.parts[::-1]:  # Zhang Wei may sign as Wei Zhang
        return Fit.MAYBE
    first, *rest = short.parts
    if not rest and first in long.parts[1:]:
        if short.title and short.title not in listed("names", "family title"):
            # "Dr Patel" finds Anita Patel, but any Patel could be a relative of the doctor's.
            return Fit.YES if short is name or long.title == short.title else Fit.MAYBE
        return Fit.NO if first in _plain_given() else Fit.YES if short is name else Fit.MAYBE
    later = iter(long.parts[1:])
    agree = all(any(_same_or_initial(part, other) for other in later) for part in rest)
    return _fit_first_names(short, long) if agree else Fit.NO


def _fit_first_names(short: Name, long: Name) -> Fit:
    first, *rest = short.parts
    if first == long.parts[0]:
        # The "Lin" of "Dr Lin" is probably a surname, and that of "Lin Wei" may not be.
        formal = short.title not in ("", "coach", long.title, *listed("names", "family title"))
        return Fit.MAYBE if formal and not rest else Fit.YES
    if is_nickname(short, long):  # sure only with the whole surname
        return Fit.YES if rest and rest[-1] == long.parts[-1] and len(rest[-1]) > 1 else Fit.MAYBE
    return Fit.MAYBE if rest and _same_or_initial(first, long.parts[0]) else Fit.NO


def is_nickname(one: Name, other: Name) -> bool:
    pair = {*one.parts[:1], *other.parts[:1]}
    return len(pair) == 2 and any(pair <= set(row) and row[0] in pair for row in rows("same")["nickname"])


def is_fuller(name: Name, form: Name) -> bool:
    """Whether a name adds a surname, an initial or a title to a bare "Sarah" or "Grandma"."""
    if form.title or len(form.parts) != 1:
        return False
    longer = has_cjk(form.parts[0]) and len(name.parts[0]) > len(form.parts[0])
    return bool(name.title) or len(name.parts) > 1 or longer


def _same_or_initial(one: str, other: str) -> bool:
    return one == other or one == other[0] or other == one[0]


def clues(description: str) -> set[str]:
    """The words of "my neighbour" or "from accounting" that tell one Sarah from another."""
    words = split(description[:300])
    small = fillers(words) | {"new", "old", "met", "works"} | listed("kin", "someone")
    return {stem(_usual(w.key, "role")).replace("our", "or") for w in words if w.key not in small}


def circles(description: str) -> set[str]:
    keys = {word.key for word in split(description[:300])}
    return {circle for circle in rows("kin") if circle != "someone" and keys & listed("kin", circle)}


def contradicts(context: str, about: str) -> bool:
    """Whether two descriptions, such as "sister" and "from accounting", seem to be of two people."""
    if clues(context) & clues(about):
        return False
    ours, theirs = circles(context), circles(about)
    if not ours or not theirs:
        return False
    # Nobody is both a sister and a niece, or a dentist and a plumber; a colleague can be in sales.
    return not ours & theirs or ours | theirs in ({"family"}, {"service"})
