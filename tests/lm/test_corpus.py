import gzip
import unicodedata

import numpy as np
import pytest

import purport.lm
from purport.data.tokens import Numbering
from purport.errors import DataError
from purport.lm.text import learn_vocabulary

CLEAN = "zoë's café opens at 7:30\nmr vale said so\n\nit is well known\n"
DOCUMENTS = ["zoë's café opens at 7:30 </s> mr vale said so </s>", "it is well known </s>"]
RAW = "Zoë’s café opens at 7:30. “Mr. Vale said so!”\n\nIt is — well-known…\n"


def documents(path, verbatim=False):
    lexicon, text = learn_vocabulary([path], 1000, verbatim)
    return [" ".join(lexicon.words[word] for word in text.document(n)) for n in range(text.documents)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        RAW,
        RAW.replace(" ", "\u00a0"),
        RAW.encode("cp1252"),
        RAW.encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        gzip.compress(CLEAN.encode()),
        unicodedata.normalize("NFD", CLEAN),
        unicodedata.normalize("NFD", RAW),
        CLEAN.replace("\n", " \r\n").replace("at ", "at\u00a0"),
        CLEAN.replace("\n\n", "\n\u00a0\n").replace("at ", "at\f") + "\x1a",
        "\n\n" + CLEAN.replace("\n\n", "\n \t\n\n").strip(),
        "".join(f"<s> {line} </s>\n" if line else "\n" for line in CLEAN.splitlines()),
    ],
)
def test_a_corpus_reads_the_same_however_it_was_saved(write, content):
    assert documents(write(content)) == DOCUMENTS


def test_each_file_of_a_folder_is_a_document(write):
    write("Zoë's café opens at 7:30\n\nMr. Vale said so.", "my texts/a.txt")
    write(b"\x00\x01\xff", "my texts/.DS_Store")
    assert documents(write("It is well known.", "my texts/more/b.txt").parents[1]) == DOCUMENTS


def test_wrapped_lines_are_joined_into_sentences(write):
    text = "The tide came in. We\nwatched it from the\nwall. Nobody spoke.\n"
    assert documents(write(text)) == [
        "the tide came in </s> we watched it from the wall </s> nobody spoke </s>"
    ]


@pytest.mark.parametrize(
    "line",
    [
        "The well @-@ known U.S. boat , they said , sank .",
        "the companies' 'til state-owned [noise]",
        "THE OWL'S NEST",
        "播放 雾港 乐队 的 歌",
        "नमस्ते दुनिया",
    ],
)
def test_prepared_text_is_left_as_it_is(write, line):
    assert documents(write(line)) == [f"{line} </s>"]
    lexicon, _ = learn_vocabulary([write(line)], 1000, False)
    assert [lexicon.normalizer.words(word) for word in line.split()] == [[word] for word in line.split()]


def test_unsegmented_text_is_cut_into_characters(write):
    assert documents(write("播放雾港乐队的歌。\n")) == ["播 放 雾 港 乐 队 的 歌 </s>"]


def test_a_full_stop_within_unsegmented_text_ends_its_sentence(write):
    path = write("播放雾港乐队的歌。再放3.5遍！\n\n停止播放\n")
    assert documents(path) == ["播 放 雾 港 乐 队 的 歌 </s> 再 放 3.5 遍 </s>", "停 止 播 放 </s>"]
    assert purport.lm.train(path, semantic="off").perplexity(path).sentences == 3


def test_a_model_of_characters_keeps_its_tags_and_mixed_words(write):
    lm = purport.lm.train(write("买 t恤 [噪音]\n"), semantic="off")
    assert lm.perplexity(write("买 t恤 [噪音] 买买\n", "test.txt")).oov == 0
    assert [lm.vocabulary[word] for word in lm.lexicon.encode(["t恤 [噪音] 买买"])[1:-1]] == [
        "t恤",
        "[噪音]",
        *"买买",
    ]


def test_verbatim_keeps_raw_text(write):
    assert documents(write("Stop, Mr. Vale.\n"), verbatim=True) == ["Stop, Mr. Vale. </s>"]


def test_raw_text_scores_as_its_normal_form(write):
    lm = purport.lm.train(write(CLEAN), semantic="off")
    scores = lm.score_many(["mr vale said so", " Mr. Vale\nsaid, “so”!", "<s> mr vale said so </s>"])
    assert scores[1:] == pytest.approx(scores[0])
    assert lm.perplexity(write(RAW, "raw.txt")) == lm.perplexity(write(CLEAN))


@pytest.mark.parametrize("corpus", [CLEAN, CLEAN.upper(), "Zoë , a-b Vale", "播放雾港乐队的歌。"])
def test_the_kernel_finds_the_words_that_python_does(write, corpus):
    lexicon, _ = learn_vocabulary([write(corpus)], 1000, False)
    parts = [*corpus.split(), *"   aB7'-.,<>é播\t\r\0\n", "<s>", "</s>", "<unk>", "x" * 25]
    texts = ["".join(row) for row in np.random.default_rng(0).choice(np.array(parts, object), (500, 6))]
    expected = [word for text in texts for word in lexicon.ids([*lexicon.spell(text), "</s>"])]
    assert lexicon.encode(texts).tolist() == [0, *expected]


@pytest.mark.parametrize("order", [1, 3, 5])
@pytest.mark.parametrize("corpus", [CLEAN, "Zoë , a-b Vale", "播放雾港乐队的歌。"])
def test_one_sentence_scores_as_it_does_among_many(write, corpus, order):
    lm = purport.lm.train(write(corpus), order=order, semantic="off")
    parts = [*corpus.split(), *"aB,é播\t\n\0\ud800", "<s>", "</s>", "x" * 25]
    rows = np.random.default_rng(0).choice(np.array(parts, object), (300, 3))
    texts = ["", " ", "a " * 500, corpus * 40, *map(" ".join, rows), *map("".join, rows)]
    assert [*map(lm.score, texts)] == pytest.approx(lm.score_many(texts))


def test_perplexity_is_that_of_the_sentences(trained, corpora, write):
    lm, text = trained("off"), (corpora / "train.txt").read_text() + "a stranger. Look, a boat!\n"
    result, lines = lm.perplexity(write(text)), [*filter(None, text.replace(". ", "\n").splitlines())]
    assert (result.sentences, result.oov) == (len(lines), 1)
    assert np.log(result.perplexity) == pytest.approx(-lm.score_many(lines).sum() / result.words)


@pytest.mark.parametrize("content", ["", "\n \n", "<s> </s>\n"])
def test_an_empty_corpus_is_told(write, content):
    with pytest.raises(DataError, match=r"text.txt:1: the corpus (is empty|has no words)"):
        purport.lm.train(write(content))


@pytest.mark.parametrize("seed", range(5))
def test_splitting_agrees_with_python(seed):
    text = "".join(np.random.default_rng(seed).choice([*"aaaabbbbcdeé雾 \t", "\n"], 400_000)) + "\n"
    numbering, half = Numbering(), text.index("\n", 10_000) + 1
    tokens = np.concatenate([numbering.split(text[:half]), numbering.split(text[half:])])
    distinct = numbering.distinct
    assert len(distinct) > 20_000  # so that the table has had to grow
    assert [distinct[token] for token in tokens if token > 1] == text.split()
    assert np.count_nonzero(tokens < 2) == text.count("\n")
    assert len(set(distinct)) == len(distinct)
