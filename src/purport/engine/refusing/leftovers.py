"""Refuses a request for the words that no slot accounts for."""

from typing import NamedTuple

from msgspec.structs import replace

from ...data.records import outside_spans
from ...languages import base_code
from ..model import Habits, Model
from ..resolving.typed import has_value
from ..results import Refusal, Slot
from .misphrasing import bare_unit, odd_phrasing, opposite_word
from .phrasing import POLE, SELECTORS, phrasings_of
from .reasons import unknown_value
from .words import Word, verb_of, words_of

ALWAYS = 1 << 30
_ENDINGS = ("s", "es", "n", "ing")  # that make another form of the same word


class _Intent(NamedTuple):
    habits: Habits
    words: frozenset[str]

    def knows(self, word: Word) -> bool:
        if word.slot or word.folded in self.words:
            return True
        forms = (form for end in _ENDINGS for form in (word.folded + end, word.folded.removesuffix(end)))
        return len(word.folded) > 3 and not self.words.isdisjoint(forms)


class Leftovers:
    def __init__(self, model: Model) -> None:
        self._language, self._phrasings = model.core.language, phrasings_of(base_code(model.language))
        self._closed = {slot.name for slot in model.slots if slot.closed}
        intents = {}
        for name, habits in model.habits.items():
            if model.encoded:  # an encoder knows which other words mean the same
                words = habits.words if habits.targets else []
                habits = replace(habits, words=words, sentences=[], essential=[], heads=[])
            intents[name] = _Intent(habits, frozenset(habits.words))
        self._by_class = [intents[known.intent or ""] for known in model.classes]
        # By class, the decoder's flags that call for a check.
        self.flags = [ALWAYS if intent.words else intent.habits.suspect for intent in self._by_class]

    def check(self, text: str, number: int, flags: int, slots: list[Slot]) -> Refusal | None:
        intent = self._by_class[number]
        habits, suspects = intent.habits, flags & intent.habits.suspect
        if suspects == POLE and not any(map(text.lower().__contains__, habits.poles)):
            suspects = 0  # it has only the intent's own pole
        if not suspects and (not intent.words or _has_usual_words(text, slots, intent)):
            return None
        words = words_of(text, slots, self._language)
        refusal = (
            odd_phrasing(words, self._phrasings, suspects, habits)
            or opposite_word(words, habits)
            or bare_unit(words, habits)
        )
        if refusal or not intent.words:
            return refusal
        if habits.targets:
            return self._unknown_target(text, words, slots, intent) or _missing_word(words, habits)
        return _replaced_word(text, words, intent) or _missing_word(words, habits)

    def _unknown_target(
        self, text: str, words: list[Word], slots: list[Slot], intent: _Intent
    ) -> Refusal | None:
        """Keep a target that cannot be resolved from passing as another, or as a command without one."""
        strange, verb = [not intent.knows(word) for word in words], verb_of(words)
        has_name = any(
            slot.slot not in self._closed and (slot.match or not has_value(slot)) for slot in slots
        )
        for at in (at for at, is_strange in enumerate(strange) if is_strange):
            word, end = (
                words[at],
                next((end for end in range(at, len(words)) if not strange[end]), len(words)),
            )
            heard, previous = text[word.start : words[end - 1].end], words[at - 1].slot if at else None
            target = previous if previous and previous.slot in self._closed else None
            if target and word.is_number:  # "attic fan two" is not the attic fan
                return unknown_value(target.slot, text[target.start : word.end])
            if not (word.is_content or word.folded in SELECTORS or (word.is_number and word.folded != "one")):
                continue
            before = next((words[place].masked for place in reversed(range(at)) if not strange[place]), "")
            following = words[end].slot if end < len(words) else None
            if following and following.slot in self._closed and at > verb:  # nor is the guest room the room
                return unknown_value(following.slot, text[word.start : following.end])
            if before in intent.habits.cues and not following:
                return unknown_value(" or ".join(intent.habits.targets), heard)
            # Any odd word may be the real target, except a verb, or where a name shows what is wanted.
            if target or word.is_number or not slots or not (has_name or at == verb):
                return Refusal("unknown_value", f'No example or catalog of the closest intent has "{heard}".')
        return None


def _has_usual_words(text: str, slots: list[Slot], intent: _Intent) -> bool:
    """A quick test that passes most requests, and none that the checks below would refuse."""
    rest = " ".join(outside_spans(text, ((slot.start, slot.end) for slot in slots)))
    said, heads = set(rest.lower().strip(".?!").split()), intent.habits.heads
    return intent.words >= said >= set(intent.habits.essential) and not (heads and said.isdisjoint(heads))


def _replaced_word(text: str, words: list[Word], intent: _Intent) -> Refusal | None:
    """A few examples cannot vouch for another noun or verb in place of their own."""
    said, sentences = {word.masked for word in words}, intent.habits.sentences
    for word in words if sentences and not any(map(said.issuperset, sentences)) else ():
        if word.is_content and not intent.knows(word):
            return Refusal(
                "out_of_scope", f'No example of the closest intent has "{text[word.start : word.end]}".'
            )
    return None


def _missing_word(words: list[Word], habits: Habits) -> Refusal | None:
    said = {word.masked for word in words}
    if missing := set(habits.essential) - said:
        return Refusal(
            "ambiguous", f'Every example of the closest intent has "{min(missing)}", and this does not.'
        )
    if habits.heads and said.isdisjoint(habits.heads):
        return Refusal(
            "out_of_scope", f'The closest intent says "{habits.heads[0]}" or the like, and this does not.'
        )
    return None
