"""A reading's words outside its slots, as both training and the evidence see them."""

from typing import NamedTuple

import numpy as np

from ..catalog.utterances import Utterances
from ..numeric.arrays import Floats, Ints, Longs
from ..numeric.kernels import kernel, leaf
from ..text.characters import DIGIT, SYMBOL
from ..text.hashing import key_of, mix
from ..text.lexicon import Lexicon
from ..text.marks import ACTS, DETERMINER, NEUTRAL, POLITE, SLOT_KEY, mark_words
from ..text.meanings import add_meaning, normalize
from ..text.tokens import END_LETTER, FIRST_LETTER, KIND, WORD
from .habits import EDGE, STEM_LETTERS

_NUMBER = 2  # the key of all digits
_FIRST_PICTURE = 0x2600  # recognizers mark music and noise with such symbols
_ACT_WEIGHT = 0.75  # at least, as "on" tells as much as "off"
_NEUTRAL_WEIGHT = 0.2  # not 0, as a greeting has no other words


class Outline(NamedTuple):
    """Arrays by token of the batch, and by text."""

    tags: Ints  # given: 0 outside slots, 2s + 1 where slot s begins and 2s + 2 where it goes on
    marks: Longs
    weights: Floats  # 0 inside slots
    keys: Longs  # of the word, or of the slot
    stems: Longs
    leads: Longs  # the key before, passing over determiners and polite words
    pairs: Longs  # the lead and the key together
    sentences: Floats
    endings: Longs  # the pair of the last key and the end
    sayings: Longs  # the key of all its words, in slots or not
    wordings: Longs  # the key of all that is not a determiner or polite


@kernel
def make_outline(heard: Utterances) -> Outline:
    tokens, texts = len(heard.tokens.rows), len(heard.gloss.sentences)
    keys, ends = np.empty((5, tokens), np.int64), np.empty((3, texts), np.int64)
    return Outline(
        np.zeros(tokens, np.int32),
        keys[0],
        np.empty(tokens, np.float32),
        keys[1],
        keys[2],
        keys[3],
        keys[4],
        np.empty((texts, heard.gloss.sentences.shape[1]), np.float32),
        ends[0],
        ends[1],
        ends[2],
    )


@kernel
def draw_all(outline: Outline, heard: Utterances, lexicon: Lexicon) -> None:
    for text in range(len(outline.wordings)):
        draw(outline, heard, text, lexicon)


@leaf
def is_idle(marks: int) -> bool:
    return marks & (DETERMINER | POLITE) != 0


@leaf
def draw(outline: Outline, heard: Utterances, text: int, lexicon: Lexicon) -> None:
    """Fill in a text's part of the outline, given its tags."""
    rows, gloss, sentence = heard.tokens.rows, heard.gloss, outline.sentences[text]
    first, end = heard.tokens.first[text], heard.tokens.first[text + 1]
    tags, marks = outline.tags, outline.marks
    mark_words(lexicon.phrases, rows[first:end], tags[first:end], gloss.marks[first:end], marks[first:end])
    for at in range(len(sentence)):
        sentence[at] = 0
    lead = wording = saying = EDGE
    for token in range(first, end):
        key = (
            SLOT_KEY + 8 * tags[token]
            if tags[token]
            else _NUMBER
            if rows[token, KIND] == DIGIT
            else rows[token, WORD]
        )
        low, saying = rows[token, FIRST_LETTER], mix(saying, rows[token, WORD])
        outline.keys[token], outline.leads[token], outline.pairs[token] = key, lead, mix(lead, key)
        outline.stems[token] = key_of(
            0, heard.tokens.letters, low, min(low + STEM_LETTERS, rows[token, END_LETTER])
        )
        weight = max(gloss.weights[token], _ACT_WEIGHT * (marks[token] & ACTS != 0))
        if rows[token, KIND] == SYMBOL and heard.tokens.letters[low] >= _FIRST_PICTURE:
            marks[token] |= POLITE
        weight *= 0 if tags[token] else _NEUTRAL_WEIGHT if marks[token] & NEUTRAL else 1
        outline.weights[token] = weight
        if weight:
            add_meaning(lexicon.meanings, gloss.meanings[token], weight, sentence)
        if not is_idle(marks[token]) and (tags[token] == 0 or tags[token] % 2 == 1):
            lead, wording = key, mix(wording, key)
    if wording == EDGE:  # a greeting is all polite words
        for token in range(first, end):
            wording = mix(wording, outline.keys[token])
    outline.wordings[text], outline.endings[text] = wording, mix(lead, EDGE)
    outline.sayings[text] = saying
    normalize(sentence)
