"""An intent classifier that reads a whole n-best list, for projects whose rows have such lists.

It learns what a recognizer's mistakes stand for, which a classifier of single texts cannot without harm to
clean ones. The features are expected word and word-pair counts (Henderson et al., "Discriminative Spoken
Language Understanding Using Word Confusion Networks").
"""

from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

import numpy as np

from ...data.records import Hypothesis
from ...numeric.arrays import Doubles, Floats, Longs, offsets_of
from ...text.hashing import Table, find_all
from ...text.language import Language
from ...text.strings import pack
from ...text.tokens import WORD, tokenize
from .class_ngram import END, join

_FLATTENING = 0.4  # recognizers are too sure of their first choice


class ListClassifier(NamedTuple):
    intents: list[str]
    table: Table  # feature -> its row of `weights`
    weights: Floats  # (features + 2, intents): the last rows are the bias, and zeros for unknown features
    blend: Floats  # nats per unit of this classifier's score, and of the log of the hypotheses' own vote


def log_scores(hypotheses: Sequence[Hypothesis]) -> Doubles:
    """Return the recognizer's scores with the best at 0, or ones made from the ranks if any is missing."""
    if any(one.score is None for one in hypotheses):
        return np.array([-log1p(rank) for rank in range(len(hypotheses))])
    halves = np.array([one.score for one in hypotheses], float) / 2  # whose differences cannot overflow
    scores: Doubles = (halves - halves.max()).clip(-1e6) * 2
    return scores


def list_features(lists: Sequence[Sequence[Hypothesis]], language: Language) -> tuple[Longs, Longs, Doubles]:
    """Return sparse rows of unit length, one for each list: the row, key and value of each feature."""
    tokens = tokenize(pack(one.text for hypotheses in lists for one in hypotheses), language.characters)
    sizes = [*map(len, lists)]
    odds = np.exp(_FLATTENING * np.concatenate([*map(log_scores, lists)]))
    odds /= np.add.reduceat(odds, offsets_of(sizes)[:-1]).repeat(sizes)
    words, lengths = np.insert(tokens.rows[:, WORD], tokens.first[1:], END), np.diff(tokens.first) + 1
    keys = np.concatenate([words, join(np.roll(words, 1), words)])
    rows = np.tile(np.arange(len(lists)).repeat(sizes).repeat(lengths), 2)
    _, first, numbers = np.unique(join(keys, rows), return_index=True, return_inverse=True)
    values, rows = np.sqrt(np.bincount(numbers, np.tile(odds.repeat(lengths), 2))), rows[first]
    return rows, keys[first], values / np.sqrt(np.bincount(rows, values**2))[rows]


def list_evidence(
    classifier: ListClassifier, hypotheses: Sequence[Hypothesis], vote: dict[str, float], language: Language
) -> Floats:
    """Return a row for each of the classifier's intents, to be weighed by `blend`."""
    _, keys, values = list_features([hypotheses], language)
    scores = values @ classifier.weights[find_all(classifier.table, keys)] + classifier.weights[-2]
    voted = np.log([vote.get(intent, 0) + 0.01 for intent in classifier.intents])
    return np.column_stack([scores, voted]).astype(np.float32)
