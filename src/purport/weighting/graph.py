"""A knowledge graph, or a part of a large one, indexed by name."""

from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bytes, Floats, Ints, Longs, frozen, offsets_of
from ..numeric.kernels import kernel
from ..text.hashing import number_keys
from ..text.strings import END, Strings
from .bags import Bags, collect, firsts, pair_keys
from .graph_rows import Columns
from .near_names import Hits, NameIndex, index_names

RESULTS = 10  # entities per search


class Graph(NamedTuple):
    spellings: NameIndex
    names: Strings
    bearer_starts: Longs  # name n is borne by bearers[bearer_starts[n]:bearer_starts[n + 1]]
    bearers: Ints  # the most popular first
    types: Bags  # by entity, adding up to 1
    descriptions: Bags  # likewise, of words
    popularity: Floats

    def bearers_of(self, names: Hits) -> Hits:
        """Return the best entities of each query, given its best names."""
        return _entities_of(names, self.bearer_starts, self.bearers)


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


def build_graph(columns: Columns) -> Graph:
    """Index the columns, taking each out as it is used, so that it is freed."""
    take = columns.pop
    owners, ids = number_keys(take("ids"))
    popularity = np.zeros(len(ids), np.float32)
    np.maximum.at(popularity, owners, take("popularity"))

    def holders(column: str) -> Ints:
        return np.repeat(owners, take(f"{column} each"))

    types, descriptions = (_shares(len(ids), holders(column), take(column)) for column in ("types", "words"))
    names, keys, starts, bearers = _by_name(take("text"), take("names"), holders("names"), popularity)
    return frozen(Graph(index_names(names, keys), names, starts, bearers, types, descriptions, popularity))


def _shares(count: int, holders: Ints, keys: Longs) -> Bags:
    """Return each entity's different keys, in equal amounts that add up to 1."""
    once = firsts(pair_keys(keys, holders))
    bags = collect(count, holders[once], keys[once])
    return bags.scaled(1 / np.maximum(np.diff(bags.starts), 1))


def _by_name(
    text: Bytes, keys: Longs, bearers: Ints, popularity: Floats
) -> tuple[Strings, Longs, Longs, Ints]:
    """Return the different names and their keys, with `Graph.bearer_starts` and `Graph.bearers`."""
    numbers, distinct = number_keys(keys)
    lengths, first = np.diff(np.flatnonzero(text == END), prepend=-1), firsts(keys)
    names = frozen(Strings(text[np.repeat(first, lengths)], offsets_of(lengths[first])))
    once = firsts(pair_keys(keys, bearers)) & (keys != 0)
    numbers, bearers = numbers[once], bearers[once]
    starts = offsets_of(np.bincount(numbers, minlength=len(distinct)))
    return names, distinct, starts, bearers[np.lexsort((-popularity[bearers], numbers))]
