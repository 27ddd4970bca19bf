"""A real llama-server with a model too small to be any good. `.ci/tiny-llm` installs both."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from needs import need

VENV = Path(__file__).parents[2] / ".venv"
MODEL = VENV / "cache" / "tiny-llm" / "smollm2-135m-instruct.gguf"


@contextmanager
def tiny_llm(context_tokens=2048):
    """Yields the `llm` section of the settings that leads to it."""
    path = os.pathsep.join([*os.get_exec_path(), str(VENV / "tools" / "llama" / "bin")])
    program = need(shutil.which("llama-server", path=path), "llama-server (run .ci/tiny-llm)")
    need(MODEL.exists(), "the tiny model (run .ci/tiny-llm)")
    options = f"--host 127.0.0.1 --port 0 --ctx-size {context_tokens} --parallel 1 --threads 1"
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen([program, "--model", MODEL, *options.split()], stdout=log, stderr=log) as server,
    ):
        try:
            address = _address(server, Path(log.name))
            yield {"model": "openai/tiny", "api_base": f"{address}/v1", "context_tokens": context_tokens}
        finally:
            server.kill()


def _address(server, log):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        found = re.search(r"listening on (http://127\.0\.0\.1:[1-9]\d*)\s", log.read_text(errors="replace"))
        with suppress(httpx.TransportError):
            if found and httpx.get(f"{found[1]}/health", trust_env=False).is_success:
                return found[1]
        time.sleep(0.1)
    raise AssertionError(f"llama-server did not start:\n{log.read_text(errors='replace')[-2000:]}")
