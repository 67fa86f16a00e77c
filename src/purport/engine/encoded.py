"""Parsing with a pretrained encoder, which reads a text again where the plain models are not sure."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..encoder import Encoder
from ..numeric.arrays import Bytes
from ..text.tokens import tokenize
from .decoding.decoder import Decoder
from .decoding.layout import Core, Hints
from .frames import Frame, tagged_share
from .model import Encoded, Model, Projections
from .parser import Parser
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


class EncodedParser(Parser):
    """Its own model and decoder are the plain ones, so trying out ways to cut a request encodes nothing."""

    def __init__(self, model: Model, encoded: Encoded) -> None:
        super().__init__(model)
        own = replace(model, core=encoded.core)
        self.thorough = Parser(own, EncodingDecoder(own, encoded.projections, Encoder(encoded.files)))

    def finish(self, frames: list[Frame], request: Request) -> list[Frame]:
        frames, sure = super().finish(frames, request), max(_SURE, request.threshold)
        if unsure := [at for at, frame in enumerate(frames) if _is_unsure(frame, sure)]:
            texts, contexts = [frames[at].text for at in unsure], [frames[at].context for at in unsure]
            for at, frame in zip(unsure, self.thorough.read(texts, contexts, request), strict=True):
                frames[at] = frame
        return frames


def _is_unsure(frame: Frame, sure: float) -> bool:
    return frame.confidence <= sure or min(map(tagged_share, frame.slots), default=1) <= _SURE_SPAN
