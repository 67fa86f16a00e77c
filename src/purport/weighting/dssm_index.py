"""Finds the names whose DSSM vectors are nearest a query's, in the few cells whose centres are nearest."""

import numpy as np

from ..numeric.arrays import Floats, Ints, Longs, offsets_of
from ..numeric.kernels import kernel
from ..text.characters import character_table
from ..text.hashing import find_all
from ..text.meanings import UNIT, quantized
from ..text.tokens import Tokens, tokenize
from .dssm import NAME, QUERY, WIDTHS, Dssm
from .graph import Graph
from .names import batches, name_keys
from .near_names import Hits, enter

_CELL, _CELLS_SEARCHED = 1_000, 8  # names in a cell, on average
_SAMPLED_PER_CELL, _ROUNDS = 40, 3  # of K-means
_AT_ONCE = 1 << 22  # cosines


class DssmIndex:
    def __init__(self, model: Dssm, graph: Graph) -> None:
        data, starts = graph.names
        count = len(starts) - 1
        self._model, self._exact = model, graph.spellings.exact
        self._vectors = np.empty((count, WIDTHS[-1]), np.int8)
        for batch in batches(count):
            packed = data[starts[batch.start] : starts[min(batch.stop, count)]]
            self._vectors[batch] = quantized(model.embed(tokenize(packed, character_table()), NAME))
        self._centres = _centres(self._vectors[:: _CELL // _SAMPLED_PER_CELL])
        cells = np.concatenate([_nearest(self._vectors[batch], self._centres) for batch in batches(count)])
        self._members = np.argsort(cells, kind="stable").astype(np.int32)
        self._starts = offsets_of(np.bincount(cells, minlength=len(self._centres)))

    def find(self, tokens: Tokens, wanted: int) -> Hits:
        """A name that is spelled as the query comes first, with similarity 1."""
        queries, same = self._model.embed(tokens, QUERY), find_all(self._exact, name_keys(tokens))
        hits = Hits(np.full((len(same), wanted), -1, np.int32), np.zeros((len(same), wanted), np.float32))
        hits.found[:, 0], hits.similarities[:, 0] = same, same >= 0
        searched = min(_CELLS_SEARCHED, len(self._centres))
        cells = np.argpartition(queries @ self._centres.T, -searched)[:, -searched:].ravel()
        askers = np.argsort(cells, kind="stable") // searched
        for cell, asking in enumerate(np.split(askers, np.cumsum(np.bincount(cells))[:-1])):
            members = self._members[self._starts[cell] : self._starts[cell + 1]]
            vectors = self._vectors[members].T.astype(np.float32)
            vectors /= UNIT
            for some in np.array_split(asking, len(asking) * len(members) // _AT_ONCE + 1):
                _keep_best(queries[some] @ vectors, some, members, hits)
        return hits


def _centres(sample: np.ndarray) -> Floats:
    centres: Floats = sample[::_SAMPLED_PER_CELL] / np.float32(UNIT)
    for _ in range(_ROUNDS):
        np.add.at(centres, _nearest(sample, centres), sample.astype(np.float32))
        centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-9)
    return centres


def _nearest(vectors: np.ndarray, centres: Floats) -> Longs:
    parts = np.array_split(vectors, len(vectors) * len(centres) // _AT_ONCE + 1)
    return np.concatenate([(part.astype(np.float32) @ centres.T).argmax(axis=1) for part in parts])


@kernel
def _keep_best(cosines: Floats, queries: Longs, names: Ints, hits: Hits) -> None:
    for row, query in enumerate(queries):
        least = hits.similarities[query, -1]
        for at in range(len(names)):
            if cosines[row, at] > least:
                enter(hits.found[query], hits.similarities[query], names[at], min(cosines[row, at], 0.999))
                least = hits.similarities[query, -1]
