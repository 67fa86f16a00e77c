import gzip
import math

import numpy as np
import pytest

import purport.lm
from purport.data.files import MAX_LINE
from purport.errors import DataError

ARPA = """A comment, as some tools write.

\\data\\
ngram  1=  5
ngram 2=3
ngram 3=2

\\1-grams:
-99 <s> -0.5
-0.7\tred\t-0.2
-0.9 fox -0.3
-0.6 </s> -7
-2 <UNK>

\\2-grams:
-0.1 <s> red -0.25
-0.4 fox </s>
-1 <s> <s> -1

\\3-grams:
-0.05 <s> red fox
-0.15 red red fox

\\end\\
"""
SCORES = {
    "red fox": -0.1 - 0.05 - 0.4,
    "fox": -0.5 - 0.9 - 0.4,
    "red red fox": -0.1 + (-0.25 - 0.2 - 0.7) - 0.15 - 0.4,  # "red red" was pruned, but "red red fox" was not
    "wolf": -0.5 - 2 - 0.6,
    "": -0.5 - 0.6,
}


def log10_scores(lm, texts):
    return list(lm.score_many(texts) / math.log(10))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_import_scores_as_the_file_says(write, encoding):
    lm = purport.lm.import_arpa(write(ARPA.replace("\n", "\r\n").encode(encoding)))
    assert log10_scores(lm, SCORES) == pytest.approx([*SCORES.values()], abs=1e-5)


@pytest.mark.parametrize("name", ["out.arpa", "out.arpa.gz"])
def test_an_export_reads_back(write, tmp_path, name):
    purport.lm.import_arpa(write(ARPA)).export_arpa(tmp_path / name)
    assert log10_scores(purport.lm.import_arpa(tmp_path / name), SCORES) == pytest.approx(
        [*SCORES.values()], abs=1e-5
    )


def test_text_is_written_in_the_case_of_the_model(write):
    lm = purport.lm.import_arpa(write(ARPA.replace("red", "RED").replace("fox", "FOX")))
    assert log10_scores(lm, ["Red fox!"]) == pytest.approx([SCORES["red fox"]], abs=1e-5)


def test_without_unk_an_unknown_word_ranks_as_a_rare_one(write):
    lm = purport.lm.import_arpa(write(ARPA.replace("-2 <UNK>\n", "").replace("1=  5", "1=4")))
    assert log10_scores(lm, ["wolf"]) == pytest.approx([-101.1])
    known, unknown = lm.score_hypotheses(["fox", "wolf"], lm.start())
    assert known - 5 < unknown < known


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (ARPA, "", ":1: this is not an ARPA model"),
        (ARPA[ARPA.index("-0.15") :], "", ":21: the 3-grams stop after 1 of 2"),
        ("\\end\\\n", "", ":23: expected \\end\\, but it is cut short"),
        ("ngram 2=3", "ngram 2=2", ":18: expected \\3-grams:, but the section before it is longer"),
        ("ngram 2=3", "ngram 2=999999999999", ":20: the 2-grams stop after 3 of"),
        ("ngram 2=3", "ngram 5=3", ":5: expected 'ngram 2=COUNT'"),
        ("-0.4 fox", "nan fox", ":17: a value is NaN"),
        ("-0.4 fox", "0.4 fox", ":17: a value is NaN, not a number or too large"),
        ("-0.4 fox </s>", "-0.4 fox", ":17: expected a log probability, 2 word(s)"),
        ("-0.4 fox", "-0.4 hen", ":17: 'hen' is not among the 1-grams"),
        ("-0.15 red red", "-0.15 <s> red", "'<s> red fox' is listed twice"),
        ("-0.9 fox", "-0.9 red", "'red' is listed twice"),
        ("-0.4 fox", "-0,4 fox", ":17: a value is NaN, not a number"),
        ("-0.4 fox", "-4e fox", ":17: a value is NaN, not a number"),
        ("-0.4 fox </s>", "-0.4 fox </s> -1 -1", ":17: expected a log probability"),
        ("A comment, as some tools write.", "iARPA", ":1: this is IRSTLM's own format"),
        ("</s>", "stop", "</s> is not among the 1-grams"),
    ],
)
def test_a_bad_file_is_told_with_its_line(write, old, new, message):
    with pytest.raises(DataError) as error:
        purport.lm.import_arpa(write(ARPA.replace(old, new)))
    assert message in str(error.value)


@pytest.mark.parametrize("number", ["-.4", "-4e-1", "-0.04E+1", "-00.400000000000000000000000001"])
def test_numbers_are_read_as_c_prints_them(write, number):
    lm = purport.lm.import_arpa(write(ARPA.replace("-0.4 ", f" {number}\t ").replace("-99", "-INF")))
    assert log10_scores(lm, SCORES) == pytest.approx([*SCORES.values()], abs=1e-5)


@pytest.mark.parametrize("word", ["a\vb", "a\xa0b", "a\x01", "\\end\\"])
def test_only_spaces_and_tabs_part_words(write, word):
    lm = purport.lm.import_arpa(write(ARPA.replace("fox", word)))
    logprobs = lm.next_logprobs(lm.advance(lm.start(), ["red"]))
    assert logprobs[lm.vocabulary.index(word)] / math.log(10) == pytest.approx(-0.05)


def test_decomposed_accents_in_a_model_meet_composed_text(write):
    lm = purport.lm.import_arpa(write(ARPA.replace("red", "re\u0301d")))
    assert log10_scores(lm, ["r\xe9d fox", "re\u0301d fox"]) == pytest.approx([SCORES["red fox"]] * 2)


def test_a_compiled_model_is_told_as_one(write):
    with pytest.raises(DataError, match="compiled model"):
        purport.lm.import_arpa(write(b"\0\xff" * 50, "model.lm.bin"))


@pytest.mark.parametrize("seed", range(5))
def test_a_pruned_model_scores_by_the_back_off_rule(write, monkeypatch, seed):
    monkeypatch.setattr("purport.data.files._BLOCK", 100)  # so that sections cross blocks
    monkeypatch.setattr("purport.data.arpa.reading._TRUSTED_COUNT", 2)  # and have to grow
    rng, words = np.random.default_rng(seed), ["a", "b", "c"]
    grams = {(word,) for word in [*words, "<s>", "</s>"]}
    grams |= {tuple(rng.choice(words, rng.integers(2, 6))) for _ in range(40)}
    table = {gram: -rng.random(2).round(3) for gram in sorted(grams)}
    sections = [[gram for gram in table if len(gram) == n] for n in range(1, 6)]
    lines = ["\\data\\", *(f"ngram {n}={len(section)}" for n, section in enumerate(sections, 1))]
    for n, section in enumerate(sections, 1):
        lines += [f"\\{n}-grams:", *(f"{table[g][0]} {' '.join(g)} {table[g][1]}" for g in section)]
    lm = purport.lm.import_arpa(write("\n".join([*lines, "\\end\\"])))

    def score(gram):
        return table[gram][0] if gram in table else table.get(gram[:-1], (0, 0))[1] + score(gram[1:])

    for said in rng.choice(words, (50, 8)):
        marked = ("<s>", *said, "</s>")
        expected = sum(score(marked[max(end - 5, 0) : end]) for end in range(2, 11))
        assert log10_scores(lm, [" ".join(said)]) == pytest.approx([expected], abs=1e-4)


@pytest.mark.parametrize("read", [purport.lm.import_arpa, purport.lm.train, purport.lm.read_nbest])
def test_an_endless_line_is_refused_before_it_is_unpacked(write, read):
    with pytest.raises(DataError, match=":1: this line is longer than the limit"):
        read(write(gzip.compress(b"a" * MAX_LINE, 1) * 200))


def test_a_semantic_part_sits_on_an_import(trained, corpora, tmp_path):
    trained("off").export_arpa(tmp_path / "model.arpa")
    result = purport.lm.import_arpa(tmp_path / "model.arpa", corpus=corpora / "train.txt").perplexity(
        corpora / "test.txt"
    )
    assert result.ngram_perplexity == pytest.approx(
        trained("off").perplexity(corpora / "test.txt").perplexity
    )
    assert result.perplexity < 0.85 * result.ngram_perplexity


def test_a_missing_unknown_word_does_not_upset_the_tuning(trained, corpora, write, tmp_path):
    trained("off").export_arpa(tmp_path / "model.arpa")
    words = len(trained("off").vocabulary)
    lines = (tmp_path / "model.arpa").read_text().replace(f"1={words + 1}", f"1={words}").splitlines()
    arpa = write("\n".join(line for line in lines if "<unk>" not in line), "closed.arpa")
    dev = write((corpora / "test.txt").read_text().replace("today", "stranger"))
    lm = purport.lm.import_arpa(arpa, corpus=corpora / "train.txt", dev=dev)
    result = lm.perplexity(corpora / "test.txt")
    assert result.perplexity < 0.85 * result.ngram_perplexity
    assert lm.semantics.part.power(lm.semantics.weights) > 0.9
