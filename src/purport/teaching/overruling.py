"""Carries a model's templates over to one that was fitted with lessons, which win where the two disagree."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ..data.records import Example
from ..engine.model import Model
from ..engine.templates.automaton import ACCEPT, FORK, LOW, OPENERS, OVERRULED, STEP, Automaton
from ..numeric.arrays import frozen
from ..training.automata import NodeWriter
from ..training.labels import Labels
from ..training.matching import disputed


def with_templates(model: Model, trained: Model, taught: Sequence[Example], labels: Labels) -> Model:
    if trained.automaton is None:
        return model
    # The last number is for the nodes that were overruled already.
    numbers = np.array(
        [*(labels.classes.get((c.intent, c.fixed), OVERRULED) for c in trained.classes), OVERRULED]
    )
    nodes = trained.automaton.nodes.copy()
    accepting = nodes[:, STEP] == ACCEPT
    nodes[accepting, LOW] = numbers[nodes[accepting, LOW]]
    automaton = frozen(trained.automaton._replace(nodes=nodes))
    if texts := disputed(model, automaton, taught, labels):
        automaton = _overruled(automaton, texts)
    return replace(model, automaton=automaton)


def _overruled(automaton: Automaton, texts: list[str]) -> Automaton:
    """Write the texts after the nodes that are there, and start with a fork to either."""
    writer = NodeWriter(lambda blank: ())
    writer.nodes = [*map(tuple, automaton.nodes.tolist())]
    writer.branches, writer.letters = automaton.branches.tolist(), automaton.letters.tolist()
    writer.write([(text, OVERRULED) for text in texts])
    ours, theirs, first = len(writer.nodes) - 1, len(automaton.nodes) - 1, len(writer.branches)
    start = FORK, first, first + 2, 0, writer.nodes[ours][OPENERS] | writer.nodes[theirs][OPENERS]
    return frozen(
        automaton._replace(
            nodes=np.array([*writer.nodes, start], np.int64),
            branches=np.array([*writer.branches, ours, theirs], np.int32),
            letters=np.array(writer.letters, np.int32),
        )
    )
