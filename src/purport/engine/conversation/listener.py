"""Takes a request's reading as one command, and looks for a better one as several, or as a follow-up."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..decoding.layout import LINKED, SURELY_ONE
from ..frames import Fault, Frame
from ..limits import MAX_COMMANDS
from ..parser import Parser
from ..request import Request
from ..resolving.typed import has_value
from ..results import Command as Further
from ..results import Refusal, Result
from .clauses import embeds, ignored_clause, kept_whole, restates
from .collage import Command, Reader, as_command
from .cutting import Cutter, Lattice
from .parts import Parts
from .words import Word, words_of

_CLEAR = 2.0  # log odds for cutting, from which a part that is refused outweighs a whole that is not
_FAR = 4.0  # log odds against it, up to which sure parts with listed values outweigh an unsure whole


class Listener:
    def __init__(self, parser: Parser) -> None:
        self.parser, self._model, self._judge = parser, parser.model, parser.judge
        self._cutter, self._parts = Cutter(parser.model, parser.decoder), Parts(parser)

    def parse(
        self, texts: Sequence[str], contexts: Sequence[str] | None, request: Request, previous: Result | None
    ) -> list[Result]:
        conclude = self._judge.conclude
        return [
            ((previous or frame.row[LINKED]) and self.reconsider(frame, request, previous))
            or conclude(frame, request)
            for frame in self.parser.read(texts, contexts, request)
        ]

    def reconsider(self, whole: Frame, request: Request, previous: Result | None) -> Result | None:
        """Return the result, unless the reading stands as it is."""
        if not (previous or whole.row[LINKED]) or not whole.ranking:
            return None
        if not (words := words_of(whole.text, self._model.core)):
            return None
        reader, own = Reader(self.parser, whole.text, whole.context, request), as_command(whole)
        parts, odds = self._cut(reader, words, own)
        acted = request.refuse and reader.passes(own)
        if acted and odds <= _CLEAR and (link := ignored_clause(reader, words, own)):
            parts, odds = [words[: link[0]], words[link[1] :]], float("inf")
        if odds > 0 and len(parts) > MAX_COMMANDS:
            return self._refused(whole, self._too_many())
        if odds > 0 or (odds > -_CLEAR and not reader.passes(own) and request.refuse):
            commands, failed = self._parts.in_turn(reader, parts, previous)
            if (restates(commands, own) and not failed) or embeds(reader, own, parts):
                return None
            if not failed or (not request.refuse and odds > 0):
                return self._result(reader, commands)
            if odds > _CLEAR or (odds > 0 and not reader.passes(own)):
                commands = self._parts.commands(reader, words, own, previous)
                if commands[0] is own or not all(map(reader.passes, commands)):
                    return self._refused_part(reader, whole, *failed)
                return self._result(reader, commands)
        elif odds > -_FAR and own.frame.confidence <= SURELY_ONE:
            commands, _ = self._parts.in_turn(reader, parts, previous)
            if all(
                each.frame.confidence > SURELY_ONE and any(map(has_value, each.fresh)) for each in commands
            ):
                return self._result(reader, commands)
        commands = self._parts.commands(reader, words, own, previous)
        return None if commands[0] is own else self._result(reader, commands)

    def _cut(self, reader: Reader, words: list[Word], own: Command) -> tuple[list[list[Word]], float]:
        lattice = self.lattice(reader, words, own)
        bounds, odds = lattice.best() if lattice else ([], -float("inf"))
        return [words[first:end] for first, end in bounds], odds

    def lattice(self, reader: Reader, words: list[Word], own: Command) -> Lattice | None:
        return self._cutter.lattice(own.frame, words, kept_whole(reader, words, own), reader.request)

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

    def _refused_part(self, reader: Reader, whole: Frame, words: list[Word], command: Command) -> Result:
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
