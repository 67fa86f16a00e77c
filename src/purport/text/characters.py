"""What kind of character each code point is, and what it folds to.

Models store this table, so that a Python with a newer Unicode reads them the same way.
"""

import unicodedata
from functools import cache

import numpy as np

from ..numeric.arrays import Ints, frozen

SPACE, PUNCTUATION, IGNORED, MARK, LETTER, DIGIT, SYMBOL, UNSPACED = range(8)
KIND_BITS = 3
MAX_FOLDED = 3
TABLE_SIZE = 0x20000  # the planes above hold ideographs

_IDEOGRAPHS = [range(0x3400, 0xA000)]
# Thai, Lao, Tibetan, Myanmar, Khmer, kana, Yi, and Hangul, whose particles join the names before them.
_UNSPACED = [
    *[range(0x0E00, 0x10A0), range(0x1100, 0x1160), range(0x1780, 0x1800), range(0x3005, 0x3200)],
    *[range(0x3400, 0xA4D0), range(0xAC00, 0xD7A4), range(0xF900, 0xFB00)],
]
_HANGUL_ENDINGS = range(0x1160, 0x1200)
# Marks that writers often leave out. The vowel signs of Indic scripts are letters in all but name, and stay.
_ACCENTS = [
    *[range(0x0300, 0x0370), range(0x0591, 0x05C8), range(0x064B, 0x0660), range(0x1AB0, 0x1B00)],
    *[range(0x1DC0, 0x1E00), range(0x20D0, 0x2100), range(0x3099, 0x309B), range(0xFE00, 0xFE30)],
]
_UNDECOMPOSED = dict(
    zip("øđłħıðþæœ", ["o", "d", "l", "h", "i", "d", "th", "ae", "oe"], strict=True),
)


@cache
def character_table(size: int = TABLE_SIZE) -> Ints:
    """Return a row per code point: its kind and accents in one number, then up to three folded letters."""
    table = np.zeros((TABLE_SIZE, 1 + MAX_FOLDED), np.int32)
    for block in _IDEOGRAPHS:
        table[block, 0], table[block, 1] = UNSPACED, block
    accents = {
        chr(point) for block in _ACCENTS for point in block if unicodedata.category(chr(point)) == "Mn"
    }
    unspaced = {point for block in _UNSPACED for point in block}
    points = [point for point in np.flatnonzero(table[:size, 0] == 0).tolist() if chr(point).isprintable()]
    table[points] = [_describe(chr(point), accents, unspaced) for point in points]
    table[[0xAD, 0x640, 0x200C, 0x200D, 0x200E, 0x200F, 0x2060, 0xFEFF]] = IGNORED, 0, 0, 0
    return frozen(table[:size])


def _describe(character: str, accents: set[str], unspaced: set[int]) -> list[int]:
    category = unicodedata.category(character)
    if category[0] == "Z":
        return [SPACE, 0, 0, 0]
    plain = unicodedata.normalize("NFKD", character)
    if plain in ("@", "#", "%", "&") or (category[0] == "S" and category != "Sk" and plain not in "|~<>™"):
        return [SYMBOL, ord(plain if len(plain) == 1 else character), 0, 0]
    if category[0] in "PS" or character == "ʼ":
        return [PUNCTUATION, ord("'" if character in "’‘ʼ`´" else plain[0]), 0, 0]
    if category == "Nd":
        return [DIGIT, ord("0") + unicodedata.digit(character), 0, 0]

    accent, letters = 0, ""
    for part in unicodedata.normalize("NFKD", plain.casefold()):
        if part in accents or part in _UNDECOMPOSED:
            accent += ord(part)
        if part not in accents and part != " ":
            letters += _UNDECOMPOSED.get(part, part)
    folded = [*map(ord, letters), 0, 0, 0][:MAX_FOLDED]
    if category[0] == "M" or not letters or folded[0] in _HANGUL_ENDINGS:
        kind = MARK
    elif letters.isascii() and letters.isdigit():
        kind = DIGIT
    else:
        kind = UNSPACED if folded[0] in unspaced else LETTER
    return [kind | accent << KIND_BITS, *folded]
