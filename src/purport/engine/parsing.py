"""The ways to put a request to an engine: as text, as a recognizer's alternatives, as frames or as audio."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ..data.records import Hypothesis
from ..errors import RequestError
from ..numeric.arrays import Doubles
from ..numeric.kernels import cores
from .conversation.listener import Listener
from .conversation.lists import parse_list
from .conversation.topics import Previous, as_result
from .decoding.layout import LINKED, NO_HINTS
from .edits.editor import ExtraEntries
from .edits.ledger import Ledger
from .edits.tutor import Tutor
from .explaining import explain
from .frames import Frame
from .model import Model
from .nbest.choosing import Rescorer, measure, read_nbest
from .nbest.hypotheses import HypothesisLike, as_hypotheses
from .parser import answer, parse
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
        [first] = listener.parser.decoder.read((text,), (context,) if context else None, request)
        return answer(listener, first, request, before)[0]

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

        def parse_from(start: int) -> list[Result]:
            return parse(
                listener,
                batch[start : start + _BATCH],
                given and given[start : start + _BATCH],
                request,
                None,
            )

        starts = range(0, len(batch), _BATCH)
        if len(starts) < 2 or cores() < 2:
            return [result for start in starts for result in parse_from(start)]
        with ThreadPoolExecutor(cores()) as pool:
            return [result for results in pool.map(parse_from, starts) for result in results]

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
        traced = replace(request, traced=True)
        [first] = listener.parser.decoder.read((text,), (context,) if context else None, traced)
        return explain(listener.parser, *answer(listener, first, traced, before), request)

    def explain_nbest(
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
    ) -> ListExplanation:
        """As `parse_nbest`, and say how each hypothesis fared."""
        listener, request = self._request(refuse, threshold, intents, entries, now)
        parser, listed = listener.parser, as_hypotheses(hypotheses)
        before = None if previous is None else as_result(previous)
        measured = measure(parser, listed, context, request, self._rescorer(history))
        plain = {frame.text: frame for frame in measured[0] if not (before or frame.row[LINKED])}

        def by_itself(text: str) -> Result:
            if frame := plain.get(text):  # the verdict adds to the slots that it is given
                return parser.judge.conclude(replace(frame, slots=[*frame.slots]), request)
            return parse(listener, (text,), (context,) if context else None, request, before)[0]

        alone = [by_itself(each.text) for each in listed[:MOST_EXPLAINED]]
        result = parse_list(listener, listed, context, request, before) or _voted(
            listener, listed, measured, request, before
        )
        weights = parser.model.nbest_weights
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
        measured = measure(listener.parser, listed, context, request, self._rescorer(history))
        return _voted(listener, listed, measured, request, before)

    def _rescorer(self, history: "History | None") -> Rescorer | None:
        return Rescorer(self.lm, history or self.lm.start()) if self.lm else None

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


def _voted(
    listener: Listener,
    listed: list[Hypothesis],
    measured: tuple[list[Frame], Doubles],
    request: Request,
    previous: Result | None,
) -> Result:
    frame = read_nbest(listener.parser, listed, measured, request)
    return listener.reconsider(frame, request, previous) or listener.parser.judge.conclude(frame, request)
