"""The kernel that takes a batch from bytes to intents and tagged spans."""

import numpy as np

from ...catalog.matching import ENTRIES, FIT, FROM, LAYER, ROW, SLOT, TO, Keys, find_matches, match_offsets
from ...catalog.utterances import Utterances
from ...intents.classifier import score_all
from ...intents.features import intent_features, vectorize
from ...numeric.arrays import Bytes, Doubles, Floats, Ints, Longs
from ...numeric.boxes import Box
from ...numeric.kernels import kernel, leaf
from ...slots.tagger import (
    TAGGED_FROM,
    TAGGED_PROBABILITY,
    TAGGED_SLOT,
    TAGGED_TO,
    Workspace,
    make_workspace,
    tag,
)
from ...text.hashing import Table, find
from ...text.language import Language
from ...text.spoken import speak
from ...text.tokens import START, STOP, WORD, Tokens, tokenize
from .layout import (
    CLASS,
    FLAGS,
    PROBABILITIES,
    RANKED,
    RANKING,
    SCOPE,
    SPAN_END,
    SPAN_ENTRIES,
    SPAN_FIT,
    SPAN_LAYER,
    SPAN_ROW,
    SPAN_SLOT,
    SPAN_START,
    SPANS,
    STRANGE,
    TAGGING,
    Core,
    Decoded,
    Hints,
    Tuning,
)
from .ranking import Contest, calibrate_ranking, calibrated, choose_rivals, decide, open_contest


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
    class_scores, room = score_all(core.classifier, vectors), make_workspace(core.tagger, heard)
    odds = np.empty((2, core.classifier.classes), np.float64)
    counts, logs = np.empty((2, RANKED), np.int64), np.empty((2, RANKED), np.float64)
    contest = Contest(odds[0], odds[1], counts[0], counts[1], logs[0], logs[1])
    tagged = np.empty((RANKED * len(room.path), TAGGED_PROBABILITY + 1), np.float32)
    decoded = Decoded(
        np.empty((count, RANKING + RANKED), np.int64),
        np.empty((count, PROBABILITIES + RANKED), np.float64),
        np.empty((tokens, SPAN_ENTRIES + 1), np.int64),
        np.empty(tokens, np.float64),
    )
    size = _decode_each(core, heard, hints, class_scores, room, contest, tagged, decoded)
    return decoded.texts, decoded.text_scores, decoded.spans[:size], decoded.span_scores[:size]


@leaf
def _decode_each(
    core: Core,
    heard: Utterances,
    hints: Hints,
    class_scores: Floats,
    room: Workspace,
    contest: Contest,
    all_tagged: Floats,
    out: Decoded,
) -> int:
    tuning, size = core.tuning, 0
    for text in range(len(out.texts)):
        row, scores = out.texts[text], out.text_scores[text]
        scores[SCOPE] = open_contest(contest, class_scores[text], hints, text, tuning.sharpness)
        count = choose_rivals(contest)
        for rival in range(count):
            tagged = all_tagged[rival * len(room.path) :]
            found, tagging = tag(
                core.tagger, core.language, heard, text, contest.rivals[rival], hints.tag_scores, room, tagged
            )
            confirmed = _confirmed(heard, text, tagged[:found]) if count > 1 else 0.0
            contest.evidence[rival] = tuning.tagging_weight * tagging + tuning.match_weight * confirmed
            contest.spans[rival], contest.taggings[rival] = found, tagging
        doubt = tuning.sharpness * (tuning.doubt - scores[SCOPE])
        best = decide(contest, count, core.class_intents, doubt, row, scores)
        calibrate_ranking(scores[PROBABILITIES:], tuning.intent_curve)
        tagged = all_tagged[best * len(room.path) :][: contest.spans[best]]
        row[CLASS], row[SPANS], scores[TAGGING] = contest.rivals[best], len(tagged), contest.taggings[best]
        row[FLAGS] = _flags(heard.tokens, text, core.words, tagged)
        _write_spans(heard, text, tagged, tuning, out.spans[size:], out.span_scores[size:])
        size += len(tagged)
    return size


@leaf
def _place(heard: Utterances, text: int, span: Floats) -> tuple[int, int, int]:
    """Return a tagged span's slot, and its first and end token in the batch."""
    first = heard.tokens.first[text]
    return int(span[TAGGED_SLOT]), first + int(span[TAGGED_FROM]), first + int(span[TAGGED_TO])


@leaf
def _confirmed(heard: Utterances, text: int, tagged: Floats) -> float:
    """Return how many of the spans, each by its probability, are an entry or a value seen in training."""
    matches, total = heard.matches, 0.0
    for span in range(len(tagged)):
        slot, start, end = _place(heard, text, tagged[span])
        for match in range(heard.first_match[text], heard.first_match[text + 1]):
            same_slot = max(matches[match, SLOT], -1 - matches[match, SLOT]) == slot
            if same_slot and matches[match, FROM] == start and matches[match, TO] == end:
                total += tagged[span, TAGGED_PROBABILITY]
                break
    return total


@leaf
def _flags(tokens: Tokens, text: int, words: Table, tagged: Floats) -> int:
    flags = span = 0
    for token in range(tokens.first[text + 1] - tokens.first[text]):
        span += span < len(tagged) and token >= tagged[span, TAGGED_TO]
        known = find(words, tokens.rows[tokens.first[text] + token, WORD])
        outside = span == len(tagged) or token < tagged[span, TAGGED_FROM]
        flags |= (STRANGE if known < 0 else known) & (-1 if outside else ~STRANGE)
    return flags


@leaf
def _write_spans(
    heard: Utterances, text: int, tagged: Floats, tuning: Tuning, spans: Longs, scores: Doubles
) -> None:
    rows, matches = heard.tokens.rows, heard.matches
    for at in range(len(tagged)):
        span, (slot, start, end) = spans[at], _place(heard, text, tagged[at])
        span[SPAN_SLOT], span[SPAN_START], span[SPAN_END] = slot, rows[start, START], rows[end - 1, STOP]
        span[SPAN_LAYER], span[SPAN_ROW], span[SPAN_FIT], span[SPAN_ENTRIES] = -1, -1, -1, 0
        for match in range(heard.first_match[text], heard.first_match[text + 1]):
            if matches[match, SLOT] == slot and matches[match, FROM] == start and matches[match, TO] == end:
                span[SPAN_LAYER], span[SPAN_ROW] = matches[match, LAYER], matches[match, ROW]
                span[SPAN_FIT] = matches[match, FIT]
                span[SPAN_ENTRIES] += matches[match, ENTRIES]
        scores[at] = calibrated(np.float64(tagged[at, TAGGED_PROBABILITY]), tuning.slot_curve)
