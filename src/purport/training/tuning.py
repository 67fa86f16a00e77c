"""Tunes the encoder on a project, and blends its judgement with that of the plain models.

A tuned encoder is sure of its own training rows. A classifier or a tagger that learned from its vectors would
trust it alone, and forget the catalogs. So each learns by itself, and their scores are added.
"""

import logging
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import chain, compress

import numpy as np

from ..encoder import Encoder, EncoderFiles
from ..encoder.bert import Bert
from ..encoder.conversion import convert
from ..encoder.files import find_bert
from ..encoder.reading import WEIGHTS
from ..encoder.settings import Settings
from ..engine.model import Projections
from ..errors import DataError
from ..intents.classifier import Classifier
from ..intents.training import Method
from ..numeric.arrays import Bools, Doubles
from ..text.tokens import STOP
from .labels import ClassKey, Labels
from .rows import DRILL, NAME, SENSELESS, Rows

log = logging.getLogger(__name__)

FEWEST_TO_TUNE = 1_000  # literal examples
# The encoder's share of a class's score, the score for each unit of cosine, and the cosine that scores 0.
_SHARE, _SLOPE, _EVEN_COSINE = 0.5, 5.0, 0.52
_MADE_UP = 0.25  # the share of the made-up rows that a pass takes
_PASSES, _LESSONS = (3, 8), (16_000, 60_000)  # the fewest and the most
_CATCHING_UP = 0.3  # of the usual rate


def weights_to_tune(encoder: Encoder, rows: Rows, method: Method, tune: bool | None) -> Bert | None:
    """Return None to use the encoder as it is. With `tune` as None, tune where that helps and can be done."""
    if tune is False or (tune is None and (rows.literal.sum() < FEWEST_TO_TUNE or method == "lsa")):
        return None
    if method == "lsa":
        obstacle = "That needs other intents than 'lsa'."
    elif not find_spec("torch"):
        obstacle = "That needs Purport's extra 'tuning'. In a checkout: pip install '.[tuning]'"
    elif encoder.origin and (bert := find_bert(encoder.origin)):
        return bert
    else:
        obstacle = f"That needs a BERT or RoBERTa, with its config.json and {WEIGHTS}."
    if tune:
        raise DataError(f"Cannot tune the encoder. {obstacle}")
    log.info("A project of this size would gain from tuning the encoder. %s", obstacle)
    return None


class Tuned:
    """An encoder that is tuned, and what its vectors add to the scores of classes and of tags."""

    def __init__(self, encoder: Encoder, projections: Projections) -> None:
        self.encoder, self.projections = encoder, projections

    def blended(self, classifier: Classifier) -> Classifier:
        """Return the classifier with room for the encoder's share."""
        kept = 1 - _SHARE
        return classifier._replace(
            weights=classifier.weights._replace(values=kept * classifier.weights.values),
            projection=kept * classifier.projection,
            bias=kept * classifier.bias - _SHARE * _SLOPE * _EVEN_COSINE,
        )


def carried_over(tuned: Tuned, earlier: Sequence[ClassKey], rows: Rows, labels: Labels) -> Tuned:
    """Number the classes anew. One that is not among the `earlier` points to the mean of its examples."""
    directions = dict(zip(earlier, tuned.projections.classes.T, strict=True))
    for key, number in labels.classes.items():
        if key not in directions:
            own = compress(rows.examples, rows.genuine & (rows.labels == number))
            total = tuned.encoder.sentence_vectors([example.text for example in own]).sum(axis=0)
            directions[key] = _SHARE * _SLOPE * total / np.linalg.norm(total)
    classes = np.column_stack([directions[key] for key in labels.classes]).astype(np.float32)
    return Tuned(tuned.encoder, Projections(classes, tuned.projections.tags))


class Tuning(Tuned):
    """`encoder` is the encoder as tuned so far. It has projections once it has studied."""

    def __init__(self, encoder: Encoder, bert: Bert, rows: Rows, labels: Labels, seed: int) -> None:
        from ..encoder.tuning import Labelled, Tuner

        self.encoder, self._random = encoder, np.random.default_rng(seed)
        tokens, lessons = rows.heard.tokens, []
        untagged = np.repeat((rows.labels < 0) | (rows.kinds == NAME), np.diff(tokens.first))
        tags = np.where(untagged, -1, rows.tags)
        for at, example in enumerate(rows.examples):
            own, pieces = slice(tokens.first[at], tokens.first[at + 1]), encoder.pieces(example.text)
            owned = encoder.owned(example.text, tokens.rows[own, STOP].tolist(), len(pieces))
            lessons.append(Labelled(pieces, owned, tags[own], int(rows.labels[at])))
        slots = max(chain(*labels.slots_by_class), default=-1) + 1
        self._tuner = Tuner(bert, lessons, len(labels.slots_by_class), slots and 2 * slots + 1, seed)
        # A drill has no class, and the encoder cannot see the context that gives "yes" its sense.
        self._shares = np.where(rows.genuine, 1, _MADE_UP) * ~np.isin(rows.kinds, (DRILL, SENSELESS))

    def study(self, held: Bools) -> None:
        """Learn all but the rows that are held out, on which the confidence is then calibrated."""
        log.info("Tuning the encoder, which can take minutes.")
        shares = self._shares * ~held
        passes = int(np.clip(round(_LESSONS[0] / shares.sum()), *_PASSES))
        self._study(shares * min(_LESSONS[1] / passes / shares.sum(), 1), passes, 1)

    def catch_up(self, held: Bools) -> None:
        """Learn the rows that were held out, among as many others so as not to forget those."""
        if held.any():
            shares = self._shares * np.where(held, 1, held.mean())
            self._study(shares * min(_LESSONS[0] / 2 / shares.sum(), 1), 2, _CATCHING_UP)

    def _study(self, shares: Doubles, passes: int, pace: float) -> None:
        rounds = [np.flatnonzero(self._random.random(len(shares)) < shares) for _ in range(passes)]
        self._tuner.study(rounds, pace)
        bert, classes, tags = self._tuner.result()
        self.projections = Projections(_SHARE * _SLOPE * classes.T, tags)
        # It was tuned for the plain mean, whatever pooling it came with.
        _, tokenizer, settings = self.encoder.files
        self.encoder = Encoder(EncoderFiles(convert(bert), tokenizer, Settings(prompt=settings.prompt)))
