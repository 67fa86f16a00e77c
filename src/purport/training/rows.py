"""The rows that the models learn from, heard the way a request will be."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints, Longs
from ..catalog.matching import BUCKET, FROM, NAMED, SLOT, TO, Keys, build_keys, match_offsets, spoken_keys
from ..catalog.utterances import Utterances
from ..data.records import Example
from ..engine.decoder import hear
from ..engine.patterns import pattern_matches
from ..text.language import Language
from ..text.strings import pack
from ..text.tokens import tokenize
from .labels import Labels, gold_tags

FOLDS = 10


@dataclass(frozen=True)
class Rows:
    examples: list[Example]
    genuine: Bools  # written or templated by the user, and not made up by us
    folds: Ints  # a row shares its fold with its repeats and variations; -1 is never held out
    labels: Ints
    heard: Utterances
    spans: Longs  # see Labels.token_spans
    tags: Ints


def is_literal(example: Example) -> bool:
    return not example.origin.endswith(" (template)")


def index_seen_values(examples: Sequence[Example], labels: Labels, language: Language) -> Keys:
    """Index the labelled values like a catalog. The bucket is 1 for a value in one example, 2 for more."""
    values = {
        (labels.slots[span.slot], example.text, example.text[span.start : span.end])
        for example in filter(is_literal, examples)
        for span in example.slots
    }
    keys = spoken_keys([value for _, _, value in values], language).tolist()
    counts = sorted(Counter(zip((slot for slot, _, _ in values), keys, strict=True)).items())
    postings = [(-1 - slot, min(count, 2), NAMED, 0) for (slot, _), count in counts]
    return build_keys(
        np.array([key for (_, key), _ in counts], np.int64), np.array(postings, np.int32).reshape(-1, 4)
    )


def assign_folds(examples: Sequence[Example], classes: Ints, seed: int) -> Ints:
    """Deal each class's distinct texts out in turn. A class with only one is never held out."""
    firsts: dict[str, int] = {}
    same = np.array([firsts.setdefault(example.text.lower(), at) for at, example in enumerate(examples)])
    distinct = np.random.default_rng(seed).permutation([*firsts.values()])
    distinct = distinct[np.argsort(classes[distinct], kind="stable")]
    folds = np.zeros(len(examples), np.int32)
    folds[distinct] = np.where(
        np.bincount(classes[distinct])[classes[distinct]] > 1, np.arange(len(distinct)) % FOLDS, -1
    )
    return folds[same]


def hear_rows(
    examples: list[Example],
    genuine: Bools,
    folds: Ints,
    classes: Ints,
    labels: Labels,
    language: Language,
    seen_values: Keys,
    keys: Keys,
    patterns: Mapping[int, list[re.Pattern[str]]],
) -> Rows:
    texts, contexts = [example.text for example in examples], [example.context for example in examples]
    data = pack(texts)
    extra = pattern_matches(texts, tokenize(data, language.characters), patterns)
    heard = hear(language, seen_values, keys, data, pack(contexts if any(contexts) else []), extra)
    spans, size = labels.token_spans(examples, heard.tokens), len(heard.tokens.rows)

    # A value that only this example has would be news to a model trained without it.
    ends, slots = np.zeros(size, np.int64), np.zeros(size, np.int64)
    ends[spans[:, 2]], slots[spans[:, 2]] = spans[:, 3], -1 - spans[:, 1]
    matches = heard.matches
    own = (ends[matches[:, FROM]] == matches[:, TO]) & (slots[matches[:, FROM]] == matches[:, SLOT])
    matches = matches[~(own & (matches[:, BUCKET] == 1))]
    heard = heard._replace(matches=matches, first_match=match_offsets(heard.tokens.first, matches))
    return Rows(examples, genuine, folds, classes, heard, spans, gold_tags(spans, size))
