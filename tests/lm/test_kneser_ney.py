import math
from collections import Counter, defaultdict

import numpy as np
import pytest

import purport.lm


def random_sentences(count, seed):
    rng = np.random.default_rng(seed)
    return [" ".join(f"w{word % 150}" for word in rng.zipf(1.4, rng.integers(1, 9))) for _ in range(count)]


def textbook_model(sentences, order, size):
    """Interpolated modified Kneser-Ney, straight from its definition."""
    seen = Counter()
    for sentence in sentences:
        words = ("<s>", *sentence.split(), "</s>")
        seen.update(
            words[max(end - n, 0) : end]
            for end in range(2, len(words) + 1)
            for n in range(1, min(order, end) + 1)
        )
    continued = Counter(gram[1:] for gram in seen)
    after = defaultdict(dict)
    for gram, count in seen.items():
        after[gram[:-1]][gram[-1]] = count if len(gram) == order or gram[0] == "<s>" else continued[gram]
    discounts = {}
    for length in range(order):
        n = Counter(c for context, counts in after.items() if len(context) == length for c in counts.values())
        y = n[1] / max(n[1] + 2 * n[2], 1)
        found = [k - (k + 1) * y * n[k + 1] / n[k] if n[k] else -1 for k in (1, 2, 3)]
        discounts[length] = [0, *found] if min(found) > 0 else [0, 0.5, 1, 1.5]

    def probability(context, word):
        lower = probability(context[1:], word) if context else 1 / size
        if not (counts := after.get(context)):
            return lower
        discount, count = discounts[len(context)], counts.get(word, 0)
        lent = sum(discount[min(c, 3)] for c in counts.values())
        return (count - discount[min(count, 3)] + lent * lower) / sum(counts.values())

    def score(sentence):
        words = ("<s>", *sentence.split(), "</s>")
        return sum(
            math.log(probability(words[max(t + 1 - order, 0) : t], words[t])) for t in range(1, len(words))
        )

    return score


@pytest.mark.parametrize("count", [1, 10, 600])
@pytest.mark.parametrize("order", range(1, 7))
def test_scores_follow_the_definition(write, order, count):
    sentences = random_sentences(count, order)
    lm = purport.lm.train(write("\n".join(sentences)), order=order, semantic="off")
    score = textbook_model(sentences, order, len(lm.vocabulary))
    tests = [*sentences[:10], *random_sentences(20, 99), "", "never seen"]
    assert lm.score_many(tests) == pytest.approx([*map(score, tests)], abs=1e-4)
    history = lm.start()
    for word in sentences[0].split():
        history = lm.advance(history, [word])
        assert np.exp(lm.next_logprobs(history)).sum() == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("order", [1, 2, 3, 6])
def test_kenlm_scores_an_export_alike(write, tmp_path, order):
    kenlm = pytest.importorskip("kenlm")
    lm = purport.lm.train(write("\n".join(random_sentences(600, 0))), order=order, vocab=60, semantic="off")
    lm.export_arpa(tmp_path / "model.arpa")
    peer, tests = kenlm.Model(str(tmp_path / "model.arpa")), random_sentences(300, 1)
    assert lm.score_many(tests) / math.log(10) == pytest.approx([*map(peer.score, tests)], abs=1e-4)


def test_pocketsphinx_loads_an_export(write, tmp_path):
    pocketsphinx = pytest.importorskip("pocketsphinx")
    lm = purport.lm.train(write("go left\ngo right\nstop now\n"), semantic="off")
    lm.export_arpa(tmp_path / "model.arpa")
    peer = pocketsphinx.NGramModel.readfile(str(tmp_path / "model.arpa"))
    ours = lm.next_logprobs(lm.advance(lm.start(), ["go"]))[lm.vocabulary.index("left")]
    assert peer.prob(["left", "go", "<s>"]) * math.log(1.0001) == pytest.approx(ours, abs=1e-2)


def test_the_vocabulary_keeps_the_commonest_words(write):
    lm = purport.lm.train(write("b b b a a c c d\n"), vocab=2, semantic="off")
    assert lm.vocabulary == ("</s>", "<unk>", "b", "a")
    result = lm.perplexity(write("a d\nzebra\n", "test.txt"))
    assert (result.words, result.oov, result.sentences) == (5, 2, 2)
    assert result.perplexity == pytest.approx(math.exp(-lm.score_many(["a d", "zebra"]).sum() / 5))


def test_an_order_may_exceed_the_longest_sentence(write, tmp_path):
    words, texts = write("boat\ngoat\nboat\n"), ["boat", "goat boat goat boat goat"]
    expected = purport.lm.train(words, order=3, semantic="off").score_many(texts)
    lm = purport.lm.train(words, order=6, semantic="off")
    lm.export_arpa(tmp_path / "words.arpa")
    for model in (lm, purport.lm.import_arpa(tmp_path / "words.arpa")):
        assert model.score_many(texts) == pytest.approx(expected, abs=1e-4)
