"""Takes a request's reading as one command, and looks for a better one as several, or as a follow-up."""

from collections.abc import Sequence
from math import inf

from msgspec.structs import replace

from ..decoding.layout import BY_WORD, LINKED
from ..frames import Fault, Frame
from ..limits import MAX_COMMANDS
from ..parser import Parser
from ..request import Request
from ..results import Command as Further
from ..results import Refusal, Result
from .clauses import embeds, ignored_clause, kept_whole, restates
from .collage import Command, Part, Reader, as_command
from .cutting import SLACK, Cutter, Lattice
from .parts import Parts

_CLEAR = 2.0  # log odds for cutting, from which a part that is refused outweighs a whole that is not
_NO_RIVAL = 0.5  # a confidence


class Listener:
    def __init__(self, parser: Parser) -> None:
        self.parser, self._model, self._judge = parser, parser.model, parser.judge
        self._cutter, self._parts = Cutter(parser), Parts(parser)

    def parse(
        self, texts: Sequence[str], contexts: Sequence[str] | None, request: Request, previous: Result | None
    ) -> list[Result]:
        parser, results = self.parser, []
        for frame in parser.decoder.read(texts, contexts, request):
            lattice = self._lattice(frame, request) if frame.row[LINKED] else None
            result = lattice and self._plainly_several(lattice, frame)
            if not result:
                [frame] = parser.finish([frame], request)
                if lattice or previous or frame.row[LINKED] == BY_WORD:
                    result = self._reconsidered(frame, lattice, request, previous)
            results.append(result or self._judge.conclude(frame, request))
        return results

    def reconsider(self, whole: Frame, request: Request, previous: Result | None) -> Result | None:
        """Return the result for a finished reading, unless it stands as it is."""
        if not (previous or whole.row[LINKED]):
            return None
        return self._reconsidered(whole, self._lattice(whole, request), request, previous)

    def _lattice(self, whole: Frame, request: Request) -> Lattice | None:
        return self._cutter.lattice(whole, request) if whole.ranking else None

    def _plainly_several(self, lattice: Lattice, first: Frame) -> Result | None:
        """Take parts that are each a whole command, where the first reading of all together is no rival."""
        if (
            first.confidence > _NO_RIVAL
            or (way := lattice.best()).odds <= _CLEAR
            or len(way.parts) > MAX_COMMANDS
        ):
            return None
        reader, parts = lattice.reader, lattice.parts(way)
        commands = [part.command for part in parts]
        if all(self._parts.is_complete(reader, *part) for part in parts) and not restates(commands, first):
            return self._result(reader, commands)
        return None

    def _reconsidered(
        self, whole: Frame, lattice: Lattice | None, request: Request, previous: Result | None
    ) -> Result | None:
        reader, own = Reader(self.parser, whole.text, whole.context, request), as_command(whole)
        words = lattice.words if lattice else reader.words_of(whole.text)
        if not words or not whole.ranking:
            return None
        passes, parts, read, odds = reader.passes(own), [], [], -inf
        if lattice and (way := lattice.best(kept_whole(reader, words, own))).parts:
            if len(way.parts) > MAX_COMMANDS and way.odds > 0:
                return self._refused(whole, self._too_many())
            parts = lattice.parts(way)
            read = self._parts.in_turn(reader, parts, previous)
            odds = lattice.odds_as_read(way, whole, [each[0].frame for each in read])
        if request.refuse and passes and odds <= _CLEAR and (link := ignored_clause(reader, words, own)):
            parts, odds = [reader.part(words[: link[0]]), reader.part(words[link[1] :])], inf
            read = self._parts.in_turn(reader, parts, previous)
        if odds > (-SLACK if request.refuse and not passes else 0):
            commands = [command for each in read for command in each]
            failed = [
                Part(part.words, command)
                for part, each in zip(parts, read, strict=True)
                for command in each
                if not reader.passes(command)
            ]
            if (restates(commands, whole) and not failed) or embeds(reader, own, parts):
                return None
            if not failed or not request.refuse:
                return self._result(reader, commands)
            if odds > (_CLEAR if passes else 0):
                commands = self._parts.commands(reader, words, own, previous)
                if commands[0] is own or not all(map(reader.passes, commands)):
                    return self._refused_part(reader, whole, failed[0])
                return self._result(reader, commands)
        commands = self._parts.commands(reader, words, own, previous)
        return None if commands[0] is own else self._result(reader, commands)

    def _result(self, reader: Reader, commands: list[Command]) -> Result:
        if len(commands) > MAX_COMMANDS:
            return self._refused(replace(commands[0].frame, text=reader.text), self._too_many())
        results = []
        for command in commands:
            frame = command.frame
            if not reader.passes(command) and reader.request.refuse:
                refused = self._judge.conclude(frame, reader.request)
                if len(commands) > 1:  # an answer to its question would mend one command and lose the others
                    return replace(refused, text=reader.text, slots=[], needs=())
                return replace(refused, text=reader.text, slots=refused.slots and command.slots)
            results.append(self._judge.conclude(replace(frame, slots=[*command.slots]), reader.request))
        then = (Further(r.intent or "", r.domain, r.confidence, r.slots, r.needs) for r in results[1:])
        return replace(results[0], text=reader.text, then=(*then,))

    def _refused_part(self, reader: Reader, whole: Frame, part: Part) -> Result:
        words, command = part
        cause = self._judge.refusal(self._judge.fault_of(command.frame))
        named = self._judge.refusal(
            Fault(cause.reason, "part", heard=reader.text[words[0].start : words[-1].end])
        )
        refused = self._refused(whole, Refusal(cause.reason, f"{named.message} {cause.message}"))
        return replace(refused, confidence=min(command.frame.confidence, whole.ranking[0].confidence))

    def _too_many(self) -> Refusal:
        return self._judge.refusal(Fault("ambiguous", "too_many", choices=(1, MAX_COMMANDS)))

    def _refused(self, whole: Frame, refusal: Refusal) -> Result:
        return Result(whole.text, None, None, 0.0, refusal, [], whole.ranking)
