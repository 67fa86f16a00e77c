"""Typed values beside two peers, and then through the API, the command line and the server.

It needs no data folder. OVOS's parsers hold other packages back, so they get an environment of their own:
name its Python in OVOS_PYTHON.
"""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from datetime import datetime
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import purport
from purport.languages import language_file
from purport.values import TYPES, resolve, sample_phrase

from .servers import beside, brief, cpu_each, idle_server, purport_server, served_each
from .speed import run
from .understanding import heading, line

PHRASES, LINES, WARM_UP = 300, 20_000, 30
NOW = datetime(2025, 3, 26, 12)
# The word that asks for each of TYPES.
ASKING = {
    "en": ["count", "pick", "dim", "heat", "wait", "book", "wake", "remind"],
    "de": ["zähle", "wähle", "dimme", "heize", "warte", "buche", "wecke", "erinnere"],
}
api_each = partial(cpu_each, time.process_time)


def train(folder, language):
    asking = dict(zip(TYPES, ASKING[language], strict=True))
    project = {
        "language": language,
        "slots": {kind: {"type": kind} for kind in TYPES},
        "intents": {kind: {"templates": [f"{word} {{{kind}}}"]} for kind, word in asking.items()},
    }
    (folder / "purport.yml").write_text(json.dumps(project))
    purport.train(folder / "purport.yml").save(folder / "model")
    return asking


def score(reader, python, job):
    script = Path(__file__).with_name("typed_readers.py")
    done = subprocess.run(
        [python, "-P", script, reader], input=json.dumps(job), capture_output=True, text=True, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])  # OVOS logs there too


def compare():
    pythons = {"Purport": sys.executable, "dateparser": sys.executable, "OVOS": os.environ.get("OVOS_PYTHON")}
    pythons = {reader: python for reader, python in pythons.items() if python}
    cases = defaultdict(list)
    for row in Path(__file__).with_name("typed_phrases.tsv").read_text("utf-8").splitlines():
        language, *case = row.split("\t")
        cases[language].append(case)
    peers = [*pythons][1:]
    heading(
        "Language",
        *(f"{reader}: right / wrong" for reader in pythons),
        "Purport: new / seen phrase",
        *(f"{peer}: new / seen" for peer in peers),
    )
    for language, own in cases.items():
        rng = Random(0)
        warm_up = [(kind, sample_phrase(kind, language_file(language), rng)) for kind, *_ in own * WARM_UP]
        job = {"language": language, "warm_up": warm_up, "cases": own}
        ours, *theirs = results = [score(reader, python, job) for reader, python in pythons.items()]
        line(
            language,
            *(f"{result['right']} / {result['wrong']}" for result in results),
            f"{brief(ours['new'])} / {brief(ours['seen'])}",
            *(" / ".join(beside(result[key], ours[key]) for key in ("new", "seen")) for result in theirs),
        )


def measure(folder, language, idle_each):
    asking, model, rng = train(folder, language), folder / "model", Random(1)
    engine = purport.load(model)
    with purport_server(model) as server:
        for kind, word in asking.items():
            phrases = [sample_phrase(kind, language_file(language), rng) for _ in range(PHRASES)]
            texts = [f"{word} {phrase}" for phrase in phrases]
            values = [[resolve(kind, phrase, language, NOW)] for phrase in phrases]
            results = engine.parse_many(texts, now=NOW)
            ours = sum(
                not result.refusal and [slot.value for slot in result.slots] == value
                for result, value in zip(results, values, strict=True)
            )
            reading = api_each(partial(resolve, kind, language=language), phrases)
            parsing = api_each(engine.parse, texts)
            (folder / "texts.txt").write_text("\n".join(rng.choices(texts, k=LINES)), encoding="utf-8")
            with (folder / "texts.txt").open() as lines:
                piped = (run("parse", model, stdin=lines).cpu - run("parse", model, texts[0]).cpu) / LINES
            served = served_each(server, "/v1/parse", [{"text": text} for text in texts])
            yield (
                f"`{kind}`, {language}",
                brief(reading),
                f"{ours / PHRASES:.0%}",
                brief(parsing),
                beside(piped, parsing),
                beside(served, parsing + idle_each),
            )


def main(_data: Path | None = None):
    compare()
    with idle_server() as idle:
        idle_each = served_each(idle, "/nothing", [{}] * 1000)
    heading(
        "Type",
        "`resolve`",
        "`parse` gave that value",
        "`parse`",
        "A piped line, against `parse`",
        "`/v1/parse`, against `parse` plus idle",
    )
    for language in ASKING:
        with TemporaryDirectory() as scratch:
            for row in measure(Path(scratch), language, idle_each):
                line(*row)


if __name__ == "__main__":
    main()
