"""Spoken forms: what is left of a name when digits are spelled out and spacing is ignored."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Ints, Longs
from ..numeric.kernels import kernel, leaf
from .characters import DIGIT, LETTER, SYMBOL
from .hashing import find, mix
from .language import Language
from .strings import pack
from .tokens import END_LETTER, FIRST_LETTER, KIND, SPACED, WORD, Tokens, tokenize

_BASE = np.uint64(0x9E3779B97F4A7C15)


class Speech(NamedTuple):
    """Tokens as they are said. Token t owns letters[starts[t]:starts[t + 1]], which may be none."""

    starts: Longs
    letters: Ints
    hashes: Longs  # by token: its letters as the digits of a number, and the base to the power of their count


@kernel
def speak(tokens: Tokens, language: Language) -> Speech:
    """Spell out numbers, numerals and short forms, and drop the symbols that are not said."""
    starts = np.zeros(len(tokens.rows) + 1, np.int64)
    letters = np.empty(0, np.int32)
    for _ in range(2):  # the first round only measures
        size = _spell_out(tokens, language, starts, letters)
        if len(letters) == 0:
            letters = np.empty(size, np.int32)
    hashes = np.empty((len(tokens.rows), 2), np.int64)
    for token in range(len(hashes)):
        hashes[token, 0], hashes[token, 1] = as_number(letters[starts[token] : starts[token + 1]])
    return Speech(starts, letters, hashes)


@leaf
def as_number(letters: Ints) -> tuple[np.uint64, np.uint64]:
    """Return the two `Speech.hashes` of some letters."""
    number, power = np.uint64(0), np.uint64(1)
    for letter in letters:
        number, power = number * _BASE + np.uint64(letter), power * _BASE
    return number, power


@leaf
def _spell_out(tokens: Tokens, language: Language, starts: Longs, out: Ints) -> int:
    rows = tokens.rows
    size, said_already = 0, False
    for token in range(len(rows)):
        start, end, kind = rows[token, FIRST_LETTER], rows[token, END_LETTER], rows[token, KIND]
        reading = -1
        if kind == DIGIT and token + 1 < len(rows) and not rows[token + 1, SPACED]:
            reading = find(language.readings, rows[token, WORD] ^ rows[token + 1, WORD])
        takes_next = reading >= 0
        if not takes_next:
            reading = find(language.readings, rows[token, WORD])
        if said_already or (reading < 0 and kind == SYMBOL):
            pass
        elif reading >= 0:
            size = _read(language, reading, out, size)
        else:
            for at in range(start, end):
                digit = find(language.readings, mix(LETTER, tokens.letters[at])) if kind == DIGIT else -1
                if digit >= 0:
                    size = _read(language, digit, out, size)
                else:
                    if len(out):
                        out[size] = tokens.letters[at]
                    size += 1
        said_already = takes_next
        starts[token + 1] = size
    return size


@leaf
def _read(language: Language, reading: int, out: Ints, size: int) -> int:
    for at in range(language.reading_starts[reading], language.reading_starts[reading + 1]):
        if len(out):
            out[size] = language.reading_letters[at]
        size += 1
    return size


def spoken_words(texts: Iterable[str], language: Language) -> list[list[str]]:
    """Return each text's tokens as they are said: ["blink", "fortyseven"] for "Blink-47"."""
    tokens = tokenize(pack(texts), language.characters)
    speech = speak(tokens, language)
    letters = speech.letters.tobytes().decode("utf-32-le")
    words = [letters[start:end] for start, end in pairwise(speech.starts.tolist())]
    return [[*filter(None, words[start:end])] for start, end in pairwise(tokens.first.tolist())]
