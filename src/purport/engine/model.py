"""Everything that a model folder holds."""

from itertools import pairwise

from msgspec import Struct, field

from ..catalog.index import Index
from ..catalog.sounds.ranker import built_in
from ..data.records import Value
from ..encoder import EncoderFiles
from ..numeric.arrays import Floats
from ..weighting.scorer import Scorer
from .decoding.layout import Core
from .nbest.class_ngram import ClassNgram
from .nbest.list_classifier import ListClassifier
from .refusing.grammar import Grammar

KIND = "model"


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


class IntentClass(Struct, frozen=True):
    """An intent, with the slot values that some of its wordings imply."""

    intent: str | None
    domain: str | None
    fixed: tuple[tuple[str, Value], ...]
    grammar: Grammar | None = None


class Habits(Struct, frozen=True):
    """How an intent's examples are worded, outside their slots."""

    targets: list[str]  # its closed slots
    cues: list[str]  # words that announce one of them
    stand_ins: list[str]  # words that stand where one of them would, and name none: "lights"
    suspect: int  # bits of the phrasings that count against it
    negated: list[str]  # the words that follow their negations
    poles: dict[str, list[str]]  # a word that they never have, such as "up" -> its opposites that they do
    units: list[str]  # words that they have only after a number or other typed value: "minutes"
    words: list[str]  # kept only where a check needs them
    sentences: list[list[str]]  # the words of its one or two examples, or else those that all share
    heads: list[str]  # a request needs one of these: "descale", where "kettle" alone will not do
    essential: list[str]  # in every example, and in none of a look-alike intent's: "on", beside turn_off


class Projections(Struct, frozen=True):
    """What an encoder's vectors add to the scores. Without an encoder, the vectors have size 0."""

    classes: Floats  # (size, classes)
    tags: Floats  # (tags, size)


class Encoded(Struct, frozen=True):
    """A second pair of models, trained with an encoder's vectors."""

    files: EncoderFiles
    core: Core
    scope_threshold: float
    projections: Projections


class Model(Struct, frozen=True):
    language: str
    slots: list[SlotModel]
    classes: list[IntentClass]
    habits: dict[str, Habits]  # by intent
    core: Core
    index: Index
    scope_threshold: float
    class_ngram: ClassNgram
    nbest_weights: Floats
    list_classifier: ListClassifier | None = None
    has_lm: bool = False  # in a folder of its own, so that a model without one loads none of its code
    ranker: Floats = field(default_factory=built_in)
    encoded: Encoded | None = None
    last_edit: str = ""  # the index holds the journal's edits up to this one

    def slots_by_class(self) -> list[list[int]]:
        """Return the numbers of the slots that each class may have."""
        tags = self.core.tagger.tags.tolist()
        bounds = pairwise(self.core.tagger.tag_starts.tolist())
        return [[tag // 2 for tag in tags[start + 1 : end : 2]] for start, end in bounds]
