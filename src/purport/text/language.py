"""What a model knows of its language before it sees an example."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..languages import LanguageFile, base_code
from ..numeric.arrays import Doubles, Ints, Longs, frozen, offsets_of
from ..numeric.kernels import leaf
from . import numbers
from .characters import character_table
from .hashing import Table, find, make_table
from .tokens import WORD, Tokens, folded_words, tokens_of

_SPELLED = (*range(131), *range(1900, 2041), *range(200, 10_000, 100), *range(10_000, 100_001, 10_000), 10**6)


class Language(NamedTuple):
    characters: Ints
    frequencies: Table  # word -> ten times its Zipf frequency: 77 for "the", 30 for once in a million words
    readings: Table  # word -> its row of `reading_starts`, for words that are not said as they are written
    reading_starts: Longs
    reading_letters: Ints
    number_words: Table  # words that are or spell a number


@cache
def load_language(language: LanguageFile) -> Language:
    """Build the tables. A language that the libraries lack gets empty ones, and works without them."""
    code, names = base_code(language.code), language.names
    spelled = {str(number): words for number in _SPELLED if (words := numbers.usual_reading(number, code))}
    romans = {numbers.roman(n): spelled.get(str(n), str(n)) for n in range(2, 40) if n not in (5, 10, 30)}
    counted = spelled | romans | numbers.suffixed_readings(language)
    said = counted | {"&": names.ampersand} | names.short_forms
    letters = ["".join(words) for words in folded_words(said.values())]
    number_words = {word for words in folded_words(counted.values()) for word in words}
    number_words -= {names.zero, names.ampersand}
    return frozen(
        Language(
            character_table(),
            _frequencies(code),
            make_table(_joined_keys(tokens_of(said))),
            offsets_of([len(reading) for reading in letters]),
            np.frombuffer("".join(letters).encode("utf-32-le"), np.int32),
            make_table(tokens_of([*sorted(number_words), *romans]).rows[:, WORD]),
        )
    )


@leaf
def zipf(frequencies: Table, word: int) -> int:
    """Return ten times the word's Zipf frequency; 20 for a word too rare to be listed."""
    return max(find(frequencies, word), 20)


def _joined_keys(tokens: Tokens) -> Longs:
    """Return a key per text of one or two tokens: the word's, or the two words' together."""
    first, last = tokens.rows[tokens.first[:-1], WORD], tokens.rows[tokens.first[1:] - 1, WORD]
    return np.asarray(np.where(np.diff(tokens.first) == 1, first, first ^ last), np.int64)


@cache
def common_words(code: str) -> tuple[list[str], Doubles]:
    """Return the language's words down to one in a million, commonest first, with their Zipf frequencies."""
    import wordfreq

    files = wordfreq.available_languages("small")
    bands = wordfreq.read_cBpack(files[base_code(code)]) if base_code(code) in files else []
    # Band i holds the words that make up 10 ** (-i / 100) of all text.
    zipfs = np.repeat((900 - np.arange(len(bands))) / 100, [len(band) for band in bands])
    return [word for band in bands for word in band], zipfs


def _frequencies(code: str) -> Table:
    words, zipfs = common_words(code)
    tokens, tenths = tokens_of(words), (zipfs * 10 + 1e-6).astype(np.int32)
    return make_table(tokens.rows[:, WORD], np.repeat(tenths, np.diff(tokens.first)))
