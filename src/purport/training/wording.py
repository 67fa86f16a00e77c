"""Learns what the guards need to know of the words outside slots."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, compress, pairwise

import numpy as np

from ..arrays import Bools, Longs
from ..data.records import SlotSpec
from ..engine.decoding.layout import STRANGE
from ..engine.model import Habits
from ..engine.refusing.grammar import SLOT
from ..engine.refusing.phrasing import (
    FUNCTION_WORD,
    NEGATION,
    POLE,
    UNIT,
    following_words,
    phrasings_of,
    poles_of,
)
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
_STARVED = 2  # examples


class Wording:
    def __init__(self, rows: Rows, intents: list[str | None], specs: Sequence[SlotSpec], code: str) -> None:
        """`intents` has each class's, as the classes of one intent share their habits."""
        tokens, (common, zipfs) = rows.heard.tokens, common_words(code)
        self._rows, self._phrasings, self._opposed = rows, phrasings_of(code), poles_of(code)
        self._intents, self._courtesies = intents, courtesy_words(code)
        self._function_words = {SLOT, *self._courtesies, *compress(common, zipfs >= FUNCTION_WORD / 10)}
        self._outside = (rows.tags == 0) & np.repeat(rows.labels >= 0, np.diff(tokens.first))
        pairs = zip(folded_tokens(tokens), self._outside.tolist(), strict=True)
        self._words = [word if outside else SLOT for word, outside in pairs]
        self._named = set(np.array(intents, object)[rows.labels[rows.intent_names]])

        self._sentences: dict[str | None, list[list[str]]] = defaultdict(list)
        first = tokens.first.tolist()
        for row in np.flatnonzero(rows.genuine & (rows.labels >= 0)).tolist():
            self._sentences[intents[rows.labels[row]]].append(self._words[first[row] : first[row + 1]])
        self._vocabularies = {
            intent: set().union(*sentences) for intent, sentences in self._sentences.items()
        }
        self._units = self._find_units(specs)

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

    def habits(self, intent: str | None, *, has_targets: bool) -> Habits:
        sentences, familiar, negated = self._sentences[intent], 0, []
        for bit, phrasing in self._phrasings.items():
            if bit == NEGATION:
                keywords = set(phrasing.keywords)
                suspects = (words for words in sentences if not keywords.isdisjoint(words))
                negated = [word for words in suspects for word in following_words(phrasing.familiar, words)]
                familiar |= bit * (len(negated) >= _FREELY * len(sentences))
            else:
                familiar |= bit * any(following_words(phrasing.familiar, words) for words in sentences)
        starved = len(sentences) - (intent in self._named) <= _STARVED
        known = (
            {word for words in sentences for word in words} | self._courtesies
            if has_targets or starved
            else ()
        )
        return Habits(
            has_targets,
            familiar,
            sorted(set(negated)),
            self._poles(intent),
            self._units[intent],
            sorted(known),
            sentences if starved else [],
            self._heads(sentences) if starved else [],
            self._essential(intent) if has_targets else [],
        )

    def _heads(self, sentences: list[list[str]]) -> list[str]:
        telling = [[word for word in words if word not in self._function_words] for words in sentences]
        own = {word for words in telling for word in words if self._intents_using[word] == 1}
        return sorted(own.union(words[0] for words in telling if words))

    @cached_property
    def _intents_using(self) -> Counter[str]:
        """Count the intents in whose rows each word occurs, inside slots too."""
        tokens = self._rows.heard.tokens
        pairs = zip(
            folded_tokens(tokens), np.repeat(self._rows.labels, np.diff(tokens.first)).tolist(), strict=True
        )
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

    def _essential(self, intent: str | None) -> list[str]:
        examples = self._sentences[intent][: -1 if intent in self._named else None]  # the name comes last
        own, always = self._vocabularies[intent], set(examples[0]).intersection(*examples)
        alike = [
            words for words in self._vocabularies.values() if len(own & words) >= _ALIKE * len(own | words)
        ]
        found = {word for words in alike for word in always - words}
        return sorted(found - {SLOT}) if len(examples) > _STARVED else []

    def cues(self, spans: Longs, slot: int) -> list[str]:
        """Return the words that often stand one or two places before the slot, in its intents."""
        first = self._rows.heard.tokens.first.tolist()
        spans = spans[spans[:, 1] == slot]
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
