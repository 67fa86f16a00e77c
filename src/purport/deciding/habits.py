"""How each class's examples are worded outside their slots. Training learns it; evidence uses it."""

from typing import NamedTuple

from ..numeric.arrays import Bytes, Floats, Ints, Longs
from ..numeric.kernels import kernel, leaf
from ..text.hashing import Table, find, mix
from ..text.meanings import Vectors, cosine

MOST_WORDS = 32  # of a class, that an unknown word is compared with
# The table has the key of every word that any class has, of every negative, and these kinds of `habit_key`.
# A word and a stem map to the word's place in its class. A lead announces a closed slot if examples of the
# intent have it before. A slot is articled if the class has a determiner just before it.
KNOWN, STEM, PAIR, WORDING, ANNOUNCING, ARTICLED = range(1, 7)
STEM_LETTERS = 5
ALWAYS = 0.999  # as a share of a class's examples
EDGE = 1  # the key of a request's start and end
# Kinds of slot. TEXT and TITLES may be any run of words, with no catalog and with a short one.
OPEN, TEXT, LISTED, TITLES, TYPED, CLOSED = range(6)
# Columns of Habits.acts: the sides that any example has, that many have, and the opposites of those.
EVER, USUAL, OPPOSED = range(3)


class Likeness(NamedTuple):
    """Class c owns vectors[starts[c]:starts[c + 1]]: the centre of its examples, and then some of them.

    The negatives may follow, as one class more.
    """

    starts: Longs
    vectors: Vectors


class Words(NamedTuple):
    """Class c owns the places starts[c]:starts[c + 1], for its commonest words."""

    starts: Longs
    meanings: Ints
    acts: Longs
    weights: Floats
    shares: Floats  # of the examples that have the word


class Habits(NamedTuple):
    table: Table
    words: Words
    wording_starts: Longs
    wordings: Longs  # a bit for each of the class's words
    acts: Longs
    cues: Floats  # (classes, cues): how familiar each is
    traits: Floats  # (classes, signs): its evidence before any request
    slots: Floats  # (classes, slots, 2): the share of the examples with the slot, and with it twice
    slot_kinds: Bytes
    intents: Ints  # by class. A class is an intent with the slot values that its wording implies
    by_words: Likeness
    by_encoder: Likeness


@leaf
def habit_key(kind: int, owner: int, key: int) -> int:
    return mix(key + kind, owner)


@leaf
def announces(habits: Habits, number: int, lead: int, slot: int) -> bool:
    owner = habits.intents[number] * len(habits.slot_kinds) + slot
    return find(habits.table, habit_key(ANNOUNCING, owner, lead)) >= 0


@kernel
def has_word(table: Table, number: int, key: int) -> bool:
    """Tell whether a class's examples have a word outside their slots."""
    return find(table, habit_key(KNOWN, number, key)) >= 0


@leaf
def compare(likeness: Likeness, number: int, unit: Floats) -> tuple[float, float]:
    """Return the cosines to the class's centre and to its nearest example."""
    first, end = likeness.starts[number], likeness.starts[number + 1]
    if first == end or len(unit) == 0:
        return 0.0, 0.0
    nearest = 0.0
    for row in range(first + 1, end):
        nearest = max(nearest, cosine(likeness.vectors, row, unit))
    return cosine(likeness.vectors, first, unit), nearest
