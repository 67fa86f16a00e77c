"""Converts between the trie and the tables of an ARPA file."""

from pathlib import Path

import numpy as np

from ..arrays import Ints, Longs, frozen, offsets_of
from ..data.arpa import NEVER, Arpa, Section
from ..errors import DataError
from ..kernels import kernel
from .ngrams import EMPTY, MAX_VOCABULARY, Ngrams, claim, match, room_for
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
    return Arpa([*words, "<s>"], sections)


def from_arpa(arpa: Arpa, path: Path) -> tuple[list[str], Ngrams]:
    """Return the vocabulary and the model, which scores as the file does."""
    if len(arpa.words) > MAX_VOCABULARY:
        raise DataError(f"{path}: this is past the limit of {MAX_VOCABULARY:,} words. Prune the vocabulary.")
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
    """Lay n-grams out as a trie, adding those that pruning removed but that longer ones start with."""
    size = len(words)
    entries = [np.column_stack([tables[0].ids.astype(np.float32), tables[0].logprobs])]
    backoffs, children, sizes = [tables[0].backoffs], [], [size]
    added: list[tuple[Ints, Ints]] = []
    prefixes = [table.ids[:, 0] for table in tables[1:]]  # as nodes within the last order
    for level, table in enumerate(tables[1:], 1):
        keys = [
            p * np.int64(size) + longer.ids[:, level]
            for p, longer in zip(prefixes, tables[level:], strict=True)
        ]
        distinct, kinds = np.unique(np.concatenate(keys), return_inverse=True)
        last, firsts, nodes = _lay_out(distinct // size, distinct % size, sizes[-1])
        own, *prefixes = np.split(nodes[kinds], offsets_of([*map(len, keys)])[1:-1])
        times = np.bincount(own, minlength=len(last))
        if (times > 1).any():
            ngram = " ".join(words[word] for word in table.ids[times[own].argmax()])
            raise _repeated(path, ngram.replace("</s> ", "<s> "))
        for prefix, longer in zip(prefixes, tables[level + 1 :], strict=True):
            missing = times[prefix] == 0
            added.append((prefix[missing] + sum(sizes), longer.ids[missing, : level + 1]))
        entries.append(np.zeros((len(last), 2), np.float32))
        backoffs.append(np.zeros(len(last), np.float32))
        entries[-1][:, 0], entries[-1][own, 1], backoffs[-1][own] = last, table.logprobs, table.backoffs
        children.append(firsts + sum(sizes))
        sizes.append(len(last))

    firsts, filled = np.concatenate([*children, [sum(sizes)]]).astype(np.int32), np.concatenate(entries)
    model = frozen(Ngrams(offsets_of(sizes), filled[:], np.concatenate(backoffs)[: len(firsts) - 1], firsts))
    for nodes, rows in added:  # shortest first: each gets what backing off gave it
        order = rows.shape[1]
        lower, found = match(model, frozen(rows.ravel()), order - 1)
        filled[nodes, 1] = lower[order - 1 :: order] + model.backoffs[found[-1, order - 2 :: order]]
    return model


@kernel
def _lay_out(parents: Longs, last: Longs, contexts: int) -> tuple[Ints, Ints, Ints]:
    """Place n-grams sorted by parent. Return the nodes' words, the parents' first nodes, and their own."""
    words = np.full(room_for(len(last)), EMPTY, np.int32)
    firsts, nodes = np.empty(contexts, np.int32), np.empty(len(last), np.int32)
    size = end = 0
    for parent in range(contexts):
        start, firsts[parent] = end, size
        while end < len(last) and parents[end] == parent:
            end += 1
        size += room_for(end - start)
        for ngram in range(start, end):
            nodes[ngram] = claim(words, firsts[parent], size, last[ngram])
    return words[:size], firsts, nodes


def _repeated(path: Path, ngram: str) -> DataError:
    return DataError(f"{path}: the n-gram {ngram!r} is listed twice. Remove one of its lines.")
