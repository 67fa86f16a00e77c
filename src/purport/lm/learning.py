"""Trains a `Predictor` by noise-contrastive estimation (Gutmann and Hyvärinen).

At each place the true word is told from a few drawn from the n-gram model and from the document so far.
An n-gram model is far too sure of its own text, so each fold of the corpus is read with one built without it.
"""

import logging
from math import ceil

import numpy as np

from ..numeric.arrays import Floats, frozen
from ..semantic import Space, Sparse, unit_rows
from .cache import FEATURES, ROLE, ROLE_WIDTH, TRAITS
from .history import NO_FADING, Fading, cut_up
from .kneser_ney import estimate
from .learner import Learner
from .noise import running_sums
from .predictor import Network, Predictor, Reader
from .syntax import induce_roles
from .text import Text
from .vocabulary import END, UNKNOWN

log = logging.getLogger(__name__)

# Kernels take these widths sixteen at a time.
TOPIC_WIDTH, LOCAL_WIDTH = 96, 48
LOCAL_RATES, TOPIC_RATES = (0.0, 0.45, 0.8), (0.95, 0.995)
READER_UNITS, RECALL_UNITS = 128, 64
FOLDS, BLOCKS = 5, 60
MOST_WORDS = 10_000_000  # read in training, however large the corpus
FEWEST_STEPS, MOST_PASSES = 1500, 3
BATCH = 512


def learn(text: Text, counts: Sparse, space: Space | None, order: int) -> Predictor:
    """Train on text with these (documents, words) counts. Without a space, learn the caches alone."""
    rng = np.random.default_rng(0)
    model = _untrained(counts, space, induce_roles(text.ids, counts.shape[1], LOCAL_WIDTH), rng)
    learner, lengths = Learner(model, rng), np.diff(text.starts)
    batch = int(np.clip(len(text.ids) // FEWEST_STEPS, 48, BATCH))
    passes = int(np.clip(FEWEST_STEPS * batch // len(text.ids), 1, MOST_PASSES))
    # Neighbouring documents often share passages, so they go in the same fold.
    folds = np.arange(text.documents) * min(BLOCKS, text.documents) // text.documents % FOLDS
    # Each fold costs an n-gram model, so as few are read as hold the words wanted. Caches need fewer words.
    share = (MOST_WORDS if space else MOST_WORDS / 4) / len(text.ids)
    read = np.unique(folds)[-ceil(share * FOLDS - 0.1) :]
    chosen = np.isin(folds, read) & (rng.random(text.documents) < share * FOLDS / len(read))
    done, total = 0, lengths[chosen].sum() * passes
    for fold in read:
        ngrams, own = estimate(text.select(np.flatnonzero(folds != fold)).ids, counts.shape[1], order)
        sums = frozen(running_sums(ngrams, own))
        for number in rng.permutation(np.flatnonzero(chosen & (folds == fold)).repeat(passes)):
            length = ceil(lengths[number] / ceil(lengths[number] / batch))  # pieces of equal length
            for piece, targets in cut_up(model.fading, ngrams, text.document(number), length):
                # Steps shrink to nothing over the second half, and a short piece gets a short step.
                pace = min(1, 2 * (1 - done / total)) * min(1, len(targets) / batch * 1.5)
                learner.step(ngrams, sums, piece, targets, float(pace))
                done += len(targets)
        log.info(f"Learned from {done:,} of {total:,} words.")
    frozen((model.reader, model.recall))
    return model


def _untrained(counts: Sparse, space: Space | None, roles: Floats, rng: np.random.Generator) -> Predictor:
    def noise(scale: float, *shape: int) -> Floats:
        return rng.standard_normal(shape, np.float32) * np.float32(scale)

    words = counts.shape[1]
    totals = np.bincount(counts.indices, counts.data, words) + 1
    traits = np.zeros((words, TRAITS), np.float32)
    traits[:, 0] = np.log(totals / totals.sum()) / 3 + 2.5
    traits[:, 1] = np.log(totals / (np.bincount(counts.indices, minlength=words) + 1))
    traits[[END, UNKNOWN], 2] = 1, -1
    traits[:, ROLE:] = unit_rows(roles[:, :ROLE_WIDTH])
    recall = Network(noise(0.2, FEATURES, RECALL_UNITS), noise(0, RECALL_UNITS), noise(0.02, RECALL_UNITS))
    if space is None:
        return Predictor(NO_FADING, None, recall, frozen(traits))

    # The quick sums start from the words' roles, and the slow ones from their topics.
    topics = noise(0.01, words, TOPIC_WIDTH)
    topics[:, : len(space.s)] += unit_rows(space.u * np.sqrt(space.s)) * space.weights[:, None]
    bands = [(0, LOCAL_WIDTH, rate) for rate in LOCAL_RATES]
    bands += [(LOCAL_WIDTH, TOPIC_WIDTH, rate) for rate in TOPIC_RATES]
    fading = Fading.of(np.hstack([0.7 * roles + noise(0.01, words, LOCAL_WIDTH), topics]), bands)
    # A predicted word needs both, so its main roles share the dimensions of its least topics.
    topics[:, -LOCAL_WIDTH:] += 0.8 * roles[:, ::-1]
    inputs = LOCAL_WIDTH * len(LOCAL_RATES)
    network = Network(
        noise(0.2, inputs, READER_UNITS), noise(0, READER_UNITS), noise(0.02, READER_UNITS, TOPIC_WIDTH)
    )
    gains = np.full((len(TOPIC_RATES), TOPIC_WIDTH), 1.5, np.float32)
    return Predictor(fading, Reader(network, gains, topics), recall, frozen(traits))
