"""A project's templates as a graph of nodes, in which a shared rule is stored once and called."""

from typing import NamedTuple

from ...numeric.arrays import Ints, Longs
from ...numeric.kernels import leaf
from ...text.hashing import Table, mix

# Columns of a node. OPENERS has a bit for each thing that a path from the node can begin with.
STEP, LOW, HIGH, NEXT, OPENERS = range(5)
# Steps, and what LOW and HIGH are to them:
#   WORD     its place in `letters`
#   GAP      (the request must have the edge of a token here)
#   FORK     the place of its branches in `branches`
#   SHUFFLE  the same; each branch is called once, in any order
#   CALL     LOW is the node to call
#   NAME, VALUE, FREE   LOW is a row of `blanks`
#   ACCEPT   LOW is a class, or OVERRULED, and HIGH the template's place in the project
WORD, GAP, FORK, SHUFFLE, CALL, RETURN, NAME, VALUE, FREE, ACCEPT = range(10)
OVERRULED = -1  # the project labels these very words otherwise than its templates would

# Columns of a blank. A NAME's LIST numbers its own phrases, or is 0. A VALUE's is its type's place in TYPES.
BLANK_SLOT, LIST, LEAST, MOST, STRIDE, LETTER_COST = range(6)
UNIT = 1000  # numbers are held in thousandths
UNBOUNDED = 1 << 61

_LETTER_BITS = 59
OPENS_NAME, OPENS_VALUE, OPENS_END, OPENS_RETURN = (1 << _LETTER_BITS + place for place in range(4))
OPENS_LETTERS = OPENS_NAME - 1
MOST_SHUFFLED = 62  # a bit each

# The cheapest match wins. The first costs are for each letter.
FAVOURED_COST, WORD_COST, LISTED_COST, SKIPPED_COST, FREE_COST = 2, 4, 6, 7, 16
BLANK_COST, COMPOUND_COST, WILDCARD_COST = 1, 8, 400


class Automaton(NamedTuple):
    nodes: Longs  # the last one is the start
    branches: Ints
    letters: Ints
    blanks: Longs
    phrases: Table  # has the `phrase_key` of each list's phrases, and under ~slot those of all its lists
    skip_words: Table  # by the key of their letters
    closed: Ints  # by slot
    glued: bool  # some name may be part of a longer word
    contextual: bool  # the project's wordings depend on a request's context, which templates here do not


@leaf
def letter_bit(letter: int) -> int:
    return 1 << letter % _LETTER_BITS


@leaf
def phrase_key(owner: int, spoken: int) -> int:
    return mix(spoken, owner)
