"""Works out the commands that one part of a request comes to, given what came before it."""

from itertools import chain

from ...deciding.evidence import Sign
from ...deciding.habits import TEXT
from ...text.marks import CORRECTS, FOLLOWS, JOINS
from ..decoding.layout import BY_WORD, LINKED, SPAN_SLOT
from ..frames import Fault
from ..parser import Parser
from ..resolving.typed import has_value
from ..results import Result
from .collage import Command, Part, Reader
from .following import completed, referred
from .mending import corrected, each_of, list_in, says_what_to_do
from .topics import Topic, Topics
from .words import Word, words_in


class Parts:
    def __init__(self, parser: Parser) -> None:
        self._model, self._judge, self._topics = parser.model, parser.judge, Topics(parser.model)

    def in_turn(self, reader: Reader, parts: list[Part], previous: Result | None) -> list[list[Command]]:
        """Return each part's commands, in the light of those before it."""
        read: list[list[Command]] = []
        for words, own in parts:
            read.append(self.commands(reader, words, own, [*chain(*read)] or previous))
        return read

    def is_complete(self, reader: Reader, words: list[Word], own: Command) -> bool:
        """Tell whether a part is one command that needs nothing from the others."""
        if own.frame.row[LINKED] == BY_WORD and self.commands(reader, words, own, None)[0] is not own:
            return False
        return reader.passes(own) and says_what_to_do(own, words)

    def commands(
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
            if not has_value(slot) and self._model.slots[span[SPAN_SLOT]].takes_no_pronoun:
                inside = words_in(words, slot)
                if inside and all(word.is_pronoun for word in inside):
                    return slot.slot, slot.text
        return None
