"""A small sentence model, which turns a text into a vector of its meaning."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Pinned, so that a new upload can neither change the picks nor reach the process unreviewed.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MOST_TOKENS = 128

Vector = NDArray[np.float32]


class Encoder:
    """Downloads the model unless it is in the Hugging Face cache. May be shared by threads."""

    def __init__(self) -> None:
        # Unless told before they are imported, both libraries report their use to their makers.
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        weights, vocabulary = _fetched("onnx/model_quantized.onnx"), _fetched("tokenizer.json")
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.version = REVISION
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        # Audits already run side by side, and an idle pool of threads would spin.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])

    def encode(self, text: str) -> Vector:
        """Of length one. In a batch, a quantised model would let texts sway each other."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        [[tokens]] = self._session.run(["last_hidden_state"], inputs)
        return unit(tokens.mean(axis=0))


def unit(vector: Vector) -> Vector:
    return vector / np.linalg.norm(vector)


def _fetched(filename: str) -> Path:
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(REPOSITORY, filename, revision=REVISION)
    if isinstance(cached, str):
        return Path(cached)
    # With no network this fails at once, where a download would keep retrying.
    hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, filename, revision=REVISION), token=False)
    return Path(hub.hf_hub_download(REPOSITORY, filename, revision=REVISION, token=False))
