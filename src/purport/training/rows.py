"""The rows that the models learn from, heard the way a request will be."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..catalog.matching import BUCKET, FROM, NAMED, SLOT, TO, Keys, build_keys, match_offsets, spoken_keys
from ..catalog.utterances import Utterances
from ..data.records import Example, SlotSpec, is_literal
from ..encoder import Encoding
from ..engine.decoding.kernel import box, decode, hear
from ..engine.decoding.layout import NO_HINTS, Core, Decoded, Hints
from ..engine.decoding.patterns import compile_patterns, pattern_matches
from ..engine.encoded import with_vectors
from ..engine.model import Projections
from ..numeric.arrays import Bools, Bytes, Ints, Longs
from ..text.language import Language
from ..text.strings import pack
from ..text.tokens import tokenize
from .advice import conflicts
from .labels import Labels, gold_tags

FOLDS = 10
_NAME = 2
_NAME_HELPS_UNDER = 50  # examples


@dataclass(frozen=True)
class Rows:
    examples: list[Example]
    genuine: Bools  # written or templated by the user, and not made up by us
    intent_names: Bools  # "play music" for play_music: it tells of the intent, and nothing of slots
    undisputed: Bools  # no other example has the same words and another label
    folds: Ints  # a row shares its fold with its repeats and variations; -1 is never held out
    labels: Ints
    heard: Utterances
    spans: Longs  # see Labels.token_spans
    tags: Ints


class Hearing:
    """Hears examples as the engine will hear requests."""

    def __init__(
        self,
        examples: Sequence[Example],
        labels: Labels,
        specs: Mapping[str, SlotSpec],
        language: Language,
        keys: Keys,
    ) -> None:
        self.labels, self.language, self._keys = labels, language, keys
        self._patterns = compile_patterns([spec.patterns for spec in specs.values()])
        self.seen = self.seen_values(examples)

    def seen_values(self, examples: Sequence[Example]) -> Keys:
        """Index the labelled values like a catalog. The bucket is 1 for a value seen once, 2 for more."""
        values = {
            (self.labels.slots[span.slot], example.text, example.text[span.start : span.end])
            for example in filter(is_literal, examples)
            for span in example.slots
        }
        keys = spoken_keys([value for _, _, value in values], self.language).tolist()
        counts = sorted(Counter(zip((slot for slot, _, _ in values), keys, strict=True)).items())
        postings = np.array([(-1 - slot, min(count, 2), NAMED, 0) for (slot, _), count in counts], np.int32)
        return build_keys(np.array([key for (_, key), _ in counts], np.int64), postings.reshape(-1, 4))

    def hear(self, examples: Sequence[Example]) -> Utterances:
        data, hints = self._input(examples)
        return hear(self.language, self.seen, self._keys, data, hints.contexts, hints.matches)

    def decode(
        self, core: Core, examples: Sequence[Example], vectors: Encoding, projections: Projections
    ) -> Decoded:
        data, hints = self._input(examples)
        return Decoded(*decode(box(core, self._keys), data, with_vectors(hints, vectors, projections)))

    def rows(
        self,
        examples: list[Example],
        variations: list[tuple[int, Example]],
        negatives: list[Example],
        babble: list[Example],
        seed: int,
    ) -> Rows:
        """Lay out the examples, their variations (each with its source's number), and the text to refuse."""
        classes, names = self.labels.of(examples), _intent_names(examples)
        parts = examples, [example for _, example in variations], names, negatives, babble
        everything = [row for part in parts for row in part]
        kinds = np.repeat(range(len(parts)), [*map(len, parts)])
        genuine = np.array([True, False, True, True, False])[kinds]
        sources = np.array([*range(len(examples)), *(source for source, _ in variations)])
        folds, labels = np.full((2, len(everything)), -1, np.int32)
        folds[: len(sources)] = _assign_folds(examples, classes, seed)[sources]
        labels[: len(sources)], labels[kinds == _NAME] = classes[sources], self.labels.of(names)
        undisputed = np.ones(len(everything), np.bool_)
        undisputed[[at for group in conflicts(examples) for at in group]] = False
        heard = self.hear(everything)
        spans, size = self.labels.token_spans(everything, heard.tokens), len(heard.tokens.rows)

        # A value that only this example has would be news to a model trained without it.
        ends, slots = np.zeros(size, np.int64), np.zeros(size, np.int64)
        ends[spans[:, 2]], slots[spans[:, 2]] = spans[:, 3], -1 - spans[:, 1]
        matches = heard.matches
        own = (ends[matches[:, FROM]] == matches[:, TO]) & (slots[matches[:, FROM]] == matches[:, SLOT])
        matches = matches[~(own & (matches[:, BUCKET] == 1))]
        heard = heard._replace(matches=matches, first_match=match_offsets(heard.tokens.first, matches))
        return Rows(
            everything,
            genuine,
            kinds == _NAME,
            undisputed,
            folds,
            labels,
            heard,
            spans,
            gold_tags(spans, size),
        )

    def _input(self, examples: Sequence[Example]) -> tuple[Bytes, Hints]:
        texts, contexts = [example.text for example in examples], [example.context for example in examples]
        data = pack(texts)
        matches = pattern_matches(texts, tokenize(data, self.language.characters), self._patterns)
        return data, NO_HINTS._replace(contexts=pack(contexts if any(contexts) else []), matches=matches)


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
