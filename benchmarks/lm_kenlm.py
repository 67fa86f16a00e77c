"""The n-grams' speed beside KenLM's: one sentence, a file's perplexity, n-best lists, import and training.

    python -m benchmarks.lm_kenlm DATA [WORK [JOB...]]

Needs kenlm, and KenLM's `lmplz`, `build_binary` and `query` on the PATH. Both sides score with the trigram
that `lmplz` builds from the news corpus. They take turns, and each keeps its quickest run. Where KenLM has
several ways to do a job, the quickest counts. WORK keeps the trigram between runs.
"""

import math
import resource
import subprocess
import sys
import time
from functools import cached_property, partial
from itertools import accumulate, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import kenlm
import numpy as np

import purport.lm

from .lm_runs import Runs, best_by_kenlm, shown, table

SPLIT = "test"
QUIET = kenlm.Config()
QUIET.show_progress, QUIET.arpa_complain = False, kenlm.ARPALoadComplain.NONE


def clocks():
    """Return the CPU seconds of this process and its commands, and the elapsed seconds."""
    commands = resource.getrusage(resource.RUSAGE_CHILDREN)
    return np.array([time.process_time() + commands.ru_utime + commands.ru_stime, time.perf_counter()])


def race(ours, theirs, rounds, items=1):
    """Return the cells that compare our way of doing a job with the quickest of theirs."""
    times = np.empty((rounds, 1 + len(theirs), 2))
    for turn, number in np.ndindex(times.shape[:2]):
        start = clocks()
        [ours, *theirs][number]()
        times[turn, number] = (clocks() - start) / items
    own, peer = times[:, 0].min(axis=0), times[:, 1:].min(axis=(0, 1))
    return shown(own[0]), shown(peer[0]), *(f"{ratio:.2f}x" for ratio in peer / own)


def run(*command, text=None):
    with (text or Path("/dev/null")).open() as stdin:
        subprocess.run([*map(str, command)], stdin=stdin, capture_output=True, check=True)


def lmplz(text, arpa, megabytes):
    """Run it with buffers to suit its memory, as the default ones take longer to set up than a small job."""
    buffers = ["--sort_block", f"{32 * megabytes}K", "--vocab_estimate", 1000 * megabytes]
    options = ["-o", 3, "-S", f"{megabytes}M", *buffers, "-T", arpa.parent, "--discount_fallback"]
    run("lmplz", *options, "--text", text, "--arpa", arpa)


class Pair(Runs):
    """One trigram, in both libraries."""

    def sentences(self, corpus, split):
        """Return a text without its blank lines, which KenLM would take for sentences."""
        path = self.work / f"{corpus}-{split}-sentences.txt"
        if not path.exists():
            path.write_text(self.text(corpus, split).read_text().replace("\n\n", "\n"))
        return path

    @cached_property
    def trigram(self):
        arpa = self.work / "trigram.arpa"
        if not arpa.with_suffix(".bin").exists():
            lmplz(self.sentences("news", "train"), arpa, 1024)
            run("build_binary", "probing", arpa, arpa.with_suffix(".bin"))
        return arpa

    @cached_property
    def ours(self):
        return purport.lm.import_arpa(self.trigram)

    @cached_property
    def theirs(self):
        """The probing model as it is mapped, as it is read into huge pages, and with emptier tables."""
        copied, roomy = kenlm.Config(), self.work / "roomy.bin"
        copied.load_method = kenlm.LoadMethod.READ
        if not roomy.exists():
            run("build_binary", "-p", 3, "probing", self.trigram, roomy)
        usual = str(self.trigram.with_suffix(".bin"))
        return kenlm.Model(usual), kenlm.Model(usual, copied), kenlm.Model(str(roomy), copied)


def total_of(model, lines):
    return sum(map(model.score, lines))


def perplexities(totals, lines):
    """Show the perplexities that go with our total, a natural log, and KenLM's, to base ten."""
    words = sum(len(line.split()) + 1 for line in lines)
    return f"{math.exp(-totals[0] / words):.2f} ({10 ** (-totals[1] / words):.2f})"


def sentence(pair):
    news, books = (pair.sentences(corpus, SPLIT).read_text().splitlines() for corpus in ("news", "books"))
    short = [" ".join(line.split()[:6]) for line in news]
    for name, lines in (("news", news), ("novels", books), ("six words", short)):
        ours, *theirs = (partial(total_of, model, lines) for model in (pair.ours, *pair.theirs))
        yield (
            f"`score`, {name}",
            *race(ours, theirs, 15, len(lines)),
            perplexities((ours(), theirs[0]()), lines),
        )
    theirs = [partial(total_of, model, news) for model in pair.theirs]
    yield "`score_many`, news", *race(partial(pair.ours.score_many, news), theirs, 15, len(news)), ""


def perplexity(pair):
    def by_kenlm(model, path):
        with path.open("rb") as file:
            return total_of(model, file)

    for corpus, split, rounds in (("news", SPLIT, 15), ("books", "train", 2)):
        path, binary = pair.sentences(corpus, split), pair.trigram.with_suffix(".bin")
        theirs = [partial(by_kenlm, model, path) for model in pair.theirs]
        theirs.append(partial(run, "query", "-v", "summary", binary, text=path))
        result = pair.ours.perplexity(path)
        figures = f"{result.perplexity:.2f} ({10 ** (-theirs[0]() / result.words):.2f})"
        cells = race(partial(pair.ours.perplexity, path), theirs, rounds)
        yield f"`perplexity`, {result.words:,} words", *cells, figures


def nbest(pair):
    utterances = purport.lm.read_nbest(pair.data / f"nbest/librispeech-clean/{SPLIT}.jsonl.gz")
    heard = [[(item.text.lower(), item.score) for item in utterance.nbest] for utterance in utterances]
    lists = [
        purport.lm.Utterance(number, tuple(purport.Hypothesis(*item) for item in items))
        for number, items in enumerate(heard)
    ]
    theirs = [partial(best_by_kenlm, model, heard) for model in pair.theirs]
    yield (
        "`rescore`, a 10-best list",
        *race(partial(purport.lm.rescore, pair.ours, lists), theirs, 7, len(lists)),
        "",
    )


def importing(pair):
    arpa = pair.trigram
    title = f"`import_arpa`, {pair.ours.ngrams.size:,} n-grams"
    yield title, *race(partial(purport.lm.import_arpa, arpa), [partial(kenlm.Model, str(arpa), QUIET)], 2), ""


def training(pair):
    lines, test = (pair.sentences("books", split).read_text().splitlines() for split in ("train", SPLIT))
    text, arpa, folder = (pair.work / name for name in ("small.txt", "small.arpa", "small"))

    def ours():
        purport.lm.train(text, semantic="off").save(folder)

    for words, rounds in ((1_000, 9), (10_000, 9), (100_000, 5), (1_000_000, 3)):
        sizes = accumulate(len(line.split()) for line in lines)
        text.write_text("\n".join([*lines[: len([*takewhile(words.__ge__, sizes)])], ""]))
        theirs = [partial(lmplz, text, arpa, megabytes) for megabytes in (2, 8, 32)]
        cells = race(ours, theirs, rounds)
        totals = total_of(purport.lm.load(folder), test), total_of(kenlm.Model(str(arpa), QUIET), test)
        yield f"`train` and `save`, {words:,} words", *cells, perplexities(totals, test)


JOBS = {job.__name__: job for job in (sentence, perplexity, nbest, importing, training)}


def main(data: Path, work: Path | None = None, jobs=JOBS) -> None:
    with TemporaryDirectory() as scratch:
        pair = Pair(data, work or Path(scratch))
        pair.work.mkdir(exist_ok=True)
        header = ["", "Purport", "KenLM", "Speed, CPU time", "Speed, elapsed", "Perplexity (KenLM's)"]
        table("Trigrams beside KenLM", header, (row for job in jobs for row in JOBS[job](pair)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]), jobs=sys.argv[3:] or JOBS)
