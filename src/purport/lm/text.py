"""A corpus as documents of word ids."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..data.corpus import Corpus, corpus_of, read_corpus
from ..errors import DataError
from ..numeric.arrays import Bools, Ints, Longs, frozen, offsets_of
from ..numeric.kernels import kernel
from ..semantic import Sparse, count_words
from .normalizer import characters_apart, is_verbatim, normalizer_of, raw_normalizer, verbatim
from .vocabulary import END, MARKERS, SPECIAL, Vocabulary, expand, flatten

log = logging.getLogger(__name__)

_DOCUMENT_END = -1
_TOKENS = 64  # spaced out at once: few enough to fit in memory, as one may be a whole paragraph


class Text(NamedTuple):
    """Documents of word ids. The stream opens with END, and END closes every sentence."""

    ids: Ints
    starts: Longs  # where each document starts in `ids`, and then their length

    @property
    def documents(self) -> int:
        return len(self.starts) - 1

    def document(self, number: int) -> Ints:
        return self.ids[self.starts[number] : self.starts[number + 1]]

    def counts(self, words: int) -> Sparse:
        """Return the (documents, words) counts."""
        return count_words(self.ids[1:], self.starts - 1, words)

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


def learn_vocabulary(paths: Sequence[Path], size: int, keep_tokens: bool) -> tuple[Vocabulary, Text]:
    """Read a corpus, and return its `size` commonest words and its text in them."""
    corpus = read_corpus(paths)
    counts = _token_counts(corpus)
    normalizer = None if keep_tokens else raw_normalizer(counts)
    if normalizer:
        log.info("This is written text, so it is lower-cased and loses its punctuation.")
        if normalizer.characters:
            counts = _token_counts(corpus := _in_characters(corpus))
        counts = _word_counts(counts, normalizer.words)
    elif not is_verbatim(" ".join(counts)):
        counts = _word_counts(counts, verbatim)
    words = sorted(sorted(counts.keys() - MARKERS.keys()), key=counts.__getitem__, reverse=True)[:size]
    lexicon = Vocabulary([*SPECIAL, *words], normalizer or normalizer_of(words))
    return lexicon, _text_of(corpus, lexicon, raw=normalizer is not None)


def read_documents(paths: Sequence[Path], lexicon: Vocabulary) -> Text:
    """Read a corpus in a model's words."""
    corpus = read_corpus(paths)
    return _text_of(_in_characters(corpus) if lexicon.normalizer.characters else corpus, lexicon, raw=True)


def _token_counts(corpus: Corpus) -> dict[str, int]:
    return dict(zip(corpus.distinct[2:], corpus.counts[2:].tolist(), strict=True))


def _word_counts(tokens: dict[str, int], words_of: Callable[[str], list[str]]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for token, times in tokens.items():
        for word in words_of(token):
            counts[word] = counts.get(word, 0) + times
    return counts


def _in_characters(corpus: Corpus) -> Corpus:
    """Cut tokens of unspaced text, which may be whole paragraphs, into characters and what lies between."""
    pieces = corpus_of(_lines_apart(corpus.distinct), corpus.origin)
    lines = pieces.tokens[1:]
    lengths = np.concatenate([[1, 1], np.diff(np.flatnonzero(lines == 0), prepend=-1) - 1])
    starts, ids = offsets_of(lengths), np.concatenate([np.arange(2, dtype=np.int32), lines[lines > 0]])
    counts = np.bincount(ids, corpus.counts.repeat(lengths), len(pieces.distinct)).astype(np.int64)
    return Corpus(corpus.origin, pieces.distinct, counts, expand(corpus.tokens, 0, starts, ids))


def _lines_apart(distinct: list[str]) -> Iterator[str]:
    """Yield a line for each token, with its characters spaced out."""
    for start in range(2, len(distinct), _TOKENS):
        yield characters_apart("\n".join([*distinct[start : start + _TOKENS], ""]))


def _text_of(corpus: Corpus, lexicon: Vocabulary, raw: bool) -> Text:
    def ids_of(token: str) -> list[int]:
        if token in lexicon.index:
            return [lexicon.index[token]]
        if not raw:
            return lexicon.ids(verbatim(token))
        return lexicon.ids(lexicon.normalizer.words(token)) + [END] * lexicon.normalizer.ends_sentence(token)

    known, unusual, _ = lexicon.look_up(" ".join(corpus.distinct[2:]) + "\n")
    runs = [*map(ids_of, unusual)]
    places = np.flatnonzero(known >= len(lexicon.words)) + 2
    stops = np.zeros(len(corpus.distinct), np.bool_)
    stops[places] = [
        run[-1:] == [END] and token not in MARKERS for token, run in zip(unusual, runs, strict=True)
    ]
    line_end = [END]
    if raw and _is_wrapped(corpus, stops):
        log.info("Lines break in the middle of sentences, so sentences end only at full stops.")
        line_end = []
    lengths = np.ones(len(corpus.distinct), np.int64)
    lengths[:2], lengths[places] = (len(line_end), 2), [*map(len, runs)]
    ids = expand(known[:-1], len(lexicon.words), *flatten(runs))
    ids = np.concatenate([[*line_end, END, _DOCUMENT_END], ids], dtype=np.int32)
    stream = expand(corpus.tokens, 0, offsets_of(lengths), ids)
    ends = np.ones(corpus.counts[1] + 1, np.int64)
    size, documents = _close_up(stream, ends)
    if not documents:
        raise DataError(f"{corpus.origin}:1: the corpus has no words. Give text with a sentence per line.")
    return frozen(Text(stream[:size], ends[: documents + 1]))


def _is_wrapped(corpus: Corpus, stops: Bools) -> bool:
    """Say whether lines are filled to a width, given which tokens end a sentence."""
    sentences, lines = corpus.counts[2:] @ stops[2:], corpus.counts[0]
    if sentences < lines / 10:
        return False
    closing = stops[corpus.tokens[np.flatnonzero(corpus.tokens == 0) - 1]].sum()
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
