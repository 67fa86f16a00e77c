"""Training and parsing time and memory on SNIPS, beside CRFsuite."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import purport
from purport.numeric.kernels import cores

from .peers import BEST, QUICK, SvmAndCrfsuite
from .understanding import ENCODER, line, rows
from .weighting_data import CATALOGS, catalog_file


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float

    def __str__(self):
        return f"{self.cpu:.2f} CPU-s, {self.wall:.2f} s, {self.megabytes:.0f} MB"


# A child's peak memory starts at its parent's, so a small process stands between.
MEASURE = """import os, subprocess, sys, time
started = time.perf_counter()
_, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(status, used.ru_utime + used.ru_stime, time.perf_counter() - started, used.ru_maxrss / 1024)"""


def run(*arguments, stdin=None, **variables):
    """Run the purport command as a user would, and return what it cost."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-c", MEASURE, sys.executable, "-m", "purport", "-q", *map(str, arguments)]
    done = subprocess.run(command, stdin=stdin, capture_output=True, text=True, env=environment | variables)
    status, *cost = map(float, done.stdout.split())
    if status:
        raise RuntimeError(done.stderr)
    return Cost(*cost)


def latencies(call, examples):
    for example in examples:
        started = time.perf_counter()
        call(example)
        yield 1e6 * (time.perf_counter() - started)


def tag(peer, example):
    return peer.tag(example.text, example.intent)


def batch_costs(engine, peer, examples):
    """Return microseconds a text: our CPU time, our time by the clock, and the peer's CPU time."""
    texts = [example.text for example in examples]
    started, wall = time.process_time(), time.perf_counter()
    engine.parse_many(texts)
    middle, wall = time.process_time(), time.perf_counter() - wall
    for example in examples:
        peer.tag(example.text, example.intent)
    return [1e6 * seconds / len(texts) for seconds in (middle - started, wall, time.process_time() - middle)]


def main(data: Path):
    train, test = data / "nlu/snips/train.jsonl.gz", rows(data, "snips", "test")
    catalogs = [
        f"--catalog={slot}={catalog_file(data, name)}"
        for slot, names in CATALOGS["snips"].items()
        for name in names.split()
    ]
    quick, best = (SvmAndCrfsuite(rows(data, "snips", "train"), setting) for setting in (QUICK, BEST))
    # The peer trains at its quick setting, and tags with whichever model does so faster.
    peer = min(quick, best, key=lambda peer: median(latencies(partial(tag, peer), test * 5)))
    print("| Job | Purport | CRFsuite | Times faster |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        models = {label: Path(scratch, label) for label in ("no catalogs", "1.36 M entries", "the encoder")}
        example, cold = Path(scratch, "example"), {"NUMBA_CACHE_DIR": str(Path(scratch, "cache"))}
        jobs = ("init", example), ("train", example, "-o", example / "model")
        first = [run(*job, **cold) for job in (*jobs, ("parse", example / "model", "play nora veil"))]
        cpu, wall, megabytes = zip(*first, strict=True)
        total = Cost(sum(cpu), sum(wall), max(megabytes))
        line("The quickstart's three commands, with no cache", total, "", "")
        fresh = min(run("parse", example / "model", "play nora veil in the kitchen") for _ in range(5))
        line("A fresh `purport parse`, the example", fresh, "", "")
        for (label, model), options in zip(
            models.items(), ([], catalogs, ["--encoder", ENCODER, "--no-tune"]), strict=True
        ):
            cost = run("train", train, "-o", model, *options)
            line(
                f"`purport train`, {label}",
                cost,
                f"{quick.tagger_seconds:.1f} CPU-s",
                f"{quick.tagger_seconds / cost.cpu:.1f}",
            )
        fresh = min(run("parse", models["1.36 M entries"], "play something by nora veil") for _ in range(3))
        print(f"| A fresh `purport parse`, 1.36 M entries | {fresh} | | |")

        for label, model in models.items():
            engine, ours, theirs = purport.load(model), [], []
            for _ in range(5):  # in turns, so that both meet the same load
                ours += latencies(lambda example, engine=engine: engine.parse(example.text), test)
                theirs += latencies(partial(tag, peer), test)
            slowest = sorted(ours)[len(ours) * 99 // 100]
            print(
                f"| `parse`, {label} | median {median(ours):.0f} µs, p99 {slowest:,.0f} µs "
                f"| median {median(theirs):.0f} µs | {median(theirs) / median(ours):.2f} |"
            )

        engine = purport.load(models["no catalogs"])
        for threads in sorted({1, cores()}):
            with patch.dict(os.environ, NUMBA_NUM_THREADS=str(threads)):
                cpu, wall, theirs = map(
                    median, zip(*(batch_costs(engine, peer, test * 20) for _ in range(7)), strict=True)
                )
            label = f"`parse_many` on {threads} of {cores()} cores, a text"
            line(label, f"{cpu:.1f} CPU-µs, {wall:.1f} µs", f"{theirs:.0f} CPU-µs", f"{theirs / cpu:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
