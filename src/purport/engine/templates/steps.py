"""Takes a path through the automaton one step further, in every way that the request allows."""

from ...numeric.arrays import Longs
from ...numeric.kernels import leaf
from .agenda import (
    CALLER,
    CALLS,
    DONE,
    NODE,
    PLACE,
    Agenda,
    branch,
    state_of,
)
from .automaton import (
    ACCEPT,
    CALL,
    COMPOUND_COST,
    FORK,
    FREE,
    GAP,
    HIGH,
    LOW,
    NAME,
    NEXT,
    OPENERS,
    OPENS_RETURN,
    RETURN,
    SHUFFLE,
    SKIPPED_COST,
    STEP,
    VALUE,
    WORD,
    WORD_COST,
    Automaton,
)
from .blanks import is_in_compound, take_letter, take_pieces
from .pieces import APART, BEGINS, EDGE, INSIDE, SKIP_TO, Chart


@leaf
def advance(automaton: Automaton, chart: Chart, agenda: Agenda, at: int) -> None:
    path = agenda.paths[at]
    node, place = automaton.nodes[path[NODE]], path[PLACE]
    step, here = node[STEP], chart.places[place]
    if here[SKIP_TO] and step in (WORD, NAME, VALUE, FREE, ACCEPT) and not path[DONE]:
        branch(agenda, at, path[NODE], here[SKIP_TO], SKIPPED_COST * (here[SKIP_TO] - place))
    if step == WORD:
        if _is_spelled(automaton, chart, node, place):
            size = node[HIGH] - node[LOW]
            branch(agenda, at, node[NEXT], place + size, WORD_COST * size)
    elif step == GAP:
        if here[EDGE] != INSIDE:
            branch(agenda, at, node[NEXT], place, 0)
        elif is_in_compound(automaton, chart, agenda, at):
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
        _return(automaton, agenda, at)
    elif step == FREE:
        take_letter(automaton, chart, agenda, at)
    elif step in (NAME, VALUE):
        take_pieces(automaton, chart, agenda, at)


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
def _return(automaton: Automaton, agenda: Agenda, at: int) -> None:
    caller, place = agenda.paths[agenda.paths[at, CALLER]], agenda.paths[at, PLACE]
    node = automaton.nodes[caller[NODE]]
    if caller[PLACE] != ~place:  # else a branch of a shuffle took nothing
        new = agenda.paths[
            branch(agenda, at, caller[NODE] if node[STEP] == SHUFFLE else node[NEXT], place, 0)
        ]
        new[CALLER], new[CALLS], new[DONE] = caller[CALLER], caller[CALLS], caller[DONE]


@leaf
def _shuffle(automaton: Automaton, agenda: Agenda, at: int, begins: int) -> None:
    """Empty branches are passed over at the end. Done one by one, each subset of them would be a state."""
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
                agenda.paths[caller, PLACE] = ~path[PLACE]  # below 0, it only waits for the call to return
    if may_end:
        branch(agenda, at, node[NEXT], path[PLACE], 0)
