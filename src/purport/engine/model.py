"""Everything that a model folder holds."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec import Struct, field, msgpack

from ..catalog.index import Index
from ..catalog.sounds.index import SoundIndex
from ..catalog.sounds.ranker import built_in
from ..data.records import Example, Value
from ..deciding.evidence import Sign
from ..deciding.habits import ALWAYS, CLOSED, LISTED, OPEN, TEXT, TITLES, TYPED
from ..encoder import EncoderFiles
from ..languages import LanguageFile, language_file
from ..numeric.arrays import Bytes, Floats
from ..values import Leaning
from ..weighting.scorer import Scorer
from .decoding.layout import Core
from .nbest.class_ngram import ClassNgram
from .nbest.list_classifier import ListClassifier
from .resolving.pairings import Grammar
from .templates.automaton import Automaton

KIND, FORMAT = "model", 2
_NO_LEANING = Leaning()


class SlotModel(Struct, frozen=True):
    key: str  # as the project declares it
    name: str  # as results show it
    closed: bool
    type: str | None
    patterns: list[str]
    bounds: tuple[float, float] | None
    scale: float
    entity: str | None
    role: str | None
    group: str | None
    scorer: Scorer | None  # weights the entries that are added later
    leaning: Leaning = _NO_LEANING
    loose: bool = False  # its values are titles or free text, of which training saw too few

    @property
    def takes_no_pronoun(self) -> bool:
        """Elsewhere the examples were many, and may have "this" or "me" as a value."""
        return self.closed or self.loose or self.scorer is not None

    @property
    def kind(self) -> int:
        if self.type or self.patterns or self.closed:
            return CLOSED if self.closed and not self.patterns else TYPED
        return (TITLES if self.loose else LISTED) if self.scorer else TEXT if self.loose else OPEN


def slot_kinds(slots: Sequence[SlotModel]) -> Bytes:
    return np.array([slot.kind for slot in slots], np.uint8)


class IntentClass(Struct, frozen=True):
    """An intent, with the slot values that some of its wordings imply."""

    intent: str | None
    domain: str | None
    fixed: tuple[tuple[str, Value], ...]
    grammar: Grammar | None = None
    leaning: Leaning = _NO_LEANING  # of its examples
    required: tuple[str, ...] = ()  # the slots that the project declares it to need, by their names


class Projections(Struct, frozen=True):
    """What an encoder's vectors add to the scores. Without an encoder, the vectors have size 0."""

    classes: Floats  # (size, classes)
    tags: Floats  # (tags, size)


class Encoded(Struct, frozen=True):
    """A second pair of models, trained with an encoder's vectors."""

    files: EncoderFiles
    core: Core
    projections: Projections


class OwnWords(Struct, frozen=True):
    """The words that the examples have outside their slots, indexed by sound."""

    words: list[str]
    sounds: SoundIndex


class Schooling(Struct, frozen=True):
    """How a model was trained, as far as fitting it again needs more than its examples and its index."""

    method: Literal["auto", "svm", "lsa"]
    seed: int
    packed_misheard: Bytes

    def misheard(self) -> list[tuple[int, Example]]:
        """Return what the user's recognizer made of some examples, each with that example's number."""
        return msgpack.decode(self.packed_misheard.data, type=list[tuple[int, Example]])


class Model(Struct, frozen=True):
    language: str
    slots: list[SlotModel]
    classes: list[IntentClass]
    core: Core
    index: Index
    threshold: float  # a reading is acted on if its confidence is over this
    packed_examples: Bytes  # so that loading need not read them
    class_ngram: ClassNgram
    nbest_weights: Floats
    language_additions: str = ""  # the text of the user's own language file
    list_classifier: ListClassifier | None = None
    has_lm: bool = False  # in a folder of its own, so that a model without one loads none of its code
    ranker: Floats = field(default_factory=built_in)
    encoded: Encoded | None = None
    own_words: OwnWords | None = None
    last_edit: str = ""  # the index holds the journal's edits up to this one
    automaton: Automaton | None = None  # of the templates, if there are any
    schooling: Schooling | None = None  # a model of format 1 has none, and cannot be taught
    # Its lessons, in their own words. One to refuse has slots if it holds whatever their values are.
    taught: tuple[Example, ...] = ()

    @property
    def language_file(self) -> LanguageFile:
        return language_file(self.language, self.language_additions)

    def examples(self) -> list[Example]:
        """Return what the model was trained on, with templates as drawn. A negative has no intent."""
        return msgpack.decode(self.packed_examples.data, type=list[Example])

    def has_targets(self, number: int) -> bool:
        """Tell whether a class's intent acts on a closed slot."""
        return bool(self.core.habits.traits[number, Sign.HAS_TARGETS])

    def requires(self, number: int, slot: int) -> bool:
        """Tell whether a class is declared to need a slot, or has it in all its examples."""
        declared = self.slots[slot].name in self.classes[number].required
        return declared or bool(self.core.habits.slots[number, slot, 0] > ALWAYS)

    def slots_by_class(self) -> list[list[int]]:
        """Return the numbers of the slots that each class may have."""
        tags = self.core.tagger.tags.tolist()
        bounds = pairwise(self.core.tagger.tag_starts.tolist())
        return [[tag // 2 for tag in tags[start + 1 : end : 2]] for start, end in bounds]


def pack_examples(examples: list[Example] | list[tuple[int, Example]]) -> Bytes:
    return np.frombuffer(msgpack.encode(examples), np.uint8)
