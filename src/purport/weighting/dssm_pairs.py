"""What the DSSM learns from: a graph's aliases, its names misspelled, and queries that clicked alike."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random

import numpy as np

from ..text.hashing import find_all
from .dssm import Pairs
from .graph import Graph
from .names import keys_of

_MOST_PAIRS, _PAIRS_PER_NAME = 200_000, 10
_MOST_REPEATS = 4  # of an alias or a click pair
_BATCH = 256
_RUN = 8  # names that begin or end alike, which share a batch so that each has hard negatives
_LONGEST = 200  # characters


def training_batches(graph: Graph, clicked_alike: Sequence[Sequence[str]], random: Random) -> Iterator[Pairs]:
    """`clicked_alike` has the queries that led to each of some pages."""
    count = len(graph.names.starts) - 1
    wanted = min(_MOST_PAIRS, _PAIRS_PER_NAME * count)
    pairs: Pairs = []
    for known in (_aliases(graph, random), _click_pairs(graph, clicked_alike)):
        pairs += random.choices(known, k=min(_MOST_REPEATS * len(known), wanted // 3))
    names = [graph.names.get(row)[:_LONGEST] for row in random.choices(range(count), k=wanted - len(pairs))]
    pairs += [(misspelled(name, random.choice(names), random), name) for name in names]

    random.shuffle(pairs)
    half = len(pairs) // 2
    pairs = sorted(pairs[:half], key=lambda pair: pair[1]) + sorted(pairs[half:], key=lambda p: p[1][::-1])
    runs = [pairs[at : at + _RUN] for at in range(0, len(pairs), _RUN)]
    random.shuffle(runs)
    for at in range(0, len(runs), _BATCH // _RUN):
        once = {name: query for run in runs[at : at + _BATCH // _RUN] for query, name in run}
        yield [(query, name) for name, query in once.items()]


def misspelled(name: str, other: str, random: Random) -> str:
    """Return the name with a slip or two. Wrong letters come from another name, so any script will do."""
    for _ in range(random.choice((1, 1, 2))):
        at, letter, words = random.randrange(len(name) or 1), random.choice(other or " "), name.split()
        head, tail = name[:at], name[at + 1 :]
        dropped = random.randrange(len(words)) if len(words) > 2 else -1
        name = random.choice(
            [
                head + tail,
                head + letter + tail,
                head + letter + name[at:],
                head + tail[:1] + name[at : at + 1] + tail[1:],
                " ".join(word for place, word in enumerate(words) if place != dropped),
            ]
        )
    return name


def _aliases(graph: Graph, random: Random) -> Pairs:
    """Pair some of the names that one entity bears."""
    order = np.argsort(graph.bearers, kind="stable")
    names = np.searchsorted(graph.bearer_starts, order, "right") - 1
    places = np.flatnonzero(np.diff(graph.bearers[order]) == 0).tolist()
    chosen = random.sample(places, min(len(places), _MOST_PAIRS))
    both = ([graph.names.get(names[at + step])[:_LONGEST] for step in (0, 1)] for at in chosen)
    return [(query, name) for two in both for query, name in permutations(two)]


def _click_pairs(graph: Graph, clicked_alike: Sequence[Sequence[str]]) -> Pairs:
    """Pair each query with those that clicked the same page and are a name in the graph."""
    pairs = [
        (query[:_LONGEST], name) for queries in clicked_alike for query, name in permutations(queries, 2)
    ]
    is_name = find_all(graph.spellings.exact, keys_of([name for _, name in pairs])) >= 0
    return [pairs[at] for at in np.flatnonzero(is_name).tolist()]
