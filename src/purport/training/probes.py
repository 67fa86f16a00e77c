"""Near misses that a model should refuse: its own examples, in forms that their intents never have."""

from collections.abc import Sequence

from ..data.records import Example
from ..deciding.evidence import Sign
from ..deciding.habits import OPPOSED, USUAL
from ..engine.model import Model
from ..text.marks import CUES
from ..text.words import rough_words
from .fillers import Fillers
from .near_misses import KINDS, NearMisses
from .pieces import assembled, pieces_of

_ANY_INTENT = ("prohibition", "retraction", "exclusion", "opposite")  # others may be fair ways to ask
_TERSE = 0.8  # four words
_COMMANDING = [Sign.HAS_TARGETS, Sign.HAS_AMOUNTS, Sign.TEMPLATED]


def probes(model: Model, examples: Sequence[Example], fillers: Fillers, attempts: int) -> list[Example]:
    habits, random, maker = model.core.habits, fillers.random, NearMisses(model.language_file, fillers)
    classes = {(known.intent, frozenset(known.fixed)): number for number, known in enumerate(model.classes)}
    asking = habits.traits[:, Sign.ASKING].max() > 0.5

    def is_foreign(kind: str, number: int) -> bool:
        traits = habits.traits[number]
        if kind in ("opposite", "actless"):  # the one may be another intent, and the other then either
            return (habits.acts[:, USUAL] & habits.acts[number, OPPOSED]).any() == (kind == "actless") and (
                kind == "opposite" or bool(traits[Sign.HAS_TARGETS])
            )
        if kind == "contrast" or (kind in CUES and habits.cues[number, CUES.index(kind)]):
            return False
        if kind in ("question", "inquiry", "statement") and asking and traits[Sign.SIBLINGS]:
            return False  # so large a project has an intent that asks this
        terse = traits[Sign.WORDINESS] < _TERSE
        return kind in _ANY_INTENT or (
            (terse or bool(traits[_COMMANDING].any())) and traits[Sign.ASKING] < 0.1
        )

    shared: dict[str | None, set[str]] = {}
    for example in examples:
        if shared.get(example.intent, True):
            shared[example.intent] = shared.get(example.intent, own := _words(example.text)) & own
    made, said = [], {example.text for example in examples}
    for example in random.choices(examples, k=attempts if examples else 0):
        kind, number = random.choice(KINDS), classes.get((example.intent, frozenset(example.fixed)))
        if (
            number is not None
            and is_foreign(kind, number)
            and (pieces := maker.of_kind(kind, pieces_of(example)))
        ):
            text = assembled(example, pieces).text
            # Where the examples name several things, one more of their kind may be meant as well.
            if kind != "sibling" or _words(example.text) - _words(text) <= shared[example.intent]:
                made.append(Example(text, context=example.context))
    return [example for example in made if example.text not in said]


def _words(text: str) -> set[str]:
    return set(rough_words(text))
