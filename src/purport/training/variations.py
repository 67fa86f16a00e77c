"""Makes up rows that teach what a few examples cannot: other values, unknown names, and text to refuse."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain
from random import Random

import numpy as np
from msgspec.structs import replace

from ..data.records import Catalog, Example, SlotSpec, Span, outside_spans
from ..languages import base_code
from ..numeric.arrays import Floats
from ..text.language import common_words
from ..text.tokens import folded_words
from ..values import sample_phrase

ROWS_PER_INTENT = 150  # an intent with fewer gets variations of those it has
MOST_PER_EXAMPLE = 12
MOST_IN_ALL = 8_000
CATALOG_ROWS = 1_000  # with fewer examples of catalog slots, each gets up to two variations
_POOL = 2_000
# Words that people put around any request.
_FILLER_WORDS = "go ahead again quickly kindly um uh hi ok cheers d yeah alright actually well let s mind"
_WAKE_WORDS = "alexa siri google jarvis computer assistant"  # which a recognizer may leave in
_LEAD_INS = {"en": ("i'd like you to", "i want you to", "go ahead and")}
_COURTESIES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "en": (
        ("please", "can you", "could you", "could you please", "would you", "hey", "okay", "just"),
        ("please", "please", "thanks", "thank you", "for me", "now", "right now"),
    ),
    "de": (("bitte", "kannst du", "hey"), ("bitte", "danke")),
    "es": (("por favor", "puedes", "oye"), ("por favor", "gracias")),
    "fr": (("peux-tu", "s'il te plaît"), ("s'il te plaît", "s'il vous plaît", "merci")),
    "it": (("per favore", "puoi"), ("per favore", "grazie")),
    "nl": (("kun je",), ("alsjeblieft", "bedankt")),
    "pt": (("por favor", "pode"), ("por favor", "obrigado")),
    "zh": (("请", "帮我"), ("吧", "谢谢")),
}


def courtesy_words(code: str) -> set[str]:
    phrases = [*chain(*_COURTESIES.get(code, ())), _FILLER_WORDS, _WAKE_WORDS]
    return set(chain(*folded_words(phrases)))


class Variations:
    def __init__(
        self,
        examples: Sequence[Example],
        slots: Mapping[str, SlotSpec],
        catalogs: Mapping[str, tuple[Catalog, Floats]],
        language: str,
        seed: int,
    ) -> None:
        self._examples = examples
        self._slots = slots
        self._code = base_code(language)
        self._random = Random(seed)
        self._meanings = Counter(text for text, _ in {(e.text, e.intent) for e in examples if e.context})
        self._words, zipfs = common_words(language)
        self._cumulative = [*accumulate((10**zipfs).tolist())]
        self._rare = [word for word in self._words[len(self._words) // 10 :] if word.isalpha()]
        self._values: dict[str, list[str]] = defaultdict(list)
        for example in examples:
            for span in example.slots:
                self._values[span.slot].append(example.text[span.start : span.end])
        generator = np.random.default_rng(seed)
        self._short = {slot for slot, (catalog, _) in catalogs.items() if len(catalog.names) <= _POOL}
        self._names: dict[str, list[str]] = {}
        for slot, (catalog, weights) in catalogs.items():
            odds = weights.astype(np.float64) ** 4 + 1e-9
            if slot in self._short:
                # In a short list, a name like "Stop" is junk only if its own intents say it otherwise.
                carriers = self._carriers(slot)
                said = np.array([carriers.issuperset(name.lower().split()) for name in catalog.names])
                odds = np.where(said, odds * 1e-3, odds.clip(0.5))
            self._names[slot] = [
                catalog.names[row] for row in generator.choice(len(odds), _POOL, p=odds / odds.sum())
            ]

    def _carriers(self, slot: str) -> set[str]:
        intents = {e.intent for e in self._examples if any(span.slot == slot for span in e.slots)}
        words = courtesy_words(self._code)
        for example in (example for example in self._examples if example.intent in intents):
            for piece in outside_spans(example.text, ((span.start, span.end) for span in example.slots)):
                words.update(piece.lower().split())
        return words

    def of_examples(self) -> list[tuple[int, Example]]:
        """Return varied examples, each with the number of the one it came from."""
        sizes = Counter((example.intent, example.fixed) for example in self._examples)
        wanted = {
            key: min(max(ROWS_PER_INTENT / size - 1, 0), MOST_PER_EXAMPLE) for key, size in sizes.items()
        }
        scale = min(MOST_IN_ALL / max(sum(wanted[key] * size for key, size in sizes.items()), 1), 1)
        listed = [any(span.slot in self._names for span in example.slots) for example in self._examples]
        swaps = min(CATALOG_ROWS / max(sum(listed), 1) - 1, 2)
        open_lists = {slot for slot in self._short if not self._slots[slot].closed}
        titled = [any(span.slot in open_lists for span in example.slots) for example in self._examples]
        thin = min(CATALOG_ROWS / max(sum(titled), 1), 2) if len(self._examples) < MOST_IN_ALL // 2 else 0
        varied = []
        for number, example in enumerate(self._examples):
            copies = wanted[example.intent, example.fixed] * scale
            # Even an intent with many examples should meet a courtesy or an unknown name now and then.
            copies = max(copies if example.slots else copies / 3, min(0.3, 400 / len(self._examples)))
            copies = max(copies, swaps * listed[number], thin * titled[number])
            varied += [(number, self._vary(example)) for _ in range(int(copies + self._random.random()))]
        return varied

    def senseless_alone(self) -> list[Example]:
        """Return the texts, such as "yes", whose intent only their context tells."""
        sizes = Counter(example.text for example in self._examples if self._meanings[example.text] > 1)
        uses = Counter((example.text, example.intent) for example in self._examples if example.text in sizes)
        settled = {text for (text, _), count in uses.items() if count > 0.75 * sizes[text]}
        settled |= {example.text for example in self._examples if not example.context}
        return [Example(text) for text in sizes if text not in settled]

    def babble(self, count: int) -> list[Example]:
        """Return runs of the language's words that mean nothing, to teach that common words prove nothing."""
        if not self._words:
            return [Example("")]
        lengths = (self._random.randint(2, 10) for _ in range(count))
        runs = (
            self._random.choices(self._words, cum_weights=self._cumulative, k=length) for length in lengths
        )
        return [*map(Example, ["", *map(" ".join, runs), *self._bare_courtesies() * 3])]

    def _bare_courtesies(self) -> list[str]:
        """Return "thank you" and the like, which ask for nothing, unless some intent is for small talk."""
        polite = courtesy_words(self._code)
        texts = {
            text
            for example in self._examples
            for text in (example.text, example.intent or "")
            if len(text) < 30
        }
        if any(2 * len(polite.intersection(words)) > len(words) for words in folded_words(texts)):
            return []
        return [*dict.fromkeys(chain(*_COURTESIES.get(self._code, ())))]

    def _vary(self, example: Example) -> Example:
        random = self._random
        openings, closings = _COURTESIES.get(self._code, (("",), ("",)))
        openings += _LEAD_INS.get(self._code, ())
        text = f"{random.choice(openings)} " if random.random() < 0.2 else ""
        spans, done = [], 0
        for span in sorted(example.slots, key=lambda span: span.start):
            text += example.text[done : span.start]
            filler = self._filler(span.slot, example.text[span.start : span.end])
            spans.append(Span(span.slot, len(text), len(text) + len(filler)))
            text, done = text + filler, span.end
        text += example.text[done:] + (f" {random.choice(closings)}" if random.random() < 0.2 else "")
        # A caller may have no context to give, but a "yes" that means several things then means none.
        context = example.context if random.random() < 0.5 or self._meanings[example.text] > 1 else ""
        return replace(example, text=text, slots=tuple(spans), context=context, nbest=())

    def _unknown_word(self) -> str:
        """Return a word for a name that no catalog has: mostly rare, but titles have common words too."""
        return self._random.choice(
            self._rare if self._random.random() < 0.7 else self._words[200:3000] or self._rare
        )

    def _unlisted_title(self) -> str:
        """A short list lacks most of the titles that people ask for, and many are made of common words."""
        random, length = self._random, self._random.choice((1, 2, 2, 2, 3, 3, 4))
        common = random.choice((0.0, 0.3, 0.7)) if length > 1 else 0.0
        return " ".join(
            random.choice(self._words[:200]) if random.random() < common else self._unknown_word()
            for _ in range(length)
        )

    def _longer_name(self, slot: str, *, before: bool) -> str:
        """Return an unlisted name that holds a listed one, as New York does York."""
        random, name = self._random, self._random.choice(self._names[slot])
        if before:
            return f"{random.choice(self._words[50:1000] or self._words)} {name}"
        last = random.choice([self._unknown_word(), random.choice(self._words[:100])])
        return " ".join([name, *random.choices(self._words[:30], k=random.randrange(2)), last])

    def _filler(self, slot: str, own: str) -> str:
        random, spec = self._random, self._slots[slot]
        draw = random.random()
        takes_any_name = not spec.closed and not spec.type
        if spec.type and draw < 0.7 and not spec.bounds:
            return sample_phrase(spec.type, self._code, random) or own
        if slot in self._names and draw < 0.1 and self._words and takes_any_name:
            return self._longer_name(slot, before=draw < 0.03)
        if slot in self._names and draw < 0.5:
            return random.choice(self._names[slot])
        if slot in self._short and draw < 0.58 and self._code == "en" and takes_any_name:
            # A title, and no negation. A long catalog has such titles of its own.
            return f"don't {random.choice([random.choice(self._names[slot]), self._unknown_word()])}"
        if slot in self._short and draw > 0.7 and self._rare and takes_any_name:
            return self._unlisted_title()
        values = self._values[slot]
        # A slot whose values seldom repeat, or that must notice a wrong one, will meet words it never saw.
        other = random.choice(values)
        is_open = spec.closed or slot in self._names or values[:200].count(other) == 1
        is_wordy = not (spec.type or spec.patterns or other[0].isdigit())
        if draw > 0.8 and is_open and is_wordy and self._rare:
            words = other.split()
            kept = random.randrange(2 * len(words)) if len(words) > 1 else -1
            return " ".join(word if at == kept else self._unknown_word() for at, word in enumerate(words))
        return other
