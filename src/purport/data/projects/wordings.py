"""Turns a template in hassil's syntax into a `Wording`, with its rules expanded and its limits checked."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import permutations, product
from math import factorial, prod
from typing import Any, Literal, NamedTuple

from ...errors import suggest
from ..examples.labelled import MAX_EXAMPLE, check_length
from ..records import Blank, Group, Wording
from .yaml_nodes import Node

MAX_NESTING = 64  # brackets and rules inside each other


class Reference(NamedTuple):
    """A template's `{list:slot}`."""

    list_name: str
    slot: str | None  # None where the words are only captured for a spoken response
    numbers: tuple[int, int, int] | None  # an inline range
    node: Node


class Compiler:
    """Compiles templates that share rules. `fill` returns None for a list with nothing to offer."""

    def __init__(self, rules: Mapping[str, Node], fill: Callable[[Reference], Blank | None]) -> None:
        self._rules, self._fill = rules, fill
        self._expanded: dict[str, tuple[Wording | None, int]] = {}  # each rule's wording, and its nesting
        self._expanding: list[str] = []
        self._deepest = 0

    def compile(self, node: Node, depth: int = 0) -> Wording | None:
        """Return the template's wordings, or None if each needs a list that is empty."""
        from hassil.parser import ParseError

        check_length(node.name(), node.origin)
        try:
            expression = _parse(node.name())
        except (ParseError, AssertionError, RecursionError, ValueError) as error:
            raise node.error(
                f"the template {node.text()[:80]!r} is malformed. Close each bracket, put something in it, "
                "and write \\ before one that is meant as text."
            ) from error
        return self._convert(expression, node, depth)

    def _convert(self, expression: Any, node: Node, depth: int) -> Wording | None:
        self._reach(depth, node)
        kind = type(expression).__name__
        if kind == "TextChunk":
            return str(expression.original_text)
        if kind == "RuleReference":
            return self._expand(expression.rule_name, node, depth)
        if kind == "ListReference":
            slot = None if expression.is_capture else expression.slot_name.strip()
            numbers = expression.get_inline_range()
            if slot == "" or (
                numbers and not (numbers[0] <= numbers[1] < 10**15 and 0 < numbers[2] < 10**15)
            ):
                raise node.error("a list reference is malformed. Write {list}, {list:slot} or {1..9:slot}.")
            return self._fill(Reference(expression.list_name.strip(), slot, numbers, node))
        parts = [self._convert(item, node, depth + 1) for item in expression.items]
        alive = [part for part in parts if part is not None]
        if (parts and not alive) or (kind != "Alternative" and len(alive) < len(parts)):
            return None
        joined = join("any" if kind == "Alternative" else "all" if kind == "Sequence" else "shuffled", alive)
        if isinstance(joined, Group) and joined.size > MAX_EXAMPLE:
            raise node.error(f"this expands to over {MAX_EXAMPLE:,} characters. Shorten it or its rules.")
        return joined

    def _expand(self, rule: str, node: Node, depth: int) -> Wording | None:
        if rule not in self._rules:
            raise node.error(f"unknown rule <{rule}>. {suggest(rule, self._rules)}")
        if rule in self._expanding:
            raise node.error(f"the rule <{rule}> refers to itself. Write the repeats out.")
        if rule not in self._expanded:
            self._expanding.append(rule)
            outer, self._deepest = self._deepest, depth
            self._expanded[rule] = self.compile(self._rules[rule], depth + 1), self._deepest - depth
            self._deepest = outer
            self._expanding.pop()
        wording, nesting = self._expanded[rule]
        self._reach(depth + nesting, node)
        return wording

    def _reach(self, depth: int, node: Node) -> None:
        self._deepest = max(self._deepest, depth)
        if depth > MAX_NESTING:
            raise node.error(f"brackets and rules are nested over {MAX_NESTING} deep here. Flatten them.")


def join(kind: Literal["all", "any", "shuffled"], parts: list[Wording]) -> Wording:
    if len(parts) < 2:
        return parts[0] if parts else ""
    sizes, counts = list(map(size_of, parts)), list(map(ways_of, parts))
    orders = factorial(min(len(parts), 20)) if kind == "shuffled" else 1
    ways, size = (sum(counts), max(sizes)) if kind == "any" else (prod(counts) * orders, sum(sizes))
    return Group(kind, tuple(parts), min(ways, 1e30), size + 1)


def ways_of(wording: Wording) -> float:
    return wording.ways if isinstance(wording, Group) else 1.0


def size_of(wording: Wording) -> int:
    return wording.size if isinstance(wording, Group) else len(wording) if isinstance(wording, str) else 1


def leaves(wording: Wording) -> Iterator[str | Blank]:
    """Yield the text and the blanks in a wording, visiting a shared rule once."""
    waiting, seen = [wording], set()
    while waiting:
        part = waiting.pop()
        if not isinstance(part, Group):
            yield part
        elif id(part) not in seen:
            seen.add(id(part))
            waiting += reversed(part.parts)


def spell_out(wording: Wording) -> Iterator[str]:
    """Yield every text of a wording that has no blanks."""
    if not isinstance(wording, Group):
        yield str(wording)
    elif wording.kind == "any":
        for part in wording.parts:
            yield from spell_out(part)
    else:
        orders: Iterable[tuple[Wording, ...]] = (
            permutations(wording.parts) if wording.kind == "shuffled" else [wording.parts]
        )
        for order in orders:
            yield from map("".join, product(*map(spell_out, order)))


@lru_cache(4096)  # a rule is compiled anew for each group of sentences, whose lists may differ
def _parse(template: str) -> Any:
    from hassil import parse_sentence

    return parse_sentence(template).expression
