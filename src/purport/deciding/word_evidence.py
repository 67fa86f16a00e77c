"""Evidence from the words outside a reading's slots: how they and the class's own account for each other."""

from typing import NamedTuple

import numpy as np

from ..catalog.utterances import Utterances
from ..numeric.arrays import Floats, Longs
from ..numeric.kernels import leaf
from ..numeric.lanes import trailing_zeros
from ..text.hashing import find, mix
from ..text.lexicon import Lexicon
from ..text.marks import ACTS, ANY_CUE, CUE_COUNT, CUES, DETERMINER, FIRST_ACT, NEUTRAL, PRONOUN, cue_bit
from ..text.meanings import UNIT, Meanings, cosine
from .evidence import DOUBT_FROM, DOUBT_TO, Doubt, Sign
from .habits import (
    EDGE,
    EVER,
    KNOWN,
    MOST_WORDS,
    OPPOSED,
    PAIR,
    STEM,
    USUAL,
    WORDING,
    Habits,
    compare,
    habit_key,
)
from .outline import Outline, is_idle

_UNRELATED, SYNONYM = 0.2, 0.8  # cosines
_NEARLY = 0.85  # how well another form of a word, or a rare way to name the class's action, stands for it
_SAME_ACT = 0.9
_TELLING = 0.6  # the weight of a word that names a thing
_EVERYTHING, _STATEMENT = cue_bit("everything"), CUES.index("statement")


class Case(NamedTuple):
    """A reading to gather evidence on, and room for it."""

    text: int
    number: int  # of the class
    signs: Floats
    places: Longs  # by doubt
    strangeness: Floats  # by token of the batch: its weight, as far as the class cannot account for it
    recalled: Floats  # by word of the class
    vector: Floats


@leaf
def weigh_words(case: Case, habits: Habits, lexicon: Lexicon, heard: Utterances, outline: Outline) -> None:
    signs, number = case.signs, case.number
    for place in range(MOST_WORDS):
        case.recalled[place] = 0
    total = missed = pairs = known_pairs = 0.0
    marks, opening, determined = 0, True, False
    last = heard.tokens.first[case.text + 1] - 1
    for token in range(heard.tokens.first[case.text], last + 1):
        mark, tag, weight = outline.marks[token], outline.tags[token], outline.weights[token]
        if not is_idle(mark) and (tag == 0 or tag % 2 == 1):
            pairs += 1
            known_pairs += find(habits.table, habit_key(PAIR, number, outline.pairs[token])) >= 0
        strange = 0.0
        if tag == 0:
            cover = _cover(case, habits, lexicon.meanings, heard.gloss.meanings[token], outline, token)
            total, missed, marks = total + weight, missed + weight * (1 - cover), marks | mark
            weight *= mark & NEUTRAL == 0
            if mark & PRONOUN and (not mark & DETERMINER or _ends_phrase(outline, token, last)):
                unknown = find(habits.table, habit_key(KNOWN, number, outline.keys[token])) < 0
                raise_to(signs, Sign.PRONOUN.value, unknown)
            # A cue that the class lacks is evidence of its own.
            for cue in range(CUE_COUNT if mark & ANY_CUE else 0):
                weight *= habits.cues[number, cue] if mark >> cue & 1 else 1
            strange = weight * (1 - cover)
            raise_to(signs, Sign.NEW_WORD.value, weight * (cover < _NEARLY))
            raise_to(signs, Sign.SWAPPED_OBJECT.value, weight * (cover < _NEARLY) * determined)
            if weight and signs[Sign.STRANGE_FIRST.value] and not signs[Sign.STRANGE_SUBJECT.value]:
                opens = find(habits.table, habit_key(PAIR, number, mix(EDGE, outline.keys[token]))) >= 0
                signs[Sign.STRANGE_SUBJECT.value] = opens * weight * signs[Sign.STRANGE_FIRST.value]
        case.strangeness[token] = strange
        if strange > 0:
            if strange > signs[Sign.STRANGEST.value]:
                point_at(case, Doubt.WORDS.value, token, token + 1)
            raise_to(signs, Sign.STRANGEST.value, strange)
            raise_to(signs, Sign.STRANGE_FIRST.value if opening else Sign.STRANGE_LATER.value, strange)
            raise_to(signs, Sign.STRANGE_OBJECT.value, strange * determined)
            raise_to(signs, Sign.OTHERS_WORD.value, strange * (find(habits.table, outline.keys[token]) >= 0))
            signs[Sign.STRANGE_TOTAL.value] += strange
        opening &= mark & NEUTRAL != 0
        determined = mark & DETERMINER != 0 or (determined and tag > 0)

    signs[Sign.STRANGE_TOTAL.value] = np.log1p(signs[Sign.STRANGE_TOTAL.value])
    signs[Sign.COVERED.value] = 1 - missed / (total + 1e-6)
    known_pairs += find(habits.table, habit_key(PAIR, number, outline.endings[case.text])) >= 0
    signs[Sign.PAIRS.value] = (known_pairs / (pairs + 1)) ** 2
    signs[Sign.LENGTH.value] = np.log1p(pairs) / 2
    signs[Sign.WORDS.value] = max(1 - 2 * total, 0)
    centre, nearest = compare(habits.by_words, number, outline.sentences[case.text])
    signs[Sign.CENTRE.value], signs[Sign.NEAREST.value] = centre, nearest
    signs[Sign.USUAL_ALL.value] *= marks & _EVERYTHING == 0
    negative = compare(habits.by_words, len(habits.intents), heard.gloss.sentences[case.text])[1]
    signs[Sign.LIKE_NEGATIVE.value] = min(max(2 * (negative - max(nearest, 0.5)), 0), 1)
    if find(habits.table, outline.sayings[case.text]) >= 0:
        signs[Sign.LIKE_NEGATIVE.value] = 1.5
    nearest_acts = _weigh_recall(case, habits, marks)
    signs[Sign.REPLACING.value] = min(2 * (1 - signs[Sign.RECALLED.value]), signs[Sign.NEW_WORD.value])
    if find(habits.table, habit_key(WORDING, number, outline.wordings[case.text])) >= 0:
        signs[Sign.KNOWN_WORDING.value] = 1
    elif marks & ANY_CUE:
        _weigh_cues(case, habits, heard, outline, marks)
    _weigh_acts(case, habits, lexicon, heard, outline, (marks & ACTS, nearest_acts))


@leaf
def _ends_phrase(outline: Outline, token: int, last: int) -> bool:
    """Tell "turn that off" from "turn off that lamp"."""
    return token == last or (token + 1 == last and outline.marks[last] & ACTS != 0 and not outline.tags[last])


@leaf
def _weigh_cues(case: Case, habits: Habits, heard: Utterances, outline: Outline, marks: int) -> None:
    first, last = heard.tokens.first[case.text], heard.tokens.first[case.text + 1]
    for cue in range(CUE_COUNT):
        case.signs[Sign.CUES.value + cue] = (marks >> cue & 1) * (1 - habits.cues[case.number, cue])
        start = end = 0
        for token in range(first, last if marks >> cue & 1 else first):
            if outline.marks[token] >> cue & 1 and end in (0, token):
                start, end = start if end else token, token + 1
        point_at(case, Doubt.CUES.value + cue, start, end)
    # With other new words, a statement may be about those: "it is dark, turn on the light".
    case.signs[Sign.CUES.value + _STATEMENT] *= 1 - case.signs[Sign.STRANGEST.value] / 2


@leaf
def raise_to(signs: Floats, sign: int, value: float) -> None:
    if value > signs[sign]:
        signs[sign] = value


@leaf
def point_at(case: Case, doubt: int, start: int, end: int) -> None:
    case.places[doubt, DOUBT_FROM], case.places[doubt, DOUBT_TO] = start, end


@leaf
def _cover(case: Case, habits: Habits, meanings: Meanings, row: int, outline: Outline, token: int) -> float:
    """Return how well the class accounts for a word, and note which of its own words this one recalls."""
    number, words, acts = case.number, habits.words, outline.marks[token] & ACTS
    opposed = acts & habits.acts[number, OPPOSED] != 0 and acts & habits.acts[number, EVER] == 0
    cover, place = 1.0, find(habits.table, habit_key(KNOWN, number, outline.keys[token]))
    if place < 0 and not opposed:
        cover, place = _NEARLY, find(habits.table, habit_key(STEM, number, outline.stems[token]))
    if place >= 0:
        if place < MOST_WORDS:
            case.recalled[place] = max(case.recalled[place], cover)
        return cover
    cover = 1.0 if acts & habits.acts[number, USUAL] else _NEARLY if acts & habits.acts[number, EVER] else 0.0
    if row >= 0 and not opposed:  # vectors put opposites side by side
        for at in range(len(case.vector)):
            case.vector[at] = np.float32(meanings.vectors[row, at]) / np.float32(UNIT)
        first = words.starts[number]
        for own in range(first, words.starts[number + 1]):
            if words.meanings[own] >= 0:
                near = cosine(meanings.vectors, words.meanings[own], case.vector)
                like = _NEARLY * min((near - _UNRELATED) / (SYNONYM - _UNRELATED), 1)
                cover, case.recalled[own - first] = max(cover, like), max(case.recalled[own - first], like)
    return cover


@leaf
def _weigh_recall(case: Case, habits: Habits, marks: int) -> int:
    """Weigh what the request has of the class's words.

    Return the acts of the wordings about the same things.
    """
    words, signs, number = habits.words, case.signs, case.number
    first, count = words.starts[number], words.starts[number + 1] - words.starts[number]
    missing = 0.0
    for place in range(count):
        if words.acts[first + place] & marks:
            case.recalled[place] = max(case.recalled[place], _SAME_ACT)
        lack = words.shares[first + place] ** 2 * words.weights[first + place] * (1 - case.recalled[place])
        raise_to(signs, Sign.USUAL_WORD.value, lack)
        is_thing = words.acts[first + place] == 0 and words.weights[first + place] > _TELLING
        if is_thing and case.recalled[place] < _NEARLY:
            missing = max(missing, words.shares[first + place])
    signs[Sign.SWAPPED_OBJECT.value] *= min(2 * missing, 1) ** 2  # the intent's name is an example too
    nearest, most = 0, np.float32(0)
    for wording in habits.wordings[habits.wording_starts[number] : habits.wording_starts[number + 1]]:
        total, found, things, acts = np.float32(0.01), np.float32(0.01), np.float32(0), 0
        rest = wording
        while rest:
            place, rest = trailing_zeros(rest), rest & (rest - 1)
            weight, own = words.weights[first + place], words.acts[first + place]
            total, found, acts = total + weight, found + weight * case.recalled[place], acts | own
            things += weight * (own == 0 and case.recalled[place] >= _NEARLY and weight > _TELLING)
        if wording:
            raise_to(signs, Sign.RECALLED.value, float(found / total))
        nearest = acts if things > most else nearest | acts * (things == most)
        most = max(most, things)
    return nearest


@leaf
def _weigh_acts(
    case: Case, habits: Habits, lexicon: Lexicon, heard: Utterances, outline: Outline, named: tuple[int, int]
) -> None:
    """`named` has the request's acts, and those of the nearest wording."""
    signs, own, (said, nearest), ending = (
        case.signs,
        habits.acts[case.number],
        named,
        lexicon.phrases.ending[0],
    )
    signs[Sign.SAME_ACT.value] = said & own[USUAL] != 0
    signs[Sign.USUAL_ACT.value] = signs[Sign.ACTING.value] ** 2 * (said & own[EVER] == 0)
    if said & ~nearest == 0 or signs[Sign.KNOWN_WORDING.value]:
        return
    start = heard.tokens.first[case.text]
    for token in range(start, heard.tokens.first[case.text + 1]):
        acts = outline.marks[token] & ACTS
        start = start if token > start and acts == outline.marks[token - 1] & ACTS else token
        if not acts or acts & nearest:
            continue
        others, sign = 0, Sign.OTHER_ACT.value
        for bit in range(FIRST_ACT, 64):
            others |= lexicon.phrases.opposed[bit] * (acts >> bit & 1)
        lacking = others & nearest & ~said != 0  # it stands in place of its opposite
        if acts & own[EVER]:
            if not lacking or said & others:
                continue
            sign = Sign.OPPOSITE_ACT.value
        elif acts & own[OPPOSED]:
            sign = (
                Sign.BOTH_ACTS.value
                if said & others & own[USUAL] and not lacking
                else Sign.OPPOSITE_ACT.value
            )
        ends = (
            acts & ending != 0 and (nearest if sign == Sign.OPPOSITE_ACT.value else own[EVER]) & ending == 0
        )
        signs[sign] = 1
        raise_to(signs, Sign.ENDING_ACT.value, ends)
        if ends or sign != Sign.OTHER_ACT.value:
            point_at(case, Doubt.OPPOSITE.value, start, token + 1)
        elif case.places[Doubt.WORDS.value, DOUBT_TO] == 0:
            point_at(case, Doubt.WORDS.value, start, token + 1)
