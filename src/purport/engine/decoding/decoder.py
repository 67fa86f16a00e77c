"""Runs the decoding kernel for a request, and tells it what it cannot find by itself."""

from collections.abc import Sequence

import numpy as np

from ...catalog.matching import BUCKET, FROM, ROW, SLOT, TO
from ...numeric.arrays import Bytes, Ints
from ...text.spoken import speak
from ...text.tokens import tokenize
from ..limits import pack_checked
from ..model import Model
from ..request import Request
from .kernel import box, decode
from .layout import NO_HINTS, Decoded, Hints
from .patterns import compile_patterns, pattern_matches

# Nats a token, for the tagger to take a name that its training could not prepare it for.
_URGE_MISHEARD = 3.0
_URGE_NEW_CATALOG = 15.0  # several words that match a name of the user's own are hardly chance
_SEEN_OFTEN = 2  # the bucket of a value that training saw more than once


class Decoder:
    def __init__(self, model: Model) -> None:
        self._core = model.core
        self._boxed = model.index.keys, box(model.core, model.index.keys)
        self._patterns = compile_patterns([slot.patterns for slot in model.slots])
        self._had_no_catalog = np.array([slot.scorer is None for slot in model.slots], np.bool_)

    def decode(
        self,
        texts: Sequence[str],
        contexts: Sequence[str] | None,
        request: Request,
        misheard: Ints | None = None,
    ) -> Decoded:
        """`misheard` are matches by sound, which the tagger is urged to take whole."""
        data = pack_checked(texts)
        hints = self.hints(texts, data, contexts, request)
        if misheard is not None:
            tokens = len(tokenize(data, self._core.language.characters).rows)
            hints = self._urged(_with_matches(hints, misheard), misheard, tokens, _URGE_MISHEARD)
        keys, boxed = self._boxed
        if keys is not request.catalogs.base:
            boxed = box(self._core, request.catalogs.base)
            self._boxed = request.catalogs.base, boxed
        return Decoded(*decode(boxed, data, hints))

    def hints(
        self, texts: Sequence[str], data: Bytes, contexts: Sequence[str] | None, request: Request
    ) -> Hints:
        """Gather the context, the allowed classes, and the matches of patterns and edited entries."""
        hints = NO_HINTS
        if contexts or len(request.allowed):
            hints = hints._replace(
                contexts=pack_checked(contexts, "context") if contexts else hints.contexts,
                allowed=request.allowed,
            )
        if len(request.catalogs.layers) > 1 or self._patterns:
            language = self._core.language
            tokens = tokenize(data, language.characters)
            matches = pattern_matches(texts, tokens, self._patterns)
            matches = request.catalogs.edited_matches(tokens, speak(tokens, language), matches)
            hints = hints._replace(matches=matches)
            if any(map(self._had_no_catalog.item, request.catalogs.slots)):
                hints = self._heeding_new_catalogs(hints, len(tokens.rows))
        return hints

    def _heeding_new_catalogs(self, hints: Hints, tokens: int) -> Hints:
        """Make a slot that was trained with no catalog treat its entries as values that it was shown."""
        new = hints.matches[self._had_no_catalog[hints.matches[:, SLOT]] & (hints.matches[:, ROW] >= 0)]
        hints = self._urged(hints, new[new[:, TO] - new[:, FROM] > 1], tokens, _URGE_NEW_CATALOG)
        new[:, SLOT], new[:, BUCKET] = -1 - new[:, SLOT], _SEEN_OFTEN
        return _with_matches(hints, new)

    def _urged(self, hints: Hints, matches: Ints, tokens: int, nats: float) -> Hints:
        tags = self._core.tagger.transitions.shape[1]
        urges = np.zeros((tokens, tags), np.float32)
        for first, end, slot in matches[:, [FROM, TO, SLOT]].tolist():
            if 2 * slot + 2 < tags:  # else no example has the slot
                urges[first, 2 * slot + 1] = urges[first + 1 : end, 2 * slot + 2] = nats
                urges[end : end + 1, 2 * slot + 2] -= nats
        return hints._replace(tag_scores=urges + hints.tag_scores if len(hints.tag_scores) else urges)


def _with_matches(hints: Hints, matches: Ints) -> Hints:
    both = np.concatenate([matches, hints.matches])
    return hints._replace(matches=both[np.argsort(both[:, FROM], kind="stable")])
