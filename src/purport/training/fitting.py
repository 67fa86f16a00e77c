"""Fits the classifier and the tagger, each first on part of the rows so as to calibrate on the rest."""

import logging

import numpy as np

from ..arrays import Floats
from ..intents.classifier import Classifier, score_all
from ..intents.features import intent_features, vectorize
from ..intents.training import ClassifierTrainer, Method
from ..slots.tagger import Tagger, tag_all
from ..slots.training import TaggerTrainer
from ..text.language import Language
from . import calibration
from .labels import Labels
from .rows import FOLDS, Rows

log = logging.getLogger(__name__)
VARIATION_SHARE = 0.3
PASSES = 12
_ENOUGH_HELD_OUT = 2_000
_FEWEST_TO_CALIBRATE_SLOTS = 300


class Fitter:
    def __init__(
        self, rows: Rows, labels: Labels, language: Language, detail: int, method: Method, seed: int
    ) -> None:
        self._rows, self._labels, self._language, self._method = rows, labels, language, method
        features = intent_features(rows.heard, language.frequencies)
        self._intents = ClassifierTrainer(features, rows.labels, labels.class_domains(), rows.genuine)
        self._slots = TaggerTrainer(
            rows.heard, rows.labels.astype(np.int64), rows.tags, labels.slots_by_class, language, detail, seed
        )
        # An intent with one example must hold its own against one with a thousand.
        shares = np.where(rows.genuine, 1, VARIATION_SHARE)
        totals = np.bincount(rows.labels + 1, shares)
        balance = np.sqrt(np.median(totals[1:]) / totals.clip(1)).clip(0.5, 4)
        balance[0] = 1
        self._shares: Floats = (shares * balance[rows.labels + 1]).astype(np.float32)

    def fit_classifier(self) -> tuple[Classifier, float, float]:
        """Return the classifier, its sharpness, and the score under which a request is out of scope."""
        log.info("Fitting the intent classifier.")
        rows, scores, labels = (
            self._rows,
            [np.zeros((0, len(self._labels.classes)), np.float32)],
            [self._rows.labels[:0]],
        )
        for part in range(FOLDS // 2):
            held = rows.folds // 2 == part
            if sum(map(len, labels)) < _ENOUGH_HELD_OUT and held.any() and self._labels.domains:
                classifier = self._intents.fit(np.where(held, 0, self._shares), rough=True)
                vectors = vectorize(self._intents.features, classifier.vocabulary)
                scores.append(score_all(classifier, vectors)[held & rows.genuine])
                labels.append(rows.labels[held & rows.genuine])
        held_scores, held_labels = np.concatenate(scores), np.concatenate(labels)
        sharpness = calibration.fit_sharpness(held_scores, held_labels, self._labels.class_intents())
        return (
            self._intents.fit(self._shares),
            sharpness,
            calibration.fit_threshold(held_scores, held_labels, cosines=False),
        )

    def fit_tagger(self) -> tuple[Tagger, float, float]:
        """Return the tagger, and the slope and shift that calibrate it."""
        log.info("Fitting the slot tagger.")
        rows, trainer = self._rows, self._slots
        held = (rows.folds == 0) & (rows.genuine.sum() >= _FEWEST_TO_CALIBRATE_SLOTS)
        trainer.study(np.where(held, 0, 1), PASSES // 2, average=False)
        texts = np.flatnonzero(held & rows.genuine)
        spans, probabilities = tag_all(
            trainer.tagger(), self._language, rows.heard, texts, rows.labels[texts]
        )
        gold = set(map(tuple, rows.spans[held[rows.spans[:, 0]]].tolist()))
        right = np.array([tuple(span) in gold for span in spans.tolist()], np.bool_)
        slope, shift = calibration.fit_slot_odds(probabilities.clip(1e-6, 1 - 1e-6), right)
        trainer.study(np.where(held, 2, 1), PASSES // 2, average=True)
        return trainer.tagger(), slope, shift
