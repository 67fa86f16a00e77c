"""What a label does to a hypothesis: it may finish a word or a name, enter a class, and spell on."""

from typing import Any

import numpy as np

from ...ctc.spellings import first_from
from ...numeric.kernels import leaf
from ...text.hashing import mix
from ..ngrams import EMPTY, Ngrams, extend, find
from ..vocabulary import END, UNKNOWN
from .layout import IMPOSSIBLE, MOST_HOMOGRAPHS, NONE, VOCABULARY, Letters, Lexicon, Settings, Work

_LEAST_UNKNOWN = -14.0  # an ARPA file may forbid unknown words, which speakers still say
_ANOTHER_WORD = np.log(0.5)  # in a class's place, and as likely as none


@leaf
def _recall(work: Work, state: Any) -> None:
    """List the tokens that the n-grams see, the latest first."""
    token, earlier = state.token, state.earlier
    for at in range(len(work.recent)):
        work.recent[at] = token
        token, earlier = work.trail[earlier].token, work.trail[earlier].earlier


@leaf
def _logprob(ngrams: Ngrams, work: Work, token: int) -> float:
    """Score a token after those that `_recall` listed."""
    entries, children = ngrams.entries, ngrams.children
    logprob = entries[token, 1]
    for length in range(len(work.recent)):
        node = int(work.recent[length])
        for at in range(length - 1, -1, -1):
            node = find(entries, children, node, work.recent[at]) if node != EMPTY else EMPTY
        logprob = extend(ngrams, node, token, logprob)[1]
    return max(logprob, _LEAST_UNKNOWN) if token == UNKNOWN else logprob


@leaf
def _push(work: Work, state: Any, token: int) -> None:
    state.earlier, state.token, state.tokens = state.parent, token, state.tokens + 1
    state.section, state.key, state.context = VOCABULARY, mix(state.key, ~token), token
    for at in range(len(work.recent) - 1):
        state.context = mix(state.context + 1, work.recent[at])


@leaf
def _as_unknown(lexicon: Lexicon, settings: Settings, depth: int) -> float:
    unknown = max(lexicon.ngrams.entries[UNKNOWN, 1], _LEAST_UNKNOWN)
    return settings.ngram * unknown + settings.unknown + settings.letter * depth


@leaf
def finish(lexicon: Lexicon, letters: Letters, settings: Settings, work: Work) -> int:
    """Turn forks[0], which has just taken a label, into the states that may spell it. Return their count."""
    forks, state = work.forks, work.forks[len(work.forks) - 1]
    if not letters.opens[forks[0].label]:
        return 1
    forks[len(forks) - 1] = forks[0]
    section, beyond = lexicon.sections[state.section], state.label - len(letters.opens) + 3
    if state.depth == 0 and beyond < 2:
        return int(beyond < 1 or state.section == VOCABULARY)
    listed, spellings = section.source != VOCABULARY, lexicon.sources[section.source]
    count = int(listed and beyond < 1)  # a recognizer breaks names where it likes
    end = first_from(spellings, state.low, state.high, state.depth, 1) if state.depth else state.low
    if (listed and end == state.low) or (beyond == 2 and state.depth):
        return count
    _recall(work, state)
    for at in range(state.low, state.low + (1 if listed else min(max(end - state.low, 1), MOST_HOMOGRAPHS))):
        forks[count] = state
        fork, item = forks[count], spellings.items[at] if at < end else UNKNOWN if state.depth else END
        fork.closed, fork.depth, fork.ahead, token = item, 0, 0, section.token
        if state.section == VOCABULARY:
            token = item
            fork.settled += settings.ngram * _logprob(lexicon.ngrams, work, token)
            fork.settled += (settings.unknown + settings.letter * state.depth) * (item == UNKNOWN)
            if settings.semantic and at < end:
                mass = spellings.masses[at + 1] - spellings.masses[at]
                guess = settings.semantic * max(np.log(mass + 1e-30) - lexicon.ngrams.entries[item, 1], 0.0)
                fork.settled, fork.guessed = fork.settled + guess, fork.guessed + guess
        elif at < end:
            mass = spellings.masses[end if listed else at + 1] - spellings.masses[at]
            fork.settled += settings.ngram * np.log(mass + 1e-30)
        else:
            fork.settled += _as_unknown(lexicon, settings, state.depth)
        fork.settled += settings.word * (state.depth > 0)
        count += 1
        if state.section != VOCABULARY and not listed:
            fork.settled += settings.ngram * _ANOTHER_WORD
            forks[count] = fork
            forks[count].key = mix(fork.key, item + 256)
            count += beyond < 1
        fork.key = mix(fork.key, item + 256)
        _push(work, fork, token)
    return count


@leaf
def enter(lexicon: Lexicon, settings: Settings, work: Work, state: Any, number: int) -> None:
    """Begin a word or a name in a section. A class is paid for at once, as its probability is known."""
    section = lexicon.sections[number]
    state.low, state.high = section.low, section.high
    if number != state.section:
        _recall(work, state)
        state.settled += settings.ngram * (_logprob(lexicon.ngrams, work, section.token) + section.share)
        state.section, state.key = number, mix(state.key, -number << 32)


@leaf
def spell(lexicon: Lexicon, letters: Letters, settings: Settings, state: Any) -> None:
    """Add the letters of the state's label, and look ahead to all that begins so."""
    source = lexicon.sections[state.section].source
    listed, spellings = int(source != VOCABULARY), lexicon.sources[source]
    first, end = letters.starts[listed, state.label], letters.starts[listed, state.label + 1]
    if first == end:
        return
    for letter in letters.letters[first:end]:
        state.low = first_from(spellings, state.low, state.high, state.depth, letter)
        state.high = first_from(spellings, state.low, state.high, state.depth, letter + 1)
        state.depth, state.key = state.depth + 1, mix(state.key, letter)
    state.ahead = IMPOSSIBLE if listed else _as_unknown(lexicon, settings, state.depth)
    if state.low < state.high:
        mass = spellings.masses[state.high] - spellings.masses[state.low]
        state.ahead = max(state.ahead, settings.ngram * np.log(mass + 1e-30))
    else:
        state.low = state.high = NONE
    state.ahead += settings.word
