"""Decides where an utterance has names, and which entries they are, if any."""

from collections import defaultdict
from math import log
from typing import NamedTuple

import numpy as np

from ..resolving.misheard import ALTERNATIVE, is_listed
from .names import WEIGHTS, Name
from .sketches import Gap, gaps_in
from .utterance import Utterance

# What counts towards a sketch's log probability. These are fitted by scripts/fit_hearing.py.
SKETCH_WEIGHTS = {"frames": 0.63, "words": 0.1, "wording": 0.796}
_ACCEPTED = 0.5  # the probability at which an entry is taken

Choices = dict[Gap, list[tuple[Name, float]]]  # with their probabilities, best first


class _Way(NamedTuple):
    chance: float
    name: Name
    gap: Gap


def choose_names(utterance: Utterance) -> Choices:
    """Return the gaps that likely hold an entry, in order and apart."""
    candidates, sketches = utterance.candidates, [*utterance.sketches]
    if not candidates:
        return {}
    odds = {gap: np.exp(np.minimum(rows @ WEIGHTS, 100)) for gap, (_, rows) in candidates.items()}
    measures = np.column_stack([utterance.measure(sketches), [*utterance.sketches.values()]])
    totals = measures @ [*SKETCH_WEIGHTS.values()]
    totals += [sum(log(1 + odds[gap].sum()) for gap in gaps_in(sketch)) for sketch in sketches]
    shares = np.exp(totals - np.logaddexp.reduce(totals))
    choices: Choices = {}
    for place in gaps_in(sketches[shares.argmax()]):
        # By their letters, as one name may be a song and a film. Which it is, is for the decision.
        ways: dict[str, list[_Way]] = defaultdict(list)
        for sketch, share in zip(sketches, shares.tolist(), strict=True):
            if gap := next(filter(place.meets, gaps_in(sketch)), None):
                chances = share * odds[gap] / (1 + odds[gap].sum())
                for name, chance in zip(candidates[gap][0], chances.tolist(), strict=True):
                    ways["".join(utterance.classes.spoken([name.text]))].append(_Way(chance, name, gap))
        likely = _likely([max(own)._replace(chance=sum(way.chance for way in own)) for own in ways.values()])
        if likely and all(earlier.end <= likely[0].gap.start for earlier in choices):
            choices[likely[0].gap] = [(way.name, way.chance) for way in likely]
    return choices


def _likely(ways: list[_Way]) -> list[_Way]:
    """Return the best and its near ties, or nothing if the name may well be unlisted."""
    ways.sort(reverse=True)
    ties = [way for way in ways if way.chance > ALTERNATIVE * ways[0].chance and way.gap.is_same(ways[0].gap)]
    return ties if is_listed([way.chance for way in ties], _ACCEPTED) else []
