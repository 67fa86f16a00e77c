"""Runs a model over labelled examples, or several models over the folds of a project."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from ..data.records import Example, Project
from ..engine.engine import Engine
from ..engine.results import Result
from ..training import train_project
from .folds import split
from .metrics import Evaluation, score

_log = logging.getLogger(__name__)


@dataclass
class Trial:
    """Examples, and what came back for each."""

    intents: dict[str, str | None] = field(default_factory=dict)  # those the model knows, with their domains
    examples: list[Example] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    without_catalog: dict[str, list[Result]] = field(default_factory=dict)  # by the slot that lost it

    def score(self) -> Evaluation:
        return score(self.examples, self.results, self.intents)


def evaluate(engine: Engine, examples: Sequence[Example], *, refuse: bool = True) -> Evaluation:
    """Parse the examples and score the results."""
    return run_trial(engine, examples, refuse=refuse).score()


def run_trial(
    engine: Engine, examples: Sequence[Example], *, refuse: bool = True, each_catalog: bool = False
) -> Trial:
    """Parse the examples; with `each_catalog`, again without each catalog in turn."""
    texts, contexts = [example.text for example in examples], [example.context for example in examples]
    results = engine.parse_many(texts, contexts=contexts, refuse=refuse)
    names = {key: slot.name for key, slot in engine.slots.items() if key != slot.name}
    trial = Trial(dict(engine.intents), [_as_reported(example, names) for example in examples], results)
    for name, slot in engine.slots.items():
        if each_catalog and slot.entries:
            _log.info("Parsing without the catalog of %s", name)
            lacking = engine.without_catalog(name)
            trial.without_catalog[name] = lacking.parse_many(texts, contexts=contexts, refuse=refuse)
    return trial


def cross_validate(
    project: Project, folds: int = 5, *, refuse: bool = True, each_catalog: bool = False, **options: Any
) -> Trial:
    """Parse each example with a model that never saw it. `options` go to `train_project`."""
    trials = []
    for number, (seen, held_out) in enumerate(split(project, folds), 1):
        _log.info("Fold %d: training on %d examples, testing %d", number, len(seen.examples), len(held_out))
        engine = train_project(seen, **options)
        trials.append(run_trial(engine, held_out, refuse=refuse, each_catalog=each_catalog))
    return Trial(
        {intent: domain for trial in trials for intent, domain in trial.intents.items()},
        [example for trial in trials for example in trial.examples],
        [result for trial in trials for result in trial.results],
        {
            slot: [result for trial in trials for result in trial.without_catalog.get(slot, trial.results)]
            for slot in dict.fromkeys(slot for trial in trials for slot in trial.without_catalog)
        },
    )


def _as_reported(example: Example, names: dict[str, str]) -> Example:
    """Rename the labels of slots that results call something else."""
    return replace(example, slots=tuple(replace(s, slot=names.get(s.slot, s.slot)) for s in example.slots))
