import numpy as np
import pytest

from purport.deciding.evidence import AGAINST, SIGNS, Sign
from purport.deciding.scorer import DIRECT, EVERY_DOUBT, HEADS, HIDDEN, built_in, log_odds, rescaled
from purport.numeric.choices import Choices, fit_choices
from purport.numeric.kernels import kernel


@kernel
def heads_of(scorer, signs):
    heads = np.empty(HEADS, np.float32)
    log_odds(scorer, signs, np.empty(2 * DIRECT, np.float32), heads, EVERY_DOUBT)
    return heads


def evidence(count):
    rng = np.random.default_rng(0)
    return (rng.random((count, SIGNS)) * (rng.random((count, SIGNS)) < 0.4)).astype(np.float32)


@pytest.mark.parametrize("encoded", [False, True])
def test_the_kernel_computes_the_network(encoded):
    scorer = built_in(encoded=encoded)
    for signs in evidence(20):
        sums = signs @ scorer.weights[:-1] + scorer.weights[-1]
        hidden = sums[:DIRECT].reshape(HEADS, HIDDEN)
        expected = (hidden / (1 + abs(hidden)) * scorer.outputs).sum(axis=1) + sums[DIRECT : DIRECT + HEADS]
        assert heads_of(scorer, signs) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("encoded", [False, True])
def test_no_doubt_ever_raises_the_confidence(encoded):
    scorer = built_in(encoded=encoded)
    for signs in evidence(10):
        for sign in AGAINST:
            more = signs.copy()
            more[sign] += 0.5
            assert (heads_of(scorer, more) <= heads_of(scorer, signs) + 1e-4).all(), sign


def test_only_the_encoders_scorer_looks_at_its_vectors():
    signs = evidence(1)[0]
    signs[[Sign.ENCODED_CENTRE, Sign.ENCODED_NEAREST]] = 0
    more = signs.copy()
    more[[Sign.ENCODED_CENTRE, Sign.ENCODED_NEAREST]] = 1
    gains = [
        (heads_of(scorer, more) - heads_of(scorer, signs))[0]
        for scorer in (built_in(encoded=e) for e in (False, True))
    ]
    assert gains[1] > gains[0] + 1


def test_rescaling_moves_one_head():
    scorer, signs = built_in(encoded=False), evidence(1)[0]
    expected = heads_of(scorer, signs) * [1, 1, 0.5, 1] + [0, 0, 2, 0]
    assert heads_of(rescaled(scorer, 2, 0.5, 2), signs) == pytest.approx(expected, abs=1e-3)


def test_the_logistic_fitter_finds_what_scikit_learn_does():
    from sklearn.linear_model import LogisticRegression

    rng = np.random.default_rng(0)
    rows, weights = rng.normal(size=(500, 3)), rng.random(500)
    right = rng.random(500) < 1 / (1 + np.exp(-rows @ [1, -2, 0.5]))
    peer = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8).fit(rows, right, weights)
    ours = fit_choices(Choices.yes_or_no(rows, right, weights), [0, 0, 0], 2, or_none=True)
    assert ours == pytest.approx(peer.coef_[0], abs=1e-3)
