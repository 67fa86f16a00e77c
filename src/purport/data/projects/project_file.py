"""Reads purport.yml."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...errors import DataError, suggest
from ..catalogs import add_synonyms, catalog_of, read_catalog
from ..examples.labelled import labelled
from ..examples.markup import parse_markup
from ..records import (
    QUANTITIES,
    SLOT_TYPES,
    Blank,
    Catalog,
    Entry,
    Evidence,
    Example,
    Project,
    SlotSpec,
    Template,
    Value,
)
from .wordings import Compiler, Reference
from .yaml_nodes import Node

_KEYS = ("language", "slots", "rules", "intents", "examples", "negatives", "data", "evidence")
_SLOT_KEYS = (
    "catalog",
    "catalogs",
    "values",
    "closed",
    "type",
    "range",
    "half",
    "direction",
    "pattern",
    "patterns",
)
_INTENT_KEYS = ("domain", "context", "fixed", "required", "examples", "templates")
_PERCENT = (0.0, 100.0)


def data_paths(root: Node) -> list[Path]:
    """Return the other sources that a project includes."""
    root.fields(_KEYS)
    return [node.file() for node in root.get("data").items()]


def read_project_file(root: Node, project: Project, given: Collection[str]) -> Project:
    """Add a project to the data that it includes. `given` names the slots with catalogs from elsewhere."""
    declared = root.get("slots").fields()
    known = {*declared, *given, *project.slots, *(s.slot for e in project.examples for s in e.slots)}
    catalogs: dict[Path, Catalog] = {}
    intents = {name: _as_intent(name, node) for name, node in root.get("intents").fields().items()}
    project.absorb(
        Project(
            slots={name: _slot(name, node, catalogs) for name, node in declared.items()},
            negatives=[node.name() for node in _entries(root.get("negatives"))],
            evidence=_evidence(root.get("evidence")),
            required={
                name: {node.name(): node.origin for node in intent.get("required").items()}
                for name, intent in intents.items()
            },
        )
    )
    examples = [_example(node, None, Node({}, root.path, 1)) for node in _entries(root.get("examples"))]
    for name, intent in intents.items():
        examples += [_example(node, name, intent) for node in _entries(intent.get("examples"))]
    if not declared:  # with no declarations to check against, labels define the slots
        known |= {span.slot for example in examples for span in example.slots}

    for name, node in declared.items():
        _settle_range(name, node, project.slots[name])
    slots = _Slots(project.slots, declared, known)
    compiler = Compiler(root.get("rules").fields(), slots.fill)
    for name, intent in intents.items():
        project.templates += [_template(n, name, intent, compiler) for n in _entries(intent.get("templates"))]
    slots.take_labels(examples, str(root.path))
    for name, node in declared.items():
        if project.slots[name].closed and not project.slots[name].catalogs and name not in given:
            raise node.error(
                f"the slot {name!r} is closed but has no values. Give it `values` or a `catalog`."
            )
    project.examples += examples
    return project


class _Slots(NamedTuple):
    """Checks the slots that templates and examples use, and adds what they say of them to `specs`."""

    specs: dict[str, SlotSpec]
    declared: dict[str, Node]
    known: set[str]

    def fill(self, reference: Reference) -> Blank:
        name, slot, numbers, node = reference
        if slot is None or not numbers:
            self._check(name, node.origin)
        if slot and numbers:
            spec = self.specs.setdefault(slot, SlotSpec())
            spec.type = spec.type or "number"
            if slot in self.declared and not self.declared[slot].get("range").is_null and spec.bounds:
                if numbers[0] < spec.bounds[0] or numbers[1] > spec.bounds[1]:
                    raise node.error(
                        f"{numbers[0]}..{numbers[1]} is outside the `range` of {slot!r}. Widen that."
                    )
            elif slot not in self.declared or spec.bounds:  # a range that nobody stated yields to this one
                ends = (*numbers[:2], *(spec.bounds or ()))
                spec.bounds = min(ends), max(ends)
        elif slot and name != slot:  # {room:destination} is a slot that takes the values of another
            self.specs.setdefault(slot, replace(self.specs.get(name) or SlotSpec(), entity=name, role=slot))
        if slot:
            self.known.add(slot)
        return Blank(slot, numbers=numbers, target=not numbers)

    def take_labels(self, examples: list[Example], origin: str) -> None:
        """Words that are labelled with a value become its aliases."""
        synonyms: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for example in examples:
            for span in example.slots:
                self._check(span.slot, example.origin)
                if span.value is not None:
                    synonyms[span.slot][str(span.value)].append(example.text[span.start : span.end])
        for slot, wordings in synonyms.items():
            spec = self.specs.setdefault(slot, SlotSpec())
            if spec.type in (None, "number"):  # "tomorrow" must not be tied to one date
                add_synonyms(spec, wordings, origin)

    def _check(self, slot: str, origin: str) -> None:
        if slot not in self.known:
            advice = suggest(slot, self.known) + " " if self.known else ""
            raise DataError(f"{origin}: unknown slot {slot!r}. {advice}A new slot is declared under `slots`.")


def _as_intent(name: str, node: Node) -> Node:
    if not isinstance(node.content, dict):  # a bare list of examples
        node = Node({"examples": node}, node.path, node.line)
    node.fields(_INTENT_KEYS)
    if not name:
        raise node.error("this intent has no name. Give it one.")
    return node


def _entries(node: Node) -> list[Node]:
    """Return a list's items, or the lines of a block of text, which needs no quotes."""
    if node.style == "|":
        return [Node(line.text().removeprefix("- "), line.path, line.line, "'") for line in node.lines()]
    return [item for item in node.items() if item.content != ""]


def _unpack(node: Node, intent: Node) -> tuple[Node, str, tuple[tuple[str, Value], ...]]:
    """Return the text, context and fixed slots of an example or template, which may inherit the last two."""
    settings = intent.fields()
    if isinstance(node.content, dict) and "text" in node.content:
        settings = settings | node.fields(("text", "context", "fixed"))
        node = node.get("text")
    merged = Node(settings, node.path, node.line)
    context = merged.get("context")
    parts = context.fields().values() if isinstance(context.content, dict) else context.items()
    fixed = sorted((slot, value.value()) for slot, value in merged.get("fixed").fields().items())
    return node, " ".join(part.text() for part in parts), tuple(fixed)


def _example(node: Node, name: str | None, intent: Node) -> Example:
    node, context, fixed = _unpack(node, intent)
    text, spans, _, surplus = parse_markup(node.name(), node.origin)
    if surplus or re.search(r"\{[\w:.]+\}|\] \(\w+\)", text):
        raise node.error(
            "an example marks each slot once, as [words](slot) with no space between the brackets. "
            "A line with {slot} belongs under `templates`."
        )
    domain = intent.optional("domain")
    return labelled(text, spans, node.origin, intent=name, domain=domain, fixed=fixed, context=context)


def _template(node: Node, name: str, intent: Node, compiler: Compiler) -> Template:
    node, context, fixed = _unpack(node, intent)
    wording = compiler.compile(node) or ""
    return Template(wording, name, intent.optional("domain"), fixed, context, origin=node.origin)


def _slot(name: str, node: Node, catalogs: dict[Path, Catalog]) -> SlotSpec:
    node.fields(_SLOT_KEYS)
    spec = SlotSpec(closed=node.flag("closed"), type=node.optional("type"))
    if spec.type is not None and spec.type not in SLOT_TYPES:
        raise node.get("type").error(f"unknown type {spec.type!r}. {suggest(spec.type, SLOT_TYPES)}")
    if spec.type and spec.closed:
        raise node.error(f"the slot {name!r} has a type and is closed. Keep one, or give it a `range`.")
    if not node.get("range").is_null:
        spec.bounds = _range(node.get("range"))
    for key, choices in (("half", ("am", "pm")), ("direction", ("past", "future"))):
        if (choice := node.optional(key)) is not None:
            if choice.lower() not in choices or spec.type in (None, *QUANTITIES):
                raise node.get(key).error(
                    f"`{key}` is {' or '.join(choices)}, for a date, time or datetime slot."
                )
            setattr(spec, key, choice.lower())
    spec.patterns = [item.pattern() for key in ("pattern", "patterns") for item in node.get(key).items()]
    if values := node.get("values").items():
        spec.catalogs.append(catalog_of(map(_entry, values), node.origin))
    for path in (item.file() for key in ("catalog", "catalogs") for item in node.get(key).items()):
        if path not in catalogs:
            catalogs[path] = read_catalog(path, name)
        spec.catalogs.append(catalogs[path])
    return spec


def _range(node: Node) -> tuple[float, float]:
    if not isinstance(node.content, list) or len(node.content) != 2:
        raise node.error("a range is two numbers, such as [0, 100]. A duration's are seconds.")
    low, high = (item.number() for item in node.content)
    if low > high:
        raise node.error(f"this range runs from {low:g} down to {high:g}. Put the lower number first.")
    return low, high


def _settle_range(name: str, node: Node, spec: SlotSpec) -> None:
    """`spec` is merged with the included data, which may give the type or the bounds."""
    if not node.get("range").is_null and spec.type not in QUANTITIES:
        raise node.get("range").error(
            f"the slot {name!r} has a range, so it needs one of these types: {', '.join(QUANTITIES)}."
        )
    if node.optional("type") == "percentage":
        spec.bounds = spec.bounds or _PERCENT


def _entry(node: Node) -> Entry:
    if not isinstance(node.content, dict):  # a name, or a list of a name and its aliases
        name, *aliases = (item.name() for item in node.items() or [node])
        return Entry(name, aliases=tuple(aliases))
    if "name" not in node.content:
        raise node.error(
            "a value is a name, or has `name` and any of `id`, `aliases` and `count`. Quote a colon."
        )
    own = ("name", "id", "aliases", "count")
    return Entry(
        node.get("name").name(),
        node.optional("id"),
        tuple(alias.name() for alias in node.get("aliases").items()),
        None if node.get("count").is_null else abs(node.get("count").number()),
        {key.lower(): value.text() for key, value in node.content.items() if key not in own},
    )


def _evidence(node: Node) -> Evidence:
    node.fields(("graphs", "clicks", "background", "sparql", "search"))
    return Evidence(
        [item.file() for item in node.get("graphs").items()],
        [item.file() for item in node.get("clicks").items()],
        None if node.get("background").is_null else node.get("background").file(),
        node.optional("sparql"),
        node.optional("search"),
    )
