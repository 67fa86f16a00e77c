"""Converts between the trie and the tables of an ARPA file."""

from itertools import filterfalse, repeat
from pathlib import Path

import numpy as np

from ..data.arpa import NEVER, Arpa, Section
from ..data.tokens import item_at
from ..errors import DataError
from ..numeric.arrays import Bools, Floats, Ints, frozen, offsets_of
from ..numeric.kernels import kernel
from ..numeric.lanes import prefetch
from .ngrams import AT_ONCE, EMPTY, MAX_VOCABULARY, Ngrams, check_size, claim, expect, find, match, room_for
from .vocabulary import END, SPECIAL, UNKNOWN

_LN10 = np.float32(np.log(10))
_NO_UNKNOWN = -100.0  # KenLM's value for unknown words in a model without <unk>


def to_arpa(words: tuple[str, ...], model: Ngrams) -> Arpa:
    start = len(words)  # the id of "<s>"
    rows = np.arange(start, dtype=np.int32)[:, None]
    backoffs = np.zeros(len(model.entries), np.float32)
    backoffs[: len(model.backoffs)] = model.backoffs / _LN10
    logprobs = np.insert(model.unigrams / _LN10, 0, NEVER)
    sections = [Section(np.insert(rows, 0, start, axis=0), logprobs, np.insert(backoffs[:start], END + 1, 0))]
    rows[END] = start
    for low, high, end in zip(model.levels, model.levels[1:], model.levels[2:], strict=False):
        last, logprobs = model.entries[high:end].T
        rows = np.column_stack(
            [rows.repeat(np.diff(model.children[low : high + 1]), axis=0), last.astype(np.int32)]
        )
        if (used := last != EMPTY).any():  # PocketSphinx cannot load an empty order
            sections.append(Section(rows[used], logprobs[used] / _LN10, backoffs[high:end][used]))
    if len(sections) == 1:  # KenLM needs a bigram, so here is one that changes no score
        logprobs = model.unigrams[[END]] / _LN10 + backoffs[END]
        sections.append(Section(np.array([[start, END]], np.int32), logprobs, np.zeros(1, np.float32)))
    return Arpa([*words, "<s>"], sections)


def from_arpa(arpa: Arpa, path: Path) -> tuple[list[str], Ngrams]:
    """Return the vocabulary and the model, which scores as the file does. This uses the sections up."""
    if len(arpa.words) > MAX_VOCABULARY:
        raise DataError(f"{path}: this is past the limit of {MAX_VOCABULARY:,} words. Prune the vocabulary.")
    start, end = arpa.words.index("<s>"), arpa.words.index("</s>")
    unknown = "<unk>" if "<unk>" in arpa.words else "<UNK>"
    marks = {"<s>": END, "</s>": END, unknown: UNKNOWN}
    words = [*SPECIAL, *filterfalse(marks.__contains__, arpa.words)]
    numbers = np.fromiter(map(marks.get, arpa.words, repeat(EMPTY)), np.int32, len(arpa.words))
    numbers[numbers == EMPTY] = np.arange(len(SPECIAL), len(words))

    sections = arpa.sections
    for level, section in enumerate(sections):
        usable = _convert(*section, numbers, start, end)
        if not usable.all():
            sections[level] = Section._make(column[usable] for column in section)

    # END is predicted as "</s>" is, and backs off as "<s>" does.
    _, logprobs, backoffs = sections[0]
    logprobs[start], backoffs[end] = logprobs[end], backoffs[start]
    size = len(words)
    entries, weights = np.zeros((size, 2), np.float32), np.zeros(size, np.float32)
    entries[:, 0], entries[UNKNOWN, 1] = np.arange(size), _NO_UNKNOWN * _LN10
    entries[numbers, 1], weights[numbers] = logprobs, backoffs
    unigrams = Ngrams(offsets_of([size]), entries, weights[:0], np.array([size], np.int32))
    return words, _build(frozen(unigrams), weights, sections, words, path)


def _build(model: Ngrams, weights: Floats, sections: list[Section], words: list[str], path: Path) -> Ngrams:
    """Add order after order to a model of unigrams, which have these back-off weights."""
    backoffs = [weights]  # of each order's nodes
    while model.order < len(sections):
        section = sections[model.order]
        parents = np.empty(len(section.ids), np.int32)
        _find_parents(model, section.ids, parents)
        if (orphans := parents == EMPTY).any():
            # Pruning removed n-grams that these start with. Go back an order to add them, as yet unscored.
            ids = np.unique(section.ids[orphans, :-1], axis=0)
            added = Section(ids, np.full(len(ids), np.nan, np.float32), np.zeros(len(ids), np.float32))
            model = model.shortened()
            columns = zip(sections[model.order], added, strict=True)
            sections[model.order] = Section._make(map(np.concatenate, columns))
            backoffs.pop()
            continue
        if len(unscored := np.flatnonzero(np.isnan(section.logprobs))):  # each gets what backing off gives
            lower = match(model, frozen(section.ids[unscored].ravel()))[0][model.order :: model.order + 1]
            section.logprobs[unscored] = lower + backoffs[-1][parents[unscored]]

        check_size(len(model.entries) + len(parents) * 3 // 2)
        firsts = _make_room(parents, len(model.entries) - model.levels[-2], len(model.entries))
        entries = np.empty((firsts[-1], 2), np.float32)  # NumPy asks for huge pages, and kernels do not
        entries[: firsts[0]] = model.entries
        weights = np.zeros(firsts[-1] - firsts[0] if model.order + 1 < len(sections) else 0, np.float32)
        if (repeated := _settle(section, parents, firsts, entries, weights)) != EMPTY:
            ngram = " ".join(words[word] for word in section.ids[repeated]).replace("</s> ", "<s> ")
            raise DataError(f"{path}: the n-gram {ngram!r} is listed twice. Remove one of its lines.")
        levels, children = np.append(model.levels, len(entries)), np.append(model.children[:-1], firsts)
        model = frozen(Ngrams(levels, entries, np.concatenate(backoffs), children))
        backoffs.append(weights)
    return model


@kernel
def _convert(ids: Ints, logprobs: Floats, backoffs: Floats, numbers: Ints, start: int, end: int) -> Bools:
    """Change to our ids and natural logs. Say which n-grams a sentence can hold: not IRSTLM's "<s> <s>"."""
    usable, last = np.ones(len(ids), np.bool_), ids.shape[1] - 1
    for row in range(len(ids)):
        logprobs[row] *= _LN10
        backoffs[row] *= 0 if ids[row, last] == end else _LN10
        for column in range(last + 1):
            word = ids[row, column]
            if (word == start and column > 0) or (word == end and column < last):
                usable[row] = False
            ids[row, column] = numbers[word]
    return usable


@kernel
def _find_parents(model: Ngrams, ids: Ints, parents: Ints) -> None:
    """Set where each n-gram less its last word is among the model's longest, or EMPTY."""
    entries, children = model.entries, model.children
    for start in range(0, len(ids), AT_ONCE):
        rows, nodes = ids[start : start + AT_ONCE], parents[start : start + AT_ONCE]
        for row in range(len(rows)):
            nodes[row] = rows[row, 0]
        for column in range(1, ids.shape[1] - 1):
            for row in range(len(rows)):
                expect(entries, children, max(nodes[row], 0), rows[row, column])
            for row in range(len(rows)):
                if nodes[row] != EMPTY:
                    nodes[row] = find(entries, children, nodes[row], rows[row, column])
        for row in range(len(rows)):
            nodes[row] = max(nodes[row] - model.levels[-2], EMPTY)


@kernel
def _make_room(parents: Ints, contexts: int, first: int) -> Ints:
    """Return the first child of each of so many contexts, from `first` on, and then the number of nodes."""
    firsts = np.zeros(contexts + 1, np.int32)
    for parent in parents:
        firsts[parent + 1] += 1
    firsts[0] = first
    for parent in range(1, len(firsts)):
        firsts[parent] = firsts[parent - 1] + room_for(firsts[parent])
    return firsts


@kernel
def _settle(section: Section, parents: Ints, firsts: Ints, entries: Floats, backoffs: Floats) -> int:
    """Enter the n-grams, and their back-off weights if there is room. Return a repeat's row, or EMPTY."""
    for node in range(firsts[0], len(entries)):
        entries[node, 0], entries[node, 1] = EMPTY, 0
    for row in range(len(parents)):
        ahead, parent = min(row + 16, len(parents) - 1), item_at(parents, row)
        prefetch(firsts, item_at(parents, min(row + 32, len(parents) - 1)))
        expect(entries, firsts, item_at(parents, ahead), section.ids[ahead, -1])
        node = claim(entries, item_at(firsts, parent), item_at(firsts, parent + 1), section.ids[row, -1])
        if node == EMPTY:
            return row
        entries[node, 1] = section.logprobs[row]
        if len(backoffs):
            backoffs[node - firsts[0]] = section.backoffs[row]
    return EMPTY
