"""The kernel that takes a batch from bytes to each text's best reading and its confidence."""

from typing import NamedTuple

import numpy as np

from ...catalog.matching import ENTRIES, FIT, FROM, LAYER, ROW, SEEN, SLOT, TO
from ...catalog.utterances import Utterances
from ...deciding.evidence import DOUBT_FROM, DOUBT_SLOT, DOUBT_TO, DOUBTS, SIGNS, Doubt, Sign
from ...deciding.habits import MOST_WORDS, OPEN, compare
from ...deciding.outline import Outline, draw, make_outline
from ...deciding.scorer import DIRECT, EVERY_DOUBT, FORM, SCOPE, SLOTS, costliest, log_odds, probability
from ...deciding.slot_evidence import is_announced, place_of, stated_target, weigh_gaps, weigh_slots
from ...deciding.template_evidence import weigh_template
from ...deciding.word_evidence import Case, weigh_words
from ...intents.classifier import score_all
from ...intents.features import intent_features, vectorize
from ...numeric.arrays import Bytes, Doubles, Floats, Longs
from ...numeric.kernels import kernel, leaf
from ...numeric.lanes import WIDTH
from ...slots.tagger import (
    TAGGED_FROM,
    TAGGED_PROBABILITY,
    TAGGED_SLOT,
    TAGGED_TO,
    Workspace,
    make_workspace,
    tag,
)
from ...text.hashing import find
from ...text.links import has_link
from ...text.marks import CUES, PRONOUN
from ...text.tokens import START, STOP, WORD
from ..nbest.class_ngram import ClassNgram
from .hearing import Ears, hear
from .layout import (
    BY_SEAM,
    BY_WORD,
    CLASS,
    CONFIDENCE,
    DOUBT,
    DOUBTED_END,
    DOUBTED_SLOT,
    DOUBTED_START,
    EXACT,
    IN_SCOPE,
    LINKED,
    PROBABILITIES,
    RANKED,
    RANKING,
    ROW_WIDTH,
    SCORES_WIDTH,
    SPAN_ANNOUNCED,
    SPAN_END,
    SPAN_ENTRIES,
    SPAN_FIT,
    SPAN_LAYER,
    SPAN_ROW,
    SPAN_SLOT,
    SPAN_START,
    SPAN_WIDTH,
    SPANS,
    STRANGE,
    SURELY_ONE,
    TRACED_CLASS,
    TRACED_ODDS,
    UNMATCHED,
    Boxed,
    Core,
    Curve,
    Decoded,
    Hints,
)
from .ranking import Contest, choose, open_contest, weigh_score, write_ranking
from .seams import has_seam
from .stretching import stretch

_CONTRAST = CUES.index("contrast")
_TOSS_UP = 0.15  # the lead over the next intent, as a share of the best one's probability
_UNLIKELY = 0.15
_SPELLED_OUT = 3.0  # log odds, at least, of slots that a template and the catalogs bear out
_SURE = 0.95  # from here on no doubt is worth telling from another


class _Room(NamedTuple):
    """Room for any one text of a batch. The arrays with a row per rival are marked."""

    tagging: Workspace
    outline: Outline
    contest: Contest
    tagged: Floats  # by rival
    counts: Longs  # by rival, of its spans
    announced: Longs  # by rival
    traces: Floats  # by rival
    places: Longs  # by rival
    strangeness: Floats
    scratch: Floats
    ngram: ClassNgram


@kernel
def decode_plainly(model: Boxed, data: Bytes) -> tuple[Longs, Doubles]:
    """Spare the usual request the time that it takes to hand over hints."""
    return decode(model, model.content[3], data)


@kernel
def decode(model: Boxed, hints: Hints, data: Bytes) -> tuple[Longs, Doubles]:
    """Return the rows of `Decoded` end to end, texts before spans. Each array handed to Python takes time."""
    core, ngram, keys, _ = model.content
    heard = hear(
        Ears(core.language, core.lexicon, core.seen_values, keys), data, hints.contexts, hints.matches
    )
    vectors = vectorize(intent_features(heard, core.language.frequencies), core.classifier.vocabulary)
    count, tokens = len(heard.tokens.first) - 1, len(heard.tokens.rows)
    tagging, odds = make_workspace(core.tagger, heard), np.empty((3, core.classifier.classes), np.float64)
    counts = np.empty((2, RANKED), np.int64)
    room = _Room(
        tagging,
        make_outline(heard),
        Contest(odds[0], odds[1], odds[2], counts[0]),
        np.empty((RANKED, len(tagging.path), TAGGED_PROBABILITY + 1), np.float32),
        counts[1],
        np.empty((RANKED, len(tagging.path)), np.int64),
        np.empty((RANKED, TRACED_CLASS + 1), np.float32),
        np.empty((RANKED, DOUBTS, DOUBT_TO + 1), np.int64),
        np.empty(tokens, np.float32),
        np.empty((2, max(DIRECT + WIDTH, heard.gloss.sentences.shape[1])), np.float32),
        ngram,
    )
    rows = np.empty(count * ROW_WIDTH + tokens * SPAN_WIDTH, np.int64)
    scores = np.empty(count * SCORES_WIDTH + tokens, np.float64)
    decoded = Decoded(
        rows[: count * ROW_WIDTH].reshape(count, ROW_WIDTH),
        scores[: count * SCORES_WIDTH].reshape(count, SCORES_WIDTH),
        rows[count * ROW_WIDTH :].reshape(tokens, SPAN_WIDTH),
        scores[count * SCORES_WIDTH :],
    )
    size = _decode_each(
        core, heard, hints, score_all(core.classifier, vectors, heard.gloss.sentences), room, decoded
    )
    return rows[: count * ROW_WIDTH + size * SPAN_WIDTH], scores[: count * SCORES_WIDTH + size]


@leaf
def _decode_each(
    core: Core, heard: Utterances, hints: Hints, scores: Floats, room: _Room, out: Decoded
) -> int:
    contest, size = room.contest, 0
    for text in range(len(out.texts)):
        count = open_contest(contest, scores[text], hints, text)
        for rival in range(count):
            _read(core, heard, hints, room, text, rival)
        best = choose(contest, core.habits.intents, room.traces[:count])
        for rival in range(RANKED if len(hints.traces) else 0):
            for column in range(TRACED_CLASS + 1):
                hints.traces[text, rival, column] = room.traces[rival, column] if rival < count else -1
        _judge(core, heard, room, best, out.texts[text], out.text_scores[text])
        out.texts[text, STRANGE] = _write_spans(core, heard, room, text, best, out.spans[size:])
        out.texts[text, LINKED] = _linking(core, heard, room, (text, best), out.text_scores[text])
        for at in range(room.counts[best]):
            out.span_scores[size + at] = room.tagged[best, at, TAGGED_PROBABILITY]
        size += room.counts[best]
    return size


@leaf
def _read(core: Core, heard: Utterances, hints: Hints, room: _Room, text: int, rival: int) -> None:
    """Tag the text for one of its rival classes, gather the evidence on that reading, and score it."""
    number, tagged, trace = room.contest.rivals[rival], room.tagged[rival], room.traces[rival]
    habits, outline, places = core.habits, room.outline, room.places[rival]
    if number == hints.number:
        count, tagging = _take_spans(heard, hints.spans, tagged)
    else:
        count, tagging = tag(
            core.tagger, core.language, heard, text, number, hints.tag_scores, room.tagging, tagged
        )
        for at in range(count):
            tagged[at, TAGGED_PROBABILITY] = _calibrated(tagged[at, TAGGED_PROBABILITY], core.slot_curve)
    for again in range(2):
        _set_tags(heard, text, tagged[:count], outline)
        draw(outline, heard, text, core.lexicon)
        kept = (
            -1
            if again or number == hints.number
            else stretch(habits, heard, outline, (text, number), tagged[:count])
        )
        if kept < 0:
            break
        count, tagging = kept, max(tagging, -1.0)
    room.counts[rival] = count
    for at in range(count):
        room.announced[rival, at] = is_announced(
            habits, outline, heard, number, place_of(heard, text, tagged[at])
        )

    for sign in range(SIGNS):
        trace[sign] = habits.traits[number, sign]
    for doubt in range(DOUBTS):
        places[doubt, DOUBT_SLOT], places[doubt, DOUBT_FROM], places[doubt, DOUBT_TO] = -1, 0, 0
    vector = room.scratch[1, : outline.sentences.shape[1]]
    case = Case(text, number, trace, places, room.strangeness, room.scratch[0, :MOST_WORDS], vector)
    weigh_score(room.contest, habits.intents, number, trace)
    weigh_words(case, habits, core.lexicon, heard, outline)
    weigh_slots(case, habits, heard, outline, tagged[:count])
    weigh_gaps(case, habits, heard, outline, core.language.number_words)
    trace[Sign.TAGGING.value], trace[TRACED_CLASS] = np.exp(tagging / 2), number
    if len(hints.encoded):
        centre, nearest = compare(habits.by_encoder, number, hints.encoded[text])
        trace[Sign.ENCODED_CENTRE.value], trace[Sign.ENCODED_NEAREST.value] = centre, nearest
    if number == hints.number and hints.wording != UNMATCHED:
        weigh_template(trace, hints.wording == EXACT)
    log_odds(core.scorer, trace, room.scratch[0], trace[TRACED_ODDS:], EVERY_DOUBT)
    if number == hints.number and hints.wording == EXACT:
        trace[TRACED_ODDS + SLOTS] = max(trace[TRACED_ODDS + SLOTS], _SPELLED_OUT)


@leaf
def _linking(core: Core, heard: Utterances, room: _Room, reading: tuple[int, int], scores: Doubles) -> int:
    """Tell whether a text's winning reading may be several commands, or lean on an earlier one."""
    text, best = reading
    first, end = heard.tokens.first[text], heard.tokens.first[text + 1]
    rows, marks, named = heard.tokens.rows[first:end], heard.gloss.marks[first:end], False
    for at in range(room.counts[best]):
        span = room.tagged[best, at]
        if core.habits.slot_kinds[int(span[TAGGED_SLOT])] != OPEN:
            named = True
            if marks[int(span[TAGGED_TO]) - 1] & PRONOUN:
                return BY_WORD
    # Mild doubt over slots that many examples have taught is usual, and no sign of a second command.
    mild = scores[CONFIDENCE] > 0.5 and scores[PROBABILITIES] > SURELY_ONE and not named
    unsure = scores[CONFIDENCE] <= SURELY_ONE and not mild
    if has_link(core.lexicon.phrases, rows, unsure):
        return BY_WORD
    return BY_SEAM * (unsure and has_seam(room.ngram, rows, marks, room.outline.tags[first:end]))


@leaf
def _take_spans(heard: Utterances, spans: Floats, tagged: Floats) -> tuple[int, float]:
    """Do as `tag` does, with the spans that the caller gave for a batch of one text."""
    rows, count, token, total = heard.tokens.rows, 0, 0, 0.0
    for span in range(len(spans)):
        while token < len(rows) and rows[token, STOP] <= spans[span, TAGGED_FROM]:
            token += 1
        first = token
        while token < len(rows) and rows[token, START] < spans[span, TAGGED_TO]:
            token += 1
        if first < token:
            tagged[count, TAGGED_SLOT], tagged[count, TAGGED_PROBABILITY] = spans[span, 0], spans[span, 3]
            tagged[count, TAGGED_FROM], tagged[count, TAGGED_TO] = first, token
            count, total = count + 1, total + np.log(spans[span, TAGGED_PROBABILITY])
    return count, total


@leaf
def _calibrated(share: float, curve: Curve) -> float:
    share = min(max(share, 1e-6), 1 - 1e-6)
    return probability(curve.slope * np.log(share / (1 - share)) + curve.shift)


@leaf
def _set_tags(heard: Utterances, text: int, tagged: Floats, outline: Outline) -> None:
    for token in range(heard.tokens.first[text], heard.tokens.first[text + 1]):
        outline.tags[token] = 0
    for at in range(len(tagged)):
        slot, start, end = place_of(heard, text, tagged[at])
        for token in range(start, end):
            outline.tags[token] = 2 * slot + 1 + (token > start)


@leaf
def _judge(core: Core, heard: Utterances, room: _Room, best: int, row: Longs, scores: Doubles) -> None:
    """Write the winning reading's confidence, the ranking, and what is most in doubt."""
    contest, trace = room.contest, room.traces[best]
    number, odds = contest.rivals[best], trace[TRACED_ODDS:]
    choice, scope = contest.odds[number], probability(odds[SCOPE])
    meant = scope * probability(odds[FORM])
    row[CLASS], row[SPANS] = number, room.counts[best]
    scores[CONFIDENCE], scores[IN_SCOPE] = meant * choice * probability(odds[SLOTS]), scope
    write_ranking(contest.by_intent, core.habits.intents[number], meant, row, scores)
    if row[RANKING + 1] >= 0 and scores[CONFIDENCE] > _UNLIKELY:  # a toss-up is no ground to act
        lead = 1 - scores[PROBABILITIES + 1] / (scores[PROBABILITIES] + 1e-300)
        scores[CONFIDENCE] *= min(max(lead / _TOSS_UP, 0.01), 1)

    doubt = Doubt.SLOTS.value
    if scores[CONFIDENCE] < _SURE:
        doubt = costliest(core.scorer, trace, room.scratch[0], room.scratch[1], choice)
    stated = stated_target(trace, room.counts[best])
    if stated >= 0:
        no_slot = room.places[best, Doubt.MISSING.value, DOUBT_SLOT] < 0
        scores[CONFIDENCE] = 0  # a stated target never widens into a command without one
        stated = Doubt.ALL.value if stated == Doubt.MISSING.value and no_slot else stated
        doubt = doubt if doubt == Doubt.SCOPE.value or doubt > Doubt.TARGET.value else stated
    if trace[Sign.LIKE_NEGATIVE.value] > 1:  # it is one
        scores[CONFIDENCE], doubt = 0, Doubt.SCOPE.value
    if trace[Sign.CUES.value + _CONTRAST] > 0.5:  # which calls for another reading
        doubt = Doubt.CUES.value + _CONTRAST
    place, rows = room.places[best, doubt], heard.tokens.rows
    row[DOUBT], row[DOUBTED_SLOT], row[DOUBTED_START], row[DOUBTED_END] = doubt, place[DOUBT_SLOT], 0, 0
    if place[DOUBT_TO]:
        row[DOUBTED_START], row[DOUBTED_END] = rows[place[DOUBT_FROM], START], rows[place[DOUBT_TO] - 1, STOP]


@leaf
def _write_spans(core: Core, heard: Utterances, room: _Room, text: int, best: int, spans: Longs) -> bool:
    """Write the winning reading's spans. Return whether a word outside them is new to the project."""
    rows, matches, tagged = heard.tokens.rows, heard.matches, room.tagged[best, : room.counts[best]]
    for at in range(len(tagged)):
        span, (slot, start, end) = spans[at], place_of(heard, text, tagged[at])
        span[SPAN_SLOT], span[SPAN_START], span[SPAN_END] = slot, rows[start, START], rows[end - 1, STOP]
        span[SPAN_LAYER], span[SPAN_ROW], span[SPAN_FIT], span[SPAN_ENTRIES] = -1, -1, -1, 0
        span[SPAN_ANNOUNCED] = room.announced[best, at]
        for match in range(heard.first_match[text], heard.first_match[text + 1]):
            same_place = matches[match, FROM] == start and matches[match, TO] == end
            if same_place and matches[match, SLOT] == slot and matches[match, FIT] != SEEN:
                span[SPAN_LAYER], span[SPAN_ROW] = matches[match, LAYER], matches[match, ROW]
                span[SPAN_FIT] = matches[match, FIT]
                span[SPAN_ENTRIES] += matches[match, ENTRIES]
    _set_tags(heard, text, tagged, room.outline)
    strange = False
    for token in range(heard.tokens.first[text], heard.tokens.first[text + 1]):
        if not room.outline.tags[token] and not heard.gloss.marks[token]:
            strange |= find(core.habits.table, rows[token, WORD]) < 0
    return strange
