"""A model's words, and text as a stream of their ids."""

import logging
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints, Longs, frozen, offsets_of
from ..data.corpus import read_corpus
from ..errors import DataError
from ..kernels import kernel
from .normalizer import Normalizer, is_raw, normalizer_of, raw_normalizer, verbatim
from .tokens import BLANK_LINE, LINE_END, expand, renumber, split, table_of

log = logging.getLogger(__name__)

# END is "</s>" where it is predicted and "<s>" where it is context, so sentences lie end to end.
END, UNKNOWN = 0, 1
SPECIAL = ("</s>", "<unk>")
MARKERS = {"<s>": None, "<S>": None, "</s>": END, "</S>": END, "<unk>": UNKNOWN, "<UNK>": UNKNOWN}
MAX_TOKENS = 1_000_000_000
_DOCUMENT_END = -1


class Text(NamedTuple):
    """Documents of word ids. The stream opens with END, and END closes every sentence."""

    ids: Ints
    starts: Longs  # where each document starts in `ids`, and then their length

    @property
    def documents(self) -> int:
        return len(self.starts) - 1

    def document(self, number: int) -> Ints:
        return self.ids[self.starts[number] : self.starts[number + 1]]

    def select(self, numbers: Iterable[int]) -> "Text":
        parts = [self.document(number) for number in numbers]
        return frozen(Text(np.concatenate([self.ids[:1], *parts]), offsets_of([*map(len, parts)]) + 1))

    def cut(self, length: int) -> "Text":
        """Return the text with long documents cut, between sentences, into passages of about `length`."""
        breaks = np.flatnonzero(self.ids == END) + 1
        wanted = [
            np.linspace(start, end, (end - start) // length + 1)[1:-1]
            for start, end in zip(self.starts[:-1].tolist(), self.starts[1:].tolist(), strict=True)
            if end - start >= 2 * length
        ]
        cuts = breaks[np.searchsorted(breaks, np.concatenate([[], *wanted]).astype(np.int64))]
        return frozen(Text(self.ids, np.union1d(self.starts, cuts)))


class Vocabulary:
    def __init__(self, words: Sequence[str], normalizer: Normalizer) -> None:
        self.words = tuple(words)
        self.normalizer = normalizer
        self._index = dict(zip(self.words[2:], count(2)))
        self._table = table_of(self.words[2:])

    def ids(self, words: Iterable[str]) -> list[int]:
        """Look words up as they are."""
        found = (self._index.get(word) or MARKERS.get(word, UNKNOWN) for word in words)
        return [word for word in found if word is not None]

    def spell(self, text: str) -> list[str]:
        """Return the text's words, known or not, as the model writes them."""
        return [
            word
            for token in text.split()
            for word in ([token] if token in self._index else self.normalizer.words(token))
            if MARKERS.get(word, UNKNOWN) == UNKNOWN
        ]

    def encode(self, sentences: Sequence[str]) -> Ints:
        """Return the stream of ids in which each string is exactly one sentence."""
        tokens, others = split("\n".join(["", *sentences, ""]), self._table)
        lower = self.normalizer.case == "lower"
        runs = [
            # The usual case comes first: a word with nothing to take apart.
            [self._index.get(token.lower(), UNKNOWN)]
            if lower and token.isascii() and token.isalpha()
            else self.ids(self.spell(token))
            for token in others[2:]
        ]
        ids = expand(tokens, *_flatten([[END], [END], *runs]))
        if len(ids) - np.count_nonzero(ids) > len(sentences) + 1:
            return self.encode([sentence.replace("\n", " ") for sentence in sentences])
        return frozen(ids)

    def read(self, paths: Sequence[Path]) -> Text:
        """Read a corpus in these words."""
        return self._text(_Tokens.read(paths), raw=True)

    def _text(self, corpus: "_Tokens", raw: bool) -> Text:
        def ids_of(token: str) -> list[int]:
            if token in self._index:
                return [self._index[token]]
            if not raw:
                return self.ids(verbatim(token))
            return self.ids(self.normalizer.words(token)) + [END] * self.normalizer.ends_sentence(token)

        runs = [[END], [END, _DOCUMENT_END], *map(ids_of, corpus.distinct[2:])]
        stops = (
            run[-1:] == [END] and token not in MARKERS
            for token, run in zip(corpus.distinct, runs, strict=True)
        )
        if raw and corpus.is_wrapped(np.fromiter(stops, bool)):
            log.info("Lines break in the middle of sentences, so sentences end only at full stops.")
            runs[0] = []
        starts, ids = _flatten(runs)
        stream = np.zeros(corpus.counts @ np.diff(starts) + 1, np.int32)
        size = 1
        while corpus.blocks:  # emptied on the way, so that the text is held once
            block = expand(corpus.blocks.pop(0), starts, ids)
            stream[size : size + len(block)] = block
            size += len(block)
        ends = np.ones(corpus.counts[1] + 1, np.int64)
        size, documents = _close_up(stream, ends)
        if not documents:
            raise DataError(
                f"{corpus.origin}:1: the corpus has no words. Give text with a sentence per line."
            )
        return frozen(Text(stream[:size], ends[: documents + 1]))


def _flatten(runs: list[list[int]]) -> tuple[Longs, Ints]:
    starts = np.fromiter(accumulate(map(len, runs), initial=0), np.int64)
    return starts, np.fromiter(chain.from_iterable(runs), np.int32)


def learn_vocabulary(paths: Sequence[Path], size: int, keep_tokens: bool) -> tuple[Vocabulary, Text]:
    """Read a corpus, and return its `size` commonest words and its text in them."""
    corpus = _Tokens.read(paths)
    tokens = dict(zip(corpus.distinct[2:], corpus.counts[2:].tolist(), strict=True))
    raw = not keep_tokens and is_raw(tokens)
    if raw:
        log.info("This is written text, so it is lower-cased and loses its punctuation.")
    normalizer = raw_normalizer(tokens) if raw else None
    counts: dict[str, int] = {}
    for token, times in tokens.items():
        for word in normalizer.words(token) if normalizer else verbatim(token):
            counts[word] = counts.get(word, 0) + times
    words = sorted(sorted(counts.keys() - MARKERS.keys()), key=counts.__getitem__, reverse=True)[:size]
    vocabulary = Vocabulary([*SPECIAL, *words], normalizer or normalizer_of(words))
    return vocabulary, vocabulary._text(corpus, raw)


class _Tokens(NamedTuple):
    """A corpus as it is written."""

    origin: str
    distinct: list[str]
    counts: Longs
    blocks: list[Ints]

    @staticmethod
    def read(paths: Sequence[Path]) -> "_Tokens":
        index = {LINE_END: 0, BLANK_LINE: 1}
        blocks: list[Ints] = []
        counts = np.zeros(0, np.int64)
        origin, total = ", ".join(map(str, paths)), 0
        for text in read_corpus(paths):
            tokens, distinct = split(text)
            numbers = np.array([index.setdefault(token, len(index)) for token in distinct], np.int32)
            times = np.zeros(len(numbers), np.int64)
            blocks.append(renumber(tokens, numbers, times))
            if len(counts) < len(index):
                counts = np.pad(counts, (0, len(index)))
            counts[numbers] += times
            total += len(tokens)
            if total > MAX_TOKENS:
                raise DataError(f"{origin}: this is past the limit of {MAX_TOKENS:,} words. Use a sample.")
            if len(blocks) % 100 == 0:
                log.info(f"Read {total:,} words.")
        return _Tokens(origin, list(index), counts[: len(index)], blocks)

    def is_wrapped(self, stops: Bools) -> bool:
        """Say whether lines are filled to a width, given which tokens end a sentence."""
        sentences, lines = self.counts[2:] @ stops[2:], self.counts[0]
        if sentences < lines / 10:
            return False
        closing = sum(stops[block[np.flatnonzero(block == 0) - 1]].sum() for block in self.blocks)
        # Only a paragraph's last line is likely to end with a sentence.
        return bool(closing < lines * 0.6 and sentences - closing > max(closing / 2, lines / 10))


@kernel
def _close_up(stream: Ints, ends: Longs) -> tuple[int, int]:
    """Drop empty sentences, and move the document marks into `ends`. Return how much of each is filled."""
    size, documents = 1, 0
    for place in range(1, len(stream)):
        word = stream[place]
        if word == _DOCUMENT_END:
            if size > ends[documents]:
                documents += 1
                ends[documents] = size
        elif word != END or stream[size - 1] != END:
            stream[size] = word
            size += 1
    return size, documents
