"""Decoding with a pretrained encoder, which reads a text again where the plain models are not sure."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..encoder import Encoder
from ..numeric.arrays import Bytes
from ..text.tokens import tokenize
from .decoding.decoder import Decoder
from .decoding.layout import Core, Hints
from .frames import Frame, tagged_share
from .model import Encoded, Model, Projections
from .request import Request

# Over these confidences, in a reading and in each of its spans, the encoder hardly ever changes it.
_SURE, _SURE_SPAN = 0.8, 0.6


def is_tuned(core: Core) -> bool:
    """A tuned encoder's vectors are not compared with the examples', which it knows by heart."""
    return bool(core.habits.by_encoder.vectors.shape[1] == 0)


class EncodingDecoder(Decoder):
    """For a model whose `core` was fitted with the encoder."""

    def __init__(self, model: Model, projections: Projections, encoder: Encoder) -> None:
        super().__init__(model)
        self._projections, self._encoder = projections, encoder
        self._compares = not is_tuned(model.core)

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
        if self._compares:
            hints = hints._replace(encoded=vectors.sentences)
        return hints._replace(class_scores=vectors.sentences @ classes)


def encoding_decoder(model: Model, encoded: Encoded) -> tuple[Model, Decoder]:
    """Return the model as it was fitted with its encoder, and the decoder for that."""
    own = replace(model, core=encoded.core)
    return own, EncodingDecoder(own, encoded.projections, Encoder(encoded.files))


def is_unsure(frame: Frame, request: Request) -> bool:
    weakest_span = min(map(tagged_share, frame.slots), default=1)
    return frame.confidence <= max(_SURE, request.threshold) or weakest_span <= _SURE_SPAN
