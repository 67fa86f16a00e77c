"""The columns of a reading's evidence. None names a word or an intent, so they carry over between projects.

Most run from 0 to 1. The scorer is built so that more of one in `FOR` never lowers the confidence, and more
of one in `AGAINST` never raises it.
"""

from enum import IntEnum, auto

from ..text.marks import CUE_COUNT


class Sign(IntEnum):
    # The classifier
    SCORE = 0
    MARGIN = auto()  # over the best other intent
    CLASS_MARGIN = auto()  # over the best other class of the same intent
    SHARE = auto()  # of the softmax over all classes
    INTENT_SHARE = auto()
    # Likeness to the class's examples, by word vectors and by the encoder
    CENTRE = auto()
    NEAREST = auto()
    ENCODED_CENTRE = auto()
    ENCODED_NEAREST = auto()
    # The words outside slots
    COVERED = auto()  # the share of them that the class has, or has the like of
    PAIRS = auto()  # the share of their neighbouring pairs that it has
    KNOWN_WORDING = auto()  # it has these very words around slots
    RECALLED = auto()  # the share of its nearest wording that the request has
    SAME_ACT = auto()
    # The slots
    TAGGING = auto()
    WEAKEST_SPAN = auto()
    LISTED = auto()  # spans that a catalog or the examples confirm

    # What the request lacks
    USUAL_WORD = auto()
    USUAL_ACT = auto()
    WORDS = auto()  # it has only slots and polite words
    PRONOUN = auto()  # or a pronoun, where the class never has it
    USUAL_SLOT = auto()
    NEEDED_SLOT = auto()  # one that all the examples have
    LIKE_NEGATIVE = auto()  # it is more like one of the project's negatives than like the examples
    USUAL_ALL = auto()  # the class's wordings say "all"
    # Doubts about the slots
    UNLISTED = auto()  # spans that their catalogs lack
    FREE_WORDS = auto()  # the length of all unconfirmed spans
    HOLDS_NAME = auto()  # one of them has a listed name in it
    HOLDS_CUE = auto()  # or takes the request back, or makes an exception
    HOLDS_WORDING = auto()  # or is made of the class's own words
    CUT_NAME = auto()  # a listed name runs across the edge of a span
    REPEATED_SLOT = auto()
    # Words that the class cannot account for
    STRANGEST = auto()
    STRANGE_TOTAL = auto()
    STRANGE_FIRST = auto()  # where a verb would be
    STRANGE_LATER = auto()
    STRANGE_OBJECT = auto()  # after a determiner
    SWAPPED_OBJECT = auto()  # however like the usual one that is missing: "feed the dog" for "feed the cat"
    STRANGE_SUBJECT = auto()  # before a word that the class begins with
    NEW_WORD = auto()  # however like one of the class's own
    REPLACING = auto()  # while the class's own are missing
    OTHERS_WORD = auto()  # another intent's
    DROPPED_NAME = auto()
    DROPPED_NUMBER = auto()
    BESIDE_TARGET = auto()  # a target is a closed slot
    BESIDE_NAME = auto()
    TRAILING = auto()  # any word after a name, that the class never has there
    FOR_TARGET = auto()  # where the class would have a target that the reading lacks
    OTHER_ACT = auto()
    ENDING_ACT = auto()  # it ends something, and the class never does
    OPPOSITE_ACT = auto()
    BOTH_ACTS = auto()
    CUES = auto()  # the first of a column per cue: it is there, and the class's examples lack it

    # What kind of request, class and project this is
    LENGTH = CUES + CUE_COUNT  # type: ignore[operator]
    TITLE = auto()  # it has one that no list confirms
    TARGETS_NAMED = auto()
    CLASSES = auto()
    SIBLINGS = auto()  # the classes of its intent
    EXAMPLES = auto()
    TEMPLATED = auto()
    HAS_SLOTS = auto()
    HAS_TARGETS = auto()
    HAS_AMOUNTS = auto()
    ACTING = auto()  # the share of the examples that name an action
    ASKING = auto()  # and of those that are questions or statements
    WORDINESS = auto()  # how long they are
    COHESION = auto()  # how like each other they are
    HAS_VECTORS = auto()


SIGNS = len(Sign) + CUE_COUNT - 1
FOR, AGAINST = range(Sign.USUAL_WORD), range(Sign.USUAL_WORD, Sign.LENGTH)


class Doubt(IntEnum):
    """What cost a reading the most."""

    SCOPE = 0
    CHOICE = auto()
    SLOTS = auto()
    MISSING = auto()
    ALL = auto()
    WORDS = auto()
    TARGET = auto()
    OPPOSITE = auto()
    CUES = auto()  # the first of one per cue


DOUBTS = Doubt.CUES + CUE_COUNT
# Columns of the place of a doubt: a slot or -1, and the first and end token.
DOUBT_SLOT, DOUBT_FROM, DOUBT_TO = range(3)
