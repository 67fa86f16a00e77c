"""Evidence from a reading's slots, and from the strange words around them. It follows that of the words."""

import numpy as np

from ..catalog.matching import BUCKET, FIT, FROM, SEEN, SLOT, TO
from ..catalog.utterances import Utterances
from ..numeric.arrays import Floats
from ..numeric.kernels import leaf
from ..slots.tagger import TAGGED_FROM, TAGGED_PROBABILITY, TAGGED_SLOT, TAGGED_TO
from ..text.characters import DIGIT
from ..text.hashing import Table, find
from ..text.marks import CUES, NEUTRAL, cue_bit
from ..text.tokens import KIND, WORD
from .evidence import DOUBT_SLOT, Doubt, Sign
from .habits import ALWAYS, CLOSED, EDGE, KNOWN, LISTED, PAIR, TITLES, TYPED, Habits, announces, habit_key
from .outline import Outline, is_idle
from .word_evidence import Case, point_at, raise_to

_NAME_LIKE, _SURELY_NEW = 0.5, 0.75  # how strange a word is
_OVERRULING = cue_bit("retraction") | cue_bit("exclusion") | cue_bit("prohibition")
_CHANGE = CUES.index("change")


@leaf
def place_of(heard: Utterances, text: int, span: Floats) -> tuple[int, int, int]:
    """Return a tagged span's slot, and its first and end token in the batch."""
    first = heard.tokens.first[text]
    return int(span[TAGGED_SLOT]), first + int(span[TAGGED_FROM]), first + int(span[TAGGED_TO])


@leaf
def weigh_slots(case: Case, habits: Habits, heard: Utterances, outline: Outline, tagged: Floats) -> None:
    signs, weakest, has_amount = case.signs, 1.0, False
    for at in range(len(tagged)):
        slot, start, end = place_of(heard, case.text, tagged[at])
        kind, weakest = habits.slot_kinds[slot], min(weakest, tagged[at, TAGGED_PROBABILITY])
        has_amount |= kind == TYPED
        if kind == CLOSED:
            signs[Sign.TARGETS_NAMED.value] = 1
        for earlier in range(at):
            if tagged[earlier, TAGGED_SLOT] == slot:
                signs[Sign.REPEATED_SLOT.value] = max(1 - 20 * habits.slots[case.number, slot, 1], 0)
        confirmed, holds_name = listing(heard, case.text, slot, start, end)
        if confirmed or kind == TYPED:
            signs[Sign.LISTED.value] = min(signs[Sign.LISTED.value] + 0.5, 1)
        else:
            raise_to(signs, Sign.UNLISTED.value, kind >= LISTED)
            raise_to(
                signs,
                Sign.TITLE.value if kind == TITLES else Sign.HOLDS_NAME.value,
                holds_name or kind == TITLES,
            )
            _weigh_free_words(case, habits, heard, start, end)
        beside = Sign.BESIDE_TARGET.value if kind == CLOSED else Sign.BESIDE_NAME.value
        if start > heard.tokens.first[case.text] and outline.leads[start - 1] != EDGE:  # else it is the verb
            raise_to(signs, beside, case.strangeness[start - 1])
        if end < heard.tokens.first[case.text + 1]:
            raise_to(signs, beside, case.strangeness[end])
            if kind < TYPED and not outline.tags[end] and not outline.marks[end]:
                usual = find(habits.table, habit_key(PAIR, case.number, outline.pairs[end])) >= 0
                following = tagged[min(at + 1, len(tagged) - 1)]
                brought = place_of(heard, case.text, following)[1] == end + 1  # as "at" is by a time
                brought &= habits.slot_kinds[int(following[TAGGED_SLOT])] == TYPED
                raise_to(signs, Sign.TRAILING.value, not (usual or brought))
    signs[Sign.WEAKEST_SPAN.value] = weakest
    signs[Sign.CUES.value + _CHANGE] *= has_amount


@leaf
def is_announced(
    habits: Habits, outline: Outline, heard: Utterances, number: int, place: tuple[int, int, int]
) -> bool:
    """Tell whether a span stands where the class has a closed slot, and is not just the class's own words."""
    slot, start, end = place
    own = True
    for token in range(start, end if habits.slot_kinds[slot] == CLOSED else start):
        own &= find(habits.table, habit_key(KNOWN, number, heard.tokens.rows[token, WORD])) >= 0
    return not own and announces(habits, number, outline.leads[start], slot)


@leaf
def listing(heard: Utterances, text: int, slot: int, start: int, end: int) -> tuple[bool, bool]:
    """Tell whether the span is one of the slot's names or labelled values, and whether it holds a name."""
    matches, holds = heard.matches, False
    for match in range(heard.first_match[text], heard.first_match[text + 1]):
        if matches[match, SLOT] == slot and start <= matches[match, FROM] and matches[match, TO] <= end:
            if matches[match, TO] - matches[match, FROM] == end - start:
                return True, False
            holds |= matches[match, FIT] != SEEN and matches[match, BUCKET] > 1
    return False, holds


@leaf
def _weigh_free_words(case: Case, habits: Habits, heard: Utterances, start: int, end: int) -> None:
    signs, own, total = case.signs, 0.0, 0.0
    for token in range(start, end):
        marks, word = heard.gloss.marks[token], heard.tokens.rows[token, WORD]
        usual = marks & NEUTRAL != 0 or find(habits.table, habit_key(KNOWN, case.number, word)) >= 0
        own, total = own + usual * heard.gloss.weights[token], total + heard.gloss.weights[token]
        if marks & _OVERRULING:
            signs[Sign.HOLDS_CUE.value] = 1
    raise_to(signs, Sign.HOLDS_WORDING.value, own / total)
    signs[Sign.FREE_WORDS.value] = min(signs[Sign.FREE_WORDS.value] + (end - start) / 6, 1.5)


@leaf
def weigh_gaps(case: Case, habits: Habits, heard: Utterances, outline: Outline, number_words: Table) -> None:
    """Look for slots that the reading lacks, and for words that may have been meant to fill one."""
    signs, matches, rows = case.signs, heard.matches, heard.tokens.rows
    first, end = heard.tokens.first[case.text], heard.tokens.first[case.text + 1]
    most = np.float32(0)
    for slot in range(len(habits.slot_kinds)):
        share, closed = habits.slots[case.number, slot, 0], habits.slot_kinds[slot] == CLOSED
        lacking = share > 0.5 or closed
        for token in range(first, end if lacking else first):
            lacking &= outline.tags[token] != 2 * slot + 1
        raise_to(signs, Sign.USUAL_SLOT.value, lacking * share**3)
        if lacking and share > most:
            most, case.places[Doubt.MISSING.value, DOUBT_SLOT] = share, slot
        raise_to(signs, Sign.NEEDED_SLOT.value, lacking and share > ALWAYS)
        for token in range(first, end if lacking and closed else first):
            strange, lead = case.strangeness[token], outline.leads[token]
            if (
                strange > signs[Sign.FOR_TARGET.value]
                and lead != EDGE
                and announces(habits, case.number, lead, slot)
            ):
                stop = token + 1
                while stop < end and case.strangeness[stop] > _NAME_LIKE and not is_idle(outline.marks[stop]):
                    stop += 1
                signs[Sign.FOR_TARGET.value], case.places[Doubt.TARGET.value, DOUBT_SLOT] = strange, slot
                point_at(case, Doubt.TARGET.value, token, stop)

    for token in range(first, end if signs[Sign.STRANGEST.value] else first):
        if case.strangeness[token] > 0 and (
            rows[token, KIND] == DIGIT or find(number_words, rows[token, WORD]) >= 0
        ):
            signs[Sign.DROPPED_NUMBER.value] = 1
    for match in range(heard.first_match[case.text], heard.first_match[case.text + 1]):
        likely = matches[match, BUCKET] > 1 or habits.slot_kinds[matches[match, SLOT]] == CLOSED
        if not likely or matches[match, FIT] == SEEN:
            continue
        start, stop, least = matches[match, FROM], matches[match, TO], 1.0
        for token in range(start, stop):
            least = min(least, 2 * case.strangeness[token])
            if token > start and _is_edge(outline, token):
                raise_to(
                    signs,
                    Sign.CUT_NAME.value,
                    1 if habits.slot_kinds[matches[match, SLOT]] == CLOSED else 0.4,
                )
        raise_to(signs, Sign.DROPPED_NAME.value, least)


@leaf
def stated_target(signs: Floats, spans: int) -> int:
    """Return the doubt about words that seem to name a target, in a reading that has none. Or return -1."""
    if signs[Sign.TARGETS_NAMED.value] or not signs[Sign.HAS_TARGETS.value]:
        return -1
    if signs[Sign.FOR_TARGET.value] > _NAME_LIKE:
        return Doubt.TARGET.value
    if signs[Sign.PRONOUN.value] and signs[Sign.SAME_ACT.value] and signs[Sign.ASKING.value] < 0.5:
        return Doubt.MISSING.value  # "it" is some one thing, and not all of them
    # The command is complete without the word, so it is not the verb.
    complete = signs[Sign.SAME_ACT.value] and signs[Sign.RECALLED.value] > 0.85
    return Doubt.WORDS.value if spans == 0 and complete and signs[Sign.STRANGEST.value] > _SURELY_NEW else -1


@leaf
def _is_edge(outline: Outline, token: int) -> bool:
    """Tell whether a slot begins at the token, or ends before it."""
    return outline.tags[token] % 2 == 1 or (outline.tags[token] == 0 and outline.tags[token - 1] > 0)  # type: ignore[no-any-return]
