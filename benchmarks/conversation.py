"""Several commands, corrections and follow-ups. A model wrote and labelled the cases in conversations/."""

import logging
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import purport
from purport.encoder import load_encoder
from purport.evaluation import evaluate
from purport.training import train_project
from tests.conversation.scoring import cases_of, verdict

from .speed import latencies
from .understanding import ENCODER, heading, line, percents, project, rows

CASES = Path(__file__).with_name("conversations")
COMMANDS = ["set the volume to 30 percent", "play norah vale", "set a timer for ten minutes"]


def written_cases():
    heading("Conversations", "Right", "Refused", "Wrong")
    tallies = {"English": Counter(), "Eleven other languages": Counter()}
    for folder in sorted(CASES.iterdir()):
        engine, title = purport.train(folder), "English" if folder.name == "en" else "Eleven other languages"
        tallies[title].update(verdict(engine, case) for case in cases_of(folder))
    for title, tally in tallies.items():
        line(f"{title} ({tally.total()})", tally["right"], tally["refused"], tally["wrong"])


def mixed(data, split):
    heading("MixSNIPS, trained on SNIPS", "Intents and every slot right")
    for title, encoder in (("No encoder", None), ("With the encoder", load_encoder(ENCODER))):
        engine = train_project(project(data, "snips"), encoder=encoder, tune=False)
        line(title, percents(evaluate(engine, rows(data, "mixsnips", split), refuse=False).frame_accuracy))


def single(data, split):
    heading("Single commands", "Wrongly split", "With `--no-refuse`", "Median time, against never cutting")
    for name in ("snips", "slurp", "clinc150"):
        engine = train_project(project(data, name))
        texts = [example.text for example in rows(data, name, split) if example.intent != "oos"]
        cut = (sum(bool(r.then) for r in engine.parse_many(texts, refuse=refuse)) for refuse in (True, False))
        uncut = purport.Engine(engine.model)
        uncut._listener.reconsider = lambda *_: None
        times = [[median(latencies(each.parse, texts)) for each in (engine, uncut)] for _ in range(5)]
        ratio = median(ours / bare for ours, bare in times)
        line(name, *(f"{100 * count / len(texts):.2f}%" for count in cut), f"{ratio:.2f}")


def growth():
    with TemporaryDirectory() as scratch:
        purport.write_example(Path(scratch, "example"))
        engine = purport.train(Path(scratch, "example"))
    heading("Commands in a request", "Time", "Time for each")
    for count in (1, 2, 5, 10):
        texts = [" and ".join((COMMANDS * 5)[first : first + count]) for first in range(len(COMMANDS))]
        assert all(len(engine.parse(text).commands) == count for text in texts)
        time = median(latencies(engine.parse, texts * 100))
        line(count, f"{time:,.0f} µs", f"{time / count:.0f} µs")


def main(data: Path, split: str = "test"):
    logging.getLogger("purport").setLevel(logging.ERROR)
    written_cases()
    mixed(data, split)
    single(data, split)
    growth()


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
