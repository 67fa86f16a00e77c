"""How long a parse takes in small projects, beside one in SNIPS with its 13,084 examples.

Each request is timed once, after a warm-up, so that nothing is remembered from a round before.
The assistants' requests are model-written, and many of them are meant to be refused.
"""

import logging
import sys
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory

import purport
from purport.data.records import Project
from purport.engine.warming import warm_up
from purport.training import train_project
from scripts.scorer_projects import assistants, by_intent

from .generated import write_project
from .speed import latencies
from .understanding import heading, line, rows

DRAWS, INTENTS, EXAMPLES = 5, 12, 5


def drawn(data, name):
    groups, test, random = by_intent(rows(data, name, "train")), rows(data, name, "test"), Random(0)
    for _ in range(DRAWS):
        chosen = random.sample(sorted(key for key in groups if len(groups[key]) >= EXAMPLES), INTENTS)
        examples = [example for intent in chosen for example in random.sample(groups[intent], EXAMPLES)]
        yield train_project(Project("en", examples)), [row.text for row in test if row.intent in chosen]


def written():
    for project, requests in assistants(Path(__file__).with_name("assistants")):
        yield train_project(project), [request.text for request in requests]


def generated():
    with TemporaryDirectory() as scratch:
        world, _, names = write_project(folder := Path(scratch), "tiny")
        engine = purport.train(folder / "train.jsonl", catalogs={"s0": [folder / "names.txt"]})
    yield engine, [world.row(at, names)["text"] for at in range(300)]


def main(data: Path):
    logging.getLogger("purport").setLevel(logging.ERROR)
    snips = purport.train(data / "nlu/snips/train.jsonl.gz")
    usual = [example.text for example in rows(data, "snips", "test")]
    snips.parse_many(usual)
    heading("Projects", "Requests", "Median", "Mean", "Median on SNIPS", "Times that")
    for label, projects in (
        ("12 intents of 5 examples from CLINC150", drawn(data, "clinc150")),
        ("The same from SLURP, with slots", drawn(data, "slurp")),
        ("Assistants with catalogs and typed slots", written()),
        ("10 examples of random words, with a catalog", generated()),
    ):
        own, theirs = [], []
        for engine, texts in projects:
            warm_up(engine)
            own += latencies(engine.parse, texts)
            theirs += latencies(snips.parse, usual)
        times = (f"{each:.0f} µs" for each in (median(own), mean(own), median(theirs)))
        line(label, f"{len(own):,}", *times, f"{median(own) / median(theirs):.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
