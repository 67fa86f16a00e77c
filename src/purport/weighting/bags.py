"""Bags of keyed features, and the cross-entropy score that compares a bag with two lists of them.

The score is equations 2 to 4 of Liu and Sarikaya, who apply it to clicked sites. It suits any counted thing.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_digest

from ..numeric.arrays import Bools, Doubles, Floats, Ints, Longs, frozen, offsets_of
from ..numeric.kernels import kernel
from ..text.hashing import Table, find_all, make_table, number_keys

SMOOTHING = 2.0  # counts added to each feature, shared between the two lists in proportion to their totals


class Bags(NamedTuple):
    """Bag i holds keys[starts[i]:starts[i + 1]], each in some amount. A key may repeat."""

    starts: Longs
    keys: Longs
    amounts: Floats

    def owners(self) -> Longs:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def totals(self) -> Doubles:
        return np.bincount(self.owners(), self.amounts, len(self.starts) - 1).astype(np.float64)

    def take(self, rows: Longs, factors: Floats | None = None) -> "Bags":
        """Return the bags of these rows, scaled by the factors. Row -1 gives an empty bag."""
        lengths = np.where(rows < 0, 0, self.starts[rows + 1] - self.starts[rows])
        starts = offsets_of(lengths)
        at = np.arange(starts[-1]) + np.repeat(self.starts[rows] - starts[:-1], lengths)
        amounts = self.amounts[at] if factors is None else self.amounts[at] * np.repeat(factors, lengths)
        return bags_of(starts, self.keys[at], amounts)

    def scaled(self, factors: Doubles) -> "Bags":
        return bags_of(self.starts, self.keys, self.amounts * np.repeat(factors, np.diff(self.starts)))


def bags_of(starts: Longs, keys: Longs, amounts: Floats | Doubles | None = None) -> Bags:
    amounts = np.ones(len(keys), np.float32) if amounts is None else amounts.astype(np.float32, copy=False)
    return frozen(Bags(starts, np.ascontiguousarray(keys), amounts))


def collect(count: int, owners: Ints | Longs, keys: Longs, amounts: Floats | Doubles | None = None) -> Bags:
    """Put each key in its owner's bag, of `count` bags."""
    order = np.argsort(owners, kind="stable")
    starts = offsets_of(np.bincount(owners, minlength=count))
    return bags_of(starts, keys[order], None if amounts is None else amounts[order])


def joined(parts: Sequence[Bags]) -> Bags:
    """Pour each row's bags together."""
    if len(parts) == 1:
        return parts[0]
    columns = zip(*((part.owners(), part.keys, part.amounts) for part in parts), strict=True)
    return collect(len(parts[0].starts) - 1, *map(np.concatenate, columns))


def stacked(parts: Sequence[Bags]) -> Bags:
    """Put the parts' rows one after another."""
    lengths, keys, amounts = zip(*((np.diff(part.starts), *part[1:]) for part in parts), strict=True)
    return bags_of(offsets_of(np.concatenate(lengths)), np.concatenate(keys), np.concatenate(amounts))


def label_keys(labels: Sequence[str]) -> Longs:
    """Return a key for each string exactly as it is, such as a type's or a site's."""
    return np.frombuffer(b"".join(map(xxh3_64_digest, map(str.encode, labels))), np.int64)


def pair_keys(keys: Longs, owners: Ints | Longs) -> Longs:
    """Return a key for each pair. It differs in its high bits too, which are all that a table compares."""
    return keys + owners.astype(np.int64) * 0x2545F4914F6CDD1D


def firsts(keys: Longs) -> Bools:
    """Mark each key's first appearance."""
    return np.diff(np.maximum.accumulate(number_keys(keys)[0]), prepend=-1) > 0


class Column(NamedTuple):
    """A number for each of some keys."""

    keys: Longs
    values: Floats | Doubles


class Lookup(NamedTuple):
    """Columns side by side, so that one search serves them all. A key that one lacks has 0 there."""

    table: Table
    values: Floats  # a row of zeros, then a row per key

    def of(self, keys: Longs) -> Floats:
        return self.values[find_all(self.table, keys) + 1]

    def sums(self, bags: Bags) -> Floats:
        """Return each bag's sums of value times amount."""
        return _weigh_bags(bags, find_all(self.table, bags.keys), self.values, False)

    def means(self, bags: Bags) -> Floats:
        """Return each bag's mean values, by amount. An empty bag gets 0: no evidence either way."""
        return _weigh_bags(bags, find_all(self.table, bags.keys), self.values, True)


def make_lookup(*columns: Column) -> Lookup:
    numbers, keys = number_keys(np.concatenate([column.keys for column in columns]))
    places = np.repeat(np.arange(len(columns)), [len(column.keys) for column in columns])
    values = np.zeros((len(keys) + 1, len(columns)), np.float32)
    values[numbers + 1, places] = np.concatenate([column.values for column in columns])
    return frozen(Lookup(make_table(keys), values))


@kernel
def _weigh_bags(bags: Bags, found: Ints, values: Floats, average: bool) -> Floats:
    scores = np.empty((len(bags.starts) - 1, values.shape[1]), np.float32)
    for bag in range(len(scores)):
        for column in range(values.shape[1]):
            score = total = 0.0
            for at in range(np.uint64(bags.starts[bag]), np.uint64(bags.starts[bag + 1])):
                total += bags.amounts[at]
                score += bags.amounts[at] * values[np.uint64(found[at] + 1), column]
            scores[bag, column] = score / total if average and total > 0 else score
    return scores


def fit_log_ratios(bags: Bags, is_seed: Bools) -> tuple[Column, Floats]:
    """Return log P(key | seeds) / P(key | the rest), in nats; and each bag's mean of it, were it left out."""
    numbers, keys = number_keys(bags.keys)
    owners = bags.owners()
    from_seed = is_seed[owners]
    in_seeds: Any = np.bincount(numbers, bags.amounts * from_seed, len(keys))
    in_rest: Any = np.bincount(numbers, bags.amounts * ~from_seed, len(keys))
    if not in_seeds.any() or not in_rest.any():
        return Column(keys[:0], in_seeds[:0]), np.zeros(len(is_seed), np.float32)
    share = in_seeds.sum() / (in_seeds.sum() + in_rest.sum())

    def log_ratio(seeds: Doubles, rest: Doubles) -> Doubles:
        return np.log((seeds / share + SMOOTHING) / (rest / (1 - share) + SMOOTHING))  # type: ignore[no-any-return]

    pairs, _ = number_keys(pair_keys(bags.keys, owners))
    own: Any = np.bincount(pairs, bags.amounts)[pairs]
    left_out = log_ratio(in_seeds[numbers] - own * from_seed, in_rest[numbers] - own * ~from_seed)
    held_out = np.bincount(owners, left_out * bags.amounts, len(is_seed)) / np.maximum(bags.totals(), 1e-9)
    return Column(keys, log_ratio(in_seeds, in_rest)), held_out.astype(np.float32)
