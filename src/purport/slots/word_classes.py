"""Classes words by the catalogs that they are typical of, which tells of the names that no catalog lists.

Training gives each token the features of its word's class. The finished tagger has their weights in the
word's own row, so parsing looks up nothing more.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..catalog.entries import Entries
from ..numeric.arrays import Bools, Doubles, Floats, Ints, Longs
from ..text.hashing import find_all, make_table, number_keys
from ..text.language import Language
from ..text.tokens import WORD, tokenize
from .features import TokenFeatures, word_keys

_FEWEST_ENTRIES = 2_000  # a shorter list says little of words
_FEWEST_USES = 1.0  # by the entries' weights, so a word needs two entries or more
_MOST_WORDS = 100_000
_UNLISTED = 20  # ten times the Zipf frequency that a word too rare to be listed is taken to have
_STEPS = 1, 3, 10, 30  # how many times as frequent a word is in a catalog as in the language
_TYPICAL = 2  # likewise, from which it matters where in a name the word stands
_MOSTLY = 0.6
_BATCH = 10_000
_MOST_PARTS = 50  # batches, which are then added up to bound memory
_WORDS_AT_ONCE = 1_000
_KEY_STEP = 0x1E3779B97F4A7C15


class Cells(NamedTuple):
    """Weights, in order of row."""

    rows: Ints
    columns: Ints
    values: Floats


class WordClasses(NamedTuple):
    words: Longs
    classes: Ints  # by word
    features: Bools  # a row per class

    def keys(self) -> Longs:
        """Return a key for each column of `features`."""
        return np.arange(1, self.features.shape[1] + 1) * _KEY_STEP

    def added_to(self, found: TokenFeatures, words: Longs) -> TokenFeatures:
        """Give each token, which has one of `words`, the features of its class."""
        classes = find_all(make_table(self.words, self.classes), words)
        classed = np.flatnonzero(classes >= 0)
        at, columns = np.nonzero(self.features[classes[classed]])
        ends = classed[at] + 1
        starts = found.starts + np.cumsum(np.bincount(ends, minlength=len(found.starts)))
        return TokenFeatures(starts, np.insert(found.keys, found.starts[ends], self.keys()[columns]))

    def folded_into(self, keys: Longs, cells: Cells) -> tuple[Longs, Longs, Cells]:
        """Take weights with a row per key. Return more keys, the row of each, and the rows with the classes.

        The words of a class that have no row of their own share one.
        """
        table, own_keys, count = make_table(keys), word_keys(self.words), len(keys)
        own, sources = find_all(table, own_keys), find_all(table, self.keys())
        by_class = self.features[:, sources >= 0] @ _rows_of(cells, sources[sources >= 0], count).astype(
            float
        )
        by_word = _rows_of(cells, own[own >= 0], count)
        for at in range(0, len(by_word), _WORDS_AT_ONCE):
            by_word[at : at + _WORDS_AT_ONCE] += by_class[self.classes[own >= 0][at : at + _WORDS_AT_ONCE]]
        others = ~np.isin(cells.rows, own)
        parts = (
            [part[others] for part in cells],
            _cells_in(by_word, own[own >= 0]),
            _cells_in(by_class.astype(np.float32), np.arange(count, count + len(by_class), dtype=np.int32)),
        )
        merged = [*map(np.concatenate, zip(*parts, strict=True))]
        del parts, by_word
        order = np.argsort(merged[0], kind="stable")
        rows = np.concatenate([np.arange(count), count + self.classes[own < 0]])
        return np.concatenate([keys, own_keys[own < 0]]), rows, Cells._make(part[order] for part in merged)


def _rows_of(cells: Cells, rows: Ints, count: int) -> Floats:
    """Return some of the `count` rows in full."""
    places = np.full(count, -1, np.int32)
    places[rows] = np.arange(len(rows))
    wanted = places[cells.rows] >= 0
    full = np.zeros((len(rows), cells.columns.max(initial=0) + 1), np.float32)
    full[places[cells.rows[wanted]], cells.columns[wanted]] = cells.values[wanted]
    return full


def _cells_in(full: Floats, rows: Ints) -> Cells:
    places, columns = np.nonzero(full)
    return Cells(rows[places], columns.astype(np.int32), full[places, columns])


class _Uses(NamedTuple):
    """Some words, and how much a catalog uses each: in all, first in a name, and last."""

    words: Longs
    amounts: Doubles


def classify_words(catalogs: Iterable[Entries], language: Language) -> WordClasses | None:
    """Return the classes of the words that are typical of some large catalog, if there is one."""
    uses = [_count_uses(entries, language) for entries in catalogs if len(entries) >= _FEWEST_ENTRIES]
    if not uses:
        return None
    pooled = _summed(uses)
    order = np.argsort(-pooled.amounts[0], kind="stable")[:_MOST_WORDS]
    words = pooled.words[order]
    in_language = 10 ** (find_all(language.frequencies, words).clip(_UNLISTED) / 10 - 9)
    ratios, places = np.zeros((len(words), len(uses))), np.zeros((len(words), len(uses)), np.int64)
    for number, (own, amounts) in enumerate(uses):
        rows = find_all(make_table(own), words)
        used = np.append(amounts[0], 0)[rows] > _FEWEST_USES
        total, first, last = amounts[:, rows[used]]
        ratios[used, number] = total / amounts[0].sum() / in_language[used]
        places[used, number] = 2 * (first > _MOSTLY * total) + (last > _MOSTLY * total)

    typical = ratios.max(axis=1) > _STEPS[0]
    if not typical.any():
        return None
    words, ratios, places = words[typical], ratios[typical], places[typical]
    home = np.arange(len(uses)) == ratios.argmax(axis=1)[:, None]
    placed = home & (ratios > _TYPICAL)
    features = np.hstack([*(ratios > s for s in _STEPS), home, *(placed & (places == p) for p in range(4))])
    _, firsts, classes = np.unique(np.packbits(features, 1), return_index=True, return_inverse=True, axis=0)
    return WordClasses(words, classes.ravel().astype(np.int32), features[firsts])


def _count_uses(entries: Entries, language: Language) -> _Uses:
    parts, (data, starts) = [], entries.names
    for low in range(0, len(entries), _BATCH):
        weights = entries.weights[low : low + _BATCH]
        first, rows, _ = tokenize(data[starts[low] : starts[low + len(weights)]], language.characters)
        opens = np.zeros(len(rows) + 1, np.bool_)
        opens[first] = True
        each = np.repeat(weights, np.diff(first)).astype(np.float64)
        parts.append(_summed([_Uses(rows[:, WORD], np.array([each, each * opens[:-1], each * opens[1:]]))]))
        if len(parts) == _MOST_PARTS:
            parts = [_summed(parts)]
    return _summed(parts)


def _summed(parts: list[_Uses]) -> _Uses:
    numbers, words = number_keys(np.concatenate([part.words for part in parts]))
    amounts = np.hstack([part.amounts for part in parts])
    return _Uses(words, np.array([np.bincount(numbers, row, len(words)) for row in amounts]))
