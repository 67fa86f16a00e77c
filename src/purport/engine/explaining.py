"""Shows what a parse saw: the words that chose the intent, and the catalog entries in play."""

from math import exp

import numpy as np
from msgspec.structs import replace

from ..catalog.layers import Catalogs, Place
from ..catalog.matching import FIT, FROM, SEEN, SLOT, TO
from ..catalog.utterances import Utterances
from ..deciding.scorer import FORM
from ..intents.classifier import score_all
from ..intents.features import intent_features, vectorize
from ..numeric.arrays import Ints
from ..text.strings import pack
from ..text.tokens import START, STOP
from .decoding.hearing import Ears, hear
from .decoding.layout import TRACED_ODDS, Hints
from .frames import Frame
from .limits import pack_checked
from .parser import Parser
from .request import Request
from .resolving.spelling import match_of
from .results import MAX_ALTERNATIVES, Candidate, Cue, Explanation, Fit, Result

_MOST_CUES = 60


def explain(parser: Parser, result: Result, frame: Frame, request: Request) -> Explanation:
    """The cues and factors are those of `frame`, the traced reading of the text as one command."""
    text, context, parser = result.text, frame.context, parser.thorough or parser
    heard, _ = _hear(parser, [text], context, request)
    words = heard.tokens.rows[:, [START, STOP]].tolist()
    return Explanation(
        result,
        _cues(parser, frame, request, words[:_MOST_CUES]),
        _candidates(parser, request.catalogs, result, words, heard.matches[heard.matches[:, FIT] != SEEN]),
        frame.scope,
        request.threshold,
        _factors(frame),
    )


def _factors(frame: Frame) -> dict[str, float]:
    trace = frame.trace()
    form = 1 / (1 + exp(-trace.item(TRACED_ODDS + FORM)))
    meant = frame.ranking[0].confidence if frame.ranking else frame.scope * form
    return {
        "scope": frame.scope,
        "form": form,
        "intent": min(meant / (frame.scope * form), 1),
        "slots": min(frame.confidence / meant, 1),
    }


def _hear(parser: Parser, texts: list[str], context: str, request: Request) -> tuple[Utterances, Hints]:
    core, data = parser.model.core, pack(texts)
    hints = parser.decoder.hints(texts, data, [context] * len(texts) if context else None, request)
    ears = Ears(core.language, core.lexicon, core.seen_values, request.catalogs.base)
    return hear(ears, data, hints.contexts, hints.matches), hints


def _cues(parser: Parser, frame: Frame, request: Request, words: list[list[int]]) -> list[Cue]:
    """Return how much of the best class's lead is lost when each word is left out."""
    core, text, best = parser.model.core, frame.text, frame.number
    texts = [text, *(f"{text[:start]} {text[end:]}" for start, end in words)]
    heard, hints = _hear(parser, texts, frame.context, request)
    vectors = vectorize(intent_features(heard, core.language.frequencies), core.classifier.vocabulary)
    scores = score_all(core.classifier, vectors, heard.gloss.sentences)[:, : core.classifier.classes]
    scores += hints.class_scores if len(hints.class_scores) else 0
    others = np.flatnonzero(core.habits.intents != core.habits.intents[best])
    lead = scores[:, best] - (scores[:, others[scores[0, others].argmax()]] if len(others) else 0)
    return [
        Cue(text[start:end], start, end, float(lead[0] - lost))
        for (start, end), lost in zip(words, lead[1:], strict=True)
    ]


def _candidates(
    parser: Parser, catalogs: Catalogs, result: Result, words: list[list[int]], matches: Ints
) -> list[Candidate]:
    candidates = []
    for slot, first, last in dict.fromkeys(map(tuple, matches[:, [SLOT, FROM, TO]].tolist())):
        start, end = words[first][0], words[last - 1][1]
        options = parser.resolver.names.options(catalogs, slot, result.text[start:end], [])
        candidates += [
            _candidate(parser, catalogs, slot, option.place, match_of(option.closeness), start, end)
            for option in options[:MAX_ALTERNATIVES]
        ]
    numbers = {slot.name: number for number, slot in enumerate(parser.model.slots)}
    for found in result.slots:
        if found.match == "sound" or found.alternatives:
            nearby = search(parser, catalogs, numbers[found.slot], found.text, MAX_ALTERNATIVES)
            candidates += [
                replace(one, start=found.start, end=found.end) for one in nearby if one.match == "sound"
            ]
    return candidates


def search(parser: Parser, catalogs: Catalogs, slot: int, text: str, limit: int) -> list[Candidate]:
    pack_checked([text])
    found: dict[Place, Fit] = {
        option.place: match_of(option.closeness)
        for option in parser.resolver.names.options(catalogs, slot, text, [])
    }
    for place in catalogs.containing(slot, text, limit):
        found.setdefault(place, "part")
    for place in catalogs.sound_alikes(slot, text, parser.model.core.language, parser.model.ranker, limit):
        found.setdefault(place, "sound")
    return [_candidate(parser, catalogs, slot, *item, 0, len(text)) for item in [*found.items()][:limit]]


def _candidate(
    parser: Parser, catalogs: Catalogs, slot: int, place: Place, match: Fit, start: int, end: int
) -> Candidate:
    weight = catalogs.entries(slot, place.layer).weights.item(place.row)
    return Candidate(
        parser.model.slots[slot].name, start, end, *catalogs.identify(slot, place), match, weight
    )
