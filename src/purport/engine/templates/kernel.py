"""The kernel that finds a request's cheapest matches, by Dijkstra's search over nodes and places."""

from typing import Any

import numpy as np

from ...catalog.matching import ENTRIES, FIT, LAYER, ROW, Keys
from ...numeric.arrays import Bytes, Longs
from ...numeric.boxes import Box
from ...numeric.kernels import kernel, leaf
from ...text.language import Language
from ...text.tokens import END_LETTER, FIRST_LETTER, START, STOP, tokenize
from .agenda import (
    BLANK,
    COST,
    DONE,
    EARLIER,
    FILLED,
    NODE,
    PATHS,
    PIECE,
    PLACE,
    SINCE,
    WAITING,
    Agenda,
    is_first_visit,
    is_full,
    schedule,
    take_cheapest,
)
from .automaton import ACCEPT, BLANK_SLOT, HIGH, LOW, OPENERS, STEP, Automaton
from .pieces import BEGINS, SKIP_TO, Chart, fill_chart, with_names
from .steps import advance

MOST_PATHS = 1 << 16  # a search that needs more finds nothing
MOST_TIES = 16
# The answer has a row for each filled blank of a match, last first, and then one with SLOT at MATCHED and
# the class as PIECE and the template as ROW. An offset inside a word is given as ~place.
# The last four columns tell of a name.
FILL_SLOT, FILL_START, FILL_END, FILL_PIECE, FILL_LAYER, FILL_ROW, FILL_FIT, FILL_ENTRIES = range(8)
MATCHED = -2

Matcher = Box[tuple[Automaton, Language, Keys]]


@kernel
def best_matches(matcher: Matcher, data: Bytes, pieces: Longs, guessing: bool) -> Longs:
    """Return the matches of one text that tie for the least cost. `pieces` are the caller's."""
    automaton, language, keys = matcher.content
    base: Any = np.int64(0)
    tokens = tokenize(data, language.characters)
    pieces = with_names(pieces, tokens, language, keys, base, automaton.glued)
    places = np.empty((len(tokens.letters) + 1, SKIP_TO + 1), np.int64)
    chart = Chart(tokens.letters, places, pieces, np.empty(len(pieces), np.int64), guessing)
    fill_chart(chart, tokens, automaton)
    size, ends = 256 if len(automaton.nodes) < 2000 else 4096, np.empty(MOST_TIES, np.int64)
    while True:
        paths = np.empty((size, EARLIER + 1), np.int64)
        agenda = Agenda(paths, np.empty(size, np.int64), np.zeros(2 * size, np.int64), np.zeros(2, np.int64))
        count = _search(automaton, chart, agenda, ends)
        if count >= 0 or size == MOST_PATHS:
            break
        size *= 4
    ends = ends[: max(count, 0)]
    answer = np.empty((len(ends) * len(places), FILL_ENTRIES + 1), np.int64)
    return answer[: _write(automaton, pieces, tokens.rows, paths, ends, answer)]


@leaf
def _search(automaton: Automaton, chart: Chart, agenda: Agenda, ends: Longs) -> int:
    """List the paths that accept. Return how many there are, or -1 for want of room."""
    paths, nodes, count, scheduled = agenda.paths, automaton.nodes, 0, 0
    for column in range(EARLIER + 1):
        paths[0, column] = 0
    paths[0, NODE], agenda.counts[PATHS] = len(nodes) - 1, 1
    while not is_full(agenda):
        for new in range(scheduled, agenda.counts[PATHS]):
            place, is_begun = paths[new, PLACE], paths[new, DONE] != 0
            if place >= 0 and (is_begun or nodes[paths[new, NODE], OPENERS] & chart.places[place, BEGINS]):
                schedule(agenda, new)
        scheduled = agenda.counts[PATHS]
        if not agenda.counts[WAITING]:
            return count
        at = take_cheapest(agenda)
        if count == len(ends) or (count and paths[at, COST] > paths[ends[0], COST]):
            return count
        if is_first_visit(agenda, paths[at]):
            if nodes[paths[at, NODE], STEP] == ACCEPT and paths[at, PLACE] == len(chart.letters):
                ends[count], count = at, count + 1
            else:
                advance(automaton, chart, agenda, at)
    return -1


@leaf
def _write(automaton: Automaton, pieces: Longs, rows: Longs, paths: Longs, ends: Longs, answer: Longs) -> int:
    size = 0
    for end in ends:
        at = paths[end, FILLED]
        while at:
            path, row = paths[at], answer[size]
            row[FILL_SLOT], row[FILL_PIECE] = automaton.blanks[path[BLANK], BLANK_SLOT], path[PIECE]
            row[FILL_START], row[FILL_END] = ~path[SINCE], ~path[PLACE]
            for token in rows:
                row[FILL_START] = token[START] if token[FIRST_LETTER] == path[SINCE] else row[FILL_START]
                row[FILL_END] = token[STOP] if token[END_LETTER] == path[PLACE] else row[FILL_END]
            row[FILL_LAYER], row[FILL_ROW], row[FILL_FIT], row[FILL_ENTRIES] = -1, -1, -1, 0
            if path[PIECE] >= 0:
                piece = pieces[path[PIECE]]
                row[FILL_LAYER], row[FILL_ROW] = piece[LAYER], piece[ROW]
                row[FILL_FIT], row[FILL_ENTRIES] = piece[FIT], piece[ENTRIES]
            at, size = path[EARLIER], size + 1
        for column in range(FILL_ENTRIES + 1):
            answer[size, column] = 0
        answer[size, FILL_SLOT], answer[size, FILL_PIECE] = MATCHED, automaton.nodes[paths[end, NODE], LOW]
        answer[size, FILL_ROW], size = automaton.nodes[paths[end, NODE], HIGH], size + 1
    return size
