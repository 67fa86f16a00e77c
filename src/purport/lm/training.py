"""Builds a language model from a corpus, from an ARPA file, or from both."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from ..data.arpa import read_arpa
from ..errors import DataError, suggest
from ..semantic import Space, build_space
from .exchange import from_arpa
from .kneser_ney import estimate
from .learning import TOPIC_WIDTH, learn
from .model import LanguageModel, Place
from .ngrams import MAX_VOCABULARY, Ngrams
from .normalizer import normalizer_of
from .semantics import Part, Semantics, tune
from .slides import RANK, Smoothing, build_slides
from .text import Text, learn_vocabulary, read_documents
from .vocabulary import Vocabulary

log = logging.getLogger(__name__)

Semantic = Literal["auto", "off", "cache", Smoothing]

MAX_ORDER = 6
_MOST_WORDS = 40_000_000  # the semantic part is built from a sample of a larger corpus
_FEWEST_WORDS = 2_000  # below this, nothing can be learned or tuned
_PASSAGE, _TOPIC = 2_000, 600  # longer documents are cut to about this, for learning and for the space
_LEAST_GAIN = 0.002  # nats per word


def train(
    corpus: Place | Iterable[Place],
    *,
    order: int = 3,
    vocab: int = 100_000,
    dev: Place | None = None,
    semantic: Semantic = "auto",
    verbatim: bool = False,
) -> LanguageModel:
    """Train on files or folders, keeping the `vocab` commonest words. `verbatim` takes tokens as written."""
    _check_semantic(semantic)
    if not 1 <= order <= MAX_ORDER:
        raise DataError(f"The order is {order}. Choose one from 1 to {MAX_ORDER}.")
    if not 1 <= vocab <= MAX_VOCABULARY:
        raise DataError(f"The vocabulary size is {vocab}. Choose one from 1 to {MAX_VOCABULARY:,}.")
    lexicon, text = learn_vocabulary(_paths(corpus), vocab, verbatim)
    tuning = read_documents([Path(dev)], lexicon) if dev is not None else None
    log.info(
        f"Read {len(text.ids) - 1:,} words in {text.documents:,} document(s); keeping {len(lexicon.words):,}."
    )
    ngrams = estimate(text.ids, len(lexicon.words), order)[0]
    log.info(f"Estimated {ngrams.size:,} n-grams.")
    return LanguageModel(lexicon, ngrams, *_add_semantics(semantic, ngrams, text, tuning))


def import_arpa(
    arpa: Place,
    *,
    corpus: Place | Iterable[Place] = (),
    dev: Place | None = None,
    semantic: Semantic = "auto",
) -> LanguageModel:
    """Load an ARPA model. With a corpus, put a semantic part on top of it."""
    _check_semantic(semantic)
    words, ngrams = from_arpa(read_arpa(Path(arpa)), Path(arpa))
    lexicon = Vocabulary(words, normalizer_of(words))
    log.info(f"Read {len(words):,} words, in n-grams of up to {ngrams.order}.")
    if not corpus:
        if dev is not None or semantic not in ("auto", "off"):
            raise DataError("A semantic part is learned from text. Give a corpus too.")
        return LanguageModel(lexicon, ngrams)
    tuning = read_documents([Path(dev)], lexicon) if dev is not None else None
    text = read_documents(_paths(corpus), lexicon)
    return LanguageModel(lexicon, ngrams, *_add_semantics(semantic, ngrams, text, tuning))


def _add_semantics(
    semantic: Semantic, ngrams: Ngrams, text: Text, tuning: Text | None
) -> tuple[Space | None, Semantics | None]:
    if semantic == "off":
        return None, None
    small = len(text.ids) < _FEWEST_WORDS
    text = _passages(text)
    size, order = len(ngrams.unigrams), min(ngrams.order, MAX_ORDER)
    if tuning is None and not small and text.documents > 1:
        # Runs of documents, as neighbours often share passages. Tuning needs n-grams that never saw them.
        held = np.arange(text.documents) * min(text.documents, 240) // text.documents % 12 == 1
        text, tuning = text.select(np.flatnonzero(~held)), text.select(np.flatnonzero(held))
        ngrams = estimate(text.ids, size, order)[0]

    topics = text.cut(_TOPIC)
    counts = topics.counts(size)
    space = None
    if semantic != "cache":
        log.info(f"Building the semantic space of {topics.documents:,} document(s).")
        # Only a space much smaller than its matrix generalizes from one word to another.
        rank = min(TOPIC_WIDTH if semantic == "auto" else RANK, max(min(counts.shape) // 4, 4))
        space = build_space(counts, rank)
    part: Part | None = None
    if semantic == "auto" or semantic == "cache":
        part = None if small or text.documents < 2 else learn(text, counts, space, order)
    elif space and len(space.s):
        part = build_slides(semantic, space, counts)
    if part is None:
        log.info("The corpus is too small to learn topics or repeats from, so the n-grams stand alone.")
        return space, None
    if tuning is None:
        return space, Semantics(part, part.usual_weights() * np.float32(0.5))
    semantics, gain = tune(part, ngrams, tuning)
    if gain < _LEAST_GAIN:
        log.info("The semantic part does not help on held-out text, so the n-grams stand alone.")
        return space, None
    log.info(f"The semantic part cuts perplexity by about {-np.expm1(-gain):.0%} on held-out text.")
    return space, semantics


def _passages(text: Text) -> Text:
    """Return the text, or a sample of it, in documents that are neither very long nor very few."""
    text = text.cut(_PASSAGE if text.documents >= 10 else int(np.clip(len(text.ids) // 60, 1, _PASSAGE)))
    if len(text.ids) <= _MOST_WORDS:
        return text
    return text.select(
        np.linspace(0, text.documents - 1, text.documents * _MOST_WORDS // len(text.ids) + 1, dtype=int)
    )


def _check_semantic(semantic: str) -> None:
    if semantic not in get_args(Semantic):
        raise DataError(f"There is no semantic model {semantic!r}. {suggest(semantic, get_args(Semantic))}")


def _paths(corpus: Place | Iterable[Place]) -> list[Path]:
    paths = [Path(corpus)] if isinstance(corpus, str | os.PathLike) else [*map(Path, corpus)]
    if not paths:
        raise DataError("There is no corpus. Give a text file or a folder.")
    return paths
