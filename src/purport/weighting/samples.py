"""The names that an entry classifier learns from: seeds, and things that people say which are not seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Longs
from ..data.records import Example
from ..text.hashing import number_keys
from ..text.tokens import START, STOP, tokens_of
from .bags import Lookup, make_lookup
from .names import keys_of, span_keys

NEGATIVES_PER_SEED = 10
_FEWEST_NEGATIVES = 200
_MOST_SEEDS = 10_000
_LONGEST_PHRASE = 4  # in tokens


class Names(NamedTuple):
    texts: list[str]
    keys: Longs

    def take(self, rows: Longs) -> "Names":
        return Names([self.texts[row] for row in rows.tolist()], self.keys[rows])

    def without(self, *others: Longs) -> "Names":
        return self.take(np.flatnonzero(~np.isin(self.keys, np.concatenate(others))))

    def draw(self, count: int, random: np.random.Generator) -> "Names":
        return self.take(random.permutation(len(self.keys))[:count])


def distinct(texts: Sequence[str]) -> Names:
    """Keep the first spelling of each name that has a word in it."""
    keys, rows = np.unique(keys_of(texts), return_index=True)
    return Names([texts[row] for row in rows[keys != 0].tolist()], keys[keys != 0])


class Samples(NamedTuple):
    names: Names
    is_seed: Bools


def label(seeds: Names, negatives: Sequence[Names]) -> Samples:
    parts = [seeds, *negatives]
    keys = np.concatenate([part.keys for part in parts])
    rows = np.sort(np.unique(keys, return_index=True)[1])
    names = Names([text for part in parts for text in part.texts], keys).take(rows)
    return Samples(names, rows < len(seeds.keys))


def negatives_for(seeds: Names) -> int:
    return max(NEGATIVES_PER_SEED * len(seeds.keys), _FEWEST_NEGATIVES)


class Phrases:
    """Every short run of words in the examples, and every slot value, with how often each is said."""

    def __init__(self, examples: Sequence[Example], negatives: Sequence[str]) -> None:
        self._texts = [example.text for example in examples] + list(negatives)
        self._values: dict[str, list[str]] = {}
        first, rows, _ = tokens_of(self._texts)
        owners = np.repeat(np.arange(len(self._texts)), np.diff(first))
        fillers = []  # a template's were drawn from the catalog, and tell nothing about it
        for number, example in enumerate(examples):
            for span in example.slots:
                if example.origin.endswith(" (template)"):
                    fillers.append(((number << 32) + span.start, (number << 32) + span.end))
                else:
                    self._values.setdefault(span.slot, []).append(example.text[span.start : span.end])
        bounds = np.searchsorted((owners << 32) + rows[:, START], np.array(fillers, np.int64).reshape(-1, 2))
        opened, closed = (np.bincount(side, minlength=len(rows) + 1) for side in bounds.T)
        filled_before = np.concatenate([[0], np.cumsum(np.cumsum(opened - closed) > 0)])

        starts = np.repeat(np.arange(len(rows)), _LONGEST_PHRASE)
        ends = starts + np.tile(np.arange(1, _LONGEST_PHRASE + 1), len(rows))
        usable = ends <= first[owners[starts] + 1]
        usable[usable] = filled_before[ends[usable]] == filled_before[starts[usable]]
        starts, ends = starts[usable], ends[usable]
        numbers, self.keys = number_keys(span_keys(rows, starts, ends))
        self._counts = np.bincount(numbers, minlength=len(self.keys))
        self._places = np.empty((len(self.keys), 3), np.int64)
        self._places[numbers] = np.column_stack([owners[starts], rows[starts, START], rows[ends - 1, STOP]])

    def seeds(self, slot: str, random: np.random.Generator) -> Names:
        return distinct(self._values.get(slot, [])).draw(_MOST_SEEDS, random)

    def other_values(self, slot: str) -> Names:
        return distinct([text for other, texts in self._values.items() if other != slot for text in texts])

    def draw(self, allowed: Bools, count: int, random: np.random.Generator) -> Names:
        rows = random.permutation(np.flatnonzero(allowed))[:count]
        texts = [self._texts[text][start:end] for text, start, end in self._places[rows].tolist()]
        return Names(texts, self.keys[rows])

    def usage(self, slot: str) -> Lookup:
        """Return how much each phrase is said outside the slot, against how much inside.

        One use of each kind is left out, so that a phrase in an example looks as it would in a new request.
        """
        values = np.sort(keys_of(self._values.get(slot, [])))
        repeated = self._counts > 1
        keys = self.keys[repeated]
        inside = np.searchsorted(values, keys, side="right") - np.searchsorted(values, keys)
        outside = self._counts[repeated] - inside
        usage = np.log1p(np.maximum(outside - 1, 0) / np.maximum(inside, 1))
        return make_lookup(keys[usage > 0], usage[usage > 0])
