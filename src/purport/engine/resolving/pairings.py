"""Which of a closed slot's values go with which words, where templates differ in that.

HassTurnOff closes a cover and unlocks a lock, so "close the front door" must not reach a lock.
"""

from collections.abc import Sequence

from msgspec import Struct

from ...data.records import outside_spans
from ...text.words import rough_words
from ..results import Slot


class Pairing(Struct, frozen=True):
    """Some of a slot's values, and the words that templates put around them: the locks, and "unlock"."""

    slot: str
    values: list[str]
    words: list[str]


class Grammar(Struct, frozen=True):
    """Slots go by their names in results."""

    pairings: list[Pairing]
    known: dict[str, list[str]]  # every value of the paired slots; one added later is not judged

    def misfit(self, text: str, slots: Sequence[Slot]) -> Slot | None:
        """Return a slot whose value belongs with other words than the text's."""
        said = set(rough_words(" ".join(outside_spans(text, ((slot.start, slot.end) for slot in slots)))))
        for slot in slots:
            own = (pairing for pairing in self.pairings if pairing.slot == slot.slot)
            fits = [(len(said.intersection(pairing.words)), slot.value in pairing.values) for pairing in own]
            if fits and not max(fits)[1] and slot.value in self.known[slot.slot]:
                return slot
        return None
