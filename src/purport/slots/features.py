"""The tagger's features for each token. Training and parsing both take them from here."""

from typing import NamedTuple

import numpy as np

from ..catalog.matching import FROM, TO
from ..catalog.utterances import Utterances
from ..numeric.arrays import Ints, Longs
from ..numeric.kernels import kernel, leaf
from ..text.characters import DIGIT
from ..text.hashing import find, key_of, mix
from ..text.language import Language, zipf
from ..text.marks import ACTS
from ..text.tokens import (
    ACCENTS,
    END_LETTER,
    FIRST_LETTER,
    KIND,
    PUNCTUATION_BEFORE,
    SPACED,
    WORD,
    written,
)
from .catalog_features import NOTES, PER_MATCH, add_catalog_features, describe_matches

_WORD_FEATURES = 34
_CONTEXT_WORDS = 12
_EDGE, _WORD, _NUMBER = 1, 2, 100


class TokenFeatures(NamedTuple):
    """The n-th token of the chosen utterances owns keys[starts[n]:starts[n + 1]]."""

    starts: Longs
    keys: Longs


@kernel
def slot_features(
    heard: Utterances, texts: Longs, intents: Longs, language: Language, detail: int
) -> TokenFeatures:
    """Return the features of each of `texts`, read as having the matching one of `intents`."""
    tokens = most = 0
    for text in texts:
        tokens += heard.tokens.first[text + 1] - heard.tokens.first[text]
        most += most_features(heard, text)
    keys, starts = np.empty(most, np.int64), np.zeros(tokens + 1, np.int64)
    notes, done = np.empty((len(heard.matches), NOTES), np.int32), 0
    for at, text in enumerate(texts):
        add_features(heard, text, intents[at], language, detail, notes, starts[done:], keys)
        done += heard.tokens.first[text + 1] - heard.tokens.first[text]
    return TokenFeatures(starts, keys[: starts[-1]])


@kernel
def word_keys(words: Longs) -> Longs:
    """Return the key of the feature that says no more than which word a token is."""
    keys = np.empty(len(words), np.int64)
    for at in range(len(words)):
        keys[at] = mix(_WORD, words[at])
    return keys


@leaf
def most_features(heard: Utterances, text: int) -> int:
    most: int = (heard.tokens.first[text + 1] - heard.tokens.first[text]) * (_WORD_FEATURES + _CONTEXT_WORDS)
    for match in range(heard.first_match[text], heard.first_match[text + 1]):
        most += PER_MATCH * (heard.matches[match, TO] - heard.matches[match, FROM])
    return most


@leaf
def add_features(
    heard: Utterances,
    text: int,
    intent: int,
    language: Language,
    detail: int,
    notes: Ints,
    starts: Longs,
    keys: Longs,
) -> None:
    """Write a text's keys from keys[starts[0]] on, as in `TokenFeatures`. `notes` has a row per match."""
    describe_matches(heard, text, language.frequencies, notes)
    first, end = heard.tokens.first[text], heard.tokens.first[text + 1]
    size, nearest = starts[0], heard.first_match[text]
    shapes = -1, -1, _shape(heard.tokens.rows, first, end, language)
    for token in range(first, end):
        shapes = shapes[1], shapes[2], _shape(heard.tokens.rows, token + 1, end, language)
        while nearest < heard.first_match[text + 1] and heard.matches[nearest, TO] < token:
            nearest += 1
        size += _add_word_features(heard, text, token, intent, shapes, keys[size:])
        size = add_catalog_features(
            heard, text, token, nearest, language.frequencies, notes, detail, keys, size
        )
        starts[token - first + 1] = size


@leaf
def _shape(rows: Longs, token: int, end: int, language: Language) -> int:
    if token >= end:
        return -1
    if find(language.number_words, rows[token, WORD]) >= 0:
        return _NUMBER
    return 10 * rows[token, KIND] + zipf(language.frequencies, rows[token, WORD]) // 10  # type: ignore[no-any-return]


@leaf
def _add_word_features(
    heard: Utterances, text: int, token: int, intent: int, shapes: tuple[int, int, int], keys: Longs
) -> int:
    rows, letters = heard.tokens.rows, heard.tokens.letters
    before, after = token - heard.tokens.first[text], heard.tokens.first[text + 1] - token - 1
    word = rows[token, WORD]
    left = rows[token - 1, WORD] if before > 0 else _EDGE
    right = rows[token + 1, WORD] if after > 0 else _EDGE
    far_left = rows[token - 2, WORD] if before > 1 else _EDGE
    far_right = rows[token + 2, WORD] if after > 1 else _EDGE
    left_shape, shape, right_shape = shapes
    low, high = rows[token, FIRST_LETTER], rows[token, END_LETTER]

    found = (
        mix(1, intent),
        mix(_WORD, word),
        mix(3, left),
        mix(4, right),
        mix(5, far_left),
        mix(6, far_right),
        mix(mix(7, left), word),
        mix(mix(8, word), right),
        mix(mix(9, far_left), left),
        mix(mix(10, right), far_right),
        mix(mix(11, intent), word),
        mix(mix(12, intent), left),
        mix(mix(13, intent), right),
        key_of(14, letters, low, min(low + 3, high)),
        key_of(15, letters, max(high - 3, low), high),
        key_of(16, letters, max(high - 2, low), high),
        key_of(17, letters, low, min(low + 5, high)),
        mix(mix(18, shape), min(high - low, 5)),
        mix(mix(19, left_shape), shape),
        mix(mix(20, shape), right_shape),
    )
    for at in range(len(found)):
        keys[at] = found[at]
    size = len(found)

    for far in range(3, 6):  # in no order: a verb or a unit may stand anywhere in a phrase
        keys[size] = mix(21, rows[token - far, WORD] if before >= far else _EDGE)
        keys[size + 1] = mix(22, rows[token + far, WORD] if after >= far else _EDGE)
        size += 2
    if shape == _NUMBER or rows[token, KIND] == DIGIT:  # its unit may be far off: "five and a half minutes"
        for far in range(3, min(after, 5) + 1):
            keys[size] = mix(23, rows[token + far, WORD])
            size += 1
    if heard.gloss.marks[token]:  # any cue, polite word or action, where training had only a few
        keys[size] = mix(24, heard.gloss.marks[token] & ~ACTS)
        size += 1
    if rows[token, ACCENTS]:
        keys[size] = mix(30, written(rows, token))
        size += 1
    if rows[token, PUNCTUATION_BEFORE] or not rows[token, SPACED]:
        keys[size] = mix(mix(31, rows[token, PUNCTUATION_BEFORE]), rows[token, SPACED])
        size += 1
    if len(heard.contexts.rows):
        # A context starts with the previous intent and ends with the question.
        low, high = heard.contexts.first[text], heard.contexts.first[text + 1]
        for at in range(min(high - low, _CONTEXT_WORDS)):
            keys[size] = mix(32, heard.contexts.rows[low + at if at < 4 else high + 3 - at, WORD])
            size += 1
    return size
