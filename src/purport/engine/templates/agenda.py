"""The paths that a search has begun, cheapest first, in room of a fixed size."""

from typing import NamedTuple

from ...numeric.arrays import Longs
from ...numeric.kernels import leaf
from ...text.hashing import mix

# Columns of a path. CALLER is the path to go on with after a RETURN, and CALLS a key of all such.
# DONE has a bit for each finished branch of a SHUFFLE, and is 1 inside a wildcard.
# FILLED is the last path to have filled a blank. That one tells the BLANK, where it began, and with what.
NODE, PLACE, COST, CALLER, CALLS, DONE, FILLED, BLANK, SINCE, PIECE, EARLIER = range(11)
PATHS, WAITING = range(2)
_PATH_BITS = 24


class Agenda(NamedTuple):
    paths: Longs
    heap: Longs  # of cost and path in one number
    visited: Longs  # a set of keys, twice as long as `paths` and a power of two
    counts: Longs


@leaf
def is_full(agenda: Agenda) -> bool:
    return agenda.counts[PATHS] == len(agenda.paths) - 1  # type: ignore[no-any-return]


@leaf
def branch(agenda: Agenda, source: int, node: int, place: int, cost: int) -> int:
    """Return a new path that goes on from `source`. A full agenda gives its spare row every time."""
    paths, new = agenda.paths, agenda.counts[PATHS]
    agenda.counts[PATHS] += not is_full(agenda)
    paths[new, NODE], paths[new, PLACE], paths[new, COST] = node, place, paths[source, COST] + cost
    paths[new, CALLER], paths[new, CALLS] = paths[source, CALLER], paths[source, CALLS]
    paths[new, DONE], paths[new, FILLED] = 0, paths[source, FILLED]
    return new  # type: ignore[no-any-return]


@leaf
def schedule(agenda: Agenda, path: int) -> None:
    heap, at, entry = agenda.heap, agenda.counts[WAITING], agenda.paths[path, COST] << _PATH_BITS | path
    agenda.counts[WAITING] += 1
    while at and heap[(at - 1) >> 1] > entry:
        heap[at], at = heap[(at - 1) >> 1], (at - 1) >> 1
    heap[at] = entry


@leaf
def take_cheapest(agenda: Agenda) -> int:
    agenda.counts[WAITING] -= 1
    heap, size, at = agenda.heap, agenda.counts[WAITING], 0
    cheapest, entry = heap[0], heap[size]
    while 2 * at + 1 < size:
        child = 2 * at + 1 + (2 * at + 2 < size and heap[2 * at + 2] < heap[2 * at + 1])
        if heap[child] >= entry:
            break
        heap[at], at = heap[child], child
    heap[at] = entry
    return cheapest & (1 << _PATH_BITS) - 1  # type: ignore[no-any-return]


@leaf
def state_of(path: Longs) -> int:
    """Return a key of what a path has yet to match."""
    return mix(mix(path[CALLS], path[NODE]), path[DONE])


@leaf
def is_first_visit(agenda: Agenda, path: Longs) -> bool:
    visited, key = agenda.visited, mix(state_of(path), path[PLACE]) | 1
    cell = key >> 1 & len(visited) - 1
    while visited[cell] != 0 and visited[cell] != key:
        cell = cell + 1 & len(visited) - 1
    is_new, visited[cell] = visited[cell] == 0, key
    return is_new  # type: ignore[no-any-return]
