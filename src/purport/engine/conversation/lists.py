"""Chooses among a recognizer's alternatives when the likeliest has several commands or leans on another."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ...data.records import Hypothesis
from ..decoding.layout import LINKED
from ..frames import Fault
from ..nbest.list_classifier import log_scores
from ..parser import parse
from ..request import Request
from ..results import Result
from .listener import Listener

_MOST_PARSED = 10
_MOST_BEHIND = 3.0  # nats, for an alternative to stand in for a favourite with an unknown word


def parse_list(
    listener: Listener,
    hypotheses: Sequence[Hypothesis],
    context: str,
    request: Request,
    previous: Result | None,
) -> Result | None:
    """Return nothing if the favourite is one plain command. Else they vote on whole meanings."""
    parser, scores = listener.parser, log_scores(hypotheses)
    order = np.argsort(-scores, kind="stable")[:_MOST_PARSED]
    texts = [hypotheses[at].text for at in order]
    contexts = [context] * len(texts) if context else None
    [favourite] = parser.decoder.read(texts[:1], contexts and contexts[:1], request)
    first = (previous or favourite.row[LINKED]) and listener.reconsider(
        parser.finish([favourite], request)[0], request, previous
    )
    if not first:
        return None
    if first.refusal and first.refusal.reason not in ("unknown_value", "ambiguous"):
        return first
    others = parse(listener, texts[1:], contexts and contexts[1:], request, previous) if texts[1:] else []
    results = [first, *others]
    # An alternative with fewer commands would do half of the request.
    fewest = 1 + len(first.then) if first.intent else 2
    votes: dict[object, float] = defaultdict(float)
    for result, behind in zip(results, (scores[order[0]] - scores[order]).tolist(), strict=True):
        if result.intent and 1 + len(result.then) >= fewest and (first.intent or behind < _MOST_BEHIND):
            votes[_meaning(result)] += np.exp(-behind) * result.confidence
    if not votes:
        return first
    best, *rivals = sorted(votes.values(), reverse=True)
    chosen = next(result for result in results if votes.get(_meaning(result)) == best)
    confidence = min(chosen.confidence, best / (best + 2 * max(rivals, default=0)))
    if confidence > request.threshold or not request.refuse:
        return replace(chosen, confidence=float(confidence))
    refusal = parser.judge.refusal(Fault("ambiguous", "unclear"))
    return Result(chosen.text, None, None, float(confidence), refusal, [], chosen.ranking)


def _meaning(result: Result) -> object:
    return (
        *(
            (each.intent, frozenset((s.slot, str(s.value).lower()) for s in each.slots))
            for each in result.commands
        ),
    )
