"""What a language's phrases and word vectors say of each token of a batch."""

from typing import NamedTuple

import numpy as np

from ..languages import LanguageFile, base_code
from ..numeric.arrays import Floats, Ints, Longs
from ..numeric.kernels import kernel, leaf
from .hashing import Table
from .language import zipf
from .marks import Phrasebook, mark_words, phrasebook
from .meanings import TELLING, Meanings, add_meaning, find_meanings, meanings_of, normalize
from .tokens import WORD, Tokens


class Lexicon(NamedTuple):
    phrases: Phrasebook
    meanings: Meanings


class Gloss(NamedTuple):
    marks: Longs  # by token, as far as they can be told before the slots are known
    meanings: Ints  # by token, its vector's row
    weights: Floats  # by token, how much it tells
    sentences: Floats  # by text, a unit vector


def lexicon_of(language: LanguageFile) -> Lexicon:
    return Lexicon(phrasebook(language), meanings_of(base_code(language.code)))


@kernel
def gloss(tokens: Tokens, lexicon: Lexicon, frequencies: Table) -> Gloss:
    count = len(tokens.rows)
    found = Gloss(
        np.empty(count, np.int64),
        np.empty(count, np.int32),
        np.empty(count, np.float32),
        np.zeros((len(tokens.first) - 1, lexicon.meanings.vectors.shape[1]), np.float32),
    )
    _gloss_each(tokens, lexicon, frequencies, found)
    return found


@leaf
def _gloss_each(tokens: Tokens, lexicon: Lexicon, frequencies: Table, found: Gloss) -> None:
    for text in range(len(tokens.first) - 1):
        first, end = tokens.first[text], tokens.first[text + 1]
        rows = tokens.rows[first:end]
        find_meanings(lexicon.meanings, rows, tokens.letters, found.meanings[first:end])
        mark_words(lexicon.phrases, rows, found.meanings[:0], found.marks[:0], found.marks[first:end])
        for token in range(first, end):
            found.weights[token] = TELLING[zipf(frequencies, tokens.rows[token, WORD])]
            add_meaning(lexicon.meanings, found.meanings[token], found.weights[token], found.sentences[text])
        normalize(found.sentences[text])
