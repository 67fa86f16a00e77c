"""The trained slot tagger, and decoding one utterance with it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Longs
from ..catalog.utterances import Utterances
from ..kernels import kernel, leaf
from ..lanes import prefetch
from ..linear import Weights
from ..text.hashing import Table, find
from ..text.language import Language
from .catalog_features import describe_matches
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
from .features import add_token_features, match_notes, most_features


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
    keys: Longs
    features: Ints
    path: Longs


@kernel
def make_workspace(tag_starts: Longs, width: int, first: Longs, first_match: Longs) -> Workspace:
    longest = most_tags = 1
    for text in range(len(first) - 1):
        longest = max(longest, first[text + 1] - first[text])
    for tag_set in range(len(tag_starts) - 1):
        most_tags = max(most_tags, tag_starts[tag_set + 1] - tag_starts[tag_set])
    notes = match_notes(first_match)
    size = most_features(1, len(notes))
    lattice = make_lattice(longest, most_tags, width, size)
    return Workspace(
        lattice, notes, np.empty(size, np.int64), np.empty(size, np.int32), np.empty(longest, np.int64)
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
    """Write rows of (slot, first token, end token, probability), counting tokens within the text.

    Return how many, and the log probability of that tagging. `extra` has a row of tag scores for each
    token of the batch, or no rows.
    """
    tags = tagger.tags[tagger.tag_starts[intent] : tagger.tag_starts[intent + 1]]
    lattice, path, first = room.lattice, room.path, heard.tokens.first[text]
    length = heard.tokens.first[text + 1] - first
    if length == 0 or len(tags) == 1:
        return 0, 0.0
    describe_matches(heard, text, language.frequencies, room.notes)
    set_transitions(lattice, tagger.transitions, tags)
    for token in range(length):
        size = add_token_features(
            heard, text, first + token, intent, language, tagger.detail, room.notes, room.keys
        )
        for at in range(size):
            prefetch(tagger.table, room.keys[at] & (len(tagger.table) - 1))
        for at in range(size):
            room.features[at] = find(tagger.table, room.keys[at])
        set_emissions(lattice, token, tagger.weights, room.features[:size], tags)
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
            spans[count, 0], spans[count, 1], spans[count, 2] = tags[path[start]] // 2, start, end
            spans[count, 3] = span_probability(lattice, length, start, end, path[start])
            count += 1
    return count, log_probability
