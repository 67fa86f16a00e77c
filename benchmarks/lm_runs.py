"""Trains and times the models that the language-model benchmarks share."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import purport.lm

SMOOTHINGS = ("plain", "document", "word", "joint")


def cpu_seconds(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def timed(command):
    """Return a command's CPU seconds and peak megabytes. GNU time keeps this process's memory out of it."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = ["time", "-f", "%U %S %M", *map(str, command)]
    run = subprocess.run(command, capture_output=True, text=True, env=environment)
    if run.returncode:
        raise RuntimeError(run.stderr)
    user, system, kilobytes = map(float, run.stderr.splitlines()[-1].split())
    return user + system, kilobytes / 1024


def purport_lm(*arguments):
    return timed([sys.executable, "-m", "purport", "lm", *arguments])


def best_by_kenlm(peer, lists):
    return [max(nbest, key=lambda heard: heard[1] + peer.score(heard[0])) for nbest in lists]


def shown(cost):
    if not cost:
        return "under 10 ms"  # the step of GNU time
    if isinstance(cost, tuple):
        return f"{shown(cost[0])}, {cost[1]:,.0f} MB"
    unit, name = (1, "s") if cost >= 1 else (1e-3, "ms") if cost >= 1e-3 else (1e-6, "µs")
    return f"{cost / unit:,.{int(cost < 10 * unit)}f} {name}"


def table(title, header, rows):
    print(f"\n### {title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


@dataclass
class Runs:
    """Results are kept in `work`, so an interrupted run goes on where it stopped."""

    data: Path
    work: Path

    def remembered(self, name, measure):
        path = self.work / f"{name}.json"
        if not path.exists():
            path.write_text(json.dumps(measure()))
        return json.loads(path.read_text())

    def text(self, corpus, split):
        path = self.work / f"{corpus}-{split}.txt"
        if not path.exists():
            with gzip.open(self.data / f"corpora/{corpus}/{split}.txt.gz") as packed, path.open("wb") as file:
                shutil.copyfileobj(packed, file)
        return path

    def cost(self, corpus, semantic, order=3):
        """Train a model unless it is there. Return its folder, CPU seconds and megabytes."""
        name = f"{corpus}-{semantic}-{order}"
        options = ["--order", order, "--semantic", semantic, "--dev", self.text(corpus, "dev")]
        options += [] if corpus == "books" else ["--vocab", 20_000]
        folder = self.work / name
        return folder, *self.remembered(
            name, lambda: purport_lm("train", self.text(corpus, "train"), "-o", folder, *options)
        )

    def model(self, corpus, semantic, order=3):
        return purport.lm.load(self.cost(corpus, semantic, order)[0])

    def perplexity(self, corpus, semantic, order=3):
        """Return the test perplexity, and the microseconds that it took for a word."""

        def measure():
            lm, test = self.model(corpus, semantic, order), self.text(corpus, "test")
            lm.score_many(["load the kernels"])
            seconds, result = cpu_seconds(lambda: lm.perplexity(test))
            return result.perplexity, 1e6 * seconds / result.words

        return self.remembered(f"{corpus}-{semantic}-{order}-scored", measure)

    def arpa(self, corpus, order=3):
        path = self.work / f"{corpus}-{order}.arpa"
        if not path.exists():
            self.model(corpus, "off", order).export_arpa(path)
        return path
