"""Turns a stream of entities into columns, and deals those into parts that each fit in memory."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import numpy as np

from ..data.evidence.cache import cache_folder
from ..data.evidence.entities import Entity
from ..errors import PurportError
from ..numeric.arrays import Longs, offsets_of
from ..text.characters import character_table
from ..text.strings import END, pack
from ..text.tokens import tokenize, tokens_of
from .bags import label_keys, pair_keys
from .names import BATCH, name_keys, words

log = logging.getLogger(__name__)

# A column has a value for each row, unless "<column> each" tells how many each row has.
Columns = dict[str, Any]

_DESCRIPTION = 200  # characters of a description that are kept
_BINS = 128
_BIN_IN_MEMORY = 1 << 20  # bytes
_PART = 160 << 20  # bytes of columns, about two million entities. Indexing them takes four times as much


def columns_of(entities: Iterable[Entity]) -> Iterator[Columns]:
    """Yield the columns of each batch."""
    stream, count = iter(entities), 0
    while batch := list(islice(stream, BATCH)):
        yield _columns(batch)
        count += len(batch)
        if count % (50 * BATCH) == 0:
            log.info("Read %s rows of the graph", f"{count:,}")


def gathered(batches: Iterable[Columns]) -> Columns:
    empty = _columns([])
    buffers = {name: bytearray() for name in empty}  # many small arrays would leave the heap in pieces
    for batch in batches:
        for name, column in batch.items():
            buffers[name] += column.data
    return {name: np.frombuffer(buffers[name], column.dtype) for name, column in empty.items()}


def in_parts(entities: Iterable[Entity]) -> Iterator[tuple[Columns, bool]]:
    """Yield each part, and whether it is the last. All that is said of one entity is in one part."""
    folder = str(cache_folder())  # the system's temporary folder is often held in memory
    try:
        with ExitStack() as stack:
            bins = [
                stack.enter_context(SpooledTemporaryFile(_BIN_IN_MEMORY, dir=folder)) for _ in range(_BINS)
            ]
            for batch in columns_of(entities):
                _deal(batch, bins)
            sizes = [one.tell() for one in bins]
            parts = np.array_split(range(_BINS), min(sum(sizes) // _PART + 1, _BINS))
            for part in parts:
                yield gathered(rows for at in part for rows in _read(bins[at], sizes[at])), part is parts[-1]
    except OSError as error:
        raise PurportError(f"{folder}: {error.strerror}. A large graph needs room there.") from error


def _columns(batch: list[Entity]) -> Columns:
    text = pack(name for entity in batch for name in entity.names)
    names_each = np.array([len(entity.names) for entity in batch], np.int32)
    text_starts = np.append(0, np.flatnonzero(text == END) + 1)[offsets_of(names_each)]
    described = words(tokens_of(entity.description[:_DESCRIPTION] for entity in batch))
    ids = label_keys([entity.id for entity in batch])
    tables = np.array([entity.table for entity in batch], np.int64)
    return {
        "ids": pair_keys(ids, tables),
        "bins": (ids.view(np.uint64) // (2**64 // _BINS)).astype(np.uint8),  # not by the bits that tables use
        "popularity": np.array([entity.popularity for entity in batch], np.float32),
        "text": text,
        "text each": np.diff(text_starts).astype(np.int32),
        "names": name_keys(tokenize(text, character_table())),
        "names each": names_each,
        "types": label_keys([name for entity in batch for name in entity.types]),
        "types each": np.array([len(entity.types) for entity in batch], np.int32),
        "words": described.keys,
        "words each": np.diff(described.starts).astype(np.int32),
    }


def _deal(batch: Columns, bins: list[Any]) -> None:
    """Add to each bin the sizes of its share of the columns, and then those shares."""
    shares = []
    for name, column in batch.items():
        own = np.repeat(batch["bins"], batch.get(f"{name} each", 1))
        shares.append((column[np.argsort(own, kind="stable")], offsets_of(np.bincount(own, minlength=_BINS))))
    sizes: Longs = np.array([np.diff(starts) for _, starts in shares]).T.copy()
    for at, file in enumerate(bins):
        file.write(b"".join([sizes[at], *(column[starts[at] : starts[at + 1]] for column, starts in shares)]))


def _read(file: IO[bytes], size: int) -> Iterator[Columns]:
    empty = _columns([])
    file.seek(0)
    while file.tell() < size:
        sizes = np.frombuffer(file.read(8 * len(empty)), np.int64).tolist()
        yield {
            name: np.frombuffer(file.read(count * column.itemsize), column.dtype)
            for (name, column), count in zip(empty.items(), sizes, strict=True)
        }
    file.close()
