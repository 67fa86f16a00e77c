"""Reads the very words of a lesson as they were taught. The fitted models answer for other wordings."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from ...catalog.matching import NAMED
from ...data.records import Example, Span, outside_spans
from ...languages.phrases import written_out
from ...text.words import rough_words
from ..decoding.layout import LINKED, SPAN_SLOT, TRACED_CLASS, TRACED_ODDS
from ..frames import Fault, Frame
from ..model import Model
from ..request import Request
from ..resolving.resolver import Resolver
from ..results import RankedIntent, Result, Slot

_ENDS = " \t\n.,!?¿¡。，！？"
_MOST_COURTESIES = 3
_NEXT_TO_NONE, _CERTAIN = 1e-6, 30.0  # a probability, and log odds


def is_refused_as_taught(result: Result) -> bool:
    return bool(result.ranking) and result.ranking[0].confidence == _NEXT_TO_NONE


class Recall:
    def __init__(self, model: Model, resolver: Resolver) -> None:
        self._model, self._resolver = model, resolver

    @cached_property
    def _lessons(self) -> dict[tuple[str, str], Example]:
        taught = self._model.taught
        general = [
            each for each in taught if each.slots and not each.intent and self._model.classes[0].intent
        ]
        lessons = {(_key(_masked(each.text, each.slots)), each.context): each for each in general}
        return lessons | {(_key(each.text), each.context): each for each in taught}

    @cached_property
    def _courtesies(self) -> list[tuple[str, ...]]:
        words = self._model.language_file.words
        return [(*filter(None, map(_key, written_out(side))),) for side in (words.openings, words.closings)]

    @cached_property
    def _contextual(self) -> bool:
        return any(example.context for example in self._model.examples())

    def as_taught(self, frame: Frame, request: Request) -> Frame:
        lesson = self.lesson_on(frame)
        return self._recalled(frame, lesson, request) if lesson else frame

    def lesson_on(self, frame: Frame) -> Example | None:
        # A context that the project's wordings do not depend on must not hide a lesson.
        text, slots = frame.text, frame.slots
        context = frame.context if frame.context and self._contextual else ""
        for said in (text, _masked(text, slots)) if slots else (text,):
            for key in self._bare(_key(said), _MOST_COURTESIES):
                if lesson := self._lessons.get((key, context)):
                    return lesson
        return None

    def _bare(self, key: str, depth: int) -> Iterator[str]:
        """Yield the words, and then what is left of them without courtesies such as "please"."""
        yield key
        openings, closings = self._courtesies
        rests = []
        if depth and key.endswith(closings):
            cuts = (len(key) - len(words) for words in closings if key.endswith(words))
            rests = [key[:at] for at in cuts if not _is_in_word(key, at)]
        if depth and key.startswith(openings):
            cuts = (len(words) for words in openings if key.startswith(words))
            rests += [key[at:] for at in cuts if not _is_in_word(key, at)]
        for rest in rests:
            yield from self._bare(_key(rest), depth - 1)

    def _recalled(self, frame: Frame, lesson: Example, request: Request) -> Frame:
        whole = replace(frame, row=(*frame.row[:LINKED], 0, *frame.row[LINKED + 1 :]))  # one command
        meant = lesson.intent, dict(lesson.fixed)
        numbers = [
            at for at, known in enumerate(self._model.classes) if (known.intent, dict(known.fixed)) == meant
        ]
        if not numbers:
            whole.scope = _NEXT_TO_NONE
            whole.ranking = [replace(ranked, confidence=_NEXT_TO_NONE) for ranked in frame.ranking]
            whole.rule_out(Fault("out_of_scope", "out_of_scope"))
            return whole
        if len(request.allowed) and not request.allowed[numbers[0]]:
            return frame
        whole.number, whole.confidence, whole.scope, whole.fault = numbers[0], 1.0, 1.0, None
        if lesson.intent is not None:
            whole.ranking = [RankedIntent(lesson.intent, self._model.classes[whole.number].domain, 1.0)]
        if whole.traces is not None:
            whole.traces[:, TRACED_ODDS:TRACED_CLASS] = _CERTAIN
        self._fill(whole, lesson, request)
        self._resolver.check_values(whole, request.catalogs)
        self._resolver.check_required(whole)
        return whole

    def _fill(self, frame: Frame, lesson: Example, request: Request) -> None:
        """Give the frame the lesson's slots. Those that it found itself keep their entries."""
        numbers = {slot.key: number for number, slot in enumerate(self._model.slots)}
        found = {
            (span[SPAN_SLOT], s.start, s.end): s for span, s in zip(frame.spans, frame.slots, strict=True)
        }
        key, last = _key(lesson.text), len(frame.text)
        shift = _lower(frame.text).find(key) - _lower(lesson.text).find(key)
        places = [(numbers[s.slot], max(s.start + shift, 0), min(s.end + shift, last)) for s in lesson.slots]
        places = [place for place in places if place[1] < place[2]]
        frame.spans, frame.slots = [(*place, 0, -1, NAMED, 1, 1) for place in places], []
        for number, start, end in places:
            heard = frame.text[start:end]
            frame.slots.append(
                Slot(self._model.slots[number].name, start, end, heard, heard, None, None, 1.0)
            )
        self._resolver.name(frame, request.catalogs)
        for at, place in enumerate(places):
            if not frame.slots[at].match and place in found and found[place].match:
                frame.slots[at] = found[place]  # by its sound, or in another form
        self._resolver.typed.read(frame, request.now)


def _is_in_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    return rough_words(pair) == [pair]


def _masked(text: str, slots: Sequence[Slot | Span]) -> str:
    return "\0".join(outside_spans(text, ((slot.start, slot.end) for slot in slots)))


def _key(text: str) -> str:
    return _lower(text.strip(_ENDS))


def _lower(text: str) -> str:
    """Keep the offsets, and make a letter's case independent of its neighbours."""
    return text.lower() if text.isascii() else "".join(letter.lower()[0] for letter in text)
