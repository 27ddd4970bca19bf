"""The processes that run litellm, kept from one test to the next."""

import threading

from brain2d.models.llm.child import Child


class LlmWorkers:
    """Real litellm processes, lent for a call at a time, as each takes seconds to start."""

    def __init__(self):
        self.idle = []

    def child(self):
        return _Borrower(self.idle)

    def close(self):
        while self.idle:
            self.idle.pop().close()


class _Borrower:
    """In the place of a `Child`. Closing it ends a process only if a call is under way."""

    def __init__(self, idle):
        self._idle = idle
        self._lock = threading.Lock()
        self._busy = None
        self._closed = False

    @property
    def ready_at(self):
        return child.ready_at if (child := self._busy) else 0.0

    def call(self, request, timeout):
        with self._lock:
            if self._closed:
                return {"fault": "stopped"}
            try:
                self._busy = self._idle.pop()
            except IndexError:
                self._busy = Child(idle=3600)
        try:
            return self._busy.call(request, timeout)
        finally:
            with self._lock:
                if not self._closed:
                    self._idle.append(self._busy)
                self._busy = None

    def close(self):
        with self._lock:
            self._closed = True
            if self._busy:
                self._busy.close()
