"""Opens a model of format 1, whose classifier, tagger and catalogs serve as they are."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ..catalog.index import Index
from ..catalog.matching import SEEN, Keys, no_matches
from ..deciding.learning import HabitLearner, Sample
from ..deciding.scorer import THRESHOLD, built_in, by_scores_alone, without_intents
from ..encoder import Encoder, EncoderFiles
from ..intents.classifier import Classifier, score_all
from ..intents.features import BLOCKS, Vocabulary, intent_features, vectorize
from ..languages import language_file
from ..numeric.arrays import Floats, Ints, Longs, frozen
from ..numeric.linear import Weights
from ..slots.tagger import Tagger
from ..text.language import Language
from ..text.lexicon import lexicon_of
from ..text.strings import pack
from .decoding.hearing import Ears, hear
from .decoding.layout import Core, Curve
from .model import Encoded, IntentClass, Model, Projections, SlotModel, pack_examples, slot_kinds
from .nbest.class_ngram import ClassNgram
from .nbest.list_classifier import ListClassifier
from .recovering import Recovered, recover

_SURE = -0.3  # the score from which a recovered sentence counts as an example of its class
# The more wordings a project had, the smaller the share that comes back, and the stranger a request looks.
_WORDINGS, _THRESHOLDS = (1000, 5000), (THRESHOLD, 0.15)
_FEWEST_RECOVERED = 0.8  # of the classes


class _Classifier(NamedTuple):
    vocabulary: Vocabulary
    weights: Weights
    bias: Floats
    classes: int
    rank: int


class _Core(NamedTuple):
    language: Language
    seen_values: Keys
    classifier: _Classifier
    tagger: Tagger
    class_intents: Ints
    words: Longs
    tuning: tuple[float, float, float, float, Curve, Curve]


class _Encoded(Struct):
    files: EncoderFiles
    core: _Core
    projections: Projections


class _Habits(Struct):
    words: list[str]


class Model1(Struct):
    language: str
    slots: list[SlotModel]
    classes: list[IntentClass]
    habits: dict[str, _Habits]
    core: _Core
    index: Index
    class_ngram: ClassNgram
    nbest_weights: Floats
    list_classifier: ListClassifier | None
    has_lm: bool
    ranker: Floats
    encoded: _Encoded | None
    last_edit: str

    def migrated(self) -> Model:
        """The format kept no examples, so the habits are learned from wordings that its n-grams give back."""
        words = [word for habits in self.habits.values() for word in habits.words]
        recovered = recover(self.class_ngram, words, self.slots, self.index, language_file(self.language))
        nothing = np.zeros((len(recovered.texts), 0), np.float32)
        encoded = None
        if old := self.encoded:
            vectors = Encoder(old.files).sentence_vectors(recovered.texts)
            encoded = Encoded(old.files, self._core(old.core, recovered, vectors), old.projections)
        return Model(
            self.language,
            self.slots,
            self.classes,
            self._core(self.core, recovered, nothing),
            self.index,
            float(np.interp(len(recovered.texts), _WORDINGS, _THRESHOLDS)) if self.classes[0].intent else 0.0,
            pack_examples([]),
            self.class_ngram,
            self.nbest_weights,
            list_classifier=self.list_classifier,
            has_lm=self.has_lm,
            ranker=self.ranker,
            encoded=encoded,
            last_edit=self.last_edit,
        )

    def _core(self, old: _Core, recovered: Recovered, encoded: Floats) -> Core:
        lexicon, seen = lexicon_of(language_file(self.language)), _seen_values(old.seen_values)
        ears = frozen(Ears(old.language, lexicon, seen, self.index.keys))
        heard, classifier = (
            hear(ears, pack(recovered.texts), pack([]), no_matches()),
            _classifier(self.core.classifier),
        )
        vectors = vectorize(intent_features(heard, old.language.frequencies), classifier.vocabulary)
        scores = score_all(classifier, vectors, heard.gloss.sentences)[:, : classifier.classes]
        classes = scores.argmax(axis=1).astype(np.int32)
        sample = Sample(heard, recovered.tags, classes, recovered.uses > 2, encoded)
        weights = recovered.uses.clip(max=1) * (scores.max(axis=1) > _SURE)
        habits = HabitLearner(sample, lexicon, old.class_intents, slot_kinds(self.slots)).learn(weights)
        scorer = built_in(encoded=encoded.shape[1] > 0)
        if len(set(classes[weights > 0].tolist())) < _FEWEST_RECOVERED * len(self.classes):
            scorer = by_scores_alone()  # as in a language that has no list of words
        if not self.classes[0].intent:
            scorer = without_intents(scorer)
        own = _classifier(old.classifier)
        return frozen(Core(old.language, lexicon, seen, own, old.tagger, old.tuning[-1], habits, scorer))


def _seen_values(keys: Keys) -> Keys:
    """Their postings stood apart from a catalog's by a slot below zero."""
    postings = keys.postings.copy()
    postings[:, 0], postings[:, 2] = ~postings[:, 0], SEEN
    return keys._replace(postings=postings)


def _classifier(old: _Classifier) -> Classifier:
    """It has no weights for word vectors or marks."""
    lengths = np.pad(old.vocabulary.lengths, (0, BLOCKS - len(old.vocabulary.lengths)))
    projection = np.zeros((0, old.weights.width), np.float32)
    return frozen(Classifier(old.vocabulary._replace(lengths=lengths), old.weights, projection, *old[2:]))
