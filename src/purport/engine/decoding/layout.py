"""What the decoder is given, and the arrays that it answers with."""

from typing import NamedTuple

import numpy as np

from ...catalog.matching import Keys, no_matches
from ...intents.classifier import Classifier
from ...numeric.arrays import Bools, Bytes, Doubles, Floats, Ints, Longs, frozen
from ...slots.tagger import Tagger
from ...text.hashing import Table
from ...text.language import Language

RANKED = 3  # intents in a ranking, which are also the most that get their slots tagged
# A text's flags are those of its words in `Core.words`: the bits of `phrasing`, and this one for a word
# outside every slot that training never saw there.
STRANGE = 1
# Columns of Decoded.texts, ending with RANKED intents, and of Decoded.text_scores, with their probabilities.
CLASS, SPANS, FLAGS, RANKING = range(4)
SCOPE, TAGGING, PROBABILITIES = range(3)
# Columns of Decoded.spans. Offsets count code points. The last four tell of the span's catalog match.
SPAN_SLOT, SPAN_START, SPAN_END, SPAN_LAYER, SPAN_ROW, SPAN_FIT, SPAN_ENTRIES = range(7)
SpanRow = tuple[int, ...]


class Curve(NamedTuple):
    """Maps a model's log odds to calibrated ones."""

    slope: float
    shift: float


class Tuning(NamedTuple):
    """What is fitted on held-out examples."""

    sharpness: float  # nats per unit of classifier score
    doubt: float  # the score of "none of these"
    tagging_weight: float  # of the log probability of a class's best tagging
    match_weight: float  # of each tagged slot that a catalog or the training values confirm
    intent_curve: Curve
    slot_curve: Curve


class Core(NamedTuple):
    language: Language
    seen_values: Keys
    classifier: Classifier
    tagger: Tagger
    class_intents: Ints  # a class is an intent with the slot values that its wording implies
    words: Table  # the words that training saw outside slots, and keywords, with their flags
    tuning: Tuning


class Hints(NamedTuple):
    """What a caller adds to a batch. Any of them may be empty."""

    contexts: Bytes  # packed, one per text
    matches: Ints  # in order of FROM
    allowed: Bools  # by class
    class_scores: Floats  # (texts, classes)
    tag_scores: Floats  # (tokens, tags)


NO_HINTS = Hints(
    frozen(np.zeros(0, np.uint8)),
    no_matches(),
    np.zeros(0, np.bool_),
    np.zeros((0, 0), np.float32),
    np.zeros((0, 0), np.float32),
)


class Decoded(NamedTuple):
    texts: Longs
    text_scores: Doubles
    spans: Longs
    span_scores: Doubles  # a probability per span

    def of(self, chosen: Bools) -> "Decoded":
        """Return the part that is about the chosen texts."""
        spans = np.repeat(chosen, self.texts[:, SPANS])
        return Decoded(
            self.texts[chosen], self.text_scores[chosen], self.spans[spans], self.span_scores[spans]
        )
