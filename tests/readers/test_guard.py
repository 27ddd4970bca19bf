"""Every connection here is aimed at a server of the test's own. Other addresses are only ever parsed."""

import gzip
import socket
import subprocess
import sys
from pathlib import Path

import needs
import pytest
import web

from brain2d.config import Fetch, Limits, Settings
from brain2d.readers import extras, fetch, guard, sandbox, video_links
from brain2d.readers.links import read_link


@pytest.fixture
def site():
    with web.Site() as running:
        yield running


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("224.0.0.1", "255.255.255.255", "192.0.0.9", "198.18.0.1", "::", "::1", "fe80::1%eth0", "fd00::1"),
        *("fec0::1", "ff0e::1", "::ffff:127.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1"),
        *("2002:a00:1::", "2001::1", "localhost", "2130706433", "0x7f.1", ""),
    ],
)
def test_not_public(address):
    assert not guard.is_public(address)


@pytest.mark.parametrize("address", ["11.2.3.4", "2a00:1::1", "::ffff:11.2.3.4", "64:ff9b::11.2.3.4"])
def test_public(address):
    assert guard.is_public(address)


def test_by_default_a_private_address_is_not_asked(site):
    reading = read_link(site.serve("/post", web.article()), Settings())
    assert (reading.type, reading.again, site.requests) == ("bookmark", "retry", [])
    assert "fetch.allow_private" in reading.remark


@pytest.mark.parametrize("url", ["file:///no/such/file", "--version", "data:text/html,hi", ""])
def test_only_http(url):
    reading = read_link(url, Settings())
    assert (reading.type, reading.remark) == ("bookmark", "Only http and https addresses are fetched.")


def pretend(public_connections):
    """In a child: only `site.test` resolves, to loopback, which passes for public so many times."""
    verdicts = iter([True] * public_connections)
    guard.is_public = lambda _: next(verdicts, False)

    def resolve(host, port, *_, **__):
        if host not in ("site.test", "127.0.0.1"):
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port))]

    socket.getaddrinfo = resolve


def fetch_pretending(url, public_connections) -> tuple[str, str]:
    pretend(public_connections)
    guard.confine(False)
    try:
        return fetch.download(url, Path("body"), Fetch(), Limits()).url, ""
    except fetch.Unfetched as failure:
        return failure.reason, failure.again


def test_each_redirect_is_checked_where_it_connects(site):
    site.redirect("/out", "/inside")
    site.serve("/inside", "private")
    reason, _ = sandbox.run(fetch_pretending, f"http://site.test:{site.port}/out", 1, limits=Limits())
    assert "not public" in reason
    assert site.requests == ["/out"]


def test_a_name_that_does_not_resolve_is_tried_later():
    failure = sandbox.run(fetch_pretending, "http://gone.test/", 0, limits=Limits())
    assert failure == ("The site could not be reached.", "later")


def video_pretending(url, public_connections) -> None:
    pretend(public_connections)
    video_links._download(url, Path(), Fetch(), Limits())


@pytest.mark.slow
def test_yt_dlp_is_held_to_the_rule_after_its_first_connection(site):
    needs.need(extras.is_installed("video"), "the video extra")
    url = site.serve("/talk", web.page('<video src="/talk.mp4"></video>', "A talk"))
    with pytest.raises(sandbox.Unreadable):
        sandbox.run(video_pretending, url, 1, limits=Limits())
    assert site.requests == ["/talk"]


def start_program() -> None:
    guard.confine(True)
    subprocess.run([sys.executable, "-c", ""], check=True)


def test_no_outside_downloader_can_start():
    with pytest.raises(sandbox.Unreadable, match="Forbidden"):
        sandbox.run(start_program, limits=Limits())


def refusal(url, folder, timeout=30, **limits):
    with pytest.raises(fetch.Unfetched) as caught:
        fetch.download(url, folder / "body", Fetch(timeout=timeout), Limits(**limits))
    return caught.value


def test_a_redirect_cannot_leave_http(site, tmp_path):
    assert "Only http" in refusal(site.redirect("/out", f"ftp://127.0.0.1:{site.port}/"), tmp_path).reason


def test_redirects_are_counted(site, tmp_path):
    assert "limits.redirects" in refusal(site.redirect("/loop", "/loop"), tmp_path, redirects=3).reason
    assert len(site.requests) == 4


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"a" * 100, {"Content-Length": 10**9}),
        (b"a" * 200_000, {"Content-Length": None}),
        (gzip.compress(b"a" * 20_000_000), {"Content-Encoding": "gzip"}),
    ],
    ids=["announced", "unannounced", "packed"],
)
@pytest.mark.parametrize(("media", "key"), [("text/html", "page_bytes"), ("image/png", "file_bytes")])
def test_size_limits(site, tmp_path, body, headers, media, key):
    url = site.serve("/big", body, media, headers=headers)
    assert f"limits.{key}" in refusal(url, tmp_path, **{key: 100_000}).reason
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 100_000


def test_a_packed_page_arrives_whole(site, tmp_path):
    body = b"many words " * 100_000
    url = site.serve("/post", gzip.compress(body), headers={"Content-Encoding": "gzip"})
    fetch.download(url, tmp_path / "body", Fetch(), Limits())
    assert (tmp_path / "body").read_bytes() == body


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n<html>"])
def test_a_dripping_server_meets_the_deadline(site, tmp_path, start):
    def drip(handler):
        handler.wfile.write(start)
        while not site.closing.wait(0.02):
            handler.wfile.write(b"a")

    failure = refusal(site.route("/slow", drip), tmp_path, timeout=0.5)
    assert (failure.reason, failure.again) == ("The site took too long to answer.", "later")


def test_a_proxy_in_the_environment_is_not_used(site, tmp_path, monkeypatch):
    with web.Site() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url())
        monkeypatch.setenv("no_proxy", "")
        fetch.download(site.serve("/post", "words"), tmp_path / "body", Fetch(), Limits())
    assert (site.requests, proxy.requests) == (["/post"], [])


@pytest.mark.parametrize(
    ("status", "again"), [(404, "retry"), (403, "retry"), (429, "later"), (500, "later"), (503, "later")]
)
def test_only_a_passing_error_is_tried_later(site, tmp_path, status, again):
    failure = refusal(site.serve("/post", web.article(), status=status), tmp_path)
    assert (str(status) in failure.reason, failure.again) == (True, again)


def test_an_answer_that_breaks_off_is_tried_later(site, tmp_path):
    url = site.serve("/post", web.article(), headers={"Content-Length": 99_999})
    assert refusal(url, tmp_path).again == "later"


def test_an_archive_is_not_downloaded(site, tmp_path):
    url = site.serve("/all.zip", b"PK" * 99, "application/octet-stream")
    assert "kind of file" in refusal(url, tmp_path).reason
    assert not list(tmp_path.iterdir())
