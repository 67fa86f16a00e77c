"""A class-based trigram model of the project's own sentences, in which each slot is a class.

Witten-Bell smoothing leads from trigrams down to the language's word frequencies, and from the values that a
slot had in training down to its catalog. Scores are log ratios to those word frequencies, which a recognizer
has already counted.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from xxhash import xxh3_64_intdigest

from ...data.records import Span
from ...numeric.arrays import Doubles, Floats, Longs, frozen
from ...numeric.kernels import leaf
from ...text.hashing import Table, find, find_all, make_table
from ...text.language import Language
from ...text.spans import tokens_touched
from ...text.strings import pack
from ...text.tokens import WORD, tokenize
from ..results import Slot

Sentence = tuple[str, Sequence[Span | Slot]]
Keys = TypeVar("Keys", int, Longs)
_ODD = 0x2545F4914F6CDD1D
END = 0x1D8E4E27C47D124F  # the key of a sentence's end
NO_CONTEXT = END + 1
STRUCTURAL = 0.1  # the background probability of a class, or of a sentence's end
_LOWEST, _HIGHEST = -5.0, 8.0  # a few sentences cannot say more than this about one word or value


class ClassNgram(NamedTuple):
    table: Table  # a context, or a word in its context -> its row of `counts`
    counts: Floats  # uses, and distinct words after; the last row is for what was never seen


class _Stream(NamedTuple):
    """The sentences end to end, with a class in place of each value. Values follow, as words of their own."""

    contexts: Longs  # (3, words): none, one word, two words. A value's are all its class
    words: Longs
    background: Doubles  # probabilities
    ends: Longs  # of each sentence
    owners: Longs  # of each value


def count_ngrams(sentences: Sequence[Sentence], language: Language) -> ClassNgram:
    stream = _stream(sentences, language)
    counted = np.ones(stream.contexts.shape, np.bool_)
    counted[1:, len(stream.words) - len(stream.owners) :] = False
    events, first, uses = np.unique(join(stream.contexts, stream.words)[counted], True, return_counts=True)
    contexts, numbers, kinds = np.unique(
        stream.contexts[counted][first], return_inverse=True, return_counts=True
    )
    counts = np.zeros((len(events) + len(contexts) + 1, 2), np.float32)
    counts[:-1, 0], counts[len(events) : -1, 1] = np.concatenate([uses, np.bincount(numbers, uses)]), kinds
    return frozen(ClassNgram(make_table(np.concatenate([events, contexts])), counts))


def score_sentences(
    model: ClassNgram, sentences: Sequence[Sentence], listed: Sequence[float], language: Language
) -> Doubles:
    """Return a row for each sentence: the score of its wording, the score of its values, and its length.

    `listed` is each value's probability in its slot's catalog.
    """
    stream = _stream(sentences, language)
    keys = np.concatenate([stream.contexts, join(stream.contexts, stream.words)])
    found = model.counts[find_all(model.table, keys.ravel())].reshape(2, 3, -1, 2)
    size = len(stream.words) - len(stream.owners)
    found[:, 1:, size:] = 0
    probabilities = stream.background.copy()
    probabilities[size:] += listed
    for totals, kinds, uses in zip(found[0, ..., 0], found[0, ..., 1], found[1, ..., 0], strict=True):
        probabilities = _smoothed(uses, totals, kinds, probabilities)
    ratios = np.log(probabilities / stream.background).clip(_LOWEST, _HIGHEST)
    # That the examples have fifty and not fifteen says nothing of which was meant.
    ratios[size:] *= [
        isinstance(slot.value, str | None) for _, slots in sentences for slot in slots if slot.end
    ]
    lengths = np.diff(stream.ends, prepend=0)
    wording = np.add.reduceat(ratios[:size], stream.ends - lengths)
    return np.column_stack([wording, np.bincount(stream.owners, ratios[size:], len(sentences)), lengths])


@leaf
def log_ratio(model: ClassNgram, earlier: int, before: int, word: int, background: float) -> float:
    """Score one word as `score_sentences` does, inside a kernel."""
    probability = background
    for context in (NO_CONTEXT, join(before, 1), pair_context(earlier, before)):
        seen = model.counts[find(model.table, context)]
        probability = _smoothed(uses_of(model, context, word), seen[0], seen[1], probability)
    return min(max(np.log(probability / background), _LOWEST), _HIGHEST)


@leaf
def uses_of(model: ClassNgram, context: int, word: int) -> float:
    return model.counts[find(model.table, join(context, word)), 0]  # type: ignore[no-any-return]


@leaf
def _smoothed(uses: Any, totals: Any, kinds: Any, lower: Any) -> Any:
    return (uses + (kinds + 1) * lower) / (totals + kinds + 1)


@leaf
def join(context: Keys, word: Longs | int) -> Keys:
    mixed: Any = (context * _ODD + word) * _ODD
    return mixed ^ mixed >> 32  # type: ignore[no-any-return]


@leaf
def pair_context(earlier: Keys, before: Keys) -> Keys:
    return join(join(earlier, before), 2)


def class_key(slot: str) -> int:
    return xxh3_64_intdigest(slot.encode()) >> 1


def _stream(sentences: Sequence[Sentence], language: Language) -> _Stream:
    tokens = tokenize(pack(text for text, _ in sentences), language.characters)
    spans = [
        (number, class_key(slot.slot), slot.start, slot.end)
        for number, (_, slots) in enumerate(sentences)
        for slot in slots
        if slot.end
    ]
    owners, classes, starts, stops = np.array(spans, np.int64).reshape(-1, 4).T
    first, end = tokens_touched(tokens, owners, starts, stops)

    words = tokens.rows[:, WORD].copy()
    logs = np.log(10) * (find_all(language.frequencies, words).clip(20) / 10 - 9)
    word_sums, log_sums = (np.concatenate([[0], np.cumsum(column)]) for column in (words, logs))
    values, value_logs = word_sums[end] - word_sums[first], (log_sums[end] - log_sums[first]).clip(-100)
    whole = first < end
    words[first[whole]], logs[first[whole]] = classes[whole], np.log(STRUCTURAL)
    opened, closed = (np.bincount(at, minlength=len(words) + 1) for at in (first[whole] + 1, end[whole]))
    kept = np.flatnonzero(np.cumsum(opened - closed)[:-1] == 0)
    breaks = np.searchsorted(kept, tokens.first[1:])
    words, logs = np.insert(words[kept], breaks, END), np.insert(logs[kept], breaks, np.log(STRUCTURAL))

    before = np.roll(words, 1)
    earlier = np.where(before == END, END, np.roll(words, 2))
    contexts = np.stack([np.full(len(words), NO_CONTEXT), join(before, 1), pair_context(earlier, before)])
    return _Stream(
        np.concatenate([contexts, np.tile(join(classes, 3), (3, 1))], axis=1),
        np.concatenate([words, values]),
        np.exp(np.concatenate([logs, value_logs])),
        breaks + np.arange(1, len(breaks) + 1),
        owners,
    )
