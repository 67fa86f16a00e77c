"""The trained slot tagger, and decoding one utterance with it."""

from typing import NamedTuple

import numpy as np

from ..catalog.utterances import Utterances
from ..numeric.arrays import Floats, Ints, Longs
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import prefetch
from ..numeric.linear import Weights
from ..text.hashing import Table, find
from ..text.language import Language
from .catalog_features import NOTES
from .crf import (
    Lattice,
    best_path,
    fetch_rows,
    make_lattice,
    run_backward,
    run_forward,
    set_emissions,
    set_transitions,
    span_probability,
)
from .features import add_features, most_features

# Columns of a tagged span. Tokens count from the start of the text.
TAGGED_SLOT, TAGGED_FROM, TAGGED_TO, TAGGED_PROBABILITY = range(4)


class Tagger(NamedTuple):
    table: Table  # feature key -> its row of `weights`
    weights: Weights
    transitions: Floats
    tag_starts: Longs  # class i allows tags[tag_starts[i]:tag_starts[i + 1]]
    tags: Ints
    detail: int  # see catalog_features


class Workspace(NamedTuple):
    """Room to tag any one utterance of a batch."""

    lattice: Lattice
    notes: Ints
    starts: Longs
    keys: Longs
    features: Ints
    path: Longs


@kernel
def make_workspace(tagger: Tagger, heard: Utterances) -> Workspace:
    longest = most_tags = size = 1
    for text in range(len(heard.tokens.first) - 1):
        longest = max(longest, heard.tokens.first[text + 1] - heard.tokens.first[text])
        size = max(size, most_features(heard, text))
    for tag_set in range(len(tagger.tag_starts) - 1):
        most_tags = max(most_tags, tagger.tag_starts[tag_set + 1] - tagger.tag_starts[tag_set])
    return Workspace(
        make_lattice(longest, most_tags, tagger.weights.width, size),
        np.empty((len(heard.matches), NOTES), np.int32),
        np.zeros(longest + 1, np.int64),
        np.empty(size, np.int64),
        np.empty(size, np.int32),
        np.empty(longest, np.int64),
    )


@leaf
def tag(
    tagger: Tagger,
    language: Language,
    heard: Utterances,
    text: int,
    intent: int,
    extra: Floats,
    room: Workspace,
    spans: Floats,
) -> tuple[int, float]:
    """Write the text's tagged spans. Return how many, and the log probability of that tagging.

    `extra` has a row of tag scores for each token of the batch, or no rows.
    """
    tags = tagger.tags[tagger.tag_starts[intent] : tagger.tag_starts[intent + 1]]
    lattice, path, first = room.lattice, room.path, heard.tokens.first[text]
    length = heard.tokens.first[text + 1] - first
    if length == 0 or len(tags) == 1:
        return 0, 0.0
    add_features(heard, text, intent, language, tagger.detail, room.notes, room.starts, room.keys)
    keys, features = room.keys[: room.starts[length]], room.features[: room.starts[length]]
    for key in keys:
        prefetch(tagger.table, key & (len(tagger.table) - 1))
    for at in range(len(keys)):
        features[at] = find(tagger.table, keys[at])
    fetch_rows(tagger.weights, features, tags)
    set_transitions(lattice, tagger.transitions, tags)
    for token in range(length):
        set_emissions(
            lattice, token, tagger.weights, features[room.starts[token] : room.starts[token + 1]], tags
        )
        for place in range(len(tags) if len(extra) else 0):
            lattice.emissions[token, place] += extra[first + token, tags[place]]
    run_forward(lattice, length, len(tags))
    run_backward(lattice, length, len(tags))
    log_probability = best_path(lattice, length, len(tags), path)

    count = 0
    for start in range(length):
        if path[start] % 2 == 1:
            end = start + 1
            while end < length and path[end] == path[start] + 1:
                end += 1
            spans[count, TAGGED_SLOT] = tags[path[start]] // 2
            spans[count, TAGGED_FROM], spans[count, TAGGED_TO] = start, end
            spans[count, TAGGED_PROBABILITY] = span_probability(lattice, length, start, end, path[start])
            count += 1
    return count, log_probability
