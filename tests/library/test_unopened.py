"""Links that are kept and not opened: all of them with fetching off, and single-use ones always."""

import pytest
import web

from brain2d import config
from brain2d.readers import links, urls

pytestmark = pytest.mark.usefixtures("warm_readers")

TOKEN = "k3J9xQ7vB2mZp8Lw"


@pytest.fixture
def site(owner, monkeypatch):
    monkeypatch.setenv("BRAIN2D_FETCH__ALLOW_PRIVATE", "true")
    with web.Site() as served:
        yield served


def test_with_fetching_off_links_are_bookmarks_until_it_is_on_again(owner, site, monkeypatch):
    note, shortcut, typed = (site.serve(f"/{n}", web.article(f"Tide pools, part {n}")) for n in "abc")
    monkeypatch.setenv("BRAIN2D_FETCH__ENABLED", "false")
    owner.drop(f"task: read {note}")
    owner.drop(f"[InternetShortcut]\r\nURL={shortcut}\r\n", "pools.URL")
    owner.once()
    owner.capture(typed)
    owner.run("retry")
    owner.once()
    assert site.requests == []
    assert sorted(entry["url"] for entry in owner.entries()) == [note, shortcut, typed]
    for entry in owner.entries():
        assert entry["type"] == "bookmark"
        assert "fetch.enabled" in owner.read(entry["library_page"])

    monkeypatch.delenv("BRAIN2D_FETCH__ENABLED")
    owner.run("retry")
    assert [entry["type"] for entry in owner.entries()] == ["article"] * 3
    assert len(owner.files("library")) == 3


def test_with_fetching_off_a_link_that_had_failed_is_not_tried_again(owner, site, monkeypatch):
    owner.capture(site.serve("/busy", status=503))
    site.requests.clear()
    monkeypatch.setenv("BRAIN2D_FETCH__ENABLED", "false")
    owner.once()
    owner.run("retry")
    assert site.requests == []


def test_with_fetching_off_a_video_is_a_bookmark(site, monkeypatch):
    monkeypatch.setitem(urls._VIDEO_PATHS, "127.0.0.1", "/clip")
    monkeypatch.setenv("BRAIN2D_FETCH__ENABLED", "false")
    assert urls.is_video(site.url("/clip"))
    assert links.read_link(site.url("/clip"), config.load()).type == "bookmark"
    assert site.requests == []


@pytest.mark.parametrize(
    ("text", "name", "path"),
    [
        ("{}", "note.md", f"/reset-password?token={TOKEN}"),
        ("task: deal with [this]({})", "note.md", f"/unsubscribe/{TOKEN}"),
        ("[InternetShortcut]\nURL={}\n", "link.url", f"/verify/{TOKEN}"),
        ("My login link:\n{}\n", "note.md", f"/l/{TOKEN}"),
        ("{}\n", "Password reset link for the bank.md", f"/l/{TOKEN}"),
        ("[InternetShortcut]\nURL={}\n", "Sign-in link.url", f"/l/{TOKEN}"),
    ],
)
def test_a_single_use_link_is_kept_whole_and_never_opened(owner, site, text, name, path):
    owner.drop(text.format(site.url(path)), name)
    owner.once()
    (entry,) = owner.entries()
    owner.run("retry")
    owner.run("retry", entry["id"])
    owner.run("undo", entry["id"])
    owner.run("file", entry["id"], "library")
    assert site.requests == []
    (entry,) = owner.entries()
    assert entry["type"] == "bookmark"
    assert site.url(path) in owner.read(entry["library_page"])
    assert owner.keys(entry["library_page"])["private"]
    assert TOKEN not in owner.read("recent.md") + owner.read("index.json")
    assert "single-use" in owner.read(entry["library_page"])


@pytest.mark.parametrize("by_page", [False, True])
def test_a_redirect_to_a_single_use_link_is_not_followed(owner, site, by_page):
    spent = site.url(f"/confirm?token={TOKEN}")
    refresh = web.page("", head=f'<meta http-equiv="refresh" content="0; url={spent}">')
    entry = owner.capture(site.serve("/short", refresh) if by_page else site.redirect("/short", spent))
    owner.run("retry")
    assert site.requests == ["/short"]
    assert "single-use" in owner.read(entry["library_page"])
    assert TOKEN not in owner.read(entry["library_page"])


def test_an_article_about_passwords_is_read(owner, site):
    url = site.serve("/blog/how-to-reset-your-password", web.article())
    assert owner.capture(f"on the password reset link {url}")["type"] == "article"
