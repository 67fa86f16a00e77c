"""Makes one decision from a recognizer's alternatives.

Each is parsed and given a probability. They then vote on the intent and on each slot's value, and the
result is the one that agrees best with the vote.
"""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from ...catalog.layers import Catalogs
from ...catalog.matching import spoken_keys
from ...data.records import Hypothesis
from ...numeric.arrays import Doubles, Floats, frozen
from ...text.tokens import folded_words
from ..limits import pack_checked
from ..model import Model
from ..parser import Parser
from ..refusing.reasons import OUT_OF_SCOPE, Misphrased
from ..request import Request, allowed_classes
from ..results import MAX_ALTERNATIVES, Result, Slot
from .class_ngram import score_sentences
from .list_classifier import ListClassifier, list_evidence, log_scores
from .vote import certainty, intent_vote, unless_confusable, vote

if TYPE_CHECKING:
    from ...lm import History, LanguageModel

# A hypothesis's log probability is the sum of these weights times its measures.
WEIGHTS = {
    "score": 0.6,  # the recognizer's
    "rank": 1.0,  # in place of the score, where any is missing
    "first": 0.3,
    "wording": 0.2,  # these three are from the class-based n-gram model
    "values": 0.2,
    "words": -0.4,
    "entries": 1.5,  # names that a catalog has
    "slots": -0.2,
    "language model": 0.2,
}
_SCORE, _RANK, _FIRST, _WORDING, _, _, _ENTRIES, _SLOTS, _LANGUAGE_MODEL = range(len(WEIGHTS))
_MOST_PARSED = 20
_MOST_SWAY = 10.0  # nats by which all else can lift a hypothesis over the recognizer's favourite
# Talk that was meant for someone else is always less like the project's sentences.
_MOST_SWAY_OVER_NOISE = 3.0


def built_in_weights() -> Floats:
    return frozen(np.array([*WEIGHTS.values()], np.float32))


def parse_nbest(
    parser: Parser,
    hypotheses: Sequence[Hypothesis],
    context: str,
    request: Request,
    lm: "LanguageModel | None",
    history: "History | None",
) -> Result:
    model = parser.model
    results, measures = measure(parser, hypotheses, context, request, lm, history)
    if len(results) == 1:
        return results[0]
    shares = shares_of(results, measures, model.nbest_weights)
    chosen = vote(model, results, shares, request)
    if model.list_classifier and not (chosen.refusal and chosen.refusal.reason != "ambiguous"):
        intents = _list_odds(model, model.list_classifier, hypotheses, intent_vote(results, shares), request)
        revised = _vote_again(parser, results, shares, intents, context, request)
        chosen = chosen if revised.refusal is OUT_OF_SCOPE else revised
    if request.refuse and not chosen.refusal:
        heard = _recognizer_scores(measures, model.nbest_weights)
        chosen = unless_confusable(model, chosen, results, np.exp(heard - heard.max()).tolist())
    return chosen


def _list_odds(
    model: Model,
    classifier: ListClassifier,
    hypotheses: Sequence[Hypothesis],
    voted: dict[str, float],
    request: Request,
) -> dict[str, float]:
    """Return each intent's probability, by the classifier of whole lists and the hypotheses' own vote."""
    scores = list_evidence(classifier, hypotheses, voted, model.core.language) @ classifier.blend
    if len(request.allowed):
        allowed = {known.intent for known in compress(model.classes, request.allowed)}
        scores[[intent not in allowed for intent in classifier.intents]] = -np.inf
    odds = np.exp(scores - scores.max())
    return dict(zip(classifier.intents, (odds / odds.sum()).tolist(), strict=True))


def _vote_again(
    parser: Parser,
    results: list[Result],
    shares: list[float],
    intents: dict[str, float],
    context: str,
    request: Request,
) -> Result:
    """Vote on the slots of the likeliest intent. The hypotheses that speak for it have most say."""
    best = max(intents, key=intents.__getitem__)
    shares = [
        share * (0.05 + intent_vote([result], [1]).get(best, 0))
        for result, share in zip(results, shares, strict=True)
    ]
    if any(result.ranking[0].intent != best for result in results):
        narrowed = replace(request, allowed=allowed_classes(parser.model, best))
        texts = [result.text for result in results]
        results = parser.parse(texts, [context] * len(texts) if context else None, narrowed)
    return vote(parser.model, results, [share / sum(shares) for share in shares], request, intents)


def _recognizer_scores(measures: Doubles, weights: Floats) -> Doubles:
    return measures[:, :_WORDING] @ weights[:_WORDING]


def shares_of(results: list[Result], measures: Doubles, weights: Floats) -> list[float]:
    """Return each hypothesis's probability."""
    heard, rest = _recognizer_scores(measures, weights), measures[:, _WORDING:] @ weights[_WORDING:]
    favourite = int(heard.argmax())
    refusal, slots = results[favourite].refusal, results[favourite].slots
    sway = _MOST_SWAY_OVER_NOISE if refusal and refusal.reason == "out_of_scope" else _MOST_SWAY
    totals = heard + np.minimum(rest - rest[favourite], sway)
    if isinstance(refusal, Misphrased):
        # A project's sentences seldom say "don't" or "did you", and would always argue for leaving it out.
        totals[[result.refusal is None for result in results]] = -np.inf
    elif refusal and refusal.reason == "unknown_value":
        # Another word may stand in for the unknown one. Having none would widen the command.
        untagged = not any(slot.match is None and slot.text in refusal.message for slot in slots)
        totals[
            [not result.refusal and len(result.slots) < len(slots) + untagged for result in results]
        ] = -np.inf
    odds = np.exp(totals - totals.max())
    return (odds / odds.sum()).tolist()  # type: ignore[no-any-return]


def measure(
    parser: Parser,
    hypotheses: Sequence[Hypothesis],
    context: str,
    request: Request,
    lm: "LanguageModel | None" = None,
    history: "History | None" = None,
) -> tuple[list[Result], Doubles]:
    """Parse the distinct hypotheses. Return their results, and their measures in the order of WEIGHTS."""
    pack_checked([one.text for one in hypotheses])
    unscored, scores = any(one.score is None for one in hypotheses), log_scores(hypotheses)
    # Hypotheses that differ in case and punctuation alone pool their probability.
    pooled: dict[tuple[str, ...], tuple[str, float]] = {}
    for one, words, score in zip(
        hypotheses, folded_words(one.text for one in hypotheses), scores.tolist(), strict=True
    ):
        text, before = pooled.get(tuple(words), (one.text, -np.inf))
        pooled[tuple(words)] = text, np.logaddexp(before, score)
    first, *others = pooled.values()
    texts, likelihoods = zip(
        first, *sorted(others, key=lambda other: -other[1])[: _MOST_PARSED - 1], strict=True
    )

    results = parser.parse(texts, [context] * len(texts) if context else None, request)
    measures = np.zeros((len(texts), len(WEIGHTS)))
    measures[:, _RANK if unscored else _SCORE], measures[0, _FIRST] = likelihoods, 1
    sentences = [(result.text, result.slots) for result in results]
    listed = _catalog_shares(
        parser, request.catalogs, [slot for _, slots in sentences for slot in slots if slot.end]
    )
    measures[:, _WORDING:_ENTRIES] = score_sentences(
        parser.model.class_ngram, sentences, listed, parser.model.core.language
    )
    # Finding an entry for a name counts. Hearing more names than the recognizer's first choice has does not.
    found = [sum(certainty(slot) for slot in result.slots if slot.match) for result in results]
    measures[:, _ENTRIES] = np.minimum(found, max(sum(slot.end > 0 for slot in results[0].slots), 1))
    measures[:, _SLOTS] = [len(result.slots) for result in results]
    if lm:
        ngram, semantic, _, words, _ = lm.measure_hypotheses(texts, history or lm.start()).T
        # A word costs about five nats, whatever it is.
        measures[:, _LANGUAGE_MODEL] = ngram + 2 * semantic + 5 * words
    return results, measures


def _catalog_shares(parser: Parser, catalogs: Catalogs, slots: list[Slot]) -> list[float]:
    """Return the probability of each value within its catalog, by its weight; 0 unless it was heard right."""
    shares = [0.0] * len(slots)
    exact = [at for at, slot in enumerate(slots) if slot.match and slot.match != "sound"]
    keys = spoken_keys([str(slots[at].value) for at in exact], parser.model.core.language).tolist()
    for at, key in zip(exact, keys, strict=True):
        for number in (n for n, slot in enumerate(parser.model.slots) if slot.name == slots[at].slot):
            for (layer, row), _ in catalogs.look_up(number, key)[:MAX_ALTERNATIVES]:
                weights = catalogs.entries(number, layer).weights
                shares[at] = max(shares[at], weights.item(row) / len(weights))
    return shares
