"""What templates rule out and a classifier cannot: a missing target, or a name with the wrong verb.

HassTurnOff closes a cover and unlocks a lock, so "close the front door" must not reach a lock.
"""

from collections.abc import Mapping
from itertools import pairwise

from msgspec import Struct

from ...data.records import Value
from ...text.words import rough_words

SLOT = "_"  # the word that stands where a slot was


class Pairing(Struct, frozen=True):
    """Some of a slot's values, and the words that templates put around them: the locks, and "unlock"."""

    slot: str
    values: list[str]
    words: list[str]


class Grammar(Struct, frozen=True):
    """Slots go by their names in results."""

    required: list[str]  # closed or ranged slots that every wording has
    pairings: list[Pairing]
    known: dict[str, list[str]]  # every value of the paired slots; one added later is not judged
    words: list[str]  # all that the class says outside slots, and words that name nothing
    cues: dict[str, list[str]]  # by target, the words that come just before it; "" at the start

    def objection(self, matched: Mapping[str, Value], other_text: str) -> str | None:
        """Say why a request does not fit, given its slots' values and its text with SLOT for each."""
        if missing := [slot for slot in self.required if slot not in matched]:
            return f"This names no {missing[0]} that the model knows."
        words = rough_words(other_text)
        if target := self._unknown_target(matched, words):
            return target
        said = set(words)
        for slot, value in matched.items():
            fits = [
                (len(said.intersection(p.words)), value in p.values) for p in self.pairings if p.slot == slot
            ]
            if fits and not max(fits)[1] and value in self.known[slot]:
                return f'This is not something to ask of the {slot} "{value}".'
        return None

    def _unknown_target(self, matched: Mapping[str, Value], words: list[str]) -> str | None:
        """Templates list every word of a class, so this can be stricter than the check in `leftovers`."""
        unfilled = [slot for slot in self.cues if slot not in matched]
        for before, word in pairwise(["", *words] if unfilled else []):
            # With a target named, an odd first word is more likely a verb than another target.
            is_odd = word not in self.words and (before or len(unfilled) == len(self.cues))
            if is_odd and (slots := [slot for slot in unfilled if before in self.cues[slot]]):
                return f'There is no {" or ".join(slots)} called "{word}".'
        return None
