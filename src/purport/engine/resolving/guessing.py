"""The kernel that looks a region up in one catalog, by sound."""

import numpy as np

from ...catalog.sounds.alignment import END_WORD, FIRST_WORD, MAX_WORDS, NEVER, NEW, RAREST_NEW, ROW, SOUND
from ...catalog.sounds.ranker import Searchable, described_alikes
from ...numeric.arrays import Bytes, Doubles, Floats, Longs
from ...numeric.kernels import kernel, leaf
from ...text.hashing import Table
from .regions import REACH
from .words import NO_WORD_SLIP, NONWORD, NUMBER, SAID_FROM, SAID_TO, SAME_SOUND, SETTLED, STRANGE, has_any

_MOST_LETTERS = 200
_SHORT = 6  # letters
_NEGLIGIBLE, _CERTAIN = -4.0, 50.0  # log odds
# What it costs a name, in sounds per letter, to disagree with the first pass about a word.
_DROPPING, _DROPPING_STRANGE, _TAKING, _LEAVING_STRANGE = 0.2, 0.4, 0.08, 0.1


@kernel
def guess_entries(
    catalog: Searchable,
    frequencies: Table,
    ranker: Floats,
    words: Longs,
    said: Bytes,
    region: tuple[float, float],
    prior: float,
    closed: bool,
) -> Doubles:
    """Return the log odds, first word, end word and row of each entry that may lie at or around a region."""
    first, end = int(region[0]), int(region[1])
    low, high = _stretched(words, first, end, max(first - REACH, 0), min(end + REACH, len(words)), SETTLED, 0)
    start, stop = words[low, SAID_FROM], words[high - 1, SAID_TO] + 1
    if high - low > MAX_WORDS or stop - start > _MOST_LETTERS:
        return np.empty((0, 4))
    window, edges = words[low:high], np.empty((2, high - low + 1), np.float32)
    _price_edges(window, first - low, end - low, closed, edges)
    first, end = _stretched(words, first, end, low, high, STRANGE, 1)
    spans, features = described_alikes(
        catalog,
        frequencies,
        said[start:stop],
        words[first, SAID_FROM] - start,
        words[end - 1, SAID_TO] + 1 - start,
        edges,
    )
    guesses, count = np.empty((len(spans), 4)), 0
    for at in range(len(spans)):
        first, end, log_odds = spans[at, FIRST_WORD], spans[at, END_WORD], np.log(prior)
        for column in range(len(ranker)):
            log_odds += features[at, column] * ranker[column]
        guesses[count, 0], guesses[count, 3] = min(log_odds, _CERTAIN), spans[at, ROW]
        guesses[count, 1], guesses[count, 2] = low + first, low + end
        count += log_odds > _NEGLIGIBLE and _may_be(features[at], window[first:end], closed)
    return guesses[:count]


@leaf
def _stretched(
    words: Longs, first: int, end: int, low: int, high: int, column: int, value: int
) -> tuple[int, int]:
    """Stretch a run, within `low` and `high`, over the words that have this value in the column."""
    while first > low and words[first - 1, column] == value:
        first -= 1
    while end < high and words[end, column] == value:
        end += 1
    return first, end


@leaf
def _price_edges(window: Longs, first: int, end: int, closed: bool, edges: Floats) -> None:
    """Write what it costs a name to start at each word, and to end before it, against the cheapest choice."""
    size = len(window)
    for side in range(2):
        least = 0.0
        for _ in range(2):  # the first round finds the cheapest
            total = 0.0
            for left_out in range(size + 1):
                least = min(least, total)
                edges[side, size - left_out if side else left_out] = min(total - least, NEVER)
                if left_out < size:
                    at = size - 1 - left_out if side else left_out
                    total += _cost_outside(window[at], first <= at < end, closed)


@leaf
def _cost_outside(word: Longs, in_region: bool, closed: bool) -> float:
    """Return what a word costs outside the name, less what it costs inside."""
    if not in_region:
        rate = _LEAVING_STRANGE if word[STRANGE] else -_TAKING
    elif closed or word[NUMBER]:  # without its number, it is another name
        rate = NEVER
    else:
        rate = _DROPPING_STRANGE if word[STRANGE] else _DROPPING
    return rate * (word[SAID_TO] - word[SAID_FROM] + 1)  # type: ignore[no-any-return]


@leaf
def _may_be(features: Floats, words: Longs, closed: bool) -> bool:
    """A closed slot takes the same sounds, or a slip that makes no word. Tim's lamp is not Tom's.

    Nor is Tim Tom in an open slot: one short real word may as well be another name.
    """
    if features[SOUND] <= np.float32(SAME_SOUND):
        return True
    if not closed:
        return len(words) > 1 or words[0, SAID_TO] - words[0, SAID_FROM] > _SHORT or has_any(words, NONWORD)
    is_slip = features[SOUND] <= np.float32(NO_WORD_SLIP) and features[NEW] == features[RAREST_NEW] >= 1.5
    return is_slip and has_any(words, NONWORD)
