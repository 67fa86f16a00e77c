"""Words and documents as points in one space: a weighted count matrix and its truncated SVD.

SciPy is imported only to build or grow a space. Using one needs NumPy alone.
"""

from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from ..numeric.arrays import Doubles, Floats, Ints, Longs, frozen, offsets_of

Sparse = Any  # a SciPy sparse array

_TOLERANCE = 0.1  # Lanczos bounds are loose: singular values come within 0.01%
_MOST_USES = 128


class Uses(NamedTuple):
    """For each word, an even sample of the documents that use it."""

    starts: Longs
    documents: Ints

    def of(self, word: int) -> Ints:
        return self.documents[self.starts[word] : self.starts[word + 1]]

    def counts_in(self, documents: Ints) -> Floats:
        """Return how many of these documents are in each word's sample."""
        return np.diff(offsets_of(np.isin(self.documents, documents))[self.starts]).astype(np.float32)


class Space(Struct, frozen=True):
    """The factors of W = U S V', where W[i, j] = weights[i] * count of word i in document j / its length."""

    weights: Floats  # (words,) one minus the word's normalized entropy over documents
    u: Floats  # (words, rank)
    s: Floats  # (rank,) falling, all above zero
    v: Floats  # (documents, rank)
    uses: Uses | None = None

    def word_vectors(self) -> Floats:
        return self.u * self.s

    def document_vectors(self) -> Floats:
        return self.v * self.s

    def fold(self, word_ids: Any) -> Floats:
        """Return where a new document lies among `document_vectors`. Negative ids are unknown words."""
        ids = np.asarray(word_ids, np.int64)
        known = ids[ids >= 0]
        return self.weights[known] @ self.u[known] / np.float32(max(len(ids), 1))

    def cosines(self, word_ids: Any) -> Floats:
        """Return a new document's closeness to each document; zeros if none of its words says anything."""
        return unit_rows(self.document_vectors()) @ unit_rows(self.fold(word_ids))

    def add_documents(self, counts: Sparse) -> "Space":
        """Return the space with (documents, words) `counts` added, keeping the word weights.

        Only the old factors and the new documents are decomposed (Zha and Simon, "On Updating Problems in
        Latent Semantic Indexing"), so the cost does not grow with the text already seen.
        """
        from scipy.sparse.linalg import LinearOperator, eigsh

        rank, new = len(self.s), _weighted(counts, self.weights).astype(np.float64)
        size = rank + new.shape[0]
        # The Gram matrix of S U' stacked on the new documents, in blocks. U's columns are orthonormal.
        old, across = np.diag(self.s.astype(np.float64) ** 2), new @ self.word_vectors()

        def times(mix: Doubles) -> Doubles:
            top, rest = mix[:rank], mix[rank:]
            return np.concatenate([old @ top + across.T @ rest, across @ top + new @ (new.T @ rest)])

        if _suits_lanczos(size, rank):
            gram = LinearOperator((size, size), times, dtype=np.float64)
            squares, mix = eigsh(gram, rank, tol=_TOLERANCE**2, v0=np.random.default_rng(0).normal(size=size))
        else:
            squares, mix = np.linalg.eigh(np.block([[old, across.T], [across, (new @ new.T).toarray()]]))
        s = np.sqrt(np.maximum(squares[len(squares) - rank :], 1e-60))
        mix = mix[:, len(squares) - rank :]
        u = (self.word_vectors() @ mix[:rank] + new.T @ mix[rank:]) / s
        return Space(self.weights, *_tidy(u, s, np.vstack([self.v @ mix[:rank], mix[rank:]])), self.uses)


def count_words(word_ids: Any, offsets: Longs, words: int) -> Sparse:
    """Return (documents, words) counts; document j owns word_ids[offsets[j]:offsets[j + 1]]."""
    from scipy.sparse import csr_array

    index = np.int32 if len(word_ids) < 2**31 else np.int64
    counts = csr_array(
        (np.ones(len(word_ids), np.float32), np.array(word_ids, index), np.array(offsets, index)),
        shape=(len(offsets) - 1, words),
    )
    counts.sum_duplicates()
    return counts.copy()  # frees the room that the repeats took


def build_space(counts: Sparse, rank: int = 125, *, damped: bool = False) -> Space:
    """Build a space of at most `rank` dimensions from (documents, words) counts.

    If `damped`, a count c enters the matrix as log2(1 + c), so that no one word makes up a document.
    """
    from scipy.sparse import csr_array

    counts = csr_array(counts, dtype=np.float32)
    counts.sum_duplicates()
    weights = _global_weights(counts)
    matrix = _weighted(counts, weights)
    if damped:
        matrix.data *= np.log2(1 + counts.data) / counts.data
    return Space(weights, *decompose(matrix, rank), _sample_uses(counts))


def unit_rows(vectors: Floats) -> Floats:
    """Scale vectors to length one, so that their products are cosines. Zero stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)
    return scaled


def _sample_uses(counts: Sparse) -> Uses:
    by_word = counts.tocsc()
    totals = np.diff(by_word.indptr)
    starts = offsets_of(sizes := totals.clip(max=_MOST_USES))
    words = np.arange(len(sizes)).repeat(sizes)
    steps = (np.arange(len(words)) - starts[words]) * totals[words] // sizes[words]
    return frozen(Uses(starts, by_word.indices[by_word.indptr[words] + steps].astype(np.int32)))


def _global_weights(counts: Sparse) -> Floats:
    from scipy.special import xlogy

    documents, words = counts.shape
    totals = np.bincount(counts.indices, counts.data, words)
    cells = counts.data.astype(np.float64)
    seen = np.maximum(totals, 1e-30)
    entropy = np.log(seen) - np.bincount(counts.indices, xlogy(cells, cells), words) / seen
    weights = 1 - entropy / np.log(max(documents, 2))
    return frozen(np.where((totals > 0) & (weights > 1e-9), weights, 0).astype(np.float32))


def _weighted(counts: Sparse, weights: Floats) -> Sparse:
    from scipy.sparse import csr_array

    counts = csr_array(counts, dtype=np.float32)
    lengths = np.repeat(np.maximum(counts.sum(axis=1), 1e-30), np.diff(counts.indptr))
    cells = counts.data * weights[counts.indices] / lengths
    return csr_array((cells, counts.indices, counts.indptr), shape=counts.shape)


def decompose(matrix: Sparse, rank: int) -> tuple[Floats, Floats, Floats]:
    """Return the word, singular-value and document factors of a (documents, words) matrix."""
    from scipy.sparse.linalg import svds
    from threadpoolctl import threadpool_limits

    if _suits_lanczos(min(matrix.shape), rank) and matrix.data.any():
        with threadpool_limits(1):  # more threads would only spin through the sparse products
            v, s, ut = svds(matrix, rank, tol=_TOLERANCE, rng=0)
        u = ut.T
    else:  # too small for Lanczos, so decompose the lesser Gram matrix
        turned = matrix.shape[0] > matrix.shape[1]
        wide = (matrix.T if turned else matrix).astype(np.float64)
        squares, short = np.linalg.eigh((wide @ wide.T).toarray())
        s, short = np.sqrt(np.maximum(squares[-rank:], 1e-60)), short[:, -rank:]
        long = wide.T @ short / s
        u, v = (short, long) if turned else (long, short)
    return _tidy(u, s, v)


def _suits_lanczos(size: int, rank: int) -> bool:
    return rank > 0 and size > max(3 * rank, 500)


def _tidy(u: Any, s: Any, v: Any) -> tuple[Floats, Floats, Floats]:
    """Put the dimensions in falling order, and drop those that are only rounding error."""
    kept = np.argsort(-s)[: np.count_nonzero(s > max(1e-5 * s.max(initial=0), 1e-20))]
    u, s, v = (np.ascontiguousarray(factor[..., kept], np.float32) for factor in (u, s, v))
    for factor in (u, v):  # what lies outside the space must have no direction in it
        factor[np.abs(factor).max(axis=1, initial=0) < 1e-9] = 0
    return frozen((u, s, v))
