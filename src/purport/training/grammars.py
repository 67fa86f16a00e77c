"""Works out which values go with which words, in each class that only templates define."""

from collections import defaultdict

from ..data.projects.wordings import leaves
from ..data.records import Blank, Project
from ..engine.resolving.pairings import Grammar, Pairing
from ..text.words import rough_words
from .labels import ClassKey, sorted_fixed


def find_grammars(project: Project) -> dict[ClassKey, Grammar]:
    def name_of(blank: Blank) -> str:
        return project.slots[str(blank.slot)].reported_as or str(blank.slot)

    closed = {key for key, spec in project.slots.items() if spec.closed or spec.bounds}
    around: dict[ClassKey, dict[Blank, set[str]]] = defaultdict(lambda: defaultdict(set))
    for template in project.templates:
        parts = list(leaves(template.wording))
        words = rough_words(" ".join(part for part in parts if isinstance(part, str)))
        for blank in parts:
            if isinstance(blank, Blank) and blank.slot:
                around[template.intent, sorted_fixed(template.fixed)][blank].update(words)
    known: dict[str, set[str]] = defaultdict(set)
    for blank in {blank for blanks in around.values() for blank in blanks if blank.slot in closed}:
        known[name_of(blank)].update(str(value) for _, value in blank.phrases)
    for example in project.examples if around else ():
        around.pop((example.intent, sorted_fixed(example.fixed)), None)

    grammars: dict[ClassKey, Grammar] = {}
    for key, blanks in around.items():
        free = {name_of(blank) for blank in blanks if blank.slot not in closed or not blank.phrases}
        pairings = [
            Pairing(name_of(blank), sorted({str(value) for _, value in blank.phrases}), sorted(words))
            for blank, words in blanks.items()
            if name_of(blank) not in free
        ]
        if narrowed := {
            pairing.slot for pairing in pairings if len(pairing.values) < len(known[pairing.slot])
        }:
            grammars[key] = Grammar(
                [pairing for pairing in pairings if pairing.slot in narrowed],
                {slot: sorted(known[slot]) for slot in sorted(narrowed)},
            )
    return grammars
