"""Patterns over tokens: regular expressions in which `<kind>` stands for a token that can be of that kind.

`<a|b>` is a token of either kind, `<name=kind>` captures its meaning, and `(?P<name>...)` captures tokens.
What a pattern finds depends only on the kinds, which repeat far more than words do, so it is cached by them.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from .tokens import LETTERS, Token

Said = dict[str, Any]  # what was captured, by name
Plan = tuple[tuple[str, str, int, int], ...]  # name, kind (none for a run of tokens), first token, end

_SYMBOL = re.compile(r"(?<!\?P)<(?:(\w+)=)?([\w|]+)>")
_CACHED_SHAPES = 4096


def uncaptured(source: str) -> str:
    return re.sub(r"\?P<\w+>", "?:", re.sub(r"<\w+=", "<", source))


class Pattern:
    def __init__(self, source: str) -> None:
        self._source = source
        self._whole = lru_cache(_CACHED_SHAPES)(self._plan_whole)
        self._starts = lru_cache(_CACHED_SHAPES)(self._plan_starts)

    def read(self, tokens: Sequence[Token]) -> Said | None:
        """Return what the pattern captures, if it matches all of the tokens."""
        plan = self._whole(_shape(tokens))
        return None if plan is None else _follow(plan, tokens)

    def read_start(self, tokens: Sequence[Token]) -> tuple[Said, int]:
        """Return what the longest match at the start captures, and how many tokens it takes: 0 for none."""
        for size, plan in self._starts(_shape(tokens)):
            return _follow(plan, tokens), size
        return {}, 0

    def beginnings(self, shape: str) -> list[tuple[int, Plan]]:
        """Return each match at the start, the longest first, with its number of tokens."""
        # What lies beyond a token that the pattern has no use for cannot matter, so it stays out of the key.
        usable = self._usable.match(shape)
        return self._starts(usable[0]) if usable else []

    @cached_property
    def _usable(self) -> re.Pattern[str]:
        kinds = {kind for _, choices in _SYMBOL.findall(self._source) for kind in choices.split("|")}
        return re.compile(f"(?:[^ {''.join(map(LETTERS.__getitem__, kinds))}]*+[^ ]++ )+")

    @cached_property
    def _compiled(self) -> tuple[re.Pattern[str], dict[str, tuple[str, str]]]:
        captures: dict[str, tuple[str, str]] = {}

        def expand(symbol: re.Match[str]) -> str:
            letters = "".join(LETTERS[kind] for kind in symbol[2].split("|"))
            group = "?:"
            if symbol[1]:  # numbered, so that each branch of a choice can capture the same name
                group = f"?P<_{len(captures)}>"
                captures[f"_{len(captures)}"] = symbol[1], symbol[2]
            return f"({group}[^ {letters}]*+[^ ]++ )"

        return re.compile(_SYMBOL.sub(expand, "".join(self._source.split()))), captures

    def _plan_whole(self, shape: str) -> Plan | None:
        found = self._compiled[0].fullmatch(shape)
        return self._plan(found) if found else None

    def _plan_starts(self, shape: str) -> list[tuple[int, Plan]]:
        regex, matches = self._compiled[0], []
        end = len(shape) if regex.match(shape) else 0
        while end:
            if found := regex.fullmatch(shape, 0, end):
                matches.append((shape.count(" ", 0, end), self._plan(found)))
            end = shape.rfind(" ", 0, end - 1) + 1
        return matches

    def _plan(self, found: re.Match[str]) -> Plan:
        captures, plan = self._compiled[1], []
        for group, text in found.groupdict().items():
            if text is not None:
                first = found.string.count(" ", 0, found.start(group))
                plan.append((*captures.get(group, (group, "")), first, first + text.count(" ")))
        return tuple(plan)


class AnyOrder:
    """Patterns that may follow each other in any order, as long as no two capture the same name."""

    def __init__(self, *sources: str) -> None:
        self._patterns = [Pattern(source) for source in sources]
        self._plans = lru_cache(_CACHED_SHAPES)(self._find_plans)

    def read(self, tokens: Sequence[Token]) -> Iterator[Said]:
        """Yield each way to match all of the tokens: longer parts first, then earlier patterns."""
        return (_follow(plan, tokens) for plan in self._plans(_shape(tokens)))

    def _find_plans(self, shape: str) -> list[Plan]:
        if not shape:
            return [()]
        starts = [start for pattern in self._patterns for start in pattern.beginnings(shape)]
        plans = []
        for size, head in sorted(starts, key=lambda start: -start[0]):
            names = {name for name, *_ in head}
            for rest in self._plans(shape.split(" ", size)[-1]):
                if names.isdisjoint([name for name, *_ in rest]):
                    plans.append((*head, *[(name, kind, a + size, b + size) for name, kind, a, b in rest]))
        return plans


def _shape(tokens: Sequence[Token]) -> str:
    return "".join([token.shape for token in tokens])


def _follow(plan: Plan, tokens: Sequence[Token]) -> Said:
    return {name: tokens[first].means[kind] if kind else tokens[first:end] for name, kind, first, end in plan}
