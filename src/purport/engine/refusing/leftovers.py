"""Refuses a request for the words that no slot accounts for."""

from typing import NamedTuple

from msgspec.structs import replace

from ...data.grammar import SLOT
from ...data.records import outside_spans
from ...text.characters import DIGIT, LETTER, SYMBOL
from ...text.hashing import find_all
from ...text.language import base_code
from ...text.strings import pack
from ...text.tokens import KIND, START, STOP, WORD, folded_tokens, tokenize
from ..model import Habits, Model
from ..results import Refusal, Slot
from .phrasing import (
    EXCLUDING,
    LATER,
    NEGATION,
    OPENERS,
    POLE,
    QUESTION,
    REVERSAL,
    following_words,
    phrasings_of,
)
from .reasons import unknown_value

ALWAYS = 1 << 30
_FUNCTION_WORD = 58  # a word this frequent, in tenths of Zipf, names no target
_REFUSALS = {
    NEGATION: Refusal("negated", "This says what not to do."),
    REVERSAL: Refusal("negated", "This asks to end something, and the closest intent does not."),
    QUESTION: Refusal("out_of_scope", "This is a question, and the closest intent is not one."),
    LATER: Refusal("out_of_scope", "This has a time or a condition, which the closest intent would ignore."),
}


class _Intent(NamedTuple):
    habits: Habits
    words: frozenset[str]
    cues: set[str]  # words that announce a closed slot
    targets: list[str]  # its closed slots
    unfamiliar: int  # bits of phrasings


class _Word(NamedTuple):
    folded: str  # SLOT inside one
    start: int
    end: int
    is_number: bool
    is_content: bool


class Leftovers:
    def __init__(self, model: Model) -> None:
        self._language, self._phrasings = model.core.language, phrasings_of(base_code(model.language))
        # A class for "all the lights" has no room, but must heed the slots of its intent's other classes.
        closed: dict[str | None, dict[int, None]] = {known.intent: {} for known in model.classes}
        for known, own in zip(model.classes, model.slots_by_class(), strict=True):
            closed[known.intent] |= {slot: None for slot in own if model.slots[slot].closed}
        intents = {}
        for intent, numbers in closed.items():
            habits, slots = model.habits[intent or ""], [model.slots[number] for number in numbers]
            cues = {cue for slot in slots for cue in slot.cues}
            # Only acting on a device at the wrong time is worth the requests that this would turn away.
            unfamiliar = sum(self._phrasings) & ~habits.familiar & ~(0 if slots else LATER) if intent else 0
            unfamiliar |= POLE if intent and habits.poles else 0
            if model.encoded or not intent:  # an encoder knows which other words mean the same
                habits = replace(habits, words=habits.words if slots else [], sentences=[], essential=[])
            intents[intent] = _Intent(
                habits, frozenset(habits.words), cues, [*{s.name: 0 for s in slots}], unfamiliar
            )
        self._by_class = [intents[known.intent] for known in model.classes]
        self.has_targets = [bool(intent.targets) for intent in self._by_class]
        # By class, the decoder's flags that call for a check.
        self.flags = [ALWAYS if intent.words else intent.unfamiliar for intent in self._by_class]

    def check(self, text: str, number: int, flags: int, slots: list[Slot]) -> Refusal | None:
        intent = self._by_class[number]
        suspects = flags & intent.unfamiliar
        if suspects == POLE and not any(map(text.lower().__contains__, intent.habits.poles)):
            suspects = 0  # it has only the intent's own pole
        if not suspects:
            if not intent.words:
                return None
            rest = " ".join(outside_spans(text, ((slot.start, slot.end) for slot in slots)))
            said = set(rest.lower().strip(".?!").split())
            if intent.words >= said >= set(intent.habits.essential):
                return None
        words, unmasked = self._words(text, slots)
        folded = [word.folded for word in words]
        # A title may hold a "don't", but no title comes before the verb.
        verbs = (
            at for at, word in enumerate(words) if word.is_content and word.folded not in (SLOT, *OPENERS)
        )
        verb = next(verbs, len(words))
        for bit, refusal in _REFUSALS.items():
            if suspects & bit:
                pattern = self._phrasings[bit].pattern
                found = set(following_words(pattern, folded))
                if bit == NEGATION:
                    found.update(following_words(pattern, unmasked[: verb + 1] + folded[verb + 1 :]))
                    found.update(following_words(EXCLUDING, unmasked))
                if found.difference(intent.habits.negated if bit == NEGATION else ()):
                    return refusal
        for word in folded:
            opposites = intent.habits.poles.get(word)
            # Beside its opposite, "on" is likely a preposition, unless it ends the request.
            if opposites and (set(opposites).isdisjoint(folded) or word == folded[-1]):
                return Refusal(
                    "out_of_scope", f'This says "{word}" where the closest intent says "{opposites[0]}".'
                )
        if intent.targets:
            return _unknown_target(text, words, slots, intent)
        return _replaced_word(text, words, intent) if intent.habits.sentences else None

    def _words(self, text: str, slots: list[Slot]) -> tuple[list[_Word], list[str]]:
        """Return the words, and their spellings with only the catalogs' entries hidden."""
        tokens = tokenize(pack([text]), self._language.characters)
        keys = tokens.rows[:, WORD].copy()
        frequencies, numbers = (
            find_all(table, keys).tolist()
            for table in (self._language.frequencies, self._language.number_words)
        )
        words, unmasked = [], []
        for word, row, frequency, number in zip(
            folded_tokens(tokens), tokens.rows.tolist(), frequencies, numbers, strict=True
        ):
            slot = next((slot for slot in slots if slot.start < row[STOP] and row[START] < slot.end), None)
            is_content = row[KIND] != SYMBOL and (row[KIND] != LETTER or frequency < _FUNCTION_WORD)
            words.append(
                _Word(
                    SLOT if slot else word,
                    row[START],
                    row[STOP],
                    row[KIND] == DIGIT or number >= 0,
                    is_content,
                )
            )
            unmasked.append(SLOT if slot and slot.match else word)
        return words, unmasked


def _unknown_target(text: str, words: list[_Word], slots: list[Slot], intent: _Intent) -> Refusal | None:
    """Keep a target that cannot be resolved from passing as a command without one."""
    strange = [word.folded != SLOT and word.folded not in intent.words for word in words]
    for at, word in enumerate(words):
        if not strange[at]:
            continue
        end = next((end for end in range(at, len(words)) if not strange[end]), len(words))
        heard = text[word.start : words[end - 1].end]
        target = next(
            (s for s in slots if at and s.slot in intent.targets and s.end == words[at - 1].end), None
        )
        if target and word.is_number:  # "attic fan two" is not the attic fan
            return unknown_value(target.slot, text[target.start : word.end])
        if word.is_content or (word.is_number and word.folded != "one"):
            before = next((words[place].folded for place in reversed(range(at)) if not strange[place]), "")
            describes_slot = end < len(words) and words[end].folded == SLOT
            if before in intent.cues and not describes_slot:
                return unknown_value(" or ".join(intent.targets), heard)
            # Right after a target, or with no slot at all, any odd word may be the real target.
            if target or word.is_number or not slots:
                return Refusal("unknown_value", f'No example or catalog of the closest intent has "{heard}".')
    missing = set(intent.habits.essential).difference(word.folded for word in words)
    if missing:
        return Refusal(
            "ambiguous", f'Every example of the closest intent has "{min(missing)}", and this does not.'
        )
    return None


def _replaced_word(text: str, words: list[_Word], intent: _Intent) -> Refusal | None:
    """An intent with one or two examples cannot vouch for another noun or verb in place of its own."""
    said = {word.folded for word in words}
    new = [
        word for word in words if word.is_content and word.folded != SLOT and word.folded not in intent.words
    ]
    if new and not any(said.issuperset(sentence) for sentence in intent.habits.sentences):
        return Refusal(
            "out_of_scope", f'No example of the closest intent has "{text[new[0].start : new[0].end]}".'
        )
    return None
