"""Reads Rasa's NLU YAML."""

from collections import Counter, defaultdict
from dataclasses import replace

from msgspec import structs

from ...errors import suggest
from ..catalogs import add_synonyms, catalog_of
from ..examples.labelled import labelled
from ..examples.markup import Label, parse_markup
from ..records import Entry, Example, Project, SlotSpec, Span
from .yaml_nodes import Node

_KINDS = ("intent", "synonym", "regex", "lookup")
_USED = ("nlu", "version", "language", "imports")


def read_rasa(documents: list[Node]) -> Project:
    """Read a project's files together: a lookup in one may serve an entity in another."""
    project = Project()
    items: dict[str, dict[str, list[Node]]] = {kind: defaultdict(list) for kind in _KINDS}
    for document in documents:
        if others := [key for key in document.fields() if key not in _USED]:
            project.unused.append(f"{document.path}: {', '.join(others)}. Only `nlu` holds training data.")
        for item in document.get("nlu").items():
            if kind := next((kind for kind in _KINDS if kind in item.fields()), None):
                items[kind][item.get(kind).name()] += _examples_of(item, project.unused)
            else:
                project.unused.append(f"{item.origin}: an item that is none of {', '.join(_KINDS)}.")

    labels: dict[str, Label] = {}
    for intent, nodes in items["intent"].items():
        for node in nodes:
            text, spans, found, surplus = parse_markup(node.name(), node.origin)
            project.examples.append(labelled(text, spans, node.origin, intent=intent))
            labels.update((label.slot, label) for label in found)
            project.unused += [
                f"{node.origin}: the entity {label.slot!r}, on words that have another." for label in surplus
            ]

    entity_of = {slot: label.entity.strip() for slot, label in labels.items()}
    entities = {entity: SlotSpec(entity=entity) for entity in entity_of.values()}
    for kind in ("regex", "lookup"):
        project.unused += [
            f"{nodes[0].origin}: the {kind} {name!r}, as no example labels one. {suggest(name, entities)}"
            for name, nodes in items[kind].items()
            if nodes and name not in entities
        ]
    meanings = _meanings(project, entity_of, items["synonym"], items["lookup"])
    for entity, spec in entities.items():
        spec.patterns = list(dict.fromkeys(map(Node.pattern, items["regex"][entity])))
        _fill_catalogs(spec, items["lookup"][entity], meanings[entity], str(documents[0].path))
    for slot, label in labels.items():
        role, group = (None if part is None else str(part) for part in (label.role, label.group))
        project.slots[slot] = replace(entities[entity_of[slot]], role=role, group=group)
    project.examples = [_with_values(example, entity_of, meanings) for example in project.examples]
    _list_unlabelled(documents, entities, project.unused)
    return project


def _examples_of(item: Node, unused: list[str]) -> list[Node]:
    examples = item.get("examples")
    found = []
    if isinstance(examples.content, str):
        for line in [] if examples.is_null else examples.lines():
            if not line.text().startswith("-"):
                unused.append(f"{line.origin}: a line that does not start with '-'.")
            elif text := line.text()[1:].strip():
                found.append(replace(line, content=text))
    else:
        found = [node.need("text") if isinstance(node.content, dict) else node for node in examples.items()]
    if any(
        isinstance(node.content, dict) and "metadata" in node.content for node in (item, *examples.items())
    ):
        unused.append(f"{item.origin}: metadata.")
    if not found:
        unused.append(f"{item.origin}: an item with no examples.")
    return found


def _meanings(
    project: Project,
    entity_of: dict[str, str],
    synonyms: dict[str, list[Node]],
    lookups: dict[str, list[Node]],
) -> dict[str, dict[str, str]]:
    """Return, for each entity, the value that lower-cased words stand for.

    Rasa's synonyms name no entity. Each goes to those that have its value, else its words, else to all.
    """
    votes: Counter[tuple[str, str, str]] = Counter()
    known = {entity: {node.text().lower() for node in lookups[entity]} for entity in entity_of.values()}
    for example in project.examples:
        for span in example.slots:
            entity, words = entity_of[span.slot], example.text[span.start : span.end]
            known[entity].add(str(words if span.value is None else span.value).lower())
            if span.value is not None:
                votes[entity, words.lower(), str(span.value).strip() or words] += 1
    meanings: dict[str, dict[str, str]] = {entity: {} for entity in known}
    for (entity, words, value), _ in votes.most_common():
        meanings[entity].setdefault(words, value)
    for value, nodes in synonyms.items():
        wordings = [node.name().lower() for node in nodes]
        owners = [entity for entity, seen in known.items() if value.lower() in seen]
        owners = owners or [entity for entity, seen in known.items() if not seen.isdisjoint(wordings)]
        if value.isdecimal():
            owners = owners or [entity for entity, seen in known.items() if any(map(str.isdecimal, seen))]
        owners = owners or list(known)
        if nodes and not owners:
            project.unused.append(f"{nodes[0].origin}: the synonym {value!r}, as no example has an entity.")
        for entity in owners:
            meanings[entity] = dict.fromkeys(wordings, value) | meanings[entity]
    return meanings


def _fill_catalogs(spec: SlotSpec, lookup: list[Node], meanings: dict[str, str], origin: str) -> None:
    if names := dict.fromkeys(meanings.get(node.name().lower(), node.name()) for node in lookup):
        spec.catalogs.append(catalog_of(map(Entry, names), lookup[0].origin))
    wordings: dict[str, list[str]] = defaultdict(list)
    for words, value in meanings.items():
        wordings[value] += [words] if words != value.lower() else []
    add_synonyms(spec, wordings, origin)


def _with_values(example: Example, entity_of: dict[str, str], meanings: dict[str, dict[str, str]]) -> Example:
    def valued(span: Span) -> Span:
        value = meanings[entity_of[span.slot]].get(example.text[span.start : span.end].lower())
        return span if span.value is not None else structs.replace(span, value=value)

    return structs.replace(example, slots=tuple(map(valued, example.slots)))


def _list_unlabelled(documents: list[Node], entities: dict[str, SlotSpec], unused: list[str]) -> None:
    """Point out the domain's entities that Rasa takes from Duckling or spaCy, and so have no examples."""
    for declared in (document.get("entities") for document in documents):
        names = [
            next(iter(n.content), "") if isinstance(n.content, dict) else n.text() for n in declared.items()
        ]
        if missing := [name for name in names if name not in entities]:
            unused.append(
                f"{declared.origin}: the entities {', '.join(missing)}. Label each in some examples."
            )
