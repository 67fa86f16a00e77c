"""Works out the grammar of each class that only templates define."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..data.projects.wordings import leaves
from ..data.records import Blank, Example, Group, Project, Wording
from ..engine.refusing.grammar import SLOT, Grammar, Pairing
from ..text.language import common_words
from ..text.words import rough_words
from .labels import ClassKey, sorted_fixed

_COMMON = 300  # a language's commonest words name no device or room
_ASIDES = ("thanks", "thank", "okay", "ok", "hey", "um", "uh")


def find_grammars(project: Project, examples: Sequence[Example]) -> dict[ClassKey, Grammar]:
    """`examples` are those drawn from the templates."""

    def name_of(key: str) -> str:
        return project.slots[key].reported_as or key

    closed = {key for key, spec in project.slots.items() if spec.closed or spec.bounds}
    required: dict[ClassKey, set[str]] = {}
    around: dict[ClassKey, dict[Blank, set[str]]] = defaultdict(lambda: defaultdict(set))
    for template in project.templates:
        key: ClassKey = template.intent, sorted_fixed(template.fixed)
        parts = list(leaves(template.wording))
        always = {name_of(slot) for slot in _always(template.wording, {}) & closed}
        required[key] = required.get(key, always) & always
        words = rough_words(" ".join(part for part in parts if isinstance(part, str)))
        for blank in parts:
            if isinstance(blank, Blank) and blank.slot:
                around[key][blank].update(words)
    for example in project.examples:
        required.pop((example.intent, sorted_fixed(example.fixed)), None)

    known: dict[str, set[str]] = defaultdict(set)
    for blank in {blank for blanks in around.values() for blank in blanks if blank.slot in closed}:
        known[name_of(str(blank.slot))].update(str(value) for _, value in blank.phrases)
    targets = {
        b.slot: name_of(b.slot)
        for blanks in around.values()
        for b in blanks
        if b.target and b.slot and project.slots[b.slot].closed
    }
    vocabulary, cues = _usage(examples if required else (), targets)
    harmless = {*common_words(project.language or "en")[0][:_COMMON], *_ASIDES, SLOT} if cues else set()
    grammars: dict[ClassKey, Grammar] = {}
    for key, slots in required.items():
        free = {name_of(str(b.slot)) for b in around[key] if b.slot not in closed or not b.phrases}
        pairings = [
            Pairing(slot, sorted({str(value) for _, value in blank.phrases}), sorted(words))
            for blank, words in around[key].items()
            if (slot := name_of(str(blank.slot))) not in free
        ]
        narrowed = {pairing.slot for pairing in pairings if len(pairing.values) < len(known[pairing.slot])}
        if slots or narrowed or cues[key[0]]:
            grammars[key] = Grammar(
                sorted(slots),
                [pairing for pairing in pairings if pairing.slot in narrowed],
                {slot: sorted(known[slot]) for slot in sorted(narrowed)},
                sorted(vocabulary[key] | harmless) if cues[key[0]] else [],
                {slot: sorted(words) for slot, words in sorted(cues[key[0]].items())},
            )
    return grammars


def _usage(
    examples: Sequence[Example], targets: Mapping[str, str]
) -> tuple[dict[ClassKey, set[str]], dict[str | None, dict[str, set[str]]]]:
    """Return each class's words outside slots, and by intent the words that come before each target."""
    vocabulary: dict[ClassKey, set[str]] = defaultdict(set)
    cues: dict[str | None, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for example in examples:
        words, done = [""], 0
        for span in example.slots:
            words += rough_words(example.text[done : span.start])
            if span.slot in targets:
                cues[example.intent][targets[span.slot]].add(words[-1])
            words.append(SLOT)
            done = span.end
        vocabulary[example.intent, sorted_fixed(example.fixed)].update(
            words, rough_words(example.text[done:])
        )
    return vocabulary, cues


def _always(wording: Wording, done: dict[int, set[str]]) -> set[str]:
    """Return the slots that every wording has. `done` keeps shared rules from being walked again."""
    if not isinstance(wording, Group):
        return {wording.slot} if isinstance(wording, Blank) and wording.slot else set()
    if id(wording) not in done:
        combine = set.intersection if wording.kind == "any" else set.union
        done[id(wording)] = combine(*(_always(part, done) for part in wording.parts))
    return done[id(wording)]
