"""Weights a name with no graph, log or examples at hand. A model keeps one per slot, for new entries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs

from ..arrays import Bytes, Doubles, Floats, frozen
from ..text.hashing import Table
from ..text.language import Language
from ..text.strings import pack
from ..text.tokens import Tokens, tokenize
from . import names as traits
from .bags import Bags, Lookup, bags_of, make_lookup
from .buckets import bucket_of


class Profile(NamedTuple):
    """What was learned of a slot's names."""

    usage: Lookup  # by name: how much it is said outside the slot
    likeness: tuple[tuple[Lookup, ...], ...]  # to the seeds and to the catalog, for each of `lexical_bags`
    count_centre: float  # of log counts in the catalog
    count_spread: float

    def signals(self, tokens: Tokens, counts: Doubles, frequencies: Table) -> list[Floats]:
        """Return columns of rarity, count and usage; then those of each likeness. A count of 0 is none."""
        keys = traits.name_keys(tokens)
        bags = lexical_bags(tokens, frequencies)
        popularity = np.clip((np.log1p(counts) - self.count_centre) / self.count_spread, -3, 3)
        columns = [
            *traits.rarities(tokens.first, tokens.rows, frequencies).T,
            np.where(counts > 0, popularity, 0),
            self.usage.sums(bags_of(np.arange(len(keys) + 1), keys)),
        ]
        likenesses = [[*map(Lookup.means, ratios, bags)] for ratios in self.likeness]
        return [np.stack(block, axis=1, dtype=np.float32) for block in (columns, *likenesses)]


def lexical_bags(tokens: Tokens, frequencies: Table) -> list[Bags]:
    return [traits.word_ngrams(tokens), traits.letter_trigrams(tokens), traits.shapes(tokens, frequencies)]


def logistic(scores: Floats | Doubles) -> Floats:
    return (0.5 + 0.5 * np.tanh(scores / 2)).astype(np.float32)


def clean_counts(counts: Sequence[float] | Doubles | None, size: int) -> Doubles:
    return np.zeros(size) if counts is None else np.nan_to_num(np.asarray(counts, np.float64)).clip(0)


class Scorer(Struct, frozen=True):
    profile: Profile
    coefficients: Floats  # one per signal, then the bias
    # Pairs of weights, without and with the evidence, that rank alike in the catalog.
    plain: Floats
    informed: Floats
    edges: Floats

    def score(
        self, names: Sequence[str], counts: Sequence[float] | Doubles | None, language: Language
    ) -> tuple[Floats, Bytes]:
        """Return each name's weight and bucket."""
        known = clean_counts(counts, len(names))
        weights = np.empty(len(names), np.float32)
        for batch in traits.batches(len(names)):
            tokens = tokenize(pack(names[batch]), language.characters)
            signals = np.hstack(self.profile.signals(tokens, known[batch], language.frequencies))
            plain = logistic(signals @ self.coefficients[:-1] + self.coefficients[-1])
            weights[batch] = np.interp(plain, self.plain, self.informed)
        return weights, bucket_of(weights, self.edges)

    def matched_to(
        self, weights: Floats, names: Sequence[str], counts: Doubles, language: Language
    ) -> "Scorer":
        """Return a scorer that spreads these names' weights as `weights` are spread."""
        steps = np.linspace(0, 1, 101)
        plain, informed = (
            np.quantile(w, steps).astype(np.float32)
            for w in (self.score(names, counts, language)[0], weights)
        )
        return structs.replace(self, plain=frozen(plain), informed=frozen(informed))


def uniform_scorer(buckets: int) -> Scorer:
    """Return a scorer that gives every name weight 1, in the top bucket."""
    profile, ones = Profile(make_lookup(np.zeros(0, np.int64), np.zeros(0)), (), 0, 1), np.ones(5, np.float32)
    return Scorer(profile, ones, ones[:1], ones[:1], np.zeros(buckets - 1, np.float32))
