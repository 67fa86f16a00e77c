"""Takes a request's reading as one command, and looks for a better one as several, or as a follow-up."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...deciding.evidence import Sign
from ...deciding.habits import TEXT, has_word
from ...text.marks import ACTS, CORRECTS, DETERMINER, FOLLOWS, JOINS
from ..decoding.layout import LINKED, SPAN_SLOT
from ..frames import Fault, Frame
from ..limits import MAX_COMMANDS
from ..parser import Parser
from ..request import Request
from ..resolving.typed import has_value
from ..results import Command as Further
from ..results import Refusal, Result
from .collage import Command, Reader, as_command
from .cutting import Cutter, Lattice
from .following import completed, referred
from .mending import corrected, each_of, list_in, says_what_to_do
from .topics import Topic, Topics
from .words import Word, runs, words_of

_SURE = 0.9  # without a link, a reading from here on is one command
_CLEAR = 2.0  # log odds for cutting, from which a part that is refused outweighs a whole that is not
_HOPELESS = 0.01  # the probability of being in scope


class Listener:
    def __init__(self, parser: Parser) -> None:
        self.parser, self._model, self._judge = parser, parser.model, parser.judge
        self._cutter, self._topics = Cutter(parser.model, parser.decoder), Topics(parser.model)

    def parse(
        self, texts: Sequence[str], contexts: Sequence[str] | None, request: Request, previous: Result | None
    ) -> list[Result]:
        conclude = self._judge.conclude
        return [
            conclude(frame, request)
            if frame.confidence > _SURE and not frame.row[LINKED] and not previous
            else self.reconsider(frame, request, previous) or conclude(frame, request)
            for frame in self.parser.read(texts, contexts, request)
        ]

    def may_be_more(self, whole: Frame) -> bool:
        return bool(whole.row[LINKED]) or (whole.confidence <= _SURE and whole.scope > _HOPELESS)

    def reconsider(self, whole: Frame, request: Request, previous: Result | None) -> Result | None:
        """Return the result, unless the reading stands as it is."""
        if not (previous or self.may_be_more(whole)) or not whole.ranking:
            return None
        if not (words := words_of(whole.text, self._model.core)):
            return None
        reader, own = Reader(self.parser, whole.text, whole.context, request), as_command(whole)
        parts, odds = self._parts(reader, words, own)
        if odds <= _CLEAR and request.refuse and reader.passes(own) and (tail := self._ignored(words, own)):
            parts, odds = [words[: tail[0]], words[tail[1] :]], float("inf")
        if odds > 0 and len(parts) > MAX_COMMANDS:
            return self._refused(whole, self._too_many())
        if odds > 0 or (odds > -_CLEAR and not reader.passes(own) and request.refuse):
            commands, failed = self._in_turn(reader, parts, previous)
            if (self._restates(commands, own) and not failed) or self._embeds(reader, own, parts):
                return None
            if not failed or (not request.refuse and odds > 0):
                return self._result(reader, commands)
            if odds > _CLEAR or (odds > 0 and not reader.passes(own)):
                commands = self._commands(reader, words, own, previous)
                if commands[0] is own or not all(map(reader.passes, commands)):
                    return self._refused_part(reader, whole, *failed)
                return self._result(reader, commands)
        commands = self._commands(reader, words, own, previous)
        return None if commands[0] is own else self._result(reader, commands)

    def _parts(self, reader: Reader, words: list[Word], own: Command) -> tuple[list[list[Word]], float]:
        lattice = self.lattice(reader, words, own)
        bounds, odds = lattice.best() if lattice else ([], -float("inf"))
        return [words[first:end] for first, end in bounds], odds

    def lattice(self, reader: Reader, words: list[Word], own: Command) -> Lattice | None:
        return self._cutter.lattice(own.frame, words, self._kept(reader, words, own), reader.request)

    def _kept(self, reader: Reader, words: list[Word], own: Command) -> set[int]:
        """Return the words that no cut may come before: those in a list, or in a message that is a clause."""
        items, spans = list_in(own, words, self._model), []
        if items:
            spans.append((items[0].start, items[-1].start))
        for span, slot in zip(own.frame.spans, own.frame.slots, strict=True):
            inside = [word for word in words if word.is_in([slot])]
            head = inside[: next((at for at, word in enumerate(inside) if word.link & JOINS), 0)]
            is_clause = any(word.marks & ACTS for word in head[:1]) or any(
                word.marks & DETERMINER for word in head[1:2]
            )
            if is_clause and self._model.slots[span[SPAN_SLOT]].kind == TEXT and reader.passes(own):
                spans.append((slot.start, slot.end))
        return {at for at, word in enumerate(words) if any(low < word.start <= high for low, high in spans)}

    def _ignored(self, words: list[Word], own: Command) -> tuple[int, int] | None:
        """Return the joining words before an ending that the reading ignores: "and book a flight"."""
        last, table = max((slot.end for slot in own.slots), default=0), self._model.core.habits.table
        templated = self._model.core.habits.traits[own.frame.number, Sign.TEMPLATED] > 0
        for first, end in runs(word.link & JOINS and word.start >= last for word in words):
            rest = [has_word(table, own.frame.number, word.key) for word in words[end:] if not word.is_idle]
            usual = not templated and has_word(table, own.frame.number, words[first].key)
            if 2 * sum(rest) < len(rest) and not usual and not all(word.is_idle for word in words[:first]):
                return first, end
        return None

    def _embeds(self, reader: Reader, own: Command, parts: list[list[Word]]) -> bool:
        """Tell whether the one part only frames the other as a value: "in five minutes, open the gate"."""
        free = [slot for slot in own.slots if not has_value(slot)]
        frames = [words for words in parts if not all(word.is_in(free) for word in words)]
        if len(frames) == len(parts) or not reader.passes(own):
            return False
        return not any(word.marks & ACTS or word.is_in(free) for words in frames for word in words)

    def _restates(self, commands: list[Command], own: Command) -> bool:
        """Tell whether the parts say one thing twice: "my card is lost, so block it"."""
        return not any(each.slots for each in commands[1:]) and {each.intent for each in commands} == {
            own.intent
        }

    def _in_turn(
        self, reader: Reader, parts: list[list[Word]], previous: Result | None
    ) -> tuple[list[Command], tuple[list[Word], Command] | None]:
        """Read each part in the light of those before it. Return the first that is refused, too."""
        commands: list[Command] = []
        failed = None
        for words in parts:
            own = reader.read([reader.piece(words[0].start, words[-1].end)])
            new = self._commands(reader, words, own, commands or previous)
            failed = failed or next(((words, each) for each in new if not reader.passes(each)), None)
            commands += new
        return commands, failed

    def _commands(
        self, reader: Reader, words: list[Word], own: Command, before: list[Command] | Result | None
    ) -> list[Command]:
        """Return what a part of the request comes to, which is `own` unless something better is found."""
        if items := list_in(own, words, self._model):
            return each_of(reader, words, items)
        if mended := corrected(reader, words, own):
            return [mended]
        dangling = self._dangling(own, words)
        if reader.passes(own) and says_what_to_do(own, words) and not dangling:
            return [own]
        if isinstance(before, Result):
            topics = self._topics.of(before, reader)
        else:
            topics = [Topic(each) for each in reversed(before or ()) if reader.passes(each)]
        if followed := self._followed(reader, words, own, topics, joined=isinstance(before, list)):
            return [followed]
        if dangling:
            return [own.ruled_out(Fault("missing_value", "no_referent", *dangling))]
        # Values alone are no command if they are a part of a request, or lean on one that is not there.
        leaning = own.frame.text != reader.text or any(word.link & (JOINS | FOLLOWS) for word in words)
        acting = self._model.core.habits.traits[own.frame.number, Sign.ACTING] > 0.5
        if reader.passes(own) and own.slots and leaning and acting:
            return [own.ruled_out(Fault("ambiguous", "unclear"))]
        return [own]

    def _followed(
        self, reader: Reader, words: list[Word], own: Command, topics: list[Topic], *, joined: bool
    ) -> Command | None:
        links = 0
        for word in words:
            links |= word.link
        for topic in topics:
            invited = topic.asked or joined or links & (JOINS | CORRECTS | FOLLOWS)
            free = bool(topic.asked or links & CORRECTS) or self._adds_text(topic, links)
            if invited and (found := completed(reader, words, topic, free=free)):
                return self._judged(found)
        unspoken = bool(topics) and not reader.passes(own) and self._lacks_target(own)
        found_all = [referred(reader, words, topic, unspoken=unspoken) for topic in topics if topic.settled]
        fitting = [each for each in found_all if each]
        # After two commands, "it" may be either's target.
        alike = len({frozenset(slot.value for slot in each.slots) for each in fitting}) == 1
        return fitting[0] if alike else None

    def _adds_text(self, topic: Topic, links: int) -> bool:
        """Tell whether this is like "eggs too", after a command whose one value is free text."""
        kinds = [self._model.slots[span[SPAN_SLOT]].kind for span in topic.command.frame.spans]
        return bool(links & FOLLOWS) and kinds == [TEXT]

    def _lacks_target(self, own: Command) -> bool:
        fault = self._judge.fault_of(own.frame)
        closed = (slot.name for slot in self._model.slots if slot.closed)
        return fault.reason == "missing_value" and fault.slot in closed

    def _judged(self, command: Command) -> Command:
        """Ask for a slot that the command must have, if only the borrowed wording had it."""
        frame, filled = command.frame, {slot.slot for slot in command.slots}
        for span, slot in zip(frame.spans, frame.slots, strict=True):
            if slot.slot not in filled and self._model.requires(frame.number, span[SPAN_SLOT]):
                return command.ruled_out(Fault("missing_value", "missing_slot", slot.slot))
        return command

    def _dangling(self, own: Command, words: list[Word]) -> tuple[str, str] | None:
        """Return a slot that is nothing but a pronoun, and that word."""
        for span, slot in zip(own.frame.spans, own.slots, strict=False):
            inside = [word.is_pronoun for word in words if word.is_in([slot])]
            is_pronoun = [*runs(inside)] == [(0, len(inside))] and not has_value(slot)
            if is_pronoun and self._model.slots[span[SPAN_SLOT]].takes_no_pronoun:
                return slot.slot, slot.text
        return None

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
