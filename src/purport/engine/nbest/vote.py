"""Lets the readings of a list's hypotheses vote on the intent and on each slot's value."""

from collections import defaultdict
from collections.abc import Iterator
from math import log
from typing import NamedTuple

from msgspec.structs import replace

from ...data.records import Value
from ..decoding.layout import RANKED
from ..frames import Fault, Frame
from ..model import Model
from ..request import Request
from ..results import MAX_ALTERNATIVES, Alternative, RankedIntent, Slot

Claim = tuple[str, str | None]  # a slot and its entry or value; None for any
_ALTERNATIVE = 0.1  # of the best entry's support


class Ballot(NamedTuple):
    frames: list[Frame]
    shares: list[float]  # their probabilities
    heard: list[float]  # their odds by the recognizer alone


def certainty(slot: Slot) -> float:
    return slot.confidence if slot.match == "sound" else 1.0


def intent_of(frame: Frame) -> str:
    return frame.ranking[0].intent if frame.ranking else ""


def intent_vote(frames: list[Frame], shares: list[float]) -> dict[str, float]:
    intents: dict[str, float] = defaultdict(float)
    for frame, share in zip(frames, shares, strict=True):
        for ranked in frame.ranking:
            intents[ranked.intent] += share * ranked.confidence
    return intents


def vote(model: Model, ballot: Ballot, request: Request, intents: dict[str, float] | None = None) -> Frame:
    """Return the reading that agrees best with all of them. `intents` replaces their vote on the intent."""
    frames, shares, _ = ballot
    named = {model.slots[number].name for number in request.catalogs.slots if not model.slots[number].type}
    claims = [_claims(frame, named) for frame in frames]
    support: dict[Claim, float] = defaultdict(float)
    backing: dict[str, float] = defaultdict(float)  # the probability that a reading of the intent is right
    voted = intent_vote(frames, shares)
    for frame, claimed, share in zip(frames, claims, shares, strict=True):
        backing[intent_of(frame)] += share * frame.confidence
        for claim, firmness in claimed.items():
            support[claim] += share * firmness
    passes = [frame.confidence > request.threshold for frame in frames]
    accepted = sum(share for share, passed in zip(shares, passes, strict=True) if passed) >= 0.5

    def agreement(at: int) -> tuple[bool, float, float]:
        chances = (min(max(support[claim], 1e-6), 1 - 1e-6) for claim in claims[at])
        total = log(max(voted.get(intent_of(frames[at]), 1), 1e-9)) + sum(log(p / (1 - p)) for p in chances)
        return shares[at] > 0 and passes[at] == accepted, round(total, 6) * accepted, shares[at]

    chosen = replace(frames[max(range(len(frames)), key=agreement)])
    own, given, intents = intent_of(chosen), intents, intents or voted
    domains = {known.intent: known.domain for known in model.classes}
    order = sorted(intents, key=lambda intent: (intent != own, -intents[intent]))[:RANKED]
    chosen.ranking = [RankedIntent(intent, domains[intent], intents[intent]) for intent in order]
    chosen.slots = [_as_voted(slot, frames, support) for slot in chosen.slots]
    if accepted:
        chosen.confidence = backing[own] * (
            intents[own] * sum(voted.values()) / max(voted[own], 1e-9) if given else 1
        )
        # A wrong action is worse than none, so a rival that is half as likely makes it a toss-up.
        ratio, fault = max(_rivalries(model, chosen, ballot), key=lambda pair: pair[0], default=(0, None))
        clear = min(max(1.5 * (1 - ratio), 0), 1) / (1 + ratio)
        chosen.fault = fault if clear < chosen.confidence or ratio > 0.1 else None
        chosen.confidence = min(chosen.confidence, clear)
    elif chosen.ranking:
        chosen.confidence = min(chosen.confidence, intents[own])
    return chosen


def _rivalries(model: Model, chosen: Frame, ballot: Ballot) -> Iterator[tuple[float, Fault]]:
    """Yield what else the list may mean, each with its odds against the chosen reading."""

    def rival_intent(intent: str, odds: float, own: float) -> tuple[float, Fault]:
        return odds / max(own, 1e-9), Fault(
            "ambiguous", "ambiguous_intent", choices=(intent_of(chosen), intent)
        )

    for ranked in chosen.ranking[1:2]:
        yield rival_intent(ranked.intent, ranked.confidence, chosen.ranking[0].confidence)
    # That "turn on" is commoner than "turn off" is no ground to act, so here the recognizer alone counts.
    closed = {slot.name for slot in model.slots if slot.closed}
    odds: dict[str, float] = defaultdict(float)
    for frame, heard in zip(ballot.frames, ballot.heard, strict=True):
        if _shape(frame) == _shape(chosen) and model.has_targets(frame.number):
            odds[intent_of(frame)] += heard * frame.confidence
    if own := odds.pop(intent_of(chosen), 0):
        yield from (rival_intent(intent, heard, own) for intent, heard in odds.items())

    for slot in chosen.slots:
        others: dict[Value, float] = defaultdict(float)
        if slot.slot in closed:
            others.update((other.value, other.confidence) for other in slot.alternatives)
            others[slot.value] = slot.confidence
        elif not isinstance(slot.value, str):  # fifteen or fifty
            for frame, share in zip(ballot.frames, ballot.shares, strict=True):
                values = [other.value for other in frame.slots if other.slot == slot.slot]
                if values and intent_of(frame) == intent_of(chosen):
                    others[slot.value if slot.value in values else values[0]] += share
        own = max(others.pop(slot.value, 0), 1e-9)
        for value, share in others.items():
            choices = (*(f'"{each}"' for each in (slot.value, value)),)
            yield share / own, Fault("ambiguous", "ambiguous_value", slot.slot, slot.text, choices)


def _shape(frame: Frame) -> object:
    return len(frame.text.split()), {(slot.slot, slot.value) for slot in frame.slots}


def _claims(frame: Frame, named: set[str]) -> dict[Claim, float]:
    """Return what the reading says of its slots, and how firmly. All unlisted names say the same."""
    claims: dict[Claim, float] = {}
    for slot in frame.slots:
        if slot.match:
            claims[slot.slot, slot.id] = certainty(slot)
        elif slot.slot not in named:
            claims[slot.slot, str(slot.value).lower()] = 1
        claims[slot.slot, None] = 1
    return claims


def _as_voted(slot: Slot, frames: list[Frame], support: dict[Claim, float]) -> Slot:
    """Lower the slot's confidence to its support, and add the entries that others have in its place."""
    if not slot.match:
        return replace(
            slot, confidence=min(slot.confidence, support.get((slot.slot, str(slot.value).lower()), 1))
        )
    own = support[slot.slot, slot.id]
    rivals = {other.id: other for other in slot.alternatives}
    for frame in frames:
        entries = {other.id: other for other in frame.slots if other.slot == slot.slot and other.id}
        for key, other in entries.items() if slot.id not in entries else ():
            if key and support[slot.slot, key] >= _ALTERNATIVE * own:
                rivals[key] = Alternative(str(other.value), key, support[slot.slot, key])
    best = sorted(rivals.values(), key=lambda other: -other.confidence)[:MAX_ALTERNATIVES]
    return replace(slot, confidence=min(slot.confidence, own), alternatives=tuple(best))
