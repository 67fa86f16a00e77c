"""Compiles wordings into the nodes of an automaton, from the end of each backward. Equal nodes are one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_

from ..data.projects.wordings import leaves
from ..data.records import Blank, Group, Wording
from ..engine.templates.automaton import (
    ACCEPT,
    CALL,
    FORK,
    FREE,
    GAP,
    MOST_SHUFFLED,
    NAME,
    NEXT,
    OPENERS,
    OPENS_END,
    OPENS_LETTERS,
    OPENS_NAME,
    OPENS_RETURN,
    OPENS_VALUE,
    RETURN,
    SHUFFLE,
    STEP,
    VALUE,
    WORD,
    letter_bit,
)
from ..text.tokens import SPACED, folded_tokens, tokens_of

# The ways to fill a blank: a step and its row of `blanks`, or words to say.
Fillings = Callable[[Blank], Sequence[tuple[int, int] | str]]
_DEEPEST_MERGE = 24  # steps
_OPENERS = {NAME: OPENS_NAME, VALUE: OPENS_VALUE, FREE: OPENS_LETTERS | OPENS_END}


class NodeWriter:
    def __init__(self, fillings: Fillings) -> None:
        self.nodes: list[tuple[int, int, int, int, int]] = []
        self.branches: list[int] = []
        self.letters: list[int] = []
        self._fillings = fillings
        self._numbers: dict[tuple[int, int, int, int], int] = {}
        self._runs: dict[str | tuple[int, ...], tuple[int, int]] = {}
        self._words: dict[str, list[str]] = {}  # "" is a gap
        self._uses: Counter[int] = Counter()
        self._routines: dict[int, int] = {}
        self._return = self._node(RETURN, 0, 0, 0, OPENS_RETURN)

    def write(self, wordings: Sequence[tuple[Wording, int]]) -> None:
        """Write wordings with their classes. The last node is then the start."""
        whole = Group("any", tuple(wording for wording, _ in wordings), 0, 0)
        self._split({part for part in leaves(whole) if isinstance(part, str)})
        self._count_uses(whole)
        for wording in whole.parts:  # as calls, the equal groups that templates begin with are equal steps
            if isinstance(wording, Group) and wording.kind == "all":
                self._uses.update(map(id, wording.parts))
        starts = [
            self._before(wording, self._node(ACCEPT, number, place, 0, OPENS_END))
            for place, (wording, number) in enumerate(wordings)
        ]
        self.nodes.append(self.nodes[self._merged(starts, _DEEPEST_MERGE)])

    def _merged(self, starts: list[int], depth: int) -> int:
        """Return a fork in which the branches that begin with the same steps take those together."""
        alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for start in starts:
            alike[self.nodes[start][:NEXT]].append(start)
        branches = []
        for (step, low, high), own in alike.items():
            if len(own) > 1 and depth and step != FORK:
                then = self._merged([self.nodes[start][NEXT] for start in own], depth - 1)
                branches.append(self._node(step, low, high, then, self._any_opener(own)))
            else:
                branches += own
        return self._fork(branches)

    def _any_opener(self, nodes: Iterable[int]) -> int:
        return reduce(or_, (self.nodes[node][OPENERS] for node in nodes), 0)

    def _count_uses(self, group: Group) -> None:
        for part in group.parts:
            if isinstance(part, Group):
                self._uses[id(part)] += 1
                if self._uses[id(part)] == 1:
                    self._count_uses(part)

    def _split(self, texts: Iterable[str]) -> None:
        texts = [*texts]
        tokens = tokens_of(texts)
        words, spaced = folded_tokens(tokens), tokens.rows[:, SPACED].tolist()
        for text, (first, end) in zip(texts, pairwise(tokens.first.tolist()), strict=True):
            found = self._words[text] = [""] * text[:1].isspace()
            for token in range(first, end):
                found += [""] * (token > first and spaced[token]) + [words[token]]
            found += [""] * text[-1:].isspace()

    def _before(self, wording: Wording, then: int) -> int:
        """Return the node that matches the wording and goes on with `then`."""
        if isinstance(wording, str):
            if wording not in self._words:
                self._split([wording])
            for word in reversed(self._words[wording]):
                then = self._word(word, then)
            return then
        if isinstance(wording, Blank):
            return self._fork(
                self._before(way, then)
                if isinstance(way, str)
                else self._node(*way, 0, then, _OPENERS[way[0]])
                for way in self._fillings(wording)
            )
        if self._uses[id(wording)] == 1:
            return self._group(wording, then)
        # Written out at each use, rules within rules could double the nodes at each level.
        if id(wording) not in self._routines:
            self._routines[id(wording)] = self._group(wording, self._return)
        routine = self._routines[id(wording)]
        return self._node(CALL, routine, 0, then, self._openers([routine], then))

    def _group(self, group: Group, then: int) -> int:
        if group.kind == "any":
            return self._fork(self._before(part, then) for part in group.parts)
        if group.kind == "shuffled" and len(group.parts) <= MOST_SHUFFLED:
            parts = tuple(self._before(part, self._return) for part in group.parts)
            then = self._word("", then)  # the spaces around the parts, should all be left out
            return self._node(SHUFFLE, *self._run(parts), then, self._openers(parts, then))
        for part in reversed(group.parts):
            then = self._before(part, then)
        return then

    def _word(self, word: str, then: int) -> int:
        if word:
            return self._node(WORD, *self._run(word), then, letter_bit(ord(word[0])))
        following = self.nodes[then]
        return then if following[STEP] == GAP else self._node(GAP, 0, 0, then, following[OPENERS])

    def _fork(self, targets: Iterable[int]) -> int:
        distinct = tuple(dict.fromkeys(targets))
        if len(distinct) == 1:
            return distinct[0]
        return self._node(FORK, *self._run(distinct), 0, self._any_opener(distinct))

    def _openers(self, routines: Sequence[int], then: int) -> int:
        may_be_empty = all(self.nodes[routine][OPENERS] & OPENS_RETURN for routine in routines)
        return self._any_opener(routines) & ~OPENS_RETURN | self.nodes[then][OPENERS] * may_be_empty

    def _run(self, items: str | tuple[int, ...]) -> tuple[int, int]:
        if items not in self._runs:
            store = self.letters if isinstance(items, str) else self.branches
            self._runs[items] = len(store), len(store) + len(items)
            store += map(ord, items) if isinstance(items, str) else items
        return self._runs[items]

    def _node(self, step: int, low: int, high: int, then: int, openers: int) -> int:
        number = self._numbers.setdefault((step, low, high, then), len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append((step, low, high, then, openers))
        return number
