"""Fits a model's parts: first without some examples, to refine the scorer on those, and then on all."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ..catalog.layers import Catalogs, Layer
from ..data.records import Example
from ..deciding.learning import HabitLearner, Sample
from ..deciding.scorer import built_in, without_intents
from ..encoder import Encoder, Encoding
from ..engine.decoding.layout import NO_HINTS, Core
from ..engine.encoded import EncodingDecoder
from ..engine.model import Model, Projections
from ..engine.parser import Parser
from ..engine.request import Request
from ..intents.training import ClassifierTrainer, Method
from ..numeric.arrays import Bools, Bytes, Floats, frozen
from ..slots.training import TaggerTrainer
from ..slots.word_classes import WordClasses
from .fillers import Fillers
from .probes import probes
from .refining import SLOT_CURVE, Trial, fit_threshold, refined, refit_curve
from .rows import DRILL, EXAMPLE, MISHEARD, NAME, NEGATIVE, Hearing, Rows, seen_values
from .tuning import Tuned, Tuning

log = logging.getLogger(__name__)
VARIATION_SHARE = 0.3
PASSES = 12
SMALL_PROJECT = 500  # literal examples; in a larger project, one that will not fit is likelier mislabelled
_FEWEST_TO_HOLD_OUT, _MOST_HELD_OUT = 200, 2_000
_INSISTING_ROUNDS = 5
_PROBES = 200
_SAFE = 0.15  # by which a project's own examples should clear the threshold
_TEMPLATE_WORTH = 3  # examples


class Recipe(NamedTuple):
    model: Callable[[Core], Model]
    fillers: Fillers
    slot_kinds: Bytes
    detail: int
    method: Method
    seed: int
    words: WordClasses | None = None


class Fitter:
    def __init__(self, hearing: Hearing, rows: Rows, recipe: Recipe, encoder: Encoder | Tuned | None) -> None:
        self._hearing, self._rows, self._recipe = hearing, rows, recipe
        self._encoder = encoder if isinstance(encoder, Encoder) else None
        self._tuning = encoder if isinstance(encoder, Tuned) else None
        labels, (language, lexicon, _, _) = hearing.labels, hearing.ears
        sentences, vectors = self._encode()
        self._intents = ClassifierTrainer(
            rows.heard,
            language.frequencies,
            sentences,
            labels=rows.labels,
            domains=labels.class_domains(),
            genuine=rows.genuine,
        )
        self._slots = TaggerTrainer(
            rows.heard,
            vectors,
            intents=rows.labels,
            gold_tags=rows.tags,
            slots_by_intent=labels.slots_by_class,
            language=language,
            detail=recipe.detail,
            seed=recipe.seed,
            words=recipe.words,
        )
        sample = Sample(
            rows.heard, rows.tags, rows.labels, (rows.kinds == EXAMPLE) & ~rows.literal, sentences
        )
        self._habits = HabitLearner(sample, lexicon, labels.class_intents(), recipe.slot_kinds)
        # An intent with one example must hold its own against one with a thousand.
        shares = np.where(rows.genuine, 1, VARIATION_SHARE * (rows.kinds != DRILL))
        totals = np.bincount(rows.labels + 1, shares)
        balance = np.sqrt(np.median(totals[1:]) / totals.clip(1)).clip(0.5, 4)
        balance[0] = 1
        self._shares: Floats = (shares * balance[rows.labels + 1]).astype(np.float32)
        self._repeats = np.where(rows.kinds == NAME, 0, 1)
        self._scorer, self._curve = built_in(encoded=self._encoder is not None), SLOT_CURVE
        if not labels.domains:
            self._scorer = without_intents(self._scorer)

    def fit(self, dev: Sequence[Example]) -> tuple[Model, Projections]:
        rows = self._rows
        log.info("Fitting the intent classifier and the slot tagger.")
        enough = rows.literal.sum() >= _FEWEST_TO_HOLD_OUT
        held = (rows.folds >= 0) & (rows.folds < (2 if len(rows.folds) < 5 * _MOST_HELD_OUT else 1)) & enough
        self._slots.study(np.where(held, 0, self._repeats), PASSES // 2, average=False)
        if isinstance(self._tuning, Tuning):
            self._tuning.study(held)
        trial = self._refine(held, dev) if dev or enough else None
        if isinstance(self._tuning, Tuning):
            self._tuning.catch_up(held)
        self._slots.study(np.where(held, 2, self._repeats), PASSES // 2, average=True)
        model, projections = self._insist()
        if not self._hearing.labels.domains:
            return replace(model, threshold=0.0), projections
        near_misses = probes(
            model, [*compress(rows.examples, rows.kinds == EXAMPLE)], self._recipe.fillers, _PROBES
        )
        tried = self._try(model, projections, near_misses)
        threshold = fit_threshold(trial, tried, encoded=self._encoder is not None)
        return replace(model, threshold=threshold), projections

    def fit_again(self, earlier: Core, lessons: Bools) -> tuple[Model, Projections]:
        """Fit with the calibration of an earlier model. `lessons` marks the rows that must come out right."""
        self._scorer, self._curve = earlier.scorer, earlier.slot_curve
        self._slots.study(self._repeats, PASSES // 2, average=False)
        self._slots.study(self._repeats, PASSES // 2, average=True)
        return self._insist(lessons)

    def _encode(self) -> Encoding:
        rows = self._rows
        nothing = Encoding(*(np.zeros((len(part), 0), np.float32) for part in (rows.examples, rows.tags)))
        if self._encoder is None:
            return nothing
        texts, tagged = [example.text for example in rows.examples], len(rows.spans) > 0
        encoding = self._encoder.encode(texts, rows.heard.tokens if tagged else None)
        return encoding if tagged else encoding._replace(tokens=nothing.tokens)

    def _assemble(self, used: Bools) -> tuple[Model, Projections]:
        """Fit the classifier and the habits on these rows, and put them beside the tagger as it stands."""
        rows, (language, lexicon, seen, _), whole = self._rows, self._hearing.ears, bool(used.all())
        shares = self._shares * used
        lsa = self._recipe.method == "lsa"
        fitted = self._intents.fit_lsa(shares) if lsa else self._intents.fit_svm(shares, rough=not whole)
        if not whole:
            seen = seen_values(
                compress(rows.examples, used & rows.genuine), self._hearing.labels.slots, language
            )
        tagger, projection = self._slots.result()
        classifier, projections = fitted.classifier, Projections(fitted.projection, projection)
        if self._tuning:
            classifier, projections = self._tuning.blended(classifier), self._tuning.projections
        habits = self._habits.learn(self._worth() * used)
        core = Core(language, lexicon, seen, classifier, tagger, self._curve, habits, self._scorer)
        return self._recipe.model(frozen(core)), projections

    def _worth(self) -> Floats:
        """Return how much each row tells of its class's habits. A template's many rows count as a few."""
        rows = self._rows
        drawn = (rows.kinds == EXAMPLE) & ~rows.literal
        sizes = Counter(example.origin for example in compress(rows.examples, drawn))
        slotless = np.array([*(not slots for slots in self._hearing.labels.slots_by_class), False])
        worth: Floats = ((rows.kinds == EXAMPLE) | ((rows.kinds == NAME) & slotless[rows.labels])).astype(
            np.float32
        )
        worth[drawn] = [min(_TEMPLATE_WORTH / sizes[e.origin], 1) for e in compress(rows.examples, drawn)]
        worth[rows.kinds == MISHEARD], worth[rows.kinds == NEGATIVE] = VARIATION_SHARE, 1
        return worth

    def _try(self, model: Model, projections: Projections, examples: Sequence[Example]) -> Trial:
        encoder = self._tuning.encoder if self._tuning else self._encoder
        parser = Parser(model, EncodingDecoder(model, projections, encoder) if encoder else None)
        request = Request(Catalogs((Layer(model.index),)), NO_HINTS.allowed, model.threshold, traced=True)
        frames = (
            parser.read([e.text for e in examples], [e.context for e in examples], request)
            if examples
            else []
        )
        return Trial(examples, self._hearing.labels.of(examples), frames, [*self._hearing.labels.slots])

    def _refine(self, held: Bools, dev: Sequence[Example]) -> Trial:
        """Move the scorer and the slots' calibration toward what held-out examples show."""
        rows = self._rows
        unseen = [*dev[:_MOST_HELD_OUT], *[*compress(rows.examples, held & rows.literal)][:_MOST_HELD_OUT]]
        draft, projections = self._assemble(~held)
        unseen += probes(draft, unseen, self._recipe.fillers, len(unseen) // 2)

        def tried() -> Trial:
            core = draft.core._replace(slot_curve=self._curve, scorer=self._scorer)
            return self._try(replace(draft, core=core), projections, unseen)

        self._curve = refit_curve(self._curve, tried())
        self._scorer = refined(self._scorer, tried())
        return tried()

    def _insist(self, lessons: Bools | bool = False) -> tuple[Model, Projections]:
        """In a small project, train harder on the examples and negatives that do not come out as labelled."""
        rows, everything = self._rows, np.ones(len(self._shares), np.bool_)
        model, projections = self._assemble(everything)
        own = rows.literal & rows.undisputed
        chosen = np.flatnonzero(own & ((own & ~np.array(lessons)).sum() <= SMALL_PROJECT) | lessons)
        examples, classes = [rows.examples[at] for at in chosen], rows.labels[chosen]
        for _ in range(_INSISTING_ROUNDS if len(chosen) else 0):
            trial = self._try(model, projections, examples)
            meant = np.array([frame.ranking[0].confidence if frame.ranking else 1 for frame in trial.frames])
            unsure = ~trial.right_class() | (meant < model.threshold + _SAFE)
            wrong_class = np.where(classes < 0, meant > model.threshold - _SAFE, unsure)
            wrong_tags = ~trial.right_slots() & trial.right_class()
            if not (wrong_class | wrong_tags).any():
                break
            self._shares[chosen[wrong_class]] *= 4
            if wrong_tags.any():
                self._repeats[chosen[wrong_tags]] *= 5
                self._slots.study(self._repeats, 2, average=True)
            model, projections = self._assemble(everything)
        return model, projections
