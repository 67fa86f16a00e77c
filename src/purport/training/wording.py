"""Learns what the guards need to know of the words outside slots."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, pairwise

import numpy as np

from ..data.records import SlotSpec
from ..engine.decoding.layout import STRANGE
from ..engine.model import Habits
from ..engine.refusing.grammar import SLOT
from ..engine.refusing.phrasing import (
    ENDING,
    FUNCTION_WORD,
    NEGATION,
    POLE,
    UNIT,
    following_words,
    phrasings_of,
    poles_of,
)
from ..numeric.arrays import Bools
from ..text.hashing import Table, make_table
from ..text.language import common_words
from ..text.tokens import WORD, folded_tokens, tokens_of
from .rows import Rows
from .variations import courtesy_words

_FREELY = 0.1  # an intent negates freely when this share of its examples do
_CUE_SHARE = 0.3  # of a word's uses, that come just before the slot
_POLAR = 0.25  # of an intent's examples, that have a word like "off"
_ALIKE = 0.6  # of two intents' words, that both have
_UNIT_USES = 10
_STARVED, _FEW = 2, 30  # examples


class Wording:
    def __init__(
        self, rows: Rows, intents: list[str | None], specs: Mapping[str, SlotSpec], code: str
    ) -> None:
        """`intents` has each class's, as the classes of one intent share their habits."""
        tokens, (common, zipfs) = rows.heard.tokens, common_words(code)
        self._rows, self._phrasings, self._opposed = rows, phrasings_of(code), poles_of(code)
        self._intents, self._courtesies = intents, courtesy_words(code)
        self._function_words = {SLOT, *self._courtesies, *compress(common, zipfs >= FUNCTION_WORD / 10)}
        self._outside = (rows.tags == 0) & np.repeat(rows.labels >= 0, np.diff(tokens.first))
        self._folded = folded_tokens(tokens)
        pairs = zip(self._folded, self._outside.tolist(), strict=True)
        self._words = [word if outside else SLOT for word, outside in pairs]
        self._named = set(np.array(intents, object)[rows.labels[rows.intent_names]])

        self._sentences: dict[str | None, list[list[str]]] = defaultdict(list)
        first = tokens.first.tolist()
        for row in np.flatnonzero(rows.genuine & (rows.labels >= 0)).tolist():
            self._sentences[intents[rows.labels[row]]].append(self._words[first[row] : first[row + 1]])
        self._vocabularies = {
            intent: set().union(*sentences) for intent, sentences in self._sentences.items()
        }
        self._specs = specs
        self._units = self._find_units([*specs.values()])
        self._cues = {slot: self._cues_of(slot) for slot, spec in enumerate(specs.values()) if spec.closed}

    def _find_units(self, specs: Sequence[SlotSpec]) -> dict[str | None, list[str]]:
        """Return by intent the words that often follow a typed value, and never stand far from a value."""
        rows, slots = self._rows, (self._rows.tags - 1) // 2
        typed = np.array([*(bool(spec.type) for spec in specs), False])[slots]
        valued = typed | np.array([*(spec.closed for spec in specs), False])[slots]
        lengths = np.diff(rows.heard.tokens.first)
        labels, counted = np.repeat(rows.labels, lengths), self._outside & np.repeat(rows.genuine, lengths)
        places = np.arange(len(labels)) - np.repeat(rows.heard.tokens.first[:-1], lengths)

        def after(marked: Bools, distance: int) -> Bools:
            return np.roll(marked, distance) & (places >= distance)

        def uses(chosen: Bools) -> Counter[tuple[str | None, str]]:
            return Counter(
                (self._intents[labels[at]], self._words[at])
                for at in np.flatnonzero(counted & chosen).tolist()
            )

        often = sorted(
            (pair for pair, count in uses(after(typed, 1)).items() if count >= _UNIT_USES), key=repr
        )
        apart = uses(~after(valued, 1) & ~after(valued, 2)) if often else ()
        units = defaultdict(list)
        for intent, word in often:
            if (intent, word) not in apart and word not in self._function_words:
                units[intent].append(word)
        return units

    def table(self) -> Table:
        """Map the words seen outside slots, and the keywords of phrasings, to the decoder's flags."""
        flags = dict.fromkeys(np.unique(self._rows.heard.tokens.rows[self._outside, WORD]).tolist(), 0)
        keywords = {bit: phrasing.keywords for bit, phrasing in self._phrasings.items()}
        keywords[POLE], keywords[UNIT] = sorted(chain(*self._opposed)), sorted(chain(*self._units.values()))
        for bit, words in keywords.items():
            for key in tokens_of(words).rows[:, WORD].tolist():
                flags[key] = flags.get(key, STRANGE) | bit
        return make_table(np.array([*flags], np.int64), np.array([*flags.values()], np.int32))

    def habits(self, intent: str | None, slots: Collection[int]) -> Habits:
        """`slots` are those of all the intent's classes: one for "all the lights" must heed rooms too."""
        sentences, specs = self._sentences[intent], [*self._specs.values()]
        closed = {
            slot: specs[slot].reported_as or key
            for slot, key in enumerate(self._specs)
            if slot in slots and specs[slot].closed
        }
        negated, poles = self._negated(sentences), self._poles(intent)
        suspect = (POLE if poles else 0) | (UNIT if self._units[intent] else 0)
        suspect |= self._unfamiliar(sentences, bool(closed), any(specs[slot].type for slot in slots))
        if len(negated) >= _FREELY * len(sentences):
            suspect &= ~NEGATION
        examples = sentences[: -1 if intent in self._named else None]  # the name comes last
        starved = len(examples) <= _STARVED
        always = set(examples[0]).intersection(*examples)
        shared = sorted(always - self._function_words)
        kept: list[list[str]] = []
        if intent is not None and starved:
            kept = sentences
        elif intent is not None and shared and len(examples) < _FEW:
            kept = [shared]
        heads = self._heads(sentences, starved=starved) if intent else []
        cues = {cue for slot in closed for cue in self._cues[slot]}
        return Habits(
            targets=[*dict.fromkeys(closed.values())],
            cues=sorted(cues),
            stand_ins=self._stand_ins(examples, cues),
            suspect=suspect if intent else 0,
            negated=sorted(set(negated)),
            poles=poles,
            units=self._units[intent],
            words=sorted(self._vocabularies[intent] | self._courtesies) if closed or kept or heads else [],
            sentences=kept,
            heads=heads,
            essential=self._essential(intent, always) if closed and intent and not starved else [],
        )

    def _negated(self, sentences: list[list[str]]) -> list[str]:
        negation = self._phrasings.get(NEGATION)
        if negation is None:
            return []
        keywords = set(negation.keywords)
        suspects = (words for words in sentences if not keywords.isdisjoint(words))
        return [word for words in suspects for word in following_words(negation.familiar, words)]

    def _unfamiliar(self, sentences: list[list[str]], closed: bool, typed: bool) -> int:
        applies = {"any": True, "closed": closed, "typed": typed, "closed or typed": closed or typed}
        return sum(
            bit
            for bit, phrasing in self._phrasings.items()
            if applies[phrasing.against]
            and (bit == NEGATION or not any(following_words(phrasing.familiar, words) for words in sentences))
        )

    def _heads(self, sentences: list[list[str]], *, starved: bool) -> list[str]:
        """Return words of which a request needs one, where the intent is starved or ends something."""
        telling = [
            [word for word in words if word not in self._function_words or word in ENDING]
            for words in sentences
        ]
        if len(sentences) > _FEW or not all(telling):
            return []
        verbs = Counter(words[0] for words in telling)
        ends = sum(verbs[word] for word in ENDING - {"off"}) > len(sentences) / 2
        own = (
            {word for words in telling for word in words if self._intents_using[word] == 1} if starved else ()
        )
        others = sorted(ENDING if ends else own)
        return [*dict.fromkeys([*dict(verbs.most_common()), *others])] if ends or starved else []

    def _stand_ins(self, sentences: list[list[str]], cues: set[str]) -> list[str]:
        following = {word for words in sentences if cues for cue, word in pairwise(words) if cue in cues}
        return sorted(following - self._function_words)

    @cached_property
    def _intents_using(self) -> Counter[str]:
        """Count the intents in whose rows each word occurs, inside slots too."""
        labels = np.repeat(self._rows.labels, np.diff(self._rows.heard.tokens.first))
        pairs = zip(self._folded, labels.tolist(), strict=True)
        return Counter(
            word for word, _ in {(word, self._intents[label]) for word, label in pairs if label >= 0}
        )

    def _poles(self, intent: str | None) -> dict[str, list[str]]:
        sentences = self._sentences[intent]
        found: dict[str, list[str]] = {}
        for group in self._opposed:
            own = group & self._vocabularies[intent]
            if own and sum(not own.isdisjoint(words) for words in sentences) >= _POLAR * len(sentences):
                found |= {word: sorted(own) for word in sorted(group - own)}
        return found

    def _essential(self, intent: str, always: set[str]) -> list[str]:
        own = self._vocabularies[intent]
        alike = [
            words for words in self._vocabularies.values() if len(own & words) >= _ALIKE * len(own | words)
        ]
        found = {word for words in alike for word in always - words}
        return sorted(found - {SLOT})

    def _cues_of(self, slot: int) -> list[str]:
        """Return the words that often stand one or two places before the slot, in its intents."""
        first = self._rows.heard.tokens.first.tolist()
        spans = self._rows.spans[self._rows.spans[:, 1] == slot]
        labels = self._rows.labels
        before = Counter(
            word
            for text, _, start, _ in spans.tolist()
            for word in self._words[max(start - 2, first[text]) : start]
        )
        related = np.isin(labels, labels[spans[:, 0]]).tolist()
        uses = Counter(
            word for start, end in compress(pairwise(first), related) for word in self._words[start:end]
        )
        return sorted(
            word for word, count in before.items() if word != SLOT and count >= _CUE_SHARE * uses[word]
        )
