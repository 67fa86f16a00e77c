"""A back-off n-gram model as a trie in flat arrays, and the kernels that query it.

Nodes are numbered order by order, and a word's unigram node is its id. The children of a node, which are
the words seen after it, lie together and own a small hash table, so they can be both listed and looked up.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Longs
from ..kernels import kernel, leaf


class Ngrams(NamedTuple):
    levels: Longs  # (order + 1,) the first node of each order, and then the number of nodes
    words: Ints  # each node's last word
    logprobs: Floats  # natural logs
    backoffs: Floats  # natural logs, for the nodes below the highest order
    children: Ints  # for those nodes too, and one more: node n has children[n] up to children[n + 1]
    slots: Ints  # two for each child, in the same order: a node, or 0

    @property
    def order(self) -> int:
        return len(self.levels) - 1

    @property
    def vocabulary_size(self) -> int:
        return int(self.levels[1])

    def parents(self, order: int) -> Ints:
        """Return the parent of each node of an order above 1."""
        low, high = self.levels[order - 2 : order]
        return np.repeat(np.arange(low, high, dtype=np.int32), np.diff(self.children[low : high + 1]))


def hash_children(words: Ints, children: Ints) -> Ints:
    """Return the `slots` of a trie."""
    slots = np.zeros(2 * int(children[-1] - children[0]), np.int32)
    _fill_slots(words, children, slots)
    return slots


@kernel
def _fill_slots(words: Ints, children: Ints, slots: Ints) -> None:
    for parent in range(len(children) - 1):
        low, high = _slots_of(children, parent)
        for node in range(children[parent], children[parent + 1]):
            slot = _home(words[node], low, high)
            while slots[slot]:
                slot = slot + 1 if slot + 1 < high else low
            slots[slot] = node


@leaf
def _slots_of(children: Ints, parent: int) -> tuple[int, int]:
    return 2 * (children[parent] - children[0]), 2 * (children[parent + 1] - children[0])


@leaf
def _home(word: int, low: int, high: int) -> int:
    return low + (((word * 2654435769 & 0xFFFFFFFF) * (high - low)) >> 32)


@leaf
def find(words: Ints, children: Ints, slots: Ints, parent: int, word: int) -> int:
    """Return the child of `parent` for `word`, or -1."""
    low, high = _slots_of(children, parent)
    if low == high:
        return -1
    slot = _home(word, low, high)
    while slots[slot]:
        if words[slots[slot]] == word:
            return int(slots[slot])
        slot = slot + 1 if slot + 1 < high else low
    return -1


@kernel
def match(model: Ngrams, ids: Ints, order: int) -> tuple[Floats, Ints]:
    """Return each word's log probability after those before it, and the n-grams that end at it.

    nodes[k, t] is the (k + 1)-gram that ends at t, or -1. Going order by order keeps one word's look-up from
    waiting for the last one's, so that their cache misses overlap.
    """
    words, children, slots = model.words, model.children, model.slots
    logprobs = np.empty(len(ids), np.float32)
    nodes = np.full((order, len(ids)), -1, np.int32)
    for t in range(len(ids)):
        nodes[0, t], logprobs[t] = ids[t], model.logprobs[ids[t]]
    for k in range(1, order if len(slots) else 1):
        for start in range(1, len(ids), 512):
            end = min(start + 512, len(ids))
            parents, found, block = nodes[k - 1, start - 1 : end - 1], nodes[k, start:end], ids[start:end]
            # Two passes without branches read each word's first slot and its node, many at a time.
            for t in range(len(block)):
                low, high = _slots_of(children, max(parents[t], 0))
                found[t] = slots[min(_home(block[t], low, high), len(slots) - 1)] * (low < high)
            for t in range(len(block)):
                found[t] *= (words[found[t]] == block[t]) & (parents[t] >= 0)
            for t in range(len(block)):
                if not found[t]:
                    found[t] = find(words, children, slots, parents[t], block[t]) if parents[t] >= 0 else -1
            for t in range(len(block)):
                listed = np.float32(found[t] >= 0)
                lower = logprobs[start + t] + model.backoffs[max(parents[t], 0)] * np.float32(parents[t] >= 0)
                logprobs[start + t] = (
                    listed * model.logprobs[max(found[t], 0)] + (np.float32(1) - listed) * lower
                )
    return logprobs, nodes


@kernel
def distributions(model: Ngrams, nodes: Ints) -> Floats:
    """Return the (places, vocabulary) log probabilities of what follows the nodes that `match` found."""
    logprobs = np.empty((nodes.shape[1], model.levels[1]), np.float32)
    for t in range(nodes.shape[1]):
        row = logprobs[t]
        for k in range(-1, len(nodes) - 1):
            skipped = np.float32(0)  # the back-off weights of the longer contexts
            for longer in range(k + 1, len(nodes) - 1):
                if nodes[longer, t] >= 0:
                    skipped += model.backoffs[nodes[longer, t]]
            if k < 0:
                for word in range(len(row)):
                    row[word] = model.logprobs[word] + skipped
            elif nodes[k, t] >= 0:
                for node in range(model.children[nodes[k, t]], model.children[nodes[k, t] + 1]):
                    row[model.words[node]] = model.logprobs[node] + skipped
    return logprobs
