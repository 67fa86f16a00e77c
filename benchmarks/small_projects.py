"""Right and wrong actions on small projects that nothing was tuned on, beside three peers.

The projects in fresh_assistants/ are model-written and model-labelled. Purport has its default threshold.
For each project, a peer has the setting and the threshold that do best on the other projects. Rasa is left
out unless RASA_PYTHON names a Python that has rasa 3.6.21 and jieba, and takes a minute a project.
"""

import logging
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from purport.encoder import load_encoder
from purport.training import train_project
from scripts.fit_scorer import has_slots
from scripts.scorer_projects import assistants

from .plots import WORK, keep
from .refusing_peers import SlotChecker, encoder_and_regression, linear_svm, rasa
from .understanding import ENCODER, MULTILINGUAL, heading, line, percents

REFUSED = -np.inf


class Answers(NamedTuple):
    """What a system would do with each request, if its confidence were enough."""

    confidences: np.ndarray
    right: np.ndarray

    def best_threshold(self, gains=None):
        """Return the most that a threshold gains, and that threshold. A wrong action cancels a right one."""
        gains = np.where(self.right, 1, -1) if gains is None else gains
        levels, level_of = np.unique(self.confidences, return_inverse=True)
        over = gains.sum() - np.bincount(level_of, gains).cumsum()
        return over.max(), levels[over.argmax()]

    def over(self, threshold):
        """Move the confidences so that the system acts on those over 0."""
        return Answers(self.confidences - threshold, self.right)


def judged(requests, results):
    right = [
        request.intent is not None
        and result.intent == request.intent
        and has_slots(request, result.slots)
        and not result.then
        for request, result in zip(requests, results, strict=True)
    ]
    return Answers(np.array([r.confidence if r.intent else REFUSED for r in results]), np.array(right))


def joined(parts):
    return Answers(*map(np.concatenate, zip(*parts, strict=True)))


def best_choice(projects):
    """Return the setting and the threshold that gain most. Each project has its answers by setting."""
    found = {setting: joined(each[setting] for each in projects).best_threshold() for setting in projects[0]}
    setting = max(found, key=found.get)
    return setting, found[setting][1]


def peer_answers(projects, found):
    answers = []
    for (project, requests), settings in zip(projects, found, strict=True):
        checked = SlotChecker(project).checked
        answers.append({name: judged(requests, [*map(checked, own)]) for name, own in settings.items()})
    choices = [best_choice(answers[:at] + answers[at + 1 :]) for at in range(len(answers))]
    return joined(
        own[setting].over(threshold) for own, (setting, threshold) in zip(answers, choices, strict=True)
    )


def own_answers(project, requests, encoder=None):
    """A refused request is read again with no threshold, to show what a lower one would do."""
    engine, texts = train_project(project, encoder=encoder), [request.text for request in requests]
    usual, eager = (judged(requests, engine.parse_many(texts, threshold=each)) for each in (None, 0))
    acted = usual.confidences > REFUSED
    return Answers(
        np.where(acted, usual.confidences, np.minimum(eager.confidences - engine.threshold, 0)),
        np.where(acted, usual.right, eager.right),
    )


def measure(projects):
    encoders = {name: load_encoder(name).remembering(10_000) for name in (ENCODER, MULTILINGUAL)}
    fitting = [encoders[ENCODER if project.language == "en" else MULTILINGUAL] for project, _ in projects]
    jobs = [(project, [request.text for request in requests]) for project, requests in projects]
    yield "Purport", joined(own_answers(*pair) for pair in projects)
    yield (
        "Purport with the encoder",
        joined(own_answers(*pair, each) for pair, each in zip(projects, fitting, strict=True)),
    )
    found = [encoder_and_regression(each, p, texts) for (p, texts), each in zip(jobs, fitting, strict=True)]
    yield "MiniLM + CRFsuite", peer_answers(projects, found)
    yield "LinearSVC + CRFsuite", peer_answers(projects, [linear_svm(p, texts) for p, texts in jobs])
    if "RASA_PYTHON" in os.environ:
        yield "Rasa", peer_answers(projects, rasa(jobs, WORK))


def main():
    logging.getLogger("purport").setLevel(logging.ERROR)
    WORK.mkdir(parents=True, exist_ok=True)
    projects = list(assistants(Path(__file__).with_name("fresh_assistants")))
    kinds = np.array([request.kind for _, requests in projects for request in requests])
    wanted, curves = kinds == "request", {}
    heading("System", "Right", "Wrong action", "Strays acted on", "Near misses acted on")
    for name, (margins, right) in measure(projects):
        acted = margins > 0
        unwanted = (acted[kinds == kind].mean() for kind in ("stray", "near miss"))
        line(
            name, *map(percents, ((acted & right)[wanted].mean(), (acted & ~right)[wanted].mean(), *unwanted))
        )
        points = [
            (int((~right[margins > each]).sum()), int(right[margins > each].sum()))
            for each in (0, *np.unique(margins))
        ]
        curves[name] = {"chosen": points[0], "curve": points[1:]}
    keep("small_projects", {"requests": int(wanted.sum()), "all": len(kinds), "systems": curves})


if __name__ == "__main__":
    main()
