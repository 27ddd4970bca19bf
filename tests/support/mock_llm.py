"""A scripted OpenAI-style server on loopback.

    with MockLlm(filing("ideas", 0.9), Reply(status=429)) as mock:
        Settings(llm=mock.settings())

Each request takes the next step of the script, and the last step repeats. A step is a Reply, a string (the
model's words), a dict (its JSON), or a function from the Request to one of those.
"""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    content: str = ""  # for an error status, its message
    status: int = 200
    finish_reason: str = "stop"
    headers: dict = field(default_factory=dict)
    usage: tuple | None = (100, 20)
    body: bytes | None = None  # sent as it is
    hang: bool = False  # never finishes, but keeps the connection alive


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def sources(self):
        content = self.body["messages"][-1]["content"]
        text = content if isinstance(content, str) else content[0]["text"]
        return [match[2] for match in re.finditer(r"<(data-\w+)>\n(.*?)\n</\1>", text, re.DOTALL)]


def thought(destination, confidence=0.9, **fields):
    return {"destination": destination, "confidence": confidence, **fields}


def filing(destination, confidence=0.9, **fields):
    """The reply for a note of one thought. For several: {"thoughts": [thought(..., text=...), ...]}."""
    return {"thoughts": [thought(destination, confidence, **fields)]}


class MockLlm:
    def __init__(self, *steps):
        self.requests = []
        self.asked = threading.Event()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self.script(*steps)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.address}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *steps):
        """Replace what is left of the script."""
        with self._lock:
            self._steps = list(steps) or [{"ok": True}]

    def settings(self, **more):
        """The `llm` section that leads here."""
        return {"model": "openai/mock", "api_base": self.url, **more}

    def environment(self):
        return {f"BRAIN2D_LLM__{key.upper()}": value for key, value in self.settings().items()}

    def _answer(self, request):
        with self._lock:
            self.requests.append(request)
            step = self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]
        self.asked.set()
        step = step(request) if callable(step) else step
        return step if isinstance(step, Reply) else Reply(step if isinstance(step, str) else json.dumps(step))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server.mock
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(self.path, {key.lower(): value for key, value in self.headers.items()}, body)
        reply = mock._answer(request)
        with suppress(OSError):
            self.send_response(reply.status)
            for key, value in {"content-type": "application/json", **reply.headers}.items():
                self.send_header(key, value)
            self.end_headers()
            while reply.hang and not mock._closing.wait(0.1):
                self.wfile.write(b" ")
            self.wfile.write(reply.body or json.dumps(_document(reply, body.get("model"))).encode())

    def log_message(self, *_):
        pass


def _document(reply, model):
    if reply.status != 200:
        return {"error": {"message": reply.content or "scripted failure", "type": "error"}}
    message = {"role": "assistant", "content": reply.content}
    choice = {"index": 0, "message": message, "finish_reason": reply.finish_reason}
    document = {"id": "mock", "object": "chat.completion", "created": 0, "model": model, "choices": [choice]}
    if reply.usage:
        sent, got = reply.usage
        document["usage"] = {"prompt_tokens": sent, "completion_tokens": got, "total_tokens": sent + got}
    return document
