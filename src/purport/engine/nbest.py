"""Makes one decision from a recognizer's alternatives.

Each is parsed and given a probability. They then vote on the intent and on each slot's value, and the result is
the one that agrees best with the vote.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import isfinite, log
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import ValidationError, convert
from msgspec.structs import replace

from ..arrays import Doubles, Floats, frozen
from ..catalog.layers import Catalogs
from ..catalog.matching import spoken_keys
from ..data.records import Hypothesis
from ..errors import RequestError
from ..text.tokens import folded_words
from .decoder import RANKED
from .guards import NEAR_TIE, ambiguous_intent
from .limits import MAX_HYPOTHESES
from .nbest_ngram import score_sentences
from .parser import Parser, pack_checked
from .request import Request
from .resolver import MAX_ALTERNATIVES
from .results import Alternative, RankedIntent, Refusal, Result, Slot

if TYPE_CHECKING:
    from ..lm import History, LanguageModel

HypothesisLike = Hypothesis | str | Mapping[str, Any] | tuple[str, float | None]
Claim = tuple[str, object]  # a slot and its value; None for any value

# A hypothesis's log probability is the sum of these weights times its measures.
WEIGHTS = {
    "score": 0.7,  # the recognizer's
    "rank": 1.0,  # in place of the score, where any is missing
    "first": 0.3,
    "wording": 0.25,  # these three are from the class-based n-gram model
    "values": 0.15,
    "words": -0.5,
    "entries": 2.0,  # names that a catalog has
    "language model": 0.15,
}
_MOST_PARSED = 20
_MOST_SWAY = 10.0  # nats by which all else can lift a hypothesis over the recognizer's favourite
_ALTERNATIVE = 0.1


def built_in_weights() -> Floats:
    return frozen(np.array([*WEIGHTS.values()], np.float32))


def as_hypotheses(given: Iterable[HypothesisLike]) -> list[Hypothesis]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise RequestError('Give a list of hypotheses, each a text or {"text": ..., "score": ...}.', "nbest")
    hypotheses = []
    for number, one in enumerate(islice(given, MAX_HYPOTHESES + 1), 1):
        try:
            if not isinstance(one, Hypothesis):
                one = Hypothesis(one) if isinstance(one, str) else one
                one = (
                    Hypothesis(*one)
                    if isinstance(one, tuple | list)
                    else convert(one, Hypothesis, from_attributes=True)
                )
            if one.score is not None and not isfinite(one.score):
                raise ValueError(f"its score is {one.score}")
        except (ValidationError, TypeError, ValueError, OverflowError) as error:
            raise RequestError(
                f"Hypothesis {number} needs a text, and a finite score or none: {error}.", "nbest"
            ) from error
        hypotheses.append(one)
    if len(hypotheses) > MAX_HYPOTHESES:
        raise RequestError(f"A list may have at most {MAX_HYPOTHESES:,} hypotheses. Send the best.", "nbest")
    return hypotheses or [Hypothesis("")]


def parse_nbest(
    parser: Parser,
    hypotheses: Sequence[Hypothesis],
    context: str,
    request: Request,
    lm: "LanguageModel | None",
    history: "History | None",
) -> Result:
    results, measures = measure(parser, hypotheses, context, request, lm, history)
    weights = parser.model.nbest_weights
    heard, rest = measures[:, :3] @ weights[:3], measures[:, 3:] @ weights[3:]
    favourite = int(heard.argmax())
    refusal = results[favourite].refusal
    # A project's sentences seldom say "don't", so they would always argue for the alternative without it.
    if len(results) == 1 or (refusal and refusal.reason == "negated"):
        return results[favourite]
    totals = heard + np.minimum(rest - rest[favourite], _MOST_SWAY)
    if refusal and refusal.reason != "out_of_scope":
        # Leaving out the word that was refused would widen the command: "the lights in the gazebo" to all lights.
        needed = len(results[favourite].slots)
        needed += (
            not any(slot.match is None and slot.text in refusal.message for slot in results[favourite].slots)
            and refusal.reason == "unknown_value"
        )
        totals[[not result.refusal and len(result.slots) < needed for result in results]] = -np.inf
    odds = np.exp(totals - totals.max())
    return _vote(parser, results, (odds / odds.sum()).tolist(), request)


def measure(
    parser: Parser,
    hypotheses: Sequence[Hypothesis],
    context: str,
    request: Request,
    lm: "LanguageModel | None" = None,
    history: "History | None" = None,
) -> tuple[list[Result], Doubles]:
    """Parse the distinct hypotheses. Return their results, and their measures in the order of WEIGHTS."""
    pack_checked([one.text for one in hypotheses])
    unscored = any(one.score is None for one in hypotheses)
    scores = (
        -np.log1p(np.arange(len(hypotheses)))
        if unscored
        else np.array([one.score for one in hypotheses], float)
    )
    scores = (scores / 2 - scores.max() / 2).clip(-1e6) * 2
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

    results = parser.parse(texts, [context] * len(texts) if context else None, request)
    measures = np.zeros((len(texts), len(WEIGHTS)))
    measures[:, int(unscored)], measures[0, 2] = likelihoods, 1
    sentences = [(result.text, result.slots) for result in results]
    listed = _catalog_shares(
        parser, request.catalogs, [slot for _, slots in sentences for slot in slots if slot.end]
    )
    measures[:, 3:6] = score_sentences(
        parser.model.class_ngram, sentences, listed, parser.model.core.language
    )
    # Finding an entry for a name counts. Hearing more names than the recognizer's first choice has does not.
    found = [sum(_certainty(slot) for slot in result.slots if slot.match) for result in results]
    measures[:, 6] = np.minimum(found, max(sum(slot.end > 0 for slot in results[0].slots), 1))
    if lm:
        ngram, semantic, words, _ = lm.measure_hypotheses(texts, history or lm.start()).T
        measures[:, 7] = ngram + 2 * semantic + 5 * words  # a word costs about five nats, whatever it is
    return results, measures


def _catalog_shares(parser: Parser, catalogs: Catalogs, slots: list[Slot]) -> list[float]:
    """Return the probability of each value within its catalog, by its weight; 0 unless it was heard right."""
    shares = [0.0] * len(slots)
    exact = [at for at, slot in enumerate(slots) if slot.match and slot.match != "sound"]
    keys = spoken_keys([str(slots[at].value) for at in exact], parser.model.core.language).tolist()
    for at, key in zip(exact, keys, strict=True):
        for number in _numbers(parser, slots[at].slot):
            for (layer, row), _ in catalogs.look_up(number, key)[:MAX_ALTERNATIVES]:
                weights = catalogs.entries(number, layer).weights
                shares[at] = max(shares[at], weights.item(row) / len(weights))
    return shares


def _numbers(parser: Parser, name: str) -> list[int]:
    return [number for number, slot in enumerate(parser.model.slots) if slot.name == name]


def _certainty(slot: Slot) -> float:
    return slot.confidence if slot.match == "sound" else 1.0


def _claims(result: Result, named: set[str]) -> dict[Claim, float]:
    """Return what the result says of its slots, and how firmly. Unlisted names, however spelled, say one thing."""
    claims: dict[Claim, float] = {}
    for slot in result.slots:
        if slot.match:
            claims[slot.slot, slot.id] = _certainty(slot)
        elif slot.slot not in named:
            claims[slot.slot, str(slot.value).lower()] = 1
        claims[slot.slot, None] = 1
    return claims


def _vote(parser: Parser, results: list[Result], shares: list[float], request: Request) -> Result:
    named = {
        parser.model.slots[number].name
        for number in request.catalogs.slots
        if not parser.model.slots[number].type
    }
    claims = [_claims(result, named) for result in results]
    intents: dict[tuple[str, str | None], float] = defaultdict(float)
    outcomes: dict[str | None, float] = defaultdict(float)  # None is a refusal
    support: dict[Claim, float] = defaultdict(float)
    for result, claimed, share in zip(results, claims, shares, strict=True):
        for ranked in result.ranking:
            intents[ranked.intent, ranked.domain] += share * ranked.confidence
            outcomes[None if result.refusal else ranked.intent] += share * ranked.confidence
        for claim, firmness in claimed.items():
            support[claim] += share * firmness

    def agreement(at: int) -> tuple[float, float]:
        odds = (min(max(support[claim], 1e-6), 1 - 1e-6) for claim in sorted(claims[at], key=repr))
        total = log(outcomes[results[at].intent] + 1e-9) + sum(log(p / (1 - p)) for p in odds)
        return total if shares[at] else -np.inf, shares[at]

    chosen = results[max(range(len(results)), key=agreement)]
    ranking = sorted(
        (RankedIntent(*intent, share) for intent, share in intents.items()),
        key=lambda ranked: (ranked.intent != chosen.intent, -ranked.confidence),
    )[:RANKED]
    slots = [_with_rivals(slot, results, support) if slot.match else slot for slot in chosen.slots]
    chosen = replace(
        chosen,
        slots=slots,
        ranking=ranking,
        confidence=ranking[0].confidence if ranking else chosen.confidence,
    )
    refusal = _tie(parser, chosen) if request.refuse and not chosen.refusal else None
    return replace(chosen, intent=None, domain=None, refusal=refusal) if refusal else chosen


def _with_rivals(slot: Slot, results: list[Result], support: dict[Claim, float]) -> Slot:
    """Lower the slot's confidence to its support, and add the entries that other hypotheses have in its place."""
    own = support[slot.slot, slot.id]
    rivals = {other.id: other for other in slot.alternatives}
    for result in results:
        entries = {other.id: other for other in result.slots if other.slot == slot.slot and other.id}
        for key, other in entries.items() if slot.id not in entries else ():
            if key and support[slot.slot, key] >= _ALTERNATIVE * own:
                rivals[key] = Alternative(str(other.value), key, support[slot.slot, key])
    best = sorted(rivals.values(), key=lambda other: -other.confidence)[:MAX_ALTERNATIVES]
    return replace(slot, confidence=min(slot.confidence, own), alternatives=tuple(best))


def _tie(parser: Parser, result: Result) -> Refusal | None:
    if len(result.ranking) > 1 and result.ranking[1].confidence > NEAR_TIE * result.confidence:
        return ambiguous_intent(result.ranking)
    for slot in result.slots:
        closed = any(parser.model.slots[number].closed for number in _numbers(parser, slot.slot))
        if closed and slot.alternatives and slot.alternatives[0].confidence > NEAR_TIE * slot.confidence:
            return Refusal(
                "ambiguous", f'The {slot.slot} could be "{slot.value}" or "{slot.alternatives[0].value}".'
            )
    return None
