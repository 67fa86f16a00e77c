"""A model's words, and sentences as a stream of their ids."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, count
from unicodedata import is_normalized, normalize

import numpy as np

from ..data.tokens import (
    NEWLINE,
    PADDING,
    copy_token,
    item_at,
    number_of,
    padded_bytes,
    read_token,
    spellings,
    table_of,
)
from ..numeric.arrays import Bools, Bytes, Ints, Longs, frozen
from ..numeric.kernels import kernel, leaf
from .normalizer import Normalizer, characters_apart

# END is "</s>" where it is predicted and "<s>" where it is context, so sentences lie end to end.
END, UNKNOWN = 0, 1
SPECIAL = ("</s>", "<unk>")
MARKERS = {"<s>": None, "<S>": None, "</s>": END, "</S>": END, "<unk>": UNKNOWN, "<UNK>": UNKNOWN}
UNUSUAL = -1  # a token that is no word as it stands, but may be once it is normalized
_REMEMBERED, _SHORT = 1 << 15, 20  # tokens whose ids are kept, and how long one may be

WordTable = tuple[Ints, Longs, Bools]  # a `Table` of the words, and the bytes that normalizing leaves alone


class Vocabulary:
    def __init__(self, words: Sequence[str], normalizer: Normalizer) -> None:
        self.words = tuple(words)
        self.normalizer = normalizer
        ordinary = self.words[len(SPECIAL) :]
        self.index = dict(zip(ordinary, count(len(SPECIAL))))
        if not is_normalized("NFC", " ".join(ordinary)):  # an ARPA file's accents may be decomposed
            self.index = {normalize("NFC", word): self.index[word] for word in ordinary} | self.index
        plain = np.array([normalizer.leaves(chr(byte)) for byte in range(256)])
        self.table: WordTable = frozen((*table_of(ordinary), plain))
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
        ids, unusual, lines = self.look_up(self._spaced("\n".join(["", *sentences, ""])))
        if lines > len(sentences) + 1:
            return self.encode([sentence.replace("\n", " ") for sentence in sentences])
        if unusual:
            runs = [
                self._remembered_ids(token) if len(token) <= _SHORT else self._ids_of(token)
                for token in unusual
            ]
            ids = expand(ids, len(self.words), *flatten(runs))
        return frozen(ids)

    def look_up(self, text: str) -> tuple[Ints, list[str], int]:
        """Return the ids of text that ends in a newline, its unusual tokens, and its number of lines.

        Those tokens stand among the ids as numbers from the size of the vocabulary on.
        """
        data = padded_bytes(text)
        ids, spelled = np.empty(len(data), np.int32), np.empty(len(data), np.uint8)
        count, size, lines = _look_up(data, self.table, len(self.words), ids, spelled)
        return ids[:count], spellings(spelled[:size]) if size else [], lines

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
def _look_up(text: bytes, table: WordTable, unusual: int, ids: Ints, spelled: Bytes) -> tuple[int, int, int]:
    """Return how many ids and how many bytes of unusual tokens were written, and the number of lines."""
    count = size = lines = at = 0
    while at + PADDING < len(text):
        head, tail, length = read_token(text, at)
        word = word_of(text, table, head, tail, at, length)
        if word == UNUSUAL:
            word, unusual = unusual, unusual + 1
            size = copy_token(text, at, length, spelled, size)
        ids[count] = word
        count += length > 0
        if item_at(text, at + length) == NEWLINE:
            ids[count] = END
            count, lines = count + 1, lines + 1
        at += length + 1
    return count, size, lines


@leaf
def word_of(text: bytes, table: WordTable, head: int, tail: int, at: int, length: int) -> int:
    """Return the id of the token with this key, place and length, or UNUSUAL."""
    slots, keys, plain = table
    word = number_of(slots, keys, head, tail)
    if word:
        return word
    end = at + length
    while at < end and plain[text[at]]:
        at += 1
    return UNKNOWN if at == end else UNUSUAL
