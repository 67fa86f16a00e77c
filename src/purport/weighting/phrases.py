"""What people say in the examples: slot values, and the runs of words around them."""

from collections.abc import Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from ..data.records import Example, is_literal
from ..numeric.arrays import Bools, Longs
from ..text.hashing import number_keys
from ..text.tokens import START, STOP, tokens_of
from .bags import Column, Lookup, firsts, make_lookup
from .names import keys_of, span_keys

_LONGEST_PHRASE = 4  # in tokens


class Names(NamedTuple):
    texts: Sequence[str]
    keys: Longs

    def take(self, rows: Longs) -> "Names":
        return Names([self.texts[row] for row in rows.tolist()], self.keys[rows])


def distinct(texts: Sequence[str]) -> Names:
    """Keep the first spelling of each name that has a word in it. They come in the order of their keys."""
    keys, rows = np.unique(keys_of(texts), return_index=True)
    return Names([texts[row] for row in rows[keys != 0].tolist()], keys[keys != 0])


def united(parts: Sequence[Names]) -> Names:
    """Keep each name that has a word in it once, where it first comes."""
    keys = np.concatenate([part.keys for part in parts])
    kept = firsts(keys) & (keys != 0)
    return Names([*compress(chain.from_iterable(part.texts for part in parts), kept.tolist())], keys[kept])


class Phrases:
    """Every slot value in the examples, and every short run of their words."""

    def __init__(self, examples: Sequence[Example], negatives: Sequence[str]) -> None:
        self._texts = [example.text for example in examples] + list(negatives)
        self._values: dict[str, list[str]] = {}
        # Where each slot's values are. A template's were drawn from the catalog, and tell nothing about it.
        spans: dict[str | None, list[tuple[int, int]]] = {}
        for number, example in enumerate(examples):
            for span in example.slots:
                slot = span.slot if is_literal(example) else None
                spans.setdefault(slot, []).append(((number << 32) + span.start, (number << 32) + span.end))
                if slot is not None:
                    self._values.setdefault(slot, []).append(example.text[span.start : span.end])

        first, rows, _ = tokens_of(self._texts)
        owners = np.repeat(np.arange(len(self._texts)), np.diff(first))
        self._spans = {
            slot: np.searchsorted((owners << 32) + rows[:, START], at) for slot, at in spans.items()
        }
        self._tokens = np.column_stack([owners, rows[:, START], rows[:, STOP]])
        self._starts = np.repeat(np.arange(len(rows)), _LONGEST_PHRASE)
        self._ends = self._starts + np.tile(np.arange(1, _LONGEST_PHRASE + 1), len(rows))
        self._keep(self._ends <= first[owners[self._starts] + 1])
        self._keep(self._clear_of(None))
        self._numbers, self.keys = number_keys(span_keys(rows, self._starts, self._ends))
        self._one_use = np.empty(len(self.keys), np.int64)
        self._one_use[self._numbers] = np.arange(len(self._numbers))

    def values(self, slot: str | None = None) -> Names:
        """Return the values of one slot, or of all."""
        return distinct(
            [text for name, texts in self._values.items() if slot in (name, None) for text in texts]
        )

    def uses_outside(self, slot: str) -> Longs:
        """Return how often each phrase is said with none of its words in the slot."""
        return np.bincount(self._numbers[self._clear_of(slot)], minlength=len(self.keys))

    def take(self, phrases: Longs) -> Names:
        uses = self._one_use[phrases]
        texts, starts, _ = self._tokens[self._starts[uses]].T.tolist()
        places = zip(texts, starts, self._tokens[self._ends[uses] - 1, 2].tolist(), strict=True)
        return Names([self._texts[text][start:end] for text, start, end in places], self.keys[phrases])

    def usage(self, slot: str) -> Lookup:
        """Return how much each phrase is said outside the slot, against how much as its value.

        One use of each kind is left out, so that a phrase in an example looks as it would in a new request.
        """
        outside = self.uses_outside(slot) - 1
        keys, values = self.keys[outside > 0], np.sort(keys_of(self._values.get(slot, [])))
        inside = np.searchsorted(values, keys, side="right") - np.searchsorted(values, keys)
        return make_lookup(Column(keys, np.log1p(outside[outside > 0] / np.maximum(inside, 1))))

    def _keep(self, uses: Bools) -> None:
        self._starts, self._ends = self._starts[uses], self._ends[uses]

    def _clear_of(self, slot: str | None) -> Bools:
        if slot not in self._spans:
            return np.ones(len(self._starts), bool)
        opened, closed = (np.bincount(side, minlength=len(self._tokens) + 1) for side in self._spans[slot].T)
        covered_before = np.concatenate([[0], np.cumsum(np.cumsum(opened - closed) > 0)])
        return covered_before[self._ends] == covered_before[self._starts]  # type: ignore[no-any-return]
