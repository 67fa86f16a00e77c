"""Makes one result of a request's commands. If any is refused, all are."""

from math import exp, inf

from msgspec.structs import replace

from ..frames import Fault, Frame
from ..limits import MAX_COMMANDS
from ..results import Command as Further
from ..results import Refusal, Result
from .collage import Command, Part, Reader

_STEEPNESS = 2.0  # the odds for a cut draw on confidences that count once already


def result_of(reader: Reader, commands: list[Command], odds: float = inf) -> Result:
    """`odds` are for the request's falling into these commands, as a log."""
    if len(commands) > MAX_COMMANDS:
        return too_many(reader, commands[0].frame)
    judge, results = reader.parser.judge, []
    for command in commands:
        doubt(reader, frame := command.frame, odds)
        if not reader.passes(command) and reader.request.refuse:
            refused = judge.conclude(frame, reader.request)
            if len(commands) > 1:  # an answer to its question would mend one command and lose the others
                return replace(refused, text=reader.text, slots=[], needs=())
            return replace(refused, text=reader.text, slots=refused.slots and command.slots)
        results.append(judge.conclude(replace(frame, slots=[*command.slots]), reader.request))
    then = (Further(r.intent or "", r.domain, r.confidence, r.slots, r.needs) for r in results[1:])
    return replace(results[0], text=reader.text, then=(*then,))


def doubt(reader: Reader, frame: Frame, odds: float) -> None:
    """Lower a reading's confidence by the chance that the request falls into other commands."""
    passed = frame.confidence > reader.request.threshold
    frame.confidence /= 1 + exp(-_STEEPNESS * odds)
    if passed and frame.confidence <= reader.request.threshold:
        frame.fault = Fault("ambiguous", "unclear")


def refused_for(reader: Reader, whole: Frame, part: Part) -> Result:
    judge, (words, command) = reader.parser.judge, part
    cause = judge.refusal(judge.fault_of(command.frame))
    named = judge.refusal(Fault(cause.reason, "part", heard=reader.text[words[0].start : words[-1].end]))
    refusal = Refusal(cause.reason, f"{named.message} {cause.message}")
    confidence = min(command.frame.confidence, whole.ranking[0].confidence)
    return Result(reader.text, None, None, confidence, refusal, [], whole.ranking)


def too_many(reader: Reader, whole: Frame) -> Result:
    refusal = reader.parser.judge.refusal(Fault("ambiguous", "too_many", choices=(1, MAX_COMMANDS)))
    return Result(reader.text, None, None, 0.0, refusal, [], whole.ranking)
