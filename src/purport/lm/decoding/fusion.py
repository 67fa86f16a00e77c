"""Adds the semantic part's scores to a beam while the search runs, so that they decide what is pruned.

New words are scored together every few frames, as the networks are far quicker on many than on one.
"""

import numpy as np

from ...numeric.arrays import Ints, frozen
from ...numeric.kernels import kernel
from ..history import History, Piece
from ..ngrams import Ngrams, match
from ..semantics import Semantics
from ..vocabulary import UNKNOWN
from .layout import NONE, VOCABULARY, Lexicon, States
from .search import Search

_FRAMES = 12
_REPEATS, _SHORT = 0.2, 50  # the share of words that are repeats, and a history's length at half of that
_OWN_WORDS = 8  # a hypothesis has this many before a new word. Further back, it shares the best one's


def expecting(lexicon: Lexicon, history: History) -> Lexicon:
    """Make the search look ahead to the history's own words, which might be pruned before they are scored."""
    spellings, said = lexicon.sources[VOCABULARY], history.recent
    counts = np.bincount(said, minlength=len(spellings.items))[spellings.items]
    masses = spellings.masses.copy()
    masses[1:] += counts.cumsum() * (_REPEATS / (len(said) + _SHORT))
    return lexicon._replace(sources=(frozen(spellings._replace(masses=masses)),) * 4)


def search_with(
    search: Search, ngrams: Ngrams, semantics: Semantics, history: History, weight: float
) -> None:
    shared, unfinished = 0, True  # how many words of the sentence `history` has taken in
    while unfinished:
        unfinished = search.advance(_FRAMES)
        beam = search.beam
        tokens, tilted = beam["tokens"], beam["tilted"]
        if not len(waiting := np.flatnonzero(tilted < tokens)):
            continue
        rows = [tuple(row[: row.index(NONE)]) for row in _tokens(beam, search.work.trail, shared).tolist()]
        skipped = max(min(int(tilted.min()) - _OWN_WORDS - shared, len(rows[0])), 0)
        if skipped:
            history = semantics.part.fading.advance(history, np.array(rows[0][:skipped], np.int32))
            shared += skipped
        sentences = [rows[at][skipped:] for at in waiting]
        tilts = _tilts(ngrams, semantics, history, sentences)
        for at, words, done in zip(waiting, sentences, (tilted[waiting] - shared).tolist(), strict=True):
            beam["settled"][at] += weight * sum(tilts[words[: end + 1]] for end in range(done, len(words)))
        tilted[:] = tokens
        beam["settled"] -= beam["guessed"]
        beam["guessed"] = 0


def _tilts(
    ngrams: Ngrams, semantics: Semantics, history: History, sentences: list[tuple[int, ...]]
) -> dict[tuple[int, ...], float]:
    """Return, for each beginning of a sentence, what the semantic part adds to its last word."""
    beginnings = sorted({words[: end + 1] for words in set(sentences) for end in range(len(words))})
    size = max(ngrams.order, 2)
    before = (*[history.recent[0]] * size, *history.recent[-size:].tolist())[-size:]
    windows = np.array([(before + words)[-size:] for words in beginnings], np.int32)
    logprobs, nodes = match(ngrams, frozen(windows.ravel()))
    depths = np.array([len(words) - 1 for words in beginnings])
    part = semantics.part
    piece = Piece.branching(part.fading, history, windows[:, -2], depths, nodes[:, size - 2 :: size].copy())
    tilts = part.tilt_along(
        semantics.weights, ngrams, piece, windows[:, -1].copy(), logprobs[size - 1 :: size].copy()
    )
    tilts[windows[:, -1] == UNKNOWN] = 0  # that others came before says nothing of this one
    return dict(zip(beginnings, tilts.tolist(), strict=True))


@kernel
def _tokens(beam: States, trail: States, first: int) -> Ints:
    """Return each hypothesis's tokens from its `first` on, followed by NONE."""
    longest = 0
    for state in beam:
        longest = max(longest, state.tokens - first)
    rows = np.full((len(beam), longest + 1), NONE, np.int32)
    for at in range(len(beam)):
        token, earlier = beam[at].token, beam[at].earlier
        for column in range(beam[at].tokens - first - 1, -1, -1):
            rows[at, column] = token
            token, earlier = trail[earlier].token, trail[earlier].earlier
    return rows
