"""Draws the views of a semantic space."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import RequestError, require
from ..numeric.arrays import Floats
from ..storage import replacing


class Bars(NamedTuple):
    title: str
    labels: list[str]
    closeness: list[float]

    def draw(self, axis: Any) -> None:
        rows = range(len(self.labels))
        axis.barh(rows, self.closeness)
        axis.set_yticks(rows, self.labels, parse_math=False)
        axis.set(xlabel="closeness", ylim=(len(rows), -1))


class Map(NamedTuple):
    """Clusters, laid out so that close ones lie together."""

    title: str
    labels: list[str]
    sizes: list[int]
    centres: Floats

    def draw(self, axis: Any) -> None:
        from sklearn.manifold import TSNE

        count = len(self.labels)
        places = np.column_stack([np.arange(count), np.zeros(count)])
        if count > 3:
            places = TSNE(perplexity=count / 2, init="random", random_state=0).fit_transform(self.centres)
        for label, size, place in zip(self.labels, self.sizes, places, strict=True):
            axis.scatter(*place, s=40 + 900 * size / max(self.sizes), alpha=0.3)
            axis.annotate(label, place, ha="center", va="center", size=8, parse_math=False)
        axis.set(xticks=[], yticks=[])
        axis.margins(0.08)


def draw_panels(path: Path, panels: Sequence[Bars | Map]) -> None:
    if (kind := path.suffix.lower()[1:]) not in ("svg", "png", "pdf"):
        raise RequestError(f"{path}: cannot draw in this format. End the name in .svg, .png or .pdf.")
    figure = require("matplotlib.figure", "plots").Figure((7 * len(panels), 6.5), layout="constrained")
    for panel, axis in zip(panels, figure.subplots(1, len(panels), squeeze=False)[0], strict=True):
        panel.draw(axis)
        axis.set_title(panel.title, parse_math=False)
    with replacing(path) as file:
        figure.savefig(file, format=kind)
