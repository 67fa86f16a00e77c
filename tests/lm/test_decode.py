from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest

import purport.lm
from purport import RequestError
from purport.lm import Settings
from tests.speech.made_up import LETTERS, frames_of

EXHAUSTIVE = Settings(0.7, 0.9, 0.4, -1.5, -0.3, beam=500, label_beam=500, width=1000)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    path, rng = tmp_path_factory.mktemp("tiny") / "text.txt", np.random.default_rng(0)
    words = ["a", "b", "ab", "ba", "aa", "abb"]
    documents = [rng.choice(words, 3) for _ in range(150)]
    lines = ("\n".join(" ".join(rng.choice(own, rng.integers(1, 5))) for _ in range(8)) for own in documents)
    path.write_text("\n\n".join(lines))
    return lambda **options: purport.lm.train(path, **options)


def by_trying_every_path(lm, frames, labels, history):
    heard = defaultdict(float)
    for path in product(range(len(labels)), repeat=len(frames)):
        text = "".join(labels[label] for label, _ in groupby(path)).replace("<pad>", "").lower()
        words = text.replace("|", " ").replace("▁", " ").split()
        heard[" ".join(words)] += np.exp(frames[range(len(frames)), path].sum())
    totals = {}
    for (text, chance), row in zip(heard.items(), lm.measure_hypotheses(heard, history), strict=True):
        ngrams, before, total = purport.lm.LanguageModel(lm.lexicon, lm.ngrams), history, np.log(chance)
        before = before._replace(faded=ngrams.start().faded)
        for word in [*text.split(), "</s>"]:
            known = word in lm.vocabulary
            logprob = ngrams.next_logprobs(before)[lm.vocabulary.index(word if known else "<unk>")]
            total += EXHAUSTIVE.ngram * max(logprob, -14)
            total += 0 if known else EXHAUSTIVE.unknown + EXHAUSTIVE.letter * len(word)
            before = ngrams.advance(before, [word])
        totals[text] = (
            total + EXHAUSTIVE.word * len(text.split()) + EXHAUSTIVE.semantic * row[1],
            np.log(chance),
        )
    return totals


@pytest.mark.parametrize("labels", [["<pad>", "|", "A", "B"], ["▁a", "▁", "b", "ab", "a", "<pad>"]])
@pytest.mark.parametrize(("order", "semantic"), [(1, "off"), (2, "off"), (4, "off"), (3, "cache")])
def test_the_search_agrees_with_trying_every_path(tiny, labels, order, semantic):
    lm, rng = tiny(order=order, semantic=semantic), np.random.default_rng(order)
    assert (lm.semantics is None) == (semantic == "off")
    history = lm.advance(lm.start(), "ab ab b </s> ab b")
    frames = np.log(rng.dirichlet(np.ones(len(labels)), 6 if len(labels) < 5 else 4))
    expected = by_trying_every_path(lm, frames, labels, history)
    found = lm.decode(frames, labels, history, count=1000, settings=EXHAUSTIVE)
    assert {each.text for each in found} == {*expected}
    for each in found:
        score, acoustic = expected[each.text]
        assert each.acoustic == pytest.approx(acoustic, abs=2e-3)
        # Rescoring gives an unknown word a semantic score, and the search gives it none.
        if semantic == "off" or {*each.text.split()} <= {*lm.vocabulary}:
            assert each.score == pytest.approx(score, abs=2e-3)
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)


def test_the_semantic_score_of_a_long_sentence_is_that_of_rescoring(trained):
    lm, text = trained(), " ".join(["the boat is near the mast we saw a wave and a tide"] * 4)
    history = lm.advance_text(lm.start(), "look at that anchor")
    best = lm.decode(frames_of(text), LETTERS, history, settings=EXHAUSTIVE._replace(beam=12, width=16))[0]
    ngram, semantic, _, words, _ = lm.measure_hypotheses([text], history)[0]
    assert best.text == text
    assert best.score - best.acoustic == pytest.approx(0.7 * ngram + 0.9 * semantic + 0.4 * words, abs=0.01)


@pytest.mark.parametrize("width", [4, 64])
def test_the_history_decides_between_words_that_sound_alike(trained, width):
    lm, frames = trained(), frames_of("look at that ", {"b": 0.5, "g": 0.5}, "oat is near the")
    for said, word in (("the sail is near the harbour", "boat"), ("the barn is near the meadow", "goat")):
        history = lm.advance_text(lm.start(), said)
        assert (
            lm.decode(frames, LETTERS, history, count=1, settings=Settings(width=width))[0].words[3].text
            == word
        )


def test_pyctcdecode_finds_the_same_sentences(trained, tmp_path):
    pytest.importorskip("kenlm")
    pyctcdecode, lm = pytest.importorskip("pyctcdecode"), trained("off")
    lm.export_arpa(tmp_path / "lm.arpa")
    peer = pyctcdecode.build_ctcdecoder(
        [*map(str.lower, LETTERS)], str(tmp_path / "lm.arpa"), alpha=1, beta=2
    )
    for seed, text in enumerate(
        ["we saw a violin and a drum", "the comet is near the moon", "look at that hay"]
    ):
        frames = frames_of(text) / 3 + np.random.default_rng(seed).gumbel(size=(2 * len(text), len(LETTERS)))
        frames -= np.logaddexp.reduce(frames, axis=1, keepdims=True)
        assert lm.decode(frames, LETTERS)[0].text == peer.decode(frames) == text


def test_words_have_their_frames_and_unknown_ones_come_through(trained):
    best = trained("off").decode(frames_of("the zebra's boat"), LETTERS)[0]
    assert [(word.text, word.start, word.end) for word in best.words] == [
        ("the", 0, 5),
        ("zebra's", 8, 21),
        ("boat", 24, 31),
    ]


def test_a_narrow_beam_over_noise_still_ends_in_sentences(trained):
    lm, rng = trained(), np.random.default_rng(0)
    for width in (1, 2, 7):
        frames = np.log(rng.dirichlet(np.ones(len(LETTERS)), 60))
        found = lm.decode(frames, LETTERS, count=width, settings=Settings(width=width, beam=50))
        assert 0 < len(found) == len({each.text for each in found}) <= width


def test_alphabets_and_frames_are_taken_as_published(trained):
    lm, frames = trained("off"), frames_of("the boat")
    vocabulary = dict(reversed([(label.lower(), at) for at, label in enumerate(LETTERS)]))
    assert lm.decode(frames[None] * 2 + 7, vocabulary)[0].text == "the boat"  # a batch of logits
    assert lm.decode(frames.astype(np.float16), ["", "<s>", "<unk>", " ", *LETTERS[4:]])[0].text == "the boat"
    pieces = ["<unk>", "▁The", "▁bo", "at", "."]  # the blank is left out, and comes last
    with np.errstate(divide="ignore"):
        assert lm.decode(np.log(np.eye(6)[[1, 1, 5, 2, 3, 3, 4]]), pieces)[0].text == "the boat"
    assert [each.text for each in lm.decode(frames[:0], LETTERS)] == [""]


def test_chinese_characters_are_words(write):
    lm = purport.lm.train(write("打开客厅的灯。关闭卧室的灯。\n" * 20), semantic="off")
    labels = ["<pad>", *"打开客课厅的灯"]
    frames = frames_of("打开", {"客": 0.4, "课": 0.6}, "厅的灯", labels=labels)
    assert lm.decode(frames, labels)[0].text == "打开客厅的灯"


@pytest.mark.parametrize(
    ("frames", "labels", "message"),
    [
        (np.exp(frames_of("a")), LETTERS, "are probabilities"),
        (frames_of("a").T, LETTERS, "31 labels, but 2 columns"),
        (frames_of("a")[0], LETTERS, "shape"),
        (frames_of("a") * np.nan, LETTERS, "not finite"),
        (frames_of("a"), ["x", *LETTERS[1:]], "no blank"),
        (frames_of("a"), range(31), "list of strings"),
        ("a.wav", LETTERS, "array of numbers"),
        (np.zeros((15_001, 31)), LETTERS, "at most 15,000 frames"),
    ],
)
def test_wrong_input_is_named(trained, frames, labels, message):
    with pytest.raises(RequestError, match=message):
        trained("off").decode(frames, labels)
