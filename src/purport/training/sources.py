"""Trains from files: `purport.train`."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import get_args

from ..data.projects.sources import read_examples, read_project
from ..data.records import GraphSearch, single_commands
from ..encoder import load_encoder
from ..engine.engine import Engine
from ..engine.request import checked_threshold
from ..errors import DataError, suggest
from ..intents.training import Method as IntentMethod
from ..weighting import Method as WeightingMethod
from .building import train_project

Location = str | PathLike[str]
Locations = Location | Iterable[Location]


def train(
    *sources: Locations,
    dev: Location | None = None,
    language: Location | None = None,
    catalogs: Mapping[str, Locations] | None = None,
    graphs: Locations = (),
    clicks: Locations = (),
    background: Location | None = None,
    sparql: str | None = None,
    search: str | None = None,
    spark: str | None = None,
    graph_search: GraphSearch | None = None,
    weighting: WeightingMethod = "auto",
    intents: IntentMethod = "auto",
    encoder: Location | None = None,
    tune: bool | None = None,
    lm: Location | None = None,
    threshold: float | None = None,
    seed: int = 0,
) -> Engine:
    """Train on project folders and data files. The options are those of `purport train`."""
    for option, value, choices in (
        ("weighting", weighting, WeightingMethod),
        ("intents", intents, IntentMethod),
    ):
        if value not in get_args(choices):
            raise DataError(f"{value!r} is no choice for {option}. {suggest(value, get_args(choices))}")
    if not isinstance(seed, int) or seed < 0:
        raise DataError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    if threshold is not None:
        checked_threshold(threshold)
    language_model = import_module("..lm", __package__).load(lm) if lm else None
    pretrained = load_encoder(str(encoder)) if encoder else None
    paths = [path for source in sources for path in _paths(source)]
    project = read_project(paths, {slot: _paths(files) for slot, files in (catalogs or {}).items()}, language)
    held_out = single_commands(read_examples(dev, project.language), project.unused) if dev else []
    for line in project.unused:
        logging.getLogger(__name__).warning("Not used: %s", line)
    own = project.evidence
    project.evidence = replace(
        own,
        graphs=own.graphs + _paths(graphs),
        clicks=own.clicks + _paths(clicks),
        background=Path(background) if background else own.background,
        sparql=sparql or own.sparql,
        search=search or own.search,
        spark=spark or own.spark,
        graph_search=graph_search,
    )
    return train_project(
        project,
        dev=held_out,
        weighting=weighting,
        intents=intents,
        encoder=pretrained,
        tune=tune,
        lm=language_model,
        threshold=threshold,
        seed=seed,
    )


def _paths(locations: Locations) -> list[Path]:
    return [Path(locations)] if isinstance(locations, str | PathLike) else [*map(Path, locations)]
