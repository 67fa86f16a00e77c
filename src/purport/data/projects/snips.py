"""Reads Snips NLU datasets, in JSON and in YAML."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field

from ...errors import DataError
from ..catalogs import catalog_of
from ..examples.labelled import check_length, labelled
from ..files import tidy
from ..json_lines import decode_json
from ..records import SLOT_TYPES, Blank, Entry, Example, Project, SlotSpec, Span, Template, Wording
from .wordings import join
from .yaml_nodes import Node

_ANNOTATION = re.compile(r"\[([^\[\]:]+)(?::([^\[\]]+))?\](?:\(([^)]*)\))?")


class _Chunk(Struct):
    text: str = ""
    entity: str | None = None
    slot_name: str | None = None


class _Utterance(Struct):
    data: list[_Chunk]


class _Intent(Struct):
    utterances: list[_Utterance]


class _Value(Struct):
    value: str
    synonyms: list[str] = []


class _Entity(Struct):
    data: list[_Value] = []
    use_synonyms: bool = True
    automatically_extensible: bool = True
    matching_strictness: float = 1.0
    parser_threshold: float = 1.0


class _Json(Struct):
    intents: dict[str, _Intent]
    entities: dict[str, _Entity] = field(default_factory=dict)
    language: str | None = None


class Dataset(NamedTuple):
    utterances: list[tuple[str, list[_Chunk], str]]  # intent, chunks, origin
    entities: list[tuple[str, _Entity, str]]  # name, entity, origin
    language: str | None = None


def from_json(path: Path, text: str) -> Dataset:
    root = decode_json(path, tidy(text), _Json)
    utterances = [
        (name, utterance.data, f"{path}:{name}[{number}]")
        for name, intent in root.intents.items()
        for number, utterance in enumerate(intent.utterances)
    ]
    return Dataset(
        utterances, [(name, entity, str(path)) for name, entity in root.entities.items()], root.language
    )


def from_yaml(document: Node) -> Dataset:
    kind, name = document.need("type").text().lower(), document.need("name").name()
    if kind == "entity":
        rows = [[item.name() for item in node.items() or [node]] for node in document.get("values").items()]
        entity = _Entity(
            [_Value(value, synonyms) for value, *synonyms in rows],
            document.flag("use_synonyms", True),
            document.flag("automatically_extensible", True),
            document.get("matching_strictness").number() if document.optional("matching_strictness") else 1.0,
        )
        return Dataset([], [(name, entity, document.origin)])
    if kind != "intent":
        raise document.get("type").error(f"unknown type {kind!r}. Write intent or entity.")
    utterances = [(name, _chunks(node), node.origin) for node in document.need("utterances").items()]
    chunks = [chunk for _, data, _ in utterances for chunk in data if chunk.slot_name]
    entity_of = {chunk.slot_name: chunk.entity for chunk in reversed(chunks) if chunk.entity}
    entity_of |= {
        slot.need("name").name(): slot.need("entity").name() for slot in document.get("slots").items()
    }
    for chunk in chunks:
        chunk.entity = chunk.entity or entity_of.get(chunk.slot_name)
    return Dataset(utterances, [])


def read_snips(datasets: list[Dataset]) -> Project:
    """Read datasets together: an intent in one file may use an entity from another."""
    project = Project()
    utterances = [utterance for data in datasets for utterance in data.utterances]
    said: dict[str, list[str]] = {}
    origins: dict[str, str] = {}
    for _, chunks, origin in utterances:
        for chunk in chunks:
            if chunk.slot_name:
                chunk.entity = chunk.entity or chunk.slot_name
                said.setdefault(chunk.entity, []).append(chunk.text.strip())
                origins.setdefault(chunk.entity, origin)
    definitions: dict[str, list[_Entity]] = {name: [] for name in said}
    for name, entity, origin in (row for data in datasets for row in data.entities):
        if name in said:
            definitions[name].append(entity)
            origins[name] = origin
        else:
            project.unused.append(f"{origin}: the entity {name!r}, which no utterance uses.")
    specs = {name: _spec(name, definitions[name], said[name], origins[name], project.unused) for name in said}

    def key_of(chunk: _Chunk) -> str:
        name, spec = str(chunk.slot_name).strip(), specs[str(chunk.entity)]
        if project.slots.setdefault(name, replace(spec)).entity == chunk.entity:
            return name
        project.slots.setdefault(f"{name}:{chunk.entity}", replace(spec, reported_as=name))
        return f"{name}:{chunk.entity}"

    for intent, chunks, origin in utterances:
        keys = [key_of(chunk) if chunk.slot_name else None for chunk in chunks]
        if all(chunk.text.strip() for chunk in chunks if chunk.slot_name):
            project.examples.append(_example(chunks, keys, intent, origin))
        else:  # a slot with no words is filled from its entity
            project.templates.append(
                Template(join("all", [*map(_part, chunks, keys)]), intent, origin=origin)
            )
    return project


def _example(chunks: list[_Chunk], keys: list[str | None], intent: str, origin: str) -> Example:
    text, spans = "", []
    for chunk, key in zip(chunks, keys, strict=True):
        if key is not None:
            spans.append(Span(key, len(text), len(text) + len(chunk.text)))
        elif chunk.entity:
            raise DataError(f"{origin}: {chunk.text!r} has an entity but no slot_name. Add one.")
        text += chunk.text
    return labelled(text, spans, origin, intent=intent)


def _part(chunk: _Chunk, key: str | None) -> Wording:
    words = chunk.text.strip()
    return chunk.text if key is None else Blank(key, ((words, words),) if words else ())


def _chunks(node: Node) -> list[_Chunk]:
    source, done, chunks = node.name(), 0, []
    check_length(source, node.origin)
    for found in _ANNOTATION.finditer(source):
        slot, entity, words = (part and part.strip() for part in found.groups())
        chunks += [_Chunk(source[done : found.start()]), _Chunk(words or "", entity, slot)]
        done = found.end()
    chunks.append(_Chunk(source[done:]))
    if any("[" in chunk.text for chunk in chunks if not chunk.slot_name):
        raise node.error("a slot's markup is unfinished. Write it as [slot](words).")
    return chunks


def _spec(name: str, definitions: list[_Entity], said: list[str], origin: str, unused: list[str]) -> SlotSpec:
    spec = SlotSpec(entity=name)
    if (builtin := name.removeprefix("snips/")) != name:
        spec.type = builtin if builtin in SLOT_TYPES else None
        if spec.type is None:
            unused.append(f"{origin}: Snips' own values for {name}. The slot gives its words as heard.")
        return spec
    aliases: dict[str, list[str]] = {}
    for entity in definitions:
        spec.closed |= not entity.automatically_extensible
        for row in entity.data:
            aliases.setdefault(row.value.strip(), []).extend(row.synonyms if entity.use_synonyms else ())
        if not entity.use_synonyms and any(row.synonyms for row in entity.data):
            unused.append(f"{origin}: the synonyms of {name!r}, as use_synonyms is off.")
        if min(entity.matching_strictness, entity.parser_threshold) < 1:
            unused.append(f"{origin}: the matching strictness of {name!r}.")
    if spec.closed:  # Snips counts labelled words among an entity's values
        listed = {words.strip().lower() for value, others in aliases.items() for words in (value, *others)}
        aliases |= {words: [] for lower, words in {w.lower(): w for w in said}.items() if lower not in listed}
    entries = [
        Entry(value, aliases=tuple(dict.fromkeys(filter(None, map(str.strip, others)))))
        for value, others in aliases.items()
        if value
    ]
    spec.catalogs = [catalog_of(entries, origin)] if entries else []
    return spec
