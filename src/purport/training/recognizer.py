"""Learns from the rows that have recognizer output: their wordings, their misheard names, and whom to trust."""

import logging
import os
from collections.abc import Sequence
from random import Random

import numpy as np
from msgspec.structs import replace
from rapidfuzz.distance import Indel, Levenshtein

from ..arrays import Floats
from ..catalog.layers import Catalogs, Layer
from ..catalog.matching import spoken_keys
from ..catalog.ranker_fitting import Choice, fit_choices
from ..data.records import Example, Span
from ..engine.decoder import NO_HINTS
from ..engine.model import Model
from ..engine.nbest import measure
from ..engine.nbest_ngram import count_ngrams
from ..engine.parser import Parser
from ..engine.request import Request
from ..text.tokens import START, STOP, folded_tokens, tokens_of

E = lambda n, d: float(os.environ.get(n, d))

log = logging.getLogger(__name__)
_MOST_HELD_OUT = 800
_MOST_NAMES = 1500
_FEWEST = 30  # rows, to refine anything
_RECOGNIZABLE = E("RC", 0.5)  # the likeness under which what was heard no longer stands for what was said
_RANKER_STIFFNESS, _NBEST_STIFFNESS = 20.0, 10.0


class Transcripts:
    def __init__(self, examples: Sequence[Example], dev: Sequence[Example], seed: int) -> None:
        self._examples, self._random = examples, Random(seed)
        lists = [number for number, example in enumerate(examples) if len(example.nbest) > 1]
        self._trials = [example for example in dev if len(example.nbest) > 1][:_MOST_HELD_OUT]
        wanted = min(_MOST_HELD_OUT - len(self._trials), len(lists) // 5) if len(lists) >= 5 * _FEWEST else 0
        # These rows teach how to choose from a list, so the other models must not have met their lists.
        self._held = set(self._random.sample(lists, wanted))
        self._trials += [examples[number] for number in sorted(self._held)]
        self._heard = [
            (number, heard)
            for number, example in enumerate(examples)
            if example.nbest and number not in self._held
            for heard in [as_heard(example, example.nbest[0].text)]
        ]

    def variations(self) -> list[tuple[int, Example]]:
        """Return examples as they were misheard, each with the number of the one it came from."""
        if E("NOVAR", 0):
            return []
        return [
            (number, heard)
            for number, heard in self._heard
            if heard and heard.text != self._examples[number].text
        ]

    def refine(self, model: Model) -> Model:
        """Return the model with its ranker and its n-best weights moved toward this recognizer."""
        catalogs = Catalogs((Layer(model.index),))
        model = replace(model, ranker=self._ranker(model, catalogs))
        if len(self._trials) < _FEWEST:
            return model
        log.info("Learning to choose from %d n-best lists.", len(self._trials))
        others = [(e.text, e.slots) for number, e in enumerate(self._examples) if number not in self._held]
        parser = Parser(replace(model, class_ngram=count_ngrams(others, model.core.language)))
        request, choices = Request(catalogs, NO_HINTS.allowed, False, None), []
        for example in self._trials:
            results, measures = measure(parser, example.nbest, example.context, request)
            said = parser.parse([example.text], [example.context] if example.context else None, request)[0]
            meant = {(slot.slot, slot.id or str(slot.value).lower()) for slot in said.slots}
            errors = np.array(
                [
                    2 * (result.intent != example.intent)
                    + len(meant ^ {(slot.slot, slot.id or str(slot.value).lower()) for slot in result.slots})
                    for result in results
                ]
            )
            if errors.min() < errors.max():
                choices.append(Choice((measures - measures[0]).astype(np.float32), errors == errors.min(), 1))
        return replace(
            model, nbest_weights=fit_choices(choices, model.nbest_weights, _NBEST_STIFFNESS, or_none=False)
        )

    def _ranker(self, model: Model, catalogs: Catalogs) -> Floats:
        numbers = {
            slot.key: n for n, slot in enumerate(model.slots) if n in catalogs.slots and not slot.closed
        }
        names = [
            (
                numbers[span.slot],
                span,
                example.text[span.start : span.end],
                heard.text[other.start : other.end],
            )
            for example, heard in ((self._examples[number], heard) for number, heard in self._heard)
            if heard
            for span, other in zip(example.slots, heard.slots, strict=True)
            if span.slot in numbers
        ]
        choices, language = [], model.core.language
        for slot, span, said, heard in self._random.sample(names, min(len(names), _MOST_NAMES)):
            right, key = spoken_keys([str(span.value or said), heard], language).tolist()
            if not catalogs.look_up(slot, key) and (found := catalogs.like_text(slot, heard, language)):
                rows = {place.row for place, _ in catalogs.look_up(slot, right) if not span.unlisted}
                places, features = zip(*found, strict=True)
                choices.append(
                    Choice(np.array(features), np.array([place.row in rows for place in places]), 1)
                )
        if len(choices) < _FEWEST:
            return model.ranker
        log.info("Refining the name ranker on %d misheard or unlisted names.", len(choices))
        return fit_choices(choices, model.ranker, _RANKER_STIFFNESS, or_none=True)


def as_heard(example: Example, text: str) -> Example | None:
    """Move the example's labels onto what a recognizer heard. Return None if too little of it is left."""
    if text == example.text:
        return example
    tokens = tokens_of([example.text, text])
    words, offsets, cut = folded_tokens(tokens), tokens.rows[:, [START, STOP]].tolist(), tokens.first.item(1)
    said, heard = " ".join(words[:cut]), " ".join(words[cut:])
    if said == heard:
        return example
    if Indel.normalized_similarity(said, heard) < _RECOGNIZABLE:
        return None
    # Each letter takes the label of the one it lines up with, and each word that of most of its letters.
    owners = [
        next((n for n, span in enumerate(example.slots) if span.start < stop and start < span.end), -1)
        for word, (start, stop) in zip(words[:cut], offsets, strict=False)
        for _ in range(len(word) + 1)
    ]
    moved: list[int] = []
    for _, start, end, heard_start, heard_end in Levenshtein.opcodes(said, heard):
        moved += (
            owners[start:end]
            if end - start == heard_end - heard_start
            else [owners[start]] * (heard_end - heard_start)
        )
    spans: dict[int, Span] = {}
    at = 0
    for word, (start, stop) in zip(words[cut:], offsets[cut:], strict=True):
        letters, at = moved[at : at + len(word)], at + len(word) + 1
        if (owner := max(letters, key=letters.count, default=-1)) >= 0:
            spans[owner] = Span(
                example.slots[owner].slot, spans[owner].start if owner in spans else start, stop
            )
    kept = len(spans) == len(example.slots) and all(
        Indel.normalized_similarity(
            example.text[own.start : own.end].lower(), text[span.start : span.end].lower()
        )
        >= _RECOGNIZABLE
        for own, span in zip(example.slots, spans.values(), strict=True)
    )
    return replace(example, text=text, slots=tuple(spans.values()), nbest=()) if kept else None
