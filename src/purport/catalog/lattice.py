"""Finds the names in a row of words, each of which may be taken in several forms."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from ..numeric.arrays import Bools, Bytes, Ints, Longs
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import prefetch
from ..text.hashing import Table, find, mix
from ..text.language import Language
from ..text.spoken import as_number, speak
from ..text.strings import pack
from ..text.tokens import tokenize
from .layers import Catalogs

_LONGEST = 8  # words
_MOST_TRIED = 20_000  # ways to take one run of words
MOST_FOUND = 256
FIRST, END, KEY, CHOICES = range(4)  # columns of a path
# Columns of a form: the two `Speech.hashes` of its letters, and their count.
NUMBER, POWER, LETTERS = range(3)


class Path(NamedTuple):
    first: int
    key: int  # the spoken key of its forms together
    choices: list[int]  # by word, which of its forms


def find_paths(
    catalogs: Catalogs,
    language: Language,
    forms: Sequence[Sequence[str]],
    needed: Sequence[bool],
    longest: int,
) -> Iterator[Path]:
    """Yield the runs that some catalog may hold, and that have a `needed` word. See `walk`."""
    spelled = _spell(pack(chain.from_iterable(forms)), language)
    starts, wanted = np.array([0, *accumulate(map(len, forms))], np.int64), np.array(needed, np.bool_)
    for layer in catalogs.layers:
        for first, end, key, *choices in walk(
            layer.index.keys.table, spelled, starts, wanted, longest
        ).tolist():
            yield Path(first, key, choices[: end - first])


@kernel
def _spell(data: Bytes, language: Language) -> Longs:
    tokens = tokenize(data, language.characters)
    speech, forms = speak(tokens, language), np.empty((len(tokens.first) - 1, LETTERS + 1), np.int64)
    for at in range(len(forms)):
        spell(
            speech.letters[speech.starts[tokens.first[at]] : speech.starts[tokens.first[at + 1]]], forms[at]
        )
    return forms


@leaf
def spell(letters: Ints, form: Longs) -> None:
    form[NUMBER], form[POWER] = as_number(letters)
    form[LETTERS] = len(letters)


@kernel
def walk(table: Table, forms: Longs, starts: Longs, needed: Bools, longest: int) -> Longs:
    """Word w has forms[starts[w]:starts[w + 1]]. No name has more letters than `longest`."""
    found, count = np.empty((MOST_FOUND, CHOICES + _LONGEST), np.int64), 0
    spellings = np.empty(_MOST_TRIED, np.uint64)  # of each way to take the run so far
    for first in range(len(needed)):
        ways, letters, wanted, spellings[0] = 1, 0, False, 0
        for word in range(first, min(first + _LONGEST, len(needed))):
            own = forms[starts[word] : starts[word + 1]]
            letters, wanted = letters + _fewest_letters(own), wanted or needed[word]
            if ways * len(own) > _MOST_TRIED or letters > longest:
                break
            ways = _branch(spellings, ways, own)
            if wanted:
                count = _look_up(table, spellings[:ways], starts, first, word + 1, found, count)
    return found[:count]


@leaf
def _fewest_letters(forms: Longs) -> int:
    fewest = forms[0, LETTERS]
    for at in range(len(forms)):
        fewest = min(fewest, forms[at, LETTERS])
    return fewest  # type: ignore[no-any-return]


@leaf
def _branch(spellings: Any, ways: int, forms: Longs) -> int:
    """Follow each way with each form, and return how many that makes."""
    for choice in range(len(forms) - 1, -1, -1):
        number, power = np.uint64(forms[choice, NUMBER]), np.uint64(forms[choice, POWER])
        for way in range(ways):
            spellings[choice * ways + way] = spellings[way] * power + number
    return ways * len(forms)


@leaf
def _look_up(
    table: Table, spellings: Any, starts: Longs, first: int, end: int, found: Longs, count: int
) -> int:
    for spelling in spellings:
        prefetch(table, mix(spelling, 0) & (len(table) - 1))
    for way in range(len(spellings)):
        key, rest = mix(spellings[way], 0), way
        if count < len(found) and find(table, key) >= 0:
            found[count, FIRST], found[count, END], found[count, KEY] = first, end, key
            for word in range(first, end):
                rest, found[count, CHOICES + word - first] = divmod(rest, starts[word + 1] - starts[word])
            count += 1
    return count
