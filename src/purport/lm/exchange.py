"""Converts between the trie and the tables of an ARPA file."""

from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Ints, Longs, frozen, offsets_of
from ..data.arpa import NEVER, Arpa, Section
from ..errors import DataError
from .ngrams import Ngrams, hash_children, match
from .vocabulary import END, SPECIAL, UNKNOWN

_LN10 = np.float32(np.log(10))
_NO_UNKNOWN = -100.0  # KenLM's value for unknown words in a model without <unk>


def to_arpa(words: tuple[str, ...], model: Ngrams) -> Arpa:
    start = len(words)  # the id of "<s>"
    backoffs = np.zeros(len(model.words), np.float32)
    backoffs[: len(model.backoffs)] = model.backoffs / _LN10
    rows = np.arange(start, dtype=np.int32)[:, None]
    sections = [
        Section(
            np.insert(rows, 0, start, axis=0),
            np.insert(model.logprobs[:start] / _LN10, 0, NEVER),
            np.insert(backoffs[:start], END + 1, 0),
        )
    ]
    rows[END] = start
    for order in range(2, model.order + 1):
        nodes = slice(*model.levels[order - 1 : order + 1])
        rows = np.column_stack([rows[model.parents(order) - model.levels[order - 2]], model.words[nodes]])
        if len(rows):  # PocketSphinx cannot load an empty order
            sections.append(Section(rows, model.logprobs[nodes] / _LN10, backoffs[nodes]))
    return Arpa([*words, "<s>"], sections)


def from_arpa(arpa: Arpa, path: Path) -> tuple[list[str], Ngrams]:
    """Return the vocabulary and the model, which scores as the file does."""
    start, end = arpa.words.index("<s>"), arpa.words.index("</s>")
    unknown = "<unk>" if "<unk>" in arpa.words else "<UNK>"
    words = [*SPECIAL, *(word for word in arpa.words if word not in ("<s>", "</s>", unknown))]
    index = {word: number for number, word in enumerate(words)} | {"<s>": END, unknown: UNKNOWN}
    renumber = np.array([index[word] for word in arpa.words], np.int32)

    sections = []
    for ids, logprobs, backoffs in arpa.sections:
        # No sentence holds the others, such as IRSTLM's "<s> <s>".
        usable = (ids[:, 1:] != start).all(axis=1) & (ids[:, :-1] != end).all(axis=1)
        backoffs = np.where(ids[:, -1] == end, np.float32(0), backoffs)
        sections.append(Section(ids[usable], logprobs[usable] * _LN10, backoffs[usable] * _LN10))

    listed = sections[0].ids[:, 0]
    if len(listed) > len(arpa.words):
        raise _repeated(path, arpa.words[np.bincount(listed).argmax()])
    logprobs, backoffs = np.zeros((2, len(words)), np.float32)
    logprobs[UNKNOWN] = _NO_UNKNOWN * _LN10
    logprobs[renumber[listed != start]] = sections[0].logprobs[listed != start]
    backoffs[renumber[listed != end]] = sections[0].backoffs[listed != end]
    tables = [Section(np.arange(len(words), dtype=np.int32)[:, None], logprobs, backoffs)]
    tables += [section._replace(ids=renumber[section.ids]) for section in sections[1:]]
    return words, _build(tables, words, path)


def _build(tables: list[Section], words: list[str], path: Path) -> Ngrams:
    """Sort n-grams into a trie, adding those that pruning removed but that longer ones start with."""
    size = len(words)
    columns: list[list[Any]] = [[tables[0].ids[:, 0]], [tables[0].logprobs], [tables[0].backoffs]]
    children: list[Longs] = []
    sizes = [size]
    added: list[tuple[Longs, Ints]] = []
    prefixes = [table.ids[:, 0].astype(np.int64) for table in tables[1:]]  # as nodes within the last order
    for level, table in enumerate(tables[1:], 1):
        keys = [
            prefix * size + longer.ids[:, level]
            for prefix, longer in zip(prefixes, tables[level:], strict=True)
        ]
        distinct, nodes = np.unique(np.concatenate(keys), return_inverse=True)
        own, *prefixes = np.split(nodes, offsets_of([*map(len, keys)])[1:-1])
        times = np.bincount(own, minlength=len(distinct))
        if (times > 1).any():
            ngram = " ".join(words[word] for word in table.ids[times[own].argmax()])
            raise _repeated(path, ngram.replace("</s> ", "<s> "))
        for prefix, longer in zip(prefixes, tables[level + 1 :], strict=True):
            missing = times[prefix] == 0
            added.append((prefix[missing] + sum(sizes), longer.ids[missing, : level + 1]))
        logprobs, backoffs = np.zeros((2, len(distinct)), np.float32)
        logprobs[own], backoffs[own] = table.logprobs, table.backoffs
        for column, values in zip(columns, (distinct % size, logprobs, backoffs), strict=True):
            column.append(values)
        children.append(np.searchsorted(distinct, np.arange(sizes[-1]) * size) + sum(sizes))
        sizes.append(len(distinct))

    firsts = np.concatenate([*children, [sum(sizes)]]).astype(np.int32)
    last_words, logprobs, backoffs = map(np.concatenate, columns)
    last_words = last_words.astype(np.int32)
    slots = hash_children(last_words, firsts)
    model = frozen(
        Ngrams(offsets_of(sizes), last_words, logprobs[:], backoffs[: len(firsts) - 1], firsts, slots)
    )
    for nodes, rows in added:  # shortest first: each gets what backing off gave it
        order = rows.shape[1]
        lower, found = match(model, frozen(rows.ravel()), order - 1)
        logprobs[nodes] = lower[order - 1 :: order] + backoffs[found[-1, order - 2 :: order]]
    return model


def _repeated(path: Path, ngram: str) -> DataError:
    return DataError(f"{path}: the n-gram {ngram!r} is listed twice. Remove one of its lines.")
