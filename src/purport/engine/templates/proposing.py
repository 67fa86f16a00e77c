"""Puts the readings that templates propose before the decoder, beside the one that it found itself."""

from ..decoding.decoder import Decoder
from ..decoding.layout import DOUBT, SPAN_END, SPAN_ENTRIES, SPAN_SLOT, SPAN_START, STRANGE
from ..frames import Frame
from ..model import Model
from ..request import Request
from ..resolving.resolver import Resolver
from ..verdict import is_misphrased
from .automaton import Automaton
from .matcher import Match, TemplateMatcher

_SURE = 0.9  # a reading that a template bears out is not judged again from here on


class Proposer:
    def __init__(self, model: Model, automaton: Automaton, decoder: Decoder, resolver: Resolver) -> None:
        patterns = [slot.patterns for slot in model.slots]
        self._matcher = TemplateMatcher(automaton, model.core.language, model.language_file, patterns)
        self._decoder, self._resolver, self._contextual = decoder, resolver, automaton.contextual

    def reconsider(self, first: Frame, request: Request) -> Frame:
        """Return the better of a finished reading and those of the templates that fit its text."""
        if first.context and self._contextual:
            return first
        matches = self._matcher.match(first.text, request.catalogs, guessing=True)
        if not matches or (first.confidence > _SURE and _is_among(first, matches)):
            return first
        if any(match.guessed for match in matches):
            matches = self._matcher.match(first.text, request.catalogs)
        if len(request.allowed):
            matches = [match for match in matches if request.allowed[match.number]]
        if not matches or self._stands(first, matches, request):
            return first
        own = [match for match in matches if match.number == first.number]
        judged = [self._judged(first, match, request) for match in own or matches]
        best = max(judged, key=lambda frame: frame.confidence)
        if matches[0].loose or _is_among(first, matches):
            return best if best.confidence > first.confidence else first
        return best

    def _stands(self, first: Frame, matches: list[Match], request: Request) -> bool:
        """Tell whether the first reading has seen something that a template cannot."""
        match, acted = matches[0], first.confidence > request.threshold
        if match.loose:  # a wildcard would swallow a retraction, an unknown room or a misheard name
            refused = not acted and (is_misphrased(first) or first.fault is not None)
            return refused or any(slot.match == "sound" for slot in first.slots)
        titles = [span for span in match.spans if span[SPAN_ENTRIES] and span[SPAN_SLOT] not in self._resolver.strict]
        if not titles:
            return False
        places = [span[SPAN_START : SPAN_END + 1] for span in first.spans]
        if any(
            each.number == first.number and [span[SPAN_START : SPAN_END + 1] for span in each.spans] == places
            for each in matches
        ):  # a name in two catalogs, whose weights the models know
            in_doubt = len(matches) > 1 or not _is_among(first, matches)
            return in_doubt and all(span[SPAN_ENTRIES] for span in first.spans if span[SPAN_SLOT] not in self._resolver.strict)
        # An open catalog has titles such as "The Next Song", and the project's own words come before those.
        outside = any(all(end <= span[SPAN_START] or span[SPAN_END] <= start for start, end in places) for span in titles)
        return acted and outside and not first.row[STRANGE]

    def _judged(self, first: Frame, match: Match, request: Request) -> Frame:
        frame = self._decoder.as_worded(first, request, match.number, match.spans, loose=match.loose)
        if frame is None:
            return first
        self._resolver.name(frame, request.catalogs)
        self._resolver.typed.read(frame, request.now, widen=False)
        self._resolver.check_values(frame, request.catalogs)
        return frame


def _is_among(frame: Frame, matches: list[Match]) -> bool:
    spans = [(span[SPAN_SLOT], slot.start, slot.end) for span, slot in zip(frame.spans, frame.slots)]  # noqa: B905
    for match in matches:
        if match.number == frame.number and [span[:3] for span in match.spans] == spans:
            return True
    return False
