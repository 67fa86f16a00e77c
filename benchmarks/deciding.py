"""How often Purport acts rightly and wrongly, with default settings.

The shipped scorer has met the training splits of CLINC150 and HWU64. For each of those, this fits it again
without that set's family. The requests in assistants/ are model-written and model-labelled.
"""

import logging
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np

from purport.data.records import Project
from purport.evaluation import evaluate
from purport.training import train_project
from scripts.fit_scorer import fit, gather_all, has_slots, joined, remembering_encoder
from scripts.scorer_projects import assistants, by_intent

from .understanding import heading, line, percents, project, rows

DRAWS, INTENTS, EXAMPLES = 40, 12, 5
FAMILIES = {"clinc150": "clinc150", "hwu64": "slurp"}


def left_out_scorers(data, encoder):
    """Return by set the scorers, without the encoder and with it, that never met its family."""
    gathered = [gather_all(data, each) for each in (None, encoder)]
    return {
        name: [fit(joined(part for family, part in found.items() if family != own)) for found in gathered]
        for name, own in FAMILIES.items()
    }


@contextmanager
def scoring_with(scorers):
    with patch("purport.training.fitting.built_in", lambda *, encoded: scorers[encoded]):
        yield


def calibration_error(confidences, right):
    bins = np.minimum(np.array(confidences) * 15, 14).astype(int)
    return np.abs(np.bincount(bins, np.array(confidences) - right)).sum() / len(bins)


def small_projects(data, name, split, encoder):
    """Return the shares right, wrong and of strays acted on, and the calibration error over both kinds."""
    groups, test, random = by_intent(rows(data, name, "train")), rows(data, name, split), Random(0)
    tally, guesses = Counter(), []
    for _ in range(DRAWS):
        chosen = random.sample(sorted(groups), INTENTS)
        examples = [example for intent in chosen for example in random.sample(groups[intent], EXAMPLES)]
        inside = [example for example in test if example.intent in chosen]
        strays = random.sample(
            [e for e in test if e.intent in groups and e.intent not in chosen], len(inside)
        )
        results = train_project(Project("en", examples), encoder=encoder).parse_many(
            e.text for e in inside + strays
        )
        for example, result in zip(inside + strays, results, strict=True):
            guesses.append((result.confidence, result.ranking[0].intent == example.intent))
            if result.intent:
                tally["stray" if example.intent not in chosen else guesses[-1][1]] += 1
    shares = (2 * tally[key] / len(guesses) for key in (True, False, "stray"))
    return *shares, calibration_error(*zip(*guesses, strict=True))


def public_sets(data, split, encoders, scorers):
    heading("Set", "Measure", "No encoder", "With the encoder")
    for name in FAMILIES:
        with scoring_with(scorers[name]):
            found = [small_projects(data, name, split, each) for each in encoders]
            title = f"{name}, {INTENTS} intents of {EXAMPLES} examples"
            line(title, "Right / wrong intent / strays acted on", *(percents(*each[:3]) for each in found))
            line(title, "Calibration error", *(f"{each[3]:.3f}" for each in found))
            inside = [example for example in rows(data, name, split) if example.intent != "oos"]
            engines = (
                train_project(project(data, name, "train_10"), encoder=each, tune=False) for each in encoders
            )
            shares = (evaluate(engine, inside, refuse=False).in_scope_accuracy for engine in engines)
            line(f"{name}, 10 examples", "Right, `--no-refuse`", *map(percents, shares))
    with scoring_with(scorers["clinc150"]):
        engines = (train_project(project(data, "clinc150"), encoder=each, tune=False) for each in encoders)
        found = (evaluate(engine, rows(data, "clinc150", split)) for engine in engines)
        cells = (percents(each.in_scope_accuracy, each.out_of_scope_recall) for each in found)
        line("clinc150", "In-scope accuracy / out-of-scope recall", *cells)
    if split == "test":
        engines = (train_project(project(data, "hint3_sofmattress"), encoder=each) for each in encoders)
        found = (evaluate(engine, rows(data, "hint3_sofmattress", split)) for engine in engines)
        line("hint3_sofmattress", "Decisions right", *(percents(each.intent_accuracy) for each in found))


def written_projects():
    tallies, guesses = {"English": Counter(), "Eleven other languages": Counter()}, []
    for given, requests in assistants(Path(__file__).with_name("assistants")):
        engine, tally = (
            train_project(given),
            tallies["English" if given.language == "en" else "Eleven other languages"],
        )
        for request in requests:
            result, best = (engine.parse(request.text, refuse=refuse) for refuse in (True, False))
            right = best.intent == request.intent and has_slots(request, best.slots)
            guesses.append((result.confidence, right))
            tally["wanted" if request.intent else "unwanted"] += 1
            tally[right if request.intent else "acted"] += bool(result.intent)
    heading("Small projects", "Right", "Wrong action", "Near misses and strays acted on")
    for title, tally in tallies.items():
        shares = (
            tally[True] / tally["wanted"],
            tally[False] / tally["wanted"],
            tally["acted"] / tally["unwanted"],
        )
        line(f"{title} ({tally['wanted']} and {tally['unwanted']})", *map(percents, shares))
    print(f"\nCalibration error: {calibration_error(*zip(*guesses, strict=True)):.3f}")


def main(data: Path, split: str = "test"):
    logging.getLogger("purport").setLevel(logging.ERROR)
    encoder = remembering_encoder()
    public_sets(data, split, (None, encoder), left_out_scorers(data, encoder))
    written_projects()


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
