"""What the search's kernels read and write."""

from typing import Any, NamedTuple

import numpy as np

from ...ctc.spellings import Spellings
from ...numeric.arrays import Bools, Bytes, Doubles, Ints, Longs
from ..ngrams import Ngrams

NONE = -1
IMPOSSIBLE = -1e30
MOST_HOMOGRAPHS = 4  # words of one spelling, such as "US" and "us"
VOCABULARY = 0  # the first source, and the section of words that fill no class

# One hypothesis, after some frame. Scores are natural logs.
STATE = np.dtype(
    [
        ("key", np.int64),  # a hash of what it has spelled, and as what
        ("context", np.int64),  # a hash of the tokens that the n-grams still see
        ("blank", np.float64),  # the recognizer's score for its paths that end in a blank,
        ("spoken", np.float64),  # for those that end in its last label,
        ("heard", np.float64),  # and for both
        ("settled", np.float64),  # the language model's score for its finished words
        ("ahead", np.float64),  # and a guess at the one under way
        ("guessed", np.float64),  # the part of `settled` that stands in for semantic scores to come
        ("place", np.int32),  # in the trail, or NONE as yet
        ("parent", np.int32),  # in the trail: itself before its last label
        ("earlier", np.int32),  # in the trail: itself before its last token
        ("token", np.int32),  # its last word or class, as the n-grams know it
        ("tokens", np.int32),  # how many it has
        ("tilted", np.int32),  # how many of them the semantic part has scored
        ("label", np.int32),
        ("frame", np.int32),  # of that label
        ("closed", np.int32),  # the item that this label finished, or NONE
        ("section", np.int32),  # in which it is spelling
        ("depth", np.int32),  # how many letters it has there
        ("low", np.int32),  # the spellings that begin with them
        ("high", np.int32),
        ("cell", np.int32),  # in the table of keys
    ],
    align=True,
)
# Some spellings that can stand for a token: the vocabulary, a catalog, or any words in a class's place.
SECTION = np.dtype(
    [("token", np.int32), ("source", np.int32), ("low", np.int32), ("high", np.int32), ("share", np.float64)],
    align=True,
)
States = np.ndarray[Any, np.dtype[Any]]
Sections = np.ndarray[Any, np.dtype[Any]]


class Settings(NamedTuple):
    """How much the language model counts beside the recognizer, and how widely to search."""

    ngram: float = 1.2
    semantic: float = 1.6
    word: float = 2.0  # for each word
    unknown: float = 2.0  # for each word outside the vocabulary,
    letter: float = -2.0  # and for each of its letters
    beam: float = 20.0  # how far a hypothesis may fall behind the best
    label_beam: float = 13.0  # how far a label may fall behind the best of its frame
    width: int = 64  # the most hypotheses kept after a frame


class Letters(NamedTuple):
    """What the labels spell. Two more follow the recognizer's own: one ends a word, and one the sentence."""

    blank: int
    opens: Bools
    letters: Bytes
    starts: Longs  # (2, labels + 1) in the vocabulary's spelling, and in the catalogs'


class Lexicon(NamedTuple):
    ngrams: Ngrams
    sources: tuple[Spellings, Spellings, Spellings, Spellings]
    sections: Sections


class Work(NamedTuple):
    beam: States
    found: States  # the next frame's candidates
    forks: States
    trail: States  # every state that has been in the beam
    cells: Ints  # a hash table of places in `found`
    ranks: Ints
    scores: Doubles
    futures: Longs
    labels: Ints
    recent: Ints
    sizes: Longs  # of the beam and of the trail
