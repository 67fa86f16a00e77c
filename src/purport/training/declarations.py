"""Turns what a project declares into what its model keeps of slots and intents."""

from collections.abc import Mapping, Sequence

from ..catalog.entries import merge_catalogs
from ..data.catalogs import catalog_of
from ..data.records import Catalog, Entry, Example, Project, SlotSpec
from ..engine.model import IntentClass, SlotModel
from ..weighting import Weights
from .grammars import find_grammars
from .labels import Labels


def ordered_slots(project: Project, examples: Sequence[Example]) -> dict[str, SlotSpec]:
    """Return every slot. Those of one intent are neighbours, so that tagging it reads fewer weights."""
    homes = {span.slot: example.intent or "" for example in examples for span in example.slots}
    specs = {slot: SlotSpec() for slot in homes} | project.slots
    return dict(sorted(specs.items(), key=lambda item: (homes.get(item[0], ""), item[0])))


def gather_catalogs(examples: Sequence[Example], specs: dict[str, SlotSpec]) -> dict[str, Catalog]:
    """Return one catalog per slot that has any. A label that gives its words another value is an alias."""
    synonyms: dict[str, dict[tuple[str, str], None]] = {}
    for example in examples:
        for span in example.slots:
            heard = example.text[span.start : span.end]
            if (
                isinstance(span.value, str)
                and span.value.strip()
                and span.value != heard
                and not specs[span.slot].type
            ):
                synonyms.setdefault(span.slot, {})[span.value, heard] = None
    catalogs = {}
    for slot, spec in specs.items():
        entries = [Entry(value, aliases=(heard,)) for value, heard in synonyms.get(slot, ())]
        if parts := [*spec.catalogs, *([catalog_of(entries, "the examples")] if entries else [])]:
            catalogs[slot] = merge_catalogs(parts)
    return {slot: catalog for slot, catalog in catalogs.items() if catalog.names}


def slot_models(specs: Mapping[str, SlotSpec], weights: Mapping[str, Weights]) -> list[SlotModel]:
    return [
        SlotModel(
            key=slot,
            name=spec.reported_as or slot,
            closed=spec.closed,
            type=spec.type,
            patterns=spec.patterns,
            bounds=spec.bounds,
            scale=spec.scale,
            entity=spec.entity,
            role=spec.role,
            group=spec.group,
            scorer=weights[slot].scorer if slot in weights else None,
        )
        for slot, spec in specs.items()
    ]


def intent_classes(project: Project, labels: Labels) -> list[IntentClass]:
    grammars = find_grammars(project)
    return [
        IntentClass(intent, labels.domains.get(intent), fixed, grammars.get((intent, fixed)))
        for intent, fixed in labels.classes
    ]
