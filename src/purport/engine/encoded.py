"""Parsing with a pretrained encoder, which is skipped where the plain models are sure."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..encoder import Encoder
from ..numeric.arrays import Bytes
from ..text.tokens import tokenize
from .decoding.decoder import Decoder
from .decoding.layout import Hints
from .frames import Frame
from .model import Encoded, Model, Projections
from .parser import Parser
from .request import Request

_SURE = 0.97


class EncodingDecoder(Decoder):
    """For a model whose `core` was fitted with the encoder."""

    def __init__(self, model: Model, projections: Projections, encoder: Encoder) -> None:
        super().__init__(model)
        self._projections, self._encoder = projections, encoder

    def hints(
        self, texts: Sequence[str], data: Bytes, contexts: Sequence[str] | None, request: Request
    ) -> Hints:
        classes, tags = self._projections.classes, self._projections.tags
        vectors = self._encoder.encode(
            texts, tokenize(data, self._core.language.characters) if tags.size else None
        )
        hints = super().hints(texts, data, contexts, request)
        if tags.size:
            urges = hints.tag_scores if len(hints.tag_scores) else 0
            hints = hints._replace(tag_scores=vectors.tokens @ tags.T + urges)
        return hints._replace(class_scores=vectors.sentences @ classes, encoded=vectors.sentences)


class EncodedParser(Parser):
    def __init__(self, model: Model, encoded: Encoded) -> None:
        own = replace(model, core=encoded.core)
        super().__init__(own, EncodingDecoder(own, encoded.projections, Encoder(encoded.files)))
        self._plain = Parser(model)

    def read(self, texts: Sequence[str], contexts: Sequence[str] | None, request: Request) -> list[Frame]:
        frames, sure = self._plain.read(texts, contexts, request), max(_SURE, request.threshold)
        if unsure := [at for at, frame in enumerate(frames) if frame.confidence <= sure]:
            again = super().read(
                [texts[at] for at in unsure], contexts and [contexts[at] for at in unsure], request
            )
            for at, frame in zip(unsure, again, strict=True):
                frames[at] = frame
        return frames
