"""Makes one decision from a recognizer's alternatives.

Each is read and given a probability. They then vote on the intent and on each slot's value, and the
result is the one that agrees best with the vote.
"""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec.structs import replace

from ...catalog.layers import Catalogs
from ...catalog.matching import spoken_keys
from ...data.records import Hypothesis
from ...deciding.evidence import Doubt
from ...numeric.arrays import Doubles, Floats, frozen
from ...text.tokens import folded_words
from ..decoding.layout import DOUBT
from ..frames import Frame
from ..limits import pack_checked
from ..model import Model
from ..parser import Parser
from ..request import Request, allowed_classes
from ..results import MAX_ALTERNATIVES, Slot
from ..verdict import is_misphrased
from .class_ngram import score_sentences
from .list_classifier import ListClassifier, list_evidence, log_scores
from .vote import Ballot, certainty, intent_of, intent_vote, vote

if TYPE_CHECKING:
    from ...lm import History, LanguageModel

# A hypothesis's log probability is the sum of these weights times its measures.
WEIGHTS = {
    "score": 0.6,  # the recognizer's
    "rank": 1.0,  # in place of the score, where any is missing
    "first": 0.3,
    "wording": 0.2,  # these three are from the class-based n-gram model
    "values": 0.2,
    "words": -0.4,
    "entries": 1.5,  # names that a catalog has
    "slots": -0.2,
    "language model": 0.2,
}
_SCORE, _RANK, _FIRST, _WORDING, _, _, _ENTRIES, _SLOTS, _LANGUAGE_MODEL = range(len(WEIGHTS))
_MOST_PARSED = 20
_MOST_SWAY = 10.0  # nats by which all else can lift a hypothesis over the recognizer's favourite
# Talk that was meant for someone else is always less like the project's sentences.
_MOST_SWAY_OVER_NOISE = 3.0


def built_in_weights() -> Floats:
    return frozen(np.array([*WEIGHTS.values()], np.float32))


class Rescorer(NamedTuple):
    lm: "LanguageModel"
    history: "History"


def read_nbest(
    parser: Parser, hypotheses: Sequence[Hypothesis], measured: tuple[list[Frame], Doubles], request: Request
) -> Frame:
    """Return the reading that the list comes to. `measured` is what `measure` made of it."""
    model, (frames, measures) = parser.model, measured
    if len(frames) == 1:
        return frames[0]
    ballot = ballot_of(frames, measures, model.nbest_weights, request.threshold)
    chosen = vote(model, ballot, request)
    if model.list_classifier and not _is_firm(chosen, request.threshold):
        intents = _list_odds(
            model, model.list_classifier, hypotheses, intent_vote(frames, ballot.shares), request
        )
        return _vote_again(parser, ballot, intents, request)
    return chosen


def _is_firm(frame: Frame, threshold: float) -> bool:
    """Tell whether a reading is refused for what it says, so that no other hypothesis may overrule it."""
    return frame.confidence <= threshold and is_misphrased(frame)


def _list_odds(
    model: Model,
    classifier: ListClassifier,
    hypotheses: Sequence[Hypothesis],
    voted: dict[str, float],
    request: Request,
) -> dict[str, float]:
    """Return each intent's probability, by the classifier of whole lists and the hypotheses' own vote."""
    scores = list_evidence(classifier, hypotheses, voted, model.core.language) @ classifier.blend
    if len(request.allowed):
        allowed = {known.intent for known in compress(model.classes, request.allowed)}
        scores[[intent not in allowed for intent in classifier.intents]] = -np.inf
    odds = np.exp(scores - scores.max())
    return dict(zip(classifier.intents, (odds / odds.sum()).tolist(), strict=True))


def _vote_again(parser: Parser, ballot: Ballot, intents: dict[str, float], request: Request) -> Frame:
    """Vote on the slots of the likeliest intent. The hypotheses that speak for it have most say."""
    best, frames = max(intents, key=intents.__getitem__), ballot.frames
    shares = [
        share * (0.05 + intent_vote([frame], [1]).get(best, 0))
        for frame, share in zip(frames, ballot.shares, strict=True)
    ]
    if any(intent_of(frame) != best for frame in frames):
        narrowed = replace(request, allowed=allowed_classes(parser.model, best))
        frames = parser.read([frame.text for frame in frames], [frame.context for frame in frames], narrowed)
    return vote(
        parser.model,
        Ballot(frames, [share / sum(shares) for share in shares], ballot.heard),
        request,
        intents,
    )


def ballot_of(frames: list[Frame], measures: Doubles, weights: Floats, threshold: float) -> Ballot:
    """Give each hypothesis its probability."""
    heard, rest = measures[:, :_WORDING] @ weights[:_WORDING], measures[:, _WORDING:] @ weights[_WORDING:]
    first = int(heard.argmax())
    favourite, passes = frames[first], np.array([frame.confidence > threshold for frame in frames])
    sway = _MOST_SWAY_OVER_NOISE if favourite.scope <= threshold else _MOST_SWAY
    totals = heard + np.minimum(rest - rest[first], sway)
    if _is_firm(favourite, threshold):
        # A project's sentences seldom say "don't" or "did you", and would always argue for leaving it out.
        totals[passes] = -np.inf
    elif not passes[first] and (favourite.fault or favourite.row[DOUBT] == Doubt.TARGET):
        # Another word may stand in for an unknown target. Having none would widen the command.
        stated = len(favourite.slots) + (not favourite.fault)
        totals[passes & [len(frame.slots) < stated for frame in frames]] = -np.inf
    odds = np.exp(totals - totals.max())
    return Ballot(frames, (odds / odds.sum()).tolist(), np.exp(heard - heard[first]).tolist())


def measure(
    parser: Parser,
    hypotheses: Sequence[Hypothesis],
    context: str,
    request: Request,
    rescorer: Rescorer | None = None,
) -> tuple[list[Frame], Doubles]:
    """Read the distinct hypotheses. Return their readings, and their measures in the order of WEIGHTS."""
    pack_checked([one.text for one in hypotheses])
    unscored, scores = any(one.score is None for one in hypotheses), log_scores(hypotheses)
    # Hypotheses that differ in case and punctuation alone pool their probability.
    pooled: dict[tuple[str, ...], tuple[str, float]] = {}
    for one, words, score in zip(
        hypotheses, folded_words(one.text for one in hypotheses), scores.tolist(), strict=True
    ):
        text, before = pooled.get(tuple(words), (one.text, -np.inf))
        pooled[tuple(words)] = text, np.logaddexp(before, score)
    first, *others = pooled.values()
    texts, likelihoods = zip(
        first, *sorted(others, key=lambda other: -other[1])[: _MOST_PARSED - 1], strict=True
    )

    frames = parser.read(texts, [context] * len(texts) if context else None, request)
    measures = np.zeros((len(texts), len(WEIGHTS)))
    measures[:, _RANK if unscored else _SCORE], measures[0, _FIRST] = likelihoods, 1
    sentences = [(frame.text, frame.slots) for frame in frames]
    listed = _catalog_shares(
        parser, request.catalogs, [slot for _, slots in sentences for slot in slots if slot.end]
    )
    measures[:, _WORDING:_ENTRIES] = score_sentences(
        parser.model.class_ngram, sentences, listed, parser.model.core.language
    )
    # Finding an entry for a name counts. Hearing more names than the recognizer's first choice has does not.
    found = [sum(certainty(slot) for slot in frame.slots if slot.match) for frame in frames]
    measures[:, _ENTRIES] = np.minimum(found, max(sum(slot.end > 0 for slot in frames[0].slots), 1))
    measures[:, _SLOTS] = [len(frame.slots) for frame in frames]
    if rescorer:
        ngram, semantic, _, words, _ = rescorer.lm.measure_hypotheses(texts, rescorer.history).T
        # A word costs about five nats, whatever it is.
        measures[:, _LANGUAGE_MODEL] = ngram + 2 * semantic + 5 * words
    return frames, measures


def _catalog_shares(parser: Parser, catalogs: Catalogs, slots: list[Slot]) -> list[float]:
    """Return the probability of each value within its catalog, by its weight; 0 unless it was heard right."""
    shares = [0.0] * len(slots)
    exact = [at for at, slot in enumerate(slots) if slot.match and slot.match != "sound"]
    keys = spoken_keys([str(slots[at].value) for at in exact], parser.model.core.language).tolist()
    for at, key in zip(exact, keys, strict=True):
        for number in (n for n, slot in enumerate(parser.model.slots) if slot.name == slots[at].slot):
            for (layer, row), _ in catalogs.look_up(number, key)[:MAX_ALTERNATIVES]:
                weights = catalogs.entries(number, layer).weights
                shares[at] = max(shares[at], weights.item(row) / len(weights))
    return shares
