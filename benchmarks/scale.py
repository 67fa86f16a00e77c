"""Training and parsing on generated data, through the API, the command line and the server:
python -m benchmarks.scale DATA [SIZE...]

Figures are CPU time, followed by their ratio to the baseline that the row names.
"""

import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from rapidfuzz import fuzz, process

import purport
from purport.data.projects.sources import read_examples

from . import commands, server_scale
from .generated import SIZES, write_lines, write_project
from .peers import SvmAndCrfsuite
from .servers import brief
from .speed import run
from .understanding import heading, line

PEER_EXAMPLES = 13_000  # the peer would take hours over more


def each(call, inputs):
    """Return the median CPU time of a call."""
    call(inputs[0])
    times = []
    for given in inputs:
        started = time.process_time()
        call(given)
        times.append(time.process_time() - started)
    return median(times)


def against(seconds, baseline):
    if not baseline:
        return brief(seconds)
    ratio = seconds / baseline
    return f"{brief(seconds)}, {ratio:.0f}x" if ratio >= 10 else f"{brief(seconds)}, {ratio:.2g}x"


def measure_training(folder, world, size):
    """Train the model. Return the peer, if there is one, and the figures by row."""
    rows, peer, started = folder / "train.jsonl", None, time.process_time()
    purport.train(rows, language=world.language)
    ours = time.process_time() - started
    if SIZES[size][0] <= PEER_EXAMPLES:
        peer = SvmAndCrfsuite(read_examples(rows))
    theirs = peer and time.process_time() - started - ours
    options = f"--language={world.language}", f"--catalog=s0={folder / 'names.txt'}"
    command = run("train", rows, "-o", folder / "model", *options)
    return peer, {
        "`train` with no catalog, against LinearSVC + CRFsuite": against(ours, theirs),
        "`purport train` with the catalog, against the row above": against(command.cpu, ours),
        "Its memory": f"{command.megabytes:,.0f} MB",
    }


def measure_parsing(engine, peer, world, rows):
    """Yield (row label, figure)."""
    texts = [row["text"] for row in rows]
    results = engine.parse_many(texts, refuse=False)
    right = sum(result.intent == row["intent"] for result, row in zip(results, rows, strict=True))
    yield "Intents right", f"{right / len(rows):.0%}"

    few = texts[:200]
    parse = each(engine.parse, few)
    yield (
        "`parse`, against LinearSVC + CRFsuite",
        against(parse, peer and each(peer.parse_many, [[t] for t in few])),
    )
    many = (texts * 1000)[:10_000]
    theirs = peer and each(peer.parse_many, [many[:1000]]) / 1000
    yield (
        "`parse_many`, a text, against the same",
        against(each(engine.parse_many, [many]) / len(many), theirs),
    )
    long = [(f"{text} " * 200)[:2000] for text in few[:10]]
    yield (
        "2,000 characters, against `parse` of as many",
        against(each(engine.parse, long), parse * 2000 / median(map(len, few))),
    )
    lists = [
        [(f"{text} {word}", -0.1 * rank) for rank, word in enumerate(world.common[:100])] for text in few[:20]
    ]
    yield "100 hypotheses, against `parse` of each", against(each(engine.parse_nbest, lists), 100 * parse)
    words = median(len(engine.explain(text).cues) for text in few[:50])
    yield "`explain`, against a `parse` a word", against(each(engine.explain, few[:50]), words * parse)


def measure_catalog(engine, folder, world, rows, names):
    """Yield (row label, figure). This edits the model."""
    catalog = (folder / "names.txt").read_text("utf-8").splitlines()
    scan = each(lambda name: process.extract(name[:-1], catalog, scorer=fuzz.ratio, limit=10), names[:3])
    misheard = [row["text"][:-1] + "a" for row in rows if row["slots"][-1]["slot"] == "s0"][:100]
    yield "`parse` of a misheard name, against a RapidFuzz scan", against(each(engine.parse, misheard), scan)
    yield "`search`, against the same", against(each(partial(engine.search, "s0"), names[:20]), scan)

    few = [row["text"] for row in rows[:200]]
    parse, batches = each(engine.parse, few), [[world.name() for _ in range(1000)] for _ in range(8)]
    own = each(partial(engine.parse, entries={"s0": batches[0][:200]}), few[:20])
    added = each(partial(engine.add_entries, "s0", save=True), batches)
    yield "`add_entries` of 1,000, saved, against the goal of 100 ms", against(added, 0.1)
    yield "`parse` with 200 entries of its own, against adding as many", against(own, added / 5)
    yield "`parse` after those edits, against before", against(each(engine.parse, few), parse)
    fresh = run("parse", folder / "model", few[0])
    command = run("catalog", "add", folder / "model", "s0", write_lines(folder / "more.txt", batches[0]))
    yield "`purport catalog add` of 1,000, against `purport parse`", against(command.cpu, fresh.cpu)


def measure(size):
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        world, rows, names = write_project(folder, size)
        peer, figures = measure_training(folder, world, size)
        model, texts = folder / "model", [row["text"] for row in rows]
        figures.update(measure_parsing(purport.load(model), peer, world, rows))
        figures.update(commands.measure(model, texts))
        figures.update(commands.measure_evaluation(folder, folds=size != "ten times"))
        figures.update(server_scale.measure(model, texts, names))
        figures.update(measure_catalog(purport.load(model), folder, world, rows, names))
        return figures


def main(_data: Path | None = None, *sizes: str):
    measure("tiny")  # compiles
    columns = {size: measure(size) for size in sizes or SIZES}
    heading("Job", *columns)
    line(
        "Examples / intents / slot types / entries",
        *(" / ".join(f"{n:,}" for n in SIZES[size]) for size in columns),
    )
    for job in dict.fromkeys(job for column in columns.values() for job in column):
        line(job, *(column.get(job, "") for column in columns.values()))
    print(f"\n`purport --help` takes {brief(min(run('--help').wall for _ in range(5)))}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
