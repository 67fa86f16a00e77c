"""The refusals that more than one guard gives."""

from collections.abc import Sequence

from ..results import RankedIntent, Refusal

OUT_OF_SCOPE = Refusal("out_of_scope", "This is unlike any request that the model knows.")


def ambiguous_intent(ranking: Sequence[RankedIntent]) -> Refusal:
    return Refusal("ambiguous", f"This could mean {ranking[0].intent} or {ranking[1].intent}.")


def unknown_value(slot: str, heard: str) -> Refusal:
    return Refusal("unknown_value", f'There is no {slot} called "{heard}".')
