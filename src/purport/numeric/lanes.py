"""Sixteen float32 values that a kernel handles as one. Only kernels can call these operations.

Rows of tag and intent weights are too short for the compiler to vectorize loops over them by itself.
`compiling/lanes.py` has the instructions, which LLVM maps to whatever registers the processor has.
"""

from typing import Any

WIDTH = 16
Lanes = Any


def padded(count: int) -> int:
    return -(-count // WIDTH) * WIDTH


def load(array: Any, at: Any) -> Lanes:
    """Read from a contiguous float32 array, at a flat position."""


def store(array: Any, at: Any, lanes: Lanes) -> None:
    """Write to a contiguous float32 array, at a flat position."""


def splat(value: Any) -> Lanes:
    """Put one value in every lane."""


def add_product(total: Lanes, left: Lanes, right: Lanes) -> Lanes:
    """Return `total + left * right`, lane by lane."""


def multiply(left: Lanes, right: Lanes) -> Lanes:
    """Return `left * right`, lane by lane."""


def maximum(left: Lanes, right: Lanes) -> Lanes:
    """Return the larger value in each lane."""


def total_of(lanes: Lanes) -> Any:
    """Return the sum of the sixteen."""


def largest_of(lanes: Lanes) -> Any:
    """Return the largest of the sixteen."""


def prefetch(array: Any, at: Any) -> None:
    """Start bringing an item of any contiguous array into the cache, without waiting for it."""


def trailing_zeros(bits: Any) -> Any:
    """Return the place of the lowest bit that is set."""
