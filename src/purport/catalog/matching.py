"""Finds every run of tokens that is said like some catalog entry, with one table look-up a run."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bytes, Ints, Longs, frozen
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import prefetch
from ..text.hashing import Table, find, make_table, mix
from ..text.language import Language
from ..text.spoken import Speech, speak
from ..text.strings import pack
from ..text.tokens import Tokens, tokenize

# Columns of a match. FROM and TO are token rows of the batch. ROW is the first of ENTRIES entries that fit.
FROM, TO, SLOT, BUCKET, FIT, LAYER, ROW, ENTRIES = range(8)
# Values of FIT: the name or an alias, another wording of one, a sound-alike, a value labelled in training.
NAMED, REWORDED, SOUNDS_LIKE, SEEN = range(4)
# Columns of a posting. The last tells whether the next posting has the same form.
_SLOT, _BUCKET, _FIT, _ROW, _CONTINUED = range(5)
MAX_NAME_TOKENS = 32
_CACHED_CELLS = 1 << 17
_CHUNK = 4096  # texts, whose tokens then stay in the processor's cache


class Keys(NamedTuple):
    table: Table  # spoken form -> its first posting
    postings: Ints
    removed: Table  # the (slot, row) pairs that edits took away
    cleared: Longs  # the slots that edits emptied


def spoken_keys(texts: Sequence[str], language: Language) -> Longs:
    """Return the key of each whole text as it is said; 0 where nothing is."""
    if len(texts) <= _CHUNK:
        return _whole_keys(pack(texts), language)
    return np.concatenate(
        [spoken_keys(texts[at : at + _CHUNK], language) for at in range(0, len(texts), _CHUNK)]
    )


def build_keys(keys: Longs, postings: Ints) -> Keys:
    """Index postings (slot, bucket, fit, row), which come in order of slot and then of preference."""
    order = np.argsort(keys, kind="stable")
    order = order[keys[order] != 0]
    keys = keys[order]
    rows = np.zeros((len(keys), _CONTINUED + 1), np.int32)
    rows[:, :_CONTINUED], rows[:-1, _CONTINUED] = postings.take(order, axis=0), keys[1:] == keys[:-1]
    return frozen(Keys(make_table(keys), rows, make_table(keys[:0]), np.zeros(0, np.int64)))


def with_removals(keys: Keys, removed: Sequence[tuple[int, int]]) -> Keys:
    return keys._replace(removed=make_table(_removal_keys(np.array(removed, np.int64).reshape(-1, 2))))


def without_slots(keys: Keys, *slots: int) -> Keys:
    return keys._replace(cleared=frozen(np.union1d(keys.cleared, slots)))


def no_matches() -> Ints:
    return np.zeros((0, ENTRIES + 1), np.int32)


@leaf
def list_key(matches: Ints, match: int) -> int:
    """Return what features call a match's list: a slot's catalog and its labelled values are two lists."""
    return ~matches[match, SLOT] if matches[match, FIT] == SEEN else matches[match, SLOT]  # type: ignore[no-any-return]


@kernel
def _removal_keys(pairs: Longs) -> Longs:
    keys = np.empty(len(pairs), np.int64)
    for at in range(len(pairs)):
        keys[at] = mix(pairs[at, 0] + 1, pairs[at, 1])
    return keys


@leaf
def extend(spelling: int, speech: Speech, token: int) -> int:
    """Return a hash of the letters so far and the token's, the same wherever the words break."""
    joined = np.uint64(spelling) * np.uint64(speech.hashes[token, 1]) + np.uint64(speech.hashes[token, 0])
    return np.int64(joined)  # type: ignore[return-value]


@kernel
def _whole_keys(data: Bytes, language: Language) -> Longs:
    tokens = tokenize(data, language.characters)
    first, speech = tokens.first, speak(tokens, language)
    keys = np.empty(len(first) - 1, np.int64)
    for text in range(len(keys)):
        spelling = 0
        for token in range(first[text], first[text + 1]):
            spelling = extend(spelling, speech, token)
        keys[text] = mix(spelling, 0)
    return keys


@leaf
def is_removed(keys: Keys, slot: int, row: int) -> bool:
    for cleared in keys.cleared:
        if cleared == slot:
            return True
    return find(keys.removed, mix(slot + 1, row)) >= 0


@kernel
def postings_of(keys: Keys, key: int, slot: int) -> Ints:
    """Return the (row, fit) of the slot's entries that have this spoken key."""
    first = end = find(keys.table, key)
    while end >= 0 and keys.postings[end, _CONTINUED]:
        end += 1
    found, count = np.empty((end + 1 - first, 2), np.int32), 0
    for at in range(max(first, 0), end + 1):
        found[count, 0], found[count, 1] = keys.postings[at, _ROW], keys.postings[at, _FIT]
        count += keys.postings[at, _SLOT] == slot and not is_removed(keys, slot, keys.postings[at, _ROW])
    return found[:count]


@kernel
def find_matches(tokens: Tokens, speech: Speech, keys: Keys, layer: int, others: Ints) -> Ints:
    """Return a match per run and slot, merged with `others`. Both are in order of FROM."""
    size = len(others) + 2 * len(tokens.rows) + 1
    while True:
        matches = np.empty((size, ENTRIES + 1), np.int32)
        count = _scan(tokens.first, speech, keys, layer, others, matches)
        if count >= 0:
            return matches[:count]
        size *= 4


@leaf
def _fetch_cells(table: Table, speech: Speech, first: int, last: int) -> None:
    """Ask for all of a text's cells at once, as each would be a wait for memory."""
    for start in range(first, last):
        spelling = 0
        for token in range(start, min(last, start + MAX_NAME_TOKENS)):
            spelling = extend(spelling, speech, token)
            prefetch(table, mix(spelling, 0) & (len(table) - 1))


@leaf
def _scan(first: Longs, speech: Speech, keys: Keys, layer: int, others: Ints, matches: Ints) -> int:
    count = other = 0
    for text in range(len(first) - 1):
        if len(keys.table) > _CACHED_CELLS:
            _fetch_cells(keys.table, speech, first[text], first[text + 1])
        for start in range(first[text], first[text + 1]):
            while other < len(others) and others[other, FROM] <= start:
                if count == len(matches):
                    return -1
                for column in range(ENTRIES + 1):
                    matches[count, column] = others[other, column]
                count, other = count + 1, other + 1
            if len(keys.postings) == 0:
                continue
            spelling = 0
            for end in range(start + 1, min(first[text + 1], start + MAX_NAME_TOKENS) + 1):
                spelling = extend(spelling, speech, end - 1)
                posting = find(keys.table, mix(spelling, 0))
                count = _add_matches(keys, posting, start, end, layer, matches, count)
                if count < 0:
                    return -1
    return count


@leaf
def _add_matches(keys: Keys, at: int, start: int, end: int, layer: int, matches: Ints, count: int) -> int:
    """Add a match for each slot in the postings from `at` on. Return the count, or -1 for want of room."""
    slot = -1
    while at >= 0:
        posting = keys.postings[at]
        if not is_removed(keys, posting[_SLOT], posting[_ROW]):
            if posting[_SLOT] != slot:
                if count == len(matches):
                    return -1
                match, slot, count = matches[count], posting[_SLOT], count + 1
                match[FROM], match[TO], match[SLOT], match[LAYER] = start, end, slot, layer
                match[FIT], match[ROW], match[BUCKET], match[ENTRIES] = posting[_FIT], posting[_ROW], 0, 0
            matches[count - 1, BUCKET] = max(matches[count - 1, BUCKET], posting[_BUCKET])
            matches[count - 1, ENTRIES] += 1
        at = at + 1 if posting[_CONTINUED] else -1
    return count


@kernel
def match_offsets(first: Longs, matches: Ints) -> Longs:
    """Text i owns matches[offsets[i]:offsets[i + 1]]."""
    offsets = np.empty(len(first), np.int64)
    at = 0
    for text in range(len(first)):
        while at < len(matches) and matches[at, FROM] < first[text]:
            at += 1
        offsets[text] = at
    return offsets
