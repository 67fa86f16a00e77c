"""Takes a request's reading as one command, and looks for a better one as several, or as a follow-up."""

from itertools import chain
from math import inf

from ..decoding.layout import LINKED
from ..frames import Frame
from ..limits import MAX_COMMANDS
from ..parser import Parser
from ..request import Request
from ..results import Result
from .answering import doubt, refused_for, result_of, too_many
from .clauses import embeds, ignored_clause, in_values, kept_whole, restates
from .collage import Part, Reader, as_command
from .cutting import Cutter, Lattice, Way
from .parts import Parts

_CLEAR = 2.0  # log odds for cutting, from which a part that is refused outweighs a whole that is not
_FAR = 3.0  # log odds against it, up to which the parts may make up for that once they lean on each other
_NO_RIVAL = 0.5  # a confidence


class Listener:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self._cutter, self._parts = Cutter(parser), Parts(parser)

    def reconsider(self, whole: Frame, request: Request, previous: Result | None) -> Result | None:
        """Return the result for a finished reading, unless it stands as it is."""
        if not (previous or whole.row[LINKED]):
            return None
        return self.reconsidered(whole, self.lattice(whole, request), request, previous)

    def lattice(self, whole: Frame, request: Request) -> Lattice | None:
        may_cut = whole.ranking and not self.parser.is_settled(whole)
        return self._cutter.lattice(whole, request) if may_cut else None

    def plainly_several(self, lattice: Lattice, first: Frame) -> Result | None:
        """Take parts that are each a whole command, where the first reading of all together is no rival."""
        if first.confidence > _NO_RIVAL:
            return None
        reader, (way, parts) = lattice.reader, _best_cut(lattice, set(), _CLEAR)
        if not parts:
            return None
        commands = [part.command for part in parts]
        if all(self._parts.is_complete(reader, *part) for part in parts) and not restates(commands, first):
            return result_of(reader, commands, way.odds)
        return None

    def reconsidered(
        self, whole: Frame, lattice: Lattice | None, request: Request, previous: Result | None
    ) -> Result | None:
        reader, own = Reader(self.parser, whole.text, whole.context, request), as_command(whole)
        words = lattice.words if lattice else reader.words_of(whole.text)
        if not words or not whole.ranking:
            return None
        parts, odds = self._in_parts(reader, Part(words, own), lattice, previous)
        if odds > 0 and len(parts) > MAX_COMMANDS:
            return too_many(reader, whole)
        commands = [part.command for part in parts]
        failed = [part for part in parts if not reader.passes(part.command)]
        if odds > 0 and not (failed and request.refuse):
            return result_of(reader, commands, odds)
        if parts and not failed:
            doubt(reader, whole, -odds)
        # A whole that is refused says better than one word of it does what is wrong.
        blamed = failed and odds > (0 if failed[0].words[1:] and not reader.passes(own) else _CLEAR)
        commands = self._parts.commands(reader, words, own, previous)
        if blamed and (commands[0] is own or not all(map(reader.passes, commands))):
            return refused_for(reader, whole, failed[0])
        return None if commands[0] is own else result_of(reader, commands)

    def _in_parts(
        self, reader: Reader, whole: Part, lattice: Lattice | None, previous: Result | None
    ) -> tuple[list[Part], float]:
        """Return the commands of the best way to cut, each with its words, and the log odds for that way."""
        (words, own), parts, read, odds = whole, list[Part](), [], -inf
        if lattice:
            way, parts = _best_cut(lattice, kept_whole(reader, words, own), -_FAR)
            read = self._parts.in_turn(reader, parts, previous)
        if lattice and parts:
            odds = lattice.odds_as_read(way, own.frame, [each[0].frame for each in read])
        acted = reader.request.refuse and reader.passes(own)
        if acted and odds <= _CLEAR and (link := ignored_clause(reader, words, own)):
            parts, odds = [reader.part(words[: link[0]]), reader.part(words[link[1] :])], inf
            read = self._parts.in_turn(reader, parts, previous)
        commands = [*chain(*read)]
        is_restated = restates(commands, own.frame) and all(map(reader.passes, commands))
        if not parts or is_restated or embeds(reader, own, parts):
            return [], -inf
        return [Part(part.words, one) for part, each in zip(parts, read, strict=True) for one in each], odds


def _best_cut(lattice: Lattice, kept: set[int], least: float) -> tuple[Way, list[Part]]:
    """Return the best way that cuts through no value, with its parts if its log odds are over `least`."""
    while (way := lattice.best(kept)).odds > least:
        parts = lattice.parts(way)
        if not (within := in_values(lattice.reader, lattice.words, parts)):
            return way, parts
        kept |= within
    return way, []
