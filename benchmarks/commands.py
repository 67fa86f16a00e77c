"""The command line's own costs, as a part of the `scale` table.

Each figure is CPU time, and its ratio to the baseline that the row names.
"""

import json
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

import purport

from .servers import beside, brief, cpu_each
from .speed import run

LINES, LISTS = 20_000, 200
STAGES = ("Python and imports", "`load`, with its checksums", "the first parse")
START_UP = """import sys, time
from purport import load
imported = time.process_time()
engine = load(sys.argv[1])
loaded = time.process_time()
engine.parse(sys.argv[2])
print(imported, loaded - imported, time.process_time() - loaded)"""


def measure(model: Path, texts: list[str]):
    """Yield (row label, figure) for a trained model."""
    start = min(run("parse", model, texts[0]).cpu for _ in range(2))
    stages = subprocess.check_output([sys.executable, "-c", START_UP, model, texts[0]], text=True).split()
    for stage, seconds in zip(STAGES, stages, strict=True):
        yield f"Start-up: {stage}", brief(float(seconds))

    def piped(lines, *options):
        path = model.with_name("lines.txt")
        path.write_text("\n".join(lines), encoding="utf-8")
        with path.open() as given:
            return (run("parse", model, *options, stdin=given).cpu - start) / len(lines)

    engine, many = purport.load(model), [*islice(cycle(texts), LINES)]
    each = cpu_each(time.process_time, engine.parse_many, [texts, many]) / LINES
    yield "A piped line, against `parse_many`", beside(piped(many), each)
    objects = [json.dumps({"text": text}) for text in many]
    yield "A `--jsonl` text, against `parse_many`", beside(piped(objects, "--jsonl"), each)
    lists = [[f"{text} {other[:4]}" for other in many[:100]] for text in many[:LISTS]]
    each = cpu_each(time.process_time, engine.parse_nbest, lists)
    objects = [json.dumps({"nbest": nbest}) for nbest in lists]
    yield "A `--jsonl` 100-best list, against `parse_nbest`", beside(piped(objects, "--jsonl"), each)


def measure_evaluation(folder: Path, *, folds: bool):
    """Yield (row label, figure), given a generated project and its model."""
    model, train, report = folder / "model", folder / "train.jsonl", f"--report={folder / 'report.html'}"
    with train.open() as lines:
        parsing = run("parse", model, "--jsonl", stdin=lines).cpu
    yield (
        "`evaluate` on all examples, against `parse` of them",
        beside(run("evaluate", model, train).cpu, parsing),
    )
    yield "The same with `--report`", beside(run("evaluate", model, train, report).cpu, parsing)
    if not folds:
        return
    options = f"--language={purport.load(model).language}", f"--catalog=s0={folder / 'names.txt'}"
    training = run("train", train, "-o", folder / "again", *options).cpu
    crossed = run("evaluate", train, *options, report).cpu
    yield "Five folds with `--report`, against five runs of `train`", beside(crossed, 5 * training)
