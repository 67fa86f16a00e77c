"""Spoken names that no threshold or weight was tuned on, from the transcript and from the frames.

It needs what `speech` does, and shares that benchmark's recognizer, test voice and folder of frames.
"""

import sys
from pathlib import Path

from .names import CATALOGS, plain, read_rows, train_on, verdict
from .speech_frames import WORK, Studio
from .speech_sets import drawn_names, name_requests
from .understanding import heading, line, percents

REQUESTS = 300


def name_of(row):
    (slot,) = row["slots"]
    return plain([row["text"][slot["start"] : slot["end"]]])[0]


def fresh_requests(data):
    met = [
        *read_rows(data / "spoken_names/train.jsonl.gz"),
        *name_requests(data, "dev"),
        *name_requests(data, "test"),
    ]
    known = {*map(name_of, met)}
    return [row for row in drawn_names(data, 400, seed=1) if name_of(row) not in known][:REQUESTS]


def main(data: Path):
    rows, studio = fresh_requests(data), Studio(WORK)
    frames = [studio.frames("test", row["text"]) for row in rows]
    heard, engine = [*map(studio.greedy, frames)], train_on(data, CATALOGS)
    listed = [(row, text) for row, text in zip(rows, heard, strict=True) if row["slots"][0]["value"]]
    heading("Read by", f"Names found ({len(listed)})", f"Wrong entries ({len(rows)})")
    spelled = sum(f" {name_of(row)} " in f" {plain([text])[0]} " for row, text in listed)
    line("The transcript has the name as listed", percents(spelled / len(listed)), "")
    for title, results in (
        ("`parse` of the transcript", engine.parse_many(heard)),
        ("`parse_ctc`", [engine.parse_ctc(own, studio.labels) for own in frames]),
    ):
        verdicts = [*map(verdict, rows, results)]
        line(
            title,
            percents(verdicts.count("right") / len(listed)),
            percents(verdicts.count("wrong") / len(rows)),
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
