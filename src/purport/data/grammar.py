"""What templates rule out and a classifier cannot: a missing target, or a name with the wrong verb.

HassTurnOff closes a cover and unlocks a lock, so "close the front door" must not reach a lock.
"""

from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from .records import Blank, Group, Project, Value, Wording
from .wordings import leaves, words_of

ClassKey = tuple[str, tuple[tuple[str, Value], ...]]  # an intent and its fixed slots


class Pairing(Struct, frozen=True):
    """Some of a slot's values, and the words that templates put around them: the locks, and "unlock"."""

    slot: str
    values: list[str]
    words: list[str]


class Grammar(Struct, frozen=True):
    """Slots go by their names in results."""

    required: list[str]  # closed or ranged slots that every wording has
    pairings: list[Pairing]
    known: dict[str, list[str]]  # every value of the paired slots; one added later is not judged

    def objection(self, matched: Mapping[str, Value], other_text: str) -> str | None:
        """Say why a request does not fit, given its slots' values and the text outside its slots."""
        if missing := [slot for slot in self.required if slot not in matched]:
            return f"This names no {missing[0]} that the model knows."
        said = set(words_of(other_text))
        for slot, value in matched.items():
            fits = [
                (len(said.intersection(p.words)), value in p.values) for p in self.pairings if p.slot == slot
            ]
            if fits and not max(fits)[1] and value in self.known[slot]:
                return f'This is not something to ask of the {slot} "{value}".'
        return None


def find_grammars(project: Project) -> dict[ClassKey, Grammar]:
    """Return a grammar for each class that only templates define, where it would rule anything out."""

    def name_of(key: str) -> str:
        return project.slots[key].reported_as or key

    closed = {key for key, spec in project.slots.items() if spec.closed or spec.bounds}
    required: dict[ClassKey, set[str]] = {}
    around: dict[ClassKey, dict[Blank, set[str]]] = defaultdict(lambda: defaultdict(set))
    for template in project.templates:
        key, parts = (template.intent, template.fixed), list(leaves(template.wording))
        always = {name_of(slot) for slot in _always(template.wording, {}) & closed}
        required[key] = required.get(key, always) & always
        words = words_of(" ".join(part for part in parts if isinstance(part, str)))
        for blank in parts:
            if isinstance(blank, Blank) and blank.slot:
                around[key][blank].update(words)
    for example in project.examples:
        required.pop((example.intent or "", example.fixed), None)

    known: dict[str, set[str]] = defaultdict(set)
    for blank in {blank for blanks in around.values() for blank in blanks if blank.slot in closed}:
        known[name_of(str(blank.slot))].update(str(value) for _, value in blank.phrases)
    grammars = {}
    for key, slots in required.items():
        free = {name_of(str(b.slot)) for b in around[key] if b.slot not in closed or not b.phrases}
        pairings = [
            Pairing(slot, sorted({str(value) for _, value in blank.phrases}), sorted(words))
            for blank, words in around[key].items()
            if (slot := name_of(str(blank.slot))) not in free
        ]
        narrowed = {pairing.slot for pairing in pairings if len(pairing.values) < len(known[pairing.slot])}
        if slots or narrowed:
            pairings = [pairing for pairing in pairings if pairing.slot in narrowed]
            grammars[key] = Grammar(sorted(slots), pairings, {s: sorted(known[s]) for s in sorted(narrowed)})
    return grammars


def _always(wording: Wording, done: dict[int, set[str]]) -> set[str]:
    """Return the slots that every wording has. `done` keeps shared rules from being walked again."""
    if not isinstance(wording, Group):
        return {wording.slot} if isinstance(wording, Blank) and wording.slot else set()
    if id(wording) not in done:
        combine = set.intersection if wording.kind == "any" else set.union
        done[id(wording)] = combine(*(_always(part, done) for part in wording.parts))
    return done[id(wording)]
