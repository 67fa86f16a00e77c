"""Draws sentences from a model's n-grams, whose keys can be matched against a list of words but not read."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np

from ..catalog.index import Index
from ..languages import LanguageFile
from ..numeric.arrays import Floats, Ints
from ..text.hashing import find_all
from ..text.language import common_words
from ..text.tokens import START, STOP, WORD, tokens_of
from ..values import sample_phrase
from .model import SlotModel
from .nbest.class_ngram import END, NO_CONTEXT, ClassNgram, class_key, join, pair_context

_DRAWS = 8_000
_LONGEST = 40  # words


class Recovered(NamedTuple):
    texts: list[str]
    tags: Ints  # by token
    uses: Floats  # about how many examples were worded like each


def recover(
    ngrams: ClassNgram,
    more_words: Sequence[str],
    slots: Sequence[SlotModel],
    index: Index,
    language: LanguageFile,
) -> Recovered:
    def counts(keys: np.ndarray) -> Floats:
        return ngrams.counts[find_all(ngrams.table, keys), 0]  # type: ignore[no-any-return]

    listed = [*more_words, *common_words(language.code)[0], *map(str, range(101))]
    tokens = tokens_of(listed)
    owners = np.repeat(np.arange(len(listed)), np.diff(tokens.first))
    used = counts(join(np.full(len(owners), NO_CONTEXT), tokens.rows[:, WORD])) > 0
    pieces: dict[int, str | int] = {class_key(slot.key): number for number, slot in enumerate(slots)}
    for owner, (start, stop, key) in zip(
        owners[used], tokens.rows[used][:, [START, STOP, WORD]].tolist(), strict=True
    ):
        pieces.setdefault(key, listed[owner][start:stop])
    keys, random = np.array([*pieces, END]), Random(0)

    @cache
    def following(earlier: int, before: int) -> tuple[list[int], list[float]]:
        found = counts(join(pair_context(np.array([earlier]), np.array([before])), keys))
        return keys[found > 0].tolist(), [*accumulate(found[found > 0].tolist())]

    def walk() -> tuple[str | int, ...]:
        path = [END, END]
        while len(path) < _LONGEST and (options := following(*path[-2:]))[0]:
            if (key := random.choices(options[0], cum_weights=options[1])[0]) == END:
                break
            path.append(key)
        return tuple(map(pieces.__getitem__, path[2:]))

    def value(number: int) -> str:
        if shelf := index.shelves.get(number):
            return shelf.entries.names.get(random.randrange(len(shelf.entries)))
        kind = slots[number].type
        return sample_phrase(kind, language, random) if kind else random.choice(listed)

    walks = Counter(walk() for _ in range(_DRAWS))
    said = [[piece if isinstance(piece, str) else value(piece) for piece in path] for path in walks]
    sizes = np.diff(tokens_of(text for sentence in said for text in sentence).first).tolist()
    tags = [
        0 if isinstance(piece, str) else 2 * piece + 1 + (place > 0)
        for piece, size in zip((piece for path in walks for piece in path), sizes, strict=True)
        for place in range(size)
    ]
    sentences = counts(join(np.array([NO_CONTEXT]), END))
    return Recovered(
        [*map(" ".join, said)],
        np.array(tags, np.int32),
        np.array([*walks.values()], np.float32) * sentences / _DRAWS,
    )
