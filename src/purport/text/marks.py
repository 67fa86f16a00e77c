"""Finds a language's phrases in a text, and marks each token with the lists that its phrase is in.

Functions take one text's token rows, and its tags if its slots are known: 0 outside a slot, odd where one
begins and even where it goes on.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..languages import Cues, LanguageFile
from ..languages.phrases import END, START, VALUE, written_out
from ..numeric.arrays import Ints, Longs, frozen
from ..numeric.kernels import kernel, leaf
from .characters import SYMBOL
from .hashing import Table, find, make_table, mix, number_keys
from .tokens import FIRST_LETTER, KIND, Tokens, tokens_of, written

# A mark's bits: the cues in the order of their table, four kinds of word, then the sides of the opposites.
CUES = Cues.__struct_fields__
CUE_COUNT = len(CUES)
ANY_CUE = (1 << CUE_COUNT) - 1
JOINING, DETERMINER, PRONOUN, POLITE = (1 << CUE_COUNT + place for place in range(4))
NEUTRAL = JOINING | DETERMINER | PRONOUN | POLITE
FIRST_ACT = CUE_COUNT + 4
ACTS = -1 << FIRST_ACT
MOST_ACTS = 64 - FIRST_ACT

# Phrases are keyed from one of three roots. A bare act has no slots or anchors, for use before tagging.
_WORDS, _ACTS, _BARE_ACTS = range(1, 4)
_START, _END, SLOT_KEY = range(4, 7)
_LINKS = 7  # a fourth root, whose marks are these
JOINS, CORRECTS, FOLLOWS = 1, 2, 4
_AS_SYMBOLS = str.maketrans({START: " ⊢ ", END: " ⊣ ", VALUE: " ∎ "})
_START_SYMBOL, _END_SYMBOL, _SLOT_SYMBOL = map(ord, "⊢⊣∎")
_ENDING_SIDES = ("off", "cancel", "remove", "stop", "block")  # keys of the opposites' tables
_LONGEST_GAP = 8  # from a verb to its particle
_MOST_CLOSING = 8  # polite words that may follow the end of a clause


class Phrasebook(NamedTuple):
    table: Table  # the key of a phrase, or of its beginning -> its place in `marks`
    marks: Longs
    opposed: Longs  # by bit, the other sides of its table
    ending: Longs  # the one mark with all the sides that end something


def cue_bit(name: str) -> int:
    return 1 << CUES.index(name)


@cache
def phrasebook(language: LanguageFile) -> Phrasebook:
    words = language.words
    lists = [(_WORDS, cue_bit(name), getattr(language.cues, name)) for name in CUES]
    lists += [(_WORDS, JOINING, words.joining), (_WORDS, DETERMINER, words.determiners)]
    lists += [(_WORDS, PRONOUN, words.pronouns)]
    lists += [(_WORDS, POLITE, [*words.openings, *words.closings, *words.fillers])]
    lists += [(_LINKS, JOINS, words.joining), (_LINKS, CORRECTS, words.corrections)]
    lists += [(_LINKS, FOLLOWS, words.follow_ups)]
    opposed, ending, bit = np.zeros(64, np.uint64), np.zeros(1, np.uint64), FIRST_ACT
    for sides in language.opposites.values():
        table = ((1 << len(sides)) - 1) << bit
        for side, phrases in sides.items():
            ending |= np.uint64((side in _ENDING_SIDES) << bit)
            opposed[bit] = table & ~(1 << bit)
            lists += [(_ACTS, 1 << bit, phrases), (_BARE_ACTS, 1 << bit, phrases)]
            bit += 1

    forms = [(root, mark, form) for root, mark, phrases in lists for form in written_out(phrases)]
    bare = str.maketrans(dict.fromkeys((START, END, VALUE), " "))
    tokens = tokens_of(form.translate(bare if root == _BARE_ACTS else _AS_SYMBOLS) for root, _, form in forms)
    numbers, keys = number_keys(_beginnings(tokens, np.array([root for root, _, _ in forms], np.int64)))
    marks, said = np.zeros(len(keys), np.uint64), np.diff(tokens.first) > 0
    own = np.array([mark for _, mark, _ in forms], np.uint64)
    np.bitwise_or.at(marks, numbers[tokens.first[1:][said] - 1], own[said])
    return frozen(Phrasebook(make_table(keys), *(bits.view(np.int64) for bits in (marks, opposed, ending))))


@kernel
def _beginnings(tokens: Tokens, roots: Longs) -> Longs:
    """Return for each token the key of its phrase up to there."""
    rows, keys = tokens.rows, np.empty(len(tokens.rows), np.int64)
    for phrase in range(len(roots)):
        key = roots[phrase]
        for token in range(tokens.first[phrase], tokens.first[phrase + 1]):
            symbol = tokens.letters[rows[token, FIRST_LETTER]] * (rows[token, KIND] == SYMBOL)
            sign = _START * (symbol == _START_SYMBOL) + _END * (symbol == _END_SYMBOL)
            sign += SLOT_KEY * (symbol == _SLOT_SYMBOL)
            key = keys[token] = mix(key, sign if sign else written(rows, token))
    return keys


@leaf
def mark_words(book: Phrasebook, rows: Longs, tags: Ints, known: Longs, marks: Longs) -> None:
    """Write each token's marks. With `tags`, `known` has the marks found without; else it is empty."""
    may_jump = False
    for token in range(len(rows)):
        marks[token] = 0
        may_jump |= 0 < token < len(tags) and tags[token] > 0 and known[token - 1] & DETERMINER != 0
    for track in range(2):  # apart, so that an act's words cannot hide a cue
        root = _WORDS if track == 0 else _ACTS if len(tags) else _BARE_ACTS
        at, opens = 0, True
        while at < len(rows):
            end, found = at + 1, 0
            for way in range(4):
                anchored, jumping = way & 1 == 1, way & 2 == 2
                if (opens or not anchored) and (may_jump or not jumping):
                    key = mix(root, _START) if anchored else root
                    stop, bits = _longest(book, rows, tags, known, at, key, jumping)
                    if bits and stop >= end:
                        end, found = stop, bits | (found if stop == end else 0)
            idle = track == 1 and end == at + 1 and marks[at] & POLITE != 0  # the "on" of "come on"
            for token in range(at, at if idle else end):
                marks[token] |= found
            opens = marks[at] & JOINING != 0 or (opens and marks[at] & POLITE != 0)
            last = end - 1
            while len(tags) and last > at and tags[last] > 0 and tags[last] % 2 == 0:
                last -= 1
            at = last if len(tags) and last > at and tags[last] else end  # a slot may also open the next
    if len(tags):
        _mark_verbs(book, rows, marks)


@leaf
def link_at(book: Phrasebook, rows: Longs, start: int) -> tuple[int, int]:
    """Return the end and kinds of the longest linking phrase that begins at a token."""
    key, end, kinds = _LINKS, start, 0
    for at in range(start, len(rows)):
        key = mix(key, written(rows, at))
        entry = find(book.table, key)
        if entry < 0:
            break
        if book.marks[entry]:
            end, kinds = at + 1, book.marks[entry]
    return end, kinds


@leaf
def _mark_verbs(book: Phrasebook, rows: Longs, marks: Longs) -> None:
    """Give a particle's act to its verb, whatever stands between: "switch the old lamp please off"."""
    for last in range(2, len(rows)):
        for verb in range(max(last - _LONGEST_GAP, 0), last - 1 if marks[last] & ACTS else 0):
            key = mix(mix(_ACTS, written(rows, verb)), SLOT_KEY)
            entry = find(book.table, mix(key, written(rows, last)))
            if entry >= 0:
                marks[verb] |= book.marks[entry] & marks[last]


@leaf
def _longest(
    book: Phrasebook, rows: Longs, tags: Ints, known: Longs, start: int, key: int, jumping: bool
) -> tuple[int, int]:
    """Return the end and marks of the longest phrase. With `jumping`, a slot takes in its determiners."""
    at, end, marks = start, start, 0
    while at < len(rows):
        slot = at
        while jumping and at > start and slot + 1 < len(rows) and not tags[slot] and known[slot] & DETERMINER:
            slot += 1
        if len(tags) and tags[slot]:
            key, at = mix(key, SLOT_KEY), slot + 1
            while at < len(rows) and tags[at] > 0 and tags[at] % 2 == 0:
                at += 1
        else:
            key, at = mix(key, written(rows, at)), at + 1
        entry = find(book.table, key)
        if entry < 0:
            break
        found, closed = book.marks[entry], find(book.table, mix(key, _END))
        if closed >= 0 and _closes(tags, known, at, len(rows)):
            found |= book.marks[closed]
        if found:
            end, marks = at, found
    return end, marks


@leaf
def _closes(tags: Ints, known: Longs, at: int, length: int) -> bool:
    for token in range(at, min(at + _MOST_CLOSING, length)):
        if len(tags) == 0 or tags[token] or not known[token] & POLITE:
            return len(tags) > 0 and not tags[token] and known[token] & JOINING != 0
    return True
