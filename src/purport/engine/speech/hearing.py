"""One utterance's frames, and the questions that are asked of them."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from ...ctc.alphabet import Labels, greedy_text, plain_spelling, read_alphabet, read_frames
from ...ctc.likelihood import likelihoods
from ...ctc.spellings import terminated
from ...lm.decoding.layout import Lexicon
from ...lm.decoding.search import Path, Search, letters_of, word_of
from ...numeric.arrays import Doubles, frozen, offsets_of
from .class_model import PLAIN, SETTINGS, ClassModel

_SOFTENING = 0.6  # a recognizer is far too sure of how it spells what it has never met
_EDGES = [*product(("", " "), repeat=2)]  # a gap may be written before the first word, and after the last


class Hearing:
    def __init__(self, classes: ClassModel, logprobs: Any, labels: Labels) -> None:
        self.frames, self._classes = frozen(read_frames(read_frames(logprobs) * _SOFTENING)), classes
        self._alphabet = alphabet = read_alphabet(labels, self.frames.shape[1], by_character=True)
        self._in_names = classes.labels_in_names(alphabet.texts)
        self._letters = letters_of(alphabet.blank, alphabet.opens.tobytes(), alphabet.texts, self._in_names)
        pairs = zip(alphabet.opens.tolist(), alphabet.texts, strict=True)
        spaced = [(" " * opens + text).encode() for opens, text in pairs]
        self._spaced = np.frombuffer(b"".join(spaced), np.uint8), frozen(offsets_of([*map(len, spaced)]))
        self._words: dict[tuple[int, int], list[tuple[str, ...]]] = {}

    def search(self, lexicon: Lexicon, count: int, span: slice = slice(None)) -> list[Path]:
        frames, settings = self.frames[span], SETTINGS if len(lexicon.sections) > 1 else PLAIN
        search = Search(lexicon, self._alphabet, settings, frames, variants=count, in_names=self._in_names)
        search.advance()
        return search.paths(count)

    def words(self, start: int, end: int) -> list[tuple[str, ...]]:
        """Return what these frames may say, to one who knows nothing of the project."""
        if (start, end) not in self._words:
            paths, known = self.search(self._classes.neutral, 3, slice(start, end)), self._classes.words
            self._words[start, end] = [tuple(word_of(each, known) for each in path.pieces) for path in paths]
        return self._words[start, end] or [()]

    def letters(self, start: int, end: int) -> str:
        return greedy_text(self._alphabet, self.frames[start:end])

    def of_sentences(self, sentences: Iterable[Sequence[str]]) -> Doubles:
        """Return the log probability that all the frames spell each row of words.

        It is the mean of heeding where words break and of not, as a recognizer is less sure of that.
        """
        texts = [" ".join(map(plain_spelling, words)) for words in sentences]
        bare = terminated(text.replace(" ", "") for text in texts)
        spaced = terminated(f"{before}{text}{after}" for text in texts for before, after in _EDGES)
        loosely = likelihoods(self.frames, self._letters.letters, self._letters.starts[0, :-2], bare)
        strictly = likelihoods(self.frames, *self._spaced, spaced).reshape(len(texts), -1).max(axis=1)
        return (loosely + strictly) / 2  # type: ignore[no-any-return]

    def of_names(self, names: Sequence[str], start: int, end: int) -> Doubles:
        """Return the log probability that these frames spell each name as it is said."""
        said, starts = self._classes.said(names), self._letters.starts[1, :-2]
        return likelihoods(self.frames[start:end], self._letters.letters, starts, said)
