"""Takes accented letters and other scripts to the Latin letters that the letter-to-sound rules read."""

import re
from functools import cache

import numpy as np
from anyascii import anyascii

from ...languages import Sounds
from ...numeric.arrays import Bytes, Ints, frozen
from ...numeric.kernels import kernel
from ...text.characters import MAX_FOLDED, character_table
from ...text.hashing import Table, find
from ...text.tokens import END_LETTER, FIRST_LETTER, WORD, Tokens, tokenize

_FROM_FOREIGN = re.compile(r"[^\x00-\x7f].*")  # to its line's end: translating all of a long list is slow
_NO_CHARACTERS = frozen(np.zeros((0, 0), np.int32))


class _Latin(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __missing__(self, point: int) -> str:
        letters = chr(point) if point < 128 else "".join(filter(str.isalpha, anyascii(chr(point)))).lower()
        return self.setdefault(point, letters)


_LATIN = _Latin()


@kernel
def with_own_letters(tokens: Tokens, data: Bytes, number_words: Table, characters: Ints) -> Tokens:
    """Fold the tokens of `data` by `own_characters`, with which an accent can make another sound."""
    other = tokenize(data, characters)
    rows, size = other.rows, len(tokens.letters)
    if len(rows) != len(tokens.rows):  # a character that the model's Unicode lacks
        return tokens
    letters = np.empty(size + len(other.letters), np.int32)
    for at in range(len(letters)):
        letters[at] = tokens.letters[at] if at < size else other.letters[at - size]
    for token in range(len(rows)):
        first, end = rows[token, FIRST_LETTER] + size, rows[token, END_LETTER] + size
        for column in range(WORD + 1):
            rows[token, column] = tokens.rows[token, column]
        # Number words stay as they are, to agree with the readings of digits.
        if find(number_words, rows[token, WORD]) < 0:
            rows[token, FIRST_LETTER], rows[token, END_LETTER] = first, end
    return Tokens(tokens.first, rows, letters)


def in_latin(said: str, own: Sounds | None) -> str:
    """Apply the language's respellings, and transliterate what is left."""
    for pattern, replacement in own.respellings if own else ():
        respelled = re.sub(pattern, replacement, said)
        if all(respelled.count(gap) == said.count(gap) for gap in " \n"):  # kernels count on the words
            said = respelled
    return _FROM_FOREIGN.sub(lambda found: found[0].translate(_LATIN), said)


@cache
def own_characters(own: Sounds | None) -> Ints:
    """Return the character table with the language's own letters, or an empty one if it has none."""
    if not (own and own.letters):
        return _NO_CHARACTERS
    table = character_table().copy()
    for rule in " ".join(own.letters).split():
        letter, latin = rule.split("=")
        for case in (letter, letter.upper()):
            if len(case) == 1 and not case.isascii():
                table[ord(case), 1:] = [*map(ord, latin.ljust(MAX_FOLDED, "\0"))]
    return frozen(table)
