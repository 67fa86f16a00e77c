"""What the decoder is given, and the arrays that it answers with."""

from typing import NamedTuple

import numpy as np

from ...catalog.matching import Keys, no_matches
from ...deciding.evidence import SIGNS
from ...deciding.habits import Habits
from ...deciding.scorer import HEADS, Scorer
from ...intents.classifier import Classifier
from ...numeric.arrays import Bools, Bytes, Doubles, Floats, Ints, Longs, frozen
from ...numeric.boxes import Box
from ...slots.tagger import Tagger
from ...text.language import Language
from ...text.lexicon import Lexicon
from ..nbest.class_ngram import ClassNgram

RANKED = 3  # intents in a ranking, which are also the most classes that get a reading
# Columns of Decoded.texts, ending with RANKED intents, and of Decoded.text_scores, with their probabilities.
# STRANGE tells that some word outside the slots is new to the project. Offsets count code points.
CLASS, SPANS, STRANGE, LINKED, DOUBT, DOUBTED_SLOT, DOUBTED_START, DOUBTED_END, RANKING = range(9)
# In LINKED: 0 for one command; a word in it often opens or closes one; or a word links commands, corrects one
# or stands for a value.
BY_SEAM, BY_WORD = 1, 2
CONFIDENCE, IN_SCOPE, PROBABILITIES = range(3)
# Columns of Decoded.spans. Four tell of the span's catalog match, and the last of the word before it.
SPAN_SLOT, SPAN_START, SPAN_END, SPAN_LAYER, SPAN_ROW, SPAN_FIT, SPAN_ENTRIES, SPAN_ANNOUNCED = range(8)
SURELY_ONE = 0.9  # without a joining word or a pause, a reading over this confidence is one command
ROW_WIDTH, SCORES_WIDTH, SPAN_WIDTH = RANKING + RANKED, PROBABILITIES + RANKED, SPAN_ANNOUNCED + 1
SpanRow = tuple[int, ...]
# A reading's trace is its evidence, its log odds, and its class or -1.
TRACED_ODDS, TRACED_CLASS = SIGNS, SIGNS + HEADS
# A template does not fit, fits with a wildcard, or fits with its own words, listed names and valid values.
UNMATCHED, LOOSE, EXACT = range(3)


class Curve(NamedTuple):
    """Maps the tagger's log odds to calibrated ones."""

    slope: float
    shift: float


class Core(NamedTuple):
    language: Language
    lexicon: Lexicon
    seen_values: Keys
    classifier: Classifier
    tagger: Tagger
    slot_curve: Curve
    habits: Habits
    scorer: Scorer


class Hints(NamedTuple):
    """What a caller adds to a batch. Any of them may be empty."""

    contexts: Bytes  # packed, one per text
    matches: Ints  # in order of FROM
    allowed: Bools  # by class
    class_scores: Floats  # (texts, classes)
    tag_scores: Floats  # (tokens, tags)
    encoded: Floats  # (texts, encoder size)
    spans: Floats  # in place of the tagger's for class `number`, as slot, offsets and probability
    number: int  # or -1
    wording: int  # how a template of that class fits the text
    traces: Floats  # (texts, RANKED, trace): room to answer in


Boxed = Box[tuple[Core, ClassNgram, Keys, Hints]]  # the hints are NO_HINTS
_NOTHING = np.zeros((0, 0), np.float32)
NO_HINTS = Hints(
    frozen(np.zeros(0, np.uint8)),
    no_matches(),
    np.zeros(0, np.bool_),
    class_scores=_NOTHING,
    tag_scores=_NOTHING,
    encoded=_NOTHING,
    spans=_NOTHING,
    number=-1,
    wording=UNMATCHED,
    traces=np.zeros((0, 0, 0), np.float32),
)


class Decoded(NamedTuple):
    texts: Longs
    text_scores: Doubles
    spans: Longs
    span_scores: Doubles  # a probability per span
