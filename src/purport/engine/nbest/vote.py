"""Lets the parsed hypotheses vote on the intent and on each slot's value."""

from collections import defaultdict
from math import log

from msgspec.structs import replace

from ...data.records import Value
from ..decoding.layout import RANKED
from ..model import Model
from ..refusing.guards import NEAR_TIE
from ..refusing.reasons import ambiguous_intent
from ..request import Request
from ..results import MAX_ALTERNATIVES, Alternative, RankedIntent, Refusal, Result, Slot

Claim = tuple[str, str | None]  # a slot and its entry or value; None for any
_ALTERNATIVE = 0.1  # of the best entry's support


def certainty(slot: Slot) -> float:
    return slot.confidence if slot.match == "sound" else 1.0


def intent_vote(results: list[Result], shares: list[float]) -> dict[str, float]:
    intents: dict[str, float] = defaultdict(float)
    for result, share in zip(results, shares, strict=True):
        for ranked in result.ranking:
            intents[ranked.intent] += share * ranked.confidence
    return intents


def vote(
    model: Model,
    results: list[Result],
    shares: list[float],
    request: Request,
    intents: dict[str, float] | None = None,
) -> Result:
    """Return the result that agrees best with all of them. `intents` replaces their vote on the intent."""
    named = {model.slots[number].name for number in request.catalogs.slots if not model.slots[number].type}
    claims = [_claims(result, named) for result in results]
    support: dict[Claim, float] = defaultdict(float)
    for claimed, share in zip(claims, shares, strict=True):
        for claim, firmness in claimed.items():
            support[claim] += share * firmness
    accepted = [share * (not result.refusal) for result, share in zip(results, shares, strict=True)]
    outcomes = intent_vote(results, accepted)

    def agreement(at: int) -> tuple[bool, float, float]:
        outcome = 1 - sum(accepted) if results[at].refusal else outcomes.get(results[at].intent or "", 1)
        chances = (min(max(support[claim], 1e-6), 1 - 1e-6) for claim in claims[at])
        total = log(max(outcome, 1e-9)) + sum(log(chance / (1 - chance)) for chance in chances)
        return (
            shares[at] > 0 and bool(results[at].refusal) == (sum(accepted) < 0.5),
            round(total, 6),
            shares[at],
        )

    chosen = results[max(range(len(results)), key=agreement)]
    intents = intents or intent_vote(results, shares)
    domains = {known.intent: known.domain for known in model.classes}
    order = sorted(intents, key=lambda intent: (intent != chosen.intent, -intents[intent]))[:RANKED]
    ranking = [RankedIntent(intent, domains[intent], intents[intent]) for intent in order if intents[intent]]
    chosen = replace(
        chosen,
        confidence=ranking[0].confidence if ranking else chosen.confidence,
        slots=[_as_voted(slot, results, support) for slot in chosen.slots],
        ranking=ranking,
    )
    refusal = (
        _tie(model, chosen) or _tied_amount(chosen, results, shares)
        if request.refuse and not chosen.refusal
        else None
    )
    return _refused(chosen, refusal) if refusal else chosen


def unless_confusable(model: Model, chosen: Result, results: list[Result], heard: list[float]) -> Result:
    """Refuse where the recognizer could hardly tell the request from another command to the same target.

    That "turn on" is commoner than "turn off" is no ground to act. `heard` has the recognizer's own odds.
    """
    odds: dict[str | None, float] = defaultdict(float)
    shape = _shape(chosen)
    for result, odd in zip(results, heard, strict=True):
        if result.intent and _shape(result) == shape:
            odds[result.intent] += odd
    own = odds.pop(chosen.intent, 0)
    rival = max(odds, key=odds.__getitem__, default=None)
    if own and rival and odds[rival] > NEAR_TIE * own and model.habits[rival].targets:
        return _refused(chosen, ambiguous_intent(chosen.ranking[0].intent, rival))
    return chosen


def _shape(result: Result) -> object:
    return len(result.text.split()), {(slot.slot, slot.value) for slot in result.slots}


def _refused(result: Result, refusal: Refusal) -> Result:
    return replace(result, intent=None, domain=None, refusal=refusal, needs=())


def _claims(result: Result, named: set[str]) -> dict[Claim, float]:
    """Return what the result says of its slots, and how firmly. All unlisted names say the same."""
    claims: dict[Claim, float] = {}
    for slot in result.slots:
        if slot.match:
            claims[slot.slot, slot.id] = certainty(slot)
        elif slot.slot not in named:
            claims[slot.slot, str(slot.value).lower()] = 1
        claims[slot.slot, None] = 1
    return claims


def _as_voted(slot: Slot, results: list[Result], support: dict[Claim, float]) -> Slot:
    """Lower the slot's confidence to its support, and add the entries that others have in its place."""
    if not slot.match:
        return replace(
            slot, confidence=min(slot.confidence, support.get((slot.slot, str(slot.value).lower()), 1))
        )
    own = support[slot.slot, slot.id]
    rivals = {other.id: other for other in slot.alternatives}
    for result in results:
        entries = {other.id: other for other in result.slots if other.slot == slot.slot and other.id}
        for key, other in entries.items() if slot.id not in entries else ():
            if key and support[slot.slot, key] >= _ALTERNATIVE * own:
                rivals[key] = Alternative(str(other.value), key, support[slot.slot, key])
    best = sorted(rivals.values(), key=lambda other: -other.confidence)[:MAX_ALTERNATIVES]
    return replace(slot, confidence=min(slot.confidence, own), alternatives=tuple(best))


def _tied_amount(chosen: Result, results: list[Result], shares: list[float]) -> Refusal | None:
    """Refuse to choose between fifteen and fifty by a hair."""
    for slot in (slot for slot in chosen.slots if not isinstance(slot.value, str)):
        support: dict[Value, float] = defaultdict(float)
        for result, share in zip(results, shares, strict=True):
            own = [other.value for other in result.slots if other.slot == slot.slot]
            if own and result.intent == chosen.intent:
                support[slot.value if slot.value in own else own[0]] += share
        ours = support.pop(slot.value, 0)
        if support and support[rival := max(support, key=support.__getitem__)] > NEAR_TIE * ours:
            return Refusal("ambiguous", f"The {slot.slot} could be {slot.value} or {rival}.")
    return None


def _tie(model: Model, result: Result) -> Refusal | None:
    if len(result.ranking) > 1 and result.ranking[1].confidence > NEAR_TIE * result.confidence:
        return ambiguous_intent(result.ranking[0].intent, result.ranking[1].intent)
    for slot in result.slots:
        closed = any(known.closed and known.name == slot.slot for known in model.slots)
        if closed and slot.alternatives and slot.alternatives[0].confidence > NEAR_TIE * slot.confidence:
            return Refusal(
                "ambiguous", f'The {slot.slot} could be "{slot.value}" or "{slot.alternatives[0].value}".'
            )
    return None
