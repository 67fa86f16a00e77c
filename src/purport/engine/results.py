"""What a parse returns. Offsets count code points of the result's `text`, end excluded."""

from typing import Any, Literal

from msgspec import Struct, json

from ..data.records import Value

MAX_ALTERNATIVES = 5

Match = Literal["exact", "spoken", "sound"]
Fit = Match | Literal["part"]  # a search also finds the names that contain the words
Reason = Literal["out_of_scope", "ambiguous", "negated", "unknown_value", "missing_value"]


class Alternative(Struct, frozen=True, gc=False):
    """Another catalog entry that the words may mean."""

    value: str
    id: str
    confidence: float


class Slot(Struct, frozen=True, gc=False):
    slot: str
    start: int
    end: int
    text: str  # always the result's text[start:end]; empty for a value that is implied or carried over
    value: Value
    id: str | None
    match: Match | None
    confidence: float
    alternatives: tuple[Alternative, ...] = ()


class RankedIntent(Struct, frozen=True, gc=False):
    intent: str
    domain: str | None
    confidence: float


class Refusal(Struct, frozen=True, gc=False):
    reason: Reason
    message: str


class Command(Struct, frozen=True, gc=False, omit_defaults=True):
    """A further command in a request."""

    intent: str
    domain: str | None
    confidence: float
    slots: list[Slot]
    needs: tuple[str, ...] = ()


class Result(Struct, frozen=True, gc=False, omit_defaults=True):
    text: str
    domain: str | None
    intent: str | None
    confidence: float
    refusal: Refusal | None
    slots: list[Slot]
    ranking: list[RankedIntent]
    # Slots that the caller must fill: the area for "the lights in here", or what a refusal asks for.
    needs: tuple[str, ...] = ()
    then: tuple[Command, ...] = ()

    @property
    def commands(self) -> "tuple[Result | Command, ...]":
        """The result itself and its `then`, or nothing if it is a refusal."""
        return () if self.refusal else (self, *self.then)

    @property
    def all_slots(self) -> list[Slot]:
        """Its own slots, and those of its `then`."""
        return [*self.slots, *(slot for command in self.then for slot in command.slots)]

    def to_json(self) -> str:
        """Return the line that `purport parse` prints."""
        return json.encode(self).decode()

    def to_dict(self) -> dict[str, Any]:
        return json.decode(json.encode(self), type=dict[str, Any])


class Candidate(Struct, frozen=True):
    """A catalog entry that some words may name."""

    slot: str
    start: int
    end: int
    value: str
    id: str
    match: Fit
    weight: float


class Cue(Struct, frozen=True):
    """How far a word moved the best intent ahead of the runner-up."""

    text: str
    start: int
    end: int
    weight: float


class Explanation(Struct, frozen=True):
    result: Result
    cues: list[Cue]
    candidates: list[Candidate]
    scope: float  # the probability that it is a request for this project at all
    scope_threshold: float  # the threshold for acting. The confidence is never above `scope`
    factors: dict[str, float]  # the probabilities whose product is the confidence
