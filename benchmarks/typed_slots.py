"""Each kind of typed slot through the API, the command line and the server. It needs no data folder.

The phrases come from Purport's own sampler, so the peer's share that got a value says nothing of accuracy.
"""

import json
import re
import time
from datetime import datetime
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from dateparser.date import DateDataParser
from text_to_num import alpha2digit

import purport
from purport.values import TYPES, resolve, sample_phrase

from .servers import beside, brief, cpu_each, idle_server, purport_server, served_each
from .speed import run
from .understanding import heading, line

PHRASES, LINES = 300, 20_000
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


def peer_of(kind, language):
    """Return what a user would write with libraries alone: number words to digits, and then dateparser."""
    if kind in ("duration", "date", "time", "datetime"):
        dates = DateDataParser([language])
        return lambda phrase: dates.get_date_data(alpha2digit(phrase, language, 0)).date_obj
    return lambda phrase: re.search(r"\d+", alpha2digit(phrase, language, 0))


def measure(folder, language, idle_each):
    asking, model, rng = train(folder, language), folder / "model", Random(1)
    engine = purport.load(model)
    with purport_server(model) as server:
        for kind, word in asking.items():
            phrases = [sample_phrase(kind, language, rng) for _ in range(PHRASES)]
            texts, peer = [f"{word} {phrase}" for phrase in phrases], peer_of(kind, language)
            theirs = sum(peer(phrase) is not None for phrase in phrases) / PHRASES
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
                beside(api_each(peer, phrases), reading),
                f"{ours / PHRASES:.0%} / {theirs:.0%}",
                brief(parsing),
                beside(piped, parsing),
                beside(served, parsing + idle_each),
            )


def main(_data: Path | None = None):
    with idle_server() as idle:
        idle_each = served_each(idle, "/nothing", [{}] * 1000)
    heading(
        "Type",
        "`resolve`",
        "The peer, against `resolve`",
        "Got a value: `parse` / peer",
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
