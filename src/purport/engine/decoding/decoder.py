"""The kernel that takes a batch from bytes to intents and tagged spans, and its two-array answer."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Bytes, Doubles, Floats, Ints, Longs, frozen
from ...boxes import Box
from ...catalog.matching import (
    ENTRIES,
    FIT,
    FROM,
    LAYER,
    ROW,
    SLOT,
    TO,
    Keys,
    find_matches,
    match_offsets,
    no_matches,
)
from ...catalog.utterances import Utterances
from ...intents.classifier import Classifier, score_all
from ...intents.features import intent_features, vectorize
from ...kernels import kernel, leaf
from ...slots.tagger import Tagger, Workspace, make_workspace, tag
from ...text.hashing import Table, find
from ...text.language import Language
from ...text.spoken import speak
from ...text.tokens import START, STOP, WORD, Tokens, tokenize

RANKED = 3  # intents in a ranking, which are also the most that get their slots tagged
# A text's flags are those of its words in `Core.words`: the bits of `phrasing`, and this one for a word
# outside every slot that training never saw there.
STRANGE = 1
# Columns of Decoded.texts, ending with RANKED intents, and of Decoded.text_scores, with their probabilities.
CLASS, SPANS, FLAGS, RANKING = range(4)
SCOPE, TAGGING, PROBABILITIES = range(3)
_CLOSE = 3.0  # a class this near the best, in nats, gets its slots tagged too


class Tuning(NamedTuple):
    """What is fitted on held-out examples."""

    sharpness: float  # nats per unit of classifier score
    doubt: float  # the score of "none of these"
    tagging_weight: float  # of the log probability of a class's best tagging
    match_weight: float  # of each tagged slot that a catalog or the training values confirm
    slot_slope: float  # these two map the tagger's log odds for a span to calibrated ones
    slot_shift: float


class Core(NamedTuple):
    language: Language
    seen_values: Keys
    classifier: Classifier
    tagger: Tagger
    class_intents: Ints  # a class is an intent with the slot values that its wording implies
    words: Table  # the words that training saw outside slots, and keywords, with their flags
    tuning: Tuning


class Hints(NamedTuple):
    """What a caller adds to a batch. Any of them may be empty."""

    contexts: Bytes  # packed, one per text
    matches: Ints  # in order of FROM
    allowed: Bools  # by class
    class_scores: Floats  # (texts, classes)
    tag_scores: Floats  # (tokens, tags)


NO_HINTS = Hints(
    frozen(np.zeros(0, np.uint8)),
    no_matches(),
    np.zeros(0, np.bool_),
    np.zeros((0, 0), np.float32),
    np.zeros((0, 0), np.float32),
)


class Decoded(NamedTuple):
    texts: Longs
    text_scores: Doubles
    spans: Longs  # slot, start, end in code points; then the layer, row, fit and number of its exact matches
    span_scores: Doubles  # a probability per span


class _Rivals(NamedTuple):
    """Room for the classes that compete for one text."""

    scores: Floats  # by text and class
    odds: Doubles  # by class, and summed by intent
    tried: Longs  # class, spans found
    outcomes: Doubles  # the tagging's log probability, and its evidence for the class
    tagged: Floats


@kernel
def box(core: Core, keys: Keys) -> Box[tuple[Core, Keys]]:
    return Box((core, keys))


@kernel
def hear(
    language: Language, seen_values: Keys, keys: Keys, data: Bytes, contexts: Bytes, extra: Ints
) -> Utterances:
    """Tokenize packed texts and match them against the catalogs and the values seen in training."""
    tokens = tokenize(data, language.characters)
    speech = speak(tokens, language)
    matches = find_matches(tokens, speech, keys, 0, find_matches(tokens, speech, seen_values, 0, extra))
    return Utterances(
        tokens, tokenize(contexts, language.characters), matches, match_offsets(tokens.first, matches)
    )


@kernel
def decode(model: Box[tuple[Core, Keys]], data: Bytes, hints: Hints) -> tuple[Longs, Doubles, Longs, Doubles]:
    """Return the fields of `Decoded`, as a plain tuple, which is quicker to hand to Python."""
    core, keys = model.content
    heard = hear(core.language, core.seen_values, keys, data, hints.contexts, hints.matches)
    vectors = vectorize(intent_features(heard, core.language.frequencies), core.classifier.vocabulary)
    count, tokens = len(heard.tokens.first) - 1, len(heard.tokens.rows)
    room = make_workspace(
        core.tagger.tag_starts, core.tagger.weights.width, heard.tokens.first, heard.first_match
    )
    rivals = _Rivals(
        score_all(core.classifier, vectors),
        np.empty((2, core.classifier.classes), np.float64),
        np.empty((RANKED, 2), np.int64),
        np.empty((RANKED, 2), np.float64),
        np.empty((RANKED * len(room.path), 4), np.float32),
    )
    decoded = Decoded(
        np.empty((count, RANKING + RANKED), np.int64),
        np.empty((count, PROBABILITIES + RANKED), np.float64),
        np.empty((tokens, 7), np.int64),
        np.empty(tokens, np.float64),
    )
    size = _decode_each(core, heard, hints, room, rivals, decoded)
    return decoded.texts, decoded.text_scores, decoded.spans[:size], decoded.span_scores[:size]


@leaf
def _decode_each(
    core: Core,
    heard: Utterances,
    hints: Hints,
    room: Workspace,
    rivals: _Rivals,
    out: Decoded,
) -> int:
    tuning, tried, outcomes, size = core.tuning, rivals.tried, rivals.outcomes, 0
    for text in range(len(out.texts)):
        row, scores = out.texts[text], out.text_scores[text]
        scores[SCOPE] = _log_odds(rivals.scores[text], hints, text, tuning.sharpness, rivals.odds[0])
        count = _close_classes(rivals.odds[0], tried)
        for rival in range(count):
            tagged = rivals.tagged[rival * len(room.path) :]
            found, tagging = tag(
                core.tagger, core.language, heard, text, tried[rival, 0], hints.tag_scores, room, tagged
            )
            confirmed = _confirmed(heard, text, tagged[:found]) if count > 1 else 0.0
            tried[rival, 1], outcomes[rival, 0] = found, tagging
            outcomes[rival, 1] = tuning.tagging_weight * tagging + tuning.match_weight * confirmed
        none = np.exp(min(tuning.sharpness * (tuning.doubt - scores[SCOPE]), 50.0))
        best = _rank(core.class_intents, rivals.odds, none, tried[:count], outcomes, row, scores)
        tagged = rivals.tagged[best * len(room.path) :][: tried[best, 1]]
        row[CLASS], row[SPANS], scores[TAGGING] = tried[best, 0], len(tagged), outcomes[best, 0]
        row[FLAGS] = _flags(heard.tokens, text, core.words, tagged)
        _write_spans(heard, text, tagged, tuning, out.spans[size:], out.span_scores[size:])
        size += len(tagged)
    return size


@leaf
def _log_odds(scores: Floats, hints: Hints, text: int, sharpness: float, odds: Doubles) -> float:
    """Fill `odds`, with the best class at 0. Return how firmly the request is in scope."""
    best = best_allowed = -np.inf
    for at in range(len(odds)):
        odds[at] = scores[at] + (hints.class_scores[text, at] if len(hints.class_scores) else 0)
        best = max(best, odds[at])
        if len(hints.allowed) and not hints.allowed[at]:
            odds[at] = -np.inf
        best_allowed = max(best_allowed, odds[at])
    for at in range(len(odds)):
        odds[at] = (odds[at] - best_allowed) * sharpness
    # A request that plainly asks for an excluded intent is not a request for the next best.
    return best_allowed - (best - best_allowed) / 2


@leaf
def _close_classes(odds: Doubles, tried: Longs) -> int:
    for count in range(RANKED):
        best = -1
        for at in range(len(odds)):
            if odds[at] >= -_CLOSE and (best < 0 or odds[at] > odds[best]):
                taken = False
                for earlier in range(count):
                    taken |= tried[earlier, 0] == at
                best = best if taken else at
        tried[count, 0] = max(best, 0)
        if best < 0:
            return max(count, 1)
    return RANKED


@leaf
def _confirmed(heard: Utterances, text: int, tagged: Floats) -> float:
    first, total = heard.tokens.first[text], 0.0
    for span in range(len(tagged)):
        for match in range(heard.first_match[text], heard.first_match[text + 1]):
            start, end, slot = (
                heard.matches[match, FROM],
                heard.matches[match, TO],
                heard.matches[match, SLOT],
            )
            if (max(slot, -1 - slot), start - first, end - first) == (
                tagged[span, 0],
                tagged[span, 1],
                tagged[span, 2],
            ):
                total += tagged[span, 3]
                break
    return total


@leaf
def _rank(
    class_intents: Ints,
    odds: Doubles,
    none: float,
    tried: Longs,
    outcomes: Doubles,
    row: Longs,
    scores: Doubles,
) -> int:
    """Weigh in the slot evidence, write the ranking, and return which of `tried` won."""
    by_class, by_intent = odds[0], odds[1]
    weakest = np.inf
    for rival in range(len(tried)):
        weakest = min(weakest, outcomes[rival, 1])
    for rival in range(len(tried)):
        by_class[tried[rival, 0]] += min(outcomes[rival, 1] - weakest, 50.0)
    total = none * np.exp(min(outcomes[0, 1] - weakest, 50.0))
    for at in range(len(by_class)):
        by_intent[at] = -1
    for at in range(len(by_class)):
        if by_class[at] > -np.inf:
            by_class[at] = np.exp(by_class[at])
            by_intent[class_intents[at]] = max(by_intent[class_intents[at]], 0) + by_class[at]
            total += by_class[at]
    best = 0
    for rival in range(1, len(tried)):
        this, that = tried[rival, 0], tried[best, 0]
        if (by_intent[class_intents[this]], by_class[this]) > (
            by_intent[class_intents[that]],
            by_class[that],
        ):
            best = rival
    intent = class_intents[tried[best, 0]]
    for place in range(RANKED):
        row[RANKING + place] = intent if by_intent[intent] >= 0 else -1
        scores[PROBABILITIES + place], by_intent[intent] = by_intent[intent] / total, -1
        for at in range(len(by_intent)):
            intent = at if by_intent[at] > by_intent[intent] else intent
    return best


@leaf
def _flags(tokens: Tokens, text: int, words: Table, tagged: Floats) -> int:
    flags = span = 0
    for token in range(tokens.first[text + 1] - tokens.first[text]):
        span += span < len(tagged) and token >= tagged[span, 2]
        known = find(words, tokens.rows[tokens.first[text] + token, WORD])
        outside = span == len(tagged) or token < tagged[span, 1]
        flags |= (STRANGE if known < 0 else known) & (-1 if outside else ~STRANGE)
    return flags


@leaf
def _write_spans(
    heard: Utterances, text: int, tagged: Floats, tuning: Tuning, spans: Longs, scores: Doubles
) -> None:
    first, matches = heard.tokens.first[text], heard.matches
    for span in range(len(tagged)):
        slot, start, end = int(tagged[span, 0]), first + int(tagged[span, 1]), first + int(tagged[span, 2])
        spans[span, 0], spans[span, 1], spans[span, 2] = (
            slot,
            heard.tokens.rows[start, START],
            heard.tokens.rows[end - 1, STOP],
        )
        spans[span, 3] = spans[span, 4] = spans[span, 5] = -1
        spans[span, 6] = 0
        for match in range(heard.first_match[text], heard.first_match[text + 1]):
            if matches[match, SLOT] == slot and matches[match, FROM] == start and matches[match, TO] == end:
                spans[span, 3], spans[span, 4], spans[span, 5] = (
                    matches[match, LAYER],
                    matches[match, ROW],
                    matches[match, FIT],
                )
                spans[span, 6] += matches[match, ENTRIES]
        probability = min(max(np.float64(tagged[span, 3]), 1e-6), 1 - 1e-6)
        log_odds = tuning.slot_slope * np.log(probability / (1 - probability)) + tuning.slot_shift
        scores[span] = 1 / (1 + np.exp(-log_odds))
