"""Tells quickly that no name is in a request in another form, as is so for nearly all.

It tries every ending on every word, without accents and without asking whether the result is credible. So it
lets through all that `Runs` would find, and a little more.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from ....catalog.lattice import CHOICES, END, FIRST, KEY, LETTERS, MOST_FOUND, spell, walk
from ....catalog.matching import Keys, postings_of
from ....numeric.arrays import Bytes, Doubles, Ints, Longs, frozen
from ....numeric.kernels import kernel, leaf
from ....text.characters import LETTER
from ....text.endings import SHORTEST, Endings, Rules
from ....text.hashing import Table, find, key_of
from ....text.spoken import speak
from ....text.tokens import END_LETTER, FIRST_LETTER, PUNCTUATION_BEFORE, folded_words, tokenize
from ...decoding.layout import Boxed
from .words import LOOSE, MAY_CHANGE, PLACE, STRANGE, token_rows

_SAID, _WRITTEN = range(2)
_MOST_FORMS = 128  # of a word; one with more is let through
_APOSTROPHE = ord("'")


class Rewrites(NamedTuple):
    """Each is (rules, 2, size): the said ending and the written one, each after its length."""

    cases: Ints
    numbers: Ints
    links: Ints


class Search(NamedTuple):
    slots: Longs
    heads: Longs  # those of them whose names may begin a compound
    longest: int  # letters of a name


@cache
def rewrites_of(endings: Endings) -> Rewrites:
    possessives = {ending: [""] for ending in endings.bare_possessives}
    return frozen(
        Rewrites(_table(endings.inner, possessives), _table(endings.numbers), _table(endings.links))
    )


def _table(*tables: Rules) -> Ints:
    sides: Iterable[str] = (
        side for rules in tables for said, choices in rules.items() for one in choices for side in (said, one)
    )
    folded = ["".join(words) for words in folded_words(sides)]
    size = max(map(len, folded), default=0)
    rows = [(len(side), *map(ord, side.ljust(size))) for side in folded]
    return np.unique(np.array(rows, np.int32).reshape(-1, 2, size + 1), axis=0)


@kernel
def may_have_forms(
    model: Boxed, data: Bytes, spans: Doubles, keys: Keys, rewrites: Rewrites, search: Search
) -> bool:
    language, words = model.content[0].language, token_rows(model, data, spans)
    tokens, loose = tokenize(data, language.characters), np.empty(len(words), np.bool_)
    rows, speech = tokens.rows, speak(tokens, language)
    for at in range(len(words)):
        loose[at] = words[at, LOOSE]
        is_owner = at + 1 < len(words) and rows[at + 1, PUNCTUATION_BEFORE] == _APOSTROPHE
        if is_owner and (words[at, STRANGE] or words[at, PLACE] >= 0):
            return True
    forms, starts = (
        np.empty((len(words) * _MOST_FORMS, LETTERS + 1), np.int64),
        np.zeros(len(words) + 1, np.int64),
    )
    size = len(tokens.letters) + rewrites.cases.shape[2] + rewrites.numbers.shape[2] + rewrites.links.shape[2]
    scratch = np.empty((2, size), np.int32)
    for compounding in range(1 + (len(search.heads) > 0)):
        for at in range(len(words)):
            own, count = forms[starts[at] : starts[at] + _MOST_FORMS], 1
            spell(speech.letters[speech.starts[at] : speech.starts[at + 1]], own[0])
            word = tokens.letters[rows[at, FIRST_LETTER] : rows[at, END_LETTER]]
            if words[at, MAY_CHANGE] and not compounding:
                count = _add_inflections(word, rewrites, language.readings, scratch, own)
            elif words[at, MAY_CHANGE] and loose[at]:
                count = _add_heads(word, rewrites.links, language.readings, scratch[0], own)
            if count == _MOST_FORMS:
                return True
            starts[at + 1] = starts[at] + count
        if _holds_changed(
            keys,
            walk(keys.table, forms, starts, loose, search.longest),
            search.heads if compounding else search.slots,
        ):
            return True
    return False


@kernel
def _holds_changed(keys: Keys, paths: Longs, slots: Longs) -> bool:
    for at in range(len(paths)):
        is_changed = False
        for word in range(paths[at, END] - paths[at, FIRST]):
            is_changed |= paths[at, CHOICES + word] > 0
        for slot in range(len(slots) if is_changed else 0):
            if len(postings_of(keys, paths[at, KEY], slots[slot])):
                return True
    return len(paths) == MOST_FOUND


@leaf
def _rewrite(word: Ints, rule: Ints, out: Ints) -> int:
    """Write the word with the rule's other ending and return its length, or 0 if the rule does not fit."""
    stem = len(word) - rule[_SAID, 0]
    if stem < 1:
        return 0
    for at in range(rule[_SAID, 0]):
        if word[stem + at] != rule[_SAID, 1 + at]:
            return 0
    for at in range(stem + rule[_WRITTEN, 0]):
        out[at] = word[at] if at < stem else rule[_WRITTEN, 1 + at - stem]
    return stem + rule[_WRITTEN, 0]  # type: ignore[no-any-return]


@leaf
def _add(letters: Ints, readings: Table, forms: Longs, count: int) -> int:
    """Add a new form. One that is said otherwise than it is written uses up all the room."""
    if len(letters) < SHORTEST or count == len(forms):
        return count
    if find(readings, key_of(LETTER, letters, 0, len(letters))) >= 0:
        return len(forms)
    spell(letters, forms[count])
    for other in range(1, count):
        if forms[other, 0] == forms[count, 0]:
            return count
    return count + 1


@leaf
def _add_inflections(word: Ints, rewrites: Rewrites, readings: Table, scratch: Ints, forms: Longs) -> int:
    count = 1
    for case in range(-1, len(rewrites.cases)):
        form = word
        if case >= 0:
            form = scratch[0, : _rewrite(word, rewrites.cases[case], scratch[0])]
            count = _add(form, readings, forms, count)
        for number in range(len(rewrites.numbers) if len(form) else 0):
            size = _rewrite(form, rewrites.numbers[number], scratch[1])
            count = _add(scratch[1, :size], readings, forms, count)
    return count


@leaf
def _add_heads(word: Ints, links: Ints, readings: Table, scratch: Ints, forms: Longs) -> int:
    """Add what the word may begin with, and the word without the letters that link that to the rest."""
    count = 1
    for cut in range(SHORTEST, len(word) - SHORTEST + 1):
        count = _add(word[:cut], readings, forms, count)
        for link in range(len(links)):
            size = _rewrite(word[:cut], links[link], scratch)
            if size:
                for at in range(cut, len(word)):
                    scratch[size + at - cut] = word[at]
                count = _add(scratch[:size], readings, forms, count)
                count = _add(scratch[: size + len(word) - cut], readings, forms, count)
    return count
