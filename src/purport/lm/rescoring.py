"""Chooses from n-best lists in spoken order, carrying what was chosen through each document."""

import logging
from collections.abc import Callable, Iterator, Sequence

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


class Choice(Struct, frozen=True):
    id: str | int
    text: str
    rank: int  # in the recognizer's list, from 0


def rescore(
    lm: LanguageModel, utterances: Sequence[Utterance], weights: Weights | None = None
) -> list[Choice]:
    """Return the best hypothesis of each utterance."""
    vector = np.array(astuple(weights or Weights()))
    choices = []
    words = unknown = 0.0
    walk = _walk(lm, utterances, lambda measures: int((measures @ vector).argmax()))
    for utterance, (measures, rank) in zip(utterances, walk, strict=True):
        choices.append(Choice(utterance.id, utterance.nbest[rank].text, rank))
        words += measures[0, _COLUMNS["words"]]
        unknown += measures[0, _COLUMNS["unknown"]]
    if unknown > words / 2:
        log.warning(f"The model lacks {unknown / words:.0%} of these words. Check their language and case.")
    return choices


def tune_weights(lm: LanguageModel, utterances: Sequence[Utterance]) -> Weights:
    """Return the weights with the fewest expected word errors on utterances that have references."""
    from scipy.optimize import minimize

    if not utterances or any(utterance.reference is None for utterance in utterances):
        raise DataError('Tuning needs the true words of every utterance: a "reference", or a file of them.')
    errors = np.concatenate([count_errors(lm, utterance)[0] for utterance in utterances])
    lists = [measures - measures.mean(axis=0) for measures, _ in _walk(lm, utterances, lambda _: 0)]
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
    lm: LanguageModel, utterances: Sequence[Utterance], choose: Callable[[Doubles], int]
) -> Iterator[tuple[Doubles, int]]:
    """Yield each list's measures, in the order of `Weights`, and the rank that `choose` picks by them."""
    last = {utterance.document: number for number, utterance in enumerate(utterances)}
    histories: dict[str | int | None, History] = {}
    for number, utterance in enumerate(utterances):
        history = histories.pop(utterance.document, None) or lm.start()
        measures = _measure(lm, utterance, history)
        rank = choose(measures)
        if lm.semantics and number < last[utterance.document]:  # n-grams forget at a sentence's end
            histories[utterance.document] = lm.advance_text(history, utterance.nbest[rank].text)
        if number % 10_000 == 9_999:
            log.info(f"Scored {number + 1:,} of {len(utterances):,} lists.")
        yield measures, rank


def _measure(lm: LanguageModel, utterance: Utterance, history: History) -> Doubles:
    scores = [hypothesis.score for hypothesis in utterance.nbest]
    measures = np.zeros((len(scores), len(_COLUMNS)))
    measures[:, _COLUMNS["score"]] = -np.log1p(np.arange(len(scores))) if None in scores else scores
    measures[:, _MEASURED] = lm.measure_hypotheses(
        [hypothesis.text for hypothesis in utterance.nbest], history
    )
    measures[:, _COLUMNS["graph"]] = utterance.graph_scores or 0
    measures[0, _COLUMNS["first"]] = 1
    return measures
