"""Puts the readings that templates propose before the decoder, beside the one that it found itself."""

from collections.abc import Iterator

from ...data.records import FROM_CALLER
from ...deciding.evidence import Doubt, Sign
from ...text.lexicon import gloss
from ...text.marks import ACTS, CUES
from ...text.strings import pack
from ...text.tokens import START, tokenize
from ..conversation.words import words_of
from ..decoding.decoder import Decoder
from ..decoding.layout import (
    DOUBT,
    DOUBTED_END,
    DOUBTED_SLOT,
    DOUBTED_START,
    SPAN_ENTRIES,
    SPAN_SLOT,
    STRANGE,
    SpanRow,
)
from ..frames import Fault, Frame
from ..model import Model
from ..request import Request
from ..resolving.resolver import Resolver
from ..resolving.typed import has_value
from ..results import Slot
from ..verdict import is_misphrased
from .automaton import Automaton
from .matcher import Match, TemplateMatcher

SETTING = 2  # in an automaton's `closed`: a list of the sentences' own, which names nothing of the user's
_SURE = 0.9  # a reading that a template bears out is not judged again from here on
_ALL_TEMPLATES = 0.999  # of a class's examples


class Proposer:
    def __init__(self, model: Model, automaton: Automaton, decoder: Decoder, resolver: Resolver) -> None:
        patterns = [slot.patterns for slot in model.slots]
        self._matcher = TemplateMatcher(automaton, model.core.language, model.language_file, patterns)
        self._decoder, self._resolver, self._contextual = decoder, resolver, automaton.contextual
        self._settings = {slot for slot, kind in enumerate(automaton.closed.tolist()) if kind == SETTING}
        self._leads = {"", *model.language_file.names.articles}
        self._core, self._intents = model.core, model.core.habits.intents.tolist()
        self._only_templates = (model.core.habits.traits[:, Sign.TEMPLATED] > _ALL_TEMPLATES).tolist()
        # These imply what they act on, and leave where to the caller: "lights on".
        self._local = [
            len(each.fixed) > 1 and FROM_CALLER in dict(each.fixed).values() for each in model.classes
        ]

    def reconsider(self, first: Frame, request: Request) -> Frame:
        """Return the better of a finished reading and those of the templates that fit its text."""
        if first.context and self._contextual:
            return first
        matches = self._matcher.match(first.text, request.catalogs, guessing=True)
        first.worded = bool(matches) and _agrees(first, matches[0])
        if (
            not matches
            and first.confidence > request.threshold
            and not first.slots
            and self._local[first.number]
        ):
            self._check_pronouns(first)
        if not matches or (first.confidence > _SURE and first.worded):
            return first
        if any(match.guessed for match in matches):
            matches = self._matcher.match(first.text, request.catalogs)
        # Within an intent the earliest template holds. Between intents the models choose.
        by_intent: dict[int, Match] = {}
        for match in matches:
            if not len(request.allowed) or request.allowed[match.number]:
                by_intent.setdefault(self._intents[match.number], match)
        own = by_intent.get(self._intents[first.number])
        if own and self._has_namesakes(first, own, matches):
            return first
        rivals = [own] if own else by_intent.values()
        frames = (self._contest(first, match, request) for match in rivals)
        return max(frames, key=lambda frame: frame.confidence, default=first)

    def _check_pronouns(self, frame: Frame) -> None:
        """Keep "it" from standing for all that the class implies, such as the lights of a room."""
        words = words_of(frame.text, self._decoder.boxed)
        pronouns = [frame.text[word.start : word.end] for word in words if word.is_pronoun]
        if pronouns and not any(word.is_telling and not word.marks & ACTS for word in words):
            frame.rule_out(Fault("unknown_value", "unknown_words", heard=pronouns[0]))

    def _contest(self, first: Frame, match: Match, request: Request) -> Frame:
        acted = first.confidence > request.threshold
        if self._is_overlooked(first, match, acted) or (acted and self._is_own_wording(first, match)):
            return first
        frame = self._decoder.as_worded(
            first, request, match.number, match.spans, loose=bool(match.wildcards)
        )
        frame.worded = True
        self._resolver.name(frame, request.catalogs)
        self._resolver.typed.read(frame, request.now, widen=False)
        self._resolver.check_values(frame, request.catalogs)
        if not _agrees(first, match):
            if not match.wildcards:
                return frame
            if acted and self._intents[first.number] == self._intents[match.number]:
                # The tagger may have left out words that no template has, and that a wildcard would take.
                return (
                    frame if frame.confidence > request.threshold and self._refines(first, match) else first
                )
        return frame if frame.confidence > first.confidence else first

    def _titles(self, match: Match) -> list[tuple[int, ...]]:
        """Return the offsets of the names from open catalogs, which may be any words at all."""
        strict = self._resolver.strict
        return [span[1:3] for span in match.spans if span[SPAN_ENTRIES] and span[SPAN_SLOT] not in strict]

    def _has_namesakes(self, first: Frame, match: Match, matches: list[Match]) -> bool:
        """Tell whether a title is in two catalogs. Templates cannot choose there, and the models can."""
        titles = self._titles(match)
        listed = {(slot.start, slot.end): span[SPAN_SLOT] for span, slot in _pairs(first) if slot.match}
        if not titles or first.fault or not all(title in listed for title in titles):
            return False
        if len({*listed.values()}) < len({span[SPAN_SLOT] for span in match.spans if span[SPAN_ENTRIES]}):
            return False  # the tagger gave one slot two of them
        spans = (span for each in matches for span in each.spans)
        return any(span[1:3] in titles and listed[span[1], span[2]] != span[SPAN_SLOT] for span in spans)

    def _is_own_wording(self, first: Frame, match: Match) -> bool:
        """Tell whether a title, such as "The Next Song", is only words that the first reading knows."""
        return not first.row[STRANGE] and any(
            all(slot.end <= start or end <= slot.start for slot in first.slots)
            for start, end in self._titles(match)
        )

    def _is_overlooked(self, first: Frame, match: Match, acted: bool) -> bool:
        """Tell whether a wildcard would swallow a retraction, an unknown room or a name that was found."""
        if not match.wildcards:
            return False
        doubt, strict = first.row[DOUBT], self._resolver.strict - self._settings
        if not acted and is_misphrased(first):
            return not self._accounts_for_cue(first, match)
        found = [
            (slot.start, slot.end)
            for span, slot in _pairs(first)
            if (acted if has_value(slot) else span[SPAN_SLOT] in strict)
        ]
        if not acted and doubt == Doubt.TARGET and first.row[DOUBTED_SLOT] not in self._settings:
            found.append((first.row[DOUBTED_START], first.row[DOUBTED_END]))
        return any(slot.match == "sound" for slot in first.slots) or any(
            low <= start and end <= high and high - low > end - start
            for low, high in match.wildcards
            for start, end in found
        )

    def _accounts_for_cue(self, first: Frame, match: Match) -> bool:
        """Tell whether the cue that the first reading was refused for is the template's own."""
        cue, core = first.row[DOUBT] - Doubt.CUES, self._core
        if cue < 0:
            return False
        tokens = tokenize(pack([first.text]), core.language.characters)
        marked = gloss(tokens, core.lexicon, core.language.frequencies).marks >> cue & 1 == 1
        if starts := tokens.rows[marked, START].tolist():
            return not any(low <= start < high for start in starts for low, high in match.wildcards)
        # A time is no condition where the template has a blank for it.
        typed = self._resolver.typed.slots
        return CUES[cue] == "condition" and any(span[SPAN_SLOT] in typed for span in match.spans)

    def _refines(self, first: Frame, match: Match) -> bool:
        """Tell whether the wildcards take only words that were in a slot already, and their article."""
        slots = [slot for slot in first.slots if self._only_templates[first.number] or not has_value(slot)]
        return all(
            any(
                end <= slot.end and first.text[start : slot.start].strip().lower() in self._leads
                for slot in slots
            )
            for start, end in match.wildcards
        )


def _pairs(frame: Frame) -> Iterator[tuple[SpanRow, Slot]]:
    return zip(frame.spans, frame.slots)  # noqa: B905


def _agrees(frame: Frame, match: Match) -> bool:
    if match.number != frame.number or len(match.spans) != len(frame.spans):
        return False
    for theirs, span, slot in zip(match.spans, frame.spans, frame.slots):  # noqa: B905
        if theirs[:3] != (span[SPAN_SLOT], slot.start, slot.end):
            return False
    return True
