"""Several commands, corrections and follow-ups. A model wrote and labelled the cases in conversations/."""

import logging
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import purport
from purport.encoder import load_encoder
from purport.evaluation import evaluate
from purport.training import train_project
from purport.training.templates import sample_templates
from tests.conversation.scoring import cases_of, verdict

from .servers import brief, cpu_each, purport_server, served_each
from .speed import latencies, run
from .understanding import ENCODER, heading, line, percents, project, rows

CASES = Path(__file__).with_name("conversations")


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
        uncut._tutor.listener.lattice = uncut._tutor.listener.reconsidered = lambda *_: None
        times = [[median(latencies(each.parse, texts)) for each in (engine, uncut)] for _ in range(5)]
        ratio = median(ours / bare for ours, bare in times)
        line(name, *(f"{100 * count / len(texts):.2f}%" for count in cut), f"{ratio:.2f}")


def growth():
    """Time requests of the example assistant's own commands, drawn apart from those that it trains on."""
    heading("Commands in a request", "All found", "`parse`", "Against one", "A piped line", "`/v1/parse`")
    with TemporaryDirectory() as scratch:
        source, model, lines = (Path(scratch, name) for name in ("example", "model", "lines.txt"))
        purport.write_example(source)
        (engine := purport.train(source)).save(model)
        drawn = [example.text for example in sample_templates(purport.read_project([source]), seed=1)]
        commands, random = (
            [r.text for r in engine.parse_many(drawn) if r.slots and len(r.commands) == 1],
            Random(0),
        )
        times = []
        with purport_server(model) as server:
            for count in (1, 2, 5, 10):
                texts = [" and ".join(random.sample(commands, count)) for _ in range(3000 // count)]
                found = sum(len(result.commands) == count for result in engine.parse_many(texts))
                each = cpu_each(time.process_time, engine.parse, texts)
                times.append(each)
                lines.write_text("\n".join(texts * 5), encoding="utf-8")
                with lines.open() as given:
                    piped = (
                        (run("parse", model, stdin=given).cpu - run("parse", model, texts[0]).cpu)
                        / len(texts)
                        / 5
                    )
                served = served_each(server, "/v1/parse", [{"text": text} for text in texts])
                line(
                    count,
                    f"{found / len(texts):.0%}",
                    brief(each),
                    f"{each / times[0]:.1f}",
                    brief(piped),
                    brief(served),
                )


def main(data: Path, split: str = "test"):
    logging.getLogger("purport").setLevel(logging.ERROR)
    written_cases()
    mixed(data, split)
    single(data, split)
    growth()


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
