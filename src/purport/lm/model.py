"""The language model that users hold."""

import logging
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec import Struct

from .. import storage
from ..arrays import Doubles, Floats, Ints, frozen
from ..data.arpa import NEVER, write_arpa
from ..errors import RequestError
from ..semantic import Space
from .exchange import to_arpa
from .history import NO_FADING, History, Piece, fade
from .ngrams import Ngrams, distributions, match
from .normalizer import Normalizer
from .semantics import Semantics
from .vocabulary import END, UNKNOWN, Vocabulary

log = logging.getLogger(__name__)

KIND = "language model"
_BATCH = 500  # sentences: few enough that their buffers are reused, which saves page faults
_HYPOTHESES = 64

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
        words = self.lexicon.spell(text)
        return self.advance(history, [*words, "</s>"]) if words else history

    def next_logprobs(self, history: History) -> Floats:
        """Return the natural-log probability of each item of `vocabulary` as the next word."""
        self._check(history)
        states = fade(self._fading, history.faded, history.recent[-1:])[0]
        piece = Piece.of(self.ngrams, history.recent, len(history.recent) - 1, states)
        if self.semantics:
            return self.semantics.distributions(self.ngrams, piece).ravel()
        return distributions(self.ngrams, piece.nodes).ravel()

    def score_many(self, sentences: Iterable[str]) -> Doubles:
        """Return the natural-log probability of each string, on its own, from <s> through </s>."""
        texts = _listed(sentences)
        scores = np.empty(len(texts))
        for start in range(0, len(texts), _BATCH):
            ids = self.lexicon.encode(texts[start : start + _BATCH])
            ends = np.flatnonzero(ids == END)
            if self.semantics:
                parts = np.split(ids[1:], ends[1:-1])
                logprobs = np.concatenate([self.semantics.score(self.ngrams, part) for part in parts])
            else:
                logprobs = match(self.ngrams, ids, self.order)[0][1:]
            scores[start : start + _BATCH] = np.add.reduceat(logprobs, ends[:-1], dtype=np.float64)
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
        measures = np.zeros((len(texts), 5))
        context = history.recent[-self.order :]
        for start in range(0, len(texts), _HYPOTHESES):
            ids = self.lexicon.encode(texts[start : start + _HYPOTHESES])[1:]
            ends = np.flatnonzero(ids == END) + 1
            starts = np.concatenate([[0], ends[:-1]])
            sentences = [ids[low:high] for low, high in zip(starts.tolist(), ends.tolist(), strict=True)]
            logprobs = [self._continuation(context, sentence) for sentence in sentences]
            rows = measures[start : start + _HYPOTHESES]
            rows[:, 0] = np.add.reduceat(np.concatenate(logprobs), starts, dtype=np.float64)
            rows[:, 2] = np.add.reduceat(self.ngrams.unigrams[ids], starts, dtype=np.float64)
            rows[:, 3] = ends - starts - 1
            rows[:, 4] = np.add.reduceat(ids == UNKNOWN, starts)
            rows[:, 0:3:2] += rows[:, 4:] * self._one_unknown
            if self.semantics:
                part, weights = self.semantics.part, self.semantics.weights
                rows[:, 1] = np.add.reduceat(
                    part.tilt_along(weights, self.ngrams, history, sentences, logprobs), starts
                )
        return measures

    def perplexity(self, corpus: Place) -> Perplexity:
        """Measure a corpus, carrying the history through each document."""
        text = self.lexicon.read([Path(corpus)])
        words = len(text.ids) - 1
        plain = total = 0.0
        for number, document in enumerate(map(text.document, range(text.documents))):
            plain += self._continuation(text.ids[:1], document).sum(dtype=np.float64)
            if self.semantics:
                total += self.semantics.score(self.ngrams, document).sum(dtype=np.float64)
                if text.starts[number] // 50_000 < text.starts[number + 1] // 50_000:
                    log.info(f"Scored {text.starts[number + 1] - 1:,} of {words:,} words.")
        return Perplexity(
            perplexity=float(np.exp(-(total if self.semantics else plain) / words)),
            words=words,
            oov=int(np.count_nonzero(text.ids == UNKNOWN)),
            sentences=int(np.count_nonzero(text.ids == END)) - 1,
            documents=text.documents,
            ngram_perplexity=float(np.exp(-plain / words)),
        )

    def save(self, path: Place) -> None:
        saved = _Saved([*self.vocabulary], self.lexicon.normalizer, self.ngrams, self.space, self.semantics)
        storage.save(Path(path), KIND, saved)

    def export_arpa(self, path: Place) -> None:
        """Write the n-grams. The format has no room for the semantic part."""
        write_arpa(Path(path), to_arpa(self.vocabulary, self.ngrams))

    def _check(self, history: History) -> None:
        if len(history.faded) != len(self._start.faded) or history.recent.max() >= len(self.vocabulary):
            raise RequestError("This history belongs to another model. Begin with this one's start().")

    def _continuation(self, context: Ints, ids: Ints) -> Floats:
        return match(self.ngrams, frozen(np.concatenate([context, ids])), self.order)[0][len(context) :]

    @cached_property
    def _one_unknown(self) -> float:
        """What turns the score of <unk>, which stands for all unknown words, into that of a single one."""
        unigrams = self.ngrams.unigrams
        return float(unigrams[unigrams > NEVER].min(initial=0) - 1 - unigrams[UNKNOWN])


def load(path: Place) -> LanguageModel:
    """Map a saved model into memory."""
    saved = storage.load(Path(path), KIND, _Saved)
    return LanguageModel(
        Vocabulary(saved.words, saved.normalizer), saved.ngrams, saved.space, saved.semantics
    )


def _listed(texts: Iterable[str]) -> Sequence[str]:
    if isinstance(texts, str):
        raise TypeError("Give a list of strings, not one string.")
    return list(texts)
