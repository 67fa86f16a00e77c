"""Finds the names spelled most like a given one, by the cosine of their letter trigrams.

MinHash proposes candidates: names that share many trigrams are likely to share the smallest few of their
hashes. Each candidate's cosine is then exact, and only a distant one is likely to be missed.
"""

from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Floats, Ints, Longs, frozen, offsets_of
from ..numeric.kernels import kernel, leaf
from ..text.characters import character_table
from ..text.hashing import Table, find, make_table, mix
from ..text.strings import Strings
from ..text.tokens import Tokens, tokenize
from .bags import Bags
from .names import batches, letter_trigrams, name_keys

LEAST_COSINE = 0.75
_BANDS, _HASHES_PER_BAND = 16, 4
_MOST_PER_CELL = 16  # names like "episode 12" crowd a cell, and any few of them will do
_TRIGRAM_MASK = (1 << 22) - 1
_MULTIPLIERS = frozen(
    np.random.default_rng(0).integers(1 << 32, size=_BANDS * _HASHES_PER_BAND, dtype=np.uint32) | 1
)


class NameIndex(NamedTuple):
    exact: Table
    starts: Longs  # name n has trigrams[starts[n]:starts[n + 1]]
    trigrams: Ints
    cells: Ints  # in band b, cell c holds members[b, cells[b, c]:cells[b, c + 1]]
    members: Ints  # a name's number in the low bits, under as much more of its band's hash as fits


class Hits(NamedTuple):
    """A row per query, best first. -1 fills the rest."""

    found: Ints
    similarities: Floats


def index_names(names: Strings, keys: Longs) -> NameIndex:
    """Index names that have different keys."""
    lengths, trigrams = [], bytearray()
    members = np.empty((_BANDS, len(keys)), np.int32)
    for batch in batches(len(keys)):
        packed = names.data[names.starts[batch.start] : names.starts[min(batch.stop, len(keys))]]
        starts, own = _trigram_sets(letter_trigrams(tokenize(packed, character_table())))
        lengths.append(np.diff(starts))
        trigrams += own.data
        members[:, batch] = _band_hashes(starts, own, _MULTIPLIERS)
    cells = _fill_cells(members, _number_bits(len(keys)))
    starts = offsets_of(np.concatenate(lengths))
    return frozen(NameIndex(make_table(keys), starts, np.frombuffer(trigrams, np.int32), cells, members))


def find_near(index: NameIndex, tokens: Tokens, wanted: int) -> Hits:
    (starts, trigrams), keys = _trigram_sets(letter_trigrams(tokens)), name_keys(tokens)
    hashes = _band_hashes(starts, trigrams, _MULTIPLIERS)
    candidates = _candidates(index, hashes, _number_bits(len(index.starts) - 1))
    hits = Hits(np.full((len(keys), wanted), -1, np.int32), np.zeros((len(keys), wanted), np.float32))
    _rank(index, keys, starts, trigrams, candidates, hits)
    return hits


def _number_bits(count: int) -> int:
    return max(count, 4).bit_length()


@kernel
def _trigram_sets(bags: Bags) -> tuple[Longs, Ints]:
    """Shorten the keys, and keep each of a name's trigrams once."""
    starts, trigrams = np.zeros(len(bags.starts), np.int64), np.empty(len(bags.keys), np.int32)
    present, size = np.zeros(_TRIGRAM_MASK + 1, np.uint8), 0
    for name in range(len(starts) - 1):
        for at in range(bags.starts[name], bags.starts[name + 1]):
            trigram = trigrams[size] = bags.keys[at] & _TRIGRAM_MASK
            size += 1 - present[trigram]
            present[trigram] = 1
        for at in range(starts[name], size):
            present[trigrams[at]] = 0
        starts[name + 1] = size
    return starts, trigrams[:size]


@kernel
def _band_hashes(starts: Longs, trigrams: Ints, multipliers: np.ndarray) -> Ints:
    hashes = np.empty((_BANDS, len(starts) - 1), np.int32)
    smallest = np.empty(len(multipliers), np.uint32)
    for name in range(len(starts) - 1):
        smallest[:] = 0xFFFFFFFF
        for at in range(starts[name], starts[name + 1]):
            trigram = np.uint32(mix(1, trigrams[at]))
            for which in range(len(multipliers)):
                smallest[which] = min(smallest[which], np.uint32(trigram * multipliers[which]))
        for band in range(_BANDS):
            key = 0
            for which in range(band * _HASHES_PER_BAND, (band + 1) * _HASHES_PER_BAND):
                key = mix(key, smallest[which])
            hashes[band, name] = key & 0x7FFFFFFF
    return hashes


@kernel
def _fill_cells(members: Ints, bits: int) -> Ints:
    """Sort each band's names into cells by their hashes, which `members` holds on entry."""
    low, cell_mask = (1 << bits) - 1, (1 << bits - 2) - 1
    cells = np.zeros((_BANDS, cell_mask + 2), np.int32)
    for band in range(_BANDS):
        hashes = members[band].copy()
        for value in hashes:
            cells[band, value & cell_mask] += 1
        for cell in range(cell_mask + 1):
            cells[band, cell + 1] += cells[band, cell]
        for name in range(len(hashes) - 1, -1, -1):
            cell = hashes[name] & cell_mask
            cells[band, cell] -= 1
            members[band, cells[band, cell]] = hashes[name] & ~low | name
    return cells


@kernel
def _candidates(index: NameIndex, hashes: Ints, bits: int) -> tuple[Ints, Ints]:
    """Go band by band, so that the processor can wait for many queries' cells at once."""
    low, cell_mask, queries = (1 << bits) - 1, (1 << bits - 2) - 1, hashes.shape[1]
    names, counts = np.empty((queries, _BANDS * _MOST_PER_CELL), np.int32), np.zeros(queries, np.int32)
    bounds = np.empty((queries, 2), np.int32)
    for band in range(_BANDS):
        for query in range(queries):
            cell = hashes[band, query] & cell_mask
            bounds[query, 0], bounds[query, 1] = index.cells[band, cell], index.cells[band, cell + 1]
        for query in range(queries):
            count = counts[query]
            for at in range(bounds[query, 0], min(bounds[query, 1], bounds[query, 0] + _MOST_PER_CELL)):
                names[query, count] = index.members[band, at] & low
                count += (index.members[band, at] ^ hashes[band, query]) & ~low == 0
            counts[query] = count
    return names, counts


@kernel
def _rank(
    index: NameIndex, keys: Longs, starts: Longs, trigrams: Ints, candidates: tuple[Ints, Ints], hits: Hits
) -> None:
    names, counts = candidates
    present = np.zeros(_TRIGRAM_MASK + 1, np.uint8)
    sizes = np.empty(names.shape[1], np.int64)
    for query in range(len(keys)):
        own = trigrams[starts[query] : starts[query + 1]]
        same = find(index.exact, keys[query])
        if same >= 0:
            hits.found[query, 0], hits.similarities[query, 0] = same, 1
        for at in range(counts[query]):
            sizes[at] = index.starts[names[query, at] + 1] - index.starts[names[query, at]]
        for trigram in own:
            present[trigram] = 1
        for at in range(counts[query]):
            name, size, shared = names[query, at], sizes[at], 0
            if name != same and min(size, len(own)) >= LEAST_COSINE**2 * max(size, len(own), 1):
                for place in range(index.starts[name], index.starts[name] + size):
                    shared += present[index.trigrams[place]]
                cosine = shared / np.sqrt(size * len(own))
                if cosine >= LEAST_COSINE:
                    enter(hits.found[query], hits.similarities[query], name, cosine)
        for trigram in own:
            present[trigram] = 0


@leaf
def enter(found: Ints, similarities: Floats, name: int, cosine: float) -> None:
    """Put a name in its place in one query's row of `Hits`, unless it is there."""
    for other in found:
        if other == name:
            return
    at = len(found)
    while at > 0 and similarities[at - 1] < np.float32(cosine):
        at -= 1
        if at + 1 < len(found):
            found[at + 1], similarities[at + 1] = found[at], similarities[at]
    if at < len(found):
        found[at], similarities[at] = name, cosine
