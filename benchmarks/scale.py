"""Every job on generated data: tiny, usual, and ten times that. It needs no data folder.

The baseline of a large input is the usual one times the growth in size: no job should cost more than that.
"""

import json
import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import purport
from purport.text.language import common_words

from .speed import run
from .understanding import heading, line

# Examples, intents, slot types and catalog entries.
SIZES = {
    "tiny": (10, 5, 1, 10),
    "usual": (13_000, 100, 20, 1_000_000),
    "ten times": (130_000, 1_000, 200, 10_000_000),
}


class World:
    """Intents that are told by a few words of their own, and whose slots follow a marker word."""

    def __init__(self, language, intents, slots):
        self.random, self.space = Random(0), "" if language == "zh" else " "
        words = [word for word in common_words(language)[0] if word.isalpha()]
        self.common, self.rare = words[:150], words[3000:]
        self.markers = self.random.sample(words[150:3000], slots)
        self.intents = [
            (self.random.sample(words[150:3000], 6), self.random.sample(range(slots), min(slots, 3)))
            for _ in range(intents)
        ]

    def name(self):
        return self.space.join(self.random.choices(self.rare, k=self.random.randint(2, 3)))

    def row(self, number, names):
        own, slots = self.intents[number % len(self.intents)]
        text = self.space.join(
            self.random.sample([*self.random.sample(own, 3), *self.random.sample(self.common, 2)], 5)
        )
        spans = []
        for slot in self.random.sample(slots, self.random.randint(1, min(len(slots), 2))):
            text += self.space + self.markers[slot] + self.space
            value = self.random.choice(names) if slot == 0 else self.name()
            spans.append({"slot": f"s{slot}", "start": len(text), "end": len(text) + len(value)})
            text += value
        return {"text": text, "intent": f"i{number % len(self.intents)}", "slots": spans}


def write(path, lines):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{text}\n" for text in lines)
    return path


def each(call, inputs):
    """Return the median CPU time of a call."""
    call(inputs[0])
    times = []
    for given in inputs:
        started = time.process_time()
        call(given)
        times.append(time.process_time() - started)
    return f"{1e6 * median(times):,.0f} µs" if median(times) < 1e-3 else f"{1e3 * median(times):,.1f} ms"


def measure(folder, language, examples, intents, slots, entries):
    world, model = World(language, intents, slots), folder / "model"
    names = [world.name() for _ in range(min(entries, 10_000))]
    catalog = write(
        folder / "names.txt", (names[at] if at < len(names) else world.name() for at in range(entries))
    )
    train = write(folder / "train.jsonl", (json.dumps(world.row(at, names)) for at in range(examples)))
    rows = [world.row(at, names) for at in range(max(examples // 10, 10))]
    test, texts = write(folder / "test.jsonl", map(json.dumps, rows)), [row["text"] for row in rows]
    yield "`purport train`, no catalog", run("train", train, "-o", model, "--language", language)
    yield (
        "`purport train`",
        run("train", train, "-o", model, "--language", language, f"--catalog=s0={catalog}"),
    )
    yield "`purport parse`, one text", run("parse", model, texts[0])
    with write(folder / "texts.txt", texts * 10).open() as lines:
        yield "`purport parse`, as many lines as examples", run("parse", model, stdin=lines)
    yield "`purport evaluate`, a tenth as many", run("evaluate", model, test)
    yield "The same with `--report`", run("evaluate", model, test, "--report", folder / "report.html")

    engine, few = purport.load(model), texts[:200]
    named = [row for row in rows if row["slots"][-1]["slot"] == "s0"][:100]
    right = sum(
        result.intent == row["intent"] for result, row in zip(engine.parse_many(texts), rows, strict=True)
    )
    yield "Intents right", f"{right / len(rows):.0%}"
    yield "`parse`", each(engine.parse, few)
    yield "`parse`, a misheard name", each(engine.parse, [row["text"][:-1] + "a" for row in named])
    yield "`parse`, 2,000 characters", each(engine.parse, [(f"{text} " * 200)[:2000] for text in few[:10]])
    lists = [
        [(f"{text} {word}", -0.1 * rank) for rank, word in enumerate(world.common[:100])] for text in few[:20]
    ]
    yield "`parse_nbest`, 100 hypotheses", each(engine.parse_nbest, lists)
    yield "`explain`", each(engine.explain, few[:50])
    contacts = {"s0": [world.name() for _ in range(200)]}
    yield "`parse` with 200 entries of its own", each(partial(engine.parse, entries=contacts), few[:20])
    yield "`search`", each(partial(engine.search, "s0"), names[:10])
    batches = [[world.name() for _ in range(1000)] for _ in range(8)]
    yield "`add_entries`, 1,000, saved", each(partial(engine.add_entries, "s0", save=True), batches)
    yield "`parse` after those edits", each(engine.parse, few)
    yield (
        "`purport catalog add`, 1,000",
        run("catalog", "add", model, "s0", write(folder / "more.txt", batches[0])),
    )


def main(_data: Path | None = None):
    columns = {}
    for label, language, sizes in [
        *((label, "en", sizes) for label, sizes in SIZES.items()),
        ("Chinese", "zh", SIZES["usual"]),
    ]:
        with TemporaryDirectory() as scratch:
            if not columns:  # compile first
                list(measure(Path(scratch), language, *sizes))
            columns[label] = dict(measure(Path(scratch), language, *sizes))
    heading("Job", *columns)
    line(
        "Examples, intents, slot types, entries",
        *(
            ", ".join(f"{n:_}".replace("_", " ") for n in SIZES.get(label, SIZES["usual"]))
            for label in columns
        ),
    )
    for job in columns["tiny"]:
        line(job, *(column[job] for column in columns.values()))
    line("`purport --help`", min(run("--help") for _ in range(5)), "", "", "")


if __name__ == "__main__":
    main()
