"""Keeps the index of a set of graph files in the user's cache folder, until one of them changes."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from .. import storage
from ..data.evidence.cache import cache_folder
from ..data.evidence.entities import Entity
from ..data.evidence.graphs import read_graph
from ..errors import DataError, PurportError
from .graph import Graph, build_graph

log = logging.getLogger(__name__)

_INDEXES_KEPT = 8
_KIND = "graph index"


class _Saved(Struct):
    stamp: str
    warnings: list[str]
    graph: Graph


def load_graph(paths: Sequence[Path], language: str) -> Graph:
    """Return the index of the files."""
    for path in paths:
        if not path.is_file():
            raise DataError(f"{path}: there is no such file. Check the graph's path.")
    files = {path.resolve(): path for path in paths}
    name = Path("graphs", xxh3_64_hexdigest(repr((list(files), language)).encode()))
    states = [(state.st_size, state.st_mtime_ns, state.st_ctime_ns) for state in map(Path.stat, files)]
    stamp, saved = repr((version("purport"), states)), None
    with suppress(PurportError):
        saved = storage.load(cache_folder() / name, _KIND, _Saved)
    if saved is None or saved.stamp != stamp:
        warnings: list[str] = []
        saved = _Saved(stamp, warnings, build_graph(_read_all(files.values(), language, warnings)))
        if not len(saved.graph.bearers):
            raise DataError(
                f"{paths[0]}: no entity has a label in {language!r}. Check the graph, or --language."
            )
        try:
            _keep(cache_folder() / name, saved)
        except (PurportError, OSError) as error:
            log.warning("The graph's index is not kept for next time. %s", error)
    for warning in saved.warnings:
        log.warning(warning)
    return saved.graph


def _keep(folder: Path, saved: _Saved) -> None:
    storage.save(folder, _KIND, saved)
    newest_first = sorted(folder.parent.iterdir(), key=lambda index: -index.stat().st_mtime)
    for old in newest_first[_INDEXES_KEPT:]:
        shutil.rmtree(old, ignore_errors=True)


def _read_all(paths: Iterable[Path], language: str, warnings: list[str]) -> Iterator[Entity]:
    for path in paths:
        log.info("Indexing %s", path)
        yield from read_graph(path, language, warnings)
