"""Chooses from n-best lists in spoken order, carrying what was chosen through each document."""

import logging
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from ..data.nbest import Utterance
from ..errors import DataError
from ..numeric.arrays import Doubles
from .error_rates import count_errors
from .history import History
from .hypotheses import MEASURES
from .model import LanguageModel

log = logging.getLogger(__name__)


class Weights(Struct, frozen=True, forbid_unknown_fields=True):
    """A hypothesis's total is the sum of these times its measures."""

    score: float = 1.0  # the recognizer's
    ngram: float = 0.2
    semantic: float = 0.2
    unigram: float = 0.0  # below zero, takes out the liking for common words that the recognizer has too
    words: float = 0.0  # for each word
    unknown: float = -1.0  # for each word outside the vocabulary
    graph: float = 0.0  # the recognizer's own language model, where it is given apart
    first: float = 0.0  # for being listed first


_COLUMNS = {name: column for column, name in enumerate(Weights.__struct_fields__)}
_MEASURED = [_COLUMNS[name] for name in MEASURES]
_TAKE_FIRST = Weights(**dict.fromkeys(_COLUMNS, 0.0) | {"first": 1.0})
_LISTS = 50  # measured at once, where no choice bears on the next


class Choice(Struct, frozen=True):
    id: str | int
    text: str
    rank: int  # in the recognizer's list, from 0


def rescore(
    lm: LanguageModel,
    utterances: Sequence[Utterance],
    weights: Weights | None = None,
    *,
    history: History | None = None,
) -> list[Choice]:
    """Return the best hypothesis of each utterance. Each document goes on from `history`, if one is given."""
    ranks: list[int] = []
    words = unknown = 0.0
    for measures, starts, chosen in _walk(lm, utterances, weights or Weights(), history or lm.start()):
        ranks += chosen
        words += measures[starts[:-1], _COLUMNS["words"]].sum()
        unknown += measures[starts[:-1], _COLUMNS["unknown"]].sum()
    if unknown > words / 2:
        log.warning(f"The model lacks {unknown / words:.0%} of these words. Check their language and case.")
    return [
        Choice(utterance.id, utterance.nbest[rank].text, rank)
        for utterance, rank in zip(utterances, ranks, strict=True)
    ]


def tune_weights(lm: LanguageModel, utterances: Sequence[Utterance]) -> Weights:
    """Return the weights with the fewest expected word errors on utterances that have references."""
    from scipy.optimize import minimize

    if not utterances or any(utterance.reference is None for utterance in utterances):
        raise DataError('Tuning needs the true words of every utterance: a "reference", or a file of them.')
    errors = np.concatenate([count_errors(lm, utterance)[0] for utterance in utterances])
    lists = [
        rows - rows.mean(axis=0)
        for batch, bounds, _ in _walk(lm, utterances, _TAKE_FIRST, lm.start())
        for rows in np.split(batch, bounds[1:-1])
    ]
    sizes = np.array([*map(len, lists)])
    starts = sizes.cumsum() - sizes
    measures = np.concatenate(lists)
    spread = np.sqrt(np.mean([(rows**2).mean(axis=0) for rows in lists], axis=0))
    spread[spread < 1e-9] = 1
    measures /= spread
    usual = np.array(astuple(Weights())) * spread
    usual[0] = np.clip(usual[0], 0.5, 8)  # whatever unit the recognizer scores in

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        totals = measures @ weights
        odds = np.exp(totals - np.maximum.reduceat(totals, starts).repeat(sizes))
        chances = odds / np.add.reduceat(odds, starts).repeat(sizes)
        expected = np.add.reduceat(chances * errors, starts)
        slope = (chances * (errors - expected.repeat(sizes))) @ measures
        drift = weights - usual  # its cost keeps the choice soft, and a few utterances from deciding much
        return expected.sum() + 0.25 * drift @ drift, slope + 0.5 * drift

    best = minimize(loss, usual, jac=True, method="L-BFGS-B").x / spread
    return Weights(*(float(f"{weight:.4g}") for weight in best / (best[0] if best[0] > 0 else 1)))


def _walk(
    lm: LanguageModel, utterances: Sequence[Utterance], weights: Weights, opening: History
) -> Iterator[tuple[Doubles, list[int], list[int]]]:
    """Yield some lists at a time: their measures, the row at which each starts, and the ranks chosen."""
    vector, step = np.array(astuple(weights)), 1 if lm.semantics else _LISTS  # n-grams forget at a full stop
    last = {utterance.document: number for number, utterance in enumerate(utterances)}
    histories: dict[str | int | None, History] = {}
    for number in range(0, len(utterances), step):
        first, batch = utterances[number], utterances[number : number + step]
        history = histories.pop(first.document, opening)
        starts = [0, *accumulate(len(utterance.nbest) for utterance in batch)]
        measures = _measure(lm, batch, starts, history)
        totals = measures @ vector
        ranks = [int(totals[start:end].argmax()) for start, end in pairwise(starts)]
        if lm.semantics and number < last[first.document]:
            histories[first.document] = lm.advance_text(history, first.nbest[ranks[0]].text)
        if (number + step) % 10_000 == 0:
            log.info(f"Scored {number + len(batch):,} of {len(utterances):,} lists.")
        yield measures, starts, ranks


def _measure(lm: LanguageModel, batch: Sequence[Utterance], starts: list[int], history: History) -> Doubles:
    """Return a row for each hypothesis, in the order of `Weights`."""
    measures = np.zeros((starts[-1], len(_COLUMNS)))
    scores: list[float | None] = []
    for utterance, start in zip(batch, starts, strict=False):
        given = [hypothesis.score for hypothesis in utterance.nbest]
        scores += (-np.log1p(np.arange(len(given)))).tolist() if None in given else given
        if utterance.graph_scores:
            measures[start : start + len(given), _COLUMNS["graph"]] = utterance.graph_scores
    texts = [hypothesis.text for utterance in batch for hypothesis in utterance.nbest]
    measures[:, _MEASURED] = lm.measure_hypotheses(texts, history)
    measures[:, _COLUMNS["score"]], measures[starts[:-1], _COLUMNS["first"]] = scores, 1
    return measures
