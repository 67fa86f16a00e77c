"""Runs an encoder."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..data.pretrained import require_runtime
from ..errors import DataError, require
from ..numeric.arrays import Bools, Floats, Longs
from ..numeric.kernels import cores
from ..text.tokens import STOP, Tokens
from .files import EncoderFiles

_MOST_PIECES = 256
_PROGRESS_EVERY = 5_000


class Encoding(NamedTuple):
    sentences: Floats  # a unit vector per text
    tokens: Floats  # a unit vector per token of the batch, or no rows


class Encoder:
    def __init__(self, files: EncoderFiles, origin: str = "") -> None:
        """`origin` is the hub name or the folder that the files came from."""
        runtime, tokenizers = require_runtime("encoder"), require("tokenizers", "encoder")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.files, self.origin, self._settings = files, origin, files.settings
        try:
            self._session = runtime.InferenceSession(
                files.network.tobytes(), options, ["CPUExecutionProvider"]
            )
            tokenizer = tokenizers.Tokenizer.from_str(files.tokenizer.tobytes().decode())
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(max_length=_MOST_PIECES)
            self._tokenizer = tokenizer.compile()
            self._inputs = [given.name for given in self._session.get_inputs()]
            # The pieces before a text's own: the opening mark, and the prompt without its closing space.
            self._lead = len(self._tokenizer.encode(self._settings.prompt.rstrip())) - 1
            pieces = self._run("")
            self._token_size, self._sentence_size = pieces.shape[1], len(self._sentence(pieces))
        except Exception as error:  # neither library has a narrower base for its errors
            raise DataError(f"The encoder does not run: {error}. It must give a vector per token.") from error

    def remembering(self, texts: int) -> "Encoder":
        """Return an encoder that does not run the network again for any of the last so many texts."""
        other = copy(self)
        other._run = lru_cache(texts)(self._run)  # type: ignore[method-assign]
        return other

    def sentence_vectors(self, texts: Sequence[str]) -> Floats:
        return self.encode(texts).sentences

    def encode(self, texts: Sequence[str], tokens: Tokens | None = None) -> Encoding:
        """Encode each text by itself: in a batch, an int8 network's vectors depend on the other texts."""
        sentences = np.empty((len(texts), self._sentence_size), np.float32)
        vectors = np.empty((len(tokens.rows) if tokens else 0, self._token_size), np.float32)

        def encode_one(at: int) -> None:
            if at and at % _PROGRESS_EVERY == 0:
                logging.getLogger(__name__).info("Encoded %d of %d texts.", at, len(texts))
            pieces = self._run(texts[at])
            sentences[at] = _unit(self._sentence(pieces))
            if tokens:
                own = slice(tokens.first[at], tokens.first[at + 1])
                owned = self.owned(texts[at], tokens.rows[own, STOP].tolist(), len(pieces))
                vectors[own] = _unit(owned.astype(np.float32) @ pieces)

        if len(texts) == 1:
            encode_one(0)
        else:
            with ThreadPoolExecutor(cores()) as pool:
                list(pool.map(encode_one, range(len(texts))))
        return Encoding(sentences, vectors)

    def _sentence(self, pieces: Floats) -> Floats:
        """Pool and project as sentence-transformers does."""
        settings = self._settings
        start = min(self._lead, len(pieces) - 1) if settings.prompt and not settings.pools_prompt else 0
        pooled: Floats
        match settings.pooling:
            case "cls":
                pooled = pieces[start]
            case "lasttoken":
                pooled = pieces[-1]
            case "max":
                pooled = pieces[start:].max(axis=0)
            case "weightedmean":
                places = np.arange(start + 1, len(pieces) + 1, dtype=np.float32)
                pooled = places @ pieces[start:] / places.sum()
            case "mean":
                pooled = pieces[start:].sum(axis=0) / (len(pieces) - start)
            case "mean_sqrt_len_tokens":
                pooled = pieces[start:].sum(axis=0) / (len(pieces) - start) ** 0.5
        for layer in settings.dense:
            pooled = layer.apply(pooled)
        return pooled

    def pieces(self, text: str) -> Longs:
        # Recognizers differ in closing marks, and the models must not lean on them.
        return np.array(
            self._tokenizer.encode(self._settings.prompt + text.rstrip(" .?!。？！")).ids, np.int64
        )

    def owned(self, text: str, stops: list[int], count: int) -> Bools:
        """Tell which of a text's `count` pieces each token has, given where the tokens stop.

        The tokenizer gives no offsets, so a token has the pieces that it adds to the text before it, or else
        the last piece so far. Every count includes the prompt, and the opening and closing marks.
        """
        prompt = self._settings.prompt
        counts = [self._lead + 1, *(len(self._tokenizer.encode(prompt + text[:stop])) for stop in stops)]
        ends = np.minimum(counts, count) - 1
        starts, places = np.minimum(ends[:-1], ends[1:] - 1), np.arange(count)
        return (places >= starts[:, None]) & (places < ends[1:, None])  # type: ignore[no-any-return]

    def _run(self, text: str) -> Floats:
        ids = self.pieces(text)[None]
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        inputs["position_ids"] = np.arange(ids.size, dtype=np.int64)[None]
        return self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]  # type: ignore[no-any-return]


def _unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True) + np.float32(1e-12))  # type: ignore[no-any-return]
