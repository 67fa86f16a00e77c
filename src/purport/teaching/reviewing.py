"""Puts refused and doubtful requests in groups, in the order in which lessons on them would help most."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from ..engine.edits.recalling import is_refused_as_taught
from ..engine.engine import Engine
from ..errors import RequestError
from ..numeric.arrays import Doubles
from .likeness import neighbours
from .outcomes import Alike, Review, Waiting
from .queue import MAX_SIZE, Heard, is_doubtful
from .suggesting import missing_names, new_intent
from .wordings import wordings

_ALIKE = 0.4  # the cosine from which two requests are taken to mean the same


def review(engine: Engine, requests: Iterable[str | Heard], *, limit: int = 50) -> Review:
    """Find the requests that the engine is unsure of, and the intents and names that it seems to lack."""
    if isinstance(requests, str) or limit < 1:
        raise RequestError("Give a list of requests, and a limit of 1 or more.")
    given = [Heard(each) if isinstance(each, str) else each for each in requests]
    settled = set(wordings([each for each in engine.model.examples() if engine.intents and not each.intent]))
    times: Counter[tuple[str, ...]] = Counter()
    firsts: dict[tuple[str, ...], Heard] = {}
    for heard, wording in zip(given, wordings(given), strict=True):
        if len(wording) > 1 and wording not in settled:
            times[wording] += heard.times
            firsts.setdefault(wording, heard)
    results = engine.parse_many(
        (h.text for h in firsts.values()), contexts=(h.context for h in firsts.values())
    )
    parsed = [
        Waiting(result, heard.context, times[wording])
        for (wording, heard), result in zip(firsts.items(), results, strict=True)
        if not is_refused_as_taught(result)
    ]
    waiting = [each for each in parsed if is_doubtful(each.result)]
    commonest = sorted(waiting, key=lambda each: -each.times)[:MAX_SIZE]
    groups = [
        Alike(members, new_intent(engine, [each.result for each in members]))
        for members in (islice(_groups(engine, commonest), limit) if waiting else ())
    ]
    names = missing_names(engine, [(each.result, each.times) for each in parsed], limit)
    return Review(groups, names, len(waiting))


def _groups(engine: Engine, waiting: Sequence[Waiting]) -> Iterator[list[Waiting]]:
    """Each time, take the request that is most like the doubt that no earlier one accounts for."""
    places, cosines = neighbours(engine.model, [each.result.text for each in waiting])
    doubts: Doubles = np.array([each.times * (1 - each.result.confidence) for each in waiting])
    reach, covered, free = cosines.clip(0) ** 2, np.zeros(len(waiting)), np.ones(len(waiting), np.bool_)
    while free.any():
        gains = ((reach - covered[places]).clip(0) * doubts[places]).sum(axis=1)
        best = int(np.where(free, gains, -1).argmax())
        near = places[best]
        covered[near], free[best] = np.maximum(covered[near], reach[best]), False
        members = [
            at for at, cosine in zip(near, cosines[best], strict=True) if free[at] and cosine >= _ALIKE
        ]
        free[members] = False
        yield [waiting[at] for at in (best, *members)]
