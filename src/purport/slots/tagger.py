"""The trained slot tagger, and decoding one utterance with it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Doubles, Floats, Ints, Longs
from ..catalog.utterances import Utterances
from ..kernels import kernel
from ..linear import Weights
from ..text.hashing import Table, find
from ..text.language import Language
from .crf import (
    Lattice,
    best_path,
    make_lattice,
    run_backward,
    run_forward,
    set_emissions,
    set_transitions,
    span_probability,
)
from .features import slot_features


class Tagger(NamedTuple):
    table: Table  # feature key -> its row of `weights`
    weights: Weights
    transitions: Floats
    tag_starts: Longs  # intent i allows tags[tag_starts[i]:tag_starts[i + 1]]
    tags: Ints
    detail: int  # see catalog_features


@kernel
def tag(
    tagger: Tagger,
    language: Language,
    heard: Utterances,
    text: int,
    intent: int,
    extra: Floats,
    lattice: Lattice,
    spans: Floats,
) -> tuple[int, float]:
    """Write rows of (slot, first token, end token, probability), counting tokens within the text.

    Return how many, and the log probability of that tagging. `extra` has a row of tag scores for each
    token of the batch, or no rows.
    """
    tags = tagger.tags[tagger.tag_starts[intent] : tagger.tag_starts[intent + 1]]
    length = heard.tokens.first[text + 1] - heard.tokens.first[text]
    if length == 0 or len(tags) == 1:
        return 0, 0.0
    path = np.empty(length + 2, np.int64)
    path[0], path[1] = text, intent
    features = slot_features(heard, path[:1], path[1:2], language, tagger.detail)
    numbers = np.empty(len(features.keys), np.int32)
    for at in range(len(numbers)):
        numbers[at] = find(tagger.table, features.keys[at])
    set_transitions(lattice, tagger.transitions, tags)
    for token in range(length):
        set_emissions(
            lattice, token, tagger.weights, numbers, features.starts[token], features.starts[token + 1], tags
        )
        for place in range(len(tags) if len(extra) else 0):
            lattice.emissions[token, place] += extra[heard.tokens.first[text] + token, tags[place]]
    run_forward(lattice, length, len(tags))
    run_backward(lattice, length, len(tags))
    log_probability = best_path(lattice, length, len(tags), path)

    count = 0
    for start in range(length):
        if path[start] % 2 == 1:
            end = start + 1
            while end < length and path[end] == path[start] + 1:
                end += 1
            spans[count, 0], spans[count, 1], spans[count, 2] = tags[path[start]] // 2, start, end
            spans[count, 3] = span_probability(lattice, length, start, end, path[start])
            count += 1
    return count, log_probability


def tag_all(
    tagger: Tagger, language: Language, heard: Utterances, texts: Longs, intents: Ints
) -> tuple[Longs, Doubles]:
    """Return rows of (text, slot, first token, end token), counting tokens in the batch, and their probabilities."""
    longest = int(np.diff(heard.tokens.first).max())
    lattice = make_lattice(longest, int(np.diff(tagger.tag_starts).max()), tagger.weights.width)
    spans, no_extra = np.empty((longest, 4), np.float32), np.zeros((0, 0), np.float32)
    found = [np.zeros((0, 5))]
    for text, intent in zip(texts.tolist(), intents.tolist(), strict=True):
        count, first = (
            tag(tagger, language, heard, text, intent, no_extra, lattice, spans)[0],
            heard.tokens.first[text],
        )
        found.append(np.column_stack([np.full(count, text), spans[:count] + np.array([0, first, first, 0])]))
    rows = np.concatenate(found)
    return rows[:, :4].astype(np.int64), rows[:, 4]
