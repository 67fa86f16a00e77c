"""How likely some frames are to spell a text, wherever its words break and however it is cut into labels."""

import numpy as np

from ..numeric.arrays import Bytes, Doubles, Floats, Longs
from ..numeric.kernels import kernel


@kernel
def likelihoods(frames: Floats, letters: Bytes, starts: Longs, texts: Bytes) -> Doubles:
    """Return the natural log for each `terminated` text, by the CTC forward sum.

    Label n spells letters[starts[n]:starts[n + 1]]. Those that spell nothing count as the blank does.
    """
    odds, silent = np.empty(frames.shape), np.zeros(len(frames))
    for t in range(len(frames)):
        for label in range(frames.shape[1]):
            odds[t, label] = np.exp(np.float64(frames[t, label]))
            silent[t] += odds[t, label] * (starts[label] == starts[label + 1])
    found, count, first = np.empty(len(texts)), 0, 0
    for end in range(len(texts)):
        if texts[end] == 0:
            found[count] = _forward(odds, silent, _arcs(letters, starts, texts[first:end]), end - first)
            count, first = count + 1, end + 1
    return found[:count]


@kernel
def _arcs(letters: Bytes, starts: Longs, text: Bytes) -> Longs:
    """Return (start, end, label) wherever a label fits the text, in order of start."""
    arcs, count = np.empty((len(text) * (len(starts) - 1), 3), np.int64), 0
    for start in range(len(text)):
        for label in range(len(starts) - 1):
            at, end = starts[label], start
            while at < starts[label + 1] and end < len(text) and letters[at] == text[end]:
                at, end = at + 1, end + 1
            if end > start and at == starts[label + 1]:
                arcs[count, 0], arcs[count, 1], arcs[count, 2] = start, end, label
                count += 1
    return arcs[:count]


@kernel
def _forward(odds: Doubles, silent: Doubles, arcs: Longs, length: int) -> float:
    twins = np.empty(len(arcs), np.int64)  # the arc just before with the same label, which needs a blank
    for arc in range(len(arcs)):
        twins[arc] = -1
        for other in range(arc):
            if arcs[other, 1] == arcs[arc, 0] and arcs[other, 2] == arcs[arc, 2]:
                twins[arc] = other
    # The probability of being at each place in the text after a blank, in each arc, and at each place.
    resting, inside, reached = np.zeros(length + 1), np.zeros(len(arcs)), np.zeros(length + 1)
    reached[0], scale = 1, 0.0
    for t in range(len(odds)):
        for arc in range(len(arcs) - 1, -1, -1):
            entering = reached[arcs[arc, 0]]
            if twins[arc] >= 0:
                entering = max(entering - inside[twins[arc]], resting[arcs[arc, 0]])
            inside[arc] = (inside[arc] + entering) * odds[t, arcs[arc, 2]]
        for place in range(length + 1):
            reached[place] = resting[place] = reached[place] * silent[t]
        for arc in range(len(arcs)):
            reached[arcs[arc, 1]] += inside[arc]
        total = 1e-300
        for place in range(length + 1):
            total += reached[place]
        if total < 1e-30:
            scale += np.log(total)
            for place in range(length + 1):
                reached[place], resting[place] = reached[place] / total, resting[place] / total
            for arc in range(len(arcs)):
                inside[arc] /= total
    return scale + np.log(reached[length] + 1e-300)  # type: ignore[no-any-return]
