"""Warns of what in a project will make its model worse."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ..catalog.matching import FIT, FROM, SEEN, SLOT, TO
from ..data.records import Example, SlotSpec, is_literal
from ..numeric.arrays import Ints, Longs

log = logging.getLogger(__name__)
_FEWEST_EXAMPLES = 3
_MOST_SHOWN = 5


def conflicts(examples: Sequence[Example]) -> list[list[int]]:
    """Return the groups of literal examples that have the same words and context but different labels."""
    groups = defaultdict(list)
    for at, example in enumerate(examples):
        if is_literal(example):
            groups[example.text.lower().strip(" .?!"), example.context].append(at)
    return [
        group
        for group in groups.values()
        if len(group) > 1 and len({_label(examples[at]) for at in group}) > 1
    ]


def advise(
    examples: Sequence[Example],
    spans: Longs,
    matches: Ints,
    catalog_slots: Mapping[str, int],
    specs: Mapping[str, SlotSpec],
) -> None:
    """`spans` and `matches` are in tokens of a batch that begins with the examples."""
    groups = conflicts(examples)
    for group in groups[:_MOST_SHOWN]:
        first = examples[group[0]]
        other = next(examples[at] for at in group if _label(examples[at]) != _label(first))
        log.warning("%s: %r is labelled differently at %s. Keep one.", other.origin, other.text, first.origin)
    if len(groups) > _MOST_SHOWN:
        log.warning("%d more texts are labelled in more than one way.", len(groups) - _MOST_SHOWN)

    sizes = Counter(example.intent for example in examples if example.intent)
    if starved := [intent for intent, size in sizes.items() if size < _FEWEST_EXAMPLES]:
        log.warning(
            "These intents have under %d examples, so other wordings may be missed: %s.",
            _FEWEST_EXAMPLES,
            ", ".join(starved),
        )

    literal = np.flatnonzero([*map(is_literal, examples)])
    for name, slot in catalog_slots.items():
        labelled = spans[(spans[:, 1] == slot) & np.isin(spans[:, 0], literal)]
        found = matches[(matches[:, SLOT] == slot) & (matches[:, FIT] != SEEN)].astype(np.int64)
        listed = np.isin(labelled[:, 2] << 32 | labelled[:, 3], found[:, FROM] << 32 | found[:, TO])
        if not (spans[:, 1] == slot).any():
            log.warning("The catalog of %s cannot help: no example or template has that slot.", name)
        elif specs[name].closed and not specs[name].patterns and not listed.all():
            stray = examples[labelled[~listed][0, 0]]
            log.warning(
                "%s: %r will be refused, as the closed slot %s lacks its value. Add the value.",
                stray.origin,
                stray.text,
                name,
            )
        elif len(labelled) >= _FEWEST_EXAMPLES and listed.sum() < 0.1 * len(labelled):
            log.warning(
                "The catalog of %s will hardly help: it has %d of the %d labelled values. Is it right?",
                *(name, listed.sum(), len(labelled)),
            )


def _label(example: Example) -> object:
    values = frozenset((span.slot, example.text[span.start : span.end].lower()) for span in example.slots)
    return example.intent, example.fixed, values
