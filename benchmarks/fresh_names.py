"""Misheard names that no threshold or weight was tuned on: spoken by Piper, and heard by Whisper base.

    pip install ctranslate2 piper-tts torch transformers

The first run takes about five minutes, and keeps the transcripts. Piper varies, so new ones differ a little.
"""

import json
import sys
from pathlib import Path

from scripts.voices import VOICES, speak, transcribe

from .names import CATALOGS, WIKIDATA, plain, read_rows, train_on, verdict
from .plots import WORK
from .speech_sets import drawn_names, name_requests
from .understanding import heading, line, percents

REQUESTS = 250


def name_of(row):
    (slot,) = row["slots"]
    return plain([row["text"][slot["start"] : slot["end"]]])[0]


def transcribed(data):
    met = (
        read_rows(data / "spoken_names/train.jsonl.gz")
        + name_requests(data, "dev")
        + name_requests(data, "test")
    )
    known = {*map(name_of, met)}
    rows = [row for row in drawn_names(data, 400, seed=1) if name_of(row) not in known][:REQUESTS]
    WORK.mkdir(parents=True, exist_ok=True)
    with (WORK / "fresh_names.jsonl").open("a+", encoding="utf-8") as kept:
        kept.seek(0)
        heard = [*map(json.loads, kept)]
        for at, row in list(enumerate(rows))[len(heard) :]:
            nbest = transcribe(speak(row["text"], VOICES[at % len(VOICES)]), WORK)
            heard.append(row | {"asr": nbest[0]["text"], "nbest": nbest})
            print(json.dumps(heard[-1]), file=kept, flush=True)
    return heard


def main(data: Path):
    rows = transcribed(data)
    listed = sum(row["slots"][0]["value"] is not None for row in rows)
    heading("Catalogs", "Input", f"Names found ({listed})", f"Wrong entries ({len(rows)})")
    for label, groups in (("The set's own", [CATALOGS]), ("With Wikidata", [CATALOGS, WIKIDATA])):
        engine = train_on(data, *groups)
        for name, parse, field in (
            ("First hypothesis", engine.parse, "asr"),
            ("All five", engine.parse_nbest, "nbest"),
        ):
            verdicts = [verdict(row, parse(row[field]), WIKIDATA in groups) for row in rows]
            line(
                label,
                name,
                percents(verdicts.count("right") / listed),
                percents(verdicts.count("wrong") / len(rows)),
            )
    spelled = sum(
        f" {name_of(row)} " in f" {plain([row['asr']])[0]} " for row in rows if row["slots"][0]["value"]
    )
    print(f"\nThe first hypothesis spells {spelled / listed:.1%} of the listed names rightly.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
