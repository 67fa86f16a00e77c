"""64-bit keys for words and features, and a flat table that maps them to numbers inside kernels."""

import numpy as np

from ..numeric.arrays import Ints, Longs, frozen
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import prefetch

# A cell holds the top 36 bits of a key and its value plus one. The key's low bits choose the cell.
Table = Longs
_VALUE_MASK = (1 << 28) - 1


@leaf
def mix(key: int, value: int) -> int:
    """Return the key of `key` followed by `value`."""
    mixed = (np.uint64(key) * np.uint64(0x2545F4914F6CDD1D) + np.uint64(value)) * np.uint64(
        0x9E3779B97F4A7C15
    )
    return np.int64(mixed ^ (mixed >> np.uint64(32)))  # type: ignore[return-value]


@leaf
def key_of(key: int, letters: Ints, start: int, end: int) -> int:
    for at in range(start, end):
        key = mix(key, letters[at])
    return key


@leaf
def _is_other(held: int, key: int) -> bool:
    return (held != 0) & ((held ^ key) & ~_VALUE_MASK != 0)


@leaf
def _cell(table: Table, key: int) -> int:
    last = len(table) - 1
    cell = key & last
    # Two steps without a branch settle nearly every look-up; the processor could not foresee them.
    cell = (cell + _is_other(table[np.uint64(cell)], key)) & last
    cell = (cell + _is_other(table[np.uint64(cell)], key)) & last
    while _is_other(table[np.uint64(cell)], key):
        cell = (cell + 1) & last
    return cell


@leaf
def find(table: Table, key: int) -> int:
    """Return the key's value, or -1."""
    return (table[np.uint64(_cell(table, key))] & _VALUE_MASK) - 1  # type: ignore[no-any-return]


@kernel
def _insert(table: Table, keys: Longs, values: Ints, done: int, count: int) -> tuple[int, int]:
    """Enter keys until the table is half full. A value of -1 becomes the key's number, or its first value."""
    while done < len(keys) and 2 * count < len(table):
        prefetch(table, keys[min(done + 16, len(keys) - 1)] & (len(table) - 1))
        cell = _cell(table, keys[done])
        if table[cell] == 0:
            table[cell] = (keys[done] & ~_VALUE_MASK) | ((count if values[done] < 0 else values[done]) + 1)
            count += 1
        values[done] = (table[cell] & _VALUE_MASK) - 1
        done += 1
    return done, count


def make_table(keys: Longs, values: Ints | None = None) -> Table:
    """Map keys to values, by default their positions. Of equal keys the first counts."""
    table = np.zeros(2 << max(len(keys) - 1, 1).bit_length(), np.int64)
    numbers = np.arange(len(keys), dtype=np.int32) if values is None else values.astype(np.int32)
    _insert(table, frozen(np.ascontiguousarray(keys).view()), numbers, 0, 0)
    return frozen(table)


def number_keys(keys: Longs) -> tuple[Ints, Longs]:
    """Number the keys in order of first appearance. Return each one's number, and the distinct keys."""
    keys = frozen(np.ascontiguousarray(keys).view())
    size = 2 << max(len(keys) // 8, 1).bit_length()
    while True:
        numbers = np.full(len(keys), -1, np.int32)
        done, count = _insert(np.zeros(size, np.int64), keys, numbers, 0, 0)
        if done == len(keys):
            distinct = np.empty(count, np.int64)
            distinct[numbers] = keys
            return numbers, distinct
        size *= 4


@kernel
def find_all(table: Table, keys: Longs) -> Ints:
    values = np.empty(len(keys), np.int32)
    for at in range(len(keys)):
        values[at] = find(table, keys[at])
    return values
