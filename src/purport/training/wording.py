"""Learns what the guards need to know of the words outside slots."""

from collections import Counter, defaultdict
from itertools import compress, pairwise

import numpy as np

from ..arrays import Longs
from ..engine.decoding.layout import STRANGE
from ..engine.model import Habits
from ..engine.refusing.grammar import SLOT
from ..engine.refusing.phrasing import FUNCTION_WORD, NEGATION, POLE, following_words, phrasings_of, poles_of
from ..text.hashing import Table, make_table
from ..text.language import common_words
from ..text.tokens import WORD, folded_tokens, tokens_of
from .rows import Rows
from .variations import courtesy_words

_FREELY = 0.1  # an intent negates freely when this share of its examples do
_CUE_SHARE = 0.3  # of a word's uses, that come just before the slot
_POLAR = 0.25  # of an intent's examples, that have a word like "off"
_ALIKE = 0.6  # of two intents' words, that both have
_STARVED = 2  # examples


class Wording:
    def __init__(self, rows: Rows, intents: list[str | None], code: str) -> None:
        """`intents` has each class's. The classes of one intent share their habits."""
        self._rows, self._phrasings, self._courtesies = rows, phrasings_of(code), courtesy_words(code)
        common, zipfs = common_words(code)
        self._function_words = {SLOT, *self._courtesies, *compress(common, zipfs >= FUNCTION_WORD / 10)}
        tokens, self._opposed = rows.heard.tokens, poles_of(code)
        self._outside = (rows.tags == 0) & np.repeat(rows.labels >= 0, np.diff(tokens.first))
        pairs = zip(folded_tokens(tokens), self._outside.tolist(), strict=True)
        self._words = [word if outside else SLOT for word, outside in pairs]
        self._sentences: dict[str | None, list[list[str]]] = defaultdict(list)
        self._named = set(np.array(intents, object)[rows.labels[rows.intent_names]])
        for row in np.flatnonzero(rows.genuine & (rows.labels >= 0)).tolist():
            self._sentences[intents[rows.labels[row]]].append(
                self._words[tokens.first[row] : tokens.first[row + 1]]
            )
        self._vocabularies = {
            intent: set().union(*sentences) for intent, sentences in self._sentences.items()
        }

    def table(self) -> Table:
        """Map the words seen outside slots, and the keywords of phrasings, to the decoder's flags."""
        flags = dict.fromkeys(np.unique(self._rows.heard.tokens.rows[self._outside, WORD]).tolist(), 0)
        keywords = {bit: phrasing.keywords for bit, phrasing in self._phrasings.items()}
        for bit, words in (keywords | {POLE: sorted(set().union(*self._opposed))}).items():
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
            sorted(known),
            sentences if starved else [],
            self._heads(sentences) if starved else [],
            self._essential(intent) if has_targets else [],
        )

    def _heads(self, sentences: list[list[str]]) -> list[str]:
        telling = ([word for word in words if word not in self._function_words] for words in sentences)
        return sorted({words[0] for words in telling if words})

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
