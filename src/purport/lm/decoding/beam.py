"""Takes the beam through the frames. Paths that spell the same are summed, as in CTC prefix search."""

from typing import Any

import numpy as np

from ...numeric.arrays import Floats
from ...numeric.kernels import kernel, leaf
from ...text.hashing import mix
from .layout import IMPOSSIBLE, NONE, VOCABULARY, Letters, Lexicon, Settings, Work
from .steps import enter, finish, spell


@kernel
def advance(
    frames: Floats, start: int, model: tuple[Lexicon, Letters, Settings], variants: int, work: Work
) -> None:
    """Search `frames`, the first of which has the number `start`.

    Of hypotheses that the n-grams can no longer tell apart, the best `variants` are kept.
    """
    _advance(frames, start, model, variants, work)


@leaf
def _advance(
    frames: Floats, start: int, model: tuple[Lexicon, Letters, Settings], variants: int, work: Work
) -> None:
    lexicon, letters, settings = model
    beam, found = work.beam, work.found
    for t in range(len(frames)):
        frame = frames[t]
        labels = _likely_labels(frame, letters.blank, settings.label_beam, work)
        if labels == 0:
            for at in range(work.sizes[0]):
                _stay(beam[at], frame, letters.blank)
            continue
        size, floor = 0, IMPOSSIBLE / 2
        for at in range(work.sizes[0]):
            found[size] = beam[at]
            _stay(found[size], frame, letters.blank)
            floor = max(floor, _total(found[size]) - settings.beam)
            size = _offer(work, size)
        for label in work.labels[:labels]:
            for at in range(work.sizes[0]):
                state = beam[at]
                heard = (state.blank if label == state.label else state.heard) + frame[label]
                # Finishing a word may gain more than was guessed.
                if (
                    heard + state.settled + max(state.ahead, 0.5 * state.ahead * (2 - letters.opens[label]))
                    < floor
                ):
                    continue
                work.forks[0] = state
                fork = work.forks[0]
                fork.blank, fork.spoken, fork.heard = IMPOSSIBLE, heard, heard
                fork.parent, fork.place, fork.closed = state.place, NONE, NONE
                fork.label, fork.frame = label, start + t
                spells = letters.starts[0, label] < letters.starts[0, label + 1]
                for number in range(finish(lexicon, letters, settings, work)):
                    fork = work.forks[number]
                    begins = spells and fork.depth == 0
                    anywhere = begins and fork.section == VOCABULARY
                    for section in range(
                        fork.section, len(lexicon.sections) if anywhere else fork.section + 1
                    ):
                        found[size] = fork
                        if begins:
                            enter(lexicon, settings, work, found[size], section)
                        if heard + found[size].settled + settings.word < floor:
                            continue
                        spell(lexicon, letters, settings, found[size])
                        if _total(found[size]) >= floor:
                            floor = max(floor, _total(found[size]) - settings.beam)
                            size = _offer(work, size)
                        if size == len(found):
                            size, floor = _make_room(work, size)
        _keep_best(work, size, floor, variants)


@leaf
def _add_logs(one: float, other: float) -> float:
    high, gap = max(one, other), -abs(one - other)
    return high if gap < -12 else high + np.log1p(np.exp(np.float32(gap)))


@leaf
def _total(state: Any) -> float:
    return state.heard + state.settled + state.ahead  # type: ignore[no-any-return]


@leaf
def _likely_labels(frame: Floats, blank: int, label_beam: float, work: Work) -> int:
    """List the labels worth trying, likeliest first, and return their count."""
    least, count = frame[0], 0
    for label in range(len(frame)):
        least = max(least, frame[label])
    least -= label_beam
    for label in range(len(frame)):
        if frame[label] >= least and label != blank:
            at = min(count, len(work.labels) - 1)  # the last place takes those that there is no room for
            while at and frame[work.labels[at - 1]] < frame[label]:
                work.labels[at] = work.labels[at - 1]
                at -= 1
            work.labels[at], count = label, count + 1
    return min(count, len(work.labels) - 1)


@leaf
def _stay(state: Any, frame: Floats, blank: int) -> None:
    state.blank, state.spoken = state.heard + frame[blank], state.spoken + frame[state.label]
    state.heard = _add_logs(state.blank, state.spoken)


@leaf
def _offer(work: Work, size: int) -> int:
    """Add found[size] to the candidates, or to the one that is the same. Return their new count."""
    new, cells = work.found[size], work.cells
    cell = mix(new.key, new.label) & (len(cells) - 1)
    # A cell is in use if the candidate that it names agrees, so the table is never cleared.
    while cells[cell] < size and work.found[cells[cell]].cell == cell:
        old = work.found[cells[cell]]
        if old.key == new.key and old.label == new.label:
            blank, spoken = old.blank, _add_logs(old.spoken, new.spoken)
            if new.heard > old.heard:  # the likelier path gives the times
                work.found[cells[cell]] = new
            old.blank, old.spoken, old.heard, old.cell = blank, spoken, _add_logs(blank, spoken), cell
            return size
        cell = (cell + 1) & (len(cells) - 1)
    cells[cell], new.cell = size, cell
    return size + 1


@leaf
def _rank(work: Work, size: int, floor: float) -> int:
    """List the candidates that reach the floor, best first, by Shell's sort. Return their count."""
    ranks, scores, count = work.ranks, work.scores, 0
    for at in range(size):
        ranks[count], scores[count] = at, _total(work.found[at])
        count += scores[count] >= floor
    step = count
    while step > 1:
        step = step // 4 | 1 if step > 12 else 1
        for at in range(step, count):
            rank, score = ranks[at], scores[at]
            while at >= step and scores[at - step] < score:
                ranks[at], scores[at] = ranks[at - step], scores[at - step]
                at -= step
            ranks[at], scores[at] = rank, score
    return count


@leaf
def _make_room(work: Work, size: int) -> tuple[int, float]:
    """Drop the worse half of the candidates. Return how many are left, and the score that others need."""
    _rank(work, size, IMPOSSIBLE)
    floor, kept = work.scores[size // 2], 0
    for at in range(size):
        if _total(work.found[at]) >= floor and kept <= size // 2:
            work.found[kept] = work.found[at]
            kept = _offer(work, kept)
    return kept, floor


@leaf
def _keep_best(work: Work, size: int, floor: float, variants: int) -> None:
    kept = 0
    for at in range(_rank(work, size, floor)):
        state = work.found[work.ranks[at]]
        # An unknown word can be spelled in any number of ways, which all have the same future.
        unknown = state.depth > 0 and state.low == NONE
        future = mix(mix(state.context, state.section), NONE if unknown else state.label)
        if state.depth and not unknown:
            future = mix(mix(future, state.low), state.depth)
        alike = 0
        for other in range(kept):
            alike += work.futures[other] == future
        if alike >= variants + unknown:
            continue
        if state.place == NONE:
            state.place = work.sizes[1]
            work.trail[state.place] = state
            work.sizes[1] += 1
        work.beam[kept], work.futures[kept] = state, future
        kept += 1
        if kept == len(work.beam):
            break
    work.sizes[0] = kept
