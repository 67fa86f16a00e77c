"""Exact n-best lists from a PocketSphinx lattice, whose own lists repeat themselves and misreport scores."""

import heapq
import math
import re
from collections import defaultdict
from functools import cache

import kenlm

LANGUAGE_WEIGHT, INSERTION = 9.5, 0.65  # PocketSphinx's defaults
BEAM = 14  # nats behind the best path, under the bigram


class Lattice:
    """Nodes hold words, None for silence. Scores are in nats, with the acoustics scaled to the model's."""

    def __init__(self, text, bigram):
        head, tail = text.split("\nEdges ")
        nodes = re.findall(r"^(\d+) (\S+?)(?:\(\d+\))? (\d+) \d+ \d+ ;", head, re.MULTILINE)
        self.words = {int(node): None if word[0] in "<[" else word for node, word, _ in nodes}
        self.start, self.end = (
            int(re.search(rf"^{name} (\d+)", head, re.M)[1]) for name in ("Initial", "Final")
        )
        frames = {int(node): int(frame) for node, _, frame in nodes}
        scale = math.log(1.0001) / LANGUAGE_WEIGHT
        edges = [tuple(map(int, edge)) for edge in re.findall(r"^(\d+) (\d+) (-?\d+)$", tail, re.MULTILINE)]
        edges = [(a, b, score * scale) for a, b, score in sorted(edges, key=lambda edge: frames[edge[0]])]

        @cache
        def pair(before, word):
            before = before or "<unk>"
            return (
                list(bigram.full_scores(f"{before} {word}", False, False))[1][0] * math.log(10) if word else 0
            )

        rough = [score + pair(self.words[a], self.words[b]) for a, b, score in edges]
        forward, backward = (defaultdict(lambda: -math.inf, {node: 0.0}) for node in (self.start, self.end))
        for (a, b, _), score in zip(edges, rough, strict=True):
            forward[b] = max(forward[b], forward[a] + score)
        self.edges = defaultdict(list)
        for (a, b, acoustic), score in zip(edges[::-1], rough[::-1], strict=True):
            backward[a] = max(backward[a], backward[b] + score)
            if forward[a] + score + backward[b] > forward[self.end] - BEAM:
                self.edges[a].append((b, acoustic))

    def nbest(self, model, depth):
        """Return the best distinct sentences under a KenLM model, by A* search with an exact look-ahead."""

        @cache
        def step(state, word):
            after = kenlm.State()
            if word is None:
                return 0.0, state
            return model.BaseScore(state, word, after) * math.log(10) + math.log(
                INSERTION
            ) / LANGUAGE_WEIGHT, after

        @cache
        def moves(node, state):
            return [
                (to, acoustic + score, after)
                for to, acoustic in self.edges[node]
                for score, after in [step(state, self.words[to])]
            ]

        @cache
        def rest(node, state):
            if node == self.end:
                return step(state, "</s>")[0]
            return max(
                (score + rest(to, after) for to, score, after in moves(node, state)), default=-math.inf
            )

        state = kenlm.State()
        model.BeginSentenceWrite(state)
        queue, seen, found = [(-rest(self.start, state), self.start, (), 0.0, state)], set(), []
        while queue and len(found) < depth:
            promise, node, words, so_far, state = heapq.heappop(queue)
            if (node, words) in seen:
                continue
            seen.add((node, words))
            if node == self.end:
                found.append({"text": " ".join(words), "score": -promise})
            for to, score, after in moves(node, state):
                longer = (*words, self.words[to]) if self.words[to] else words
                heapq.heappush(
                    queue, (-(so_far + score + rest(to, after)), to, longer, so_far + score, after)
                )
        return found
