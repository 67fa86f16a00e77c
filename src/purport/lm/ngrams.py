"""A back-off n-gram model as a trie in flat arrays, and the kernels that query it.

Nodes are numbered order by order, and a word's unigram node is its id. The children of a node, which are
the words seen after it, lie together as a small hash table with some nodes left empty. So they can be
listed, and one is found and scored with a single cache miss.
"""

from typing import Any, NamedTuple

import numpy as np

from ..data.tokens import PADDING, expect_noted, item_at, note_token
from ..errors import DataError
from ..numeric.arrays import Doubles, Floats, Ints, Longs
from ..numeric.boxes import Box
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import prefetch
from .vocabulary import END, UNUSUAL, WordTable, word_of

EMPTY = -1
MAX_VOCABULARY = 16_000_000  # ids are stored beside probabilities, as 32-bit floats
_MAX_NODES = 2**31 - 1
AT_ONCE = 64  # words whose n-grams are fetched together
_STRETCH = 8192  # words in one call, so that what is found stays in the processor's cache


class Ngrams(NamedTuple):
    levels: Longs  # (order + 1,) the first node of each order, and then the number of nodes
    entries: Floats  # (nodes, 2) the last word or EMPTY, and the natural log of its probability
    backoffs: Floats  # natural logs, for the nodes below the highest order
    children: Ints  # for those nodes too, and one more: node n has children[n] up to children[n + 1]

    @property
    def order(self) -> int:
        return len(self.levels) - 1

    @property
    def unigrams(self) -> Floats:
        return self.entries[: self.levels[1], 1]

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.entries[:, 0] != EMPTY))

    def shortened(self) -> "Ngrams":
        """Return the model without its highest order."""
        contexts, nodes = self.levels[-3:-1]
        return Ngrams(
            self.levels[:-1], self.entries[:nodes], self.backoffs[:contexts], self.children[: contexts + 1]
        )


def check_size(nodes: int) -> None:
    if nodes > _MAX_NODES:
        raise DataError("There are more n-grams than a model can hold. Lower the order.")


@leaf
def room_for(children: int) -> int:
    return children + children // 2


@leaf
def _home(word: int, low: int, high: int) -> int:
    return low + (((word * 2654435769 & 0xFFFFFFFF) * (high - low)) >> 32)


@leaf
def claim(entries: Floats, low: int, high: int, word: int) -> int:
    """Give a word one of the empty nodes from `low` up to `high`, and return it, or EMPTY if it has one."""
    node = _home(word, low, high)
    while entries[np.uint64(node), 0] >= 0:
        if entries[np.uint64(node), 0] == np.float32(word):
            return EMPTY
        node = node + 1 if node + 1 < high else low
    entries[node, 0] = word
    return node


@leaf
def expect(entries: Floats, children: Ints, parent: int, word: int) -> None:
    """Start loading what `find` will read."""
    prefetch(entries, 2 * _home(word, item_at(children, parent), item_at(children, parent + 1)))


@leaf
def find(entries: Floats, children: Ints, parent: int, word: int) -> int:
    """Return the child of `parent` for `word`, or EMPTY."""
    low, high = item_at(children, parent), item_at(children, parent + 1)
    node = _home(word, low, high)
    for _ in range(high - low):
        held = entries[np.uint64(node), 0]
        if held == np.float32(word):
            return node
        if held < 0:
            break
        node = node + 1 if node + 1 < high else low
    return EMPTY


@leaf
def extend(model: Ngrams, context: int, word: int, lower: Any) -> tuple[int, Any]:
    """Return a word's node and log probability after a context, given the latter after one word less.

    This is the back-off rule. The context and the node may be EMPTY.
    """
    if context == EMPTY:
        return EMPTY, lower
    node = find(model.entries, model.children, context, word)
    if node == EMPTY:
        return EMPTY, lower + model.backoffs[np.uint64(context)]
    return node, model.entries[np.uint64(node), 1]


@leaf
def extend_all(model: Ngrams, contexts: Ints, place: int, logprobs: Floats) -> Any:
    """Turn every word's unigram score into its score after contexts[:, place], less the value returned.

    That value is what backing off all the way costs, so only the words seen there change. `logprobs` has
    a spare last cell, which EMPTY indexes.
    """
    skipped = np.float32(0)
    for k in range(len(contexts)):
        context = contexts[k, place]
        if context != EMPTY:
            skipped += model.backoffs[context]
            for node in range(model.children[context], model.children[context + 1]):
                logprobs[int(model.entries[node, 0])] = model.entries[node, 1] - skipped
    return skipped


@kernel
def match(model: Ngrams, ids: Ints) -> tuple[Floats, Ints]:
    """Return each word's log probability after those before it, and the n-grams that end at it.

    nodes[k, t] is the (k + 1)-gram that ends at t, or EMPTY.
    """
    logprobs, nodes = np.empty(len(ids), np.float32), np.empty((len(model.levels) - 1, len(ids)), np.int32)
    for t in range(len(ids)):
        nodes[0, t] = ids[t]
    _match_into(model, logprobs, nodes)
    return logprobs, nodes


@leaf
def _match_into(model: Ngrams, logprobs: Floats, nodes: Ints) -> None:
    """Match the words in nodes[0]. Going order by order lets memory be asked for many at once."""
    entries, children, ids, count = model.entries, model.children, nodes[0], len(logprobs)
    for t in range(count):
        logprobs[t] = entries[ids[t], 1]
    for start in range(0, count, AT_ONCE):
        first, end = max(start, 1), min(start + AT_ONCE, count)
        for k in range(1, len(nodes)):
            shorter, longer = nodes[k - 1], nodes[k]
            longer[0] = EMPTY
            for t in range(first, end):
                expect(entries, children, max(item_at(shorter, t - 1), 0), item_at(ids, t))
            for t in range(first, end):
                node, logprobs[t] = extend(model, item_at(shorter, t - 1), item_at(ids, t), logprobs[t])
                longer[t] = node
                if k + 1 < len(nodes):
                    prefetch(children, node)
                    prefetch(model.backoffs, node)


@kernel
def score_text(boxed: Box[tuple[Ngrams, WordTable]], text: bytes) -> float:
    """Return the log probability of one padded sentence, or infinity if it has to be normalized first."""
    model, table = boxed.content
    notes, count, at = np.empty((len(text) // 2, 4), np.int64), 0, 0
    while at + PADDING < len(text):
        length = note_token(text, at, table[0], notes, count)
        count, at = count + (length > 0), at + length + 1
    expect_noted(table[0], table[1], notes, count)
    logprobs, nodes = np.empty(count + 2, np.float32), np.empty((len(model.levels) - 1, count + 2), np.int32)
    nodes[0, 0] = nodes[0, count + 1] = END
    for t in range(count):
        word = nodes[0, t + 1] = word_of(text, table, notes[t, 0], notes[t, 1], notes[t, 2], notes[t, 3])
        if word == UNUSUAL:
            return np.inf
        prefetch(model.entries, 2 * word)
        prefetch(model.children, word)
        prefetch(model.backoffs, word)
    _match_into(model, logprobs, nodes)
    total = 0.0
    for t in range(count + 1):
        total += logprobs[t + 1]
    return total


def log_probability(model: Ngrams, ids: Ints) -> float:
    """Return that of a whole stream, but for the END that opens it."""
    total = 0.0
    for start in range(1, len(ids), _STRETCH):
        context = min(start, model.order)
        total += match(model, ids[start - context : start + _STRETCH])[0][context:].sum(dtype=np.float64)
    return total


@kernel
def score_sentences(model: Ngrams, ids: Ints, scores: Doubles) -> None:
    """Add the log probability of each sentence of a stream to its score."""
    logprobs, sentence = match(model, ids)[0], 0
    for t in range(1, len(ids)):
        scores[sentence] += logprobs[t]
        sentence += ids[t] == END


@kernel
def distributions(model: Ngrams, nodes: Ints) -> Floats:
    """Return the (places, vocabulary) log probabilities of what follows the nodes that `match` found."""
    size, places = model.levels[1], nodes.shape[1]
    cells = np.empty(places * size + 1, np.float32)
    for t in range(places):
        row = cells[t * size :]
        for word in range(size):
            row[word] = model.entries[word, 1]
        skipped = extend_all(model, nodes[:-1], t, row)
        for word in range(size):
            row[word] += skipped
    return cells[:-1].reshape(places, size)
