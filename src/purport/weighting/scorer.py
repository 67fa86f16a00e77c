"""Weights a name with no graph, log or examples at hand. A model keeps one per slot, for new entries."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs

from ..numeric.arrays import Bytes, Doubles, Floats, Longs, frozen
from ..text.hashing import Table
from ..text.language import Language
from ..text.meanings import Meanings
from ..text.strings import pack
from ..text.tokens import Tokens, tokenize
from . import names as traits
from .bags import Bags, Column, Lookup, make_lookup
from .buckets import bucket_of

PLAIN = 4  # signals
_NO_DIRECTION = frozen(np.zeros(0, np.float32))
_LONG = 6  # tokens
_GROUP = 50  # names to take a mean of, and the most groups


class Words(NamedTuple):
    """What is known of a language's words."""

    language: Language
    meanings: Meanings

    def mean_vectors(self, tokens: Tokens) -> Floats:
        return traits.mean_vectors(tokens.first, tokens.rows, self.meanings)


class Profile(NamedTuple):
    """What was learned of a slot's names."""

    usage: Lookup  # by name: how much it is said outside the slot
    likeness: tuple[Lookup, ...]  # for each of `lexical_bags`: to the seeds, and to the catalog
    count_centre: float  # of log counts in the catalog
    count_spread: float
    # The direction of the seeds' word vectors, and then a bias. A model of format 1 has none.
    direction: Floats = _NO_DIRECTION

    def signals(self, tokens: Tokens, keys: Longs, counts: Doubles, words: Words) -> Floats:
        """Return the PLAIN columns of rarity, count and usage, the likenesses, then length and meaning.

        A count of 0 is none.
        """
        end, frequencies = PLAIN + 2 * len(self.likeness), words.language.frequencies
        signals = np.empty((len(keys), end + 2 * bool(len(self.direction))), np.float32)
        popularity = np.clip((np.log1p(counts) - self.count_centre) / self.count_spread, -3, 3)
        signals[:, :2] = traits.rarities(tokens.first, tokens.rows, frequencies)
        signals[:, 2] = np.where(counts > 0, popularity, 0)
        signals[:, 3:PLAIN] = self.usage.of(keys)
        if self.likeness:
            signals[:, PLAIN:end] = likenesses(self.likeness, lexical_bags(tokens, frequencies))
        if len(self.direction):
            signals[:, -2] = np.log(np.diff(tokens.first).clip(1, _LONG))
            signals[:, -1] = words.mean_vectors(tokens) @ self.direction[:-1] + self.direction[-1]
        return signals


def likenesses(ratios: Sequence[Lookup], kinds: Iterable[Bags]) -> Floats:
    """Return a column per kind of bag for likeness to the seeds, then as many for likeness to the catalog."""
    means = [lookup.means(bags) for lookup, bags in zip(ratios, kinds, strict=True)]
    return np.column_stack([one[:, side] for side in (0, 1) for one in means])


def lexical_bags(tokens: Tokens, frequencies: Table) -> list[Bags]:
    return [traits.word_ngrams(tokens), traits.letter_trigrams(tokens), traits.shapes(tokens, frequencies)]


def logistic(scores: Floats | Doubles) -> Floats:
    return (0.5 + 0.5 * np.tanh(scores / 2)).astype(np.float32)


def clean_counts(counts: Sequence[float] | Doubles | None, size: int) -> Doubles:
    return np.zeros(size) if counts is None else np.nan_to_num(np.asarray(counts, np.float64)).clip(0)


class Scorer(Struct, frozen=True):
    profile: Profile
    coefficients: Floats  # one per signal, then the bias
    # Pairs of weights, without and with the evidence, that go together in the catalog.
    plain: Floats
    informed: Floats
    edges: Floats

    def score(
        self, names: Sequence[str], counts: Sequence[float] | Doubles | None, words: Words
    ) -> tuple[Floats, Bytes]:
        """Return each name's weight and bucket."""
        known = clean_counts(counts, len(names))
        weights = np.empty(len(names), np.float32)
        for batch in traits.batches(len(names)):
            tokens = tokenize(pack(names[batch]), words.language.characters)
            signals = self.profile.signals(tokens, traits.name_keys(tokens), known[batch], words)
            plain = logistic(signals @ self.coefficients[:-1] + self.coefficients[-1])
            weights[batch] = np.interp(plain, self.plain, self.informed)
        return weights, bucket_of(weights, self.edges)

    def matched_to(self, weights: Floats, names: Sequence[str], counts: Doubles, words: Words) -> "Scorer":
        """Return a scorer that gives a name the mean of `weights` over the names that it scores alike."""
        own, _ = self.score(names, counts, words)
        groups = np.array_split(np.argsort(own, kind="stable"), min(len(own) // _GROUP + 1, _GROUP))
        plain = np.array([0, *(own[group].mean() for group in groups)], np.float32)
        means = np.array([weights.min(), *(weights[group].mean() for group in groups)], np.float32)
        informed = np.maximum.accumulate(means)
        return structs.replace(self, plain=frozen(plain), informed=frozen(informed))


def uniform_scorer(buckets: int) -> Scorer:
    """Return a scorer that gives every name weight 1, in the top bucket."""
    profile = Profile(make_lookup(Column(np.zeros(0, np.int64), np.zeros(0))), (), 0, 1)
    ones = np.ones(PLAIN + 1, np.float32)
    return Scorer(profile, ones, ones[:1], ones[:1], np.zeros(buckets - 1, np.float32))
