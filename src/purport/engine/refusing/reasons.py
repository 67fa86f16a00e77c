"""The refusals that more than one guard gives."""

from ..results import Refusal


class Misphrased(Refusal, frozen=True):
    """A refusal for what the words say, and not for being unknown. No other hypothesis may overrule it."""


OUT_OF_SCOPE = Refusal("out_of_scope", "This is unlike any request that the model knows.")


def ambiguous_intent(first: str, second: str) -> Refusal:
    return Refusal("ambiguous", f"This could mean {first} or {second}.")


def unknown_value(slot: str, heard: str) -> Refusal:
    return Refusal("unknown_value", f'There is no {slot} called "{heard}".')
