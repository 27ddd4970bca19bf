"""Whether a lingering drop that is saved again is the same note, or a new one under the same name."""

import difflib
import re
from collections.abc import Sequence
from datetime import datetime

from brain2d.language import lists, slips
from brain2d.language.terms import CJK, fold
from brain2d.triage import prefixes
from brain2d.vault.plans import Version

_KEPT_WHOLE = 500  # characters; of a longer text, a version keeps only the part that changed
_MOST_COMPARED = 2000  # words between the first change and the last
_DRAFT = 40  # words, from which a note that is being typed may have a tenth of them changed

_TOKEN = re.compile(
    rf"\n|\w{{1,8}}://\S+|[{CJK}]|\d+(?:[.,:/-]\d+)*|[^\W\d_{CJK}]{{1,60}}(?:'[^\W\d_]+)?|[^\x00-\x7f\s]|[$%+]"
)
_UNSPOKEN = str.maketrans("’‘", "''", "“”„«»–—…。、\ufeff")
_ARTICLES = frozenset(("a", "an", "the"))
_NEGATION = re.compile(
    r"not?|never|nobody|nothing|neither|without|cannot|cancel(led)?|\w+n't|(do|does|did|is|ca|wo)nt"
    r"|nicht|nie|kein\w*|ohne|ne|pas|jamais|sans|nunca|sin|nao|sem|не|нет|[不别別没沒勿]"
)
_STAMP = re.compile(r"(?im)^(?:date[ _-]?)?(?:last[ _-]?)?(?:updated|modified)\w*:.*\n?")


def is_revision(old: str, new: str, *, being_typed: bool) -> bool:
    """Only if it plainly is one: words were added, or slips put right. In doubt it is a new capture.

    While a note is being typed and has not been filed, its end may change too.
    """
    before, after = _tokens(old), _tokens(new)
    changes = _changes(before, after)
    if changes is None:
        return False
    count = len(before) - before.count("\n")
    if being_typed and count >= _DRAFT and sum(stop - start for start, stop, _ in changes) * 10 <= count:
        return True
    inserted = 0
    for change in changes:
        if (words := _inserted(before, *change, being_typed)) is None:
            return False
        inserted += words
    # More than that, and the old words may be there by chance: "call Tom", "call Anna about Tom".
    return being_typed or inserted <= max(1, count // 2)


def _inserted(before: list[str], start: int, stop: int, added: list[str], being_typed: bool) -> int | None:
    """How many words one change puts among the old ones. None if it alters what they say."""
    lost, at_end = before[start:stop], stop == len(before)
    if being_typed and at_end and _is_unfinished(lost, added, before[:start]):
        return 0
    if at_end and len(lost) == 1 and added and slips.is_cut_short(lost[0], added[0]):
        return 0
    extra = _beyond_slips(lost, added, being_typed)
    if extra is None:
        return None
    if not lost and _are_lines(before, start, added):
        return 0
    if any(map(_NEGATION.fullmatch, extra[:1] if at_end else extra)) and not being_typed:
        return None
    return 0 if at_end else len(extra)


def keeps_keys(old: str, new: str, *, being_typed: bool) -> bool:
    """The same for a drop's frontmatter, where an editor moves a date on with each save."""
    return is_revision(_STAMP.sub("", old), _STAMP.sub("", new), being_typed=being_typed)


def added_thought(old: str, new: str) -> str | None:
    """The lines that a note has grown by, if they have nothing to do with those before."""
    if not new.startswith(f"{old}\n"):
        return None
    added = new[len(old) :].strip()
    # A prefix would claim every line under it.
    thoughts = lists.split(prefixes.parse(old).text + new[len(old) :])
    return added if added.partition("\n")[0] in (text.partition("\n")[0] for text in thoughts[1:]) else None


def _tokens(text: str) -> list[str]:
    """Words, numbers, signs and line ends. Case, accents and punctuation change no meaning."""
    return _TOKEN.findall(fold(text.strip()).translate(_UNSPOKEN))


def _changes(before: list[str], after: list[str]) -> list[tuple[int, int, list[str]]] | None:
    """Each stretch of `before` that changed, and what stands there now. None if there is too much."""
    head = _shared_start(before, after)
    tail = _shared_start(before[head:][::-1], after[head:][::-1])
    old, new = before[head : len(before) - tail], after[head : len(after) - tail]
    if old and new and max(len(old), len(new)) > _MOST_COMPARED:
        return None
    steps = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(head + a, head + b, new[c:d]) for step, a, b, c, d in steps if step != "equal"]


def _is_unfinished(lost: list[str], added: list[str], kept: list[str]) -> bool:
    """Whether the end of a note was rubbed out, or its last word was only begun."""
    if not added:
        return len(lost) <= len(kept)
    if len(lost) != 1:
        return False
    is_begun = any(word.startswith(lost[0]) or lost[0].startswith(word) for word in added[:1])
    return is_begun or (len(lost[0]) < 3 and lost[0].isalpha() and lost[0].isascii())


def _beyond_slips(lost: list[str], added: list[str], being_typed: bool) -> list[str] | None:
    """The words that are new, if each lost one was a slip for one of the others. Otherwise None."""
    old, new = (re.sub("['\n]", "", "".join(words)) for words in (lost, added))
    if old == new and old.isalpha():  # only a space or an apostrophe
        return []
    lost, added = ([word for word in words if word not in {"\n", *_ARTICLES}] for words in (lost, added))
    for word in lost:
        fixes = (
            new for new in (*added[:50], *_ARTICLES) if slips.is_slip(word, new, being_typed=being_typed)
        )
        if (fix := next(fixes, None)) is None:
            return None
        if fix in added:
            added.remove(fix)
    return added


def _are_lines(before: list[str], at: int, added: list[str]) -> bool:
    """Whether whole lines were added, which leave the others' meaning alone."""
    opens, closes = at == 0 or before[at - 1] == "\n", at == len(before) or before[at] == "\n"
    return (opens and added[-1] == "\n") or (closes and added[0] == "\n")


def version(old: str, new: str, now: datetime) -> Version:
    if len(old) <= _KEPT_WHOLE:
        return Version(replaced_at=now, text=old)
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    return Version(replaced_at=now, text=old[head : len(old) - tail], head=head, tail=tail)


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def with_lines_of(text: str, other: str, earlier: list[Version]) -> str:
    """`text`, with whatever a copy of its record adds. A line that the copy extends is replaced."""
    lines = text.splitlines()
    known = "\n".join([text, *(version.text for version in earlier)])
    for line in other.splitlines():
        if line.strip() not in known:
            extended = [n for n, ours in enumerate(lines) if ours.strip() and ours.strip() in line]
            if extended and lines[extended[0]] not in other.splitlines():
                lines[extended[0]] = line
            else:
                lines.append(line)
    return text if lines == text.splitlines() else "\n".join(lines)
