import os
import socket
import sys
import tempfile
import uuid
from contextlib import suppress

import pytest

from brain2d.daemon.notify import Notifier


@pytest.fixture
def systemd(monkeypatch):
    """A socket in systemd's place. Its folder is not tmp_path, which is too long for a socket on macOS."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as server:
        server.bind(f"{folder}/notify")
        monkeypatch.setenv("NOTIFY_SOCKET", f"{folder}/notify")
        monkeypatch.setenv("WATCHDOG_USEC", "120000000")
        monkeypatch.setenv("WATCHDOG_PID", str(os.getpid()))
        yield server


def heard(server):
    messages = []
    with suppress(BlockingIOError):
        while True:
            messages.append(server.recv(65536, socket.MSG_DONTWAIT).decode())
    return messages


def live(notifier):
    notifier.ready()
    notifier.alive()
    notifier.status("Watching")
    notifier.stopping()


def test_a_whole_life(systemd):
    live(Notifier())
    assert heard(systemd) == ["READY=1", "WATCHDOG=1", "STATUS=Watching", "STOPPING=1"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has abstract sockets")
def test_an_abstract_socket(monkeypatch):
    name = f"brain2d-{uuid.uuid4()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as server:
        server.bind(f"\0{name}")
        monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
        Notifier().ready()
        assert heard(server) == ["READY=1"]


def test_nothing_happens_without_systemd(systemd, monkeypatch):
    monkeypatch.delenv("NOTIFY_SOCKET")
    notifier = Notifier()
    live(notifier)
    assert notifier.interval is None
    assert heard(systemd) == []


def test_the_watchdog_is_fed_once_an_interval(systemd):
    now = 0
    notifier = Notifier(lambda: now)
    fed = []
    while now < 100:
        notifier.alive()
        fed += [now] * len(heard(systemd))
        now += 1
    assert notifier.interval == 30
    assert fed == [0, 30, 60, 90]


@pytest.mark.parametrize(
    ("name", "value"),
    [("WATCHDOG_USEC", value) for value in ("", "0", "-5", "soon")] + [("WATCHDOG_PID", "0")],
)
def test_a_watchdog_that_is_off_or_for_another_process(systemd, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    notifier = Notifier()
    live(notifier)
    assert notifier.interval is None
    assert heard(systemd) == ["READY=1", "STATUS=Watching", "STOPPING=1"]


def test_a_status_is_one_short_line_and_is_not_repeated(systemd):
    notifier = Notifier()
    for text in ("Waiting\nSTOPPING=1\udcff", "王" * 9000, "王" * 9000):
        notifier.status(text)
    assert heard(systemd) == ["STATUS=Waiting STOPPING=1 ", "STATUS=" + "王" * 500]


def test_a_full_socket_does_not_block_and_the_missed_beat_is_made_up(systemd):
    notifier = Notifier(lambda: 0)
    for _ in range(5000):
        notifier.ready()
    notifier.alive()
    heard(systemd)
    notifier.alive()
    assert heard(systemd) == ["WATCHDOG=1"]


def test_a_vanished_socket_is_no_fault(systemd):
    os.unlink(systemd.getsockname())
    live(Notifier())
    assert heard(systemd) == []
