"""Numbers the intents and slots of the examples, and turns their spans into tags."""

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..data.records import Example, Value
from ..errors import DataError
from ..numeric.arrays import Ints, Longs
from ..text.spans import tokens_touched
from ..text.tokens import Tokens

ClassKey = tuple[str | None, tuple[tuple[str, Value], ...]]


class Labels:
    def __init__(self, examples: Sequence[Example], slots: Sequence[str]) -> None:
        self.slots = {name: number for number, name in enumerate(slots)}
        self.domains = _domains(examples)
        has_intents = bool(self.domains)
        keys = {_key(example) for example in examples if example.intent is not None or not has_intents}
        self.classes = {key: number for number, key in enumerate(sorted(keys, key=repr))}
        self.slots_by_class: list[set[int]] = [set() for _ in self.classes]
        for example, number in zip(examples, self.of(examples).tolist(), strict=True):
            if number < 0:
                raise DataError(
                    f"{example.origin}: this example has no intent, though others do. "
                    "Give it one, or list its text under 'negatives'."
                )
            self.slots_by_class[number].update(self.slots[span.slot] for span in example.slots)

    def of(self, examples: Sequence[Example]) -> Ints:
        """Return each example's class, or -1."""
        return np.array([self.classes.get(_key(example), -1) for example in examples], np.int32)

    def class_intents(self) -> Ints:
        return _numbered([intent for intent, _ in self.classes])

    def class_domains(self) -> Ints:
        return _numbered([self.domains.get(intent) or intent for intent, _ in self.classes])

    def token_spans(self, examples: Sequence[Example], tokens: Tokens) -> Longs:
        """Return rows of (example, slot, first token, end token). A span takes the tokens it touches."""
        spans = [
            (number, self.slots.get(span.slot, -1), span.start, span.end)
            for number, example in enumerate(examples)
            for span in example.slots
        ]
        rows = np.array(spans, np.int64).reshape(-1, 4)
        rows[:, 2], rows[:, 3] = tokens_touched(tokens, rows[:, 0], rows[:, 2], rows[:, 3])
        rows = rows[np.argsort(rows[:, 2], kind="stable")]
        # Where two spans share a token, the first keeps it.
        rows[1:, 2] = np.maximum(rows[1:, 2], np.maximum.accumulate(rows[:-1, 3]))
        return rows[rows[:, 2] < rows[:, 3]]


def gold_tags(spans: Longs, tokens: int) -> Ints:
    changes = np.zeros(tokens + 1, np.int64)
    changes[spans[:, 2]] += 2 * spans[:, 1] + 2
    changes[spans[:, 3]] -= 2 * spans[:, 1] + 2
    tags = np.cumsum(changes[:-1]).astype(np.int32)
    tags[spans[:, 2]] -= 1
    return tags


def _key(example: Example) -> ClassKey:
    return example.intent, example.fixed and sorted_fixed(example.fixed)


def sorted_fixed(fixed: Sequence[tuple[str, Value]]) -> tuple[tuple[str, Value], ...]:
    return tuple(sorted(fixed, key=repr))


def _numbered(names: Sequence[str | None]) -> Ints:
    numbers: dict[str | None, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)


def _domains(examples: Sequence[Example]) -> dict[str | None, str | None]:
    """An intent has one domain, so that the two always agree: the one that most of its examples give."""
    counts = Counter((example.intent, example.domain) for example in examples if example.intent is not None)
    domains: dict[str | None, str | None] = {}
    for (intent, domain), _ in counts.most_common():
        if domains.get(intent) is None:
            domains[intent] = domain
        elif domain is not None:
            stray = next(
                example for example in examples if (example.intent, example.domain) == (intent, domain)
            )
            logging.getLogger(__name__).warning(
                "%s: %s is mostly in the domain %s, and will be here too. Rename it if it is two intents.",
                *(stray.origin, intent, domains[intent]),
            )
    return domains
