"""Shows what a model's semantic space holds: neighbours, clusters and topics."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from ..arrays import Floats
from ..errors import ModelError, RequestError, require, suggest
from ..semantic import Clusters, cluster_documents, cluster_words, count_words, unit_rows
from ..storage import replacing
from .model import LanguageModel, Place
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


class Explorer:
    """Views of a space in `clusters` clusters, each list `top` long. `more` is text to add to it first."""

    def __init__(
        self, lm: LanguageModel, *, clusters: int = 30, top: int = 10, more: Iterable[Place] = ()
    ) -> None:
        if lm.space is None or not len(lm.space.s):
            raise ModelError("This model has no semantic space. Train on more text, with --semantic auto.")
        self._lm, self._clusters, self._top, self._space = lm, clusters, top, lm.space
        if paths := [*map(Path, more)]:
            text = lm.lexicon.read(paths)
            self._space = lm.space.add_documents(
                count_words(text.ids[1:], text.starts - 1, len(lm.vocabulary))
            )
        self._words = self._space.word_vectors()
        self._words[: len(SPECIAL)] = 0
        self._directions = unit_rows(self._words)

    def neighbours(self, word: str) -> list[Neighbour]:
        """Return the words that are used in the most similar documents."""
        number = self._id(word)
        closeness = self._directions @ self._directions[number]
        others = [other for other in self._best(closeness, extra=1) if other != number][: self._top]
        return [Neighbour(self._lm.vocabulary[other], round(float(closeness[other]), 3)) for other in others]

    def word_clusters(self) -> list[Group]:
        centres, labels = self._word_clusters
        return self._groups(
            self._word_clusters, (self._words @ centres.T).T * (labels == np.arange(len(centres))[:, None])
        )

    def topics(self) -> list[Group]:
        return self._groups(self._topics, self._topics.centres @ self._space.u.T)

    def nearest_topics(self, text: str) -> list[Group]:
        """Fold the text in, and return the topics that it leans towards."""
        ids = [number for number in self._lm.lexicon.encode([text]).tolist() if number >= len(SPECIAL)]
        closeness = self._topics.centres @ unit_rows(self._space.fold(ids))
        near = [Group(t.number, t.size, t.words, round(float(closeness[t.number]), 3)) for t in self.topics()]
        near.sort(key=lambda topic: -closeness[topic.number])
        return [topic for topic in near if closeness[topic.number] > 0][: self._top]

    def draw(self, path: Place, *, word: str | None = None, text: str | None = None) -> None:
        """Draw a word's neighbours, the topics near a text, or else both kinds of cluster."""
        path = Path(path)
        if (kind := path.suffix.lower()[1:]) not in ("svg", "png", "pdf"):
            raise RequestError(f"{path}: cannot draw in this format. End the name in .svg, .png or .pdf.")
        panels: list[tuple[str, list[str], list[float]]] = []
        if word is not None:
            near = self.neighbours(word)
            panels.append((f"Words near {word}", [n.word for n in near], [n.closeness for n in near]))
        if text is not None:
            topics = self.nearest_topics(text)
            panels.append(
                (
                    "Nearest topics",
                    [" ".join(t.words[:4]) for t in topics],
                    [t.closeness or 0 for t in topics],
                )
            )
        figure = require("matplotlib.figure", "plots").Figure(
            (7 * (len(panels) or 2), 6.5), layout="constrained"
        )
        axes = figure.subplots(1, len(panels) or 2, squeeze=False)[0]
        for axis, (title, labels, values) in zip(axes, panels, strict=False):
            axis.barh(range(len(values)), values)
            axis.set_yticks(range(len(values)), labels, parse_math=False)
            axis.set_title(title, parse_math=False)
            axis.set(xlabel="closeness", ylim=(len(values), -1))
        if not panels:
            _draw_map(axes[0], "Word clusters", self.word_clusters(), self._word_clusters.centres)
            _draw_map(axes[1], "Topics", self.topics(), self._topics.centres)
        with replacing(path) as file:
            figure.savefig(file, format=kind)

    @cached_property
    def _word_clusters(self) -> Clusters:
        return cluster_words(self._space, self._clusters)

    @cached_property
    def _topics(self) -> Clusters:
        return cluster_documents(self._space, self._clusters)

    def _id(self, word: str) -> int:
        number, *rest = self._lm.lexicon.encode([word])[1:]
        if len(rest) != 1 or number < len(SPECIAL):
            raise RequestError(
                f"{word!r} is not a word of this model. {suggest(word, self._lm.vocabulary[2:])}"
            )
        return int(number)

    def _best(self, scores: Floats, extra: int = 0) -> list[int]:
        ranked = np.argsort(-scores, kind="stable")[: self._top + extra + len(SPECIAL)].tolist()
        return [word for word in ranked if word >= len(SPECIAL) and scores[word] > 0][: self._top + extra]

    def _groups(self, clusters: Clusters, scores: Floats) -> list[Group]:
        sizes = np.bincount(clusters.labels).tolist()
        scores = scores * self._space.weights  # or "the" would name every topic
        groups = [
            Group(number, size, [self._lm.vocabulary[word] for word in self._best(scores[number])])
            for number, size in enumerate(sizes)
        ]
        return sorted((group for group in groups if group.words), key=lambda group: -group.size)


def _draw_map(axis: Any, title: str, groups: list[Group], centres: Floats) -> None:
    """Lay clusters out so that close ones lie together."""
    from sklearn.manifold import TSNE

    places = np.column_stack([np.arange(len(centres)), np.zeros(len(centres))])
    if len(centres) > 3:
        places = TSNE(perplexity=len(centres) / 2, init="random", random_state=0).fit_transform(centres)
    for group in groups:
        axis.scatter(*places[group.number], s=40 + 900 * group.size / groups[0].size, alpha=0.3)
        label = "\n".join(group.words[:2])
        axis.annotate(label, places[group.number], ha="center", va="center", size=8, parse_math=False)
    axis.set(title=title, xticks=[], yticks=[])
    axis.margins(0.08)
