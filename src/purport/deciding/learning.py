"""Learns each class's habits from its examples."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..catalog.utterances import Utterances
from ..numeric.arrays import Bools, Bytes, Floats, Ints, Longs, frozen, offsets_of
from ..numeric.kernels import kernel
from ..text.hashing import make_table
from ..text.lexicon import Lexicon
from ..text.marks import ACTS, CUE_COUNT, DETERMINER, FIRST_ACT, MOST_ACTS, cue_bit
from ..text.meanings import UNIT, quantized
from .evidence import SIGNS, Sign
from .habits import (
    ANNOUNCING,
    ARTICLED,
    CLOSED,
    KNOWN,
    MOST_WORDS,
    PAIR,
    STEM,
    TYPED,
    WORDING,
    Habits,
    Likeness,
    Words,
    habit_key,
)
from .outline import draw_all, make_outline

_MOST_EXAMPLES = 32  # of a class, that a request is compared with
_USUAL_ACT = 0.15  # of the examples
_FAMILIAR = 0.06  # the share of the examples from which a cue is no news
_SPEAKING = cue_bit("question") | cue_bit("inquiry") | cue_bit("statement")


class Sample(NamedTuple):
    """Examples to learn from. All but `tags` go by text."""

    heard: Utterances
    tags: Ints
    classes: Ints
    templated: Bools
    encoded: Floats


class HabitLearner:
    def __init__(self, sample: Sample, lexicon: Lexicon, intents: Ints, slot_kinds: Bytes) -> None:
        self._sample, self._lexicon, self._intents, self._kinds = sample, lexicon, intents, slot_kinds
        self._outline = make_outline(sample.heard)
        self._outline.tags[:] = sample.tags
        draw_all(self._outline, sample.heard, lexicon)
        self._texts = np.repeat(np.arange(len(sample.classes)), np.diff(sample.heard.tokens.first))
        self._marks = np.zeros(len(sample.classes), np.int64)
        np.bitwise_or.at(self._marks, self._texts, self._outline.marks)

    def learn(self, weights: Floats) -> Habits:
        """Each example counts by its weight, and not at all if that is 0. One of class -1 is a negative."""
        sample, count = self._sample, len(self._intents)
        classes = np.where(weights > 0, sample.classes, -1)
        members, tokens = _groups(classes, count), _groups(classes[self._texts], count)
        totals = np.bincount(classes + 1, weights, count + 1)[1:].clip(1e-9)
        shares = weights / totals[classes]

        said = [self._words_of(own[sample.tags[own] == 0], shares) for own in tokens]
        words = [places[:MOST_WORDS] for places, _ in said]
        wordings = [self._wordings_of(*pair) for pair in zip(members, words, strict=True)]
        chosen = np.concatenate(words)
        marked = np.array([shares[own] @ (self._marks[own, None] >> np.arange(64) & 1) for own in members])
        slots = self._slot_shares(classes, shares)
        negatives = np.flatnonzero((weights > 0) & (sample.classes < 0))
        by_words = self._likeness(self._outline.sentences, [*members, negatives], shares)

        traits = np.zeros((count, SIGNS), np.float32)
        traits[:, Sign.CLASSES], traits[:, Sign.EXAMPLES] = (
            np.log(count) / 4,
            np.log1p(totals.clip(max=100)) / 4,
        )
        traits[:, Sign.SIBLINGS] = np.log(np.bincount(self._intents))[self._intents] / 3
        for sign, rows in (
            (Sign.WORDINESS, np.log1p(np.diff(sample.heard.tokens.first)) / 2),
            (Sign.TEMPLATED, sample.templated),
            (Sign.ACTING, self._marks & ACTS != 0),
            (Sign.ASKING, self._marks & _SPEAKING != 0),
        ):
            traits[:, sign] = np.bincount(classes + 1, shares * rows, count + 1)[1:]
        # Another class of the intent may have the targets: "all the lights" must heed rooms too.
        kinds = np.zeros((self._intents.max() + 1, CLOSED + 1))
        np.maximum.at(kinds, (self._intents[:, None], self._kinds), slots[..., 0] > 0)
        traits[:, Sign.HAS_SLOTS] = slots[..., 0].max(axis=1, initial=0)
        traits[:, Sign.HAS_TARGETS], traits[:, Sign.HAS_AMOUNTS] = kinds[self._intents][:, [CLOSED, TYPED]].T
        traits[:, Sign.COHESION] = [
            _cohesion(by_words.vectors[a:b]) for a, b in pairwise(by_words.starts[:-1])
        ]
        traits[:, Sign.HAS_VECTORS] = self._outline.sentences.shape[1] > 0
        traits[:, Sign.USUAL_ALL] = marked[:, cue_bit("everything").bit_length() - 1] ** 2

        refused = self._outline.sayings[negatives], 0 * negatives
        keys, values = zip(refused, *self._entries(classes, [places for places, _ in said]), strict=True)
        return frozen(
            Habits(
                make_table(np.concatenate(keys), np.concatenate(values)),
                Words(
                    offsets_of([*map(len, words)]),
                    sample.heard.gloss.meanings[chosen],
                    self._outline.marks[chosen] & ACTS,
                    self._outline.weights[chosen],
                    np.concatenate([uses[:MOST_WORDS] for _, uses in said]).astype(np.float32),
                ),
                offsets_of([*map(len, wordings)]),
                np.concatenate(wordings),
                self._acts(marked[:, FIRST_ACT:]),
                (marked[:, :CUE_COUNT] / _FAMILIAR).clip(0, 1).astype(np.float32),
                traits,
                slots,
                self._kinds,
                self._intents,
                by_words,
                self._likeness(sample.encoded, members, shares),
            )
        )

    def _words_of(self, tokens: Longs, shares: Floats) -> tuple[Longs, Floats]:
        """Return a token for each distinct word, the most telling first, and its share of the examples."""
        _, first, numbers = np.unique(self._outline.keys[tokens], return_index=True, return_inverse=True)
        uses = np.bincount(numbers, shares[self._texts[tokens]], len(first)).clip(max=1)
        order = np.argsort(-uses * self._outline.weights[tokens[first]], kind="stable")
        return tokens[first[order]], uses[order]

    def _wordings_of(self, texts: Longs, words: Longs) -> Longs:
        first, keys = self._sample.heard.tokens.first, self._outline.keys
        bits = {key: 1 << place for place, key in enumerate(keys[words].tolist())}
        found = {
            sum(bits.get(key, 0) for key in set(keys[first[text] : first[text + 1]].tolist()))
            for text in self._distinct(texts).tolist()
        }
        return np.array(sorted(found), np.int64)

    def _distinct(self, texts: Longs) -> Longs:
        """Return an even choice of the examples that differ in their wording."""
        found = texts[np.sort(np.unique(self._outline.wordings[texts], return_index=True)[1])]
        count = min(len(found), _MOST_EXAMPLES)
        return found[np.arange(count) * len(found) // max(count, 1)]

    def _likeness(self, sentences: Floats, members: list[Longs], shares: Floats) -> Likeness:
        parts = [np.vstack([shares[own] @ sentences[own], sentences[self._distinct(own)]]) for own in members]
        return Likeness(offsets_of([*map(len, parts)]), quantized(np.concatenate(parts)))

    def _slot_shares(self, classes: Ints, shares: Floats) -> Floats:
        tags, count = self._sample.tags, max(len(self._kinds), 1)
        begins = np.flatnonzero((tags % 2 == 1) & (classes[self._texts] >= 0))
        pairs, times = np.unique(self._texts[begins] * count + tags[begins] // 2, return_counts=True)
        texts, slots = np.divmod(pairs, count)
        found = np.zeros((len(self._intents), len(self._kinds), 2), np.float32)
        np.add.at(found, (classes[texts], slots), shares[texts, None] * (times[:, None] > [0, 1]))
        return found

    def _acts(self, shares: Floats) -> Longs:
        bits = np.int64(1) << np.arange(FIRST_ACT, FIRST_ACT + MOST_ACTS)
        ever, usual, opposed = (
            np.bitwise_or.reduce(np.where(shares > least, marks, 0), axis=1)
            for least, marks in (
                (_FAMILIAR / 3, bits),
                (_USUAL_ACT, bits),
                (_USUAL_ACT, self._lexicon.phrases.opposed[FIRST_ACT:]),
            )
        )
        return np.column_stack([ever, usual, opposed & ~ever])

    def _entries(self, classes: Ints, words: list[Longs]) -> Iterator[tuple[Longs, Longs]]:
        """Yield the keys and values of the table."""
        outline, tags = self._outline, self._sample.tags
        owners, tokens = classes[self._texts].astype(np.int64), np.concatenate(words)
        places = np.concatenate([np.arange(len(own)) for own in words])
        yield _keys(KNOWN, owners[tokens], outline.keys[tokens]), places
        yield _keys(STEM, owners[tokens], outline.stems[tokens]), places

        used, texts = (
            np.flatnonzero((owners >= 0) & ((tags == 0) | (tags % 2 == 1))),
            np.flatnonzero(classes >= 0),
        )
        for keys in (
            _keys(PAIR, owners[used], outline.pairs[used]),
            _keys(PAIR, classes[texts].astype(np.int64), outline.endings[texts]),
            _keys(WORDING, classes[texts].astype(np.int64), outline.wordings[texts]),
        ):
            distinct = np.unique(keys)
            yield distinct, np.zeros(len(distinct), np.int64)

        distinct = np.unique(outline.keys[tokens])
        yield distinct, np.zeros(len(distinct), np.int64)

        begins = used[tags[used] > 0]
        articled = begins[(outline.marks[begins - 1] & DETERMINER != 0) & (tags[begins - 1] == 0)]
        distinct = np.unique(_keys(ARTICLED, owners[articled], tags[articled].astype(np.int64) // 2))
        yield distinct, np.zeros(len(distinct), np.int64)

        begins = begins[self._kinds[tags[begins] // 2] == CLOSED]
        places = self._intents[owners[begins]].astype(np.int64) * len(self._kinds) + tags[begins] // 2
        distinct = np.unique(_keys(ANNOUNCING, places, outline.leads[begins]))
        yield distinct, np.zeros(len(distinct), np.int64)


def _groups(numbers: Ints, count: int) -> list[Longs]:
    """Return the places of each number from 0 up."""
    order = np.argsort(numbers, kind="stable")
    return [order[a:b] for a, b in pairwise(np.searchsorted(numbers[order], np.arange(count + 1)))]


def _cohesion(vectors: np.ndarray) -> float:
    return float((vectors[1:].astype(np.float32) @ vectors[0]).mean() / UNIT**2) if len(vectors) > 1 else 0


@kernel
def _keys(kind: int, owners: Longs, keys: Longs) -> Longs:
    found = np.empty(len(keys), np.int64)
    for at in range(len(keys)):
        found[at] = habit_key(kind, owners[at], keys[at])
    return found
