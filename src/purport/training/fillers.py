"""Makes up values for slots: other labelled ones, names from the catalogs, and names that no list has."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from ..data.records import Catalog, Example, SlotSpec, outside_spans
from ..languages import LanguageFile
from ..languages.phrases import VALUE, unanchored, written_out
from ..numeric.arrays import Floats
from ..text.language import common_words
from ..values import sample_phrase

_POOL = 2_000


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
        prohibitions = map(unanchored, written_out(language.cues.prohibition[:1]))
        self._negations = [form for form in prohibitions if VALUE not in form]

    def _carriers(self, slot: str) -> set[str]:
        intents = {e.intent for e in self._examples if any(span.slot == slot for span in e.slots)}
        polite = self._language.words
        words = set(written_out([*polite.openings, *polite.closings, *polite.fillers]))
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
        if slot in self.names and draw < 0.2 and self.words and takes_any_name:
            return self._longer_name(slot, before=draw < 0.03)
        if slot in self.names and draw < 0.52:
            return random.choice(self.names[slot])
        if slot in self.short and draw < 0.58 and self._negations and takes_any_name:
            # A title, and no negation. A long catalog has such titles of its own.
            name = random.choice([random.choice(self.names[slot]), self.unknown_word()])
            return f"{random.choice(self._negations)} {name}"
        if slot in self.short and draw > 0.7 and self._rare and takes_any_name:
            return self._unlisted_title()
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
        common = self.random.random() >= 0.7 and self.words[200:3000]
        return self.random.choice(common or self._rare or self.words or ["x"])

    def _unlisted_title(self) -> str:
        """A short list lacks most of the titles that people ask for, and many are made of common words."""
        random, length = self.random, self.random.choice((1, 2, 2, 2, 3, 3, 4))
        if random.random() < 0.25:
            link = f" {random.choice(self.words[:20])} {random.choice(self._determiners)} "
            return self.unknown_word() + link + self.unknown_word()
        common = random.choice((0.0, 0.3, 0.7)) if length > 1 else 0.0
        return " ".join(
            random.choice(self.words[:200]) if random.random() < common else self.unknown_word()
            for _ in range(length)
        )

    def _longer_name(self, slot: str, *, before: bool) -> str:
        """Return an unlisted name that holds a listed one, as New York does York."""
        random, name = self.random, self.random.choice(self.names[slot])
        if before:
            return f"{random.choice(self.words[50:1000] or self.words)} {name}"
        last = random.choice([self.unknown_word(), random.choice(self.words[:100])])
        return " ".join([name, *random.choices(self.words[:30], k=min(random.randrange(3), 1)), last])
