"""Right and wrong actions on public sets: python -m benchmarks.deciding DATA [PART...]

The shipped scorer has met the training splits of CLINC150 and HWU64. For the small projects drawn from each,
this fits it again without that set's family. Whatever threshold is not a default is chosen on the dev split.
"""

import logging
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np

from purport.data.records import Project
from purport.evaluation import evaluate
from purport.training import train_project
from scripts.fit_scorer import fit, gather_all, remembering_encoder
from scripts.fit_scorer import joined as joined_rows
from scripts.scorer_projects import Labelled, by_intent, labelled

from .refusing_peers import encoder_and_regression, linear_svm
from .small_projects import REFUSED, best_choice, joined, judged
from .understanding import heading, line, percents, project, rows

DRAWS, INTENTS, EXAMPLES = 40, 12, 5
FAMILIES = {"clinc150": "clinc150", "hwu64": "slurp"}


def left_out_scorers(data, encoder):
    """Return by set the scorers, without the encoder and with it, that never met its family."""
    gathered = [gather_all(data, each) for each in (None, encoder)]
    return {
        name: [
            fit(joined_rows(part for family, part in found.items() if family != own)) for found in gathered
        ]
        for name, own in FAMILIES.items()
    }


@contextmanager
def scoring_with(scorers):
    with patch("purport.training.fitting.built_in", lambda *, encoded: scorers[encoded]):
        yield


def calibration_error(confidences, right):
    bins = np.minimum(np.array(confidences) * 15, 14).astype(int)
    return np.abs(np.bincount(bins, np.array(confidences) - right)).sum() / len(bins)


def draws(data, name, split):
    """Yield small projects, each with its requests and as many strays from the other intents."""
    groups, test, random = by_intent(rows(data, name, "train")), rows(data, name, split), Random(0)
    for _ in range(DRAWS):
        chosen = random.sample(sorted(groups), INTENTS)
        examples = [example for intent in chosen for example in random.sample(groups[intent], EXAMPLES)]
        inside = [labelled(example) for example in test if example.intent in chosen]
        strays = random.sample(
            [e for e in test if e.intent in groups and e.intent not in chosen], len(inside)
        )
        yield Project("en", examples), inside + [Labelled(e.text, None, {}, "stray") for e in strays]


def texts_of(requests):
    return [request.text for request in requests]


def wanted_in(requests):
    return np.array([request.intent is not None for request in requests])


def shares(answers, threshold, requests):
    """Return the shares of requests that are right and wrong, and of strays that are acted on."""
    acted, wanted = answers.confidences > threshold, wanted_in(requests)
    return (
        (acted & answers.right)[wanted].mean(),
        (acted & ~answers.right)[wanted].mean(),
        acted[~wanted].mean(),
    )


def small(data, encoder):
    scorers = left_out_scorers(data, encoder)
    heading("Small projects", "Purport", "Right / wrong / strays acted on", "Calibration error")
    for name in FAMILIES:
        for title, each in (("No encoder", None), ("With the encoder", encoder)):
            requests, results = [], []
            for given, own in draws(data, name, "test"):
                with scoring_with(scorers[name]):
                    results += train_project(given, encoder=each).parse_many(texts_of(own))
                requests += own
            best = [
                r.ranking[0].intent == request.intent for r, request in zip(results, requests, strict=True)
            ]
            error = calibration_error([result.confidence for result in results], best)
            line(name, title, percents(*shares(judged(requests, results), REFUSED, requests)), f"{error:.3f}")


def answers_by_setting(peer, given, requests):
    return {setting: judged(requests, own) for setting, own in peer(given, texts_of(requests)).items()}


def small_peers(data, encoder):
    heading("Small projects", "Peer", "Right / wrong / strays acted on", "Setting")
    for name in FAMILIES:
        dev, test = (list(draws(data, name, split)) for split in ("dev", "test"))
        requests = [request for _, own in test for request in own]
        for title, peer in (("LinearSVC", linear_svm), ("MiniLM", partial(encoder_and_regression, encoder))):
            setting, threshold = best_choice([answers_by_setting(peer, *pair) for pair in dev])
            answers = joined(answers_by_setting(peer, *pair)[setting] for pair in test)
            line(name, title, percents(*shares(answers, threshold, requests)), setting)


def large(data, encoder):
    """All of CLINC150. Each threshold gives the highest sum of the two figures on dev."""
    given = project(data, "clinc150")
    dev, test = (
        [
            labelled(e)._replace(intent=None if e.intent == "oos" else e.intent)
            for e in rows(data, "clinc150", split)
        ]
        for split in ("dev", "test")
    )
    engine, wanted, both = train_project(given), wanted_in(dev), texts_of(dev + test)
    heading("All of CLINC150", "Threshold", "In-scope accuracy / out-of-scope recall")
    for title, settings in (
        ("Purport", {"": engine.parse_many(both, threshold=0)}),
        ("LinearSVC", linear_svm(given, both)),
    ):
        choices = []
        for setting, results in settings.items():
            answers = judged(dev, results[: len(dev)])
            gains = np.where(wanted, answers.right / wanted.sum(), -1 / (~wanted).sum())
            choices.append((*answers.best_threshold(gains), setting))
        _, threshold, setting = max(choices)
        right, _, acted = shares(judged(test, settings[setting][len(dev) :]), threshold, test)
        line(title, f"{threshold:.2f}", percents(right, 1 - acted))


def live_users(data, encoder):
    heading("HINT3's SOFMattress", "Decisions right")
    for title, each in (("No encoder", None), ("With the encoder", encoder)):
        engine = train_project(project(data, "hint3_sofmattress"), encoder=each)
        line(title, percents(evaluate(engine, rows(data, "hint3_sofmattress", "test")).intent_accuracy))


PARTS = {part.__name__: part for part in (small, small_peers, large, live_users)}


def main(data: Path, *parts: str):
    logging.getLogger("purport").setLevel(logging.ERROR)
    encoder = remembering_encoder()
    for part in parts or PARTS:
        PARTS[part](data, encoder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
