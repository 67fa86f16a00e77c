"""Learns from rows with recognizer output: its wordings, its misheard names, and how far to trust it."""

import logging
from collections.abc import Sequence
from itertools import chain
from random import Random

import numpy as np
from msgspec.structs import replace

from ..catalog.layers import Catalogs, Layer
from ..catalog.matching import spoken_keys
from ..data.records import Example, Hypothesis
from ..engine.decoding.layout import NO_HINTS
from ..engine.frames import Frame
from ..engine.model import Model
from ..engine.nbest.choosing import ballot_of, measure
from ..engine.nbest.class_ngram import count_ngrams
from ..engine.nbest.list_classifier import ListClassifier, list_evidence, list_features
from ..engine.nbest.vote import intent_of, intent_vote
from ..engine.parser import Parser
from ..engine.request import Request
from ..numeric.arrays import Doubles, Floats, frozen
from ..numeric.choices import Choices, fit_choices
from ..text.hashing import make_table, number_keys
from ..text.language import Language
from ..text.tokens import folded_words
from .mishearing import as_heard

log = logging.getLogger(__name__)
_Measured = tuple[list[Frame], Doubles]
_MOST_HELD_OUT = 800
_MOST_NAMES = 1500
_FEWEST = 30  # rows, to refine anything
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
            (number, as_heard(example, example.nbest[0].text))
            for number, example in enumerate(examples)
            if example.nbest and number not in self._held
        ]

    def variations(self) -> list[tuple[int, Example]]:
        """Return examples as they were misheard, each with the number of the one it came from."""
        varied = [
            (number, heard) for number, heard in self._heard if heard and heard is not self._examples[number]
        ]
        if not varied:
            return []
        # A mishearing that is a request in its own right would teach the wrong meaning for it.
        said = set(chain(*folded_words(example.text for example in self._examples)))
        spellings = folded_words(heard.text for _, heard in varied)
        return [pair for pair, words in zip(varied, spellings, strict=True) if not said.issuperset(words)]

    def refine(self, model: Model) -> Model:
        """Return the model with its ranker and its n-best weights moved toward this recognizer."""
        catalogs = Catalogs((Layer(model.index),))
        model = replace(model, ranker=self._ranker(model, catalogs))
        if len(self._trials) < _FEWEST:
            return model
        log.info("Learning to choose from %d n-best lists.", len(self._trials))
        others = [example for number, example in enumerate(self._examples) if number not in self._held]
        language, request = model.core.language, Request(catalogs, NO_HINTS.allowed, model.threshold)
        parser = Parser(
            replace(model, class_ngram=count_ngrams([(e.text, e.slots) for e in others], language))
        )
        measured = [measure(parser, example.nbest, example.context, request) for example in self._trials]
        meant = parser.read([e.text for e in self._trials], [e.context for e in self._trials], request)
        model = replace(model, nbest_weights=self._nbest_weights(model.nbest_weights, meant, measured))
        if len(self._held) < _FEWEST or len({known.intent for known in model.classes}) < 2:
            return model
        blend = self._blend(model, _fit_lists(others, language), measured)
        return replace(model, list_classifier=_fit_lists(self._examples, language)._replace(blend=blend))

    def _nbest_weights(self, prior: Floats, meant: list[Frame], measured: list[_Measured]) -> Floats:
        """Favour the hypotheses that parse most like the true text."""
        choices = []
        for example, said, (frames, measures) in zip(self._trials, meant, measured, strict=True):
            errors = np.array(
                [
                    (intent_of(one) != (example.intent or "")) + len(_values(said) ^ _values(one))
                    for one in frames
                ]
            )
            if errors.min() < errors.max():
                choices.append(((measures - measures[0]).astype(np.float32), errors == errors.min()))
        return fit_choices(Choices.among(choices), prior, _NBEST_STIFFNESS, or_none=False)

    def _blend(self, model: Model, classifier: ListClassifier, measured: list[_Measured]) -> Floats:
        """Weigh a classifier that has not met the trials against their hypotheses' own vote."""
        choices = []
        for example, (frames, measures) in zip(self._trials, measured, strict=True):
            if example.intent in classifier.intents:
                voted = intent_vote(
                    frames, ballot_of(frames, measures, model.nbest_weights, model.threshold).shares
                )
                evidence = list_evidence(classifier, example.nbest, voted, model.core.language)
                choices.append((evidence, np.array(classifier.intents) == example.intent))
        return fit_choices(Choices.among(choices), classifier.blend, _NBEST_STIFFNESS, or_none=False)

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
                choices.append((np.array(features), np.array([place.row in rows for place in places])))
        if len(choices) < _FEWEST:
            return model.ranker
        log.info("Refining the name ranker on %d misheard or unlisted names.", len(choices))
        return fit_choices(Choices.among(choices), model.ranker, _RANKER_STIFFNESS, or_none=True)


def _values(frame: Frame) -> set[tuple[str, str]]:
    return {(slot.slot, slot.id or str(slot.value).lower()) for slot in frame.slots}


def _fit_lists(examples: Sequence[Example], language: Language) -> ListClassifier:
    """Train on each example's list, and on its true text as a list of one."""
    from scipy.sparse import csr_array
    from sklearn.svm import LinearSVC

    lists = [
        ((Hypothesis(text),), intent) for text, intent in dict.fromkeys((e.text, e.intent) for e in examples)
    ]
    heard, intents = zip(*lists, *((e.nbest, e.intent) for e in examples if e.nbest), strict=True)
    rows, keys, values = list_features(heard, language)
    columns, distinct = number_keys(keys)
    repeated = np.bincount(columns) > 1
    matrix = csr_array((values, (rows.astype(np.int32), columns)))[:, np.flatnonzero(repeated)]
    svm = LinearSVC(C=2, dual=True, tol=0.1, random_state=0).fit(matrix, intents)
    weights = np.vstack([svm.coef_.T, svm.intercept_, np.zeros_like(svm.intercept_)]).astype(
        np.float32, order="C"
    )
    if len(svm.classes_) == 2:  # a binary fit scores the second class only
        weights = np.hstack([-weights, weights])
    blend = np.array([2, 0.5], np.float32)
    return frozen(ListClassifier(svm.classes_.tolist(), make_table(distinct[repeated]), weights, blend))
