"""A small sentence model, and how near a site's text is to each trade in its eyes."""

import os
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from audit.profile.cache_files import write_whole
from audit.schema.record import digest

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Pinned, so that a new upload can neither change the picks nor reach the process unreviewed.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MOST_TOKENS = 128

Vector = NDArray[np.float32]


# Texts about one trade, each with its weight.
Description = Sequence[tuple[str, float]]

# A passage counts for more when it is near some trade, and for less the further down it comes.
_FOCUS, _FADING = 10, 0.5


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
        # Its pool of memory grows with each audit that reads at the same time, and never shrinks.
        options.enable_cpu_mem_arena = False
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


class Meanings:
    """The trades' vectors in one language, computed once and then kept on disk."""

    def __init__(
        self, encoder: Encoder, descriptions: Sequence[Description], cache_dir: Path
    ) -> None:
        self._encoder = encoder
        file = cache_dir / f"trades-{digest(repr((encoder.version, descriptions)))}.npy"
        try:
            self._vectors: Vector = np.load(file)
        except (OSError, ValueError, EOFError):
            self._vectors = _vectors_of(descriptions, encoder)
            _keep(self._vectors, file)

    def nearness(self, passages: Sequence[str]) -> Vector:
        """The cosine between the passages and each trade, less that of the median trade.

        To this English model any two French texts look alike, which the median takes out.
        """
        vectors = np.stack([self._encoder.encode(passage) for passage in passages])
        nearest = np.array([self._cosines(vector).max() for vector in vectors])
        weights = np.exp(_FOCUS * nearest - _FADING * np.arange(len(passages)))
        cosines = self._cosines(unit(weights @ vectors))
        return cosines - np.median(cosines)

    def _cosines(self, vector: Vector) -> Vector:
        # A matrix product would wake a pool of threads, which costs more than it saves here.
        cosines: Vector = np.vecdot(self._vectors, vector)
        return cosines


def _vectors_of(descriptions: Sequence[Description], encoder: Encoder) -> Vector:
    encode = cache(encoder.encode)
    parts = ([weight * encode(text) for text, weight in each] for each in descriptions)
    return np.stack([unit(np.sum(each, axis=0)) for each in parts])


def _keep(vectors: Vector, file: Path) -> None:
    saved = BytesIO()
    np.save(saved, vectors)
    write_whole(file, saved.getvalue())
