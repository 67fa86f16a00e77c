"""Decides when to refuse a request that was understood too poorly to act on."""

from collections.abc import Sequence

import numpy as np

from ..catalog.layers import Catalogs
from ..data.grammar import SLOT as SLOT_MARK
from ..data.grammar import Grammar
from ..data.records import Span
from ..text.characters import DIGIT, LETTER, SYMBOL
from ..text.hashing import find_all
from ..text.language import base_code
from ..text.strings import pack
from ..text.tokens import KIND, START, STOP, WORD, folded_tokens, tokenize
from .decoder import NEGATOR, STRANGE
from .model import Model
from .negation import negated_words
from .resolver import Resolver
from .results import RankedIntent, Refusal, Slot

NEAR_TIE = 0.85  # the runner-up's share of the best intent's probability
_FUNCTION_WORD = 60  # a word this frequent, in tenths of Zipf, names no target

OUT_OF_SCOPE = Refusal("out_of_scope", "This is unlike any request that the model knows.")


def ambiguous_intent(ranking: Sequence[RankedIntent]) -> Refusal:
    return Refusal("ambiguous", f"This could mean {ranking[0].intent} or {ranking[1].intent}.")


def ungrammatical(grammar: Grammar, text: str, slots: Sequence[Slot]) -> Refusal | None:
    edges = [0, *(edge for slot in slots for edge in (slot.start, slot.end)), len(text)]
    outside = f" {SLOT_MARK} ".join(
        text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
    )
    objection = grammar.objection({slot.slot: slot.value for slot in slots}, outside)
    return Refusal("unknown_value", objection) if objection else None


def mask_slots(words: list[str], rows: Sequence[Sequence[int]], slots: Sequence[Slot | Span]) -> list[str]:
    """Return the words with SLOT_MARK for each one inside a slot."""
    return [
        SLOT_MARK if any(slot.start < row[STOP] and row[START] < slot.end for slot in slots) else word
        for word, row in zip(words, rows, strict=True)
    ]


class Guards:
    def __init__(self, model: Model, resolver: Resolver) -> None:
        self._model, self._resolver, self._code = model, resolver, base_code(model.language)
        tagger = model.core.tagger
        # A class for "all the lights" has no room, but must heed the cues of its intent's other classes.
        by_intent: dict[str | None, dict[str, str]] = {known.intent: {} for known in model.classes}
        for known, tags in zip(model.classes, np.split(tagger.tags, tagger.tag_starts[1:-1]), strict=True):
            for slot in (model.slots[tag // 2] for tag in tags[1::2].tolist()):
                by_intent[known.intent] = dict.fromkeys(slot.cues, slot.name) | by_intent[known.intent]
        self._cues = [by_intent[known.intent] for known in model.classes]
        # By class, the decoder's flags that call for a check.
        self.flags = [
            (STRANGE if cues else 0) | (0 if "" in known.negations or known.intent is None else NEGATOR)
            for known, cues in zip(model.classes, self._cues, strict=True)
        ]

    def check_values(self, spans: list[list[int]], slots: list[Slot], catalogs: Catalogs) -> Refusal | None:
        """Refuse a closed or typed slot that has no one valid value."""
        for span, slot in zip(spans, slots, strict=True):
            known = self._model.slots[span[0]]
            choices = [str(slot.value), *(other.value for other in slot.alternatives)] if known.closed else []
            if not self._resolver.is_valid(span[0], slot):
                if known.type:
                    return Refusal(
                        "unknown_value", f'"{slot.text}" is not a valid {known.type} for {slot.slot}.'
                    )
                choices = self._resolver.completions(catalogs, span[0], slot.text)
                if len(choices) < 2:
                    return unknown_value(slot.slot, slot.text)
            if len(choices) > 1:
                listed = " or ".join(f'"{choice}"' for choice in choices)
                return Refusal("ambiguous", f'The {slot.slot} "{slot.text}" could be {listed}.')
        return None

    def check_words(self, text: str, number: int, slots: list[Slot]) -> Refusal | None:
        """Refuse a negation or an unknown target among the words that no slot accounts for."""
        core = self._model.core
        tokens = tokenize(pack([text]), core.language.characters)
        rows = tokens.rows.tolist()
        words = mask_slots(folded_tokens(tokens), rows, slots)
        familiar = self._model.classes[number].negations
        if self.flags[number] & NEGATOR and set(negated_words(words, self._code)).difference(familiar):
            return Refusal("negated", "This says what not to do.")
        if not self._cues[number]:
            return None

        keys = tokens.rows[:, WORD].copy()
        tables = core.words, core.language.frequencies, core.language.number_words
        known, frequencies, numbers = (find_all(table, keys).tolist() for table in tables)
        closed = {slot.name for slot in self._model.slots if slot.closed}
        strange = [word != SLOT_MARK and flag < 0 for word, flag in zip(words, known, strict=True)]
        for start, row in enumerate(rows):
            if not strange[start] or row[KIND] == SYMBOL:
                continue
            end = next((at for at in range(start, len(rows)) if not strange[at]), len(rows))
            heard = text[row[START] : rows[end - 1][STOP]]
            if row[KIND] == DIGIT or numbers[start] >= 0:  # "attic fan two" is not the attic fan
                for slot in slots:
                    if slot.slot in closed and start and slot.end == rows[start - 1][STOP]:
                        return unknown_value(slot.slot, text[slot.start : row[STOP]])
            elif row[KIND] != LETTER or frequencies[start] < _FUNCTION_WORD:
                before = next((words[at] for at in reversed(range(start)) if not strange[at]), "")
                describes_slot = end < len(words) and words[end] == SLOT_MARK
                if before in self._cues[number] and not describes_slot:
                    return unknown_value(self._cues[number][before], heard)
        return None


def unknown_value(slot: str, heard: str) -> Refusal:
    return Refusal("unknown_value", f'There is no {slot} called "{heard}".')
