"""Parsing with a pretrained encoder, which is skipped where the plain models are sure."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ..arrays import Bools, Bytes
from ..encoder import Encoder, Encoding
from ..text.tokens import tokenize
from .decoding.decoder import PROBABILITIES, SCOPE, TAGGING, Decoded, Hints
from .model import Encoded, Model, Projections
from .parser import Parser, pack_checked
from .request import Request
from .results import Result

_SURE_SCOPE, _SURE_INTENT, _SURE_TAGGING = 0.5, 0.98, np.log(0.99)


class EncodedParser(Parser):
    def __init__(self, model: Model, encoded: Encoded) -> None:
        super().__init__(replace(model, core=encoded.core, scope_threshold=encoded.scope_threshold))
        self._plain, self._encoded, self._encoder = Parser(model), encoded, Encoder(encoded.files)

    def parse(self, texts: Sequence[str], contexts: Sequence[str] | None, request: Request) -> list[Result]:
        data, plain = pack_checked(texts), self._plain
        sure = self._sure(plain.decode(data, plain.hints(texts, data, contexts, request), request))
        results: dict[int, Result] = {}
        for parse, chosen in ((plain.parse, np.flatnonzero(sure)), (super().parse, np.flatnonzero(~sure))):
            if places := chosen.tolist():
                parsed = parse(
                    [texts[at] for at in places], contexts and [contexts[at] for at in places], request
                )
                results.update(zip(places, parsed, strict=True))
        return [results[at] for at in range(len(texts))]

    def hints(
        self, texts: Sequence[str], data: Bytes, contexts: Sequence[str] | None, request: Request
    ) -> Hints:
        encoded = self._encoded
        tokens = tokenize(data, encoded.core.language.characters) if encoded.projections.tags.size else None
        vectors = self._encoder.encode(texts, tokens)
        return with_vectors(super().hints(texts, data, contexts, request), vectors, encoded.projections)

    def _sure(self, decoded: Decoded) -> Bools:
        scores = decoded.text_scores
        intent = (scores[:, SCOPE] > _SURE_SCOPE) & (scores[:, PROBABILITIES] > _SURE_INTENT)
        return (intent | (len(self.model.classes) == 1)) & (scores[:, TAGGING] > _SURE_TAGGING)  # type: ignore[no-any-return]


def with_vectors(hints: Hints, vectors: Encoding, projections: Projections) -> Hints:
    tag_scores = hints.tag_scores
    if projections.tags.size:
        tag_scores = vectors.tokens @ projections.tags.T + (tag_scores if len(tag_scores) else 0)
    return hints._replace(class_scores=vectors.sentences @ projections.classes, tag_scores=tag_scores)
