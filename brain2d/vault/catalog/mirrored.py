"""The Beads tasks that stand on pages."""

from typing import Any

from brain2d.vault.catalog.cache import Cache

# The placement that put a task's id on a page, and the entry's line beside it.
_TASKS = """
SELECT json_extract(b.json, '$.fields.beads_id'), json_extract(line.json, '$.fields.next_action'),
    json_extract(line.json, '$.fields.due_date'),
    coalesce((SELECT path FROM marks WHERE mark = line.mark AND path = line.page),
        (SELECT path FROM marks WHERE mark = line.mark ORDER BY length(path)),
        (SELECT path FROM pages WHERE id = line.page_id), iif(line.page_id IS NULL, line.page, ''))
FROM placements AS b CROSS JOIN placements AS line ON line.mark = substr(b.mark, 1, length(b.mark) - 2)
WHERE b.mark IN (SELECT mark FROM placements WHERE mark GLOB '*-b')
ORDER BY json_extract(line.json, '$.at'), ifnull(json_extract(line.json, '$.number'), 0)
"""


def tasks(cache: Cache) -> list[Any]:
    """Oldest first: each one's id, the next action and due date that its note gave, and its page's path."""
    return cache.run(_TASKS).fetchall()
