"""The text of two pages as one. Merging the same page in again adds nothing."""

import re

from brain2d import markdown
from brain2d.language.terms import fold
from brain2d.markdown import blocks, frontmatter, naming
from brain2d.markdown.frontmatter import Value

_NEWEST_WINS = ("last_touched", "updated")
_MOST_SORTED = 300  # items of one section; a longer one goes in whole


def merged(kept: str, gone: str, names: list[str]) -> str | None:
    """`names` are those of the page that goes, its own first. None if anything of either would be lost."""
    newline = markdown.newline_of(kept)
    block, body = frontmatter.split(gone.replace("\r\n", "\n"))
    text, left = _with_keys(kept, block or "", newline)
    text, unlisted = _with_aliases(text, names, newline)
    left += unlisted
    title, below = naming.heading(body)
    if fold(markdown.plain(title).strip()) in map(fold, names):
        body = below
    (_, opening), *sections = _sections(_without_titles(body))
    rest = f"Merged from {markdown.label(names[0]).strip(' #:')}"
    sections += [(rest, opening)]
    if left:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", left))])
        sections += [(rest, f"{fence}yaml\n{left}{fence}")]
    for heading, content in sections:
        if heading != rest and not markdown.has_section(text, heading):
            text += f"{newline * (1 if text.endswith(chr(10)) else 2)}## {heading}{newline}"
        for part in _parts(content):
            if f"\n{part.strip(chr(10))}\n" not in "\n" + text.replace("\r\n", "\n") + "\n":
                text = markdown.insert(text, heading, part, newline)
    whole = _words(frontmatter.split(kept)[1]) | _words(body) <= _words(text) | _words(" ".join(names))
    return text if whole and markdown.marks(gone) <= markdown.marks(text) else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(text)))


def _with_keys(text: str, block: str, newline: str) -> tuple[str, str]:
    """Take over the other page's keys. Returns also the lines that find no room in the frontmatter."""
    theirs, left = frontmatter.keys_of(block), ""
    for key, lines in frontmatter.spans(block):
        own, value = frontmatter.read(text).get(key or ""), theirs.get(key or "")
        plain = key is not None and not frontmatter.has_comment(f"---\n{lines}---\n", key)
        if not lines.strip() or (plain and (key in ("id", "name") or not value or value == own)):
            continue
        if key and (wanted := _joined(key, own, value)) is not None:
            if not frontmatter.has_comment(text, key) and wanted != own:
                text = frontmatter.update(text, {key: wanted}, newline)
            if plain and frontmatter.read(text).get(key) == wanted:
                continue
        left += lines
    return text, left


def _with_aliases(text: str, names: list[str], newline: str) -> tuple[str, str]:
    """The same for its names."""
    keys = frontmatter.read(text)
    known = [name.lower() for name in (*frontmatter.list_of(keys.get("aliases")), keys.text("name"))]
    new = [name for name in dict.fromkeys(names) if name.lower() not in known]
    if not new:
        return text, ""
    aliases, before = _joined("aliases", keys.get("aliases"), new), text
    if aliases and not frontmatter.has_comment(text, "aliases"):
        text = frontmatter.update(text, {"aliases": aliases}, newline)
    return text, frontmatter.line("aliases", new) * (text == before)


def _joined(key: str, own: object, other: object) -> Value | None:
    """One value that says all that both do, if there is one."""
    items = [
        item for value in (own, other) if value for item in (value if isinstance(value, list) else [value])
    ]
    if not all(isinstance(item, str) for item in items):
        return None
    if key in ("tags", "aliases") or isinstance(other, list):
        return list(dict.fromkeys([*frontmatter.list_of(own), *frontmatter.list_of(other)]))
    if key in _NEWEST_WINS:
        return max(map(str, items), default=None)
    return other if isinstance(other, str) and not own else None


def _without_titles(body: str) -> str:
    """A first-level heading would end the section that it is put in."""
    rows = zip(body.split("\n"), blocks.without_code(body).split("\n"), strict=True)
    return "\n".join("##" * shown.startswith(("# ", "#\t")) + row for row, shown in rows)


def _sections(body: str) -> list[tuple[str, str]]:
    """Each second-level heading with what is under it, after what stands above the first."""
    found, title, start = [], "", 0
    for heading in re.finditer(r"(?m)^## ++[^\s#:].*", blocks.without_code(body)):
        found.append((title, body[start : heading.start()]))
        title, start = body[heading.start() + 3 : heading.end()].strip(" \t#:"), heading.end()
    return [*found, (title, body[start:])]


def _parts(content: str) -> list[str]:
    """A plain list item by item, so that each finds its place by date. Anything else in one piece."""
    content = content.strip("\n").rstrip()
    items = [item.rstrip() for item in re.split(r"\n(?=\S)", content)]
    if len(items) <= _MOST_SORTED and all(item[:2] in ("- ", "* ", "+ ") for item in items):
        return items
    return [f"\n{content}"] if content else []
