"""Parses a batch: prepares the decoder's input, and turns its arrays into results."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ..arrays import Bytes, Doubles, Longs
from ..catalog.matching import BUCKET, FROM, ROW, SLOT, TO
from ..data.records import FROM_CALLER
from ..errors import RequestError
from ..text.spoken import speak
from ..text.strings import pack
from ..text.tokens import tokenize
from .decoding.decoder import NO_HINTS, Decoded, Hints, box, decode
from .decoding.patterns import pattern_matches
from .decoding.urging import urged, with_matches
from .limits import MAX_CHARACTERS
from .model import Model
from .refusing.guards import OUT_OF_SCOPE, Guards, ambiguous_intent, ungrammatical
from .refusing.leftovers import ALWAYS, Leftovers
from .request import Request
from .resolving.misheard import Misheard
from .resolving.resolver import Resolver, SoundsLike
from .results import RankedIntent, Result, Slot

_URGE = 8.0  # nats a token: several words that match a name of the user's own are hardly chance
_CLOSERS = {")": "(", "]": "[", "”": "“", "»": "«", "》": "《", "」": "「", '"': '"'}


def pack_checked(texts: Sequence[str], field: str = "text") -> Bytes:
    try:
        if max(map(len, texts)) > MAX_CHARACTERS:
            raise RequestError(
                f"A {field} may have at most {MAX_CHARACTERS:,} characters. Split it into requests.", field
            )
        return pack(texts)
    except (TypeError, UnicodeEncodeError) as error:
        raise RequestError(f"A {field} must be a string of valid Unicode ({error}).", field) from error


class Parser:
    def __init__(self, model: Model) -> None:
        self.model, self.resolver = model, Resolver(model)
        self._leftovers = Leftovers(model)
        self._guards = Guards(model, self.resolver, self._leftovers.has_targets)
        self._boxed = model.index.keys, box(model.core, model.index.keys)
        self._misheard = Misheard(model, self.resolver)
        self._had_no_catalog = np.array([slot.scorer is None for slot in model.slots], np.bool_)
        self._slot_names = [slot.name for slot in model.slots]
        self._typed = frozenset(
            n for n, slot in enumerate(model.slots) if slot.type or slot.patterns or slot.closed
        )
        pairs = zip(model.core.class_intents.tolist(), model.classes, strict=True)
        self._intents = {
            number: (known.intent, known.domain) for number, known in pairs if known.intent is not None
        }

    def parse(self, texts: Sequence[str], contexts: Sequence[str] | None, request: Request) -> list[Result]:
        data = pack_checked(texts)
        decoded = self.decode(data, self.hints(texts, data, contexts, request), request)
        results = self.results(texts, decoded, request)
        if request.catalogs.slots:
            for at, spans in self._misheard.doubtful(decoded, request.catalogs):
                own = decoded.texts[at : at + 1], decoded.text_scores[at : at + 1]
                first = Decoded(*own, decoded.spans[spans], decoded.span_scores[spans])
                results[at] = self._second_pass(
                    results[at], first, contexts and contexts[at : at + 1], request
                )
        return results

    def _second_pass(
        self, result: Result, first: Decoded, contexts: Sequence[str] | None, request: Request
    ) -> Result:
        """Decode again with sound-alikes as matches. The first result stands unless the tagger takes one."""
        found = self._misheard.find(result.text, first, result.slots, request.catalogs)
        if not found:
            return result
        texts, data = [result.text], pack([result.text])
        hints = self._misheard.hints(
            self.hints(texts, data, contexts, request), data, found, request.catalogs
        )
        second = self.decode(data, hints, request)
        tagged = second.spans[:, :3].tolist()
        if not any([name.slot, name.start, name.end] in tagged for name in found):
            return result
        return self.results(texts, second, request, found)[0]

    def hints(
        self, texts: Sequence[str], data: Bytes, contexts: Sequence[str] | None, request: Request
    ) -> Hints:
        """Gather what the decoder cannot find by itself."""
        hints = NO_HINTS
        if contexts or len(request.allowed):
            hints = hints._replace(
                contexts=pack_checked(contexts, "context") if contexts else hints.contexts,
                allowed=request.allowed,
            )
        if len(request.catalogs.layers) > 1 or self.resolver.patterns:
            language = self.model.core.language
            tokens = tokenize(data, language.characters)
            matches = pattern_matches(texts, tokens, self.resolver.patterns)
            matches = request.catalogs.edited_matches(tokens, speak(tokens, language), matches)
            hints = hints._replace(matches=matches)
            if any(map(self._had_no_catalog.item, request.catalogs.slots)):
                hints = self._heeding_new_catalogs(hints, len(tokens.rows))
        return hints

    def _heeding_new_catalogs(self, hints: Hints, tokens: int) -> Hints:
        """Make a slot that was trained with no catalog treat its entries as values that it was shown."""
        new = hints.matches[self._had_no_catalog[hints.matches[:, SLOT]] & (hints.matches[:, ROW] >= 0)]
        hints = urged(
            hints,
            new[new[:, TO] - new[:, FROM] > 1],
            tokens,
            self.model.core.tagger.transitions.shape[1],
            _URGE,
        )
        new[:, SLOT], new[:, BUCKET] = -1 - new[:, SLOT], 2
        return with_matches(hints, new)

    def decode(self, data: Bytes, hints: Hints, request: Request) -> Decoded:
        keys, boxed = self._boxed
        if keys is not request.catalogs.base:
            boxed = box(self.model.core, request.catalogs.base)
            self._boxed = request.catalogs.base, boxed
        return Decoded(*decode(boxed, data, hints))

    def results(
        self, texts: Sequence[str], decoded: Decoded, request: Request, misheard: Sequence[SoundsLike] = ()
    ) -> list[Result]:
        """Resolve the slots of each decoded text, then accept or refuse it."""
        names, intents, classes = self._slot_names, self._intents, self.model.classes
        valued = self._typed | request.catalogs.slots
        all_spans, span_scores = _rows(decoded.spans), decoded.span_scores.tolist()
        results, done = [], 0
        for text, (number, count, flags, first, second, third), (scope, _, best, next_best, last) in zip(
            texts, _rows(decoded.texts), _rows(decoded.text_scores), strict=True
        ):
            spans, slots, resolve = [*islice(all_spans, count)], [], False
            for slot, start, end, _, _, _, _ in spans:
                if text[end : end + 1] in _CLOSERS:
                    end += _closes(text, start, end)
                heard = text[start:end]
                slots.append(Slot(names[slot], start, end, heard, heard, None, None, span_scores[done]))
                resolve = resolve or slot in valued
                done += 1
            if resolve:
                slots = self.resolver.resolve(request.catalogs, text, spans, slots, request.now, misheard)

            known = classes[number]
            ranking = [RankedIntent(*intents[first], best)] if intents else []
            if second >= 0:
                ranking.append(RankedIntent(*intents[second], next_best))
                if third >= 0:
                    ranking.append(RankedIntent(*intents[third], last))

            refusal = None
            if request.refuse:
                if (flags | ALWAYS) & self._leftovers.flags[number]:
                    refusal = self._leftovers.check(text, number, flags, slots)
                if (
                    intents
                    and scope < self.model.scope_threshold
                    and not (refusal and refusal.reason == "negated")
                ):
                    refusal = OUT_OF_SCOPE
                elif refusal is None and next_best > self._guards.ties[number] * best:
                    refusal = ambiguous_intent(ranking)
                elif refusal is None and best < self._guards.least_confidence:
                    refusal = OUT_OF_SCOPE
                elif refusal is None and resolve and self._typed:
                    refusal = self._guards.check_values(spans, slots, request.catalogs)
                if known.grammar and refusal is None:
                    refusal = ungrammatical(known.grammar, text, slots)
            if refusal:
                slots = [] if refusal.reason == "out_of_scope" else slots
                results.append(Result(text, None, None, best, refusal, slots, ranking))
                continue
            needs: tuple[str, ...] = ()
            if known.fixed:
                implied = [pair for pair in known.fixed if all(slot.slot != pair[0] for slot in slots)]
                needs = tuple(name for name, value in implied if value == FROM_CALLER)
                slots += [
                    Slot(name, 0, 0, "", value, None, None, best)
                    for name, value in implied
                    if name not in needs
                ]
            results.append(Result(text, known.domain, known.intent, best, None, slots, ranking, needs))
        return results


def _rows(table: Longs | Doubles) -> Iterator[tuple[Any, ...]]:
    """Yield the rows one by one. A batch of them all alive at once would set off the garbage collector."""
    return zip(*[iter(table.ravel().tolist())] * table.shape[1])  # noqa: B905


def _closes(text: str, start: int, end: int) -> bool:
    """Tell whether the mark at `end` closes a bracket or quote that opened inside the span."""
    opener, closer = _CLOSERS[text[end]], text[end]
    opened = text.count(opener, start, end)
    return opened % 2 == 1 if opener == closer else opened > text.count(closer, start, end)
