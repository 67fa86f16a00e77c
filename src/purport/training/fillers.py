"""Makes up values for slots: other labelled ones, names from the catalogs, and names that no list has."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from ..data.records import Catalog, Example, SlotSpec, is_literal, outside_spans
from ..languages import LanguageFile
from ..languages.phrases import VALUE, any_form, unanchored, written_out
from ..numeric.arrays import Floats
from ..text.language import common_words
from ..values import sample_phrase

_POOL = 2_000
_PLENTY = 50  # labelled values, from which the tagger learns where such values end
_COMMON = 4.0  # a Zipf frequency. Titles are made of such words, and people's names seldom are


def _is_freely_typed(spec: SlotSpec) -> bool:
    """A number with a range is best shown by the project's own values."""
    return bool(spec.type) and not (spec.type == "number" and spec.bounds)


class Fillers:
    def __init__(
        self,
        examples: Sequence[Example],
        slots: Mapping[str, SlotSpec],
        catalogs: Mapping[str, tuple[Catalog, Floats]],
        language: LanguageFile,
        seed: int,
    ) -> None:
        self.slots, self.random, self._examples, self._language = slots, Random(seed), examples, language
        self.words, self.zipfs = common_words(language.code)
        polite = language.words
        self._polite = set(written_out([*polite.openings, *polite.closings, *polite.fillers]))
        self._plain = [word for word in self.words[:3000] if word not in self._polite]
        self._rare = [word for word in self.words[len(self.words) // 10 :] if word.isalpha()]
        self._values: dict[str, list[str]] = defaultdict(list)
        for example in examples:
            for span in example.slots:
                self._values[span.slot].append(example.text[span.start : span.end])
        self._determiners = written_out(language.words.determiners[:2]) or [""]
        generator = np.random.default_rng(seed)
        self.short = {slot for slot, (catalog, _) in catalogs.items() if len(catalog.names) <= _POOL}
        self.names: dict[str, list[str]] = {}
        for slot, (catalog, weights) in catalogs.items():
            odds = weights.astype(np.float64) ** 4 + 1e-9
            if slot in self.short:
                # In a short list, a name like "Stop" is junk only if its own intents say it otherwise.
                carriers = self._carriers(slot)
                said = np.array([carriers.issuperset(name.lower().split()) for name in catalog.names])
                odds = np.where(said, odds * 1e-3, odds.clip(0.5))
            self.names[slot] = [
                catalog.names[row] for row in generator.choice(len(odds), _POOL, p=odds / odds.sum())
            ]
        common = set(self.words[: int((self.zipfs >= _COMMON).sum())])
        words = {slot: " ".join(names[:200]).lower().split() for slot, names in self.names.items()}
        self._titles = {
            slot for slot, own in words.items() if sum(map(common.__contains__, own)) > 0.4 * len(own)
        }
        unread = {slot for slot, spec in slots.items() if not (spec.closed or spec.type or spec.patterns)}
        self.free = unread - self.names.keys()
        # Where a template draws a slot's words at random, they can be anything.
        drawn = {span.slot for example in examples if not is_literal(example) for span in example.slots}
        self.unbounded = unread & (self.short | (self.free & drawn)) if self.words else set()
        written = Counter(span.slot for example in examples if is_literal(example) for span in example.slots)
        self.loose = {slot for slot in self.unbounded & (self.free | self._titles) if written[slot] < _PLENTY}
        self._acts = [
            phrase
            for sides in language.opposites.values()
            for phrases in sides.values()
            for phrase in phrases
        ]
        prohibitions = map(unanchored, written_out(language.cues.prohibition[:1]))
        self._negations = [form for form in prohibitions if VALUE not in form][:3]

    def _carriers(self, slot: str) -> set[str]:
        intents = {e.intent for e in self._examples if any(span.slot == slot for span in e.slots)}
        words = set(self._polite)
        for example in (example for example in self._examples if example.intent in intents):
            for piece in outside_spans(example.text, ((span.start, span.end) for span in example.slots)):
                words.update(piece.lower().split())
        return words

    def known(self, slot: str) -> str:
        """Return a value that can be told by itself, wherever it stands, if the slot has such."""
        spec = self.slots[slot]
        if _is_freely_typed(spec):
            return sample_phrase(str(spec.type), self._language, self.random)
        return self.random.choice(self.names.get(slot) or self._values[slot])

    def any(self, slot: str) -> str:
        random, spec = self.random, self.slots[slot]
        draw = random.random()
        takes_any_name = not spec.closed and not spec.type
        if _is_freely_typed(spec) and draw < 0.7:
            return self.known(slot)
        if slot in self.names and draw < 0.1 and self.words and takes_any_name:
            return self._longer_name(slot, before=draw < 0.03)
        if slot in self.names and draw < 0.52:
            return random.choice(self.names[slot])
        if slot in self.short and draw > 0.65 and self._rare and takes_any_name:
            return self.unlisted(slot)
        values = self._values[slot]
        # A slot whose values seldom repeat, or that must notice a wrong one, will meet words it never saw.
        other = random.choice(values)
        is_open = spec.closed or slot in self.names or values[:200].count(other) == 1
        is_wordy = not (spec.type or spec.patterns or other[0].isdigit())
        if draw > 0.8 - 0.25 * spec.closed and is_open and is_wordy and self._rare:
            words = other.split()
            kept = random.randrange(2 * len(words)) if len(words) > 1 else -1
            return " ".join(word if at == kept else self.unknown_word() for at, word in enumerate(words))
        return other

    def unknown_word(self) -> str:
        """Return a word for a name that no catalog has: mostly rare, but titles have common words too."""
        common = self.random.random() >= 0.7 and self._plain[200:3000]
        return self.random.choice(common or self._rare or self.words or ["x"])

    def unlisted(self, slot: str) -> str:
        """Return a name that a short list lacks, as it does most of those that people ask for."""
        random = self.random
        if slot in self.free:
            return self._free_text()
        if random.random() < 0.5:
            return self._longer_name(slot, before=random.random() < 0.3)
        if slot in self._titles and random.random() < 0.4:
            return f"{self.unknown_word()} {self._ending()}"
        length = random.choice((1, 2, 2, 2, 3, 3, 4))
        common = random.choice((0.0, 0.3, 0.7)) if length > 1 else 0.0
        return " ".join(
            random.choice(self._plain[:200]) if random.random() < common else self.unknown_word()
            for _ in range(length)
        )

    def _free_text(self) -> str:
        """Return a run of everyday words, such as a note or a message has."""
        random = self.random
        said = [
            random.choice(self._plain[: random.choice((40, 40, 400, 3000))])
            for _ in range(random.randrange(6))
        ]
        if said and random.random() < 0.25:
            said[0] = unanchored(any_form(self._acts, random)).replace(VALUE, self._common_word())
        return " ".join([*filter(None, said), self.unknown_word()])

    def _longer_name(self, slot: str, *, before: bool) -> str:
        """Return an unlisted name that holds a listed one, as New York does York."""
        random, name = self.random, self.random.choice(self.names[slot])
        if before and slot in self._titles and self._negations and random.random() < 0.5:
            return f"{random.choice(self._negations)} {name}"  # a title, and no negation
        if before:
            return f"{random.choice(self._plain[50:1000] or self.words)} {name}"
        if slot not in self._titles:
            return f"{name} {self.unknown_word()}"
        more = random.choice([self._ending(), self._ending(), self._common_word(), self.unknown_word()])
        return f"{name} {more}"

    def _ending(self) -> str:
        """Return what a title may end in: "on Me", "in the Dark"."""
        random, link = self.random, self.random.choice(self._plain[1:20])
        if random.random() < 0.5:
            return f"{link} {random.choice(self._plain[10:60])}"
        determiner = random.choice(self._determiners)
        return f"{link} {determiner} {random.choice([self._common_word(), self.unknown_word()])}"

    def _common_word(self) -> str:
        return self.random.choice(self._plain[100:1500] or self.words)
