"""A request's words as they are said, for the kernels that search by sound."""

import numpy as np

from ...catalog.sounds.rules import GAP
from ...numeric.arrays import Bytes, Longs
from ...numeric.kernels import kernel, leaf
from ...text.hashing import Table, find
from ...text.lexicon import gloss
from ...text.marks import ACTS
from ...text.tokens import START, STOP, WORD, tokenize
from ..decoding.layout import Boxed

SAME_SOUND, NO_WORD_SLIP = 0.21, 0.46  # the most that each may cost, in sounds
# Columns of a word. It is said[SAID_FROM:SAID_TO], and a gap follows that.
FIRST_TOKEN, END_TOKEN, BEGINS, ENDS, SAID_FROM, SAID_TO = range(6)
STRANGE = 6  # neither the examples have it outside a slot, nor the language's phrases
OTHER_ACT = 7  # only the language's actions have it
NONWORD = 8  # the language has a list of words, which lacks it
NUMBER = 9
SETTLED = 10  # it is in a slot that is not in doubt
_LOWER_CASE = ord("a")


@kernel
def spoken_rows(model: Boxed, data: Bytes, said: Bytes, bounds: Longs) -> Longs:
    """Return the words of one text. `said` and `bounds` are what `say` made of it."""
    core = model.content[0]
    tokens, frequencies = tokenize(data, core.language.characters), core.language.frequencies
    marks, rows = gloss(tokens, core.lexicon, frequencies).marks, tokens.rows
    words, letter, has_list = np.zeros((len(bounds), SETTLED + 1), np.int64), 0, _is_filled(frequencies)
    for at in range(len(words)):
        word, first, end = words[at], bounds[at, 0], bounds[at, 1]
        word[FIRST_TOKEN], word[END_TOKEN] = first, end
        word[BEGINS], word[ENDS] = rows[first, START], rows[end - 1, STOP]
        word[SAID_FROM], word[NUMBER] = letter, said[letter] != GAP
        while said[letter] != GAP:
            word[NUMBER] &= said[letter] < _LOWER_CASE
            letter += 1
        word[SAID_TO], letter = letter, letter + 1
        is_new = find(core.habits.table, rows[first, WORD]) < 0
        word[STRANGE] = is_new and marks[first] == 0
        word[OTHER_ACT] = is_new and marks[first] != 0 and marks[first] & ~ACTS == 0
        word[NONWORD] = has_list and find(frequencies, rows[first, WORD]) < 0
    return words


@leaf
def _is_filled(table: Table) -> bool:
    at = 0
    while at < len(table) and table[at] == 0:
        at += 1
    return at < len(table)


@leaf
def has_any(words: Longs, column: int) -> bool:
    found = False
    for at in range(len(words)):
        found |= words[at, column] != 0
    return found


@leaf
def overlaps(word: Longs, start: float, end: float) -> bool:
    return start < word[ENDS] and word[BEGINS] < end  # type: ignore[no-any-return]
