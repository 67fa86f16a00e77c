"""Misheard names: what is found end to end, and the index beside a RapidFuzz scan."""

import gzip
import json
import sys
import time
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process

import purport
from purport.catalog.sounds.alignment import whole_edges
from purport.catalog.sounds.index import build_sounds
from purport.catalog.sounds.ranker import built_in, describe_rivalry, find_alikes
from purport.catalog.sounds.rules import say
from purport.data.catalogs import read_catalog
from purport.languages import language_file
from purport.text.language import load_language
from purport.text.tokens import folded_words

from .weighting_data import CATALOGS as PAIRINGS
from .weighting_data import catalog_file

CATALOGS = {"artist": ["musicoset_artists"], "song": ["billboard_songs"], "movie": ["wikipedia_movies"]}
WIKIDATA = {"artist": ["wikidata_artists"], "movie": ["wikidata_movies"]}
OTHERS = [
    "wikidata_albums",
    "wikidata_songs",
    "wikidata_books",
    "wikidata_tv_shows",
    "wikidata_games",
    "geonames_cities",
]


def read_rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def plain(texts):
    return [" ".join(words) for words in folded_words(texts)]


def misheard_names(rows):
    """Return (heard, right) where the recognizer got the name wrong and the words around it right."""
    pairs = []
    for row in rows:
        (slot,) = row["slots"]
        parts = [row["text"][: slot["start"]], row["text"][slot["end"] :], row["asr"], slot["value"] or ""]
        before, after, heard, right = plain(parts)
        if right and heard.startswith(before) and heard.endswith(after):
            heard = heard.removeprefix(before).removesuffix(after).strip()
            if heard and heard != right:
                pairs.append((heard, right))
    return pairs


def look_ups(data):
    files = [*OTHERS, *(name for slots in (CATALOGS, WIKIDATA) for names in slots.values() for name in names)]
    names = [name for file in files for name in read_catalog(catalog_file(data, file)).names]
    english, folded = (
        load_language(language_file("en")),
        [name for at in range(0, len(names), 9999) for name in plain(names[at : at + 9999])],
    )
    build_sounds(names[:9], np.arange(9), english)
    started = time.process_time()
    index = build_sounds(names, np.arange(len(names)), english)
    built, ranker = time.process_time() - started, built_in()

    def by_index(heard):
        said, ends = say([heard], english)
        edges = whole_edges(len(ends))
        spans, features = find_alikes(index, english.frequencies, said, 0, len(said) - 1, edges)
        describe_rivalry(spans, features, len(names))
        return [folded[row] for row in spans[np.argsort(-features @ ranker)[:5], 0]]

    def by_scan(heard):
        return [name for name, _, _ in process.extract(heard, folded, scorer=fuzz.ratio, limit=5)]

    pairs = misheard_names(read_rows(data / "spoken_names/dev.jsonl.gz"))
    print(f"{len(pairs)} misheard names in one catalog of {len(names):,}, indexed in {built:.1f} s.\n")
    print("| Look-up | Right entry first | In the top five | Mean time |\n|---|---|---|---|")
    for label, search in (("Purport", by_index), ("RapidFuzz scan", by_scan)):
        search("warm up")
        started = time.process_time()
        found = [(search(heard), right) for heard, right in pairs]
        each = (time.process_time() - started) / len(pairs)
        first, five = (np.mean([right in top[:count] for top, right in found]) for count in (1, 5))
        print(f"| {label} | {first:.1%} | {five:.1%} | {each * 1000:.2f} ms |")


def train_on(data, *groups):
    catalogs = {
        slot: [catalog_file(data, name) for group in groups for name in group.get(slot, [])]
        for slot in CATALOGS
    }
    return purport.train(data / "spoken_names/train.jsonl.gz", catalogs=catalogs)


def verdict(row, result, unlisted_too=False):
    """Tell whether the request got its entry, another one, or none. Case and punctuation do not count.

    With `unlisted_too`, a name that the set's own catalogs lack may be found in another, which is not wrong.
    """
    (slot,) = row["slots"]
    found = [(one.slot, one.value) for one in result.slots if one.match and not result.refusal]
    if not found:
        return "none"
    spoken = row["text"][slot["start"] : slot["end"]] if unlisted_too else ""
    same = ["".join(plain([name])[0].split()) for name in (found[0][1], slot["value"] or spoken)]
    right = len(found) == 1 and (found[0][0], result.intent, same[0]) == (
        slot["slot"],
        row["intent"],
        same[1],
    )
    return "wrong" if not right else "right" if slot["value"] else "none"


def end_to_end(data):
    rows = read_rows(data / "spoken_names/dev.jsonl.gz")
    listed = sum(row["slots"][0]["value"] is not None for row in rows)
    print("| Catalogs | Input | Names found | Wrong entries | p50 | p99 |\n|---|---|---|---|---|---|")
    for label, groups in (("The set's own", [CATALOGS]), ("With Wikidata", [CATALOGS, WIKIDATA])):
        engine = train_on(data, *groups)
        for name, parse, field in (
            ("First hypothesis", engine.parse, "asr"),
            ("All five", engine.parse_nbest, "nbest"),
        ):
            verdicts = [verdict(row, parse(row[field]), WIKIDATA in groups) for row in rows]
            median, slowest = np.percentile([seconds(parse, row[field]) for row in rows], [50, 99]) * 1000
            found, wrong = verdicts.count("right") / listed, verdicts.count("wrong") / len(rows)
            print(f"| {label} | {name} | {found:.1%} | {wrong:.1%} | {median:.2f} ms | {slowest:.2f} ms |")
    print()


def with_a_million(data):
    """Time SNIPS with its catalogs, on true and recognized text, with and without the second pass."""
    catalogs = {
        slot: [catalog_file(data, name) for name in names.split()]
        for slot, names in PAIRINGS["snips"].items()
    }
    engine = purport.train(data / "nlu/snips/train.jsonl.gz", catalogs=catalogs)
    one_pass = purport.Engine(engine.model)
    one_pass._parser._misheard.is_doubtful = lambda *_: False
    rows = read_rows(data / "nlu/snips_asr/dev.jsonl.gz")
    named = [
        (row["text"], [s for s in engine.parse(row["text"]).slots if s.slot in catalogs]) for row in rows
    ]
    print("| Requests | Count | p50 | p99 | p50 with no second pass |\n|---|---|---|---|---|")
    for label, texts in (
        (
            "Names match exactly",
            [text for text, slots in named if slots and all(s.match == "exact" for s in slots)],
        ),
        ("True text", [row["text"] for row in rows]),
        ("Recognized text", [row["asr"] for row in rows]),
    ):
        both, first = (
            np.min([[seconds(one.parse, text) for text in texts] for _ in range(3)], axis=0) * 1e6
            for one in (engine, one_pass)
        )
        median, slowest = np.percentile(both, [50, 99])
        print(f"| {label} | {len(texts)} | {median:.0f} µs | {slowest:.0f} µs | {np.median(first):.0f} µs |")
    print()


def seconds(function, argument):
    started = time.thread_time()
    function(argument)
    return time.thread_time() - started


def main(data: Path):
    end_to_end(data)
    with_a_million(data)
    look_ups(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
