"""A knowledge graph indexed by name: its search, and the type scores of Liu and Sarikaya's equation 1."""

import logging
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ..data.evidence.entities import Entity
from ..numeric.arrays import Bytes, Floats, Ints, Longs, frozen, offsets_of
from ..numeric.kernels import kernel
from ..text.characters import character_table
from ..text.hashing import number_keys
from ..text.strings import END, Strings, pack
from ..text.tokens import Tokens, tokenize, tokens_of
from .bags import Bags, bags_of, collect, label_keys, pair_keys
from .names import BATCH, name_keys, words
from .near_names import Hits, NameIndex, find_near, index_names

log = logging.getLogger(__name__)

RESULTS = 10  # entities per search
_DESCRIPTION = 200  # characters of a description that are kept

Embed = Callable[[list[str]], Floats]  # texts -> unit vectors


class Graph(NamedTuple):
    spellings: NameIndex
    names: Strings
    bearer_starts: Longs  # name n is borne by bearers[bearer_starts[n]:bearer_starts[n + 1]]
    bearers: Ints  # the most popular first
    types: Bags  # by entity, adding up to 1
    descriptions: Bags  # likewise, of words
    popularity: Floats

    def search(self, names: Sequence[str], tokens: Tokens, embed: Embed | None = None) -> Hits:
        """Return the best entities for each name, by label, alias and near spelling."""
        hits = find_near(self.spellings, tokens, 2 * RESULTS if embed else RESULTS)
        if embed:
            hits = self._rerank(names, hits, embed)
        return _entities_of(hits, self.bearer_starts, self.bearers)

    def _rerank(self, names: Sequence[str], hits: Hits, embed: Embed) -> Hits:
        """Make the similarity of a near spelling the mean of its trigram cosine and the encoder's."""
        queries, places = np.nonzero((hits.found >= 0) & (hits.similarities < 1))
        if len(queries):
            asked, asked_at = np.unique(queries, return_inverse=True)
            found, found_at = np.unique(hits.found[queries, places], return_inverse=True)
            vectors = embed(
                [names[row].lower() for row in asked] + [self.names.get(row).lower() for row in found]
            )
            cosines = np.einsum("ij,ij->i", vectors[asked_at], vectors[len(asked) + found_at]).clip(0, 1)
            hits.similarities[queries, places] = (hits.similarities[queries, places] + cosines) / 2
        order = np.argsort(-hits.similarities, axis=1, kind="stable")
        return Hits(np.take_along_axis(hits.found, order, 1), np.take_along_axis(hits.similarities, order, 1))


def summed(bags: Bags, hits: Hits) -> Bags:
    """Return each search's sum of its entities' bags, by similarity. Of types, that is equation 1."""
    counted = (hits.found >= 0) & (hits.similarities > 0)
    each = bags.take(hits.found[counted].astype(np.int64), hits.similarities[counted])
    return bags_of(each.starts[offsets_of(counted.sum(axis=1))], each.keys, each.amounts)


@kernel
def _entities_of(names: Hits, starts: Longs, bearers: Ints) -> Hits:
    found = np.full((len(names.found), RESULTS), -1, np.int32)
    similarities = np.zeros(found.shape, np.float32)
    for query in range(len(found)):
        count = 0
        for place in range(names.found.shape[1]):
            name = names.found[query, place]
            if name < 0:
                break
            for at in range(starts[name], min(starts[name + 1], starts[name] + RESULTS)):
                new = count < RESULTS
                for earlier in range(count):
                    new &= found[query, earlier] != bearers[at]
                if new:
                    found[query, count] = bearers[at]
                    similarities[query, count] = names.similarities[query, place]
                    count += 1
    return Hits(found, similarities)


def build_graph(entities: Iterable[Entity]) -> Graph:
    take = _gather(entities)
    owners, ids = number_keys(take("ids"))
    popularity = np.zeros(len(ids), np.float32)
    np.maximum.at(popularity, owners, take("popularity"))

    def holders(column: str) -> Ints:
        return np.repeat(owners, take(f"{column} each"))

    types, descriptions = (_shares(len(ids), holders(column), take(column)) for column in ("types", "words"))
    names, keys, starts, bearers = _by_name(take("text"), take("names"), holders("names"), popularity)
    return frozen(Graph(index_names(names, keys), names, starts, bearers, types, descriptions, popularity))


def _gather(entities: Iterable[Entity]) -> Callable[[str], Any]:
    """Read all the `_columns`, and return a function that hands each over once, so that it can be freed."""
    empty = _columns([])
    buffers = {name: bytearray() for name in empty}  # many small arrays would leave the heap in pieces
    stream, count = iter(entities), 0
    while batch := list(islice(stream, BATCH)):
        for name, column in _columns(batch).items():
            buffers[name] += column.data
        count += len(batch)
        if count % (50 * BATCH) == 0:
            log.info("Indexed %s rows of the graph", f"{count:,}")
    return lambda name: np.frombuffer(buffers.pop(name), empty[name].dtype)


def _shares(count: int, holders: Ints, keys: Longs) -> Bags:
    """Return each entity's different keys, in equal amounts that add up to 1."""
    once = _firsts(pair_keys(keys, holders))
    bags = collect(count, holders[once], keys[once])
    return bags.scaled(1 / np.maximum(np.diff(bags.starts), 1))


def _by_name(
    text: Bytes, keys: Longs, bearers: Ints, popularity: Floats
) -> tuple[Strings, Longs, Longs, Ints]:
    """Return the different names and their keys, with `Graph.bearer_starts` and `Graph.bearers`."""
    numbers, distinct = number_keys(keys)
    lengths, first = np.diff(np.flatnonzero(text == END), prepend=-1), _firsts(keys)
    names = frozen(Strings(text[np.repeat(first, lengths)], offsets_of(lengths[first])))
    once = _firsts(pair_keys(keys, bearers)) & (keys != 0)
    numbers, bearers = numbers[once], bearers[once]
    starts = offsets_of(np.bincount(numbers, minlength=len(distinct)))
    return names, distinct, starts, bearers[np.lexsort((-popularity[bearers], numbers))]


def _columns(batch: list[Entity]) -> dict[str, Any]:
    text = pack(name for entity in batch for name in entity.names)
    described = words(tokens_of(entity.description[:_DESCRIPTION] for entity in batch))
    return {
        "ids": label_keys([entity.id for entity in batch]),
        "popularity": np.array([entity.popularity for entity in batch], np.float32),
        "text": text,
        "names": name_keys(tokenize(text, character_table())),
        "names each": np.array([len(entity.names) for entity in batch], np.int32),
        "types": label_keys([name for entity in batch for name in entity.types]),
        "types each": np.array([len(entity.types) for entity in batch], np.int32),
        "words": described.keys,
        "words each": np.diff(described.starts),
    }


def _firsts(keys: Longs) -> Any:
    """Mark each key's first appearance."""
    return np.diff(np.maximum.accumulate(number_keys(keys)[0]), prepend=-1) > 0
