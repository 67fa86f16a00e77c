"""Liu and Sarikaya's entry classifier (section 6), and their baseline, the click score alone (section 5)."""

import warnings

import numpy as np

from ..arrays import Bools, Floats
from ..text.hashing import number_keys
from .bags import Bags, bags_of, fit_log_ratios, make_lookup
from .classifier import Batch, Classifier
from .names import word_ngrams

_FOLDS = 5


def fit_click_score(samples: Batch, is_seed: Bools) -> Classifier:
    ratios, held_out = fit_log_ratios(samples.evidence["sites"], is_seed)
    return Classifier(
        ["sites"], lambda batch: ratios.means(batch.evidence["sites"])[:, None], held_out[:, None], 0
    )


def fit_svm(samples: Batch, is_seed: Bools) -> Classifier:
    """Fit an SVM on type scores, the click score, word n-grams, descriptions and snippets."""
    from scipy.sparse import csr_array, hstack  # slow to import, and no other method needs these
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.model_selection import StratifiedKFold
    from sklearn.svm import LinearSVC

    clicks = fit_click_score(samples, is_seed) if "sites" in samples.evidence else None
    blocks = _features(samples, clicks.held_out if clicks else None)
    numbered = [number_keys(bags.keys) for bags in blocks.values()]
    matrices = [
        csr_array(
            (bags.amounts.astype(float), numbers, bags.starts.astype(np.int32)), (len(is_seed), len(keys))
        )
        for bags, (numbers, keys) in zip(blocks.values(), numbered, strict=True)
    ]
    matrix, ends = hstack(matrices, format="csr"), np.cumsum([len(keys) for _, keys in numbered])[:-1]
    matrix.sum_duplicates()

    def fit(rows: slice | np.ndarray) -> tuple[list[Floats], float]:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm = LinearSVC(class_weight="balanced", random_state=0).fit(matrix[rows], is_seed[rows])
        return np.split(svm.coef_[0], ends), float(svm.intercept_[0])

    coefficients, bias = fit(slice(None))
    lookups = [make_lookup(keys, values) for (_, keys), values in zip(numbered, coefficients, strict=True)]
    held_out = np.empty((len(is_seed), len(blocks)), np.float32)
    for learned, left in StratifiedKFold(min(_FOLDS, int(is_seed.sum()))).split(is_seed, is_seed):
        held_out[left] = np.column_stack(
            [m[left] @ c for m, c in zip(matrices, fit(learned)[0], strict=True)]
        )

    def terms(batch: Batch) -> Floats:
        features = _features(batch, clicks.terms(batch) if clicks else None).values()
        return np.column_stack([lookup.sums(bags) for lookup, bags in zip(lookups, features, strict=True)])

    return Classifier(list(blocks), terms, held_out, bias)


def _features(batch: Batch, click_scores: Floats | None) -> dict[str, Bags]:
    def shortened(bags: Bags) -> Bags:
        """Scale each bag to about unit length, so that long texts do not outweigh the rest."""
        squares = np.bincount(bags.owners(), bags.amounts**2, len(bags.starts) - 1)
        return bags.scaled(1 / np.sqrt(np.maximum(squares, 1)))

    blocks = {"wording": shortened(word_ngrams(batch.tokens))}
    if "types" in batch.evidence:
        blocks["types"] = batch.evidence["types"]
    if click_scores is not None:
        starts = np.arange(len(click_scores) + 1)
        blocks["sites"] = bags_of(starts, np.ones_like(starts[1:]), click_scores[:, 0])
    texts = {"descriptions", "snippets"} & set(batch.evidence)
    return blocks | {topic: shortened(batch.evidence[topic]) for topic in sorted(texts)}
