"""Says how each of a recognizer's hypotheses fared, and what the losers lost by."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from ..data.records import Hypothesis
from ..numeric.arrays import Doubles, Floats
from ..text.tokens import folded_words
from .frames import Frame
from .nbest.choosing import WEIGHTS, ballot_of
from .results import Result

MOST_EXPLAINED = 50

Fate = Literal[
    "chosen",
    "same_meaning",
    "unread",  # too far down the list
    "fewer_commands",
    "refused",  # by itself
    "barred",  # it leaves out a negation or a target that the recognizer's favourite has
    "outvoted",  # likelier than the winner, but the others together say otherwise
    "recognizer",
    "wording",
    "names",
    "language_model",
]
_CAUSES: dict[Fate, tuple[str, ...]] = {
    "recognizer": ("score", "rank", "first"),
    "wording": ("wording", "words", "slots"),
    "names": ("values", "entries"),
    "language_model": ("language model",),
}


class Standing(Struct, frozen=True):
    result: Result  # of the hypothesis by itself
    score: float | None  # the recognizer's
    share: float  # the probability that it is what was said
    fate: Fate


class ListExplanation(Struct, frozen=True):
    result: Result
    standings: list[Standing]  # in the order of the list


def standings(
    hypotheses: Sequence[Hypothesis],
    alone: Sequence[Result],
    result: Result,
    measured: tuple[list[Frame], Doubles],
    *,
    weights: Floats,
    threshold: float,
) -> list[Standing]:
    """`alone` has the results of the first hypotheses, and `result` is that of the whole list."""
    frames, measures = measured
    shares = ballot_of(frames, measures, weights, threshold).shares
    places = {tuple(words): at for at, words in enumerate(folded_words(frame.text for frame in frames))}
    winner, *read = (places.get(tuple(words)) for words in folded_words(r.text for r in (result, *alone)))
    chosen = next((number for number, own in enumerate(alone) if own.text == result.text), None)

    def fate(own: Result, at: int | None) -> Fate:
        if at is None or winner is None:
            return "unread"
        if at == winner or (result.commands and _meaning(own) == _meaning(result)):
            return "same_meaning"
        if own.refusal and not result.refusal:
            return "refused"
        if len(own.commands) < len(result.commands):
            return "fewer_commands"
        if not shares[at]:
            return "barred"
        if shares[at] > shares[winner]:
            return "outvoted"
        behind = dict(zip(WEIGHTS, (measures[winner] - measures[at]) * weights, strict=True))
        return max(_CAUSES, key=lambda cause: sum(behind[name] for name in _CAUSES[cause]))

    return [
        Standing(
            own,
            hypotheses[number].score,
            0.0 if at is None or at in read[:number] else shares[at],
            "chosen" if number == chosen else fate(own, at),
        )
        for number, (own, at) in enumerate(zip(alone, read, strict=True))
    ]


def _meaning(result: Result) -> object:
    return [
        (each.intent, {(slot.slot, slot.id or slot.value) for slot in each.slots}) for each in result.commands
    ]
