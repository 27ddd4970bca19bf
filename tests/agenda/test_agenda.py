from datetime import date

from brain2d import config
from brain2d.brain import Brain

PAGES = {
    "admin/rent": "status: todo\ndue_date: 2031-03-07",
    "admin/tax": "due_date: 2031-03-01",
    "admin/someday": "status: Todo",
    "admin/paid": "status: done\ndue_date: 2031-03-01",
    "admin/dropped": "status: dropped\ndue_date: 2031-03-01",
    "admin/insurance-numbers": "tags: [home]",
    "projects/shed": "status: active\ndue_date: 2031-03-08",
    "projects/novel": "status: paused\ndue_date: 2031-03-01",
    "ideas/boat": "status: todo\ndue_date: 2031-03-01",
}


def test_the_pages_say_what_is_open_and_when(offline_owner):
    for path, keys in PAGES.items():
        offline_owner.write(f"{path}.md", f"---\n{keys}\n---\n")
    brain = Brain.open(config.load())
    assert {item.title for item in brain.catalog.items.live() if item.state == "open"} == {
        "Tax",
        "Rent",
        "Shed",
        "Someday",
    }
    assert [item.title for item in brain.catalog.items.due_by(date(2031, 3, 7), date.today())] == [
        "Tax",
        "Rent",
    ]

    offline_owner.write("admin/tax.md", "---\nstatus: done\ndue_date: 2031-03-01\n---\n")
    brain.refresh()
    assert [item.title for item in brain.catalog.items.due_by(date(2031, 3, 7), date.today())] == ["Rent"]
