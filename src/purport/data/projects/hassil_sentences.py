"""Reads hassil sentence files, in both layouts of Home Assistant's intents repository."""

from collections import ChainMap, defaultdict
from collections.abc import Mapping

from ...errors import suggest
from ..records import FROM_CALLER, Blank, Catalog, Project, Template, Value
from .hassil_lists import HOME_LISTS, Condition, ListReader, Slots, ValueList, given_list
from .wordings import Compiler, Reference
from .yaml_nodes import Node

_SHARED = ("lists", "expansion_rules")
_ROOT_KEYS = ("language", "intents", "data", "skip_words", "settings", *_SHARED)
_BLOCK_KEYS = (
    *("sentences", "slots", "requires_context", "excludes_context", "name_domains", "inferred_domain"),
    *("example", "required_keywords", "settings", *_SHARED),  # the first three change nothing that is matched
)


def read_hassil(documents: list[Node], catalogs: dict[str, list[Catalog]], index: Node | None) -> Project:
    """Read a language's files together. `index` is the repository's intents.yaml.

    The catalogs that sentences name as lists are taken out of `catalogs`.
    """
    reader = _Reader(documents, catalogs)
    for document in documents:
        for intent, node in document.get("intents").fields().items():
            for block in node.need("data").items():
                reader.read_block(intent, block, None)
        for block in document.get("data").items():  # sentences/<language>/<intent>/<combination>.yaml
            intent, nothing = document.path.absolute().parent.name, Node({}, document.path, 1)
            combinations = (index or nothing).get(intent).get("slot_combinations")
            reader.read_block(intent, block, combinations.get(document.path.name.partition(".")[0]))
    for name in reader.used & catalogs.keys():
        del catalogs[name]
    return reader.finish()


class _Reader:
    def __init__(self, documents: list[Node], catalogs: Mapping[str, list[Catalog]]) -> None:
        self._project = Project()
        self._slots, self._list_reader = Slots(), ListReader(self._project.unused)
        self._given = {name: given_list(name, found) for name, found in catalogs.items()}
        self._lists: dict[object, ValueList] = {}
        self.used: set[str] = set()
        self._left_out: dict[str, list[str]] = {}  # what, and everywhere it was
        self._skip_words = tuple(word.name() for root in documents for word in root.get("skip_words").items())
        # The two layouts keep their rules and lists apart, and may give one name two meanings.
        self._shared: dict[tuple[str, bool], dict[str, Node]] = defaultdict(dict)
        for root in documents:
            newer = not {"lists", "rules"}.isdisjoint(root.path.parts[-3:-1])
            for key in _SHARED:
                self._define(self._shared[key, newer], key, root.get(key))
            for key in root.fields().keys() - _ROOT_KEYS:
                self._leave_out(f"`{key}`.", root.get(key))

    def read_block(self, intent: str, block: Node, combination: Node | None) -> None:
        newer = combination is not None
        lists, rules = (
            ChainMap(block.get(key).fields(), self._shared[key, newer], self._shared[key, not newer])
            for key in _SHARED
        )
        for key in block.fields().keys() - _BLOCK_KEYS:
            self._leave_out(f"`{key}`.", block.get(key))
        conditions = _conditions(block, combination)
        fixed = _fixed_slots(block, combination)
        if fixed is None:
            self._leave_out("sentences that fix a slot to several values.", block)
            return
        checked: set[str] = set()
        named: set[str] = set()  # the lists of devices

        def fill(reference: Reference) -> Blank | None:
            values = self._find_list(reference, lists, rules)
            checked.update(values.context_keys)
            if values.name == "name" or (values.given and values.name not in HOME_LISTS):
                named.add(values.name)
            return self._slots.blank(reference.slot, values, conditions)

        compiler = Compiler(rules, fill)
        wordings = [(compiler.compile(node), node) for node in block.need("sentences").items()]
        for key, values, wanted in conditions:
            if key not in checked:
                self._leave_out(f"conditions on {key!r}. Give the catalog of names a {key} column.", block)
                # It might not be true of the name heard.
                if named and wanted and str(fixed.get(key)).lower() in values:
                    del fixed[key]
        for key in [key for key in checked if fixed.get(key) == FROM_CALLER and key != "area"]:
            self._leave_out(f"copying a value's {key!r} into a slot.", block)
            del fixed[key]
        for wording, node in wordings:
            if wording is None:
                self._leave_out("sentences that no name in the catalogs fits.", node)
            else:
                slots = tuple(sorted(fixed.items()))
                template = Template(
                    wording, intent, fixed=slots, skip_words=self._skip_words, origin=node.origin
                )
                self._project.templates.append(template)

    def finish(self) -> Project:
        for name, node in (self._shared["lists", False] | self._shared["lists", True]).items():
            if name not in self.used:
                self._leave_out(f"the list {name!r}, which no sentence uses.", node)
        for what, places in sorted(self._left_out.items()):
            others = f" and {len(places) - 1} more" if len(places) > 1 else ""
            self._project.unused.append(f"{places[0]}{others}: {what}")
        self._project.slots = self._slots.specs
        return self._project

    def _define(self, known: dict[str, Node], key: str, definitions: Node) -> None:
        for name, node in definitions.fields().items():
            if key == "lists" and name in known and "values" in node.fields():  # hassil joins them
                values = [*known[name].get("values").items(), *node.get("values").items()]
                node = Node({"values": Node(values, node.path, node.line)}, node.path, node.line)
            known[name] = node

    def _find_list(
        self, reference: Reference, lists: Mapping[str, Node], rules: Mapping[str, Node]
    ) -> ValueList:
        name = reference.list_name
        self.used.add(name)
        if name in self._given:
            return self._given[name]
        key = id(lists[name]) if name in lists else name
        if key not in self._lists:
            if reference.numbers:
                self._lists[key] = ValueList(name, numeric=True, numbers=reference.numbers)
            elif name in lists:
                self._lists[key] = self._list_reader.read(name, lists[name], rules)
            elif name in HOME_LISTS:
                advice = f"Any words fill it, until you pass --catalog {name}=FILE."
                self._leave_out(f"the list {name!r} has no values. {advice}", reference.node)
                self._lists[key] = ValueList(name)
            else:
                raise reference.node.error(
                    f"unknown list {name!r}. {suggest(name, [*lists, *self._given, *HOME_LISTS])} "
                    f"Or pass its values with --catalog {name}=FILE."
                )
        return self._lists[key]

    def _leave_out(self, what: str, node: Node) -> None:
        self._left_out.setdefault(what, []).append(node.origin)


def _conditions(block: Node, combination: Node | None) -> tuple[Condition, ...]:
    domains = block.get("name_domains")
    if combination and isinstance(domains.content, str):  # the name of a group of domains
        domains = combination.get("name_domain_groups").fields().get(domains.text(), domains)
    asked = [("domain", domains, True)]
    for section, wanted in (("requires_context", True), ("excludes_context", False)):
        for key, node in block.get(section).fields().items():
            asked.append((key, node.get("value") if isinstance(node.content, dict) else node, wanted))
    return tuple(
        Condition(key, frozenset(item.text().lower() for item in node.items()), wanted)
        for key, node, wanted in asked
        if node.items()
    )


def _fixed_slots(block: Node, combination: Node | None) -> dict[str, Value] | None:
    fixed: dict[str, Value] = {}
    if combination and combination.flag("context_area"):
        fixed["area"] = FROM_CALLER
    for key, node in block.get("requires_context").fields().items():
        if isinstance(node.content, dict) and node.optional("slot") and (slot := node.get("slot").value()):
            values = node.get("value").items()
            fixed[key if slot is True else str(slot)] = values[0].value() if len(values) == 1 else FROM_CALLER
    for slot, node in {"domain": block.get("inferred_domain"), **block.get("slots").fields()}.items():
        if len(node.items()) > 1:
            return None
        fixed.update((slot, item.value()) for item in node.items())
    return fixed
