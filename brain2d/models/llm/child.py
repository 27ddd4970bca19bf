"""The process in which litellm runs. It holds some 300 MB, so it lives only while calls keep coming."""

import json
import math
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

_START = 60  # seconds that a slow machine may take to import litellm


class Child:
    """One caller at a time; any thread may close it."""

    def __init__(self, idle: float = 60) -> None:
        self._idle = idle
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._timer: threading.Timer | None = None
        self._closed = False
        self.ready_at = 0.0  # when the process last finished starting; infinite while it starts

    def call(self, request: dict[str, Any], timeout: float) -> dict[str, Any]:
        """The worker's answer, or a `fault` of our own if it gives none."""
        with self._lock:
            if self._closed:
                return {"fault": "stopped"}
            if self._process is None or self._process.poll() is not None:
                self._end()
                # By its path, with -P: nothing in the current folder or beside it can stand in for a module.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,  # litellm's messages can quote a note or a key
                )
                self.ready_at = math.inf
            process = self._process
            self._end_after(_START + timeout)
        assert process.stdin and process.stdout
        answer = None
        try:
            with suppress(OSError, ValueError):
                process.stdin.write(json.dumps(request).encode() + b"\n")
                process.stdin.flush()
                while (line := process.stdout.readline()) == b"\n":
                    self.ready_at = min(self.ready_at, time.monotonic())
                answer = dict(json.loads(line))
        finally:
            self.ready_at = min(self.ready_at, time.monotonic())
            with self._lock:
                # After a timeout the request may still be running, and would keep the server busy.
                if answer is None or answer.get("fault") == "timeout":
                    self._end()
                else:
                    self._end_after(self._idle)
        return answer or {"fault": "stopped"}

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._end()

    def _end_after(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(seconds, self._expire)
        self._timer.daemon = True
        self._timer.start()

    def _expire(self) -> None:
        with self._lock:
            if threading.current_thread() is self._timer:  # else a call came just in time
                self._end()

    def _end(self) -> None:
        if self._timer:
            self._timer.cancel()
        process, self._process, self._timer = self._process, None, None
        if process:
            with suppress(OSError), process:
                process.kill()
