"""A project's wordings as a back-off trigram model, in which a class stands for each slot.

Witten-Bell smoothing leads down to the language's word frequencies, which are the way out to other words.
The model's own `class_ngram` cannot serve here: it holds hashes of tokens, while a search and an ARPA file
need the words themselves, spelled as a recognizer does.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import log10

import numpy as np

from ...data.arpa import NEVER, Arpa, Section
from ...data.records import Example, outside_spans
from ...languages import base_code
from ...languages.phrases import written_out
from ...lm.normalizer import Normalizer
from ...text.language import common_words
from ...text.numbers import usual_reading
from ..model import Model

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
ORDER = 3
_LEAST_NEW = 0.1  # the probability of a word that never came in some context, however often that did
LEAST_COMMON = 1e-7
_ENDS, _UNKNOWN = 0.1, 0.02  # in the language at large
_DIGITS, _NO_TAGS = re.compile("[0-9]{1,9}"), str.maketrans("<>[]", "    ")
_NORMALIZER = Normalizer(characters=True)

Ngram = tuple[str, ...]


def words_in(text: str, language: str) -> list[str]:
    """Return a text's words as a recognizer writes them, with numbers spelled."""

    def spelled(digits: re.Match[str]) -> str:
        return f" {usual_reading(int(digits[0]), base_code(language)) or digits[0]} "

    tokens = _DIGITS.sub(spelled, text).translate(_NO_TAGS).split()
    return [word for token in tokens for word in _NORMALIZER.words(token)]


def class_of(slot: str) -> str:
    return f"<{slot} class>"


def background_of(language: str) -> dict[str, float]:
    """Return the probability of each common word in any talk, with END and UNKNOWN."""
    shares: dict[str, float] = defaultdict(float)
    listed, zipfs = common_words(language)
    for text, share in zip(listed, (10**zipfs).tolist(), strict=True):
        for word in () if _DIGITS.search(text) else words_in(text, language):
            shares[word] += share
    unit = (1 - _ENDS - _UNKNOWN) / max(sum(shares.values()), 1)
    words = {word: share * unit for word, share in shares.items()}
    return {END: _ENDS, UNKNOWN: _UNKNOWN if words else 1 - _ENDS} | words


def class_sentences(model: Model) -> Iterator[Ngram]:
    """Yield each example with classes for its slots, and again with the values that no catalog could have."""
    listed = {slot.key for number, slot in enumerate(model.slots) if number in model.index.shelves}
    for example in model.examples():
        yield sentence_of(example, {span.slot for span in example.slots}, model.language)
        if any(span.slot not in listed for span in example.slots):
            yield sentence_of(example, listed, model.language)


def likely_words(model: Model) -> list[str]:
    """Return words that any request may have, whatever the examples: small ones, and perhaps numbers."""
    file = model.language_file
    phrases = [*written_out([*file.words.closings[:2], *file.words.determiners, *file.words.pronouns])]
    if any(slot.type for slot in model.slots):
        phrases += map(str, range(101))
    return sorted({word for phrase in phrases for word in words_in(phrase, model.language)})


def sentence_of(example: Example, classes: set[str], language: str) -> Ngram:
    spans = sorted((span.start, span.end, span.slot) for span in example.slots if span.slot in classes)
    first, *others = outside_spans(example.text, (span[:2] for span in spans))
    words = words_in(first, language)
    for (_, _, slot), after in zip(spans, others, strict=True):
        words += [class_of(slot), *words_in(after, language)]
    return tuple(words)


def weighted_counts(sentences: Mapping[Ngram, float]) -> dict[Ngram, float]:
    counts: dict[Ngram, float] = defaultdict(float)
    for sentence, times in sentences.items():
        words = (START, *sentence, END)
        for end in range(2, len(words) + 1):
            for start in range(max(end - ORDER, 0), end):
                counts[words[start:end]] += times
    return counts


def estimate(counts: dict[Ngram, float], background: dict[str, float]) -> Arpa:
    """Return the model of these counts, which may be fractions."""
    background = background | {n[0]: LEAST_COMMON for n in counts if len(n) == 1 and n[0] not in background}
    totals: dict[Ngram, float] = defaultdict(float)
    kinds: dict[Ngram, float] = defaultdict(float)
    for ngram, count in counts.items():
        totals[ngram[:-1]] += count
        kinds[ngram[:-1]] += min(count, 1)
    new = {context: max(kind / (kind + totals[context]), _LEAST_NEW) for context, kind in kinds.items()}
    chances: dict[Ngram, float] = {(word,): share * new.get((), 1) for word, share in background.items()}
    for ngram in sorted(counts, key=len):
        context = ngram[:-1]
        lower = chances[ngram[1:]] * new[context] if context else chances[ngram]
        chances[ngram] = lower + (1 - new[context]) * counts[ngram] / totals[context]
    chances[START,] = 10**NEVER
    numbers = {word: number for number, word in enumerate([*background, START])}
    sections = []
    for length in range(1, ORDER + 1):
        if ngrams := [ngram for ngram in chances if len(ngram) == length]:
            ids = np.array([[numbers[word] for word in ngram] for ngram in ngrams], np.int32)
            logprobs = np.array([log10(chances[ngram]) for ngram in ngrams], np.float32)
            sections.append(
                Section(ids, logprobs, np.log10([new.get(n, 1) for n in ngrams], dtype=np.float32))
            )
    return Arpa([*numbers], sections)
