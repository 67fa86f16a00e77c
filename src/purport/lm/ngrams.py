"""A back-off n-gram model as a trie in flat arrays, and the kernels that query it.

Nodes are numbered order by order, and a word's unigram node is its id. The children of a node, which are
the words seen after it, lie together as a small hash table with some nodes left empty. So they can be
listed, and one is found and scored with a single cache miss.
"""

from typing import NamedTuple

import numpy as np

from ..data.tokens import PADDING, item_at
from ..errors import DataError
from ..numeric.arrays import Doubles, Floats, Ints, Longs
from ..numeric.boxes import Box
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import prefetch
from .vocabulary import END, UNUSUAL, WordTable, read_word

EMPTY = -1
MAX_VOCABULARY = 16_000_000  # ids are stored beside probabilities, as 32-bit floats
_MAX_NODES = 2**31 - 1
_AT_ONCE = 64  # words whose n-grams are fetched together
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
    while entries[node, 0] != EMPTY:
        if entries[node, 0] == word:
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


@kernel
def match(model: Ngrams, ids: Ints) -> tuple[Floats, Ints]:
    """Return each word's log probability after those before it, and the n-grams that end at it.

    nodes[k, t] is the (k + 1)-gram that ends at t, or EMPTY.
    """
    logprobs, nodes = np.empty(len(ids), np.float32), np.empty((len(model.levels) - 1, len(ids)), np.int32)
    for t in range(len(ids)):
        nodes[0, t] = ids[t]
    _match_into(model, len(ids), logprobs, nodes)
    return logprobs, nodes


@leaf
def _match_into(model: Ngrams, count: int, logprobs: Floats, nodes: Ints) -> None:
    """Match `count` words in nodes[0]. Going order by order lets memory be asked for many at once."""
    entries, children, ids = model.entries, model.children, nodes[0]
    for t in range(count):
        logprobs[t] = entries[ids[t], 1]
    for start in range(0, count, _AT_ONCE):
        first, end = max(start, 1), min(start + _AT_ONCE, count)
        for k in range(1, len(nodes)):
            shorter, longer = nodes[k - 1], nodes[k]
            longer[0] = EMPTY
            for t in range(first, end):
                expect(entries, children, max(item_at(shorter, t - 1), 0), item_at(ids, t))
            for t in range(first, end):
                parent = item_at(shorter, t - 1)
                node = longer[t] = (
                    find(entries, children, parent, item_at(ids, t)) if parent != EMPTY else EMPTY
                )
                if node != EMPTY:
                    logprobs[t] = entries[node, 1]
                    if k + 1 < len(nodes):
                        prefetch(children, node)
                        prefetch(model.backoffs, node)
                elif parent != EMPTY:
                    logprobs[t] += model.backoffs[parent]


@kernel
def score_text(boxed: Box[tuple[Ngrams, WordTable]], text: bytes) -> float:
    """Return the log probability of one padded sentence, or infinity if it has to be normalized first."""
    model, table = boxed.content
    room = len(text) // 2
    logprobs, nodes = np.empty(room, np.float32), np.empty((len(model.levels) - 1, room), np.int32)
    nodes[0, 0], count, at = END, 1, 0
    while at + PADDING < len(text):
        word, length = read_word(text, at, table)
        if word == UNUSUAL:
            return np.inf
        if len(nodes) > 1:
            expect(model.entries, model.children, nodes[0, count - 1], word)
        nodes[0, count] = word
        count, at = count + (length > 0), at + length + 1
    nodes[0, count] = END
    _match_into(model, count + 1, logprobs, nodes)
    total = 0.0
    for t in range(count):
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
    entries, children, size, places = model.entries, model.children, model.levels[1], nodes.shape[1]
    cells = np.empty(places * size + 1, np.float32)  # EMPTY, as an index, is the spare last cell
    for t in range(places):
        row = cells[t * size :]
        for k in range(-1, len(nodes) - 1):
            skipped = np.float32(0)  # the back-off weights of the longer contexts
            for longer in range(k + 1, len(nodes) - 1):
                if nodes[longer, t] != EMPTY:
                    skipped += model.backoffs[nodes[longer, t]]
            if k < 0:
                for word in range(size):
                    row[word] = entries[word, 1] + skipped
            elif nodes[k, t] != EMPTY:
                for node in range(children[nodes[k, t]], children[nodes[k, t] + 1]):
                    row[int(entries[node, 0])] = entries[node, 1] + skipped
    return cells[:-1].reshape(places, size)
