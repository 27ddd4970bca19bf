"""The words that, before a colon, say where a note goes."""

from brain2d.entry import Destination

PREFIXES: dict[str, Destination] = {
    **dict.fromkeys(("person", "people"), "people"),
    **dict.fromkeys(("project", "projects"), "projects"),
    **dict.fromkeys(("idea", "ideas"), "ideas"),
    **dict.fromkeys(("admin", "task", "todo", "to-do", "to do"), "admin"),
    **dict.fromkeys(("note", "library", "ask"), "library"),
}
