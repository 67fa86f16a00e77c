from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest

from purport.ctc.likelihood import likelihoods
from purport.ctc.spellings import sort_spellings, terminated
from purport.numeric.arrays import frozen, offsets_of


def scores(frames, labels, texts):
    letters, starts = np.frombuffer("".join(labels).encode(), np.uint8), offsets_of([*map(len, labels)])
    return likelihoods(frozen(frames.astype(np.float32)), letters, frozen(starts), terminated(texts))


@pytest.mark.parametrize("labels", [["", "a", "b", ""], ["a", "aa", "", "ab", "b"], ["", "a", "a"]])
def test_likelihoods_agree_with_trying_every_path(labels):
    frames, chances = np.log(np.random.default_rng(0).dirichlet(np.ones(len(labels)), 5)), defaultdict(float)
    for path in product(range(len(labels)), repeat=len(frames)):
        chances["".join(labels[label] for label, _ in groupby(path))] += np.exp(frames[range(5), path].sum())
    assert np.exp(scores(frames, labels, [*chances, "c"])) == pytest.approx([*chances.values(), 0], rel=1e-4)


def test_a_long_recording_does_not_underflow():
    frames = np.log(np.tile([0.1, 0.9], (2000, 1)))
    assert scores(frames, ["", "a"], [""]) == pytest.approx(2000 * np.log(0.1))


@pytest.mark.parametrize("seed", range(3))
def test_spellings_are_sorted_within_their_runs(seed):
    rng = np.random.default_rng(seed)
    texts = ["".join(rng.choice([*"abé"], rng.integers(5))) for _ in range(300)]
    weights = rng.random(300)
    found = sort_spellings(terminated(texts), weights, [100, 0, 1, 199])
    expected = [*sorted(texts[:100]), texts[100], *sorted(texts[101:])]
    assert found.letters.tobytes().decode().split("\0")[:-1] == [texts[at] for at in found.items] == expected
    assert sorted(found.items) == [*range(300)]
    assert np.diff(found.masses) == pytest.approx(weights[found.items])
