import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.svm import LinearSVC

from purport.catalog.matching import no_matches
from purport.engine.decoding.hearing import Ears, hear
from purport.intents.classifier import score_all
from purport.intents.features import Vectors, intent_features, vectorize
from purport.intents.svm import Rows, fit_svm
from purport.text.strings import pack

COMMANDS = ["what is the time", "what is the day", "what time is the meeting", "cancel the meeting"]


def test_the_svm_finds_the_weights_that_liblinear_does():
    rng = np.random.default_rng(0)
    rows = random_array((400, 60), density=0.1, rng=rng, format="csr")
    labels = (rows @ rng.normal(size=(60, 20))).argmax(axis=1).astype(np.int32)
    part, dense = rows[:, :50], rows[:, 50:].toarray().astype(np.float32)
    sparse = Vectors(
        part.indptr.astype(np.int64), part.indices.astype(np.int32), part.data.astype(np.float32)
    )
    peer = LinearSVC(C=1.5, tol=1e-8, max_iter=100_000).fit(rows, labels)
    given, costs, near = Rows(sparse, 50, dense), np.full(400, 1.5, np.float32), {}
    for _ in ("afresh", "from the rows that were near a margin"):
        ours = np.hstack([*fit_svm(given, labels, 20, costs, 1e-3, near)])[:, :20]
        assert ours == pytest.approx(np.vstack([peer.coef_.T, peer.intercept_]), abs=0.01)
        assert near.keys() == {0, 16}


def test_semantic_matching_reproduces_bellegardas_four_commands(train_rows):
    engine = train_rows([(text, str(number)) for number, text in enumerate(COMMANDS)], intents="lsa")
    explained = engine.explain("when is the meeting")
    assert [ranked.intent for ranked in explained.result.ranking] == ["2", "3", "0"]
    core = engine.model.core
    ears = Ears(core.language, core.lexicon, core.seen_values, engine.model.index.keys)
    heard = hear(ears, pack(["when is the meeting"]), pack([]), no_matches())
    vectors = vectorize(intent_features(heard, core.language.frequencies), core.classifier.vocabulary)
    score = score_all(core.classifier, vectors, heard.gloss.sentences)[0, 2]
    assert (score + 1) / 2 == pytest.approx(0.756, abs=1e-3)
    assert [engine.parse(text).intent for text in COMMANDS] == ["0", "1", "2", "3"]
    assert engine.parse("bake a cake").refusal.reason == "out_of_scope"


def test_an_intents_name_counts_as_an_example(train_rows):
    engine = train_rows(
        [("will it rain", "getWeather"), ("wake me at dawn", "set_alarm"), ("hello", "greet")]
    )
    assert [engine.parse(text).intent for text in ("weather", "alarm")] == ["getWeather", "set_alarm"]
