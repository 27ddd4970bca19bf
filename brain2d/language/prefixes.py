"""The words that, before a colon, say where a note goes."""

from brain2d.entry import Act, Destination

PREFIXES: dict[str, Destination] = {
    **dict.fromkeys(("person", "people"), "people"),
    **dict.fromkeys(("project", "projects", "new project"), "projects"),
    **dict.fromkeys(("idea", "ideas", "new idea"), "ideas"),
    **dict.fromkeys(("admin", "task", "todo", "to-do", "to do"), "admin"),
    **dict.fromkeys(("note", "library", "ask"), "library"),
    **dict.fromkeys(("done", "move", "moved", "cancel", "cancelled", "waiting", "someday", "event"), "admin"),
    "journal": "library",
}
# Those that also say what the note does.
ACTS: dict[str, Act] = {"done": "finish", "move": "move", "moved": "move", "cancel": "cancel"}
ACTS |= {
    "cancelled": "cancel",
    "waiting": "waiting",
    "someday": "someday",
    "journal": "journal",
    "event": "event",
}
