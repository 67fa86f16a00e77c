"""What catalog matches tell the tagger. Features describe an entry and never name it, so catalogs can change."""

from ..arrays import Ints, Longs
from ..catalog.matching import BUCKET, FIT, FROM, SLOT, TO
from ..catalog.utterances import Utterances
from ..kernels import leaf
from ..text.hashing import Table, mix
from ..text.language import zipf
from ..text.tokens import WORD

# How much is said about a match: membership alone, the paper's bucket alone, or all that we know.
MEMBERSHIP, BUCKETS, EVERYTHING = range(3)
PER_MATCH = 6  # the most features that one match gives one token


@leaf
def describe_matches(heard: Utterances, text: int, frequencies: Table, notes: Ints) -> None:
    """Note each match's rarity, and whether a longer match covers it."""
    matches, low, high = heard.matches, heard.first_match[text], heard.first_match[text + 1]
    for match in range(low, high):
        start, end = matches[match, FROM], matches[match, TO]
        surprise = 0
        for token in range(start, end):
            surprise += 75 - zipf(frequencies, heard.tokens.rows[token, WORD])
        covered = 0
        for other in range(low, high):
            if matches[other, FROM] > start:
                break
            if matches[other, TO] >= end and matches[other, TO] - matches[other, FROM] > end - start:
                covered = 1
                break
        notes[match - low, 0], notes[match - low, 1] = min(surprise // 20, 6), covered


@leaf
def add_catalog_features(
    heard: Utterances, text: int, token: int, notes: Ints, detail: int, keys: Longs, size: int
) -> int:
    matches, low = heard.matches, heard.first_match[text]
    for match in range(low, heard.first_match[text + 1]):
        start, end, slot = matches[match, FROM], matches[match, TO], matches[match, SLOT]
        if start > token:
            break
        if token >= end:
            continue
        place = mix(mix(100, slot), 2 * (token == start) + (token == end - 1))
        rarity, covered = notes[match - low, 0], notes[match - low, 1]
        if slot < 0:
            keys[size], keys[size + 1] = mix(place, covered), mix(mix(place, 2), rarity)
            size += 2
        elif detail == EVERYTHING:
            keys[size] = place
            keys[size + 1] = mix(mix(place, 1), 2 * rarity + covered)
            keys[size + 2] = mix(mix(place, 2), 2 * matches[match, BUCKET] + covered)
            keys[size + 3] = mix(mix(place, 3), 2 * matches[match, FIT] + covered)
            size += 4
        else:
            keys[size] = place if detail == MEMBERSHIP else mix(place, matches[match, BUCKET])
            size += 1
    return size
