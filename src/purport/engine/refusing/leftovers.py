"""Refuses a request for the words that no slot accounts for."""

from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from ...data.records import outside_spans
from ...text.characters import DIGIT, LETTER, SYMBOL
from ...text.hashing import find_all
from ...text.language import base_code
from ...text.strings import pack
from ...text.tokens import KIND, START, STOP, WORD, folded_tokens, tokenize
from ..model import Habits, Model, SlotModel
from ..results import Refusal, Slot
from .grammar import SLOT
from .phrasing import (
    CONJUNCTIONS,
    EXCLUDING,
    FUNCTION_WORD,
    LATER,
    NEGATION,
    OPENERS,
    POLE,
    QUESTION,
    REPORT,
    REVERSAL,
    SELECTORS,
    UNIT,
    following_words,
    phrasings_of,
)
from .reasons import unknown_value

ALWAYS = 1 << 30
_REFUSALS = {
    NEGATION: Refusal("negated", "This says what not to do."),
    REVERSAL: Refusal("negated", "This asks to end something, and the closest intent does not."),
    QUESTION: Refusal("out_of_scope", "This is a question, and the closest intent is not one."),
    LATER: Refusal("out_of_scope", "This has a time or a condition, which the closest intent would ignore."),
    REPORT: Refusal("out_of_scope", "This tells how things are, and asks for nothing."),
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
        slots: dict[str | None, set[int]] = {known.intent: set() for known in model.classes}
        for known, own in zip(model.classes, model.slots_by_class(), strict=True):
            slots[known.intent].update(own)
        intents = {
            intent: _describe(
                model, intent, [model.slots[number] for number in sorted(own)], sum(self._phrasings)
            )
            for intent, own in slots.items()
        }
        self._by_class = [intents[known.intent] for known in model.classes]
        # By class, the decoder's flags that call for a check.
        self.flags = [ALWAYS if intent.words else intent.unfamiliar for intent in self._by_class]

    def check(self, text: str, number: int, flags: int, slots: list[Slot]) -> Refusal | None:
        intent = self._by_class[number]
        suspects = flags & intent.unfamiliar
        if suspects == POLE and not any(map(text.lower().__contains__, intent.habits.poles)):
            suspects = 0  # it has only the intent's own pole
        if not suspects and (not intent.words or _has_usual_words(text, slots, intent)):
            return None
        words, unmasked = self._words(text, slots)
        if refusal := self._odd_phrasing(words, unmasked, suspects, intent) or _opposite_word(words, intent):
            return refusal
        if refusal := _bare_unit(words, slots, intent):
            return refusal
        if intent.targets:
            return _unknown_target(text, words, slots, intent)
        return _replaced_word(text, words, intent) if intent.habits.sentences else None

    def _odd_phrasing(
        self, words: list[_Word], unmasked: list[str], suspects: int, intent: _Intent
    ) -> Refusal | None:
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
                if bit == REPORT:  # its verb may have been taken for part of an unlisted name
                    found.update(following_words(pattern, unmasked))
                if bit == NEGATION:
                    found.update(following_words(pattern, unmasked[: verb + 1] + folded[verb + 1 :]))
                    found.update(following_words(EXCLUDING, unmasked))
                    found.difference_update(intent.habits.negated)
                if found:
                    return refusal
        return None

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
            is_content = row[KIND] != SYMBOL and (row[KIND] != LETTER or frequency < FUNCTION_WORD)
            words.append(
                _Word(
                    SLOT if slot else word,
                    row[START],
                    row[STOP],
                    row[KIND] == DIGIT or number >= 0,
                    is_content,
                )
            )
            unmasked.append(SLOT if slot and slot.match in ("exact", "spoken") else word)
        return words, unmasked


def _describe(model: Model, intent: str | None, slots: list[SlotModel], phrasings: int) -> _Intent:
    habits, closed = model.habits[intent or ""], [slot for slot in slots if slot.closed]
    unfamiliar = (phrasings & ~habits.familiar) | (POLE if habits.poles else 0) if intent else 0
    unfamiliar |= UNIT if habits.units else 0
    # Only acting on a device or setting something is worth the requests that these would turn away.
    if not closed:
        unfamiliar &= ~LATER if any(slot.type for slot in slots) else ~(LATER | REPORT)
    if model.encoded or not intent:  # an encoder knows which other words mean the same
        habits = replace(habits, words=habits.words if closed else [], sentences=[], essential=[], heads=[])
    cues, targets = {cue for slot in closed for cue in slot.cues}, dict.fromkeys(slot.name for slot in closed)
    return _Intent(habits, frozenset(habits.words), cues, [*targets], unfamiliar)


def _has_usual_words(text: str, slots: list[Slot], intent: _Intent) -> bool:
    """A quick test that passes most requests, and none that the checks below would refuse."""
    rest = " ".join(outside_spans(text, ((slot.start, slot.end) for slot in slots)))
    said, heads = set(rest.lower().strip(".?!").split()), intent.habits.heads
    return intent.words >= said >= set(intent.habits.essential) and not (heads and said.isdisjoint(heads))


def _opposite_word(words: list[_Word], intent: _Intent) -> Refusal | None:
    for _, run in groupby((word.folded for word in words), CONJUNCTIONS.__contains__):
        clause = [*run]
        for word in clause:
            opposites = intent.habits.poles.get(word)
            # Beside its opposite, "on" is likely a preposition, unless it ends the clause.
            if opposites and (set(opposites).isdisjoint(clause) or word == clause[-1]):
                return Refusal(
                    "out_of_scope", f'This says "{word}" where the closest intent says "{opposites[0]}".'
                )
    return None


def _bare_unit(words: list[_Word], slots: list[Slot], intent: _Intent) -> Refusal | None:
    """A unit with no value before it means that an amount went unread, and acting would get it wrong."""
    values = [slot for slot in slots if slot.match or slot.value is not slot.text]
    for at, word in enumerate(words):
        near = words[max(at - 2, 0)].start
        if word.folded in intent.habits.units and not any(near < slot.end <= word.start for slot in values):
            return Refusal(
                "unknown_value", f'The amount before "{word.folded}" is not one that the model can read.'
            )
    return None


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
        if word.is_content or word.folded in SELECTORS or (word.is_number and word.folded != "one"):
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
    """An intent with one or two examples cannot vouch for another noun or verb, or for none."""
    said = {word.folded for word in words}
    if any(said.issuperset(sentence) for sentence in intent.habits.sentences):
        return None
    for word in words:
        if word.is_content and word.folded != SLOT and word.folded not in intent.words:
            return Refusal(
                "out_of_scope", f'No example of the closest intent has "{text[word.start : word.end]}".'
            )
    if intent.habits.heads and said.isdisjoint(intent.habits.heads):
        return Refusal(
            "out_of_scope", f'The closest intent says "{intent.habits.heads[0]}", and this does not.'
        )
    return None
