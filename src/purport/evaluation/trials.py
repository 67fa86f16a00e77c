"""Runs a model over labelled examples."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from ..data.records import Example
from ..engine.engine import Engine
from ..engine.results import Result
from .metrics import Evaluation, score

_log = logging.getLogger(__name__)
_THRESHOLDS = [tenths / 10 for tenths in range(1, 10)]


@dataclass
class Trial:
    """Examples, and what came back for each."""

    intents: dict[str, str | None] = field(default_factory=dict)  # those the model knows, with their domains
    examples: list[Example] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    without_catalog: dict[str, list[Result]] = field(default_factory=dict)  # by the slot that lost it
    threshold: float | None = None  # the one in force, if one model gave all the results
    by_threshold: dict[float, list[Result]] = field(default_factory=dict)

    def score(self) -> Evaluation:
        return score(self.examples, self.results, self.intents)


def evaluate(engine: Engine, examples: Sequence[Example], *, refuse: bool = True) -> Evaluation:
    """Parse the examples and score the results."""
    return run_trial(engine, examples, refuse=refuse).score()


def run_trial(
    engine: Engine,
    examples: Sequence[Example],
    *,
    refuse: bool = True,
    each_catalog: bool = False,
    each_threshold: bool = False,
) -> Trial:
    """Parse the examples; with `each_catalog`, again without each catalog in turn, and so for thresholds."""
    results = _parse(engine, examples, refuse=refuse)
    names = {key: slot.name for key, slot in engine.slots.items() if key != slot.name}
    trial = Trial(dict(engine.intents), [_as_reported(example, names) for example in examples], results)
    for name, slot in engine.slots.items():
        if each_catalog and slot.entries:
            _log.info("Parsing without the catalog of %s", name)
            without = _parse(engine.without_catalog(name), examples, refuse=refuse)
            # Most are unchanged, and sharing those keeps memory from growing with the number of catalogs.
            trial.without_catalog[name] = [
                old if old == new else new for old, new in zip(results, without, strict=True)
            ]
    if each_threshold and engine.intents:
        trial.threshold = engine.threshold if refuse else None
        trial.by_threshold = _by_threshold(engine, examples)
    return trial


def _by_threshold(engine: Engine, examples: Sequence[Example]) -> dict[float, list[Result]]:
    """Parse at the lowest and the highest threshold, and between them only where the reading changes."""
    lenient, strict = (_parse(engine, examples, threshold=each) for each in (_THRESHOLDS[0], _THRESHOLDS[-1]))
    pairs = [*zip(lenient, strict, strict=True)]
    changing = [at for at, pair in enumerate(pairs) if examples[at].previous or not _is_one_reading(*pair)]
    by_threshold = {}
    for threshold in _THRESHOLDS:
        results = [low if low.confidence > threshold else high for low, high in pairs]
        parsed = _parse(engine, [examples[at] for at in changing], threshold=threshold)
        for at, result in zip(changing, parsed, strict=True):
            results[at] = result
        by_threshold[threshold] = results
    return by_threshold


def _is_one_reading(lenient: Result, strict: Result) -> bool:
    """The threshold also decides whether a request is cut, and whether a template or the encoder reads it."""
    if lenient == strict:
        return True
    is_cut_off = not lenient.refusal and not lenient.then and strict.refusal is not None
    return is_cut_off and (lenient.confidence, lenient.ranking) == (strict.confidence, strict.ranking)


def _parse(engine: Engine, examples: Sequence[Example], **options: Any) -> list[Result]:
    alone = [example for example in examples if not example.previous]
    texts, contexts = [example.text for example in alone], [example.context for example in alone]
    parsed = iter(engine.parse_many(texts, contexts=contexts, **options))
    return [
        _last_turn(engine, example, options) if example.previous else next(parsed) for example in examples
    ]


def _last_turn(engine: Engine, example: Example, options: dict[str, Any]) -> Result:
    previous = None
    for text in example.previous:
        previous = engine.parse(text, previous=previous, **options)
    return engine.parse(example.text, context=example.context, previous=previous, **options)


def _as_reported(example: Example, names: dict[str, str]) -> Example:
    """Rename the labels of slots that results call something else."""
    return replace(example, slots=tuple(replace(s, slot=names.get(s.slot, s.slot)) for s in example.slots))
