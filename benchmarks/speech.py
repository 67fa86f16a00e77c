"""Decoding speech, all of it synthetic: Piper's voices, heard by wav2vec2-base-960h in int8.

    pip install kenlm onnx piper-tts torch transformers
    pip install --no-deps flashlight-text pyctcdecode pygtrie
    python -m benchmarks.speech DATA [WORK [PART...]]

Everything is tuned on one voice and reported on another. WORK keeps the frames, which take 20 minutes.
"""

import logging
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from purport.training import train_project
from scripts.fit_scorer import has_slots

from .lm_runs import Runs, cpu_seconds, table
from .names import CATALOGS, OTHERS, WIKIDATA, train_on, verdict
from .speech_frames import FRAME_SECONDS, WORK, Studio
from .speech_news import peers, semantics
from .speech_sets import calls, name_requests, small_projects, strays

WAYS = ("Typed", "Greedy, then `parse`", "`parse_ctc`")


def three_ways(engine, studio, text):
    frames = studio.frames("test", text)
    return engine.parse(text), engine.parse(studio.greedy(frames)), engine.parse_ctc(frames, studio.labels)


def shares(title, tallies, kind, total):
    return [f"{title} ({total})", *(f"{tally[kind] / total:.1%}" for tally in tallies)]


def tally(judged):
    return [Counter(column) for column in zip(*judged, strict=True)]


def contact(row, result):
    wanted, taken = (
        row["slots"][0]["value"],
        [slot.value for slot in result.slots if slot.match and result.intent],
    )
    return "found" if taken == [wanted] else "bent" if taken and not wanted else "other"


def requests(runs, studio):
    engine, rows = train_on(runs.data, CATALOGS), name_requests(runs.data, "test")
    found = tally(
        [verdict(row, result) for result in three_ways(engine, studio, row["text"])] for row in rows
    )
    listed = sum(row["slots"][0]["value"] is not None for row in rows)
    lines = [
        shares("Names found", found, "right", listed),
        shares("Wrong entries", found, "wrong", len(rows)),
    ]
    texts = strays(runs.data, "test")
    acted = tally([bool(result.intent) for result in three_ways(engine, studio, text)] for text in texts)
    lines.append(shares("Strays acted on", acted, True, len(texts)))

    def outcome(request, result):
        if not result.intent or not request.intent:
            return "acted" if result.intent else "refused"
        return "right" if result.intent == request.intent and has_slots(request, result.slots) else "wrong"

    judged, wanted, astray = [], 0, []
    for project, labelled in small_projects("test"):
        engine, wanted = train_project(project), wanted + sum(bool(each.intent) for each in labelled)
        judged += [
            [outcome(each, result) for result in three_ways(engine, studio, each.text)] for each in labelled
        ]
        astray += [
            [bool(result.intent) for result in three_ways(engine, studio, text)] for text in texts[::3]
        ]
    lines.append(shares("Small projects: right", tally(judged), "right", wanted))
    lines.append(shares("Small projects: wrong", tally(judged), "wrong", wanted))
    lines.append(shares("Small projects: near misses acted on", tally(judged), "acted", len(judged) - wanted))
    lines.append(shares("Small projects: strays acted on", tally(astray), True, len(astray)))

    engine, rows = calls("test")
    found = tally(
        [contact(row, result) for result in three_ways(engine, studio, row["text"])] for row in rows
    )
    lines.append(shares("Contacts found", found, "found", len(rows) // 2))
    lines.append(shares("Near neighbours taken for a contact", found, "bent", len(rows) // 2))
    table("Spoken requests", ["", *WAYS], lines)


def scale(runs, studio):
    rows = name_requests(runs.data, "test")[:200]
    frames = [studio.frames("test", row["text"]) for row in rows]
    audio, lines = FRAME_SECONDS * sum(map(len, frames)), []
    few = train_on(runs.data, CATALOGS)
    for slot in CATALOGS:
        wanted = [
            each["value"] for row in rows for each in row["slots"] if each["slot"] == slot and each["value"]
        ]
        names = few.catalogs.entries(few._ledger.editor.slot_number(slot), 0).names
        few.replace_entries(slot, [*dict.fromkeys([*wanted, *map(names.get, range(333))])][:333])
    for engine in (few, train_on(runs.data, CATALOGS, WIKIDATA, {"song": OTHERS[:3], "movie": OTHERS[3:]})):
        parse = partial(engine.parse_ctc, labels=studio.labels)
        first = cpu_seconds(partial(parse, frames[0]))[0]
        seconds, results = cpu_seconds(partial(list, map(parse, frames)))
        right = sum(verdict(row, result) == "right" for row, result in zip(rows, results, strict=True))
        size = sum(slot.entries for slot in engine.slots.values())
        found = right / sum(row["slots"][0]["value"] is not None for row in rows)
        times = f"{1000 * seconds / len(rows):.1f} ms", f"{seconds / audio:.2%}", f"{first:.1f} s"
        lines.append([f"{size:,}", *times, f"{found:.1%}"])
    table(
        "`parse_ctc` by catalog size",
        ["Entries", "A request", "Of the audio", "The first", "Names found"],
        lines,
    )


PARTS = {part.__name__: part for part in (requests, scale, semantics, peers)}


def main(data: Path, work: Path = WORK, parts=PARTS):
    logging.getLogger("purport").setLevel(logging.ERROR)
    studio = Studio(work)
    for part in parts:
        PARTS[part](Runs(data, work), studio)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]), parts=sys.argv[3:] or PARTS)
