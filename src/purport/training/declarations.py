"""Turns what a project declares into what its model keeps of slots and intents."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ..catalog.entries import merge_catalogs
from ..data.catalogs import catalog_of
from ..data.records import QUANTITIES, Catalog, Entry, Example, Project, SlotSpec, outside_spans
from ..engine.model import IntentClass, SlotModel
from ..languages import LanguageFile
from ..values import Leaning, leaning_of
from ..weighting import Weights
from .grammars import find_grammars
from .labels import Labels

_ENOUGH = 300  # examples of an intent, to tell where they lean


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


def slot_models(
    specs: Mapping[str, SlotSpec], weights: Mapping[str, Weights], loose: set[str]
) -> list[SlotModel]:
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
            leaning=Leaning(spec.half, spec.direction),
            loose=slot in loose,
        )
        for slot, spec in specs.items()
    ]


def intent_classes(
    project: Project, examples: Sequence[Example], labels: Labels, language: LanguageFile
) -> list[IntentClass]:
    grammars = find_grammars(project)
    moments = {key for key, spec in project.slots.items() if spec.type and spec.type not in QUANTITIES}
    leanings: dict[str | None, list[Leaning]] = defaultdict(list)
    for example in examples if moments else ():
        spans = [(span.start, span.end) for span in example.slots if span.slot in moments]
        if spans and len(leanings[example.intent]) < _ENOUGH:
            leanings[example.intent].append(
                leaning_of(" ".join(outside_spans(example.text, spans)), language)
            )
    return [
        IntentClass(
            intent,
            labels.domains.get(intent),
            fixed,
            grammars.get((intent, fixed)),
            _usual(leanings[intent]),
            required=_required(project, intent, [slot for slot, _ in fixed]),
        )
        for intent, fixed in labels.classes
    ]


def _required(project: Project, intent: str | None, implied: list[str]) -> tuple[str, ...]:
    """Return the declared slots, less those whose value the wording implies."""
    declared = dict.fromkeys(map(project.reported_name, project.required.get(intent or "", ())))
    return tuple(name for name in declared if name not in map(project.reported_name, implied))


def _usual(leanings: list[Leaning]) -> Leaning:
    """Return the half of the day and the direction that most of the examples have."""
    commonest = (Counter(sides).most_common(1)[0] for sides in zip(*leanings, strict=True))
    return Leaning(*(side if 2 * count > len(leanings) else None for side, count in commonest))
