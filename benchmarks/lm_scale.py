"""Every language-model job on generated text: tiny, usual, ten times that, Chinese, and long sentences.

    python -m benchmarks.lm_scale DATA [INPUT...]

It reads nothing from DATA. It needs what `benchmarks.lm` does, and KenLM's `build_binary` on the PATH.
A cell has Purport's CPU time and, in brackets, the baseline's. The largest corpus is built, exported and
imported by command only.
"""

import json
import sys
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import purport.lm
from purport.lm.text import read_documents

from .lm_runs import best_by_kenlm, cpu_seconds, purport_lm, shown, table, timed

LATIN = ["".join(letters) for letters in product("bdfghklmnprstvz", "aeiou")]
HAN = [chr(0x4E00 + number) for number in range(5_000)]
# Words in the corpus, words in a sentence, and what words are spelled with.
INPUTS = {
    "tiny": (300, 24, LATIN),
    "usual": (24_000_000, 24, LATIN),
    "ten-times": (240_000_000, 24, LATIN),
    "chinese": (1_000_000, 24, HAN),
    "long-sentences": (1_000_000, 2_000, LATIN),
}
WORDS, PHRASES, TOPICS = 150_000, 300_000, 200


class Writer:
    """Writes documents of stock phrases, about three words long. A quarter belong to the document's topic."""

    def __init__(self, length, syllables):
        self.rng, self.length = np.random.default_rng(0), length
        self.space, self.stop = ("", "。") if syllables is HAN else (" ", "")
        words = syllables
        if self.space:
            words = ["".join(parts) for n in (1, 2, 3) for parts in product(syllables, repeat=n)][:WORDS]
        drawn = np.array(words, object)[self.zipf(len(words), (PHRASES, 5))].tolist()
        self.phrases = np.array([self.space.join(row[: 1 + n % 5]) for n, row in enumerate(drawn)], object)

    def zipf(self, count, shape):
        return (count ** (self.rng.random(shape) ** 1.5)).astype(int) - 1

    def documents(self, words):
        shape = max(min(words, 500) // self.length, 1), self.length // 3
        while words > 0:
            shift = (self.rng.random(shape) < 0.25) * self.rng.integers(TOPICS) * (PHRASES // TOPICS)
            numbers = (self.zipf(PHRASES, shape) + shift) % PHRASES
            words -= (1 + numbers % 5).sum()
            yield [self.space.join(row) + self.stop for row in self.phrases[numbers].tolist()]

    def write(self, path, words):
        with path.open("w", encoding="utf-8") as file:
            file.writelines("\n".join(document) + "\n\n" for document in self.documents(words))
        return path

    def spaced(self, text):
        """Return text as KenLM needs it."""
        return text if self.space else " ".join(text.replace(self.stop, ""))

    def nbest(self, sentence, depth):
        """Return ways to mishear a sentence at a few places."""
        words = np.array(self.spaced(sentence).split(), object)
        rows = np.tile(words, (depth, 1))
        for place in self.rng.integers(len(words), size=6):
            rows[:, place] = self.rng.choice([words[place], *self.rng.choice(words, 3)], depth)
        return [{"text": self.space.join(row), "score": -rank / depth} for rank, row in enumerate(rows)]


def per_item(work, items=1):
    """Return the CPU seconds of the quickest of a few runs, for each item."""
    times = [cpu_seconds(work)[0]]
    while sum(times) < 0.3 and len(times) < 20:
        times.append(cpu_seconds(work)[0])
    return min(times) / items


def building(folder, corpus, lmplz, largest):
    import kenlm

    off, arpa = folder / "off", folder / "off.arpa"
    built = purport_lm("train", corpus, "-o", off, "--semantic", "off")
    yield "`train --semantic off`", "`lmplz`", built, lmplz
    yield "`train`", "`--semantic off`", purport_lm("train", corpus, "-o", folder / "auto"), built
    yield "`export`", "`lmplz`, which writes it too", purport_lm("export", off, "-o", arpa), lmplz
    imported = purport_lm("import", arpa, "-o", folder / "imported")
    yield "`import`", "`build_binary`", imported, timed(["build_binary", arpa, folder / "off.bin"])
    if not largest:
        seconds = per_item(lambda: purport.lm.train(corpus, semantic="off"))
        yield '`train(semantic="off")`', "`lmplz`", seconds, lmplz[0]
        seconds = per_item(lambda: purport.lm.load(off).export_arpa(arpa))
        yield "`export_arpa`", "`lmplz`", seconds, lmplz[0]
        seconds = per_item(lambda: purport.lm.import_arpa(arpa))
        yield "`import_arpa`", "KenLM", seconds, per_item(lambda: kenlm.Model(str(arpa)))
    theirs = per_item(lambda: kenlm.Model(str(folder / "off.bin")))
    for kind in ("off", "auto"):
        yield f"`load`, {kind}", "KenLM, unchecked", per_item(partial(purport.lm.load, folder / kind)), theirs


def scoring(folder, writer, peer):
    off, auto = (purport.lm.load(folder / kind) for kind in ("off", "auto"))
    test, short = writer.write(folder / "test.txt", 200_000), writer.write(folder / "short.txt", 2_000)
    lines = [*filter(None, test.read_text("utf-8").splitlines())]
    spaced = [*map(writer.spaced, lines)]
    theirs = per_item(lambda: [*map(peer.score, spaced)], len(lines))
    yield "`score`, off", "KenLM", per_item(lambda: [*map(off.score, lines)], len(lines)), theirs
    yield (
        "`score_many`, a sentence, off",
        "KenLM",
        per_item(lambda: off.score_many(lines), len(lines)),
        theirs,
    )
    seconds = per_item(lambda: off.perplexity(test))
    yield "`perplexity` of 200,000 words, off", "KenLM", seconds, theirs * len(lines)

    # KenLM has no call for a whole distribution, and its time for a word leaves out the semantic part.
    words, a_word = (
        spaced[0].split()[:24],
        theirs * len(lines) / sum(len(line.split()) + 1 for line in spaced),
    )
    plain, seconds = (per_item(partial(word_by_word, lm, words), len(words)) for lm in (off, auto))
    yield "`advance` and `next_logprobs`, auto", "`--semantic off`", seconds, plain
    seconds = per_item(lambda: auto.score_many(lines[:1]), len(spaced[0].split()))
    yield "`score_many`, a word, auto", "KenLM's n-grams", seconds, a_word
    seconds, result = cpu_seconds(lambda: auto.perplexity(short))
    yield "`perplexity`, a word, auto", "KenLM's n-grams", seconds / result.words, a_word
    yield "`perplexity` of 2,000 words", "The call", purport_lm("perplexity", folder / "auto", short), seconds

    for depth in (10, 100, 1_000):
        lists = [writer.nbest(line, depth) for line in lines[: max(len(lines) // 2 // depth, 1)]]
        path = folder / "lists.jsonl"
        path.write_text("".join(json.dumps({"nbest": nbest}) + "\n" for nbest in lists))
        utterances = purport.lm.read_nbest(path)
        heard = [[(writer.spaced(item["text"]), item["score"]) for item in nbest] for nbest in lists]
        theirs = per_item(partial(best_by_kenlm, peer, heard), len(lists))
        for kind, lm in (("off", off), ("auto", auto)):
            seconds = per_item(partial(purport.lm.rescore, lm, utterances), len(lists))
            yield f"`rescore`, a {depth:,}-best list, {kind}", "KenLM's n-grams", seconds, theirs
        cost = purport_lm("rescore", folder / "auto", path)
        yield f"`rescore` of a file of {depth:,}-best lists", "The call", cost, seconds * len(lists)


def word_by_word(lm, words):
    history = lm.start()
    for word in words:
        history = lm.advance(history, [word])
        lm.next_logprobs(history)


def exploring(folder, writer):
    from gensim.models import KeyedVectors, LsiModel
    from scipy.sparse import csc_matrix, diags_array
    from sklearn.cluster import KMeans

    lm = purport.lm.load(folder / "auto")
    space, word, explorer = lm.space, lm.vocabulary[20], purport.lm.Explorer(lm)
    vectors = KeyedVectors(len(space.s))
    vectors.add_vectors(lm.vocabulary, space.word_vectors())
    seconds = per_item(lambda: explorer.neighbours(word))
    yield "`neighbours`", "gensim", seconds, per_item(lambda: vectors.most_similar(word))

    seconds = cpu_seconds(lambda: (explorer.word_clusters(), explorer.topics()))[0]
    points = vectors.get_normed_vectors(), space.document_vectors()
    theirs = per_item(lambda: [KMeans(min(30, len(rows))).fit(np.nan_to_num(rows)) for rows in points])
    yield "`word_clusters` and `topics`", "scikit-learn's k-means", seconds, theirs
    yield "`explore`", "The calls", purport_lm("explore", folder / "auto"), seconds

    more = folder / "test.txt"
    counts = read_documents([more], lm.lexicon).counts(len(lm.vocabulary))
    weighted = csc_matrix((diags_array(1 / counts.sum(axis=1)) @ counts @ diags_array(space.weights)).T)
    lsi = LsiModel(num_topics=len(space.s), id2word=dict(enumerate(lm.vocabulary)))
    lsi.projection.u, lsi.projection.s = space.u.astype(float), space.s.astype(float)
    seconds, theirs = (
        per_item(lambda: space.add_documents(counts)),
        cpu_seconds(lambda: lsi.add_documents(weighted))[0],
    )
    yield "`add_documents`, 200,000 words", "gensim", seconds, theirs
    yield (
        "`explore WORD --add`",
        "The call",
        purport_lm("explore", folder / "auto", word, "--add", more),
        seconds,
    )


def cost_of_lmplz(folder, writer, corpus):
    if not writer.space:
        spaced = "\n".join(map(writer.spaced, corpus.read_text("utf-8").splitlines()))
        corpus = folder / "spaced.txt"
        corpus.write_text(spaced + "\n", "utf-8")
    options = ["-o", 3, "-S", "1G", "-T", folder, "--discount_fallback"]
    return timed(["lmplz", *options, "--text", corpus, "--arpa", folder / "lmplz.arpa"])


def main(data: Path, inputs=INPUTS) -> None:
    import kenlm

    np.seterr(invalid="ignore")  # gensim divides by the length of vectors that are zero
    rows = {}
    for name in inputs:
        words, length, syllables = INPUTS[name]
        with TemporaryDirectory() as scratch:
            folder, writer, largest = Path(scratch), Writer(length, syllables), name == "ten-times"
            corpus = writer.write(folder / "train.txt", words)
            jobs = [*building(folder, corpus, cost_of_lmplz(folder, writer, corpus), largest)]
            jobs += [
                *scoring(folder, writer, kenlm.Model(str(folder / "off.bin"))),
                *exploring(folder, writer),
            ]
            for job, baseline, ours, theirs in jobs:
                # Only commands have a peak of memory.
                title = f"`lm {job[1:]}" if isinstance(ours, tuple) else job
                rows.setdefault((title, baseline), {})[name] = f"{shown(ours)} ({shown(theirs)})"
    cells = [[*job, *(row.get(name, "") for name in inputs)] for job, row in rows.items()]
    table("The language model on generated text", ["Job", "Baseline", *inputs], cells)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or INPUTS)
