"""What catalog matches tell the tagger. They describe an entry and never name it, so catalogs can change."""

from ..catalog.matching import BUCKET, FIT, FROM, NAMED, SEEN, SLOT, TO, list_key
from ..catalog.utterances import Utterances
from ..numeric.arrays import Ints, Longs
from ..numeric.kernels import leaf
from ..text.hashing import Table, mix
from ..text.language import zipf
from ..text.tokens import WORD

# How much is said about a match: membership alone, the paper's bucket alone, or all that we know.
MEMBERSHIP, BUCKETS, EVERYTHING = range(3)
_TOP_STEP = 9  # higher buckets are not told apart
_REACH = 6  # how far from a likely match a word may hint at its slot
_FUNCTION_WORD = 60  # ten times the Zipf frequency from which a word hints at nothing
PER_MATCH = 8 + _TOP_STEP + 2 * _REACH  # the most features that a match gives, per token of its own
# Columns of the notes. RIVAL is the best bucket of another slot's match on the same words, or 0.
# LEADS marks the first likely match on its words.
NOTES = 4
_RARITY, _COVERED, _RIVAL, _LEADS = range(NOTES)


@leaf
def describe_matches(heard: Utterances, text: int, frequencies: Table, notes: Ints) -> None:
    """Note each match's rarity, whether a longer match covers it, and its rivals.

    Values seen in training and catalog entries leave each other alone, and junk covers only junk.
    """
    matches, low, high = heard.matches, heard.first_match[text], heard.first_match[text + 1]
    for match in range(low, high):
        start, end = matches[match, FROM], matches[match, TO]
        while matches[low, TO] <= start:
            low += 1
        surprise = covered = rival = 0
        seen = matches[match, FIT] == SEEN
        leads = not seen and matches[match, BUCKET] > 1
        for token in range(start, end):
            surprise += 75 - zipf(frequencies, heard.tokens.rows[token, WORD])
        for other in range(low, high):
            if matches[other, FROM] > start:
                break
            if matches[other, TO] < end or (matches[other, FIT] == SEEN) != seen:
                continue
            if matches[other, TO] - matches[other, FROM] > end - start:
                covered |= matches[other, BUCKET] > 0 or matches[match, BUCKET] == 0
            elif matches[other, SLOT] != matches[match, SLOT]:
                rival = max(rival, matches[other, BUCKET])
                leads &= other > match or matches[other, BUCKET] <= 1
        notes[match, _RARITY], notes[match, _COVERED] = min(surprise // 20, 6), covered
        notes[match, _RIVAL], notes[match, _LEADS] = rival, leads


@leaf
def add_catalog_features(
    heard: Utterances,
    text: int,
    token: int,
    nearest: int,
    frequencies: Table,
    notes: Ints,
    detail: int,
    keys: Longs,
    size: int,
) -> int:
    """Add the token's keys at keys[size:] and return their end. Matches before `nearest` are too far back."""
    matches = heard.matches
    for match in range(nearest, heard.first_match[text + 1]):
        start, end, slot = matches[match, FROM], matches[match, TO], list_key(matches, match)
        if start > token + 1:
            break
        if token > end:
            continue
        bucket, seen = matches[match, BUCKET], matches[match, FIT] == SEEN
        rarity = notes[match, _RARITY]
        covered = notes[match, _COVERED]
        if not start <= token < end:
            if detail == EVERYTHING and not seen and bucket > 0 and not covered:
                keys[size] = mix(mix(101, slot), 2 * (token == end) + (bucket > 1))
                size += 1
            continue
        place = mix(mix(100, slot), 2 * (token == start) + (token == end - 1))
        if seen:
            keys[size], keys[size + 1] = mix(place, covered), mix(mix(place, 2), rarity)
            size += 2
        elif detail != EVERYTHING:
            keys[size] = place if detail == MEMBERSHIP else mix(place, bucket)
            size += 1
        elif covered:
            keys[size] = mix(mix(place, 1), bucket)
            size += 1
        else:
            # The first holds for names of any length and bucket, as one added later may be unlike all before.
            keys[size], keys[size + 1] = mix(mix(104, slot), token == start), mix(place, bucket > 0)
            size += 2
            if bucket > 0:
                size = _add_contender(heard, text, match, place, rarity, notes[match, _RIVAL], keys, size)
            if notes[match, _LEADS]:
                size = _add_hints(heard, text, start, end, frequencies, keys, size)
    return size


@leaf
def _add_contender(
    heard: Utterances, text: int, match: int, place: int, rarity: int, rival: int, keys: Longs, size: int
) -> int:
    """Describe a match that is neither junk nor part of a longer one."""
    rows, start, end = heard.tokens.rows, heard.matches[match, FROM], heard.matches[match, TO]
    bucket, fit = heard.matches[match, BUCKET], heard.matches[match, FIT]
    keys[size] = mix(mix(place, 2), rarity)
    keys[size + 1] = mix(mix(place, 3), rows[start - 1, WORD] if start > heard.tokens.first[text] else 0)
    keys[size + 2] = mix(mix(place, 4), rows[end, WORD] if end < heard.tokens.first[text + 1] else 0)
    keys[size + 3] = mix(mix(place, 5), fit)
    size += 3 if fit == NAMED else 4
    keys[size] = mix(mix(place, 6), (bucket > rival) + (bucket >= rival))
    size += rival > 0
    # A bucket has the features of those below it, so that scarce examples are shared and not split.
    for step in range(2, min(bucket, _TOP_STEP) + 1):
        keys[size] = mix(mix(place, 7), step)
        size += 1
    return size


@leaf
def _add_hints(
    heard: Utterances, text: int, start: int, end: int, frequencies: Table, keys: Longs, size: int
) -> int:
    """Add the words around a name, such as "directed", which choose among the catalogs that list it."""
    for at in range(
        max(start - _REACH, heard.tokens.first[text]), min(end + _REACH, heard.tokens.first[text + 1])
    ):
        word = heard.tokens.rows[at, WORD]
        if not start <= at < end and zipf(frequencies, word) < _FUNCTION_WORD:
            keys[size] = mix(102 + (at >= end), word)
            size += 1
    return size
