"""Shows what a parse saw: the words that chose the intent, and the catalog entries in play."""

import numpy as np
from msgspec.structs import replace

from ..catalog.layers import Catalogs, Place
from ..catalog.matching import FROM, SLOT, TO
from ..intents.classifier import score_all
from ..intents.features import intent_features, vectorize
from ..text.strings import pack
from ..text.tokens import START, STOP
from .decoding.decoder import CLASS, SCOPE, hear
from .parser import Parser, pack_checked
from .request import Request
from .resolving.resolver import EXACT, MAX_ALTERNATIVES
from .results import Candidate, Cue, Explanation, Fit, Match

_MOST_CUES = 60


def explain(parser: Parser, text: str, context: str, request: Request) -> Explanation:
    contexts, core = [context] if context else None, parser.model.core
    result, data = parser.parse([text], contexts, request)[0], pack([text])
    hints = parser.hints([text], data, contexts, request)
    decoded = parser.decode(data, hints, request)
    heard = hear(core.language, core.seen_values, request.catalogs.base, data, hints.contexts, hints.matches)
    spans = heard.tokens.rows[:, [START, STOP]].tolist()

    candidates = []
    for slot, first, last in dict.fromkeys(map(tuple, heard.matches[:, [SLOT, FROM, TO]].tolist())):
        start, end = spans[first][0], spans[last - 1][1]
        for option in parser.resolver.options(request.catalogs, slot, text[start:end], [])[:MAX_ALTERNATIVES]:
            match: Match = "exact" if option.closeness <= EXACT else "spoken"
            candidates.append(_candidate(parser, request.catalogs, slot, option.place, match, start, end))
    numbers = {slot.name: number for number, slot in enumerate(parser.model.slots)}
    for found in result.slots:
        if found.match == "sound" or found.alternatives:
            nearby = search(parser, request.catalogs, numbers[found.slot], found.text, MAX_ALTERNATIVES)
            candidates += [
                replace(one, start=found.start, end=found.end) for one in nearby if one.match == "sound"
            ]

    # A word's cue is how much of the lead is lost when the word is left out.
    spans = spans[:_MOST_CUES]
    texts = [text, *(f"{text[:start]} {text[end:]}" for start, end in spans)]
    data = pack(texts)
    hints = parser.hints(texts, data, contexts and contexts * len(texts), request)
    heard = hear(core.language, core.seen_values, request.catalogs.base, data, hints.contexts, hints.matches)
    scores = score_all(
        core.classifier,
        vectorize(intent_features(heard, core.language.frequencies), core.classifier.vocabulary),
    )
    scores = scores[:, : core.classifier.classes]
    scores += hints.class_scores if len(hints.class_scores) else 0
    best = decoded.texts[0, CLASS]
    others = np.flatnonzero(core.class_intents != core.class_intents[best])
    lead = scores[:, best] - (scores[:, others[scores[0, others].argmax()]] if len(others) else 0)
    cues = [
        Cue(text[start:end], start, end, float(lead[0] - lost))
        for (start, end), lost in zip(spans, lead[1:], strict=True)
    ]
    return Explanation(
        result, cues, candidates, float(decoded.text_scores[0, SCOPE]), parser.model.scope_threshold
    )


def search(parser: Parser, catalogs: Catalogs, slot: int, text: str, limit: int) -> list[Candidate]:
    pack_checked([text])
    found: dict[Place, Fit] = {
        option.place: "exact" if option.closeness <= EXACT else "spoken"
        for option in parser.resolver.options(catalogs, slot, text, [])
    }
    for place in catalogs.containing(slot, text, limit):
        found.setdefault(place, "part")
    for place in catalogs.sound_alikes(slot, text, parser.model.core.language, parser.model.ranker, limit):
        found.setdefault(place, "sound")
    return [_candidate(parser, catalogs, slot, *item, 0, len(text)) for item in [*found.items()][:limit]]


def _candidate(
    parser: Parser, catalogs: Catalogs, slot: int, place: Place, match: Fit, start: int, end: int
) -> Candidate:
    entries = catalogs.entries(slot, place.layer)
    name, weight = entries.names.get(place.row), entries.weights.item(place.row)
    return Candidate(
        parser.model.slots[slot].name, start, end, name, entries.id_of(place.row, name), match, weight
    )
