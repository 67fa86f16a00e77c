"""Makes up variations of lessons, by which they carry over to other wordings and other values."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ..catalog.layers import Catalogs, Layer
from ..data.records import Example, Span, outside_spans
from ..engine.decoding.layout import NO_HINTS, SPAN_SLOT
from ..engine.model import Model
from ..engine.parser import Parser
from ..engine.request import Request
from ..languages import LanguageFile
from ..text.words import rough_words
from ..training.fillers import Fillers
from ..training.rows import Material
from ..training.variations import Variations

_FEWEST_DRILLS = 0.1  # of those that a class gets, for its lessons


def with_examples(material: Material, shown: list[Example], fillers: Fillers, file: LanguageFile) -> Material:
    if not shown:
        return material
    first, examples = len(material.examples), material.examples + shown
    variations = Variations(shown, fillers, file)
    sizes, own = (Counter((each.intent, each.fixed) for each in rows) for rows in (examples, shown))
    shares = {key: max(count / sizes[key], _FEWEST_DRILLS) for key, count in own.items()}
    varied = [(first + at, each) for at, each in variations.of_examples()]
    drills = [
        (first + at, each)
        for at, each in variations.drills()
        if fillers.random.random() < shares[each.intent, each.fixed]
    ]
    return material._replace(
        examples=examples, variations=material.variations + varied, drills=material.drills + drills
    )


def with_refusals(
    material: Material, refused: list[Example], fillers: Fillers, file: LanguageFile
) -> Material:
    """The texts themselves are among the negatives already."""
    if not refused:
        return material
    said = {each.text.lower() for each in (*material.examples, *material.negatives)}
    varied = (
        each for _, each in Variations(refused, fillers, file).of_examples() if each.text.lower() not in said
    )
    made = dict.fromkeys(Example(each.text, context=each.context) for each in varied)
    return material._replace(negatives=[*material.negatives, *made])


def as_read(trained: Model, examples: Sequence[Example], refused: Sequence[Example]) -> list[Example]:
    """Give a text to refuse the slots that it was read with, if other values would be no better.

    That is so if its values are valid, and it has a word that the intent's examples lack.
    """
    if not refused:
        return []
    words: dict[str | None, set[str]] = defaultdict(set)
    for example in examples:
        words[example.intent].update(_words_outside(example.text, example.slots))
    labelled = {span.slot for example in examples for span in example.slots}
    request = Request(Catalogs((Layer(trained.index),)), NO_HINTS.allowed, trained.threshold)
    frames = Parser(trained).read(
        [each.text for each in refused], [each.context for each in refused], request
    )
    read = []
    for frame in frames:
        found = [
            (trained.slots[span[SPAN_SLOT]], slot)
            for span, slot in zip(frame.spans, frame.slots, strict=True)
        ]
        spans = tuple(Span(known.key, slot.start, slot.end) for known, slot in found)
        valid = not frame.fault and all(
            (slot.match or known.type) and known.key in labelled for known, slot in found
        )
        strange = not words[trained.classes[frame.number].intent].issuperset(
            _words_outside(frame.text, spans)
        )
        read.append(Example(frame.text, slots=spans if valid and strange else (), context=frame.context))
    return read


def _words_outside(text: str, spans: Sequence[Span]) -> list[str]:
    return rough_words(" ".join(outside_spans(text, ((span.start, span.end) for span in spans))))
