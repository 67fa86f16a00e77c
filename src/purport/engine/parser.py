"""Takes a batch through the stages of a parse: decoding, resolving and refusing."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ..data.records import FROM_CALLER
from ..numeric.arrays import Doubles, Longs
from .decoding.decoder import Decoder
from .decoding.layout import SPAN_END, Decoded
from .model import IntentClass, Model
from .refusing.guards import Guards
from .request import Request
from .resolving.misheard import Misheard, as_matches
from .resolving.names import SoundsLike
from .resolving.resolver import Resolver
from .results import RankedIntent, Result, Slot

_CLOSERS = {")": "(", "]": "[", "”": "“", "»": "«", "》": "《", "」": "「", '"': '"'}


class Parser:
    def __init__(self, model: Model, decoder: Decoder | None = None) -> None:
        self.model = model
        self.decoder = decoder or Decoder(model)
        self.resolver = Resolver(model)
        self._guards = Guards(model, self.resolver)
        self._misheard = Misheard(model, self.resolver.names)
        self._slot_names = [slot.name for slot in model.slots]
        pairs = zip(model.core.class_intents.tolist(), model.classes, strict=True)
        self._intents = {
            number: (known.intent, known.domain) for number, known in pairs if known.intent is not None
        }

    def parse(self, texts: Sequence[str], contexts: Sequence[str] | None, request: Request) -> list[Result]:
        return self.finish(texts, contexts, self.decoder.decode(texts, contexts, request), request)

    def finish(
        self, texts: Sequence[str], contexts: Sequence[str] | None, decoded: Decoded, request: Request
    ) -> list[Result]:
        """Make the results of decoded texts, with a second pass where a name may be misheard."""
        results = self._results(texts, decoded, request)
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
        second = self.decoder.decode([result.text], contexts, request, as_matches(found, request.catalogs))
        tagged = second.spans[:, : SPAN_END + 1].tolist()
        if not any([name.slot, name.start, name.end] in tagged for name in found):
            return result
        return self._results([result.text], second, request, found)[0]

    def _results(
        self, texts: Sequence[str], decoded: Decoded, request: Request, misheard: Sequence[SoundsLike] = ()
    ) -> list[Result]:
        """Resolve the slots of each decoded text, then accept or refuse it."""
        names, intents, classes, check = (
            self._slot_names,
            self._intents,
            self.model.classes,
            self._guards.check,
        )
        catalogs, valued = request.catalogs, self.resolver.typed.slots | request.catalogs.slots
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
                self.resolver.resolve(request, text, number, spans, slots, misheard)

            known = classes[number]
            ranking = [RankedIntent(*intents[first], best)] if intents else []
            if second >= 0:
                ranking.append(RankedIntent(*intents[second], next_best))
                if third >= 0:
                    ranking.append(RankedIntent(*intents[third], last))

            if request.refuse and (
                refusal := check(text, number, flags, scope, ranking, spans, slots, catalogs)
            ):
                slots = [] if refusal.reason == "out_of_scope" else slots
                results.append(Result(text, None, None, best, refusal, slots, ranking))
            else:
                needs = _add_implied(known, slots, best) if known.fixed else ()
                results.append(Result(text, known.domain, known.intent, best, None, slots, ranking, needs))
        return results


def _add_implied(known: IntentClass, slots: list[Slot], confidence: float) -> tuple[str, ...]:
    """Add the values that the wording implies. Return the slots that only the caller can fill."""
    implied = [pair for pair in known.fixed if all(slot.slot != pair[0] for slot in slots)]
    slots += [
        Slot(name, 0, 0, "", value, None, None, confidence) for name, value in implied if value != FROM_CALLER
    ]
    return tuple(name for name, value in implied if value == FROM_CALLER)


def _rows(table: Longs | Doubles) -> Iterator[tuple[Any, ...]]:
    """Yield the rows one by one. A batch of them all alive at once would set off the garbage collector."""
    return zip(*[iter(table.ravel().tolist())] * table.shape[1])  # noqa: B905


def _closes(text: str, start: int, end: int) -> bool:
    """Tell whether the mark at `end` closes a bracket or quote that opened inside the span."""
    opener, closer = _CLOSERS[text[end]], text[end]
    opened = text.count(opener, start, end)
    return opened % 2 == 1 if opener == closer else opened > text.count(closer, start, end)
