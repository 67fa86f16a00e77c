import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array, vstack

from purport.numeric.arrays import offsets_of
from purport.semantic import build_space, cluster_documents, count_words

COMMANDS = ["what is the time", "what is the day", "what time is the meeting", "cancel the meeting"]
WORDS = sorted({word for command in COMMANDS for word in command.split()})


def ids(text):
    return [WORDS.index(word) if word in WORDS else -1 for word in text.split()]


@pytest.fixture(scope="module")
def commands():
    offsets = offsets_of([len(ids(command)) for command in COMMANDS])
    return build_space(count_words(ids(" ".join(COMMANDS)), offsets, len(WORDS)))


def topical_counts(documents, seed=0):
    rng = np.random.default_rng(seed)
    topics = np.random.default_rng(0).dirichlet(np.full(300, 0.05), 8)
    return csr_array(np.array([rng.multinomial(80, topics[j % 8]) for j in range(documents)]))


def test_the_slides_four_commands(commands):
    weights = dict(zip(WORDS, commands.weights, strict=True))
    expected = {"the": 0, "what": 0.208, "is": 0.208, "time": 0.5, "meeting": 0.5, "day": 1, "cancel": 1}
    assert weights == pytest.approx(expected, abs=1e-3)
    assert commands.s == pytest.approx([0.3759, 0.2633, 0.1903, 0.0662], abs=1e-4)
    assert commands.cosines(ids("when is the meeting")) == pytest.approx(
        [0.147, 0.082, 0.756, 0.442], abs=1e-3
    )


def test_a_known_document_folds_onto_itself(commands):
    assert commands.fold(ids(COMMANDS[2])) == pytest.approx(commands.document_vectors()[2], abs=1e-6)


@pytest.mark.parametrize("text", ["", "the", "never seen"])
def test_text_that_says_nothing_is_close_to_nothing(commands, text):
    assert not commands.cosines(ids(text)).any()


@pytest.mark.parametrize(("counts", "rank"), [([[1, 2]], 1), ([[1, 1], [1, 1]], 0), ([[1, 0], [0, 0]], 1)])
def test_degenerate_matrices_give_finite_spaces(counts, rank):
    space = build_space(csr_array(np.array(counts)))
    assert len(space.s) == rank
    assert np.isfinite(space.cosines([0])).all()


def test_singular_values_match_a_full_decomposition():
    counts = topical_counts(400)
    space = build_space(counts, 30)
    exact = np.linalg.svd(counts.toarray() * space.weights / 80, compute_uv=False)
    assert space.s == pytest.approx(exact[:30], rel=5e-3)


def test_a_damped_space_takes_the_log_of_each_count():
    counts = topical_counts(40)
    space = build_space(counts, 8, damped=True)
    exact = np.linalg.svd(np.log2(1 + counts.toarray()) * space.weights / 80, compute_uv=False)
    assert space.s == pytest.approx(exact[:8], rel=1e-3)


def test_a_space_keeps_an_even_sample_of_each_words_documents():
    counts = topical_counts(600)
    uses, used = build_space(counts, 8).uses, counts.toarray() > 0
    for word, column in enumerate(used.T):
        sample = uses.of(word)
        assert column[sample].all() and len(set(sample)) == min(column.sum(), 128)
        assert column.sum() <= 128 or sample[-1] > 500
    rare = used.sum(axis=0) <= 128
    assert np.array_equal(uses.counts_in(np.arange(50))[rare], used[:50, rare].sum(axis=0))


@pytest.mark.parametrize("added", [50, 600])
def test_added_documents_land_where_a_full_decomposition_puts_them(added):
    old, new = topical_counts(200), topical_counts(added, seed=1)
    grown = build_space(old, 8).add_documents(new)
    left, s, right = np.linalg.svd(vstack([old, new]).toarray() * grown.weights / 80, full_matrices=False)
    assert grown.s == pytest.approx(s[:8], rel=1e-2)
    assert grown.document_vectors() @ grown.u.T == pytest.approx(left[:, :8] * s[:8] @ right[:8], abs=5e-3)


def test_importing_needs_no_scipy():
    code = "import sys, purport.semantic; sys.exit('scipy' in sys.modules or 'sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("distinct", [5, 600])
def test_large_matrices_decompose_even_when_their_rank_is_low(distinct):
    rng = np.random.default_rng(0)
    rows = rng.poisson(rng.gamma(0.05, 2, (distinct, 700)))[np.arange(600) % distinct]
    space = build_space(csr_array(rows), 20)
    exact = np.linalg.svd(rows * space.weights / rows.sum(axis=1, keepdims=True), compute_uv=False)
    assert space.s == pytest.approx(exact[: min(distinct, 20)], rel=5e-3)


def test_documents_cluster_by_topic():
    labels = cluster_documents(build_space(topical_counts(160), 8), 8).labels
    assert (labels.reshape(-1, 8) == labels[:8]).all() and len(set(labels)) == 8
