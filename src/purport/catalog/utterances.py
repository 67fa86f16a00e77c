"""A batch of utterances with their catalog matches: what the intent and slot models take features from."""

from typing import NamedTuple

from ..numeric.arrays import Ints, Longs
from ..text.tokens import Tokens


class Utterances(NamedTuple):
    tokens: Tokens
    contexts: Tokens  # a text per utterance, or none at all
    matches: Ints  # see `matching`; a SLOT of -1 - s marks a value that slot s had in training
    first_match: Longs
