"""Word error before and after rescoring, with bootstrap intervals."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from ..data.nbest import Utterance
from ..errors import DataError
from ..numeric.arrays import Longs
from .model import LanguageModel

_RESAMPLES = 2_000
_ENOUGH_DOCUMENTS = 20


class Rate(Struct, frozen=True):
    """Errors per hundred reference words, and the ends of their 95% interval."""

    percent: float
    low: float
    high: float


class WordError(Struct, frozen=True):
    utterances: int
    words: int
    first: Rate
    rescored: Rate
    oracle: Rate
    gain: Rate  # first less rescored, on the same resamples


def count_errors(lm: LanguageModel, utterance: Utterance) -> tuple[Longs, int]:
    """Return each hypothesis's word errors and the reference's length, both written as the model writes."""
    truth = lm.lexicon.spell(utterance.reference or "")
    errors = [Levenshtein.distance(truth, lm.lexicon.spell(heard.text)) for heard in utterance.nbest]
    return np.array(errors), len(truth)


def word_error(lm: LanguageModel, utterances: Sequence[Utterance], ranks: Sequence[int]) -> WordError:
    """Measure the choice of these ranks, over the utterances that have references."""
    rows, documents = [], []
    for utterance, rank in zip(utterances, ranks, strict=True):
        if utterance.reference is not None:
            errors, words = count_errors(lm, utterance)
            rows.append((words, errors[0], errors[rank], errors.min(), errors[0] - errors[rank]))
            documents.append(str(utterance.document))
    if not rows:
        raise DataError('Word error needs the true words: a "reference" in each list, or a file of them.')
    units = np.array(rows, np.float64)
    names, document_of = np.unique(documents, return_inverse=True)
    if len(names) >= _ENOUGH_DOCUMENTS:  # errors come in runs, so whole documents are the honest unit
        units = np.column_stack([np.bincount(document_of, column) for column in units.T])
    rng = np.random.default_rng(0)
    draws = (
        np.bincount(rng.integers(len(units), size=len(units)), minlength=len(units))
        for _ in range(_RESAMPLES)
    )
    totals = np.array([units.sum(axis=0), *(times @ units for times in draws)])
    rates = 100 * totals[:, 1:] / np.maximum(totals[:, :1], 1)
    figures = np.vstack([rates[0], np.percentile(rates[1:], [2.5, 97.5], axis=0)]).round(3)
    return WordError(len(rows), int(totals[0, 0]), *(Rate(*column) for column in figures.T.tolist()))
