"""Names for the array types that models store and kernels take."""

from typing import Any, TypeVar

import numpy as np

Bools = np.ndarray[Any, np.dtype[np.bool_]]
Bytes = np.ndarray[Any, np.dtype[np.uint8]]
Ints = np.ndarray[Any, np.dtype[np.int32]]
Longs = np.ndarray[Any, np.dtype[np.int64]]
Floats = np.ndarray[Any, np.dtype[np.float32]]
Doubles = np.ndarray[Any, np.dtype[np.float64]]

Record = TypeVar("Record")


def frozen(record: Record) -> Record:
    """Make an array, or those in a tuple, read-only: kernels would compile again for writable ones."""
    if isinstance(record, np.ndarray):
        record.flags.writeable = False
    elif isinstance(record, tuple):
        for field in record:
            frozen(field)
    return record


def offsets_of(lengths: Any) -> Longs:
    """Return where each run starts when runs of these lengths lie end to end, and then their total."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets
