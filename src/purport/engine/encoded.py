"""Parsing with a pretrained encoder, which is skipped where the plain models are sure."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from msgspec.structs import replace

from ..encoder import Encoder, Encoding
from ..numeric.arrays import Bools, Bytes
from ..text.tokens import tokenize
from .decoding.decoder import Decoder
from .decoding.layout import PROBABILITIES, SCOPE, TAGGING, Decoded, Hints
from .model import Encoded, Model, Projections
from .parser import Parser
from .request import Request
from .results import Result

_SURE_SCOPE, _SURE_INTENT, _SURE_TAGGING = 0.5, 0.98, np.log(0.99)


class EncodedParser(Parser):
    def __init__(self, model: Model, encoded: Encoded) -> None:
        own = replace(model, core=encoded.core, scope_threshold=encoded.scope_threshold)
        super().__init__(own, _EncodingDecoder(own, encoded))
        self._plain = Parser(model)

    def parse(self, texts: Sequence[str], contexts: Sequence[str] | None, request: Request) -> list[Result]:
        def part(chosen: Bools) -> tuple[list[str], list[str] | None]:
            return [*compress(texts, chosen)], [*compress(contexts, chosen)] if contexts else None

        decoded = self._plain.decoder.decode(texts, contexts, request)
        sure = self._sure(decoded)
        if sure.all():
            return self._plain.finish(texts, contexts, decoded, request)
        plain = iter(self._plain.finish(*part(sure), decoded.of(sure), request))
        encoded = iter(super().parse(*part(~sure), request))
        return [next(plain if is_sure else encoded) for is_sure in sure]

    def _sure(self, decoded: Decoded) -> Bools:
        scores = decoded.text_scores
        intent = (scores[:, SCOPE] > _SURE_SCOPE) & (scores[:, PROBABILITIES] > _SURE_INTENT)
        return (intent | (len(self.model.classes) == 1)) & (scores[:, TAGGING] > _SURE_TAGGING)  # type: ignore[no-any-return]


class _EncodingDecoder(Decoder):
    def __init__(self, model: Model, encoded: Encoded) -> None:
        super().__init__(model)
        self._projections, self._encoder = encoded.projections, Encoder(encoded.files)

    def hints(
        self, texts: Sequence[str], data: Bytes, contexts: Sequence[str] | None, request: Request
    ) -> Hints:
        tokens = tokenize(data, self._core.language.characters) if self._projections.tags.size else None
        vectors = self._encoder.encode(texts, tokens)
        return with_vectors(super().hints(texts, data, contexts, request), vectors, self._projections)


def with_vectors(hints: Hints, vectors: Encoding, projections: Projections) -> Hints:
    tag_scores = hints.tag_scores
    if projections.tags.size:
        tag_scores = vectors.tokens @ projections.tags.T + (tag_scores if len(tag_scores) else 0)
    return hints._replace(class_scores=vectors.sentences @ projections.classes, tag_scores=tag_scores)
