"""Searches a graph for many names, one part of it at a time, and keeps only what was found."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..data.records import GraphSearch
from ..numeric.arrays import Floats, Ints, Longs
from ..text.hashing import Table, find_all, make_table
from ..text.tokens import Tokens, tokens_of
from .bags import Bags, bags_of, collect, stacked
from .graph import RESULTS, Graph
from .names import BATCH, batches
from .near_names import Hits, find_near
from .phrases import Names

if TYPE_CHECKING:
    from .dssm import Dssm

log = logging.getLogger(__name__)

Embed = Callable[[list[str]], Floats]  # texts -> unit vectors
Finder = Callable[[Tokens, int], Hits]  # queries, and how many of the graph's names to find for each


class Findings(NamedTuple):
    table: Table  # a name's key -> its bag of `entities`
    entities: Bags  # rows of the other two, in the amount of their similarity
    types: Bags
    descriptions: Bags

    def of(self, keys: Longs) -> dict[str, Bags]:
        """Return each name's sums of its entities' bags, by similarity. Of types, that is equation 1."""
        near = self.entities.take(find_all(self.table, keys).astype(np.int64))
        exact = near.amounts >= 1
        same = collect(len(keys), near.owners()[exact], near.keys[exact])
        return {
            "types": _summed(self.types, near),
            "exact types": _summed(self.types, same),
            "descriptions": _summed(self.descriptions, near),
        }


class Matcher:
    """Makes the finder of each part of a graph. A DSSM is trained on the first, which is a random sample."""

    def __init__(self, kind: GraphSearch, clicked_alike: Sequence[Sequence[str]] = (), seed: int = 0) -> None:
        self._kind, self._clicked_alike, self._seed = kind, clicked_alike, seed
        self._model: Dssm | None = None

    def __call__(self, graph: Graph) -> Finder:
        if self._kind == "trigrams":
            return partial(find_near, graph.spellings)
        from .dssm import train_dssm  # slow to import
        from .dssm_index import DssmIndex
        from .dssm_pairs import training_batches

        if self._model is None:
            log.info("Training the DSSM.")
            pairs = training_batches(graph, self._clicked_alike, Random(self._seed))
            self._model = train_dssm(pairs, np.random.default_rng(self._seed))
        return DssmIndex(self._model, graph).find


class _Found(NamedTuple):
    """A row for each entity found for a name."""

    queries: Ints
    entities: Ints
    similarities: Floats
    popularity: Floats


def search_graph(
    parts: Iterable[Graph], names: Names, matcher: Callable[[Graph], Finder], embed: Embed | None = None
) -> Findings:
    """Find the best entities for each of some different names, by label, alias and near spelling."""
    rows, amounts, count = np.zeros(0, np.int32), np.zeros(0, np.float32), 0
    kept, nothing = _Found(rows, rows, amounts, amounts), collect(0, rows, names.keys[:0])
    types, descriptions = [nothing], [nothing]
    for graph in parts:
        if len(graph.bearers):
            found = _joined(_search(graph, names.texts, matcher(graph), embed))
            is_found = np.bincount(found.entities, minlength=len(graph.popularity)) > 0
            numbers = np.cumsum(is_found, dtype=np.int32) + (count - 1)
            kept = _best(_joined([kept, found._replace(entities=numbers[found.entities])]))
            types.append(graph.types.take(np.flatnonzero(is_found)))
            descriptions.append(graph.descriptions.take(np.flatnonzero(is_found)))
            count += int(is_found.sum())
        del graph  # before the next is read
    entities = collect(len(names.keys), kept.queries, kept.entities.astype(np.int64), kept.similarities)
    return Findings(make_table(names.keys), entities, stacked(types), stacked(descriptions))


def _search(graph: Graph, names: Sequence[str], find: Finder, embed: Embed | None) -> Iterator[_Found]:
    for batch in batches(len(names), BATCH):
        hits = find(tokens_of(names[batch]), 2 * RESULTS if embed else RESULTS)
        entities, similarities = graph.bearers_of(
            _reranked(graph, names[batch], hits, embed) if embed else hits
        )
        counted = (entities >= 0) & (similarities > 0)
        queries = (np.nonzero(counted)[0] + batch.start).astype(np.int32)
        yield _Found(queries, entities[counted], similarities[counted], graph.popularity[entities[counted]])


def _reranked(graph: Graph, names: Sequence[str], hits: Hits, embed: Embed) -> Hits:
    """Make the similarity of a near spelling the mean of its own and the encoder's cosine."""
    queries, places = np.nonzero((hits.found >= 0) & (hits.similarities < 1))
    if len(queries):
        asked, asked_at = np.unique(queries, return_inverse=True)
        found, found_at = np.unique(hits.found[queries, places], return_inverse=True)
        vectors = embed(
            [names[row].lower() for row in asked] + [graph.names.get(row).lower() for row in found]
        )
        cosines = np.einsum("ij,ij->i", vectors[asked_at], vectors[len(asked) + found_at]).clip(0, 1)
        hits.similarities[queries, places] = (hits.similarities[queries, places] + cosines) / 2
    order = np.argsort(-hits.similarities, axis=1, kind="stable")
    return Hits(np.take_along_axis(hits.found, order, 1), np.take_along_axis(hits.similarities, order, 1))


def _joined(parts: Iterable[_Found]) -> _Found:
    return _Found(*map(np.concatenate, zip(*parts, strict=True)))


def _best(found: _Found) -> _Found:
    """Keep each name's RESULTS most similar entities, and of equals the most popular."""
    crowded = np.flatnonzero(np.bincount(found.queries)[found.queries] > RESULTS)
    queries, _, similarities, popularity = (column[crowded] for column in found)
    order = np.lexsort((-popularity, -similarities, queries))
    places = np.arange(len(order)) - np.searchsorted(queries[order], queries[order])
    dropped = crowded[order[places >= RESULTS]]
    return _Found._make(np.delete(column, dropped) for column in found)


def _summed(bags: Bags, entities: Bags) -> Bags:
    each = bags.take(entities.keys, entities.amounts)
    return bags_of(each.starts[entities.starts], each.keys, each.amounts)
