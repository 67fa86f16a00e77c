"""The rows that the models learn from, heard the way a request will be."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..catalog.matching import BUCKET, FIT, FROM, SEEN, SLOT, TO, Keys, build_keys, match_offsets, spoken_keys
from ..catalog.utterances import Utterances
from ..data.records import Example, SlotSpec, is_literal
from ..engine.decoding.hearing import Ears, hear
from ..engine.decoding.patterns import compile_patterns, pattern_matches
from ..numeric.arrays import Bools, Ints, Longs
from ..text.language import Language
from ..text.strings import pack
from ..text.tokens import tokenize
from .advice import conflicts
from .labels import Labels, gold_tags

FOLDS = 10
# Kinds of row. An intent's name, "play music" for play_music, tells of the intent and nothing of slots.
EXAMPLE, VARIATION, MISHEARD, DRILL, NAME, NEGATIVE, SENSELESS, BABBLE = range(8)
_NAME_HELPS_UNDER = 50  # examples


@dataclass(frozen=True)
class Rows:
    examples: list[Example]
    kinds: Longs
    undisputed: Bools  # no other example has the same words and another label
    folds: Ints  # a row shares its fold with its repeats and variations; -1 is never held out
    labels: Ints
    heard: Utterances
    spans: Longs  # see Labels.token_spans
    tags: Ints

    @cached_property
    def genuine(self) -> Bools:
        """Written or templated by the user, and not made up by us."""
        return np.isin(self.kinds, (EXAMPLE, NAME, NEGATIVE, SENSELESS))

    @cached_property
    def literal(self) -> Bools:
        """Written out by the user, as an example or a negative."""
        return np.isin(self.kinds, (EXAMPLE, NEGATIVE, SENSELESS)) & [*map(is_literal, self.examples)]


class Material(NamedTuple):
    """What training learns from. A made-up row comes with the number of the example it was made from."""

    examples: list[Example]
    variations: list[tuple[int, Example]]
    misheard: list[tuple[int, Example]]  # by the user's recognizer
    drills: list[tuple[int, Example]]  # for the tagger alone
    negatives: list[Example]
    senseless: list[Example]  # without their context
    babble: list[Example]


class Hearing:
    """Hears examples as the engine will hear requests."""

    def __init__(self, labels: Labels, specs: Mapping[str, SlotSpec], ears: Ears) -> None:
        self.labels, self.ears = labels, ears
        self._patterns = compile_patterns([spec.patterns for spec in specs.values()])

    def hear(self, examples: Sequence[Example]) -> Utterances:
        texts, contexts = [example.text for example in examples], [example.context for example in examples]
        data = pack(texts)
        matches = pattern_matches(texts, tokenize(data, self.ears.language.characters), self._patterns)
        return hear(self.ears, data, pack(contexts if any(contexts) else []), matches)

    def rows(self, material: Material, seed: int) -> Rows:
        examples, variations, misheard, drills, negatives, senseless, babble = material
        classes, names = self.labels.of(examples), _intent_names(examples)
        parts = (
            examples,
            *([example for _, example in made] for made in (variations, misheard, drills)),
            names,
            negatives,
            senseless,
            babble,
        )
        everything = [row for part in parts for row in part]
        kinds = np.repeat(range(len(parts)), [*map(len, parts)])
        sources = np.array([*range(len(examples)), *(source for source, _ in variations + misheard + drills)])
        folds, labels = np.full((2, len(everything)), -1, np.int32)
        folds[: len(sources)] = _assign_folds(examples, classes, seed)[sources]
        labels[: len(sources)], labels[kinds == NAME] = classes[sources], self.labels.of(names)
        undisputed = np.ones(len(everything), np.bool_)
        undisputed[[at for group in conflicts(examples) for at in group]] = False
        heard = self.hear(everything)
        spans, size = self.labels.token_spans(everything, heard.tokens), len(heard.tokens.rows)

        # A value that only this example has would be news to a model trained without it.
        ends, slots = np.zeros(size, np.int64), np.zeros(size, np.int64)
        ends[spans[:, 2]], slots[spans[:, 2]] = spans[:, 3], spans[:, 1]
        matches = heard.matches
        own = (ends[matches[:, FROM]] == matches[:, TO]) & (slots[matches[:, FROM]] == matches[:, SLOT])
        matches = matches[~(own & (matches[:, FIT] == SEEN) & (matches[:, BUCKET] == 1))]
        heard = heard._replace(matches=matches, first_match=match_offsets(heard.tokens.first, matches))
        return Rows(everything, kinds, undisputed, folds, labels, heard, spans, gold_tags(spans, size))


def seen_values(examples: Iterable[Example], slots: Mapping[str, int], language: Language) -> Keys:
    """Index the labelled values like a catalog. The bucket is 1 for a value seen once, 2 for more."""
    values = {
        (slots[span.slot], example.text, example.text[span.start : span.end])
        for example in filter(is_literal, examples)
        for span in example.slots
    }
    keys = spoken_keys([value for _, _, value in values], language).tolist()
    counts = sorted(Counter(zip((slot for slot, _, _ in values), keys, strict=True)).items())
    postings = np.array([(slot, min(count, 2), SEEN, 0) for (slot, _), count in counts], np.int32)
    return build_keys(np.array([key for (_, key), _ in counts], np.int64), postings.reshape(-1, 4))


def _intent_names(examples: Sequence[Example]) -> list[Example]:
    """Return each small intent's name as one more example of it, unless a real one has those words."""
    sizes = Counter(example.intent for example in examples)
    varied = {example.intent for example in examples if example.fixed}
    texts = {e.text.lower() for e in examples}
    names = (
        Example(
            " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", intent))).lower(), intent
        )
        for intent, size in sizes.items()
        if intent and size < _NAME_HELPS_UNDER and intent not in varied
    )
    return [name for name in names if len(name.text) > 1 and name.text not in texts]


def _assign_folds(examples: Sequence[Example], classes: Ints, seed: int) -> Ints:
    """Deal each class's distinct texts out in turn. A class with only one is never held out."""
    firsts: dict[str, int] = {}
    same = np.array([firsts.setdefault(example.text.lower(), at) for at, example in enumerate(examples)])
    distinct = np.random.default_rng(seed).permutation([*firsts.values()])
    distinct = distinct[np.argsort(classes[distinct], kind="stable")]
    has_others = np.bincount(classes[distinct])[classes[distinct]] > 1
    folds = np.zeros(len(examples), np.int32)
    folds[distinct] = np.where(has_others, np.arange(len(distinct)) % FOLDS, -1)
    return folds.take(same)
