import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.special import log_softmax

import purport.lm
from purport.errors import DataError, ModelError, RequestError
from purport.lm import noise
from purport.lm.candidates import score_candidates
from purport.lm.history import WINDOW, Piece
from purport.lm.kneser_ney import estimate
from purport.lm.ngrams import distributions, match
from purport.lm.semantics import Semantics
from purport.lm.syntax import induce_roles
from purport.lm.text import learn_vocabulary
from purport.lm.totals import add_ngrams
from purport.numeric.arrays import frozen

KINDS = ["auto", "cache", "plain", "word", "document", "joint"]


def word_by_word(lm, words):
    history, scores = lm.start(), []
    for word in words:
        logprobs = lm.next_logprobs(history)
        assert np.exp(logprobs).sum() == pytest.approx(1, abs=1e-5)
        scores.append(logprobs[lm.vocabulary.index(word if word in lm.vocabulary else "<unk>")])
        history = lm.advance(history, [word])
    return np.array(scores, np.float64), history


def every_word(lm, places):
    return np.tile(np.arange(len(lm.vocabulary), dtype=np.int32), (places, 1))


@pytest.mark.parametrize("kind", KINDS)
def test_the_whole_vocabulary_scores_as_each_word_does_in_tuning(trained, kind):
    lm = trained(kind)
    part, weights = lm.semantics.part, lm.semantics.weights - np.float32(0.1)  # so that none is zero
    said = lm.lexicon.encode(["the boat is near the boat", "look at that stranger", "we saw a mast"])[1:]
    piece = Piece.running(part.fading, lm.ngrams, lm.start(), said)
    logprobs = distributions(lm.ngrams, piece.nodes)
    tilts = part.terms(lm.ngrams, piece, every_word(lm, len(logprobs)), logprobs) @ weights
    assert Semantics(part, frozen(weights)).distributions(lm.ngrams, piece) == pytest.approx(
        log_softmax(logprobs + tilts, axis=1), abs=1e-4
    )


@pytest.mark.parametrize("shift", [0, -230, 230])
def test_totals_are_exact_however_large_the_scores(trained, shift):
    lm = trained("off")
    nodes = match(lm.ngrams, lm.lexicon.encode(["the boat we look stranger at that"]))[1]
    scores = (
        np.random.default_rng(0).normal(shift, 9, (nodes.shape[1], len(lm.vocabulary))).astype(np.float32)
    )
    expected = log_softmax(scores + 0.9 * distributions(lm.ngrams, nodes).astype(np.float64), axis=1)
    totals = add_ngrams(scores, lm.ngrams, nodes, 0.9)
    assert scores - totals[:, None] == pytest.approx(expected, abs=1e-4 if shift else 2e-5)


@pytest.mark.parametrize("kind", ["auto", "joint"])
def test_sentences_score_together_as_they_do_alone(trained, kind):
    lm, rng = trained(kind), np.random.default_rng(0)
    texts = [
        " ".join(rng.choice(["a", "boat", "goat", "stranger"], n))
        for n in [0, 0, *rng.integers(60, size=9), 300, 0]
    ]
    alone = [word_by_word(lm, [*text.split(), "</s>"])[0].sum() for text in texts]
    assert lm.score_many(texts) == pytest.approx(alone, rel=1e-4)
    assert len(lm.score_many([])) == 0


def test_words_that_stand_in_the_same_places_have_like_roles(corpora, topics):
    lexicon, text = learn_vocabulary([corpora / "train.txt"], 100, False)
    roles = induce_roles(text.ids, len(lexicon.words), 4)
    nouns = roles[lexicon.ids(word for words in topics.values() for word in words)]
    others = roles[lexicon.ids(["the", "is", "look", "saw", "today"])]
    assert (nouns @ nouns.T).min() > (nouns @ others.T).max()


def test_a_word_of_two_topics_has_two_senses_and_the_text_picks_one(corpora, write, topics):
    text = (corpora / "train.txt").read_text().replace("deck", "bow").replace("violin", "bow")
    explorer = purport.lm.Explorer(purport.lm.train(write(text), semantic="plain"), top=5)
    assert sum(sense.share for sense in explorer.senses("bow")) == pytest.approx(1, abs=0.011)
    for said, topic in (("A bow and an anchor.", "sea"), ("The bow in the choir.", "music")):
        meant, other = explorer.senses("bow", said)
        assert set(meant.words) < set(topics[topic]) and not set(other.words) & set(topics[topic])
    assert [len(explorer.senses(word)) for word in topics["farm"]] == [1] * 8


@pytest.mark.parametrize("kind", ["off", *KINDS])
def test_batches_score_as_a_reader_who_cannot_see_ahead(trained, corpora, write, kind):
    lm = trained(kind)
    lines = [*filter(None, (corpora / "test.txt").read_text().splitlines()), "a stranger"]
    lines *= 2 if kind == "auto" else 1
    words = " </s> ".join([*lines, ""]).split()
    scores, history = word_by_word(lm, words)
    assert lm.perplexity(write("\n".join(lines))).perplexity == pytest.approx(
        np.exp(-scores.mean()), rel=1e-5
    )
    assert lm.score_many(lines[:1] * 2) == pytest.approx(scores[: words.index("</s>") + 1].sum(), abs=1e-4)
    assert lm.next_logprobs(lm.advance(lm.start(), words)) == pytest.approx(
        lm.next_logprobs(history), abs=1e-4
    )
    assert len(history.recent) < WINDOW < len(words) or kind != "auto"


@pytest.mark.parametrize("kind", KINDS)
def test_the_document_so_far_helps(trained, corpora, kind):
    result = trained(kind).perplexity(corpora / "test.txt")
    assert result.ngram_perplexity == pytest.approx(
        trained("off").perplexity(corpora / "test.txt").perplexity
    )
    assert result.perplexity < (0.98 if kind == "cache" else 0.92) * result.ngram_perplexity


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "cache"])
def test_a_topic_favours_its_words_before_they_are_heard(trained, kind):
    lm = trained(kind)
    texts = ["Look at that mast!", "Look at that goat!"]
    for said, best in (("The boat is near the harbour.", 0), ("The barn is near the fence.", 1)):
        assert lm.score_hypotheses(texts, lm.advance_text(lm.start(), said)).argmax() == best


def test_hypothesis_scores_differ_from_exact_ones_only_by_normalization(trained):
    lm = trained()
    said, text = "the boat is near the tide </s>", "we saw a boat and a mast"
    exact = word_by_word(lm, f"{said} {text} </s>".split())[0][len(said.split()) :].sum()
    history = lm.advance(lm.start(), said.split())
    scores = lm.score_hypotheses([text, ""] * 50, history)
    assert scores[0] == pytest.approx(exact, abs=0.25 * 8)

    part, unnormalized = lm.semantics.part, 0
    for word in [*text.split(), "</s>"]:
        piece = Piece.running(part.fading, lm.ngrams, history, np.zeros(0, np.int32))
        logprobs = distributions(lm.ngrams, piece.nodes)
        logprobs += part.terms(lm.ngrams, piece, every_word(lm, 1), logprobs) @ lm.semantics.weights
        unnormalized += logprobs[0, lm.vocabulary.index(word)] - part.level
        history = lm.advance(history, [word])
    assert scores[::2] == pytest.approx(unnormalized, abs=1e-3)


@pytest.mark.parametrize("kind", ["off", "auto", "cache", "joint"])
@pytest.mark.parametrize("said", ["", "the boat is near the tide </s>", "a boat </s> we saw a"])
def test_hypotheses_score_together_as_they_do_alone(trained, kind, said):
    lm, rng = trained(kind), np.random.default_rng(0)
    history = lm.advance(lm.start(), said)
    texts = [" ".join(rng.choice(["a", "boat", "stranger"], rng.integers(6))) for _ in range(100)]
    alone = np.vstack([lm.measure_hypotheses([text], history) for text in texts])
    assert lm.measure_hypotheses(texts, history) == pytest.approx(alone, abs=1e-3)
    exact = word_by_word(trained("off"), f"{said} boat a </s>".split())[0][-3:].sum()
    assert lm.measure_hypotheses(["boat a"], history)[0, 0] == pytest.approx(exact, abs=1e-4)


def test_tuning_turns_down_what_does_not_help(write):
    def shuffled(seed):
        words = np.random.default_rng(seed).integers(40, size=(300, 40))
        return "\n\n".join(" ".join(f"w{word}" for word in row) for row in words)

    for kind in ("auto", "plain"):
        result = purport.lm.train(write(shuffled(0)), order=1, semantic=kind).perplexity(
            write(shuffled(1), "test.txt")
        )
        assert result.perplexity < 1.005 * result.ngram_perplexity


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "text", ["yes", "a b\n" * 10, "\n".join(f"turn on lamp {n} now" for n in range(10)), "a " * 3000]
)
def test_tiny_and_odd_corpora_train(write, kind, text):
    lm = purport.lm.train(write(text), semantic=kind)
    assert np.isfinite(word_by_word(lm, ["a", "lamp", "</s>", "</s>"])[0]).all()


def test_threads_share_a_model_and_a_history(trained, topics):
    lm = trained()
    history = lm.advance_text(lm.start(), "look at that comet")

    def after(word):
        return lm.next_logprobs(lm.advance(history, [word, "is"]))

    words = topics["sea"] * 20
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal([*pool.map(after, words)], [*map(after, words)])


def test_training_noise_is_drawn_from_the_ngram_model(corpora):
    lexicon, text = learn_vocabulary([corpora / "train.txt"], 100, False)
    ngrams, own = estimate(text.ids, len(lexicon.words), 3)
    nodes = match(ngrams, lexicon.encode(["the boat we look stranger at that"]))[1]
    expected = distributions(ngrams, nodes)
    evenly = np.tile((np.arange(20_000) + 0.5) / 20_000, (len(expected), 1))
    drawn = noise.draw_words(ngrams, frozen(noise.running_sums(ngrams, own)), nodes[:-1], evenly)
    shares = np.array([np.bincount(row, minlength=len(lexicon.words)) for row in drawn]) / 20_000
    assert shares == pytest.approx(np.exp(expected), abs=3e-4)
    assert score_candidates(ngrams, nodes[:-1], drawn) == pytest.approx(
        np.take_along_axis(expected, drawn, 1), abs=1e-5
    )


@pytest.mark.parametrize("option", [{"order": 7}, {"vocab": 0}, {"semantic": "jiont"}])
def test_bad_options_are_told(corpora, option):
    with pytest.raises(DataError, match=r"Choose|Did you mean 'joint'"):
        purport.lm.train(corpora / "train.txt", **option)


def test_exploring_finds_the_topics(trained, topics, corpora):
    explorer = purport.lm.Explorer(trained(), clusters=4, top=7, more=[corpora / "test.txt"])
    assert {near.word for near in explorer.neighbours("Boat")} == set(topics["sea"]) - {"boat"}
    assert set(explorer.nearest_topics("A violin, a drum.")[0].words) < set(topics["music"])
    assert explorer.nearest_topics("unheard of") == []
    for groups in (explorer.topics(), explorer.word_clusters()):
        assert {name for name in topics for group in groups if set(group.words) < set(topics[name])} == set(
            topics
        )
    with pytest.raises(RequestError, match="Did you mean 'harbour'"):
        explorer.neighbours("harbor")
    with pytest.raises(RequestError, match="at least one"):
        purport.lm.Explorer(trained(), clusters=0)
    with pytest.raises(ModelError, match="no semantic space"):
        purport.lm.Explorer(trained("off"))


def test_scoring_imports_no_training_library(trained, corpora):
    trained()
    code = (
        f"import sys, purport.lm; lm = purport.lm.load({str(corpora / 'auto')!r}); "
        "lm.score_hypotheses(['a boat'], lm.start()); sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_history_of_another_model_is_refused(trained):
    with pytest.raises(RequestError, match="another model"):
        trained().next_logprobs(trained("off").start())
