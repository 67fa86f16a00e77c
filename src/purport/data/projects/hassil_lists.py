"""Turns hassil's lists, and the user's own names and areas, into slots and the blanks that fill them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..catalogs import catalog_of
from ..records import Blank, Catalog, Entry, SlotSpec, Value
from .wordings import Compiler, Reference, size_of, spell_out, ways_of
from .yaml_nodes import Node

MAX_VALUE_WORDINGS = 10_000  # for one value of a list
MAX_SPELLED = 20_000_000  # characters in the wordings of all values that are templates

HOME_LISTS = ("name", "area", "floor")  # Home Assistant supplies these itself
_STEPS = {"halves": 0.5, "tenths": 0.1}


class Condition(NamedTuple):
    """What a sentence asks of a value's context, such as a device's domain."""

    key: str
    values: frozenset[str]
    wanted: bool


@dataclass(eq=False)
class ValueList:
    """Listed values, a range of numbers, or with neither any words at all."""

    name: str
    catalogs: list[Catalog] = field(default_factory=list)
    numeric: bool = False
    numbers: tuple[int, int, float] | None = None
    scale: float = 1
    phrases: list[tuple[str, Value, Mapping[str, str]]] = field(default_factory=list)  # words, value, context
    context_keys: set[str] = field(default_factory=set)
    given: bool = False  # by the user, as catalogs


class ListReader:
    """Reads a project's lists, within one limit on how far their values expand."""

    def __init__(self, unused: list[str]) -> None:
        self._unused, self._spelled = unused, 0.0

    def read(self, name: str, node: Node, rules: Mapping[str, Node]) -> ValueList:
        if "range" in node.fields():
            return _range_list(name, node.get("range"))
        if node.flag("wildcard"):
            return ValueList(name)
        found, compiler = ValueList(name), Compiler(rules, _refuse)
        for item in node.need("values").items():
            fields = item if isinstance(item.content, dict) else Node({"in": item}, item.path, item.line)
            context = {key: value.text() for key, value in fields.get("context").fields().items()}
            out = fields.get("out")
            if isinstance(out.content, list) and out.content:
                out, *further = out.content
                self._unused += [
                    f"{one.origin}: a further `out` value, as a slot has one." for one in further
                ]
            texts = self._wordings(fields.need("in"), compiler)
            found.phrases += [(text, text if out.is_null else out.value(), context) for text in texts if text]
            found.context_keys |= context.keys()
        aliases: dict[str, dict[str, None]] = {}
        for words, value, _ in found.phrases:
            aliases.setdefault(str(value).lower() if isinstance(value, bool) else str(value), {})[words] = (
                None
            )
        entries = [
            Entry(value, aliases=tuple(w for w in said if w != value)) for value, said in aliases.items()
        ]
        found.catalogs = [catalog_of(entries, node.origin)]
        found.numeric = all(type(value) in (int, float) for _, value, _ in found.phrases)
        return found

    def _wordings(self, template: Node, compiler: Compiler) -> list[str]:
        if not re.search(r"[(\[<{|\\]", template.name()):
            return [template.name()]
        wording = compiler.compile(template) or ""
        self._spelled += ways_of(wording) * size_of(wording)
        if ways_of(wording) > MAX_VALUE_WORDINGS:
            raise template.error(f"this value has over {MAX_VALUE_WORDINGS:,} wordings. Simplify it.")
        if self._spelled > MAX_SPELLED:
            raise template.error(
                f"the lists' values expand to over {MAX_SPELLED:,} characters. Simplify them."
            )
        return list(dict.fromkeys(" ".join(text.split()) for text in spell_out(wording)))


def _range_list(name: str, span: Node) -> ValueList:
    low, high = (int(span.need(key).number()) for key in ("from", "to"))
    step, scale = (span.get(key).number() if span.optional(key) else 1 for key in ("step", "multiplier"))
    if low > high or step <= 0:
        raise span.error("this range is empty. Make `from` at most `to`, and `step` positive.")
    numbers = (low, high, _STEPS.get(span.optional("fractions") or "", step))
    return ValueList(name, numeric=True, numbers=numbers, scale=scale)


def _refuse(reference: Reference) -> None:
    raise reference.node.error("a list's value cannot refer to another list. Write its words out.")


def given_list(name: str, catalogs: list[Catalog]) -> ValueList:
    """Make a list of the user's catalogs, whose other columns are each entry's context."""
    found = ValueList(name, catalogs, given=True)
    for catalog in catalogs:
        columns = {key.replace(" ", "_"): cells for key, cells in catalog.links.items()}
        if "domain" not in columns and all(re.fullmatch(r"[a-z_]+\.\w+", id_) for id_ in catalog.ids or [""]):
            columns["domain"] = [id_.partition(".")[0] for id_ in catalog.ids or ()]  # as in light.porch
        found.context_keys |= columns.keys()
        for row, value in enumerate(catalog.names):
            context = {key: cells[row] for key, cells in columns.items()}
            found.phrases += [(words, value, context) for words in (value, *catalog.aliases.get(row, ()))]
    # Home Assistant takes a name, and itself tells apart the devices that share it.
    if len({value for catalog in catalogs for value in catalog.names}) < sum(len(c.names) for c in catalogs):
        found.catalogs = [_one_entry_a_name(catalogs)]
    return found


class Slots:
    """Gives each pairing of a list and a slot a key. Lists that resolve words alike share one."""

    def __init__(self) -> None:
        self.specs: dict[str, SlotSpec] = {}
        self._keys: dict[tuple[str, ValueList], str] = {}
        self._sharing: dict[str, list[ValueList]] = {}
        self._blanks: dict[tuple[str | None, ValueList, tuple[Condition, ...]], Blank | None] = {}

    def blank(self, slot: str | None, values: ValueList, conditions: tuple[Condition, ...]) -> Blank | None:
        """Return a blank for the values that meet the conditions, or None if none does."""
        conditions = tuple(condition for condition in conditions if condition.key in values.context_keys)
        if (slot, values, conditions) not in self._blanks:
            phrases = tuple(
                (words, value)
                for words, value, context in values.phrases
                if all(
                    key not in context or (context[key].lower() in some) == wanted
                    for key, some, wanted in conditions
                )
            )
            alive = phrases or not values.catalogs
            target = values.given or values.name in HOME_LISTS
            favoured = values.name == "name"  # Home Assistant takes a device's name before all else
            key = slot and self._key(slot, values) if alive else None
            blank = Blank(key, phrases, values.numbers, target, favoured) if alive else None
            self._blanks[slot, values, conditions] = blank
        return self._blanks[slot, values, conditions]

    def _key(self, slot: str, values: ValueList) -> str:
        if (slot, values) not in self._keys:
            own = [key for key, spec in self.specs.items() if (spec.reported_as or key) == slot]
            key = next(
                (key for key in own if all(_alike(values, other) for other in self._sharing[key])), None
            )
            if key is None:
                key = f"{slot}:{values.name}" if own else slot
                key += f":{len(own)}" if key in self.specs else ""
            self._keys[slot, values] = key
            self._sharing.setdefault(key, []).append(values)
            self.specs[key] = _spec(self._sharing[key], None if key == slot else slot)
        return self._keys[slot, values]


def _alike(one: ValueList, other: ValueList) -> bool:
    def kind(values: ValueList) -> tuple[object, ...]:
        return values.numeric, values.scale, values.given, values.numeric or bool(values.catalogs)

    def meanings(values: ValueList) -> dict[str, Value]:
        return {str(said).lower(): value for words, value, _ in values.phrases for said in (value, words)}

    if kind(one) != kind(other) or one.given:
        return False
    known = meanings(one)
    return all(known.get(words, value) == value for words, value in meanings(other).items())


def _spec(lists: list[ValueList], reported_as: str | None) -> SlotSpec:
    ranges = [values.numbers for values in lists if values.numbers]
    catalogs = [catalog for values in lists for catalog in values.catalogs]
    return SlotSpec(
        [_one_entry_a_name(catalogs)] if len(lists) > 1 and catalogs else catalogs,
        closed=bool(catalogs) and not ranges,
        type="number" if lists[0].numeric else None,
        bounds=(min(low for low, _, _ in ranges), max(high for _, high, _ in ranges)) if ranges else None,
        scale=lists[0].scale,
        reported_as=reported_as,
    )


def _one_entry_a_name(catalogs: list[Catalog]) -> Catalog:
    """Merge entries that share a name, which would otherwise be refused as ambiguous."""
    entries: dict[str, Entry] = {}
    for catalog in catalogs:
        for row, name in enumerate(catalog.names):
            aliases = catalog.aliases.get(row, ())
            if name in entries:
                entries[name] = Entry(name, aliases=tuple(dict.fromkeys(entries[name].aliases + aliases)))
            else:
                entries[name] = Entry(name, catalog.ids[row] if catalog.ids else None, aliases)
    return catalog_of(entries.values(), catalogs[0].origin)
