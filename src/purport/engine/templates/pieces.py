"""Finds the stretches of a request that may fill a blank or be skipped. Places count its folded letters."""

from typing import Any, NamedTuple

import numpy as np

from ...catalog.matching import ENTRIES, FROM, SLOT, TO, Keys, find_matches
from ...numeric.arrays import Ints, Longs
from ...numeric.kernels import kernel, leaf
from ...text.characters import LETTER
from ...text.hashing import find, key_of, mix
from ...text.language import Language
from ...text.spoken import speak
from ...text.tokens import END_LETTER, FIRST_LETTER, KIND, SPACED, WORD, Tokens
from .automaton import (
    OPENS_END,
    OPENS_LETTERS,
    OPENS_NAME,
    OPENS_RETURN,
    OPENS_VALUE,
    Automaton,
    letter_bit,
    phrase_key,
)

# A piece has the columns of a catalog match, and a name's spoken key or a number in thousandths.
CONTENT = ENTRIES + 1
TYPED = -1  # the SLOT of a typed value is this, less its type's place in TYPES
# Columns of a place: its kind of edge, the bits of what begins there, its first piece, and a skip word's end.
EDGE, BEGINS, FIRST_PIECE, SKIP_TO = range(4)
INSIDE, JOINED, APART = range(3)
_LONGEST_SKIP = 8  # tokens


class Chart(NamedTuple):
    letters: Ints
    places: Longs  # one more than the letters
    pieces: Longs
    links: Longs  # by piece, the next one from the same place, or -1
    guessing: bool  # no typed values were looked for, so any words may be one


@kernel
def with_names(
    pieces: Longs, tokens: Tokens, language: Language, keys: Keys, layer: int, glued: bool
) -> Longs:
    """Add one catalog layer's names. With `glued`, they may begin or end inside a word."""
    for round in range(1 + glued):
        if round:
            tokens = _letter_by_letter(tokens)
        speech = speak(tokens, language)
        matches = find_matches(tokens, speech, keys, layer, np.empty((0, ENTRIES + 1), np.int32))
        more = np.empty((len(pieces) + len(matches), CONTENT + 1), np.int64)
        _join(pieces, matches, tokens.rows, speech.hashes, more)
        pieces = more
    return pieces


@leaf
def _join(pieces: Longs, matches: Ints, rows: Longs, hashes: Longs, both: Longs) -> None:
    for at in range(len(pieces)):
        for column in range(CONTENT + 1):
            both[at, column] = pieces[at, column]
    for at in range(len(matches)):
        piece, first, end = both[len(pieces) + at], matches[at, FROM], matches[at, TO]
        for column in range(CONTENT):
            piece[column] = matches[at, column]
        spelling: Any = np.uint64(0)
        for token in range(first, end):
            spelling = spelling * np.uint64(hashes[token, 1]) + np.uint64(hashes[token, 0])
        piece[FROM], piece[TO] = rows[first, FIRST_LETTER], rows[end - 1, END_LETTER]
        piece[CONTENT] = mix(spelling, 0)


@kernel
def _letter_by_letter(tokens: Tokens) -> Tokens:
    """Make a token of each letter of a word. It has no key, so that it is not read out as a numeral."""
    rows, count = np.empty((len(tokens.letters) + len(tokens.rows), WORD + 1), np.int64), 0
    for row in tokens.rows:
        is_word = row[KIND] == LETTER
        for letter in range(row[FIRST_LETTER], row[END_LETTER] if is_word else row[FIRST_LETTER] + 1):
            for column in range(WORD + 1):
                rows[count, column] = row[column]
            if is_word:
                rows[count, FIRST_LETTER], rows[count, END_LETTER], rows[count, WORD] = letter, letter + 1, 0
            count += 1
    first = np.empty(2, np.int64)
    first[0], first[1] = 0, count
    return Tokens(first, rows[:count], tokens.letters)


@leaf
def fill_chart(chart: Chart, tokens: Tokens, automaton: Automaton) -> None:
    places, rows, letters, pieces = chart.places, tokens.rows, chart.letters, chart.pieces
    always = OPENS_RETURN | OPENS_VALUE * chart.guessing
    for at in range(len(places)):
        places[at, EDGE], places[at, FIRST_PIECE], places[at, SKIP_TO] = INSIDE, -1, 0
        places[at, BEGINS] = always | (letter_bit(letters[at]) if at < len(letters) else OPENS_END)
    places[len(letters), EDGE] = APART
    for at in range(len(pieces) - 1, -1, -1):
        place = places[pieces[at, FROM]]
        chart.links[at], place[FIRST_PIECE] = place[FIRST_PIECE], at
        place[BEGINS] |= OPENS_VALUE if pieces[at, SLOT] <= TYPED else OPENS_NAME
    for token in range(len(rows)):
        place, key = places[rows[token, FIRST_LETTER]], 0
        place[EDGE] = APART if rows[token, SPACED] else JOINED
        for last in range(token, min(token + _LONGEST_SKIP, len(rows))):
            key = key_of(key, letters, rows[last, FIRST_LETTER], rows[last, END_LETTER])
            if find(automaton.skip_words, key) >= 0:
                place[SKIP_TO] = rows[last, END_LETTER]
                place[BEGINS] |= OPENS_LETTERS | OPENS_NAME | OPENS_VALUE | OPENS_END


@kernel
def letter_keys(tokens: Tokens) -> Longs:
    """Return each text's key as a skip word."""
    keys = np.zeros(len(tokens.first) - 1, np.int64)
    for text in range(len(keys)):
        for row in tokens.rows[tokens.first[text] : tokens.first[text + 1]]:
            keys[text] = key_of(keys[text], tokens.letters, row[FIRST_LETTER], row[END_LETTER])
    return keys


@kernel
def phrase_keys(owners: Longs, spoken: Longs) -> Longs:
    keys = np.empty(len(spoken), np.int64)
    for at in range(len(keys)):
        keys[at] = phrase_key(owners[at], spoken[at])
    return keys
