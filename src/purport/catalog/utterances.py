"""A batch of utterances with their catalog matches: what the intent and slot models take features from."""

from typing import NamedTuple

from ..numeric.arrays import Ints, Longs
from ..text.lexicon import Gloss
from ..text.tokens import Tokens


class Utterances(NamedTuple):
    tokens: Tokens
    contexts: Tokens  # a text per utterance, or none at all
    matches: Ints  # see `matching`
    first_match: Longs
    gloss: Gloss
