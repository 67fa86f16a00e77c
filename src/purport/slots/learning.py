"""Fits the CRF by AdaGrad, with features dropped at random and wrong tags given a head start."""

from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Floats, Ints, Longs
from ..numeric.kernels import kernel, leaf
from ..numeric.linear import Weights
from .crf import Lattice, fetch_rows, make_lattice, run_backward, run_forward, set_emissions, set_transitions

_NEGLIGIBLE = 0.003  # a smaller gradient changes nothing worth its time


class Sequences(NamedTuple):
    first: Longs  # sequence i owns tokens first[i]:first[i + 1]
    starts: Longs  # token t owns features[starts[t]:starts[t + 1]]
    features: Ints
    gold: Ints  # each token's place in its sequence's tag set
    tag_set: Longs  # by sequence
    tag_starts: Longs  # tag set s is tags[tag_starts[s]:tag_starts[s + 1]]
    tags: Ints
    vectors: Floats  # an encoder's, by token; without one, of size 0


class Learner(NamedTuple):
    weights: Weights
    squares: Floats  # summed squared gradients, by cell of `weights`
    transitions: Floats  # exponentiated; see crf.set_transitions
    transition_squares: Floats
    projection: Floats  # (tags, size) weights of the vectors
    projection_squares: Floats  # by tag
    vector_rate: float
    rate: float
    dropout: float
    margin: float


@kernel
def learn(learner: Learner, sequences: Sequences, order: Longs, coins: Floats) -> None:
    """Take a step for each sequence of `order`. `coins` are uniform numbers, a power of two of them."""
    longest = most_tags = most_features = 1
    for sequence in order:
        low = sequences.first[sequence]
        high = sequences.first[sequence + 1]
        tag_set = sequences.tag_set[sequence]
        longest = max(longest, high - low)
        most_tags = max(most_tags, sequences.tag_starts[tag_set + 1] - sequences.tag_starts[tag_set])
        most_features = max(most_features, sequences.starts[high] - sequences.starts[low])
    lattice = make_lattice(longest, most_tags, learner.weights.width, most_features)
    kept = np.empty(most_features, np.int32)
    places = np.empty((2, most_tags), np.int64)
    slopes = np.zeros(learner.weights.width, np.float32)
    _steps(learner, sequences, order, coins, lattice, kept, places, slopes)


@leaf
def _steps(
    learner: Learner,
    sequences: Sequences,
    order: Longs,
    coins: Floats,
    lattice: Lattice,
    kept: Ints,
    places: Longs,
    slopes: Floats,
) -> None:
    coin = 0
    for sequence in order:
        low = sequences.first[sequence]
        high = sequences.first[sequence + 1]
        tag_set = sequences.tag_set[sequence]
        tags = sequences.tags[sequences.tag_starts[tag_set] : sequences.tag_starts[tag_set + 1]]
        starts, gold, base = sequences.starts[low : high + 1], sequences.gold[low:high], sequences.starts[low]
        for at in range(starts[-1] - base):
            coin = (coin + 1) & (len(coins) - 1)
            kept[at] = sequences.features[base + at] if coins[coin] >= learner.dropout else -1
        fetch_rows(learner.weights, kept[: starts[-1] - base], tags)
        set_transitions(lattice, learner.transitions, tags)
        for token in range(len(gold)):
            features = kept[starts[token] - base : starts[token + 1] - base]
            set_emissions(lattice, token, learner.weights, features, tags)
            for place in range(len(tags) if sequences.vectors.size else 0):
                score = np.float32(0)
                for at in range(sequences.vectors.shape[1]):
                    score += learner.projection[tags[place], at] * sequences.vectors[low + token, at]
                lattice.emissions[token, place] += score
            lattice.emissions[token, gold[token]] -= learner.margin
        run_forward(lattice, len(gold), len(tags))
        run_backward(lattice, len(gold), len(tags))

        likely = 0
        for token in range(len(gold)):
            before, now = places[(token + 1) % 2], places[token % 2]
            likely_before, likely = likely, 0
            for place in range(len(tags)):
                probability = lattice.forward[token, place] * lattice.backward[token, place]
                if probability > _NEGLIGIBLE or place == gold[token]:
                    now[likely] = place
                    slopes[tags[place]] = probability - (place == gold[token])
                    likely += 1
            if likely > 1:
                for at in range(starts[token] - base, starts[token + 1] - base):
                    if kept[at] >= 0:
                        _step_feature(learner, kept[at], tags, now[:likely], slopes)
                for place in now[:likely]:
                    _step_projection(
                        learner, tags[place], slopes[tags[place]], sequences.vectors[low + token]
                    )
            if likely > 1 or likely_before > 1:
                _step_transitions(learner, lattice, token, tags, gold, before[:likely_before], now[:likely])
            for place in now[:likely]:
                slopes[tags[place]] = 0


@leaf
def _step_feature(learner: Learner, feature: int, tags: Ints, likely: Longs, slopes: Floats) -> None:
    weights = learner.weights
    dense = feature < weights.dense
    start = feature * weights.width if dense else weights.starts[feature - weights.dense]
    for at in range(len(likely) if dense else weights.starts[feature - weights.dense + 1] - start):
        column = tags[likely[at]] if dense else weights.columns[start + at]
        cell, slope = start + (column if dense else weights.dense * weights.width + at), slopes[column]
        if slope != 0:
            learner.squares[cell] += slope * slope
            weights.values[cell] -= np.float32(learner.rate) * slope / np.sqrt(learner.squares[cell])


@leaf
def _step_projection(learner: Learner, tag: int, slope: float, vector: Floats) -> None:
    learner.projection_squares[tag] += slope * slope
    step = np.float32(learner.vector_rate * slope / np.sqrt(learner.projection_squares[tag]))
    for at in range(len(vector)):
        learner.projection[tag, at] -= step * vector[at]


@leaf
def _step_transitions(
    learner: Learner, lattice: Lattice, token: int, tags: Ints, gold: Ints, before: Longs, now: Longs
) -> None:
    for target in now:
        ahead = lattice.emissions[token, target] * lattice.backward[token, target] / lattice.scales[token]
        for at in range(len(before) if token else 1):
            source = before[at] if token else -1
            probability = (
                lattice.steps[source, target] * ahead * (lattice.forward[token - 1, source] if token else 1)
            )
            slope = probability - (target == gold[token] and (token == 0 or source == gold[token - 1]))
            if abs(slope) > _NEGLIGIBLE:
                cell = (tags[source] if token else -1, tags[target])
                learner.transition_squares[cell] += slope * slope
                learner.transitions[cell] *= np.exp(
                    -learner.rate * slope / np.sqrt(learner.transition_squares[cell])
                )
