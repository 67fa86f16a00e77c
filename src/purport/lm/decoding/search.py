"""Runs one search, and reads its hypotheses off the trail."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...ctc.alphabet import NEVER, Alphabet, plain_spelling
from ...ctc.spellings import Spellings, sort_spellings, terminated
from ...numeric.arrays import Doubles, Floats, Ints, frozen, offsets_of
from ...numeric.kernels import kernel
from ..ngrams import Ngrams
from ..vocabulary import END, SPECIAL, UNKNOWN
from .beam import advance
from .layout import (
    IMPOSSIBLE,
    MOST_HOMOGRAPHS,
    NONE,
    SECTION,
    STATE,
    VOCABULARY,
    Letters,
    Lexicon,
    Settings,
    States,
    Work,
)

_MOST_LABELS = 32  # tried at one frame
_ROOM = 8  # candidates for each place in the beam


class Piece(NamedTuple):
    """A word, or a catalog's name, from frame `start` up to `end`."""

    section: int
    item: int
    start: int
    end: int
    text: str  # as it was spelled, with no gaps


class Path(NamedTuple):
    score: float
    heard: float  # the recognizer's part of it
    pieces: list[Piece]


def lexicon_of(words: Sequence[str], ngrams: Ngrams, weights: Doubles) -> Lexicon:
    """Return a lexicon with no classes. `weights` are the words' probabilities out of context."""
    spelled = [""] * len(SPECIAL) + [*map(plain_spelling, words[len(SPECIAL) :])]
    spellings: Spellings = sort_spellings(terminated(spelled), weights, [len(words)])
    sections = np.array([(NONE, VOCABULARY, 0, len(words), 0)], SECTION)
    return frozen(Lexicon(ngrams, (spellings,) * 4, sections))


@lru_cache(16)
def letters_of(blank: int, opens: bytes, texts: tuple[str, ...], in_names: tuple[str, ...]) -> Letters:
    spelled = [text.encode() for text in (*texts, "", "", *in_names, "", "")]
    starts, size = offsets_of([*map(len, spelled)]), len(texts) + 2
    return frozen(
        Letters(
            blank,
            np.frombuffer(opens + b"\1\1", np.bool_),
            np.frombuffer(b"".join(spelled), np.uint8),
            np.stack([starts[: size + 1], starts[size:]]),
        )
    )


class Search:
    """`recent` are the tokens that come before, the latest last."""

    def __init__(
        self,
        lexicon: Lexicon,
        alphabet: Alphabet,
        settings: Settings,
        frames: Floats,
        *,
        variants: int,
        recent: Sequence[int] = (END,),
        in_names: tuple[str, ...] | None = None,
    ) -> None:
        letters = letters_of(
            alphabet.blank, alphabet.opens.tobytes(), alphabet.texts, in_names or alphabet.texts
        )
        self._model, self._texts, self._variants = (lexicon, letters, settings), alphabet.texts, variants
        self._frames = np.full((len(frames) + 2, frames.shape[1] + 2), NEVER, np.float32)
        self._frames[:-2, :-2] = frames
        self._frames[-2, -2] = self._frames[-1, -1] = 0
        self.work = _workspace(settings.width, len(self._frames), lexicon.ngrams.order - 1, len(recent))
        _begin(self.work, np.array(recent, np.int32), frames.shape[1])
        self._done = 0

    @property
    def beam(self) -> States:
        return self.work.beam[: self.work.sizes[0]]

    def advance(self, count: int | None = None) -> bool:
        """Search this many more frames, or all. Tell whether any are left."""
        frames = self._frames[self._done :][:count]
        advance(frames, self._done, self._model, self._variants, self.work)
        self._done += len(frames)
        return self._done < len(self._frames)

    def paths(self, count: int) -> list[Path]:
        """Return the best finished hypotheses. There may be none if the beam was full of unfinished names."""
        beam, paths = self.beam, []
        scores, heard, places = beam["heard"] + beam["settled"], beam["heard"], beam["place"]
        finished = np.flatnonzero((beam["label"] == self._frames.shape[1] - 1) & (heard > NEVER))
        for at in finished[np.argsort(-scores[finished], kind="stable")[:count]].tolist():
            rows, labels = _trace(self.work.trail, places[at], self._model[1])
            texts = [self._texts[label] for label in labels.tolist()]
            pieces = [
                Piece(section, item, start, end, "".join(texts[first:last]))
                for section, item, start, end, first, last in rows.tolist()
            ]
            paths.append(Path(scores.item(at), heard.item(at), pieces))
        return paths


def _workspace(width: int, frames: int, context: int, recent: int) -> Work:
    room = _ROOM * width
    return Work(
        np.empty(width, STATE),
        np.empty(room, STATE),
        np.empty(2 * MOST_HOMOGRAPHS + 2, STATE),
        np.empty(frames * width + recent, STATE),
        np.zeros(4 << room.bit_length(), np.int32),
        np.empty(room + 1, np.int32),
        np.empty(room + 1),
        np.empty(width, np.int64),
        np.empty(_MOST_LABELS + 1, np.int32),
        np.empty(context, np.int32),
        np.zeros(2, np.int64),
    )


@kernel
def _begin(work: Work, recent: Ints, label: int) -> None:
    for at in range(len(recent)):
        state = work.trail[at]
        state.key = state.context = state.tokens = state.tilted = state.frame = state.depth = 0
        state.blank = state.heard = state.settled = state.ahead = state.guessed = 0.0
        state.spoken, state.label, state.section = IMPOSSIBLE, label, VOCABULARY
        state.place, state.earlier, state.token = at, max(at - 1, 0), recent[at]
        state.parent = state.closed = state.low = state.high = NONE
    work.beam[0] = work.trail[len(recent) - 1]
    work.sizes[0], work.sizes[1] = 1, len(recent)


@kernel
def _trace(trail: States, place: int, letters: Letters) -> tuple[Ints, Ints]:
    """Return a hypothesis's pieces, each ending in the bounds of its labels, and those labels."""
    length, at = 0, place
    while trail[at].parent != NONE:
        length, at = length + 1, trail[at].parent
    rows, labels = np.empty((length, 6), np.int32), np.zeros(length, np.int32)
    row = first = length
    while trail[place].parent != NONE:
        state = trail[place]
        if row < length and letters.starts[0, state.label] < letters.starts[0, state.label + 1]:
            first -= 1
            labels[first], rows[row, 2], rows[row, 4] = state.label, state.frame, first
            rows[row, 3] = max(rows[row, 3], state.frame + 1)
        if state.closed != NONE and trail[state.parent].depth:
            row -= 1
            rows[row, 0], rows[row, 1] = trail[state.parent].section, state.closed
            rows[row, 3], rows[row, 5] = 0, first
        place = state.parent
    return rows[row:], labels


def word_of(piece: Piece, words: Sequence[str]) -> str:
    return piece.text if piece.item == UNKNOWN else words[piece.item]
