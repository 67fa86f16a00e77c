"""An index of names by their runs of three sounds, which shortlists the names that may sound like some words.

Forms are sorted by length and cut into blocks, so that a posting takes two bytes, a block's counters fit in
the processor's cache, and a search skips the forms that are far too short or too long.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...languages import Sounds
from ...numeric.arrays import Bytes, Ints, Longs, frozen, offsets_of
from ...numeric.kernels import kernel, leaf
from ...text.language import Language
from .rules import LINE, SOUND_MASK, VOWELS, Phonetics, phonetics, pronounce, say

Shorts = np.ndarray[Any, np.dtype[np.uint16]]

MAX_LETTERS = 120  # longer names are matched only as they are written
MAX_SOUNDS = 3 * MAX_LETTERS
_BLOCK = 1 << 16
_MAX_GRAMS = 48
_CONSONANT_GRAMS = 12 * 12 * 12 * 2
_GRAMS = _CONSONANT_GRAMS + 22 * 6 * 22
_EDGE = 0
# A search reads this share of its grams, more while their postings are cheap, and fewer once they are dear.
_NEEDED, _CHEAP, _DEAR, _FEWEST_GRAMS = 0.6, 10_000, 150_000, 4


class SoundIndex(NamedTuple):
    said: Bytes  # form f is said[starts[f]:starts[f + 1]], as `say` writes it
    starts: Ints
    rows: Ints
    gram_counts: Bytes
    by_length: Ints  # the first form that has at least this many letters
    posting_starts: Ints  # by block and gram
    postings: Shorts


def build_sounds(
    forms: Sequence[str], rows: Ints, language: Language, own: Sounds | None = None
) -> SoundIndex:
    """Index the forms, which are names, aliases and other wordings. `rows` gives each one's entry."""
    parts = [say(forms[start : start + 8192], language, own)[0] for start in range(0, len(forms), 8192)]
    lines = np.concatenate([np.empty(0, np.uint8), *parts])
    del parts
    ends = np.flatnonzero(lines == LINE)
    lengths = np.minimum(np.diff(ends, prepend=-1) - 1, MAX_LETTERS + 1).astype(np.uint8)
    order = np.argsort(lengths, kind="stable")
    order = order[slice(*np.searchsorted(lengths[order], [2, MAX_LETTERS + 1]))]
    lengths = lengths[order]
    starts = offsets_of(lengths).astype(np.int32)
    said, gram_counts, posting_starts, postings = _index(phonetics(own), lines, ends[order] - lengths, starts)
    by_length = offsets_of(np.bincount(lengths, minlength=MAX_LETTERS + 1)).astype(np.int32)
    kept_rows = np.asarray(rows, np.int32)[order]
    return frozen(SoundIndex(said, starts, kept_rows, gram_counts, by_length, posting_starts, postings))


@leaf
def _add(grams: Shorts, first: int, count: int, gram: int) -> int:
    for at in range(first, count):
        if grams[at] == gram:
            return count
    grams[count] = gram
    return count + (count - first < _MAX_GRAMS)


@leaf
def _list_grams(families: Bytes, sounds: Bytes, size: int, grams: Shorts, first: int) -> int:
    """Write the distinct grams from grams[first] on, and return where they end.

    One kind is three consonant families in a row, which survives wrong vowels. The other is a vowel between
    its consonants, which tells short names apart.
    """
    count, before, last, consonant, vowel = first, _EDGE, _EDGE, _EDGE, 0
    for at in range(size + 1):
        sound = sounds[at] & SOUND_MASK if at < size else VOWELS - 1
        if at < size and sound < VOWELS:
            vowel = vowel or families[sound]
            continue
        family, exact = families[sound] if at < size else _EDGE, sound - VOWELS + 1
        if vowel:
            count = _add(grams, first, count, _CONSONANT_GRAMS + (consonant * 6 + vowel) * 22 + exact)
        if at == size or (family and (vowel or family != last)):
            count = _add(grams, first, count, ((before * 12 + last) * 12 + family) * 2)
            before, last = last, family
        consonant, vowel = exact, 0
    return _add(grams, first, count, last * 288 + 1)


@kernel
def _index(
    phonetic: Phonetics, lines: Bytes, sources: Longs, starts: Ints
) -> tuple[Bytes, Bytes, Ints, Shorts]:
    forms = len(sources)
    blocks = (forms + _BLOCK - 1) // _BLOCK
    said, gram_counts = np.empty(starts[forms], np.uint8), np.empty(forms, np.uint8)
    posting_starts = np.zeros(blocks * _GRAMS + 1, np.int32)
    # Sized for the worst case; pages that stay unused cost nothing.
    postings = np.empty(forms * _MAX_GRAMS, np.uint16)
    grams = np.empty(min(forms, _BLOCK) * _MAX_GRAMS + 1, np.uint16)
    sounds, cursors = np.empty(MAX_SOUNDS, np.uint8), np.empty(_GRAMS, np.int32)
    for block in range(blocks):
        base, count = block * _GRAMS, 0
        members = range(block * _BLOCK, min((block + 1) * _BLOCK, forms))
        for form in members:
            for at in range(starts[form + 1] - starts[form]):
                said[starts[form] + at] = lines[sources[form] + at]
            size = pronounce(phonetic.rules, said, starts[form], starts[form + 1], sounds)
            end = _list_grams(phonetic.families, sounds, size, grams, count)
            gram_counts[form], count = end - count, end
        for at in range(count):
            posting_starts[base + grams[at] + 1] += 1
        for gram in range(_GRAMS):
            cursors[gram] = posting_starts[base + gram]
            posting_starts[base + gram + 1] += cursors[gram]
        count = 0
        for form in members:
            for at in range(count, count + gram_counts[form]):
                postings[cursors[grams[at]]] = form % _BLOCK
                cursors[grams[at]] += 1
            count += gram_counts[form]
    return said, gram_counts, posting_starts, postings[: posting_starts[-1]]


@leaf
def _first_from(postings: Shorts, low: int, high: int, form: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if postings[middle] < form:
            low = middle + 1
        else:
            high = middle
    return low


@leaf
def _rarest_first(starts: Ints, first_block: int, end_block: int, grams: Shorts, lengths: Longs) -> int:
    """Sort the grams by how many forms have them, and return how many are worth looking up.

    The commonest say little about a name, and would be nine tenths of the work.
    """
    for block in range(first_block, end_block):
        for at in range(len(grams)):
            lengths[at] += starts[block * _GRAMS + grams[at] + 1] - starts[block * _GRAMS + grams[at]]
    work = 0
    for used in range(len(grams)):
        rarest = used
        for at in range(used, len(grams)):
            rarest = at if lengths[at] < lengths[rarest] else rarest
        grams[used], grams[rarest] = grams[rarest], grams[used]
        lengths[used], lengths[rarest] = lengths[rarest], lengths[used]
        work += lengths[used]
        if (work > _CHEAP and used >= _NEEDED * len(grams)) or (work > _DEAR and used >= _FEWEST_GRAMS):
            return used
    return len(grams)


@kernel
def shortlist(index: SoundIndex, phonetic: Phonetics, said: Bytes, start: int, end: int, wanted: int) -> Ints:
    """Return the `wanted` forms that share the largest part of their grams with some words, best first."""
    letters = min(end - start, MAX_LETTERS)
    sounds, grams = np.empty(MAX_SOUNDS, np.uint8), np.empty(_MAX_GRAMS + 1, np.uint16)
    size = pronounce(phonetic.rules, said, start, start + letters, sounds)
    count = _list_grams(phonetic.families, sounds, size, grams, 0)
    low = index.by_length[max(letters * 6 // 10 - 2, 0)]
    high = index.by_length[min(letters * 14 // 10 + 5, MAX_LETTERS + 1)]
    postings, starts = index.postings, index.posting_starts
    blocks = range(low // _BLOCK, (high + _BLOCK - 1) // _BLOCK)
    used = _rarest_first(starts, blocks.start, blocks.stop, grams[:count], np.zeros(count, np.int64))
    shared = np.empty(min(len(index.rows), _BLOCK), np.uint8)
    touched = np.empty(len(shared) + 1, np.uint16)
    best, overlaps = np.zeros(wanted, np.int32), np.zeros(wanted, np.float32)  # a heap, the worst first
    for block in blocks:
        first, last = max(low - block * _BLOCK, 0), min(high - block * _BLOCK, len(shared))
        for cell in range(np.uint64(first), np.uint64(last)):  # a slice would be filled a byte at a time
            shared[cell] = 0
        # A form with fewer grams in common is unlikely to enter the heap.
        least = 1 + max(used // 4, int(overlaps[0] * count * 1.6))
        found = np.uint64(0)
        for gram in grams[:used]:
            at, stop = starts[block * _GRAMS + gram], starts[block * _GRAMS + gram + 1]
            if first:
                at = _first_from(postings, at, stop, first)
            if last < len(shared):
                stop = _first_from(postings, at, stop, last)
            for posting in range(np.uint64(at), np.uint64(stop)):
                form = postings[posting]
                common = shared[form] + 1
                shared[form], touched[found] = common, form
                found += np.uint64(common == least)  # a branch here would triple the time
        for form in touched[:found]:
            overlap = shared[form] / np.float32(count + index.gram_counts[block * _BLOCK + form])
            if overlap > overlaps[0]:
                replace_worst(overlaps, best, overlap, block * _BLOCK + form)
    ordered, kept = np.empty(wanted, np.int32), 0
    for place in range(wanted - 1, -1, -1):
        ordered[place], kept = best[0], kept + (overlaps[0] > 0)
        replace_worst(overlaps, best, 2.0, 0)
    return ordered[:kept]


@leaf
def replace_worst(scores: Any, items: Ints, score: float, item: int) -> None:
    """Put an item in a heap, in place of its lowest-scoring one."""
    at = 0
    while 2 * at + 1 < len(scores):
        child = 2 * at + 1
        if child + 1 < len(scores) and scores[child + 1] < scores[child]:
            child += 1
        if scores[child] >= score:
            break
        scores[at], items[at], at = scores[child], items[child], child
    scores[at], items[at] = score, item
