"""The links in a note, and where they lead, as Obsidian finds them."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from brain2d.markdown import frontmatter

_FENCE = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++(?=`))?(`{3,}+(?![^`]*`)|~{3,}+)(.*)")
_LIST_ITEM = re.compile(r"[ \t]*+(?:[-*+]|\d{1,9}[.)])[ \t]")
_ESCAPE_OR_TICKS = re.compile(r"\\.|`+")
_HIDDEN = (("%%", "%%"), ("<!--", "-->"), ("$$", "$$"))
_LINK = re.compile(
    r"\\.|(?P<embed>!)?(?:\[\[(?P<wiki>[^\[\]\n]{1,600}+)\]\]"
    r"|\[(?P<shown>(?:[^\[\]\n\\]|\\.){0,400}+)\]\([ \t]*+"
    r"(?:<(?P<angled>[^<>\n]{1,600}+)>|(?P<bare>(?:[^\s()]|\([^\s()]{0,100}+\)){1,600}+))"
    r"(?:[ \t]++\"[^\"\n]{0,200}+\")?[ \t]*+\))"
)
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.")
_HEADING = re.compile(r"^[ >]*+#{1,6}[ \t]++(.*)|^([^\n]++)\n(?:=++|-++)[ \t\r]*+$", re.MULTILINE)
_BLOCK_ID = re.compile(r"(?<![^\s\]])\^([A-Za-z0-9-]++)")


@dataclass(frozen=True, slots=True)
class Link:
    start: int
    end: int
    target: str  # empty for the note itself
    anchor: str = ""  # what follows `#`: a heading, or `^` and a block id
    shown: str | None = None
    embed: bool = False
    wiki: bool = True


def without_code(text: str) -> str:
    """The text with its code blanked out, every other character in its place.

    A fence that is left open is no fence: a stray one must not hide the rest of a page.
    """
    lines = text.split("\n")
    fence, opened_at = "", 0
    for number, line in enumerate(lines):
        found = _FENCE.match(line)
        if found and not fence:
            fence, opened_at = found[1], number
        elif found and found[1].startswith(fence) and not found[2].strip():
            lines[opened_at : number + 1] = (" " * len(inside) for inside in lines[opened_at : number + 1])
            fence = ""
    return "\n".join(_without_spans(line) if "`" in line else line for line in lines)


def _without_spans(line: str) -> str:
    closers: dict[int, list[int]] = defaultdict(list)
    for run in reversed(list(re.finditer("`+", line))):
        closers[len(run[0])].append(run.end())
    kept, at, done = [], 0, 0
    while found := _ESCAPE_OR_TICKS.search(line, at):
        at = found.end()
        ends = closers[len(found[0])] if found[0][0] == "`" else []
        while ends and ends[-1] <= at:
            ends.pop()
        if ends:
            at = ends.pop()
            kept += [line[done : found.start()], " " * (at - found.start())]
            done = at
    return "".join(kept) + line[done:]


def shown_only(text: str) -> str:
    """`without_code`, and without indented code, comments and formulas too."""
    lines = without_code(text).split("\n")
    start = text.count("\n", 0, len(text) - len(frontmatter.split(text)[1]))
    in_list, may_open = False, True
    for number, written in enumerate(text.split("\n")[start:], start):
        if not written.strip():
            may_open = True
        elif written.startswith(("    ", "\t")):
            if may_open and not in_list:
                lines[number] = " " * len(written)
        else:
            in_list = bool(_LIST_ITEM.match(written)) or (in_list and (written[0] == " " or not may_open))
            may_open = written[0] == "#"
    text = "\n".join(lines)
    for opening, closing in _HIDDEN:
        kept, done = [], 0
        while (begin := text.find(opening, done)) >= 0:
            if text[begin - 1 : begin] == "\\":
                end, part = begin + 1, text[begin]
            elif (end := text.find(closing, begin + len(opening)) + len(closing)) > begin + len(opening):
                part = re.sub(r"[^\n]", " ", text[begin:end])
            else:
                break
            kept += [text[done:begin], part]
            done = end
        text = "".join(kept) + text[done:]
    return text


def links(text: str) -> Iterator[Link]:
    """The links and embeds that point into the vault."""
    if "[[" not in text and "](" not in text:
        return
    for found in _LINK.finditer(shown_only(text)):
        if found["wiki"]:
            # From the text itself, as what is shown may be code. In a table the bar is escaped.
            written, bar, shown = text[slice(*found.span("wiki"))].partition("|")
            target, _, anchor = written.removesuffix("\\").partition("#")
            yield Link(
                *found.span(), target.strip(), anchor.strip(), shown if bar else None, bool(found["embed"])
            )
        elif (address := found["angled"] or found["bare"]) and not _ELSEWHERE.match(address):
            target, _, anchor = map(unquote, address.partition("#"))
            shown = text[slice(*found.span("shown"))]
            yield Link(*found.span(), target, anchor, shown, bool(found["embed"]), wiki=False)


def anchors(text: str) -> set[str]:
    """The headings and block ids of a note, spelt for `has_anchor`."""
    body = frontmatter.split(text)[1]
    visible = without_code(body)
    headings = (body[slice(*found.span(found.lastindex or 0))] for found in _HEADING.finditer(visible))
    return {*map(_heading, headings), *(f"^{name.lower()}" for name in _BLOCK_ID.findall(visible))}


def has_anchor(known: set[str], anchor: str) -> bool:
    if anchor.startswith("^"):
        return anchor.lower() in known
    return all(_heading(part) in known for part in anchor.split("#") if part.strip())


def _heading(text: str) -> str:
    # Only letters and digits count, which also lets `#next-steps` reach "Next steps".
    return "".join(filter(str.isalnum, _folded(text)))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


class Resolver:
    """Knows every visible file, by its path from the vault's root."""

    def __init__(self, paths: Iterable[str], aliases: Mapping[str, Iterable[str]] | None = None) -> None:
        self._paths: dict[str, str] = {}
        self._endings: dict[str, str] = {}
        for path in sorted(paths, key=lambda path: (path.count("/"), path)):
            parts = _folded(path).split("/")
            self._paths.setdefault("/".join(parts), path)
            for start in range(1, len(parts)):
                self._endings.setdefault("/".join(parts[start:]), path)
        self._aliases = {_folded(name): path for path, names in (aliases or {}).items() for name in names}

    def resolve(self, target: str, source: str) -> str | None:
        """The file that a link in `source` opens: by its path, from beside `source`, by name, or by alias."""
        if not target:
            return source
        wanted, beside = _folded(target), posixpath.dirname(_folded(source))
        for name in (f"{wanted}.md", wanted):
            near = self._paths.get(posixpath.normpath(posixpath.join(beside, name)))
            if name.startswith(("./", "../")):
                found = near
            elif name.startswith("/"):
                found = self._paths.get(name[1:])
            else:
                found = self._paths.get(name) or near or self._endings.get(name)
            if found:
                return found
        return self._aliases.get(wanted)
