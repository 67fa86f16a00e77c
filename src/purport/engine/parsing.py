"""The ways to put a request to an engine: as text, as a recognizer's alternatives, as frames or as audio."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ..data.records import Hypothesis
from ..errors import RequestError
from ..numeric.kernels import cores
from .conversation.listener import Listener
from .conversation.lists import parse_list
from .conversation.topics import Previous, as_result
from .decoding.layout import NO_HINTS
from .edits.editor import ExtraEntries
from .edits.ledger import Ledger
from .edits.tutor import Tutor
from .explaining import explain
from .model import Model
from .nbest.choosing import Rescorer, measure, read_nbest
from .nbest.hypotheses import HypothesisLike, as_hypotheses
from .request import Request, allowed_classes, checked_threshold
from .results import Explanation, Result
from .standings import MOST_EXPLAINED, ListExplanation, standings

if TYPE_CHECKING:
    from ..ctc.alphabet import Labels
    from ..ctc.audio import Audio
    from ..ctc.recognizer import Recognizer
    from ..lm import History, LanguageModel

_BATCH = 512


class ParsingEngine:
    """The half of `Engine` that changes nothing."""

    def __init__(self, model: Model, lm: "LanguageModel | None" = None) -> None:
        self.language, self.lm = model.language, lm
        self.threshold = model.threshold  # the confidence over which to act, unless a call gives another
        self._ledger = Ledger(replace(model, has_lm=lm is not None))
        self._tutor = Tutor(self._ledger)  # a lesson replaces its listener, so a call takes that only once

    def parse(
        self,
        text: str,
        *,
        context: str = "",
        previous: Previous | None = None,
        refuse: bool = True,
        threshold: float | None = None,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Result:
        """Return what the text means.

        `context` is the previous intent or prompt, as the training rows gave it. `intents` limits the choice.
        `previous` is the result before this one, which a follow-up such as "turn it off" leans on.
        `threshold` is the confidence over which to act, in place of the model's own.
        `entries` adds to the catalogs for this request alone. Dates and times are relative to `now`.
        """
        listener, request = self._request(refuse, threshold, intents, entries, now)
        before = None if previous is None else as_result(previous)
        return listener.parse((text,), (context,) if context else None, request, before)[0]

    def parse_many(
        self,
        texts: Iterable[str],
        *,
        contexts: Iterable[str] | None = None,
        refuse: bool = True,
        threshold: float | None = None,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> list[Result]:
        """Return what `parse` would for each text, using every core."""
        if isinstance(texts, str):
            raise RequestError("parse_many takes a list of texts. For one, call parse.")
        listener, request = self._request(refuse, threshold, intents, entries, now)
        batch, given = list(texts), None if contexts is None else list(contexts)
        if given is not None and len(given) != len(batch):
            raise RequestError(
                f"There are {len(batch)} texts but {len(given)} contexts. Give one for each.", "contexts"
            )

        def parse(start: int) -> list[Result]:
            return listener.parse(
                batch[start : start + _BATCH], given and given[start : start + _BATCH], request, None
            )

        starts = range(0, len(batch), _BATCH)
        if len(starts) < 2 or cores() < 2:
            return [result for start in starts for result in parse(start)]
        with ThreadPoolExecutor(cores()) as pool:
            return [result for results in pool.map(parse, starts) for result in results]

    def parse_nbest(
        self,
        hypotheses: Iterable[HypothesisLike],
        *,
        history: "History | None" = None,
        context: str = "",
        previous: Previous | None = None,
        refuse: bool = True,
        threshold: float | None = None,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Result:
        """Make one decision from a recognizer's alternatives: texts, or texts with log scores.

        `history` is the conversation so far, from `lm.start` and `lm.advance_text`, if the model has an `lm`.
        """
        listener, request = self._request(refuse, threshold, intents, entries, now)
        return self._choose(
            listener, request, as_hypotheses(hypotheses), context=context, previous=previous, history=history
        )

    def parse_ctc(
        self,
        logprobs: Any,
        labels: "Labels",
        *,
        history: "History | None" = None,
        context: str = "",
        previous: Previous | None = None,
        refuse: bool = True,
        threshold: float | None = None,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Result:
        """Decide from a CTC recognizer's frames by labels, listening for the project's wordings and names."""
        from .speech.transcriber import transcribe  # so that those who parse text never load it

        listener, request = self._request(refuse, threshold, intents, entries, now)
        heard = transcribe(listener.parser, logprobs, labels, request)
        request = replace(request, catalogs=heard.catalogs)
        return heard.marked(
            self._choose(
                listener, request, heard.hypotheses, context=context, previous=previous, history=history
            )
        )

    def parse_audio(self, audio: "Audio", recognizer: "Recognizer", **options: Any) -> Result:
        """Decide from a recording: a file's path or bytes, or (samples, rate). Options are `parse_ctc`'s."""
        return self.parse_ctc(recognizer.frames(audio), recognizer.labels, **options)

    def explain(
        self,
        text: str,
        *,
        context: str = "",
        previous: Previous | None = None,
        refuse: bool = True,
        threshold: float | None = None,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Explanation:
        """Parse, and say why the result came out as it did."""
        listener, request = self._request(refuse, threshold, intents, entries, now)
        before = None if previous is None else as_result(previous)
        result = listener.parse((text,), (context,) if context else None, request, before)[0]
        return explain(listener.parser, result, context, request)

    def explain_nbest(
        self, hypotheses: Iterable[HypothesisLike], *, history: "History | None" = None, **options: Any
    ) -> ListExplanation:
        """As `parse_nbest`, and say how each hypothesis fared."""
        listed = as_hypotheses(hypotheses)
        result = self.parse_nbest(listed, history=history, **options)
        alone = [self.parse(each.text, **options) for each in listed[:MOST_EXPLAINED]]
        threshold, intents, entries, now = map(options.get, ("threshold", "intents", "entries", "now"))
        listener, request = self._request(options.get("refuse", True), threshold, intents, entries, now)
        rescorer = Rescorer(self.lm, history or self.lm.start()) if self.lm else None
        measured = measure(listener.parser, listed, options.get("context", ""), request, rescorer)
        weights = listener.parser.model.nbest_weights
        return ListExplanation(
            result, standings(listed, alone, result, measured, weights=weights, threshold=request.threshold)
        )

    def _choose(
        self,
        listener: Listener,
        request: Request,
        listed: list[Hypothesis],
        *,
        context: str,
        previous: Previous | None,
        history: "History | None",
    ) -> Result:
        before = None if previous is None else as_result(previous)
        if result := parse_list(listener, listed, context, request, before):
            return result
        rescorer = Rescorer(self.lm, history or self.lm.start()) if self.lm else None
        frame = read_nbest(listener.parser, listed, context, request, rescorer)
        return listener.reconsider(frame, request, before) or listener.parser.judge.conclude(frame, request)

    def _request(
        self,
        refuse: bool,
        threshold: float | None,
        intents: Iterable[str] | None,
        entries: ExtraEntries | None,
        now: datetime | None,
    ) -> tuple[Listener, Request]:
        listener, catalogs = self._tutor.listener, self._ledger.catalogs
        if entries:
            catalogs = self._ledger.editor.for_request(catalogs, entries)
        allowed = NO_HINTS.allowed if intents is None else allowed_classes(listener.parser.model, intents)
        threshold = self.threshold if threshold is None else checked_threshold(threshold)
        return listener, Request(catalogs, allowed, threshold, refuse, now)
