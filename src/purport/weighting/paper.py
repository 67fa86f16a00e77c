"""Liu and Sarikaya's entry classifier (section 6), and their baseline, the click score alone (section 5)."""

import warnings

import numpy as np

from ..numeric.arrays import Floats
from ..text.hashing import number_keys
from .bags import Bags, Column, bags_of, fit_log_ratios, make_lookup
from .classifier import Batch, Classifier, HeldOut, Labelled
from .names import word_ngrams

_FOLDS = 5
_UNKNOWN = np.float32(-1e9)  # the score of a name with no clicks


def rescaled(scores: Floats) -> Floats:
    """Put scores between 0 and 1 by a straight line, which leaves their K-means clusters as they are.

    A name with no evidence gets 0.
    """
    known = scores[scores > _UNKNOWN]
    ends = (known.min(), known.max()) if len(known) else (0, 0)
    return np.interp(scores, ends, (0, 1)).astype(np.float32)


def fit_clicks_alone(samples: Labelled) -> Classifier:
    """As in their reference 9, a name that the log lacks gets the lowest weight."""
    clicks = _fit_click_score(samples)

    def terms(batch: Batch) -> Floats:
        return np.column_stack([clicks.terms(batch), _UNKNOWN * (batch.evidence["sites"].totals() == 0)])

    return Classifier(["sites", ""], terms, 0)


def _fit_click_score(samples: Labelled) -> Classifier:
    ratios, scores = fit_log_ratios(samples.batch.evidence["sites"], samples.is_positive)
    lookup, held_out = make_lookup(ratios), HeldOut.of(samples.batch, scores[:, None])

    def terms(batch: Batch) -> Floats:
        return held_out.amend(batch, lookup.means(batch.evidence["sites"]))

    return Classifier(["sites"], terms, 0)


def fit_svm(samples: Labelled) -> Classifier:
    """Fit an SVM on type scores and the click score (section 6), and on word n-grams (section 2)."""
    from scipy.sparse import csr_array, hstack  # slow to import, and no other method needs these
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.model_selection import StratifiedKFold
    from sklearn.svm import LinearSVC

    clicks = _fit_click_score(samples) if "sites" in samples.batch.evidence else None
    blocks, is_seed = _features(samples.batch, clicks), samples.is_positive
    vocabularies, matrices = [], []
    for bags in blocks.values():
        numbers, keys = number_keys(bags.keys)
        cells = bags.amounts.astype(float), numbers, bags.starts.astype(np.int32)
        vocabularies.append(keys)
        matrices.append(csr_array(cells, (len(is_seed), len(keys))))
    matrix, ends = hstack(matrices, format="csr"), np.cumsum([*map(len, vocabularies)])[:-1]
    matrix.sum_duplicates()

    def fit(rows: slice | np.ndarray) -> tuple[list[Floats], float]:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm = LinearSVC(class_weight="balanced", random_state=0).fit(matrix[rows], is_seed[rows])
        return np.split(svm.coef_[0], ends), float(svm.intercept_[0])

    coefficients, bias = fit(slice(None))
    lookups = [make_lookup(column) for column in map(Column, vocabularies, coefficients)]
    scores = np.empty((len(is_seed), len(blocks)), np.float32)
    for learned, left in StratifiedKFold(min(_FOLDS, int(is_seed.sum()))).split(is_seed, is_seed):
        scores[left] = np.column_stack([m[left] @ c for m, c in zip(matrices, fit(learned)[0], strict=True)])

    held_out = HeldOut.of(samples.batch, scores)

    def terms(batch: Batch) -> Floats:
        pairs = zip(lookups, _features(batch, clicks).values(), strict=True)
        return held_out.amend(batch, np.column_stack([lookup.sums(bags) for lookup, bags in pairs]))

    return Classifier(list(blocks), terms, bias)


def _features(batch: Batch, clicks: Classifier | None) -> dict[str, Bags]:
    ngrams = word_ngrams(batch.tokens)
    blocks = {"wording": ngrams.scaled(np.diff(ngrams.starts) ** -0.5)}  # of unit length, to outweigh nothing
    if "types" in batch.evidence:
        blocks["types"] = batch.evidence["types"]
    if clicks:
        starts = np.arange(len(batch.keys) + 1)
        blocks["sites"] = bags_of(starts, np.ones_like(starts[1:]), clicks.terms(batch)[:, 0])
    return blocks
