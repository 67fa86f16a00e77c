"""Learns what the guards need to know of the words outside slots."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from ..arrays import Ints, Longs
from ..data.grammar import SLOT as SLOT_MARK
from ..engine.decoder import NEGATOR
from ..engine.negation import negated_words, negator_words
from ..text.hashing import Table, find_all, make_table
from ..text.tokens import WORD, Tokens, folded_tokens, tokens_of

_FREELY = 0.1  # an intent negates freely when this share of its examples do
_CUE_SHARE = 0.3  # of a word's uses, that come just before the slot


class Wording:
    def __init__(self, tokens: Tokens, tags: Ints, labels: Ints, code: str) -> None:
        self._tokens, self._labels, self._code = tokens, labels, code
        self._outside = (tags == 0) & np.repeat(labels >= 0, np.diff(tokens.first))
        words = folded_tokens(tokens)
        self._words = [
            word if outside else SLOT_MARK
            for word, outside in zip(words, self._outside.tolist(), strict=True)
        ]
        self._negators = tokens_of(negator_words(code)).rows[:, WORD]

    def table(self) -> Table:
        carriers = np.unique(self._tokens.rows[self._outside, WORD])
        flags = np.repeat([NEGATOR, 0], [len(self._negators), len(carriers)])
        return make_table(np.concatenate([self._negators, carriers]), flags)

    def negations(self) -> dict[int, list[str]]:
        """Return, by class, the words that its examples negate, or "" alone where many of them do."""
        is_negator = find_all(make_table(self._negators), self._tokens.rows[:, WORD].copy()) >= 0
        first = self._tokens.first
        found: dict[int, list[str]] = defaultdict(list)
        for text in np.unique(
            np.searchsorted(first, np.flatnonzero(is_negator & self._outside), "right") - 1
        ):
            found[int(self._labels[text])] += negated_words(
                self._words[first[text] : first[text + 1]], self._code
            )
        sizes = Counter(self._labels.tolist())
        return {
            label: [""] if len(words) >= _FREELY * sizes[label] else sorted(set(words))
            for label, words in found.items()
        }

    def cues(self, spans: Longs, slot: int) -> list[str]:
        """Return the words that often stand one or two places before the slot, in its intents."""
        first, spans = self._tokens.first.tolist(), spans[spans[:, 1] == slot]
        before = Counter(
            word
            for text, _, start, _ in spans.tolist()
            for word in self._words[max(start - 2, first[text]) : start]
        )
        related = np.isin(self._labels, self._labels[spans[:, 0]]).tolist()
        uses = Counter(
            word
            for (start, end), counts in zip(pairwise(first), related, strict=True)
            if counts
            for word in self._words[start:end]
        )
        return sorted(
            word for word, count in before.items() if word != SLOT_MARK and count >= _CUE_SHARE * uses[word]
        )
