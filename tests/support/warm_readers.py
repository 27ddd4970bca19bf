"""The sandbox's children, forked from a process that has imported the parsers already.

Only the start and the priority differ: the warden, its limits and its replies are the real ones.
"""

import importlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress

from brain2d.readers import sandbox

_IMPORTS = ("brain2d.readers.links", "brain2d.screen", "httpx", "trafilatura", "PIL.Image", "rapidocr.main")
# Hands its pipes and its surroundings to the server, and leaves as the warden did.
_START = """
import json, os, socket, sys
server = socket.socket(socket.AF_UNIX)
server.connect({address!r})
socket.send_fds(server, [b"."], [0, 1])
server.sendall(json.dumps([os.getcwd(), dict(os.environ), sys.argv[1:]]).encode() + b"\\n")
os._exit(int(server.recv(10)))
"""


@contextmanager
def serving():
    """Gives the program to put in the place of the sandbox's own."""
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,  # a socket's path must be short
        socket.socket(socket.AF_UNIX) as listener,
    ):
        listener.bind(address := f"{folder}/readers")
        listener.listen()
        with subprocess.Popen(
            [sys.executable, "-W", "ignore", __file__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=sandbox._environment(folder),
        ) as server:
            listener.close()  # should the server die, a reading fails and does not hang
            yield _START.format(address=address)
            server.kill()


def _warm_up():
    for name in _IMPORTS:
        with suppress(ImportError):  # an extra
            importlib.import_module(name)
    with suppress(ImportError):
        from yt_dlp.extractor import gen_extractor_classes

        for extractor in gen_extractor_classes():
            extractor.suitable("http://site.test/")  # which compiles its pattern


def _attend(client):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _, pipes, *_ = socket.recv_fds(client, 1, 2)
    folder, variables, sys.path[:] = json.loads(client.makefile().readline())
    if not (warden := os.fork()):
        for number, descriptor in enumerate([*pipes, os.open(os.devnull, os.O_WRONLY)]):
            os.dup2(descriptor, number)
            os.close(descriptor)
        os.setsid()
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(variables)
        tempfile.tempdir = None
        os.nice = lambda _: 0  # or on a busy machine a reading takes ten times as long
        sandbox._warden()
    client.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(warden, 0)[1]))


def _serve(listener):
    _warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:  # until the tests have gone
        with listener.accept()[0] as client:
            if not os.fork():
                try:
                    _attend(client)
                finally:
                    os._exit(1)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
