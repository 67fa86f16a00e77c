"""Trains the slot tagger."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from ..catalog.utterances import Utterances
from ..numeric.arrays import Bools, Floats, Ints, Longs, frozen, offsets_of
from ..numeric.kernels import kernel
from ..numeric.lanes import padded
from ..numeric.linear import Weights, cells_of, compact, count_uses, lay_out, worth_weighing
from ..text.hashing import make_table, number_keys
from ..text.language import Language
from ..text.tokens import WORD
from .features import slot_features
from .learning import Learner, Sequences, learn
from .tagger import Tagger
from .word_classes import Cells, WordClasses

RATE, DROPOUT, MARGIN, START = 0.1, 0.25, 3.0, 0.01
VECTOR_RATE = 5.0
DENSE_FROM = 20  # a rarer feature has weights only for the slots it was seen in
MOST_DENSE_CELLS = 1 << 24  # which only a project with hundreds of slots reaches
SMALLEST_WEIGHT = 0.03


class TaggerTrainer:
    """Holds the features of every example, so that training can go on in stages."""

    def __init__(
        self,
        heard: Utterances,
        vectors: Floats,
        *,
        intents: Ints,
        gold_tags: Ints,
        slots_by_intent: Sequence[Collection[int]],
        language: Language,
        detail: int,
        seed: int,
        words: WordClasses | None = None,
    ) -> None:
        tag_sets = [
            [0, *chain(*((2 * s + 1, 2 * s + 2) for s in sorted(slots)))] for slots in slots_by_intent
        ]
        tag_count = max(map(max, tag_sets)) + 1
        tag_starts, tags = offsets_of([*map(len, tag_sets)]), np.array([*chain(*tag_sets)], np.int32)
        places = np.zeros((len(tag_sets), tag_count), np.int32)
        for intent, tag_set in enumerate(tag_sets):
            places[intent, tag_set] = range(len(tag_set))

        lengths = np.diff(heard.tokens.first)
        useful = (lengths > 0) & (intents >= 0) & (np.diff(tag_starts)[intents] > 1)
        self.texts = np.flatnonzero(useful)
        tokens = np.repeat(useful, lengths)
        tag_set_of, lengths, gold_tags = intents[useful].astype(np.int64), lengths[useful], gold_tags[tokens]
        found = slot_features(heard, self.texts, tag_set_of, language, detail)
        if words:
            found = words.added_to(found, heard.tokens.rows[tokens, WORD])
        starts, (features, keys) = found.starts, number_keys(found.keys)
        del found
        worth = worth_weighing(features, len(keys), np.diff(starts[offsets_of(lengths)]), tag_set_of)
        weights, numbers = _seen_cells(starts, features, gold_tags, worth, padded(tag_count))
        features, self._keys = numbers[features], keys[worth][np.argsort(numbers[worth])]
        gold = places[np.repeat(tag_set_of, lengths), gold_tags]
        tag_lists = frozen((tag_starts, tags))
        self._sequences = Sequences(
            offsets_of(lengths), starts, features, gold, tag_set_of, *tag_lists, vectors[tokens]
        )
        transitions = _allowed_transitions(tag_count)
        self._learner = Learner(
            weights=weights,
            squares=np.full_like(weights.values, START),
            transitions=transitions,
            transition_squares=np.ones_like(transitions),
            projection=np.zeros((tag_count, vectors.shape[1]), np.float32),
            projection_squares=np.full(tag_count, 10, np.float32),
            vector_rate=VECTOR_RATE,
            rate=RATE,
            dropout=DROPOUT,
            margin=MARGIN,
        )
        self._detail, self._words, self._rng = detail, words, np.random.default_rng(seed)
        self._averaged = weights.values, self._learner.projection
        self._sums, self._rounds = [np.zeros(part.shape, np.float32) for part in self._averaged], 0

    def study(self, repeats: Longs, passes: int, *, average: bool) -> None:
        """Take each utterance `repeats` times a pass. With `average`, the result is their mean."""
        order = np.repeat(np.arange(len(self.texts)), repeats[self.texts])
        for _ in range(passes):
            coins = self._rng.random(1 << 16, np.float32)
            learn(self._learner, self._sequences, self._rng.permutation(order), coins)
            if average:
                for total, values in zip(self._sums, self._averaged, strict=True):
                    total += values
                self._rounds += 1

    def result(self) -> tuple[Tagger, Floats]:
        """Return the tagger, and the (tags, size) weights of the token vectors."""
        weights = self._learner.weights
        (values, projection), rounds = self._sums if self._rounds else self._averaged, max(self._rounds, 1)
        keys, rows = self._keys, np.arange(len(self._keys))
        cells = Cells(*cells_of(weights, values, rounds, SMALLEST_WEIGHT))
        if self._words:
            keys, rows, cells = self._words.folded_into(keys, cells)
        used = np.bincount(cells.rows, minlength=rows.max(initial=-1) + 1) > 0
        numbers, weighed = np.cumsum(used, dtype=np.int32) - 1, used[rows]
        kept, order = compact(
            numbers[cells.rows], cells.columns, cells.values, int(used.sum()), weights.width
        )
        table = make_table(keys[weighed], np.argsort(order)[numbers[rows[weighed]]].astype(np.int32))
        tag_sets = self._sequences.tag_starts, self._sequences.tags
        tagger = Tagger(table, kept, self._learner.transitions.copy(), *tag_sets, self._detail)
        return frozen((tagger, projection / np.float32(rounds)))


def _allowed_transitions(tag_count: int) -> Floats:
    """A slot continues only from itself."""
    allowed = np.ones((tag_count + 1, tag_count), np.float32)
    inside = np.arange(2, tag_count, 2)
    allowed[:, inside] = 0
    allowed[inside, inside] = allowed[inside - 1, inside] = 1
    return allowed


def _seen_cells(
    starts: Longs, features: Ints, gold_tags: Ints, worth: Bools, width: int
) -> tuple[Weights, Ints]:
    """Return zero weights, and each feature's number in them, which is -1 if it is not `worth` any."""
    uses = count_uses(features, len(worth)) * worth
    dense = uses >= DENSE_FROM
    if dense.sum() > (most := MOST_DENSE_CELLS // width):
        dense = uses > np.partition(uses, -most - 1)[-most - 1]
    cells = np.sort(_rare_cells(starts, features, gold_tags, worth & ~dense, width))
    owners, columns = np.divmod(cells[np.diff(cells, prepend=-1) > 0], width)
    numbers = np.full(len(worth), -1, np.int32)
    weights, numbers[worth], _ = lay_out((np.cumsum(worth) - 1)[owners], columns, dense[worth], width)
    return weights, numbers


@kernel
def _rare_cells(starts: Longs, features: Ints, gold_tags: Ints, rare: Bools, width: int) -> Longs:
    cells = np.empty(3 * len(features), np.int64)
    size = 0
    for token in range(len(gold_tags)):
        begin = gold_tags[token] - (gold_tags[token] + 1) % 2
        for feature in features[starts[token] : starts[token + 1]]:
            if rare[feature]:
                cells[size] = feature * width
                cells[size + 1], cells[size + 2] = cells[size] + begin, cells[size] + begin + 1
                size += 3 if begin > 0 else 1
    return cells[:size]
