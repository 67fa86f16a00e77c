"""A reading of a request, as it passes from stage to stage."""

from msgspec import Struct

from ..numeric.arrays import Floats
from .decoding.layout import TRACED_CLASS, SpanRow
from .results import RankedIntent, Reason, Slot


class Fault(Struct, frozen=True, gc=False):
    """What stands against a reading: the name of a message, and its fields."""

    reason: Reason
    message: str
    slot: str = ""
    heard: str = ""
    choices: tuple[object, ...] = ()


class Frame(Struct, gc=False):
    """One way to take a request. Offsets count code points of `text`."""

    text: str
    context: str
    number: int  # of its class
    spans: list[SpanRow]  # the decoder's, one for each of `slots`
    slots: list[Slot]
    ranking: list[RankedIntent]
    confidence: float
    scope: float  # the probability that it is a request for this project
    row: tuple[int, ...]  # the decoder's, which tells what the scorer doubted most
    fault: Fault | None = None  # what a later stage found, which then is the reason to refuse
    traces: Floats | None = None  # of its rivals and itself, if the request asks for them
    worded: bool = False  # a template has all its words outside the slots

    def trace(self) -> Floats:
        assert self.traces is not None
        return self.traces[(self.traces[:, TRACED_CLASS] == self.number).argmax()]  # type: ignore[no-any-return]

    def rule_out(self, fault: Fault) -> None:
        self.confidence, self.fault = 0.0, fault


def tagged_share(slot: Slot) -> float:
    """Return the confidence in a slot's span, which its alternatives have shared out."""
    if not slot.alternatives:
        return slot.confidence
    return slot.confidence + sum(other.confidence for other in slot.alternatives)
