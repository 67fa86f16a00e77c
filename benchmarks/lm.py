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
from .lm_smoothing import smoothing


def perplexity(runs, corpus="news", kinds=("off", *SMOOTHINGS, "cache", "auto")):
    rows = []
    for kind in kinds:
        figure, microseconds = runs.perplexity(corpus, kind)
        cut = 1 - figure / runs.perplexity(corpus, "off")[0]
        cost = "{1:.0f} s, {2:,.0f} MB".format(*runs.cost(corpus, kind))
        rows.append([kind, f"{figure:.2f}", f"{cut:.1%}", cost, f"{microseconds:.3g} µs"])
    table(f"Trigrams on {corpus}", ["`--semantic`", "Test perplexity", "Cut", "Training", "A word"], rows)


def wikitext(runs):
    perplexity(runs, "wikitext2", ("off", "auto"))


def limited(runs, split):
    """lmplz has no vocabulary limit, so it is handed text with the rare words already replaced."""
    path = runs.work / f"limited-{split}.txt"
    if not path.exists():
        known = set(runs.model("news", "off").vocabulary)
        with runs.text("news", split).open() as text, path.open("w") as file:
            sentences = filter(None, map(str.split, text))
            file.writelines(
                " ".join(w if w in known else "UNKNOWN" for w in words) + "\n" for words in sentences
            )
    return path


def lmplz(runs, order):
    """Return the ARPA file and what it cost."""
    arpa, text = runs.work / "lmplz.arpa", limited(runs, "train")
    return arpa, timed(["lmplz", "-o", order, "-S", "1G", "-T", runs.work, "--text", text, "--arpa", arpa])


def gain_and_cost(runs):
    """What `auto` gains and costs, beside KenLM's trigram and the strongest model that its users build."""
    import kenlm

    def peer(order):
        (arpa, built), binary = lmplz(runs, order), runs.work / "lmplz.bin"
        compiled = timed(["build_binary", arpa, binary])
        model, test = kenlm.Model(str(binary)), limited(runs, "test").read_text().splitlines()
        seconds, total = min(cpu_seconds(lambda: sum(map(model.score, test))) for _ in range(5))
        words = sum(len(line.split()) + 1 for line in test)
        costs = built[0] + compiled[0], max(built[1], compiled[1]), binary.stat().st_size
        return 10 ** (-total / words), 1e6 * seconds / words, *costs

    results = {f"KenLM, order {n}": runs.remembered(f"kenlm-{n}", partial(peer, n)) for n in (3, 5)}
    for kind in ("off", "auto"):
        folder, *cost = runs.cost("news", kind)
        size = sum(path.stat().st_size for path in folder.iterdir())
        results[f"`{kind}`, order 3"] = *runs.perplexity("news", kind), *cost, size
    rows = [
        [
            name,
            f"{figure:.2f}",
            f"{seconds:.0f} s, {peak:,.0f} MB",
            f"{size / 2**20:,.0f} MB",
            f"{word:.3g} µs",
        ]
        for name, (figure, word, seconds, peak, size) in results.items()
    ]
    table("Gain and cost, on news", ["", "Test perplexity", "Training", "On disk", "A word"], rows)


def peers(runs):
    import kenlm
    from gensim.models import LsiModel
    from scipy.sparse import csc_matrix, diags_array
    from scipy.sparse.linalg import svds

    train = runs.text("news", "train")
    test, rows = limited(runs, "test").read_text().splitlines(), []
    for order in (2, 3):
        (arpa, theirs), folder = lmplz(runs, order), runs.work / "timed"
        ours = purport_lm(
            "train", train, "-o", folder, "--order", order, "--vocab", 20_000, "--semantic", "off"
        )
        peer, lm = kenlm.Model(str(arpa)), purport.lm.load(folder)
        result = lm.perplexity(runs.text("news", "test"))
        expected = 10 ** (-sum(map(peer.score, test)) / result.words)
        rows.append([f"Order {order}: perplexity", f"{result.perplexity:.2f}", f"{expected:.2f}", ""])
        costs = ["{:.1f} s, {:,.0f} MB".format(*run) for run in (ours, theirs)]
        rows.append([f"Order {order}: build", *costs, f"{theirs[0] / ours[0]:.2f}x"])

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
    table("Building, beside KenLM and gensim, on news", ["", "Purport", "Peer", "Speed"], rows)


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


PARTS = {
    part.__name__: part
    for part in (perplexity, gain_and_cost, smoothing, wikitext, librispeech, peers, together)
}


def main(data: Path, work: Path | None = None, parts=PARTS) -> None:
    with TemporaryDirectory() as scratch:
        runs = Runs(data, work or Path(scratch))
        runs.work.mkdir(exist_ok=True)
        for part in parts:
            PARTS[part](runs)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]), parts=sys.argv[3:] or PARTS)
