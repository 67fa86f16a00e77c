"""Lines shortlisted names up with the words that were heard, and describes how they differ."""

import numpy as np

from ...numeric.arrays import Bytes, Floats, Ints, Longs
from ...numeric.kernels import kernel, leaf
from ...numeric.lanes import prefetch
from ...text.characters import LETTER
from ...text.hashing import Table, mix
from ...text.language import zipf
from .index import MAX_SOUNDS, SoundIndex, replace_worst
from .rules import GAP, IN_NUMBER, OPENS_WORD, SOUND_MASK, UNIT, Phonetics, pronounce

MAX_WORDS = 63
NEVER = 50.0  # the cost of an edge that a name may not have
FARTHEST = 0.6  # the cost per sound at which a name is no longer considered
ROW, FIRST_WORD, END_WORD = range(3)
DIFFERENCES = (
    "sound",  # the cost of turning the name's sounds into those heard
    "sound share",  # ... per sound of the name
    "sound in changed words",  # ... per sound of the words that differ
    "same sound",
    "spelling",  # the same three for letters
    "spelling share",
    "spelling in changed words",
    "length",  # log of the name's sounds
    "kept words",  # how rare the words are that both have, in total
    "lost words",  # ... that only the name has
    "new words",  # ... that were only heard
    "rarest lost word",
    "rarest new word",
    "word count",  # how far the counts differ
    "only added",  # every word of the name was heard, and more
    "only dropped",
    "same spelling",
    "edges",  # the cost of starting and ending where it does
)
SOUND, _SOUND_SHARE, _SOUND_IN_CHANGED, _SAME_SOUND = range(4)
_SPELLING, _SPELLING_SHARE, _SPELLING_IN_CHANGED, LENGTH = range(4, 8)
_KEPT, _LOST, NEW, _RAREST_LOST, RAREST_NEW = range(8, 13)
_WORD_COUNT, _ONLY_ADDED, _ONLY_DROPPED, _SAME_SPELLING, EDGES = range(13, len(DIFFERENCES))
_CLOSEST = 8
_LOWER_CASE = ord("a")
_KEY, _LETTERS, _SHARED = range(3)
_SOUND_BITS = SOUND_MASK | IN_NUMBER


def whole_edges(words: int) -> Floats:
    """Return the `edges` under which a name must take all the words."""
    edges = np.full((2, words + 1), NEVER, np.float32)
    edges[0, 0] = edges[1, -1] = 0
    return edges


@kernel
def compare(
    index: SoundIndex,
    phonetic: Phonetics,
    frequencies: Table,
    forms: Ints,
    said: Bytes,
    edges: Floats,
    width: int,
) -> tuple[Longs, Floats]:
    """Return the closest entries, each with the run of words in `said` that fits best, and their DIFFERENCES.

    edges[0, w] is the cost of starting at word w, and edges[1, w] of ending before it.
    """
    words = edges.shape[1] - 1
    heard = np.empty(3 * len(said), np.uint8)
    letters_at, sounds_at = np.zeros(words + 1, np.int64), np.zeros(words + 1, np.int64)
    for word in range(words):
        end = letters_at[word]
        while said[end] != GAP:
            end += 1
        count = pronounce(phonetic.rules, said, letters_at[word], end, heard[sounds_at[word] :])
        letters_at[word + 1], sounds_at[word + 1] = end + 1, sounds_at[word] + count
    size = sounds_at[words]
    opening, gaps = np.full(size + 1, int(NEVER) * UNIT, np.int32), np.zeros(size + 1, np.int32)
    for word in range(words):
        opening[sounds_at[word]] = int(edges[0, word] * 100) * (UNIT // 100) + word
    for at in range(size):
        gaps[at + 1] = _gap(phonetic.costs, heard, at)
        opening[at + 1] = min(opening[at + 1], opening[at] + gaps[at + 1])

    sounds, row = np.empty(MAX_SOUNDS, np.uint8), np.empty(max(size, len(said)) + 1, np.int32)
    fits, closest = np.full(_CLOSEST, -np.inf, np.float32), np.full(_CLOSEST, -1, np.int32)
    found = np.empty((len(forms), 4), np.int64)
    keys = np.empty(len(forms), np.int64)
    for form in forms:
        prefetch(index.said, index.starts[form])
    for number, form in enumerate(forms):
        keys[number] = _key(index.said[index.starts[form] : index.starts[form + 1]], 128)
        count = pronounce(phonetic.rules, index.said, index.starts[form], index.starts[form + 1], sounds)
        limit = min(FARTHEST * count, 0.25 * count - fits[0])
        if not _align(phonetic.costs, sounds, count, heard, gaps, opening, row, int(limit * UNIT)):
            continue
        best, last = NEVER, 0
        for word in range(1, words + 1):
            cost = row[sounds_at[word]] / UNIT + edges[1, word]
            if cost < best and row[sounds_at[word]] & MAX_WORDS < word:
                best, last = cost, word
        fit = 0.25 * count - best
        for other in closest:  # namesakes would crowd the others out
            if other >= 0 and keys[other] == keys[number]:
                forms[other], fit = min(forms[other], form), -np.inf
        if last and best < FARTHEST * count and fit > fits[0]:
            found[number, 0], found[number, 1], found[number, 2] = row[sounds_at[last]], last, count
            replace_worst(fits, closest, fit, number)

    spans, differences = np.empty((_CLOSEST, 3), np.int64), np.zeros((_CLOSEST, width), np.float32)
    ours, theirs = np.empty((MAX_SOUNDS, 3), np.int64), np.empty((words, 3), np.int64)
    kept = 0
    for place in range(_CLOSEST):
        number = int(closest[place])
        if number < 0:
            continue
        form, first, last = forms[number], found[number, 0] & MAX_WORDS, found[number, 1]
        name = index.said[index.starts[form] : index.starts[form + 1]]
        span = said[letters_at[first] : letters_at[last]]
        if _numbers_differ(name, span):
            continue
        cost = max((found[number, 0] >> 6) - int(edges[0, first] * 100), 0) / 100
        out, count = differences[kept], found[number, 2]
        letters, changed = _compare_words(frequencies, name, span, ours, theirs, out)
        spelling = _edit_distance(name, span, row)
        out[SOUND], out[_SOUND_SHARE], out[_SAME_SOUND] = cost, cost / count, cost == 0
        out[_SPELLING], out[_SPELLING_SHARE], out[_SAME_SPELLING] = (
            spelling,
            spelling / letters,
            spelling == 0,
        )
        out[_SOUND_IN_CHANGED] = min(cost / (0.85 * changed + 1), 1)
        out[_SPELLING_IN_CHANGED] = min(spelling / (changed + 1), 1)
        out[LENGTH], out[EDGES] = np.log(count), edges[0, first] + edges[1, last]
        spans[kept, ROW], spans[kept, FIRST_WORD], spans[kept, END_WORD] = index.rows[form], first, last
        kept += 1
    return spans[:kept], differences[:kept]


@leaf
def _gap(costs: Ints, sounds: Bytes, at: int) -> int:
    if at and sounds[at] & OPENS_WORD and (sounds[at] ^ sounds[at - 1]) & SOUND_MASK == 0:
        return UNIT // 10  # one word ends as the next begins
    return costs[sounds[at] & _SOUND_BITS, 2 * IN_NUMBER]  # type: ignore[no-any-return]


@leaf
def _align(
    costs: Ints, sounds: Bytes, count: int, heard: Bytes, gaps: Ints, opening: Ints, row: Ints, limit: int
) -> bool:
    """Leave in row[j] the least cost of hearing all the sounds as a run that ends before heard[j].

    Give up, and return False, once every cost is over `limit`.
    """
    for at in range(len(opening)):
        row[at] = opening[at]
    for step in range(count):
        sound, missed = sounds[step] & _SOUND_BITS, _gap(costs, sounds, step)
        diagonal = row[0]
        least = left = row[0] = diagonal + missed
        for at in range(np.uint64(1), np.uint64(len(opening))):
            above = row[at]
            swapped = diagonal + costs[sound, heard[at - np.uint64(1)] & _SOUND_BITS]
            left = row[at] = min(min(swapped, above + missed), left + gaps[at])
            diagonal, least = above, min(least, left)
        if least > limit:
            return False
    return True


@leaf
def _edit_distance(name: Bytes, span: Bytes, row: Ints) -> int:
    """Count the letters to change, add or drop, whatever their case and the gaps between them."""
    row[0] = 0
    for at in range(len(span)):
        row[at + 1] = row[at] + (span[at] != GAP)
    for letter in name:
        if letter != GAP:
            diagonal = row[0]
            row[0] += 1
            for at in range(len(span)):
                above = row[at + 1]
                swapped = diagonal + ((letter ^ span[at]) & 31 != 0)
                row[at + 1] = row[at] if span[at] == GAP else min(swapped, above + 1, row[at] + 1)
                diagonal = above
    return row[len(span)]  # type: ignore[no-any-return]


@leaf
def _key(said: Bytes, below: int) -> int:
    key = 0
    for letter in said:
        if GAP < letter < below:
            key = mix(key, letter)
    return key


@leaf
def _numbers_differ(name: Bytes, span: Bytes) -> bool:
    """Where only one has a number, the alignment has seen to it that the other has its very sounds."""
    ours, theirs = _key(name, _LOWER_CASE), _key(span, _LOWER_CASE)
    return ours != 0 and theirs != 0 and ours != theirs


@leaf
def _list_words(said: Bytes, words: Longs) -> int:
    count, key, letters = 0, LETTER, 0
    for letter in said:
        if letter == GAP:
            words[count, _KEY], words[count, _LETTERS], words[count, _SHARED] = key, letters, 0
            count, key, letters = count + 1, LETTER, 0
        else:
            key, letters = mix(key, letter | 32), letters + 1
    return count


@leaf
def _compare_words(
    frequencies: Table, name: Bytes, span: Bytes, ours: Longs, theirs: Longs, out: Floats
) -> tuple[int, float]:
    """Fill in the differences between words. Return how many letters the name has, and its changed part."""
    our_count, their_count = _list_words(name, ours), _list_words(span, theirs)
    letters = changed = 0
    for word in range(our_count):
        for other in range(their_count):
            if ours[word, _KEY] == theirs[other, _KEY] and not (
                theirs[other, _SHARED] or ours[word, _SHARED]
            ):
                ours[word, _SHARED] = theirs[other, _SHARED] = 1
        rarity = (80 - zipf(frequencies, ours[word, _KEY])) / 40
        letters += ours[word, _LETTERS]
        if ours[word, _SHARED]:
            out[_KEPT] += rarity
        else:
            out[_LOST], out[_RAREST_LOST] = out[_LOST] + rarity, max(out[_RAREST_LOST], rarity)
            changed += ours[word, _LETTERS]
    for other in range(their_count):
        if not theirs[other, _SHARED]:
            rarity = (80 - zipf(frequencies, theirs[other, _KEY])) / 40
            out[NEW], out[RAREST_NEW] = out[NEW] + rarity, max(out[RAREST_NEW], rarity)
            changed += theirs[other, _LETTERS]
    out[_WORD_COUNT] = abs(our_count - their_count)
    out[_ONLY_ADDED], out[_ONLY_DROPPED] = out[_LOST] == 0 < out[NEW], out[NEW] == 0 < out[_LOST]
    return max(letters, 1), changed / 2
