"""What teaching and reviewing return. Importing these loads none of training."""

from msgspec import Struct

from ..engine.edits.lessons import Lesson
from ..engine.results import Result


class Breakage(Struct, frozen=True):
    """An example, negative or earlier lesson that came out right before a lesson, and does not after."""

    intent: str | None  # that it should have
    result: Result


class Outcome(Struct, frozen=True):
    lesson: Lesson
    result: Result  # for the lesson's text, now
    learned: bool  # whether that is as taught
    broken: list[Breakage]


class Waiting(Struct, frozen=True):
    result: Result  # by the model as it is now
    context: str
    times: int


class Alike(Struct, frozen=True):
    requests: list[Waiting]  # the one to teach comes first
    new_intent: str | None  # a name for one, if they seem to need it


class MissingName(Struct, frozen=True):
    slot: str
    text: str
    times: int
    request: str  # one that had it
    nearest: list[str]  # entries that it may be another way to say


class Review(Struct, frozen=True):
    groups: list[Alike]
    names: list[MissingName]
    waiting: int  # distinct requests, in these groups or beyond the limit
