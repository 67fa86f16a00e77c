"""Takes packed texts to tokens, with all that the catalogs and the language say of them."""

from typing import Any, NamedTuple

import numpy as np

from ...catalog.matching import Keys, find_matches, match_offsets
from ...catalog.utterances import Utterances
from ...numeric.arrays import Bytes, Ints
from ...numeric.kernels import kernel
from ...text.language import Language
from ...text.lexicon import Lexicon, gloss
from ...text.spoken import speak
from ...text.tokens import tokenize


class Ears(NamedTuple):
    language: Language
    lexicon: Lexicon
    seen_values: Keys
    names: Keys


@kernel
def hear(ears: Ears, data: Bytes, contexts: Bytes, extra: Ints) -> Utterances:
    """`extra` has the matches that the caller found."""
    language = ears.language
    base: Any = np.int64(0)  # a plain 0 would compile `find_matches` once more
    tokens = tokenize(data, language.characters)
    speech = speak(tokens, language)
    matches = find_matches(
        tokens, speech, ears.names, base, find_matches(tokens, speech, ears.seen_values, base, extra)
    )
    return Utterances(
        tokens,
        tokenize(contexts, language.characters),
        matches,
        match_offsets(tokens.first, matches),
        gloss(tokens, ears.lexicon, language.frequencies),
    )
