"""Fits the classifier and the tagger, each first on part of the rows so as to calibrate on the rest."""

import logging
from collections.abc import Sequence
from itertools import compress

import numpy as np

from ..arrays import Bools, Floats, Ints, frozen
from ..data.records import Example
from ..engine.decoder import CLASS, SPANS, Core, Decoded, Tuning
from ..intents.classifier import Classifier, score_all
from ..intents.features import intent_features, vectorize
from ..intents.training import ClassifierTrainer, Method
from ..slots.training import TaggerTrainer
from ..text.hashing import Table
from ..text.tokens import START, STOP
from . import calibration
from .advice import is_literal
from .rows import FOLDS, Hearing, Rows

log = logging.getLogger(__name__)
VARIATION_SHARE = 0.3
PASSES = 12
TUNING = Tuning(
    calibration.SHARPNESS, calibration.DOUBT, 0.0, 0.5, calibration.SLOT_SLOPE, calibration.SLOT_SHIFT
)
SMALL_PROJECT = 500  # literal examples; in a larger project, one that will not fit is likelier mislabelled
_ENOUGH_HELD_OUT = 2_000
_FEWEST_TO_CALIBRATE_SLOTS = 300
_INSISTING_ROUNDS = 5


class Fitter:
    def __init__(
        self, hearing: Hearing, rows: Rows, words: Table, detail: int, method: Method, seed: int
    ) -> None:
        self._hearing, self._rows, self._words, labels = hearing, rows, words, hearing.labels
        features = intent_features(rows.heard, hearing.language.frequencies)
        self._intents = ClassifierTrainer(features, rows.labels, labels.class_domains(), rows.genuine, method)
        self._slots = TaggerTrainer(
            rows.heard, rows.labels, rows.tags, labels.slots_by_class, hearing.language, detail, seed
        )
        # An intent with one example must hold its own against one with a thousand.
        shares = np.where(rows.genuine, 1, VARIATION_SHARE)
        totals = np.bincount(rows.labels + 1, shares)
        balance = np.sqrt(np.median(totals[1:]) / totals.clip(1)).clip(0.5, 4)
        balance[0] = 1
        self._shares: Floats = (shares * balance[rows.labels + 1]).astype(np.float32)

    def fit(self, dev: Sequence[Example]) -> tuple[Core, float]:
        """Return the models, and the score under which a request is out of scope."""
        rows, labels = self._rows, self._hearing.labels
        dev = [*compress(dev, labels.of(dev) >= 0)]
        log.info("Fitting the intent classifier.")
        classifier = self._intents.fit(self._shares)
        scores, truth, rough = self._held_out_scores(classifier, dev)
        sharpness, doubt = calibration.fit_confidence(scores, truth, labels.class_intents())
        threshold = calibration.fit_threshold(scores, truth, cosines=classifier.rank > 0)
        tuning = TUNING._replace(sharpness=sharpness, doubt=doubt if labels.domains else -1e3)

        log.info("Fitting the slot tagger.")
        held = (rows.folds == 0) & (rows.genuine.sum() >= _FEWEST_TO_CALIBRATE_SLOTS)
        self._slots.study(np.where(held, 0, 1), PASSES // 2, average=False)
        unseen = [*dev, *compress(rows.examples, held & rows.genuine)][: 2 * _ENOUGH_HELD_OUT]
        if unseen and len(rows.spans):
            core = self._core(rough, tuning)._replace(
                seen_values=self._hearing.seen_values([*compress(rows.examples, rows.genuine & ~held)])
            )
            decoded = self._hearing.decode(core, unseen)
            slope, shift = calibration.fit_slot_odds(
                decoded.span_scores, self._right_spans(decoded, unseen)[0]
            )
            tuning = tuning._replace(slot_slope=slope, slot_shift=shift)
        self._slots.study(np.where(held, 2, 1), PASSES // 2, average=True)
        return self._insist(self._core(classifier, tuning), threshold), threshold

    def _core(self, classifier: Classifier, tuning: Tuning) -> Core:
        hearing = self._hearing
        intents = hearing.labels.class_intents()
        return frozen(
            Core(
                hearing.language, hearing.seen, classifier, self._slots.tagger(), intents, self._words, tuning
            )
        )

    def _held_out_scores(self, final: Classifier, dev: list[Example]) -> tuple[Floats, Ints, Classifier]:
        """Return class scores and classes for unseen examples, and a classifier that has not seen fold 0."""
        rows, hearing = self._rows, self._hearing
        features = intent_features(hearing.hear(dev), hearing.language.frequencies)
        scores, truth = [score_all(final, vectorize(features, final.vocabulary))], [hearing.labels.of(dev)]
        first = final
        for part in range(FOLDS // 2 if hearing.labels.domains else 0):
            held = rows.folds // 2 == part
            if held.any() and (part == 0 or sum(map(len, truth)) < _ENOUGH_HELD_OUT):
                classifier = self._intents.fit(np.where(held, 0, self._shares), rough=True)
                vectors = vectorize(self._intents.features, classifier.vocabulary)
                scores.append(score_all(classifier, vectors)[held & rows.genuine])
                truth.append(rows.labels[held & rows.genuine])
                first = first if part else classifier
        return np.concatenate(scores), np.concatenate(truth), first

    def _right_spans(self, decoded: Decoded, examples: list[Example]) -> tuple[Bools, Bools]:
        """Tell which decoded spans are labelled ones, and which examples got just their labelled spans."""
        tokens = self._hearing.hear(examples).tokens
        spans = self._hearing.labels.token_spans(examples, tokens)
        spans[:, 2], spans[:, 3] = tokens.rows[spans[:, 2], START], tokens.rows[spans[:, 3] - 1, STOP]
        gold, owners = (
            set(map(tuple, spans.tolist())),
            np.repeat(np.arange(len(examples)), decoded.texts[:, SPANS]),
        )
        found = np.column_stack([owners, decoded.spans[:, :3]]).tolist()
        right = np.array([tuple(span) in gold for span in found], np.bool_)
        wanted, got = (np.bincount(texts, minlength=len(examples)) for texts in (spans[:, 0], owners[right]))
        return right, (wanted == got) & (wanted == decoded.texts[:, SPANS])

    def _insist(self, core: Core, threshold: float) -> Core:
        """In a small project, train harder on the literal examples that do not parse as labelled."""
        rows = self._rows
        chosen = np.flatnonzero(rows.genuine & (rows.labels >= 0) & rows.undisputed)
        chosen = chosen[[is_literal(rows.examples[at]) for at in chosen]]
        examples, repeats = [rows.examples[at] for at in chosen], np.ones(len(rows.labels), np.int64)
        for _ in range(_INSISTING_ROUNDS if 0 < len(chosen) <= SMALL_PROJECT else 0):
            decoded = self._hearing.decode(core, examples)
            scope, _, best, runner_up, _ = decoded.text_scores.T
            unsure = (runner_up > 0.7 * best) | (
                (scope < threshold + 0.05) & bool(self._hearing.labels.domains)
            )
            wrong_class = (decoded.texts[:, CLASS] != rows.labels[chosen]) | unsure
            wrong_tags = ~self._right_spans(decoded, examples)[1] & ~wrong_class
            if not (wrong_class | wrong_tags).any():
                break
            self._shares[chosen[wrong_class]] *= 4
            repeats[chosen[wrong_tags]] *= 5
            if wrong_tags.any():
                self._slots.study(repeats, 2, average=True)
            core = self._core(
                self._intents.fit(self._shares) if wrong_class.any() else core.classifier, core.tuning
            )
        return core
