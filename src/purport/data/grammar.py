"""What templates rule out and a classifier cannot: a missing target, or a name with the wrong verb.

HassTurnOff closes a cover and unlocks a lock, so "close the front door" must not reach a lock.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from ..text.language import common_words
from .projects.wordings import leaves, words_of
from .records import Blank, Example, Group, Project, Value, Wording

ClassKey = tuple[str, tuple[tuple[str, Value], ...]]  # an intent and its fixed slots


SLOT = "_"  # the word that stands where a slot was
_COMMON = 300  # a language's commonest words name no device or room
_ASIDES = ("thanks", "thank", "okay", "ok", "hey", "um", "uh")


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
    words: list[str]  # all that the class says outside slots, and words that name nothing
    cues: dict[
        str, list[str]
    ]  # the words that come just before each of the intent's targets; "" at the start

    def objection(self, matched: Mapping[str, Value], other_text: str) -> str | None:
        """Say why a request does not fit, given its slots' values and its text with SLOT for each."""
        if missing := [slot for slot in self.required if slot not in matched]:
            return f"This names no {missing[0]} that the model knows."
        words = words_of(other_text)
        if target := self._unknown_target(matched, words):
            return target
        said = set(words)
        for slot, value in matched.items():
            fits = [
                (len(said.intersection(p.words)), value in p.values) for p in self.pairings if p.slot == slot
            ]
            if fits and not max(fits)[1] and value in self.known[slot]:
                return f'This is not something to ask of the {slot} "{value}".'
        return None

    def _unknown_target(self, matched: Mapping[str, Value], words: list[str]) -> str | None:
        """Keep "turn off the gazebo lights" from passing as "turn off the lights"."""
        unfilled = [slot for slot in self.cues if slot not in matched]
        for before, word in pairwise(["", *words] if unfilled else []):
            # With a target named, an odd first word is more likely a verb than another target.
            is_odd = word not in self.words and (before or len(unfilled) == len(self.cues))
            if is_odd and (slots := [slot for slot in unfilled if before in self.cues[slot]]):
                return f'There is no {" or ".join(slots)} called "{word}".'
        return None


def find_grammars(project: Project, examples: Sequence[Example]) -> dict[ClassKey, Grammar]:
    """Return a grammar for each class that only templates define. `examples` are those drawn from them."""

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
    targets = {
        b.slot: name_of(b.slot)
        for blanks in around.values()
        for b in blanks
        if b.target and b.slot and project.slots[b.slot].closed
    }
    vocabulary, cues = _usage(examples if required else (), targets)
    harmless = {*common_words(project.language or "en")[0][:_COMMON], *_ASIDES, SLOT} if cues else set()
    grammars = {}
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
) -> tuple[dict[ClassKey, set[str]], dict[str, dict[str, set[str]]]]:
    """Return each class's words outside slots, and by intent the words that come before each target."""
    vocabulary: dict[ClassKey, set[str]] = defaultdict(set)
    cues: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for example in examples:
        words, done = [""], 0
        for span in example.slots:
            words += words_of(example.text[done : span.start])
            if span.slot in targets:
                cues[example.intent or ""][targets[span.slot]].add(words[-1])
            words.append(SLOT)
            done = span.end
        vocabulary[example.intent or "", example.fixed].update(words, words_of(example.text[done:]))
    return vocabulary, cues


def _always(wording: Wording, done: dict[int, set[str]]) -> set[str]:
    """Return the slots that every wording has. `done` keeps shared rules from being walked again."""
    if not isinstance(wording, Group):
        return {wording.slot} if isinstance(wording, Blank) and wording.slot else set()
    if id(wording) not in done:
        combine = set.intersection if wording.kind == "any" else set.union
        done[id(wording)] = combine(*(_always(part, done) for part in wording.parts))
    return done[id(wording)]
