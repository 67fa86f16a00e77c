"""Describes how a word has occurred so far in a document: how often, how lately, and after which words."""

import numpy as np

from ..numeric.arrays import Floats, Ints, Longs
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import load, multiply, total_of
from .history import WINDOW

ROLE, ROLE_WIDTH = 3, 16  # where a word's syntactic role starts among its traits, and its size
TRAITS = ROLE + ROLE_WIDTH
_BROAD = 5  # dimensions of a role that are features themselves
# The features before SEEN and from _LAST_ROLE on describe the place, and those between describe the word.
SEEN, FIT, _LIKE_CONTEXT, _OWN_ROLE, _LAST_ROLE, FEATURES = 9, 27, 28, 29, 34, 39
_DECAY = (np.array([0.9, 0.98, 0.996]) ** np.arange(WINDOW + 1)[:, None]).clip(1e-12).astype(np.float32)
_LONGEST = 8  # words of context that are compared
_LOOK_BACK = 48  # occurrences of the context that are visited


@leaf
def _root(value: float) -> float:
    """Squeeze a count much as a logarithm would, at a fraction of the cost."""
    return np.sqrt(np.sqrt(np.float32(value)))  # type: ignore[no-any-return]


@leaf
def _like_context(traits: Floats, said: Ints, earlier: Ints, place: int, last: int) -> float:
    """Return how like the `last` word, in its role, a word was that came before one of three latest uses."""
    role, best = load(traits, last * TRAITS + ROLE), np.float32(-1)
    for _ in range(3):
        if place > 0:
            best = max(best, total_of(multiply(role, load(traits, said[place - 1] * TRAITS + ROLE))))
            place = earlier[place]
    return best  # type: ignore[return-value]


@kernel
def describe(
    stream: Ints,
    depths: Longs,
    candidates: Ints,
    logprobs: Floats,
    fit: Floats,
    doubts: Floats,
    traits: Floats,
) -> tuple[Floats, Ints, Floats]:
    """Describe candidates[i] as the next word at place i of a `Piece` with this stream and these depths.

    `logprobs` and `fit` are the candidates' other scores, `doubts` the n-gram's back-off weights at each
    place, and `traits` what the corpus says of each word. Returns rows of features; each candidate's row,
    where row i serves all that have not occurred by place i; and each row's share of the words so far and
    of those that followed the last word.
    """
    places, width = candidates.shape
    first = len(stream) - places
    features = np.empty((places * (width + 1), FEATURES), np.float32)
    shares = np.zeros((len(features), 2), np.float32)
    rows = np.empty((places, width), np.int32)
    latest = np.zeros(len(traits), np.int32)  # for each word, its latest place plus one
    said = np.empty(len(stream), np.int32)  # the words up to place t
    earlier = np.empty(len(stream), np.int32)  # for each place, the same word's place before, or -1
    counts = np.empty((len(stream), 4), np.float32)  # for each place, its word's count, and three faded ones
    # At a word's latest place: its count after the last 1, 2, 3 words, the longest such context, a faded
    # count after the last word, and its count two places after the word before last.
    after = np.zeros((len(stream), 6), np.float32)
    touched = np.empty(2 * _LOOK_BACK, np.int32)
    row_of = np.zeros(len(stream), np.int32)  # at a word's latest place: its latest row
    size, t = places, -1
    for i in range(-first, places):
        while i >= 0 and t >= first + depths[i]:  # take back the words of another hypothesis
            latest[said[t]] = earlier[t] + 1
            t -= 1
        t += 1
        said[t] = stream[first + i]
        before = earlier[t] = latest[said[t]] - 1
        latest[said[t]] = t + 1
        counts[t, 0] = 1 + counts[before, 0] if before >= 0 else 1
        for rate in range(3):
            counts[t, rate + 1] = 1
            if before >= 0:
                counts[t, rate + 1] += counts[before, rate + 1] * _DECAY[min(t - before, WINDOW), rate]
        if i < 0:
            continue

        pairs = triples = longer = longest = marked = 0
        while before >= 0 and pairs < _LOOK_BACK:
            same = 1
            while same < _LONGEST and same <= before and said[before - same] == said[t - same]:
                same += 1
            place = touched[marked] = latest[said[before + 1]] - 1
            after[place, 0] += 1
            after[place, 1] += same > 1
            after[place, 2] += same > 2
            after[place, 3] = max(after[place, 3], same)
            after[place, 4] += _DECAY[min(t - before, WINDOW), 1]
            pairs, triples, longer = pairs + 1, triples + (same > 1), longer + (same > 2)
            longest, marked, before = max(longest, same), marked + 1, earlier[before]
        before = earlier[t - 1] if t else -1
        while before >= 0 and marked < pairs + _LOOK_BACK // 4:
            place = touched[marked] = latest[said[before + 2]] - 1
            after[place, 5] += 1
            marked, before = marked + 1, earlier[before]

        features[i, 0] = _root(min(t, WINDOW)) * 0.5 - 2
        features[i, 1] = _root(pairs)
        features[i, 2] = _root(triples)
        features[i, 3] = _root(longer)
        features[i, 4] = longest * 0.25
        features[i, 5] = traits[said[t], 0]
        features[i, 6] = traits[said[t], 2]
        features[i, 7] = doubts[i, 0]
        features[i, 8] = doubts[i, 1]
        for j in range(SEEN, _LAST_ROLE):
            features[i, j] = 0
        for j in range(_BROAD):
            features[i, _LAST_ROLE + j] = traits[said[t], ROLE + j] * 2
        first_row = size
        for k in range(width):
            word = candidates[i, k]
            place = latest[word] - 1
            if place < 0 or row_of[place] >= first_row:  # it has not occurred, or is a candidate twice
                rows[i, k] = i if place < 0 else row_of[place]
                continue
            rows[i, k] = row_of[place] = size
            for j in range(SEEN):
                features[size, j] = features[i, j]
            for j in range(_BROAD):
                features[size, _OWN_ROLE + j] = traits[word, ROLE + j] * 2
                features[size, _LAST_ROLE + j] = features[i, _LAST_ROLE + j]
            features[size, _LIKE_CONTEXT] = _like_context(traits, said, earlier, place, said[t]) * 2
            shares[size, 0] = counts[place, 0] / (t + 1)
            shares[size, 1] = after[place, 0] / max(pairs, 1)
            features[size, SEEN] = 1
            features[size, 10] = _root(counts[place, 0]) * 2 - 2
            features[size, 11] = _root(shares[size, 0]) * 8 - 2
            features[size, 12] = 2 / (1 + t - place)
            for j in range(3):
                features[size, 13 + j] = _root(counts[place, j + 1] * _DECAY[min(t - place, WINDOW), j])
                features[size, 16 + j] = traits[word, j]
                features[size, 19 + j] = _root(after[place, j])
            features[size, 22] = after[place, 3] * 0.25
            features[size, 23] = _root(after[place, 4])
            features[size, 24] = _root(after[place, 5])
            features[size, 25] = shares[size, 1] * 2
            features[size, 26] = max(logprobs[i, k], -20) * 0.33 + 2
            features[size, FIT] = fit[i, k]
            size += 1
        for mark in range(marked):
            for j in range(6):
                after[touched[mark], j] = 0
    return features[:size], rows, shares[:size]


@kernel
def draw_repeats(stream: Ints, first: int, chances: Floats, anywhere: int) -> tuple[Ints, Floats]:
    """Draw words for each place, in step with the two shares that `describe` returns.

    The first `anywhere` columns are drawn from all the words so far, the rest from those that followed the
    last word. Also returns, for each place, 1 where there were any such, else 0.
    """
    drawn = np.zeros(chances.shape, np.int32)
    followed = np.zeros(len(chances), np.float32)
    latest = np.zeros(stream.max() + 1, np.int32)
    earlier, counts = np.empty(len(stream), np.int32), np.empty(len(stream), np.int32)
    for t in range(len(stream)):
        earlier[t] = latest[stream[t]] - 1
        counts[t] = min(counts[earlier[t]] + 1, _LOOK_BACK) if earlier[t] >= 0 else 0
        latest[stream[t]] = t + 1
        if t < first:
            continue
        followed[t - first] = counts[t] > 0
        for k in range(chances.shape[1]):
            chance = float(chances[t - first, k])
            if k < anywhere:
                drawn[t - first, k] = stream[int(chance * (t + 1))]
            elif counts[t]:
                before = earlier[t]
                for _ in range(int(chance * counts[t])):
                    before = earlier[before]
                drawn[t - first, k] = stream[before + 1]
    return drawn, followed
