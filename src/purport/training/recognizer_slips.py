"""Makes up a recognizer's slips in the words around a name: "but on the film" for "put on the film"."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from random import Random

import numpy as np
from msgspec.structs import replace

from ..catalog.ranker import FEATURES, find_alikes
from ..catalog.sound import build_sounds
from ..catalog.sound_match import whole_edges
from ..catalog.sound_rules import phonetics, say
from ..data.records import Example
from ..text.language import common_words, load_language

_MOST = 300
_COMMON = 8_000
_SLIP = 1.0  # in sounds
_WORD = re.compile(r"[^\W\d_]{2,}")


def slips(
    examples: Sequence[Example], open_slots: Collection[str], code: str, seed: int
) -> list[tuple[int, Example]]:
    """Return examples with one word misheard, each with the number of the one it came from.

    Only requests for a name from an open catalog get them: the name shows what was meant, and no device moves.
    """
    numbers = [
        n for n, example in enumerate(examples) if any(span.slot in open_slots for span in example.slots)
    ]
    if not numbers:
        return []
    random, language = Random(seed), load_language(code)
    own = set(_WORD.findall(" ".join(example.text for example in examples).lower()))
    words = [word for word in common_words(code)[0][:_COMMON] if word.isalpha() and word not in own]
    index = build_sounds(words, np.arange(len(words), dtype=np.int32), language)

    @cache
    def mishearings(word: str) -> list[str]:
        said, bounds = say([word], language)
        if len(bounds) != 1:
            return []
        spans, features = find_alikes(
            index, phonetics(), language.frequencies, said, 0, len(said) - 1, whole_edges(1)
        )
        return [words[row] for row in spans[features[:, FEATURES.index("sound")] <= _SLIP, 0]]

    varied = []
    for number in random.choices(numbers, k=min(len(numbers), _MOST)):
        example = examples[number]
        carriers = [
            word
            for word in _WORD.finditer(example.text)
            if all(word.end() <= span.start or span.end <= word.start() for span in example.slots)
        ]
        if len(carriers) > 1 and (heard := mishearings((word := random.choice(carriers))[0].lower())):
            slip = random.choice(heard)
            shift = len(slip) - len(word[0])
            slots = tuple(
                span
                if span.start < word.start()
                else replace(span, start=span.start + shift, end=span.end + shift)
                for span in example.slots
            )
            text = example.text[: word.start()] + slip + example.text[word.end() :]
            varied.append((number, replace(example, text=text, slots=slots, nbest=())))
    return varied
