"""The language model beside KenLM and gensim: perplexity, speed and word error.

    python -m benchmarks.lm DATA [WORK [PART...]]

Needs GNU time, kenlm and gensim, and KenLM's `lmplz` and `build_binary` on the PATH.
WORK keeps models and results between runs.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import purport.lm
from purport.lm.text import read_documents
from purport.semantic import build_space

from .lm_runs import SMOOTHINGS, Runs, cpu_seconds, purport_lm, table, timed


def perplexity(runs, corpus="news"):
    def measure(semantic, order):
        def run():
            return runs.model(corpus, semantic, order).perplexity(runs.text(corpus, "test")).perplexity

        return runs.remembered(f"{corpus}-{semantic}-{order}-perplexity", run)

    def cell(semantic, order):
        return f"{measure(semantic, order):.2f} ({measure(semantic, order) / measure('off', order) - 1:+.1%})"

    kinds = ("auto", "cache", *SMOOTHINGS)
    trigram = [cell(kind, 3) for kind in kinds]
    rows = [["off", f"{measure('off', 2):.2f}", f"{measure('off', 3):.2f}"]]
    rows += [[kind, cell(kind, 2), figure] for kind, figure in zip(kinds, trigram, strict=True)]
    for row in rows:
        row.append("{1:.0f} s, {2:,.0f} MB".format(*runs.cost(corpus, row[0])))
    table(f"Test perplexity on {corpus}", ["`--semantic`", "Bigram", "Trigram", "Training the trigram"], rows)
    print(f"\n`auto` against `cache`, on the trigram: {measure('auto', 3) / measure('cache', 3) - 1:+.1%}.")


def wikitext(runs):
    perplexity(runs, "wikitext2")


def peers(runs):
    import kenlm
    from gensim.models import LsiModel
    from scipy.sparse import csc_matrix, diags_array
    from scipy.sparse.linalg import svds

    lm, train = runs.model("news", "off"), runs.text("news", "train")
    known = set(lm.vocabulary)

    def limited(path):
        """lmplz has no vocabulary limit, so it is handed text with the rare words already replaced."""
        with path.open() as file:
            return [
                " ".join(w if w in known else "UNKNOWN" for w in line.split())
                for line in file
                if line.strip()
            ]

    text = runs.work / "limited.txt"
    text.write_text("\n".join(limited(train)) + "\n")
    test, rows = limited(runs.text("news", "test")), []
    for order in (2, 3):
        arpa, folder = runs.work / "lmplz.arpa", runs.work / "timed"
        theirs = timed(["lmplz", "-o", order, "-S", "1G", "-T", runs.work, "--text", text, "--arpa", arpa])
        ours = purport_lm(
            "train", train, "-o", folder, "--order", order, "--vocab", 20_000, "--semantic", "off"
        )
        peer, lm = kenlm.Model(str(arpa)), purport.lm.load(folder)
        result = lm.perplexity(runs.text("news", "test"))
        expected = 10 ** (-sum(map(peer.score, test)) / result.words)
        rows.append([f"Order {order}: perplexity", f"{result.perplexity:.2f}", f"{expected:.2f}", ""])
        costs = ["{:.1f} s, {:,.0f} MB".format(*run) for run in (ours, theirs)]
        rows.append([f"Order {order}: build", *costs, f"{theirs[0] / ours[0]:.2f}x"])
    ours = purport_lm("import", arpa, "-o", runs.work / "imported")
    theirs = timed(["build_binary", arpa, runs.work / "lmplz.bin"])
    costs = ["{:.1f} s, {:,.0f} MB".format(*run) for run in (ours, theirs)]
    rows.append(["Order 3: import of `lmplz`'s ARPA", *costs, f"{theirs[0] / ours[0]:.2f}x"])

    raw = [line for line in runs.text("news", "test").read_text().splitlines() if line]
    turns = (
        lambda: lm.score_many(raw),
        lambda: [lm.score_many([line]) for line in raw],
        lambda: [*map(peer.score, test)],
    )
    *ours, theirs = np.median([[cpu_seconds(turn)[0] for turn in turns] for _ in range(15)], axis=0)
    for name, seconds in zip(("scoring", "scoring a sentence at a time"), ours, strict=True):
        rates = [f"{result.words / time / 1e6:.1f} M words/s" for time in (seconds, theirs)]
        rows.append([f"Order 3: {name}", *rates, f"{theirs / seconds:.2f}x"])

    counts = read_documents([train], lm.lexicon).counts(len(lm.vocabulary))
    ours, space = cpu_seconds(lambda: build_space(counts, 125))
    matrix = csc_matrix(
        (diags_array(1 / counts.sum(axis=1)) @ counts @ diags_array(space.weights)).T, dtype=float
    )
    theirs, lsi = cpu_seconds(lambda: LsiModel(matrix, 125, id2word=dict(enumerate(lm.vocabulary))))
    exact = np.sort(svds(matrix, 125, solver="propack", return_singular_vectors=False, rng=0))[::-1]
    cells = [
        f"{t:.1f} s, within {abs(s / exact - 1).max():.2%}"
        for t, s in ((ours, space.s), (theirs, lsi.projection.s))
    ]
    rows.append(["SVD at rank 125", *cells, f"{theirs / ours:.2f}x"])
    table("Beside KenLM and gensim, on news", ["", "Purport", "Peer", "Speed"], rows)


def librispeech(runs):
    dev, test = (
        purport.lm.read_nbest(runs.data / f"nbest/librispeech-clean/{split}.jsonl.gz")
        for split in ("dev", "test")
    )
    rows = []
    for kind, tuned in (("off", True), ("auto", False), ("auto", True)):
        lm = runs.model("books", kind)
        weights = purport.lm.tune_weights(lm, dev) if tuned else None
        seconds, choices = cpu_seconds(partial(purport.lm.rescore, lm, test, weights))
        errors = purport.lm.word_error(lm, test, [choice.rank for choice in choices])
        gain = f"{errors.gain.percent:.2f} ({errors.gain.low:.2f} to {errors.gain.high:.2f})"
        name = f"`{kind}`, {'tuned' if tuned else 'default'} weights"
        rows.append([name, f"{errors.rescored.percent:.2f}", gain, f"{1e3 * seconds / len(test):.2f} ms"])
    rows = [
        ["First hypothesis", f"{errors.first.percent:.2f}", "", ""],
        *rows,
        ["Oracle", f"{errors.oracle.percent:.2f}", "", ""],
    ]
    table("LibriSpeech test-clean, with a model of books", ["", "Word error", "Gain (95%)", "Per list"], rows)


def together(runs):
    corpora = [runs.text(corpus, "train") for corpus in ("news", "books", "wikitext2")]
    cost = runs.remembered("together", lambda: purport_lm("train", *corpora, "-o", runs.work / "timed"))
    print(
        "\nNews, books and WikiText-2 together (35 M words) train in {:.0f} s and {:,.0f} MB.".format(*cost)
    )


PARTS = {part.__name__: part for part in (peers, perplexity, wikitext, librispeech, together)}


def main(data: Path, work: Path | None = None, parts=PARTS) -> None:
    with TemporaryDirectory() as scratch:
        runs = Runs(data, work or Path(scratch))
        runs.work.mkdir(exist_ok=True)
        for part in parts:
            PARTS[part](runs)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]), parts=sys.argv[3:] or PARTS)
