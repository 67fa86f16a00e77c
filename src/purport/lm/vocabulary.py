"""A model's words, and sentences as a stream of their ids."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, count
from unicodedata import is_normalized, normalize

import numpy as np

from ..data.tokens import NEWLINE, copy_token, eights_of, read_token, slot_of, spellings, table_of
from ..numeric.arrays import Bools, Bytes, Ints, Longs, frozen
from ..numeric.kernels import kernel, leaf
from .normalizer import Normalizer, characters_apart

# END is "</s>" where it is predicted and "<s>" where it is context, so sentences lie end to end.
END, UNKNOWN = 0, 1
SPECIAL = ("</s>", "<unk>")
MARKERS = {"<s>": None, "<S>": None, "</s>": END, "</S>": END, "<unk>": UNKNOWN, "<UNK>": UNKNOWN}
_REMEMBERED, _SHORT = 1 << 15, 20  # tokens whose ids are kept, and how long one may be


class Vocabulary:
    def __init__(self, words: Sequence[str], normalizer: Normalizer) -> None:
        self.words = tuple(words)
        self.normalizer = normalizer
        ordinary = self.words[len(SPECIAL) :]
        self.index = dict(zip(ordinary, count(len(SPECIAL))))
        if not is_normalized("NFC", " ".join(ordinary)):  # an ARPA file's accents may be decomposed
            self.index = {normalize("NFC", word): self.index[word] for word in ordinary} | self.index
        self._slots, self._keys = table_of(ordinary)
        self._plain = np.array([normalizer.leaves(chr(byte)) for byte in range(256)])
        self._remembered_ids = lru_cache(_REMEMBERED)(self._ids_of)

    def ids(self, words: Iterable[str]) -> list[int]:
        """Look words up as they are."""
        found = (self.index.get(word) or MARKERS.get(word, UNKNOWN) for word in words)
        return [word for word in found if word is not None]

    def spell(self, text: str) -> list[str]:
        """Return the text's words, known or not, as the model writes them."""
        return [
            word
            for token in self._spaced(text).split()
            for word in ([token] if token in self.index else self.normalizer.words(token))
            if MARKERS.get(word, UNKNOWN) == UNKNOWN
        ]

    def encode(self, sentences: Sequence[str]) -> Ints:
        """Return the stream of ids that opens with END, and in which each string is exactly one sentence."""
        eights = eights_of(self._spaced("\n".join(["", *sentences, ""])))
        ids, others, ends = _look_up(eights, self._slots, self._keys, self._plain, len(self.words))
        if ends > len(sentences) + 1:
            return self.encode([sentence.replace("\n", " ") for sentence in sentences])
        if len(others):
            runs = [
                self._remembered_ids(token) if len(token) <= _SHORT else self._ids_of(token)
                for token in spellings(others)
            ]
            ids = expand(ids, len(self.words), *flatten(runs))
        return frozen(ids)

    def _spaced(self, text: str) -> str:
        return characters_apart(text) if self.normalizer.characters else text

    def _ids_of(self, token: str) -> list[int]:
        return self.ids(self.spell(token))


def flatten(runs: list[list[int]]) -> tuple[Longs, Ints]:
    """Return where each run starts, and the runs end to end."""
    starts = np.fromiter(accumulate(map(len, runs), initial=0), np.int64)
    return starts, np.fromiter(chain.from_iterable(runs), np.int32)


@kernel
def expand(tokens: Ints, first: int, starts: Longs, ids: Ints) -> Ints:
    """Replace each token from `first` up by its run of `ids`, which may be empty."""
    size = 0
    for token in tokens:
        size += 1 if token < first else starts[token - first + 1] - starts[token - first]
    expanded = np.empty(size, np.int32)
    size = 0
    for token in tokens:
        if token < first:
            expanded[size] = token
            size += 1
        else:
            for place in range(starts[token - first], starts[token - first + 1]):
                expanded[size] = ids[place]
                size += 1
    return expanded


@kernel
def _look_up(eights: Longs, slots: Ints, keys: Longs, plain: Bools, other: int) -> tuple[Ints, Bytes, int]:
    """Return the text's ids, the tokens that need normalizing first, and the number of newlines.

    Those tokens stand among the ids as numbers from `other` on.
    """
    ids, others = np.empty(len(eights), np.int32), np.empty(len(eights), np.uint8)
    count = size = ends = at = 0
    while at < len(eights):
        head, tail, length = read_token(eights, at)
        if length:
            ids[count] = slots[slot_of(slots, keys, head, tail)] or UNKNOWN
            if ids[count] == UNKNOWN and not _is_plain(eights, at, length, plain):
                ids[count], other = other, other + 1
                size = copy_token(eights, at, length, others, size)
            count += 1
        if eights[at + length] & 255 == NEWLINE:
            ids[count] = END
            count, ends = count + 1, ends + 1
        at += length + 1
    return ids[:count], others[:size], ends


@leaf
def _is_plain(eights: Longs, at: int, length: int, plain: Bools) -> bool:
    end = at + length
    while at < end and plain[eights[at] & 255]:
        at += 1
    return at == end
