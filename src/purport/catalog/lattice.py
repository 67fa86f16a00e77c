"""Finds the names in a row of words, each of which may be taken in several forms."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bools, Longs, offsets_of
from ..numeric.kernels import kernel
from ..text.hashing import Table, find, mix
from ..text.language import Language
from ..text.spoken import Speech, speak
from ..text.strings import pack
from ..text.tokens import tokenize
from .layers import Catalogs
from .matching import extend

_LONGEST = 8  # words
_MOST_TRIED = 20_000  # ways to take one run of words
_MOST_FOUND = 256
_FIRST, _END, _KEY, _CHOICES = range(4)


class Path(NamedTuple):
    first: int
    key: int  # the spoken key of its forms together
    choices: list[int]  # by word, which of its forms


def find_paths(
    catalogs: Catalogs, language: Language, forms: Sequence[Sequence[str]], needed: Sequence[bool]
) -> Iterator[Path]:
    """Yield the runs that some catalog may hold, and that have a `needed` word."""
    tokens = tokenize(pack(chain.from_iterable(forms)), language.characters)
    speech, starts = speak(tokens, language), offsets_of([*map(len, forms)])
    for layer in catalogs.layers:
        found = _walk(layer.index.keys.table, speech, tokens.first, starts, np.array(needed, np.bool_))
        for first, end, key, *choices in found.tolist():
            yield Path(first, key, choices[: end - first])


@kernel
def _walk(table: Table, speech: Speech, tokens: Longs, starts: Longs, needed: Bools) -> Longs:
    """Word w has forms starts[w]:starts[w + 1], and form f has tokens[f]:tokens[f + 1]."""
    found, count = np.empty((_MOST_FOUND, _CHOICES + _LONGEST), np.int64), 0
    for first in range(len(needed)):
        ways, wanted = 1, False
        for end in range(first + 1, min(first + _LONGEST, len(needed)) + 1):
            ways, wanted = ways * (starts[end] - starts[end - 1]), wanted or needed[end - 1]
            if ways > _MOST_TRIED:
                break
            for way in range(ways if wanted else 0):
                spelling, rest = 0, way
                for word in range(first, end):
                    rest, choice = divmod(rest, starts[word + 1] - starts[word])
                    found[count, _CHOICES + word - first] = choice
                    for token in range(tokens[starts[word] + choice], tokens[starts[word] + choice + 1]):
                        spelling = extend(spelling, speech, token)
                key = mix(spelling, 0)
                found[count, _FIRST], found[count, _END], found[count, _KEY] = first, end, key
                count += count + 1 < _MOST_FOUND and find(table, key) >= 0
    return found[:count]
