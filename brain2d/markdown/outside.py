"""Outside text, rewritten so that it stays text in Obsidian and in a terminal.

Markdown readers disagree about odd input, so none is passed on: each line is written afresh from a few forms
that they all read alike, and whatever else could be markup is escaped. Only code stays unescaped, which is
why a fence always stands at the margin, and a code span never crosses a line or a table cell.
"""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from brain2d.markdown.blocks import BULLET
from brain2d.text import printable

# Plugins read code, and the raw file, without regard for a backslash. This invisible mark breaks their signs.
_BREAK = "\u2060"
_TEMPLATE = re.compile(r"(<|&lt;)(?=\\?%)", re.IGNORECASE)
_QUERY = re.compile(r"\s*+(?:\$?=|(?:INPUT|VIEW|BUTTON)\[|button-|dice\S{0,5}:)")
_BOX = re.compile(r"((?:[-*+]|\d[.)])[ \t]++\[)(?=.\])")
_SEQUENCE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]|\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|[\ufeff\U000e0000-\U000e007f]"
)
_WARNING_SIGN = re.compile(r"⚠\ufe0f?(?=[\W_]{0,8}heads[\W_]{0,3}up)", re.IGNORECASE)

_DEEPEST = 6
_LINE = re.compile(rf"(?P<quotes>(?: {{0,3}}> ?)*+)(?P<indent> *+)(?P<marker>{BULLET} ++(?=\S))?")
_FENCE = re.compile(r"`{3,}+(?=[^`]*$)|~{3,}")
_HEADING = re.compile(r"(#{1,6}) +(?=\S)")
_RULE = re.compile(r"([-=*_])(?: *+\1){2,}+")
_TABLE_RULE = re.compile(r"(?=.*-)[-|:\s]+")
_STRUCTURE = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[>#=]|~~~|[-+*](?:\s|$)|[-*_\s]+$))")

_ESCAPED = r"\\[!-/:-@\[-`{-~]"
_CODE = r"(?<!`)(?P<ticks>`{1,3}+)(?!`)(?P<code>.{1,500}?)(?<!`)(?P=ticks)(?!`)"
_LABEL = r"\[(?P<label>(?:[^\[\]\\]|\\.|\[[^\[\]\\]{0,200}+\]){0,400}+)\]"
_TARGET = r"\(<?(?P<url>(?:[^\s()<>]|\([^\s()<>]*+\))*+)>?(?: +\"[^\"]{0,300}+\")?\)"
_IN_ADDRESS = r"[^\s<>`\[\]()|\\\"\u3000-\u303f\uff00-\uffef]"
_ADDRESS = rf"(?i:https?)://(?=\w)(?:{_IN_ADDRESS}|\({_IN_ADDRESS}*+\))+"
_WEB = re.compile(r"https?://\w", re.IGNORECASE | re.ASCII)
_TIDY = re.compile(rf"{_ESCAPED}|{_CODE}|(?P<image>!)?{_LABEL}{_TARGET}|(?P<gap><br ?/?>)")
_SIGN = (
    r"(?P<sign>[\[`^]|<(?! )|!(?=\[)|(?<!&)#(?=\S)|&(?=#)|(?<=&)#|(?<=%)%|\$(?!\d)|:(?=//)"
    r"|(?<=[wW]{3})\.|(?<=mailto):|\\(?=[hH]|$))"
)
_INLINE = re.compile(
    rf"{_ESCAPED}|{_CODE}|{_LABEL}{_TARGET}|<(?P<auto>{_ADDRESS})>|(?P<bare>{_ADDRESS})(?<![.,;:!?*_'~])|{_SIGN}"
)
_IN_LABEL = re.compile(rf"{_ESCAPED}|{_CODE}|{_SIGN}|(?P<edge>[\]|])")

Row = tuple[str, str]  # a safe prefix, and text that is yet to be escaped
Items = list[tuple[int, int]]  # where the text of each open list item starts: as given, and as written


def defused(markdown: str) -> str:
    """Markdown that reads as it did, and can neither act nor change the page that it stands on."""
    parts: list[str] = []
    for block in _blocks(_cleaned(markdown).split("\n")):
        if isinstance(block, str):
            parts.append(block)
        else:
            parts += ("\n".join(_written(list(rows))) for full, rows in groupby(block, any) if full)
    return _without_templates("\n\n".join(filter(None, parts)))


def line(text: str) -> str:
    """The same for one line, which may stand alone or follow a list marker."""
    tidy = _tidied(" ".join(_cleaned(text).split())).strip()
    return _without_templates(_unstructured(_inline(tidy, in_table=True)))


def _cleaned(text: str) -> str:
    return _WARNING_SIGN.sub("(!)", printable(_SEQUENCE.sub("", text)))


def _without_templates(text: str) -> str:
    return _TEMPLATE.sub(rf"\1{_BREAK}", text)


def _parts(raw: str) -> tuple[int, int, str, str]:
    """A line's depth of quotation, indent, list marker and text."""
    spread = raw.expandtabs(4)
    found = _LINE.match(spread)
    assert found
    marker, body = found["marker"] or "", spread[found.end() :].strip()
    if _RULE.fullmatch(marker + body):
        marker, body = "", marker + body
    return found["quotes"].count(">"), len(found["indent"]), marker, body


def _blocks(lines: list[str]) -> Iterator[str | list[Row]]:
    """Finished code blocks, and the rows between them."""
    rows: list[Row] = []
    items: Items = []
    at = quoted = 0
    while at < len(lines):
        quotes, indent, marker, body = _parts(lines[at])
        fresh = not rows or not rows[-1][1]
        fence = _FENCE.match(body)
        if fence or (body and fresh and indent >= 4 and not (items or quotes or marker)):
            code, at = _fenced(lines, at + 1, fence[0], quotes) if fence else _indented(lines, at)
            yield from (rows, _code_block(code))
            rows, items = [], [(given, 0) for given, _ in items[-1:]]
            continue
        at += 1
        if body and quotes != quoted:
            items, quoted = [], quotes
        _close_items(items, indent, marker, body, fresh)
        _add_row(rows, "> " * min(quotes, _DEEPEST), _margin(items, indent, marker), body)
    yield rows


def _close_items(items: Items, indent: int, marker: str, body: str, fresh: bool) -> None:
    """Text that merely runs on stays in its item, however little it is indented."""
    while items and body and indent < items[-1][0] and (marker or fresh or _HEADING.match(body)):
        items.pop()


def _margin(items: Items, indent: int, marker: str) -> str:
    """What stands before a line's text. A marker opens an item."""
    if marker:
        del items[_DEEPEST:]
    margin = " " * (items[-1][1] if items else 0)
    if marker:
        margin += f"{marker.strip()} "
        items.append((indent + len(marker), len(margin)))
    return margin


def _add_row(rows: list[Row], lead: str, margin: str, body: str) -> None:
    prefix = lead + margin
    if heading := _HEADING.match(body):
        prefix, body = f"{prefix}{'#' * min(len(heading[1]) + 2, 6)} ", body[heading.end() :]
    elif _RULE.fullmatch(body) and not margin.strip():
        if body[0] in "=-" and _ends_in_lone_line(rows):
            rows[-1] = ("### " if body[0] == "=" else "#### ", rows[-1][1])
        else:
            rows.append((f"{prefix}***", ""))
        return
    body = _tidied(body).strip()
    rows.append((prefix, body) if body else (lead.strip(), ""))


def _ends_in_lone_line(rows: list[Row]) -> bool:
    """Under such a line, a rule makes a heading."""
    return bool(rows and rows[-1][1]) and not rows[-1][0] and (len(rows) == 1 or not rows[-2][1])


def _fenced(lines: list[str], start: int, fence: str, quotes: int) -> tuple[list[str], int]:
    """The lines of a code block, and where the text goes on."""
    code: list[str] = []
    margin = re.compile(rf"(?: {{0,3}}> ?){{{quotes}}}")
    for at in range(start, len(lines)):
        if not (found := margin.match(lines[at])):
            return code, at
        text = lines[at][found.end() :]
        if text.lstrip().startswith(fence) and not text.strip().strip(fence[0]):
            return code, at + 1
        code.append(text)
    return code, len(lines)


def _indented(lines: list[str], start: int) -> tuple[list[str], int]:
    ends = (at for at in range(start + 1, len(lines)) if lines[at].expandtabs(4)[:4].strip())
    end = next(ends, len(lines))
    return lines[start:end], end


def _code_block(lines: list[str]) -> str:
    """With no language: a plugin may claim any, even `python`."""
    code = _BOX.sub(rf"\1{_BREAK}", textwrap.dedent("\n".join(lines)).strip("\n"))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{_BREAK * bool(_QUERY.match(code))}{code}\n{fence}" if code.strip() else ""


def _written(rows: list[Row]) -> Iterator[str]:
    in_table = any(_TABLE_RULE.fullmatch(body) for _, body in rows)
    for prefix, body in rows:
        yield prefix + _unstructured(_inline(body, in_table))


def _unstructured(text: str) -> str:
    return _STRUCTURE.sub(r"\g<0>\\", text) if text else text


def _tidied(text: str, *, in_link: bool = False) -> str:
    """Images as links, and other links than the web's as their words. Safety does not rest on this."""

    def tidy(found: re.Match[str]) -> str:
        if found["label"] is None:
            return " " if found["gap"] else found[0]
        label = found["label"] if in_link else _tidied(found["label"], in_link=True)
        if in_link or not _WEB.match(found["url"]):
            return label
        if found["image"]:
            label = f"Image: {label}" if label.strip() else "Image"
        return f"[{label.strip() or 'Link'}]({found['url']})"

    return _TIDY.sub(tidy, text)


def _inline(text: str, in_table: bool, pattern: re.Pattern[str] = _INLINE) -> str:
    def safe(found: re.Match[str]) -> str:
        match found.lastgroup:
            case "sign" | "edge":
                return f"\\{found[0]}"
            case "code" if not (in_table and "|" in found["code"]):
                code = found["code"]
                if _QUERY.match(code):
                    code = _BREAK + code
                return found["ticks"] + _BOX.sub(rf"\1{_BREAK}", code) + found["ticks"]
            case "code":
                return _literal(found["code"].replace("\\|", "|"))
            case "url" if _WEB.match(found["url"]):
                return f"[{_inline(found['label'], in_table, _IN_LABEL)}]({_encoded(found['url'])})"
            case "auto" | "bare" if _WEB.match(found[found.lastgroup]):
                # Left bare, an address could swallow the backslash or backtick that follows it.
                return f"<{_encoded(found[found.lastgroup])}>"
            case "url" | "auto" | "bare":
                return _literal(found[0])
        return found[0]

    return pattern.sub(safe, text)


def _literal(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def _encoded(url: str) -> str:
    return re.sub(r"[\[\]`\\|^$\"]|%(?![0-9A-Fa-f]{2})", lambda found: quote(found[0]), url)
