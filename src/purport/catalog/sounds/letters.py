"""Takes accented letters and other scripts to the Latin letters that the letter-to-sound rules read."""

import re
from functools import cache

import numpy as np
from anyascii import anyascii

from ...languages import Sounds
from ...numeric.arrays import Bytes, Ints, frozen
from ...text.characters import MAX_FOLDED, character_table
from ...text.hashing import find_all
from ...text.language import Language
from ...text.tokens import END_LETTER, FIRST_LETTER, WORD, Tokens, tokenize

_FOREIGN = re.compile(r"[^\x00-\x7f]+")


def with_own_letters(tokens: Tokens, data: Bytes, language: Language, own: Sounds) -> Tokens:
    """Fold the tokens of `data` the language's way, in which an accent can make another sound."""
    other = tokenize(data, _characters(own))
    if len(other.rows) != len(tokens.rows):  # a character that the model's Unicode lacks
        return tokens
    # Number words stay as they are, to agree with the readings of digits.
    plain = find_all(language.number_words, tokens.rows[:, WORD].copy()) < 0
    rows, bounds = tokens.rows.copy(), slice(FIRST_LETTER, END_LETTER + 1)
    rows[plain, bounds] = other.rows[plain, bounds] + len(tokens.letters)
    return Tokens(tokens.first, rows, np.concatenate([tokens.letters, other.letters]))


def in_latin(said: str, own: Sounds | None) -> str:
    """Apply the language's respellings, and transliterate what is left."""
    for pattern, replacement in own.respellings if own else ():
        respelled = re.sub(pattern, replacement, said)
        if all(respelled.count(gap) == said.count(gap) for gap in " \n"):  # kernels count on the words
            said = respelled
    return _FOREIGN.sub(lambda found: "".join(filter(str.isalpha, anyascii(found[0]))).lower(), said)


@cache
def _characters(own: Sounds) -> Ints:
    table = character_table().copy()
    for rule in " ".join(own.letters).split():
        letter, latin = rule.split("=")
        for case in (letter, letter.upper()):
            if len(case) == 1 and not case.isascii():
                table[ord(case), 1:] = [*map(ord, latin.ljust(MAX_FOLDED, "\0"))]
    return frozen(table)
