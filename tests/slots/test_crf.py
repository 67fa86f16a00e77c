import random
from itertools import pairwise, product

import numpy as np
import pycrfsuite
import pytest

from purport.numeric.kernels import kernel
from purport.numeric.lanes import padded
from purport.numeric.linear import compact, lay_out
from purport.slots import crf, training
from purport.slots.learning import Learner, Sequences, learn


@kernel
def _run(lattice, weights, transitions, features, tags, path, spans):
    length = len(features)
    crf.set_transitions(lattice, transitions, tags)
    for token in range(length):
        crf.set_emissions(lattice, token, weights, features[token], tags)
    crf.run_forward(lattice, length, len(tags))
    crf.run_backward(lattice, length, len(tags))
    for start in range(length):
        for end in range(start + 1, length + 1):
            spans[start, end] = crf.span_probability(lattice, length, start, end, 1)
    return crf.best_path(lattice, length, len(tags), path)


def run(dense, transitions, features, tags):
    """Return the best path, its log probability, the marginals, and the first slot's span probabilities."""
    weights, order = compact(*np.nonzero(dense), dense[dense != 0], len(dense), padded(dense.shape[1]))
    features = np.argsort(order)[features]
    length, tags = len(features), np.array(tags, np.int32)
    lattice = crf.make_lattice(length, len(tags), weights.width, 3)
    path, spans = np.zeros(length, np.int64), np.zeros((length, length + 1))
    score = _run(lattice, weights, np.float32(transitions), np.array(features, np.int32), tags, path, spans)
    return tags[path].tolist(), score, (lattice.forward * lattice.backward)[:, : len(tags)], spans


def path_probabilities(dense, transitions, features, tags):
    emissions = dense.astype(float)[features].sum(axis=1)
    odds = {
        path: np.exp(emissions[range(len(path)), path].sum())
        * np.prod([transitions[step] for step in pairwise((-1, *path))])
        for path in product(tags, repeat=len(features))
    }
    total = sum(odds.values())
    return {path: value / total for path, value in odds.items()}


def random_model(rng, length, allowed):
    dense = (rng.normal(size=(12, 37)) * (rng.random((12, 37)) < rng.choice([0.05, 0.9], (12, 1)))).astype(
        "f"
    )
    transitions = np.exp(rng.normal(size=(38, 37)))
    for inside in range(2, 37, 2):
        transitions[[row for row in range(38) if row not in (inside - 1, inside)], inside] = 0
    return dense, transitions, rng.integers(0, 12, (length, 3)), allowed


@pytest.mark.parametrize(("length", "tags"), [(1, [0, 1, 2]), (5, [0, 3, 4, 31, 32]), (3, range(19))])
def test_decoding_agrees_with_trying_every_path(length, tags):
    model = random_model(np.random.default_rng(length), length, [*tags])
    paths = path_probabilities(*model)
    best, score, marginals, spans = run(*model)
    assert tuple(best) == max(paths, key=paths.get)
    assert score == pytest.approx(np.log(max(paths.values())), abs=1e-4)
    for token, (place, tag) in product(range(length), enumerate(tags)):
        assert marginals[token, place] == pytest.approx(
            sum(p for y, p in paths.items() if y[token] == tag), abs=1e-5
        )
    for start in range(length):
        for end in range(start + 1, length + 1):
            span = (tags[1], *[tags[2]] * (end - start - 1))
            exact = sum(
                p for y, p in paths.items() if y[start:end] == span and y[end : end + 1] != (tags[2],)
            )
            assert spans[start, end] == pytest.approx(exact, abs=1e-5)


def test_a_learning_step_follows_the_gradient():
    tags, gold = [0, 3, 4, 31, 32], [1, 2, 0, 3]
    dense, transitions, _, _ = random_model(np.random.default_rng(5), 4, tags)
    features = np.arange(12).reshape(4, 3)
    weights = lay_out(np.zeros(0, int), np.zeros(0, int), np.ones(12, bool), 48)[0]
    weights.values.reshape(12, 48)[:, :37] = dense
    # With huge summed squares, AdaGrad is plain gradient descent at rate / 1000.
    steps, none = np.float32(transitions), np.zeros((37, 0), "f")
    learner = Learner(
        weights,
        np.full(576, 1e6, "f"),
        steps,
        np.full_like(steps, 1e6),
        none,
        np.ones(37, "f"),
        0.0,
        1e3,
        0.0,
        0.0,
    )
    lists = np.array([0, 5]), np.int32(tags)
    sequences = Sequences(
        np.array([0, 4]),
        np.arange(0, 13, 3),
        np.int32(features.ravel()),
        np.int32(gold),
        np.array([0]),
        *lists,
        none[:4],
    )
    learn(learner, sequences, np.array([0]), np.ones(2, "f"))

    expected, expected_steps = np.zeros_like(dense), np.zeros_like(transitions)
    truth = tuple(tags[place] for place in gold)
    for path, probability in path_probabilities(dense, transitions, features, tags).items():
        for token, step in enumerate(pairwise((-1, *path))):
            expected[features[token], path[token]] += (path == truth) - probability
            expected_steps[step] += (path == truth) - probability
    assert weights.values.reshape(12, 48)[:, :37] - dense == pytest.approx(expected, abs=0.004)
    assert steps == pytest.approx(transitions * np.exp(expected_steps), rel=0.02)


def test_decoding_agrees_with_crfsuite_on_its_own_weights(tmp_path):
    rng = random.Random(0)
    rows = [
        [[rng.randrange(10), 10 + rng.randrange(10)] for _ in range(rng.randint(1, 8))] for _ in range(200)
    ]
    trainer = pycrfsuite.Trainer(params={"c2": 0.5}, verbose=False)
    for row in rows[:150]:
        trainer.append(
            [[*map(str, token)] for token in row], [str((a + rng.randrange(2)) % 5) for a, _ in row]
        )
    trainer.train(str(tmp_path / "crf"))
    peer = pycrfsuite.Tagger()
    peer.open(str(tmp_path / "crf"))
    dense, transitions, info = np.zeros((20, 5), "f"), np.ones((6, 5)), peer.info()
    for (feature, tag), weight in info.state_features.items():
        dense[int(feature), int(tag)] = weight
    for (source, target), weight in info.transitions.items():
        transitions[int(source), int(target)] = np.exp(weight)
    for row in rows[150:]:
        best, _, marginals, _ = run(dense, transitions, row, range(5))
        assert [*map(str, best)] == peer.tag([[*map(str, token)] for token in row])
        theirs = [[peer.marginal(str(tag), token) for tag in range(5)] for token in range(len(row))]
        assert marginals == pytest.approx(np.array(theirs), abs=1e-4)


def test_only_the_commonest_features_get_full_rows_once_those_would_be_too_many(monkeypatch):
    features = np.repeat(np.arange(4, dtype=np.int32), [30, 50, 5, 40])
    starts, tags = np.arange(len(features) + 1), np.ones(len(features), np.int32)
    assert training._seen_cells(starts, features, tags, np.ones(4, bool), 16)[0].dense == 3
    monkeypatch.setattr(training, "MOST_DENSE_CELLS", 2 * 16)
    weights, numbers = training._seen_cells(starts, features, tags, np.ones(4, bool), 16)
    assert (weights.dense, numbers.tolist(), weights.columns.tolist()) == (2, [2, 0, 3, 1], [0, 1, 2] * 2)
