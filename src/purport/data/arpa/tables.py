"""What an ARPA file holds."""

from typing import NamedTuple

from ...numeric.arrays import Floats, Ints

NEVER = -99.0  # the format's stand-in for the log of zero


class Section(NamedTuple):
    """The n-grams of one order."""

    ids: Ints  # (n-grams, order) indexes into the words
    logprobs: Floats
    backoffs: Floats


class Arpa(NamedTuple):
    words: list[str]  # in the order of the 1-grams
    sections: list[Section]
