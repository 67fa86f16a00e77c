"""Runs the decoding kernel for a request, and tells it what it cannot find by itself."""

from collections.abc import Sequence

import numpy as np

from ...catalog.matching import BUCKET, FIT, FROM, ROW, SEEN, SLOT, TO
from ...numeric.arrays import Bytes, Floats, Ints
from ...numeric.boxes import box
from ...text.spoken import speak
from ...text.tokens import START, STOP, tokenize
from ..frames import Frame, tagged_share
from ..limits import pack_checked
from ..model import Model
from ..request import Request
from ..results import RankedIntent, Slot
from .kernel import decode, decode_plainly
from .layout import (
    CLASS,
    EXACT,
    LOOSE,
    NO_HINTS,
    RANKED,
    RANKING,
    ROW_WIDTH,
    SCORES_WIDTH,
    SPAN_SLOT,
    SPAN_WIDTH,
    SPANS,
    TRACED_CLASS,
    Hints,
    SpanRow,
)
from .patterns import compile_patterns, pattern_matches

# Nats a token, for the tagger to take a name that its training could not prepare it for.
_URGE_MISHEARD = 3.0
_URGE_NEW_CATALOG = 15.0  # several words that match a name of the user's own are hardly chance
_BAN = -30.0
_SEEN_OFTEN = 2  # the bucket of a value that training saw more than once
_WORDED = {EXACT: 0.99, LOOSE: 0.95}  # the confidence in a span that a template gives
_CLOSERS = {")": "(", "]": "[", "”": "“", "»": "«", "》": "《", "」": "「", '"': '"'}


class Decoder:
    def __init__(self, model: Model) -> None:
        self._core = model.core
        self.boxed = self._latest = box((model.core, model.class_ngram, model.index.keys, NO_HINTS))
        self._patterns = compile_patterns([slot.patterns for slot in model.slots])
        self._had_no_catalog = np.array([slot.scorer is None for slot in model.slots], np.bool_)
        self._slot_names = [slot.name for slot in model.slots]
        pairs = [*zip(model.core.habits.intents.tolist(), model.classes, strict=True)]
        self._intents = {number: known.intent for number, known in pairs if known.intent is not None}
        self._domains = {number: known.domain for number, known in pairs}

    def read(self, texts: Sequence[str], contexts: Sequence[str] | None, request: Request) -> list[Frame]:
        """Return each text's best reading, with its slots as heard."""
        data = pack_checked(texts)
        return self._frames(texts, contexts, request, data, self.hints(texts, data, contexts, request))

    def with_names(self, frame: Frame, request: Request, misheard: Ints) -> Frame:
        """Read again with matches by sound, which the tagger is urged to take whole."""
        data, hints = self._hints_for(frame, request)
        hints = self._urged(_with_matches(hints, misheard), misheard, self._count(data), _URGE_MISHEARD)
        return self._frames([frame.text], [frame.context], request, data, hints)[0]

    def without_slots(self, frame: Frame, request: Request, slots: Sequence[tuple[int, int, int]]) -> Frame:
        """Read again, keeping the tagger from each slot between its two offsets."""
        data, hints = self._hints_for(frame, request)
        rows = tokenize(data, self._core.language.characters).rows
        bans = np.zeros((len(rows), self._core.tagger.transitions.shape[1]), np.float32)
        for slot, start, end in slots:
            bans[(rows[:, START] < end) & (start < rows[:, STOP]), 2 * slot + 1 : 2 * slot + 3] = _BAN
        hints = _with_tag_scores(hints, bans)
        return self._frames([frame.text], [frame.context], request, data, hints)[0]

    def as_mended(self, frame: Frame, request: Request) -> Frame:
        """Judge again, with the frame's slots in place of the tagger's."""
        data, hints = self._hints_for(frame, request)
        pairs = zip(frame.spans, frame.slots, strict=True)
        spans = [
            (span[SPAN_SLOT], slot.start, slot.end, max(tagged_share(slot), 0.01)) for span, slot in pairs
        ]
        hints = hints._replace(spans=np.array(spans, np.float32).reshape(-1, 4), number=frame.number)
        return self._frames([frame.text], [frame.context], request, data, hints)[0]

    def as_worded(
        self, first: Frame, request: Request, number: int, spans: list[SpanRow], *, loose: bool
    ) -> Frame:
        """Judge the reading that a template of the class gives."""
        data, hints = self._hints_for(first, request)
        text, wording = first.text, LOOSE if loose else EXACT
        given = np.array([(*span[:3], _WORDED[wording]) for span in spans], np.float32).reshape(-1, 4)
        hints = hints._replace(spans=given, number=number, wording=wording)
        frame = self._frames([text], [first.context], request, data, hints)[0]
        frame.spans, frame.slots = spans, []  # the kernel's are whole tokens
        for slot, start, end, *_ in spans:
            end += text[end : end + 1] in _CLOSERS and _closes(text, start, end)
            heard, name = text[start:end], self._slot_names[slot]
            frame.slots.append(Slot(name, start, end, heard, heard, None, None, _WORDED[wording]))
        return frame

    def hints(
        self, texts: Sequence[str], data: Bytes, contexts: Sequence[str] | None, request: Request
    ) -> Hints:
        """Gather the context, the allowed classes, and the matches of patterns and edited entries."""
        hints = NO_HINTS
        if contexts or len(request.allowed) or request.traced:
            hints = hints._replace(
                contexts=pack_checked(contexts, "context") if contexts and any(contexts) else hints.contexts,
                allowed=request.allowed,
                traces=np.empty((len(texts) * request.traced, RANKED, TRACED_CLASS + 1), np.float32),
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

    def _hints_for(self, frame: Frame, request: Request) -> tuple[Bytes, Hints]:
        data = pack_checked([frame.text])
        return data, self.hints([frame.text], data, [frame.context] if frame.context else None, request)

    def _count(self, data: Bytes) -> int:
        return len(tokenize(data, self._core.language.characters).rows)

    def _frames(
        self,
        texts: Sequence[str],
        contexts: Sequence[str] | None,
        request: Request,
        data: Bytes,
        hints: Hints,
    ) -> list[Frame]:
        boxed = self._latest
        if boxed.content[2] is not request.catalogs.base:
            boxed = self._latest = box((*boxed.content[:2], request.catalogs.base, NO_HINTS))
        row_cells, score_cells = (
            decode_plainly(boxed, data) if hints is NO_HINTS else decode(boxed, hints, data)
        )
        rows, scores = (*row_cells.tolist(),), score_cells.tolist()
        names, intents, frames = self._slot_names, self._intents, []
        row_at, score_at, span_at, share_at = 0, 0, len(texts) * ROW_WIDTH, len(texts) * SCORES_WIDTH
        for text in texts:
            row = rows[row_at : (row_at := row_at + ROW_WIDTH)]
            confidence, scope, best, next_best, last = scores[
                score_at : (score_at := score_at + SCORES_WIDTH)
            ]
            spans, slots = [], []
            for share in scores[share_at : (share_at := share_at + row[SPANS])]:
                spans.append(span := rows[span_at : (span_at := span_at + SPAN_WIDTH)])
                slot, start, end = span[:3]
                if text[end : end + 1] in _CLOSERS:
                    end += _closes(text, start, end)
                heard = text[start:end]
                slots.append(Slot(names[slot], start, end, heard, heard, None, None, share))
            first, second, third = row[RANKING:]
            ranking = []
            if intents:
                ranking.append(RankedIntent(intents[first], self._domains[first], best))
            if second >= 0:
                ranking.append(RankedIntent(intents[second], self._domains[second], next_best))
            if third >= 0:
                ranking.append(RankedIntent(intents[third], self._domains[third], last))
            frames.append(Frame(text, "", row[CLASS], spans, slots, ranking, confidence, scope, row))
        if contexts or request.traced:
            for at, frame in enumerate(frames):
                frame.context = contexts[at] if contexts else ""
                frame.traces = hints.traces[at] if request.traced else None
        return frames

    def _heeding_new_catalogs(self, hints: Hints, tokens: int) -> Hints:
        """Make a slot that was trained with no catalog treat its entries as values that it was shown."""
        new = hints.matches[self._had_no_catalog[hints.matches[:, SLOT]] & (hints.matches[:, ROW] >= 0)]
        hints = self._urged(hints, new[new[:, TO] - new[:, FROM] > 1], tokens, _URGE_NEW_CATALOG)
        new[:, FIT], new[:, BUCKET] = SEEN, _SEEN_OFTEN
        return _with_matches(hints, new)

    def _urged(self, hints: Hints, matches: Ints, tokens: int, nats: float) -> Hints:
        tags = self._core.tagger.transitions.shape[1]
        urges = np.zeros((tokens, tags), np.float32)
        for first, end, slot in matches[:, [FROM, TO, SLOT]].tolist():
            if 2 * slot + 2 < tags:  # else no example has the slot
                urges[first, 2 * slot + 1] = urges[first + 1 : end, 2 * slot + 2] = nats
                urges[end : end + 1, 2 * slot + 2] -= nats
        return _with_tag_scores(hints, urges)


def _with_tag_scores(hints: Hints, scores: Floats) -> Hints:
    return hints._replace(tag_scores=scores + hints.tag_scores if len(hints.tag_scores) else scores)


def _with_matches(hints: Hints, matches: Ints) -> Hints:
    both = np.concatenate([matches, hints.matches])
    return hints._replace(matches=both[np.argsort(both[:, FROM], kind="stable")])


def _closes(text: str, start: int, end: int) -> bool:
    """Tell whether the mark at `end` closes a bracket or quote that opened inside the span."""
    opener, closer = _CLOSERS[text[end]], text[end]
    opened = text.count(opener, start, end)
    return opened % 2 == 1 if opener == closer else opened > text.count(closer, start, end)
