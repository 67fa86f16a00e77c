"""Fit the name ranker's built-in coefficients, and print them for `purport/catalog/sounds/ranker.py`.

    python scripts/speak_names.py speech.jsonl
    python scripts/fit_ranker.py speech.jsonl

Every hypothesis is looked up in catalogs of several sizes, with the spoken name in them and without.
"""

import json
import sys
from pathlib import Path
from random import Random

import numpy as np
from rapidfuzz.distance import Levenshtein
from speak_names import CATALOG_SIZE, UTTERANCES, make_names

from purport.catalog.sounds.alignment import whole_edges
from purport.catalog.sounds.index import SoundIndex, build_sounds
from purport.catalog.sounds.ranker import ASSUMED, FEATURES, describe_rivalry, find_alikes
from purport.catalog.sounds.rules import say
from purport.languages import language_file
from purport.numeric.choices import Choices, fit_choices
from purport.text.language import load_language
from purport.text.wordings import other_wordings

SIZES = (30, 1000, 10_000, 50_000, CATALOG_SIZE)
MISSING = 0.2  # the share of requests for a name that the catalog lacks
RELATED = 0.05  # ... and for one that it lacks, but has a relative of
ENGLISH = load_language(language_file("en"))


def index_of(names: list[str], first_row: int) -> SoundIndex:
    forms = [
        (form, row)
        for row, name in enumerate(names, first_row)
        for form in (name, *other_wordings(name, language_file("en")))
    ]
    return build_sounds([form for form, _ in forms], np.array([row for _, row in forms], np.int32), ENGLISH)


def words_of(text: str) -> list[str]:
    return say([text], ENGLISH)[0].tobytes().decode().lower().split()


def heard_name(text: str, request: str) -> str:
    """Return what is left of the text without the words closest to the request's own."""
    words = words_of(text)
    before, after = ("".join(words_of(part)) for part in request.split("{}"))
    cuts = range(len(words) + 1)
    start = min(cuts, key=lambda cut: Levenshtein.distance(before, "".join(words[:cut])))
    end = min(cuts[::-1], key=lambda cut: Levenshtein.distance(after, "".join(words[cut:])))
    return " ".join(words[start:end])


def look_up(index: SoundIndex, words: str) -> tuple[np.ndarray, np.ndarray]:
    said, ends = say([words], ENGLISH)
    edges = whole_edges(len(ends))
    return find_alikes(index, ENGLISH.frequencies, said, 0, len(said) - 1, edges)


def relatives(name: str, words: list[str], rng: Random) -> list[str]:
    """Return other names that are this one with a word changed, added or dropped."""
    parts, found = name.split(), []
    for dropped, added in [(1, 1)] * 12 + [(0, 1), (0, 1), (1, 0)]:
        at = rng.randrange(len(parts) + 1 - dropped)
        found.append(" ".join([*parts[:at], *rng.sample(words, added), *parts[at + dropped :]]))
    return [other for other in found if other.removeprefix("The ") != name.removeprefix("The ")]


def choices_of(speech: list[dict]) -> Choices:
    choices, weights, rng = [], [], Random(0)
    for kind, names in make_names(CATALOG_SIZE).items():
        words = " ".join(names[:5000]).split()
        spoken = [
            (row, index_of([row["name"]], 0), index_of(relatives(row["name"], words, rng), CATALOG_SIZE + 1))
            for row in speech
            if row["kind"] == kind
        ]
        for size in SIZES:
            others = names[UTTERANCES:][:size]
            index = index_of(others, 1)
            for row, own, related in spoken:
                heard = dict.fromkeys(heard_name(guess["text"], row["request"]) for guess in row["nbest"])
                for rank, text in enumerate(heard):
                    rivals, relative = look_up(index, text), look_up(related, text)
                    closest = np.argsort(relative[1][:, 0])[:1]
                    for added, share in (
                        (look_up(own, text), 1 - MISSING - RELATED),
                        ([column[:0] for column in rivals], MISSING),
                        ([column[closest] for column in relative], RELATED),
                    ):
                        spans, features = map(np.concatenate, zip(rivals, added, strict=True))
                        describe_rivalry(spans, features, len(others))
                        choices.append((features, spans[:, 0] == 0))
                        weights += [share / len(SIZES) / (1 + rank)] * bool(len(spans))
    return Choices.among(choices)._replace(weights=np.array(weights))


def main(path: Path) -> None:
    speech = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    fitted = fit_choices(choices_of(speech), np.zeros(len(FEATURES), np.float32), stiffness=0.3, or_none=True)
    print({name: round(float(fitted[at]), 3) for at, name in enumerate(FEATURES) if name not in ASSUMED})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
