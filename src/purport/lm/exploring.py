"""Shows what a model's semantic space holds: neighbours, senses, clusters and topics."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec import Struct

from ..errors import ModelError, RequestError, suggest
from ..numeric.arrays import Floats, Ints
from ..semantic import Clusters, cluster_documents, cluster_words, senses_of, unit_rows
from .drawing import Bars, Map, draw_panels
from .model import LanguageModel, Place
from .text import read_documents
from .vocabulary import SPECIAL


class Neighbour(Struct, frozen=True):
    word: str
    closeness: float


class Group(Struct, frozen=True, omit_defaults=True):
    """A cluster of words, or a topic: a cluster of documents, shown by its most telling words."""

    number: int
    size: int
    words: list[str]
    closeness: float | None = None


class Sense(Struct, frozen=True, omit_defaults=True):
    """One way in which a word is used, shown by the words that go with it."""

    share: float  # of the documents that use the word
    words: list[str]
    closeness: float | None = None


class Explorer:
    """Views of a space in `clusters` clusters, each list `top` long. `more` is text to add to it first."""

    def __init__(
        self, lm: LanguageModel, *, clusters: int = 30, top: int = 10, more: Iterable[Place] = ()
    ) -> None:
        if lm.space is None or not len(lm.space.s):
            raise ModelError("This model has no semantic space. Train on more text, with --semantic auto.")
        if min(clusters, top) < 1:
            raise RequestError("Ask for at least one cluster, and one item in each list.")
        self._lm, self._clusters, self._top, self._space = lm, clusters, top, lm.space
        if paths := [*map(Path, more)]:
            self._space = lm.space.add_documents(read_documents(paths, lm.lexicon).counts(len(lm.vocabulary)))
        self._words = self._space.word_vectors()
        self._words[: len(SPECIAL)] = 0

    def neighbours(self, word: str) -> list[Neighbour]:
        """Return the words that are used in the most similar documents."""
        number = self._id(word)
        closeness = self._directions @ self._directions[number]
        closeness[number] = 0
        words = self._lm.vocabulary
        return [Neighbour(words[other], round(float(closeness[other]), 3)) for other in self._best(closeness)]

    def senses(self, word: str, text: str | None = None) -> list[Sense]:
        """Return a word's senses, the commonest first. Given a text, the one meant there comes first."""
        number = self._id(word)
        found, uses = senses_of(self._space, number), self._space.uses
        if uses is None:
            return []
        context = unit_rows(self._space.fold([other for other in self._ids(text or "") if other != number]))
        senses = []
        for vector, documents in found:
            scores = uses.counts_in(documents) * (self._directions @ vector) * self._space.weights
            scores[number] = 0
            words = [self._lm.vocabulary[other] for other in self._best(scores)]
            share, closeness = len(documents) / len(uses.of(number)), float(vector @ context)
            senses.append(Sense(round(share, 2), words, round(closeness, 3) if text else None))
        return sorted(senses, key=lambda sense: -(sense.closeness or 0))

    def word_clusters(self) -> list[Group]:
        centres, labels = self._word_clusters
        closeness = np.einsum("wj,wj->w", self._words, centres[labels])
        return self._groups(labels, (closeness * (labels == number) for number in range(len(centres))))

    def topics(self) -> list[Group]:
        return self._groups(self._topics.labels, self._topics.centres @ self._space.u.T)

    def nearest_topics(self, text: str) -> list[Group]:
        """Fold the text in, and return the topics that it leans towards."""
        closeness = self._topics.centres @ unit_rows(self._space.fold(self._ids(text)))
        near = [Group(t.number, t.size, t.words, round(float(closeness[t.number]), 3)) for t in self.topics()]
        near.sort(key=lambda topic: -closeness[topic.number])
        return [topic for topic in near if closeness[topic.number] > 0][: self._top]

    def draw(self, path: Place, *, word: str | None = None, text: str | None = None) -> None:
        """Draw a word's neighbours, the topics near a text, or else both kinds of cluster."""
        panels: list[Bars | Map] = []
        if word is not None:
            near = self.neighbours(word)
            panels.append(Bars(f"Words near {word}", [n.word for n in near], [n.closeness for n in near]))
        if text is not None:
            topics = self.nearest_topics(text)
            labels = [" ".join(topic.words[:4]) for topic in topics]
            panels.append(Bars("Nearest topics", labels, [topic.closeness or 0 for topic in topics]))
        if not panels:
            panels.append(_map_of("Word clusters", self.word_clusters(), self._word_clusters))
            panels.append(_map_of("Topics", self.topics(), self._topics))
        draw_panels(Path(path), panels)

    @cached_property
    def _directions(self) -> Floats:
        return unit_rows(self._words)

    @cached_property
    def _word_clusters(self) -> Clusters:
        return cluster_words(self._space, self._clusters)

    @cached_property
    def _topics(self) -> Clusters:
        return cluster_documents(self._space, self._clusters)

    def _ids(self, text: str) -> list[int]:
        return [number for number in self._lm.lexicon.encode([text]).tolist() if number >= len(SPECIAL)]

    def _id(self, word: str) -> int:
        number, *rest = self._lm.lexicon.encode([word])[1:]
        if len(rest) != 1 or number < len(SPECIAL):
            raise RequestError(
                f"{word!r} is not a word of this model. {suggest(word, self._lm.vocabulary[2:])}"
            )
        return int(number)

    def _best(self, scores: Floats) -> list[int]:
        """Return the words with the highest scores above zero."""
        scores = scores[len(SPECIAL) :]
        bar = np.sort(scores)[-self._top :][0]
        words = np.flatnonzero((scores >= bar) & (scores > 0))
        best: list[int] = (words[np.argsort(-scores[words], kind="stable")] + len(SPECIAL)).tolist()
        return best[: self._top]

    def _groups(self, labels: Ints, scores: Iterable[Floats]) -> list[Group]:
        """Describe clusters, given each member's cluster and every word's score in each cluster."""
        groups = []
        for number, (size, row) in enumerate(zip(np.bincount(labels).tolist(), scores, strict=True)):
            if best := self._best(row * self._space.weights):  # weighted, or "the" would name every topic
                groups.append(Group(number, size, [self._lm.vocabulary[word] for word in best]))
        return sorted(groups, key=lambda group: -group.size)


def _map_of(title: str, groups: list[Group], clusters: Clusters) -> Map:
    labels = ["\n".join(group.words[:2]) for group in groups]
    centres = clusters.centres[[group.number for group in groups]]
    return Map(title, labels, [group.size for group in groups], centres)
