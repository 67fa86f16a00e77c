"""Tests a project that has no test set, by training several models on parts of it."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from ..data.records import Example, Project
from ..errors import DataError
from .trials import Trial, run_trial

_log = logging.getLogger(__name__)
_NEVER = -1


def cross_validate(
    project: Project,
    folds: int = 5,
    *,
    refuse: bool = True,
    each_catalog: bool = False,
    each_threshold: bool = False,
    **options: Any,
) -> Trial:
    """Parse each example with a model that never saw it. `options` go to `train_project`."""
    from ..training import train_project  # scoring a trained model never needs it

    trials = []
    for number, (seen, held_out) in enumerate(split(project, folds), 1):
        _log.info("Fold %d: training on %d examples, testing %d", number, len(seen.examples), len(held_out))
        engine = train_project(seen, **options)
        trials.append(
            run_trial(
                engine, held_out, refuse=refuse, each_catalog=each_catalog, each_threshold=each_threshold
            )
        )
    return Trial(
        {intent: domain for trial in trials for intent, domain in trial.intents.items()},
        [example for trial in trials for example in trial.examples],
        [result for trial in trials for result in trial.results],
        {
            slot: [result for trial in trials for result in trial.without_catalog.get(slot, trial.results)]
            for slot in dict.fromkeys(slot for trial in trials for slot in trial.without_catalog)
        },
        by_threshold={
            threshold: [result for trial in trials for result in trial.by_threshold[threshold]]
            for threshold in trials[0].by_threshold
        },
    )


def split(project: Project, folds: int) -> Iterator[tuple[Project, list[Example]]]:
    """Yield a project to train on and the examples held out of it, for each fold that has any.

    Each intent is dealt evenly over the folds. Examples with the same words stay together: apart, the test
    would measure memory. Templates are held out, whole, only if the project has no examples.
    """
    from ..training.templates import sample_templates

    if folds < 2:
        raise DataError(f"Cross-validation needs at least 2 folds, not {folds}.")
    positives = project.examples or sample_templates(project)
    rows = [*positives, *map(Example, project.negatives)]
    fold_of = _deal(rows, folds, project)
    if not (used := sorted(set(fold_of) - {_NEVER})):
        raise DataError("There are too few examples to hold any out. Give each intent two or more.")
    count = len(positives)
    for fold in used:
        kept = [index for index, other in enumerate(fold_of) if other != fold]
        examples = [rows[index] for index in kept if index < count]
        negatives = [rows[index].text for index in kept if index >= count]
        held_out = [row for row, other in zip(rows, fold_of, strict=True) if other == fold]
        if project.examples:
            yield replace(project, examples=examples, negatives=negatives), held_out
        else:
            origins = {example.origin for example in held_out}
            templates = [template for template in project.templates if template.origin not in origins]
            yield replace(project, templates=templates, negatives=negatives), held_out


def _deal(rows: list[Example], folds: int, project: Project) -> list[int]:
    """Return each row's fold. No intent is left with nothing to train on."""
    templated = {template.intent for template in project.templates if project.examples}
    by_intent: dict[str | None, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    group_of_words: dict[tuple[str | None, str, str], str] = {}
    for index, row in enumerate(rows):
        words = "".join(filter(str.isalnum, row.text.casefold()))
        own = words if project.examples else row.origin or words
        group = group_of_words.setdefault((row.intent, row.context, words), own)
        by_intent[row.intent][group].append(index)

    fold_of, sizes, untested = [_NEVER] * len(rows), [0] * folds, []
    rng = Random(0)
    for intent, groups in by_intent.items():
        if len(groups) == 1 and intent not in templated:
            untested += [intent] if intent else []
            continue
        emptiest_first = sorted(range(folds), key=sizes.__getitem__)
        for turn, members in enumerate(rng.sample(list(groups.values()), len(groups))):
            fold = emptiest_first[turn % folds]
            sizes[fold] += len(members)
            for index in members:
                fold_of[index] = fold
    if untested:
        _log.warning("Not tested, as each has one example or template only: %s", ", ".join(untested))
    if only_templated := sorted(templated - by_intent.keys()):
        _log.warning("Not tested, as each has templates and no example: %s", ", ".join(only_templated))
    return fold_of
