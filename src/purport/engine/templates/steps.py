"""Takes a path through the automaton one step further, in every way that the request allows."""

from ...catalog.matching import BUCKET, FIT, LAYER, NAMED, ROW, SLOT, TO
from ...numeric.arrays import Longs
from ...numeric.kernels import leaf
from ...text.hashing import find
from ...values.resolving import LONGEST
from .agenda import (
    BLANK,
    CALLER,
    CALLS,
    DONE,
    EARLIER,
    FILLED,
    NODE,
    PIECE,
    PLACE,
    SINCE,
    Agenda,
    branch,
    state_of,
)
from .automaton import (
    ACCEPT,
    BLANK_COST,
    BLANK_SLOT,
    CALL,
    COMPOUND_COST,
    FORK,
    FREE,
    FREE_COST,
    GAP,
    HIGH,
    LEAST,
    LETTER_COST,
    LIST,
    LOW,
    MOST,
    NAME,
    NEXT,
    OPENERS,
    OPENS_RETURN,
    RETURN,
    SHUFFLE,
    SKIPPED_COST,
    STEP,
    STRIDE,
    VALUE,
    WILDCARD_COST,
    WORD,
    WORD_COST,
    Automaton,
    phrase_key,
)
from .pieces import APART, BEGINS, CONTENT, EDGE, FIRST_PIECE, INSIDE, SKIP_TO, TYPED, Chart

WILDCARD, GUESS = -1, -2  # in place of a piece
_JUNK = 1  # the highest bucket of names that are likelier ordinary words


@leaf
def advance(automaton: Automaton, chart: Chart, agenda: Agenda, at: int) -> None:
    path = agenda.paths[at]
    node, place = automaton.nodes[path[NODE]], path[PLACE]
    step, here = node[STEP], chart.places[place]
    if here[SKIP_TO] and step in (WORD, NAME, VALUE, FREE, ACCEPT) and not path[DONE]:
        branch(agenda, at, path[NODE], here[SKIP_TO], SKIPPED_COST * (here[SKIP_TO] - place))
    # As in hassil, a name may run into the template's next word, which makes a compound.
    last = agenda.paths[path[FILLED]]
    in_compound = here[EDGE] == INSIDE and path[FILLED] != 0 and last[PLACE] == place and last[PIECE] >= 0
    if step == WORD:
        if _is_spelled(automaton, chart, node, place):
            size = node[HIGH] - node[LOW]
            branch(agenda, at, node[NEXT], place + size, WORD_COST * size)
    elif step == GAP:
        if here[EDGE] != INSIDE:
            branch(agenda, at, node[NEXT], place, 0)
        elif in_compound and _is_closed(automaton, chart.pieces[last[PIECE], SLOT]):
            branch(agenda, at, node[NEXT], place, COMPOUND_COST)
    elif step == FORK:
        for target in automaton.branches[node[LOW] : node[HIGH]]:
            if automaton.nodes[target, OPENERS] & here[BEGINS]:
                branch(agenda, at, target, place, 0)
    elif step == CALL:
        _call(agenda, at, node[LOW])
    elif step == SHUFFLE:
        _shuffle(automaton, agenda, at, here[BEGINS])
    elif step == RETURN:
        caller = agenda.paths[path[CALLER]]
        again = automaton.nodes[caller[NODE], STEP] == SHUFFLE
        target = caller[NODE] if again else automaton.nodes[caller[NODE], NEXT]
        new = agenda.paths[branch(agenda, at, target, place, 0)]
        new[CALLER], new[CALLS], new[DONE] = caller[CALLER], caller[CALLS], caller[DONE]
    elif step == FREE:
        if path[DONE]:
            _fill(agenda, at, node, path[SINCE], place, WILDCARD, 0)
        if place < len(chart.letters) and not in_compound:
            cost = FREE_COST + (0 if path[DONE] else WILDCARD_COST)
            new = agenda.paths[branch(agenda, at, path[NODE], place + 1, cost)]
            new[DONE], new[SINCE] = 1, path[SINCE] if path[DONE] else place
    elif step in (NAME, VALUE):
        _take_pieces(automaton, chart, agenda, at)


@leaf
def _is_closed(automaton: Automaton, slot: int) -> bool:
    return slot >= 0 and automaton.closed[slot] != 0


@leaf
def _is_spelled(automaton: Automaton, chart: Chart, node: Longs, place: int) -> bool:
    size = node[HIGH] - node[LOW]
    if place + size > len(chart.letters):
        return False
    for at in range(size):
        differs = chart.letters[place + at] != automaton.letters[node[LOW] + at]
        if differs or (at > 0 and chart.places[place + at, EDGE] == APART):
            return False
    return True


@leaf
def _call(agenda: Agenda, caller: int, target: int) -> None:
    calls = state_of(agenda.paths[caller])
    new = agenda.paths[branch(agenda, caller, target, agenda.paths[caller, PLACE], 0)]
    new[CALLER], new[CALLS] = caller, calls


@leaf
def _shuffle(automaton: Automaton, agenda: Agenda, at: int, begins: int) -> None:
    """A branch that may be empty is not called for that, or each subset of them would be a state."""
    path = agenda.paths[at]
    node, may_end = automaton.nodes[path[NODE]], True
    for number in range(node[HIGH] - node[LOW]):
        target = automaton.branches[node[LOW] + number]
        if not path[DONE] >> number & 1:
            openers = automaton.nodes[target, OPENERS]
            may_end &= openers & OPENS_RETURN != 0
            if openers & begins & ~OPENS_RETURN:
                caller = branch(agenda, at, path[NODE], path[PLACE], 0)
                agenda.paths[caller, DONE] = path[DONE] | 1 << number
                _call(agenda, caller, target)
                agenda.paths[caller, PLACE] = -1  # it only waits for the call to return
    if may_end:
        branch(agenda, at, node[NEXT], path[PLACE], 0)


@leaf
def _take_pieces(automaton: Automaton, chart: Chart, agenda: Agenda, at: int) -> None:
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
        return is_vetted or name[BUCKET] > _JUNK  # type: ignore[no-any-return]
    is_own = find(automaton.phrases, phrase_key(blank[LIST], name[CONTENT])) >= 0
    return is_own or find(automaton.phrases, phrase_key(~name[SLOT], name[CONTENT])) < 0


@leaf
def _fill(agenda: Agenda, at: int, node: Longs, start: int, end: int, piece: int, cost: int) -> None:
    number = branch(agenda, at, node[NEXT], end, cost + BLANK_COST)
    new = agenda.paths[number]
    new[EARLIER], new[FILLED] = new[FILLED], number
    new[BLANK], new[SINCE], new[PIECE] = node[LOW], start, piece
