"""Runs a model over labelled examples."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..data.records import Example
from ..engine.engine import Engine
from ..engine.results import Result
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
    results = _parse(engine, examples, refuse)
    names = {key: slot.name for key, slot in engine.slots.items() if key != slot.name}
    trial = Trial(dict(engine.intents), [_as_reported(example, names) for example in examples], results)
    for name, slot in engine.slots.items():
        if each_catalog and slot.entries:
            _log.info("Parsing without the catalog of %s", name)
            others = _parse(engine.without_catalog(name), examples, refuse)
            # Most are unchanged, and sharing those keeps memory from growing with the number of catalogs.
            trial.without_catalog[name] = [a if a == b else b for a, b in zip(results, others, strict=True)]
    return trial


def _parse(engine: Engine, examples: Sequence[Example], refuse: bool) -> list[Result]:
    alone = [example for example in examples if not example.previous]
    texts, contexts = [example.text for example in alone], [example.context for example in alone]
    parsed = iter(engine.parse_many(texts, contexts=contexts, refuse=refuse))
    return [_last_turn(engine, example, refuse) if example.previous else next(parsed) for example in examples]


def _last_turn(engine: Engine, example: Example, refuse: bool) -> Result:
    previous = None
    for text in example.previous:
        previous = engine.parse(text, previous=previous, refuse=refuse)
    return engine.parse(example.text, context=example.context, previous=previous, refuse=refuse)


def _as_reported(example: Example, names: dict[str, str]) -> Example:
    """Rename the labels of slots that results call something else."""
    return replace(example, slots=tuple(replace(s, slot=names.get(s.slot, s.slot)) for s in example.slots))
