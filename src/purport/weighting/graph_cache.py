"""Keeps the index of a set of graph files in the user's cache folder, until one of them changes."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from .. import storage
from ..data.evidence.cache import cache_folder
from ..data.evidence.entities import Entity
from ..data.evidence.graphs import read_graph
from ..errors import DataError, PurportError
from .graph import Graph, build_graph
from .graph_rows import in_parts

log = logging.getLogger(__name__)

_INDEXES_KEPT = 8
_KIND = "graph index"


class _Saved(Struct):
    stamp: str
    warnings: list[str]
    is_last: bool
    graph: Graph


def graph_parts(paths: Sequence[Path], language: str) -> Iterator[Graph]:
    """Yield the parts of the files' index. A caller that lets each go needs memory for only one."""
    for path in paths:
        if not path.is_file():
            raise DataError(f"{path}: there is no such file. Check the graph's path.")
    files = {path.resolve(): path for path in paths}
    folder = cache_folder() / "graphs" / xxh3_64_hexdigest(repr((list(files), language)).encode())
    states = [(state.st_size, state.st_mtime_ns, state.st_ctime_ns) for state in map(Path.stat, files)]
    labelled = False
    for saved in _kept_or_built(folder, repr((version("purport"), states)), [*files.values()], language):
        labelled |= len(saved.graph.bearers) > 0
        for warning in saved.warnings if saved.is_last else ():
            log.warning(warning)
        yield saved.graph
        del saved
    if not labelled:
        raise DataError(f"{paths[0]}: no entity has a label in {language!r}. Check the graph, or --language.")


def _kept_or_built(folder: Path, stamp: str, paths: list[Path], language: str) -> Iterator[_Saved]:
    done = 0
    while saved := _load(folder / str(done), stamp):
        yield saved
        if saved.is_last:
            return
        del saved
        done += 1
    if not done:
        shutil.rmtree(folder, ignore_errors=True)
    warnings: list[str] = []
    keeping = True
    # The same files always give the same parts, so a run goes on where the kept ones end.
    for columns, is_last in islice(in_parts(_read_all(paths, language, warnings)), done, None):
        saved = _Saved(stamp, warnings, is_last, build_graph(columns))
        keeping = keeping and _keep(folder / str(done), saved)
        yield saved
        del saved
        done += 1


def _load(folder: Path, stamp: str) -> _Saved | None:
    with suppress(PurportError):
        saved = storage.load(folder, _KIND, _Saved)
        return saved if saved.stamp == stamp else None
    return None


def _keep(folder: Path, saved: _Saved) -> bool:
    try:
        storage.save(folder, _KIND, saved)
        newest_first = sorted(folder.parent.parent.iterdir(), key=lambda index: -index.stat().st_mtime)
    except (PurportError, OSError) as error:
        log.warning("The graph's index is not kept for next time. %s", error)
        return False
    for old in newest_first[_INDEXES_KEPT:]:
        shutil.rmtree(old, ignore_errors=True)
    return True


def _read_all(paths: Iterable[Path], language: str, warnings: list[str]) -> Iterator[Entity]:
    for path in paths:
        log.info("Indexing %s", path)
        yield from read_graph(path, language, warnings)
