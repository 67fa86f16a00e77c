"""Turns frames into an n-best list, in which names are written as the catalogs have them.

The project's wordings may lift a hypothesis only so far over what was plainly heard, and hardly at all over a
"don't" or a question, so that other talk is not bent into commands.
"""

from collections.abc import Iterator
from itertools import chain
from math import log
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from ...catalog.layers import Catalogs
from ...ctc.alphabet import Labels, joined
from ...data.records import Hypothesis
from ..parser import Parser
from ..request import Request
from ..results import Result, Slot
from ..verdict import is_misphrased
from .choosing import choose_names
from .class_model import ClassModel
from .hearing import Hearing
from .lexicons import Stocker
from .names import Name
from .sketches import Gap, Sketch, filled
from .utterance import Utterance

# A hypothesis's score, on the scale that the decision expects of a recognizer.
_FRAMES, _WORDS, _WORDING, _NAMES = 0.7, 0.4, 0.7, 1.5
_MOST_LIFT, _MOST_LIFT_OVER_CUE = 5.0, 2.0
_WIDEST = 8.0  # how far behind a hypothesis is still listed


class Heard(NamedTuple):
    hypotheses: list[Hypothesis]
    catalogs: Catalogs  # to read them with
    guesses: dict[str, float]  # the names that were not heard as they are written, with their probabilities

    def marked(self, result: Result) -> Result:
        """Show which names were guessed, as the text no longer does."""

        def mark(slots: list[Slot]) -> list[Slot]:
            return [
                replace(slot, match="sound", confidence=min(slot.confidence, self.guesses[slot.text]))
                if slot.match and slot.text in self.guesses
                else slot
                for slot in slots
            ]

        then = tuple(replace(command, slots=mark(command.slots)) for command in result.then)
        return replace(result, slots=mark(result.slots), then=then)


# Built at first use, and kept for as long as the parser is.
_PREPARED: WeakKeyDictionary[Parser, tuple[ClassModel, Stocker]] = WeakKeyDictionary()


def attend(parser: Parser, logprobs: Any, labels: Labels, catalogs: Catalogs) -> Utterance:
    if parser not in _PREPARED:
        classes = ClassModel(parser.model)
        _PREPARED[parser] = classes, Stocker(classes.free, classes.tokens)
    classes, stocker = _PREPARED[parser]
    return Utterance(parser.model, classes, stocker.stock(catalogs), Hearing(classes, logprobs, labels))


def transcribe(parser: Parser, logprobs: Any, labels: Labels, request: Request) -> Heard:
    utterance = attend(parser, logprobs, labels, request.catalogs)
    if not utterance.hearing.letters(0, utterance.length):  # no wording may make words of noise
        return Heard([Hypothesis("")], request.catalogs, {})
    choices = choose_names(utterance)
    best = {gap: options[0][0] for gap, options in choices.items()}
    variants = [(best, 0.0)] + [
        (best | {gap: name}, _NAMES * log(chance / options[0][1]))
        for gap, options in choices.items()
        for name, chance in options[1:]
    ]
    scores: dict[str, float] = {}
    for sketch, score in _scored(parser, utterance, best, request):
        for names, behind in variants:
            text = _text(utterance, sketch, names)
            scores[text] = max(scores.get(text, -np.inf), score + behind)
    ranked = sorted(scores.items(), key=lambda pair: -pair[1])
    hypotheses = [Hypothesis(text, score) for text, score in ranked if score > ranked[0][1] - _WIDEST]
    checked = {name[:2] for names, _ in utterance.candidates.values() for name in names}
    guesses = {
        name.text: chance
        for gap, options in choices.items()
        for name, chance in options
        if "".join(utterance.classes.spoken([name.text])) != "".join(utterance.as_heard(gap))
    }
    return Heard(hypotheses, Catalogs(request.catalogs.layers, checked), guesses)


def _scored(
    parser: Parser, utterance: Utterance, names: dict[Gap, Name], request: Request
) -> Iterator[tuple[Sketch, float]]:
    sketches, wordings = zip(*_around(utterance, [*names]), strict=True)
    heard = utterance.measure([*sketches]) @ [_FRAMES, _WORDS]
    texts = [_text(utterance, sketch, names) for sketch in sketches]
    plain = texts[heard.argmax()]
    usual = max(wording for wording, text in zip(wordings, texts, strict=True) if text == plain)
    reading = parser.read([plain], None, request)[0]
    cued = reading.confidence <= request.threshold and is_misphrased(reading)
    lifts = np.minimum(_WORDING * (np.array(wordings) - usual), _MOST_LIFT_OVER_CUE if cued else _MOST_LIFT)
    return zip(sketches, (heard + lifts).tolist(), strict=True)


def _around(utterance: Utterance, gaps: list[Gap]) -> Iterator[tuple[Sketch, float]]:
    """Yield the sketches that agree with these gaps, and what was plainly heard around them."""
    for sketch, wording in utterance.sketches.items():
        same = tuple(next(filter(p.is_same, gaps), p) if isinstance(p, Gap) else p for p in sketch)
        if all(gap in same for gap in gaps):
            yield same, wording
    starts, ends = [0, *(gap.end for gap in gaps)], [*(gap.start for gap in gaps), utterance.length]
    heard = [utterance.hearing.words(start, end) for start, end in zip(starts, ends, strict=True)]
    for rank in range(max(map(len, heard))):
        *runs, last = (options[min(rank, len(options) - 1)] for options in heard)
        sketch = (*chain(*map(_then, runs, gaps)), *last)
        yield sketch, utterance.classes.wording([p.slot if isinstance(p, Gap) else p for p in sketch])


def _then(words: Sketch, gap: Gap) -> Sketch:
    return *words, gap


def _text(utterance: Utterance, sketch: Sketch, names: dict[Gap, Name]) -> str:
    return joined(filled(sketch, lambda gap: (names[gap].text,) if gap in names else utterance.as_heard(gap)))
