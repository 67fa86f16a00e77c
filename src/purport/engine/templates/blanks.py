"""The steps that fill a blank: with a name, a typed value, or any letters."""

from ...catalog.matching import BUCKET, FIT, LAYER, NAMED, ROW, SLOT, TO
from ...numeric.arrays import Longs
from ...numeric.kernels import leaf
from ...text.hashing import find
from ...values.resolving import LONGEST
from .agenda import (
    BLANK,
    DONE,
    EARLIER,
    FILLED,
    NODE,
    PIECE,
    PLACE,
    SINCE,
    Agenda,
    branch,
)
from .automaton import (
    BLANK_COST,
    BLANK_SLOT,
    FREE_COST,
    LEAST,
    LETTER_COST,
    LIST,
    LOW,
    MOST,
    NAME,
    NEXT,
    OPENERS,
    STEP,
    STRIDE,
    VALUE,
    WILDCARD_COST,
    Automaton,
    phrase_key,
)
from .pieces import BEGINS, CONTENT, EDGE, FIRST_PIECE, INSIDE, TYPED, Chart

WILDCARD, GUESS = -1, -2  # in place of a piece
_JUNK = 1  # the highest bucket of names that are likelier ordinary words


@leaf
def take_letter(automaton: Automaton, chart: Chart, agenda: Agenda, at: int) -> None:
    """End a wildcard, or give it one more letter."""
    path = agenda.paths[at]
    node, place = automaton.nodes[path[NODE]], path[PLACE]
    if path[DONE]:
        _fill(agenda, at, node, path[SINCE], place, WILDCARD, 0)
    if place < len(chart.letters) and not is_in_compound(automaton, chart, agenda, at):
        cost = FREE_COST + (0 if path[DONE] else WILDCARD_COST)
        new = agenda.paths[branch(agenda, at, path[NODE], place + 1, cost)]
        new[DONE], new[SINCE] = 1, path[SINCE] if path[DONE] else place


@leaf
def is_in_compound(automaton: Automaton, chart: Chart, agenda: Agenda, at: int) -> bool:
    """Tell whether a closed slot's name just ended inside a word. As in hassil, the next word may join it."""
    path = agenda.paths[at]
    last = agenda.paths[path[FILLED]]
    if not path[FILLED] or last[PLACE] != path[PLACE] or chart.places[path[PLACE], EDGE] != INSIDE:
        return False
    return last[PIECE] >= 0 and _is_closed(automaton, chart.pieces[last[PIECE], SLOT])


@leaf
def take_pieces(automaton: Automaton, chart: Chart, agenda: Agenda, at: int) -> None:
    node, place = automaton.nodes[agenda.paths[at, NODE]], agenda.paths[at, PLACE]
    blank, number = automaton.blanks[node[LOW]], chart.places[place, FIRST_PIECE]
    while number >= 0:
        piece = chart.pieces[number]
        if node[STEP] == NAME:
            fits = piece[SLOT] == blank[BLANK_SLOT] and _is_offered(automaton, blank, piece)
        else:
            fits = piece[SLOT] == TYPED - blank[LIST] and blank[LEAST] <= piece[CONTENT] <= blank[MOST]
            fits = fits and (piece[CONTENT] - blank[LEAST]) % blank[STRIDE] == 0
        if fits:
            cost = (blank[LETTER_COST] + (piece[FIT] != NAMED)) * (piece[TO] - place)
            _fill(agenda, at, node, place, piece[TO], number, cost)
        number = chart.links[number]
    if node[STEP] == VALUE and chart.guessing and chart.places[place, EDGE] != INSIDE:
        for end in range(place + 1, min(place + LONGEST + 1, len(chart.places))):
            opens = automaton.nodes[node[NEXT], OPENERS] & chart.places[end, BEGINS]
            if opens and chart.places[end, EDGE] != INSIDE:
                _fill(agenda, at, node, place, end, GUESS, blank[LETTER_COST] * (end - place))


@leaf
def _is_offered(automaton: Automaton, blank: Longs, name: Longs) -> bool:
    """A blank's own phrases keep out only the names that training knew to be for other blanks."""
    if not blank[LIST]:
        is_vetted = name[LAYER] > 0 or name[ROW] < 0 or _is_closed(automaton, name[SLOT])
        return is_vetted or name[BUCKET] > _JUNK
    is_own = find(automaton.phrases, phrase_key(blank[LIST], name[CONTENT])) >= 0
    return is_own or find(automaton.phrases, phrase_key(~name[SLOT], name[CONTENT])) < 0


@leaf
def _fill(agenda: Agenda, at: int, node: Longs, start: int, end: int, piece: int, cost: int) -> None:
    number = branch(agenda, at, node[NEXT], end, cost + BLANK_COST)
    new = agenda.paths[number]
    new[EARLIER], new[FILLED] = new[FILLED], number
    new[BLANK], new[SINCE], new[PIECE] = node[LOW], start, piece


@leaf
def _is_closed(automaton: Automaton, slot: int) -> bool:
    return slot >= 0 and automaton.closed[slot] != 0
