"""Finds the runs of a request's words that may be a misheard name, and how far each may stretch."""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from ...catalog.sounds.alignment import MAX_WORDS, NEVER
from ...catalog.sounds.rules import say
from ...languages import Sounds
from ...numeric.arrays import Floats
from ...text.hashing import find_all
from ...text.lexicon import gloss
from ...text.marks import ACTS
from ...text.strings import pack
from ...text.tokens import START, STOP, WORD, tokenize
from ..decoding.layout import SPAN_ENTRIES, SPAN_SLOT, Core
from ..frames import Frame, tagged_share

SURE = 0.7  # an exact match that the tagger is less sure of gets a second look
SAME_SOUND, NO_WORD_SLIP = 0.21, 0.46  # the most that each may cost, in sounds
UNTAGGED, JOINED = 0.4, 0.3  # priors of a name where the first pass saw none, or several
_REACH = 3  # words that a name may have on each side of those first taken for it
_MOST_LETTERS = 200
# What it costs a name, in sounds per letter, to disagree with the first pass about a word.
_DROPPING, _DROPPING_STRANGE, _TAKING, _LEAVING_STRANGE = 0.2, 0.4, 0.08, 0.1


class Word(NamedTuple):
    first_token: int
    end_token: int
    start: int
    end: int
    said: bytes
    key: int
    strange: bool  # neither the examples have it outside a slot, nor the language's phrases
    other_act: bool  # only the language's actions have it


class Region(NamedTuple):
    """Words that may be a name."""

    first: int
    end: int
    slot: int  # as the first pass tagged them, or -1
    probability: float  # of that tagging
    prior: float  # of their being one name


class Window(NamedTuple):
    """A region and the words around it, as `find_alikes` takes them."""

    first: int  # word
    said: bytes
    start: int  # of the letters to search by
    end: int
    edges: Floats


def words_of(text: str, core: Core, sounds: Sounds | None) -> list[Word]:
    tokens = tokenize(pack([text]), core.language.characters)
    said, bounds = say([text], core.language, sounds)
    marks = gloss(tokens, core.lexicon, core.language.frequencies).marks
    rows, marked = tokens.rows.tolist(), marks.tolist()
    known = find_all(core.habits.table, tokens.rows[:, WORD].copy()).tolist()
    return [
        Word(
            first,
            end,
            rows[first][START],
            rows[end - 1][STOP],
            letters,
            rows[first][WORD],
            known[first] < 0 and not marked[first],
            known[first] < 0 and marked[first] != 0 and not marked[first] & ~ACTS,
        )
        for (first, end), letters in zip(bounds.tolist(), said.tobytes().split(b" "), strict=False)
    ]


def has_nonword(words: list[Word], core: Core) -> bool:
    """Tell whether the language's list lacks one of the words. Without a list, none counts as lacking."""
    frequencies, keys = core.language.frequencies, np.array([word.key for word in words])
    return bool(frequencies[:1024].any() and find_all(frequencies, keys).min() < 0)


def find_regions(words: list[Word], frame: Frame, named: list[bool]) -> tuple[list[Region], list[bool]]:
    """Return the runs of words to look up, and for each word whether it is settled.

    `named` marks the slots that hold names.
    """
    loose, tagged = [word.strange for word in words], {}
    for span, slot in zip(frame.spans, frame.slots, strict=True):
        if inside := [at for at, word in enumerate(words) if slot.start < word.end and word.start < slot.end]:
            loose[inside[0] : inside[-1] + 1] = [False] * len(inside)
            region = Region(inside[0], inside[-1] + 1, span[SPAN_SLOT], tagged_share(slot), 1)
            tagged[region] = span[SPAN_ENTRIES] or slot.match

    regions, settled = [], [False] * len(words)
    for region, listed in tagged.items():
        cut_short = region.probability < SURE or any(loose[max(region.first - 2, 0) : region.end + 2])
        if named[region.slot] and (cut_short or not listed):
            regions.append(region)
        elif region.probability >= SURE:
            settled[region.first : region.end] = [True] * (region.end - region.first)
    untagged = [
        run
        for run in _loose_runs(loose)
        if not any(region.first - 2 < run.end and run.first < region.end + 2 for region in regions)
    ]
    return regions + _joined(sorted([*tagged, *untagged]), regions) + untagged, settled


def _loose_runs(loose: list[bool]) -> Iterator[Region]:
    for is_loose, run in groupby(range(len(loose)), loose.__getitem__):
        if is_loose and (places := [*run]):
            yield Region(places[0], places[-1] + 1, -1, 0, UNTAGGED)


def _joined(tagged: list[Region], doubtful: list[Region]) -> list[Region]:
    """Return runs of spans. The tagger cuts a title that it does not know at "in", "on" or "by"."""
    runs = (tagged[at : at + size] for size in (2, 3) for at in range(len(tagged) - size + 1))
    return [
        Region(run[0].first, run[-1].end, run[0].slot, prod(part.probability for part in run), JOINED)
        for run in runs
        if any(part in doubtful for part in run) and all(b.first - a.end <= _REACH for a, b in pairwise(run))
    ]


def window_of(region: Region, words: list[Word], settled: list[bool], *, closed: bool) -> Window | None:
    """Price the ways that a name may differ from the region in extent. Return None if it is too long."""
    low, high = region.first, region.end
    while low > max(region.first - _REACH, 0) and not settled[low - 1]:
        low -= 1
    while high < min(region.end + _REACH, len(words)) and not settled[high]:
        high += 1
    said = b" ".join([word.said for word in words[low:high]]) + b" "
    if high - low > MAX_WORDS or len(said) > _MOST_LETTERS:
        return None

    costs = []  # what each word costs outside the name, less what it costs inside
    for at, word in enumerate(words[low:high], low):
        if not region.first <= at < region.end:
            rate = _LEAVING_STRANGE if word.strange else -_TAKING
        elif closed or word.said.isupper():  # without its number, it is another name
            rate = NEVER
        else:
            rate = _DROPPING_STRANGE if word.strange else _DROPPING
        costs.append(rate * (len(word.said) + 1))
    edges = np.array([_edge_costs(costs), _edge_costs(costs[::-1])[::-1]], np.float32)

    first, end = region.first, region.end
    while first > low and words[first - 1].strange:
        first -= 1
    while end < high and words[end].strange:
        end += 1
    offsets = [0, *accumulate(len(word.said) + 1 for word in words[low:end])]
    return Window(low, said, offsets[first - low], offsets[-1], edges)


def _edge_costs(costs: list[float]) -> list[float]:
    """Return what it costs to leave out the first so many words, against the cheapest choice."""
    sums = [0, *accumulate(costs)]
    least = min(sums)
    return [min(total - least, NEVER) for total in sums]
