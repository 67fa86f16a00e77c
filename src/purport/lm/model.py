"""The language model that users hold."""

import logging
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from .. import storage
from ..ctc.alphabet import Labels
from ..data.arpa import NEVER, write_arpa
from ..data.tokens import padded_bytes
from ..errors import RequestError
from ..numeric.arrays import Doubles, Floats
from ..numeric.boxes import box
from ..semantic import Space
from .decoding.decoder import Decoder, Transcript
from .decoding.layout import Settings
from .exchange import to_arpa
from .format_1 import upgraded
from .history import NO_FADING, History, Piece
from .hypotheses import MEASURES, measure
from .ngrams import Ngrams, distributions, log_probability, score_sentences, score_text
from .normalizer import Normalizer
from .semantics import Semantics
from .text import read_documents
from .vocabulary import END, UNKNOWN, Vocabulary

log = logging.getLogger(__name__)

KIND = "language model"
_BATCH = 500  # sentences: few enough that their buffers are reused, which saves page faults
_LETTERS = 50_000  # in a batch of hypotheses, as each word takes some kilobytes
_NO_WORDS = np.zeros(0, np.int32)

Place = str | os.PathLike[str]


class Perplexity(Struct, frozen=True):
    perplexity: float
    words: int  # predictions: every word, known or not, and each sentence's end
    oov: int  # of those, how many were scored as <unk>
    sentences: int
    documents: int
    ngram_perplexity: float  # without the semantic part


class _Saved(Struct, frozen=True):
    words: list[str]
    normalizer: Normalizer
    ngrams: Ngrams
    space: Space | None
    semantics: Semantics | None


class LanguageModel:
    """An n-gram model, and perhaps a semantic part. It is read-only: the caller owns each history."""

    def __init__(
        self,
        lexicon: Vocabulary,
        ngrams: Ngrams,
        space: Space | None = None,
        semantics: Semantics | None = None,
    ) -> None:
        self.lexicon, self.ngrams, self.space, self.semantics = lexicon, ngrams, space, semantics
        self._fading = semantics.part.fading if semantics else NO_FADING
        self._start = self._fading.start()
        self._boxed = None if semantics or lexicon.normalizer.characters else box((ngrams, lexicon.table))

    @property
    def vocabulary(self) -> tuple[str, ...]:
        """The words that can be predicted, "</s>" and "<unk>" among them."""
        return self.lexicon.words

    @property
    def order(self) -> int:
        return self.ngrams.order

    def start(self) -> History:
        """Return the history of a new document, at the start of a sentence."""
        return self._start

    def advance(self, history: History, words: Iterable[str]) -> History:
        """Return the history after these words, taken as they are. "</s>" ends a sentence."""
        self._check(history)
        ids = self.lexicon.ids(words.split() if isinstance(words, str) else words)
        return self._fading.advance(history, np.array(ids, np.int32))

    def advance_text(self, history: History, text: str) -> History:
        """Return the history after raw text and the end of its sentence. Silence changes nothing."""
        self._check(history)
        ids = self.lexicon.encode([text])[1:]
        return self._fading.advance(history, ids) if len(ids) > 1 else history

    def next_logprobs(self, history: History) -> Floats:
        """Return the natural-log probability of each item of `vocabulary` as the next word."""
        self._check(history)
        piece = Piece.running(self._fading, self.ngrams, history, _NO_WORDS)
        if self.semantics:
            return self.semantics.distributions(self.ngrams, piece).ravel()
        return distributions(self.ngrams, piece.nodes).ravel()

    def score(self, sentence: str) -> float:
        """Return the natural-log probability of a string, from <s> through </s>."""
        if self._boxed and (logprob := score_text(self._boxed, padded_bytes(sentence))) != inf:
            return logprob
        return float(self.score_many([sentence])[0])

    def score_many(self, sentences: Iterable[str]) -> Doubles:
        """Return the natural-log probability of each string, on its own, from <s> through </s>."""
        texts = _listed(sentences)
        if len(texts) > _BATCH:
            starts = range(0, len(texts), _BATCH)
            return np.concatenate([self.score_many(texts[start : start + _BATCH]) for start in starts])
        ids, scores = self.lexicon.encode(texts), np.zeros(len(texts))
        if self.semantics is None:
            score_sentences(self.ngrams, ids, scores)
        else:
            self.semantics.score_sentences(self.ngrams, ids, scores)
        return scores

    def score_hypotheses(self, texts: Iterable[str], history: History) -> Doubles:
        """Return a natural-log score for each raw text as the rest of the history's sentence.

        This is for ranking. It is only nearly normalized, and an unknown word scores as one rare word.
        """
        scores: Doubles = self.measure_hypotheses(texts, history)[:, :2].sum(axis=1)
        return scores

    def measure_hypotheses(self, texts: Iterable[str], history: History) -> Doubles:
        """Return a row for each text: its n-gram, semantic and unigram scores, words, and unknown words."""
        self._check(history)
        texts = _listed(texts)
        measures = np.empty((len(texts), len(MEASURES)))
        order, size = [*range(len(texts))], _BATCH
        if self.semantics:
            order.sort(key=texts.__getitem__)  # so that neighbours begin alike
            size = min(size, _LETTERS // max([1, *map(len, texts)]) + 1)
        for start in range(0, len(texts), size):
            rows = order[start : start + size]
            ids = self.lexicon.encode([texts[row] for row in rows])
            measures[rows] = measure(self.ngrams, self.semantics, history, ids, len(rows))
        ngram, _, unigram, _, unknown = measures.T
        ngram += unknown * self._one_unknown
        unigram += unknown * self._one_unknown
        return measures

    def decode(
        self,
        logprobs: Any,
        labels: Labels,
        history: History | None = None,
        *,
        count: int = 10,
        settings: Settings | None = None,
    ) -> list[Transcript]:
        """Return up to `count` sentences that a CTC recognizer's frames may spell, best first."""
        self._check(history := history or self._start)
        return self._decoder.decode(logprobs, labels, history, count, settings or Settings())

    def perplexity(self, corpus: Place) -> Perplexity:
        """Measure a corpus, carrying the history through each document."""
        text = read_documents([Path(corpus)], self.lexicon)
        words = len(text.ids) - 1
        plain = total = log_probability(self.ngrams, text.ids)
        if self.semantics:
            total = 0.0
            for number, document in enumerate(map(text.document, range(text.documents))):
                total += self.semantics.score(self.ngrams, document).sum(dtype=np.float64)
                if text.starts[number] // 50_000 < text.starts[number + 1] // 50_000:
                    log.info(f"Scored {text.starts[number + 1] - 1:,} of {words:,} words.")
        return Perplexity(
            perplexity=float(np.exp(-total / words)),
            words=words,
            oov=int(np.count_nonzero(text.ids == UNKNOWN)),
            sentences=int(np.count_nonzero(text.ids == END)) - 1,
            documents=text.documents,
            ngram_perplexity=float(np.exp(-plain / words)),
        )

    def save(self, path: Place) -> None:
        saved = _Saved([*self.vocabulary], self.lexicon.normalizer, self.ngrams, self.space, self.semantics)
        storage.save(Path(path), KIND, saved, format=2)

    def export_arpa(self, path: Place) -> None:
        """Write the n-grams. The format has no room for the semantic part."""
        write_arpa(Path(path), to_arpa(self.vocabulary, self.ngrams))

    def _check(self, history: History) -> None:
        if len(history.faded) != len(self._start.faded) or history.recent.max() >= len(self.vocabulary):
            raise RequestError("This history belongs to another model. Begin with this one's start().")

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self.lexicon, self.ngrams, self.semantics)

    @cached_property
    def _one_unknown(self) -> float:
        """What turns the score of <unk>, which stands for all unknown words, into that of a single one."""
        unigrams = self.ngrams.unigrams
        return float(unigrams[unigrams > NEVER].min(initial=0) - 1 - unigrams[UNKNOWN])


def load(path: Place) -> LanguageModel:
    """Open a saved model."""
    saved = storage.load(Path(path), KIND, _Saved, _Saved)  # format 2 only adds to the record
    lexicon = Vocabulary(saved.words, saved.normalizer)
    return LanguageModel(lexicon, saved.ngrams, saved.space, upgraded(saved.semantics))


def _listed(texts: Iterable[str]) -> Sequence[str]:
    if isinstance(texts, str):
        raise TypeError("Give a list of strings, not one string.")
    return list(texts)
