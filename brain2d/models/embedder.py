"""The sentence-embedding model: where it is kept, fetching it and running it.

Importing this module is cheap, as `status` asks `is_present`: the heavy libraries load where they are used.
"""

from __future__ import annotations

import hashlib
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from brain2d.config import user_folder
from brain2d.errors import Brain2dError, Outage, UsageError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# Pinned, because the classifier's weights fit this very file.
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DEFAULT_SHA256 = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"

_TOKENIZER = "tokenizer.json"
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_MAX_TOKENS = 256
_MAX_CHARS = 16 * _MAX_TOKENS  # cut first, or the tokenizer reads all of a long text
# The fourth layer of six. Grammar still shows there; by the last, little but the topic is left.
_INNER_LAYER = b"/encoder/layer.3/output/LayerNorm/Add_1_output_0"


class Embedder:
    """Turns texts into vectors. Threads may share one."""

    def __init__(self, name: str, network: Path, tokenizer: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        import onnxruntime
        from tokenizers import Tokenizer

        self.name = name
        graph = network.read_bytes()
        # Says which model this is, wherever it is kept and whatever it is called.
        self.fingerprint = hashlib.sha256(graph).hexdigest()
        if self.fingerprint == _DEFAULT_SHA256:
            graph += _extra_output(_INNER_LAYER)
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False  # an arena would keep the longest text's memory for good
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._session.disable_fallback()
        self._session._model_bytes = None  # 23 MB that it keeps only to fall back on another provider
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.width: int = self.layers("width")[0].shape[1]

    def layers(self, text: str) -> list[NDArray[np.float32]]:
        """A vector for each of a text's first 256 tokens, the start and end marks included.

        The last layer's come first. The default model also gives those of an inner layer.
        """
        import numpy as np

        # The tokenizer rejects the lone surrogates that undecodable file names carry.
        encoded = self._tokenizer.encode(text[:_MAX_CHARS].encode(errors="replace").decode())
        rows = {
            "input_ids": encoded.ids,
            "attention_mask": encoded.attention_mask,
            "token_type_ids": encoded.type_ids,
        }
        feed = {name: np.array([rows[name]], np.int64) for name in self._inputs}
        return [np.asarray(output[0], np.float32) for output in self._session.run(None, feed)]

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector for each text."""
        import numpy as np

        vectors = np.empty((len(texts), self.width), np.float32)
        # One at a time: a quantised network scales by the whole batch, so neighbours would alter a vector.
        for row, text in enumerate(texts):
            mean = self.layers(text)[0].mean(axis=0)
            vectors[row] = mean / np.linalg.norm(mean)
        return vectors


def _extra_output(name: bytes) -> bytes:
    """The protobuf for `graph { output { name } }`. Appended to a model's file, it is merged into it."""
    for field in (1, 12, 7):  # ValueInfoProto.name, GraphProto.output, ModelProto.graph
        name = bytes([field << 3 | 2, len(name)]) + name
    return name


def _is_hub_name(model: str) -> bool:
    return bool(_HUB_NAME.fullmatch(model)) and not os.path.isdir(model)


def _folder(model: str) -> Path:
    if _is_hub_name(model):
        return user_folder("XDG_CACHE_HOME", ".cache") / "models" / model.replace("/", "--")
    return Path(os.path.expanduser(model))


def _network(model: str) -> Path | None:
    folder = _folder(model)
    if not os.path.isfile(folder / _TOKENIZER):
        return None
    return next((folder / name for name in _NETWORKS if os.path.isfile(folder / name)), None)


def is_present(model: str) -> bool:
    """Whether a model, given by its hub name or its folder, is on this machine."""
    return _network(model) is not None


def load(model: str) -> Embedder | None:
    """Load a model if it is on this machine. The network is never used."""
    network = _network(model)
    if network is None:
        return None
    folder = _folder(model)
    damaged = Brain2dError(
        f"The embedding model in {folder} is damaged, or is not a sentence-embedding model.",
        "Delete that folder and brain2d downloads it again."
        if _is_hub_name(model)
        else f"Put a good {_TOKENIZER} and model.onnx there.",
    )
    try:
        embedder = Embedder(model, network, folder / _TOKENIZER)
    except (ImportError, MemoryError, OSError):
        raise
    except Exception as error:  # both libraries raise direct subclasses of Exception
        raise damaged from error
    if model == DEFAULT_MODEL and embedder.fingerprint != _DEFAULT_SHA256:
        raise damaged
    return embedder


def download(model: str, *, progress: bool) -> None:
    """Fetch a model from Hugging Face, unless it is here. It counts as present only once it is whole."""
    if is_present(model):
        return
    if not _is_hub_name(model):
        raise UsageError(
            f"No embedding model is in the folder {model}.",
            f"It needs {_TOKENIZER} and model.onnx; or name a Hugging Face model such as {DEFAULT_MODEL}.",
        )
    if progress:
        print(f"Downloading the embedding model {model}, once.", file=sys.stderr)
    if not (_fetch(model, _TOKENIZER, False) and any(_fetch(model, name, progress) for name in _NETWORKS)):
        raise UsageError(
            f"Hugging Face has no public ONNX model called {model}.",
            f"Check the name, or use {DEFAULT_MODEL}.",
        )


def _fetch(model: str, name: str, progress: bool) -> bool:
    """Fetch one file of a model. False means that the hub has no such file."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # these are read at import
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")  # its threads and buffers would stay in the daemon
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    import huggingface_hub as hub
    from huggingface_hub import constants, errors
    from huggingface_hub.utils.tqdm import disable_progress_bars, enable_progress_bars

    revision = _DEFAULT_REVISION if model == DEFAULT_MODEL else None
    endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or None
    folder = _folder(model)
    folder.mkdir(parents=True, exist_ok=True)
    (enable_progress_bars if progress else disable_progress_bars)()
    try:
        # Asked first because it fails at once when offline, where the download would retry for a while.
        url = hub.hf_hub_url(model, name, revision=revision, endpoint=endpoint)
        hub.get_hf_file_metadata(url, token=False, timeout=constants.HF_HUB_ETAG_TIMEOUT, endpoint=endpoint)
        hub.hf_hub_download(model, name, revision=revision, endpoint=endpoint, token=False, local_dir=folder)
    except (errors.RemoteEntryNotFoundError, errors.RepositoryNotFoundError):
        return False
    except Exception as error:  # the types differ between versions of the hub's client
        if isinstance(error, OSError) and error.errno:
            raise  # the disk, not the network
        raise Outage(
            f"The embedding model {model} could not be downloaded from Hugging Face.",
            "Check the connection; until then notes are filed by their words alone.",
        ) from error
    return True


if __name__ == "__main__":
    try:
        download(DEFAULT_MODEL, progress=True)
    except Brain2dError as failure:
        sys.exit(str(failure))
