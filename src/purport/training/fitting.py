"""Fits the classifier and the tagger, each first on part of the rows so as to calibrate on the rest."""

import logging
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..data.records import Example, is_literal
from ..encoder import Encoder, Encoding
from ..engine.decoding.layout import CLASS, SPANS, Core, Decoded, Tuning
from ..engine.model import Projections
from ..intents.features import intent_features
from ..intents.training import ClassifierTrainer, Fitted, Method
from ..numeric.arrays import Bools, Floats, Ints, frozen
from ..slots.training import TaggerTrainer
from ..text.hashing import Table
from ..text.tokens import START, STOP, Tokens
from . import calibration
from .rows import FOLDS, Hearing, Rows

log = logging.getLogger(__name__)
VARIATION_SHARE = 0.3
PASSES = 12
TAGGING_WEIGHT, MATCH_WEIGHT = 0.3, 0.5
SMALL_PROJECT = 500  # literal examples; in a larger project, one that will not fit is likelier mislabelled
_ENOUGH_HELD_OUT, _MOST_HELD_OUT = 2_000, 8_000
_FEWEST_TO_CALIBRATE_SLOTS = 300
_TRY_SEMANTICS = range(100, 3_000)  # examples: with fewer a gain cannot be measured, with more there is none
_INSISTING_ROUNDS = 5


class Models(NamedTuple):
    core: Core
    scope_threshold: float  # a request that scores lower is out of scope
    projections: Projections


class _HeldOut(NamedTuple):
    scores: Floats
    classes: Ints
    fitted: Fitted | None  # without fold 0


class Fitter:
    def __init__(
        self,
        hearing: Hearing,
        rows: Rows,
        words: Table,
        detail: int,
        method: Method,
        encoder: Encoder | None,
        seed: int,
    ) -> None:
        self._hearing, self._rows, self._words, self._method = hearing, rows, words, method
        self._encoder, self._semantic = encoder, False
        labels, language = hearing.labels, hearing.language
        self._sentences, vectors = self._encode(rows.examples, rows.heard.tokens)
        self._intents = ClassifierTrainer(
            rows.heard,
            language.frequencies,
            self._sentences,
            rows.labels,
            labels.class_domains(),
            rows.genuine,
        )
        self._slots = TaggerTrainer(
            rows.heard, vectors, rows.labels, rows.tags, labels.slots_by_class, language, detail, seed
        )
        # An intent with one example must hold its own against one with a thousand.
        shares = np.where(rows.genuine, 1, VARIATION_SHARE)
        totals = np.bincount(rows.labels + 1, shares)
        balance = np.sqrt(np.median(totals[1:]) / totals.clip(1)).clip(0.5, 4)
        balance[0] = 1
        self._shares: Floats = (shares * balance[rows.labels + 1]).astype(np.float32)
        self._repeats = np.where(rows.intent_names, 0, 1)

    def fit(self, dev: Sequence[Example]) -> Models:
        rows, labels = self._rows, self._hearing.labels
        dev = [*compress(dev, labels.of(dev) >= 0)]
        log.info("Fitting the intent classifier.")
        held_out = self._choose_method(dev)
        fitted = self._fit_intents(self._shares)
        sharpness, doubt, curve = calibration.fit_confidence(
            held_out.scores, held_out.classes, labels.class_intents()
        )
        threshold = calibration.fit_threshold(
            held_out.scores,
            held_out.classes,
            cosines=self._method == "lsa",
            encoded=self._encoder is not None,
        )
        doubt = doubt if labels.domains else -1e3
        tuning = Tuning(sharpness, doubt, TAGGING_WEIGHT, MATCH_WEIGHT, curve, calibration.SLOT_CURVE)

        log.info("Fitting the slot tagger.")
        held = (rows.folds == 0) & (rows.genuine.sum() >= _FEWEST_TO_CALIBRATE_SLOTS)
        self._slots.study(np.where(held, 0, self._repeats), PASSES // 2, average=False)
        unseen = [*dev, *compress(rows.examples, held & rows.genuine)][:_ENOUGH_HELD_OUT]
        if unseen and len(rows.spans):
            core, _, projections = self._models(held_out.fitted or fitted, tuning, threshold)
            seen = self._hearing.seen_values([*compress(rows.examples, rows.genuine & ~held)])
            decoded, right, _ = self._try(
                Models(core._replace(seen_values=seen), threshold, projections), unseen
            )
            curve = calibration.refit_curve(tuning.slot_curve, decoded.span_scores, right)
            tuning = tuning._replace(slot_curve=curve)
        self._slots.study(np.where(held, 2, self._repeats), PASSES // 2, average=True)
        return self._insist(fitted, tuning, threshold)

    def _encode(self, examples: Sequence[Example], tokens: Tokens) -> Encoding:
        nothing = Encoding(
            np.zeros((len(examples), 0), np.float32), np.zeros((len(tokens.rows), 0), np.float32)
        )
        if self._encoder is None:
            return nothing
        encoding = self._encoder.encode(
            [example.text for example in examples], tokens if len(self._rows.spans) else None
        )
        return encoding if len(self._rows.spans) else encoding._replace(tokens=nothing.tokens)

    def _fit_intents(self, shares: Floats, *, rough: bool = False) -> Fitted:
        if self._method == "lsa":
            return self._intents.fit_lsa(shares)
        return self._intents.fit_svm(shares, semantic=self._semantic, rough=rough)

    def _choose_method(self, dev: list[Example]) -> _HeldOut:
        """Under `auto`, add semantic matching if it wins on held-out examples by more than chance would."""
        plain = self._hold_out(dev)
        if self._method != "auto" or self._encoder or int(self._rows.genuine.sum()) not in _TRY_SEMANTICS:
            return plain
        if (plain.scores.argmax(axis=1) != plain.classes).sum() < 5:  # nothing to win
            return plain
        self._semantic = True
        combined = self._hold_out(dev)
        before, after = (held.scores.argmax(axis=1) == held.classes for held in (plain, combined))
        self._semantic = after.sum() - before.sum() > 1.3 * np.sqrt((before != after).sum())
        return combined if self._semantic else plain

    def _hold_out(self, dev: list[Example]) -> _HeldOut:
        rows, hearing = self._rows, self._hearing
        scores, classes = [np.zeros((0, len(hearing.labels.classes)), np.float32)], [rows.labels[:0]]
        first = None
        if dev:
            heard = hearing.hear(dev)
            features = intent_features(heard, hearing.language.frequencies)
            fitted = self._fit_intents(self._shares, rough=True)
            sentences = self._encode(dev, heard.tokens)[0]
            scores.append(fitted.scores(features, sentences, np.ones(len(dev), np.bool_)))
            classes.append(hearing.labels.of(dev))
        for part in range(FOLDS // 2 if hearing.labels.domains else 0):
            held = rows.folds // 2 == part
            if held.any() and (part == 0 or sum(map(len, classes)) < _ENOUGH_HELD_OUT):
                fitted = self._fit_intents(np.where(held, 0, self._shares), rough=True)
                held &= rows.genuine
                held &= np.cumsum(held) % (1 + held.sum() // _MOST_HELD_OUT) == 0
                scores.append(fitted.scores(self._intents.features, self._sentences, held))
                classes.append(rows.labels[held])
                first = first if part else fitted
        return _HeldOut(np.concatenate(scores), np.concatenate(classes), first)

    def _models(self, fitted: Fitted, tuning: Tuning, threshold: float) -> Models:
        hearing, (tagger, projection) = self._hearing, self._slots.result()
        intents = hearing.labels.class_intents()
        core = Core(hearing.language, hearing.seen, fitted.classifier, tagger, intents, self._words, tuning)
        return Models(frozen(core), threshold, Projections(fitted.projection, projection))

    def _try(self, models: Models, examples: list[Example]) -> tuple[Decoded, Bools, Bools]:
        """Decode examples. Tell too which spans are labelled ones, and which examples got just theirs."""
        tokens = self._hearing.hear(examples).tokens
        decoded = self._hearing.decode(
            models.core, examples, self._encode(examples, tokens), models.projections
        )
        spans = self._hearing.labels.token_spans(examples, tokens)
        spans[:, 2], spans[:, 3] = tokens.rows[spans[:, 2], START], tokens.rows[spans[:, 3] - 1, STOP]
        gold = set(map(tuple, spans.tolist()))
        owners = np.repeat(np.arange(len(examples)), decoded.texts[:, SPANS])
        found = np.column_stack([owners, decoded.spans[:, :3]]).tolist()
        right = np.array([tuple(span) in gold for span in found], np.bool_)
        wanted, got = (np.bincount(texts, minlength=len(examples)) for texts in (spans[:, 0], owners[right]))
        return decoded, right, (wanted == got) & (wanted == decoded.texts[:, SPANS])

    def _insist(self, fitted: Fitted, tuning: Tuning, threshold: float) -> Models:
        """In a small project, train harder on the examples and negatives that do not come out as labelled."""
        rows, models = self._rows, self._models(fitted, tuning, threshold)
        chosen = np.flatnonzero(rows.genuine & rows.undisputed & ~rows.intent_names)
        chosen = chosen[np.array([is_literal(rows.examples[at]) for at in chosen], np.bool_)]
        examples, classes = [rows.examples[at] for at in chosen], rows.labels[chosen]
        for _ in range(_INSISTING_ROUNDS if 0 < len(chosen) <= SMALL_PROJECT else 0):
            decoded, _, right_tags = self._try(models, examples)
            scope, _, best, runner_up, _ = decoded.text_scores.T
            unsure = (
                (runner_up > 0.4 * best)
                | (best < 0.55)
                | ((scope < threshold + 0.05) & bool(self._hearing.labels.domains))
            )
            right_class = decoded.texts[:, CLASS] == classes
            wrong_class = np.where(classes < 0, scope > threshold - 0.05, ~right_class | unsure)
            wrong_tags = ~right_tags & right_class
            if not (wrong_class | wrong_tags).any():
                break
            if wrong_class.any():
                self._shares[chosen[wrong_class]] *= 4
                fitted = self._fit_intents(self._shares)
            if wrong_tags.any():
                self._repeats[chosen[wrong_tags]] *= 5
                self._slots.study(self._repeats, 2, average=True)
            models = self._models(fitted, tuning, threshold)
        return models
