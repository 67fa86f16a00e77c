"""Saves a typed record as a folder: `model.json`, and its arrays in one file that the manifest names.

The array file is named for its checksum and never rewritten, as another process may have it mapped.
Replacing the manifest is the one step that switches from the old model to the new.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import prod
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import msgspec
import numpy as np
from xxhash import xxh3_128

from ..errors import ModelError
from .arrays import ALIGNMENT, is_intact, read_arrays
from .atomic import DRAFTS, swapping

MANIFEST = "model.json"
FILES = MANIFEST, "arrays-*.bin", DRAFTS  # patterns for all that a save writes
_LOCK = ".lock"
_ARRAY_FILE = re.compile(r"arrays-[0-9a-f]{32}\.bin")

Record = TypeVar("Record")


class _Header(msgspec.Struct):
    kind: str
    format: Annotated[int, msgspec.Meta(ge=1)]


class _Manifest(_Header):
    arrays: str
    checksum: str
    content: msgspec.Raw


def save(folder: Path, kind: str, record: object, format: int = 1) -> None:
    """Write a record: Structs, dataclasses, tuples, dicts and lists, holding arrays and JSON values.

    `format` is the version of the record's shape. Each kind counts its own, from 1.
    """
    content, chunks = _lay_out(record)
    digest = xxh3_128()
    for chunk in chunks:
        digest.update(chunk)
    name = f"arrays-{digest.hexdigest()}.bin"
    manifest = _Manifest(kind, format, name, _checksum(name, content), msgspec.Raw(content))

    check_target(folder, kind)
    with locked(folder):
        if not is_intact(folder / name):
            with swapping(folder / name) as file:
                file.writelines(chunks)
        with swapping(folder / MANIFEST) as file:
            file.write(msgspec.json.encode(manifest))
        for path in [*folder.iterdir()]:
            if path.name != name and _ARRAY_FILE.fullmatch(path.name):
                with suppress(PermissionError):  # Windows keeps a mapped file; a later save removes it
                    path.unlink()


def load(folder: Path, kind: str, *shapes: type[Record]) -> Record:
    """Read what `save` wrote. Arrays are read-only and as they were saved, or this raises.

    Give one shape for each format of the kind, oldest first.
    """
    try:
        while True:
            manifest = _read_manifest(folder, kind, len(shapes))
            try:
                data = read_arrays(folder / manifest.arrays)
            except FileNotFoundError:
                if _read_manifest(folder, kind, len(shapes)).arrays == manifest.arrays:
                    raise
                continue  # a save finished between the two reads
            shape = shapes[manifest.format - 1]
            return msgspec.json.decode(manifest.content, type=shape, dec_hook=_array_reader(data))
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise ModelError(f"{folder} is damaged or unreadable ({error}). Copy or train it again.") from error


def check_target(folder: Path, kind: str) -> None:
    """Raise unless saving into `folder` would replace nothing but a model of the same kind."""
    if not folder.exists():
        return
    if folder.is_dir():
        names = [path.name for path in folder.iterdir() if not path.name.startswith(".")]
        try:
            if msgspec.json.decode((folder / MANIFEST).read_bytes(), type=_Header).kind == kind:
                return
        except (OSError, ValueError, msgspec.MsgspecError):
            if not names or any(map(_ARRAY_FILE.fullmatch, names)):  # empty, or ours and damaged
                return
    raise ModelError(f"{folder} exists and is not a Purport {kind}. Choose a new or empty folder.")


@contextmanager
def locked(folder: Path, *, create: bool = True) -> Iterator[None]:
    """Hold the folder against other writers, in any process. A thread may nest this.

    Without `create`, a folder with no model is left untouched, for the block to find that out.
    """
    from filelock import FileLock  # slow to import, and readers never lock

    if not create and not (folder / MANIFEST).exists():
        yield
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.resolve() / _LOCK, is_singleton=True):
            yield
    except OSError as error:
        raise ModelError(f"Cannot write to {folder}: {error.strerror}. What it held is unchanged.") from error


def _lay_out(record: object) -> tuple[bytes, list[memoryview]]:
    """Return the record as JSON, with each array's place in its stead, and the pieces of the array file."""
    chunks: list[memoryview] = []
    size = 0

    def place(array: Any) -> object:
        nonlocal size
        if isinstance(array, np.generic):
            return array.item()
        data = memoryview(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        padding = memoryview(bytes(ALIGNMENT - len(data) % ALIGNMENT))
        chunks.extend((data, padding))
        start, size = size, size + len(data) + len(padding)
        return {"dtype": array.dtype.str, "shape": array.shape, "offset": start}

    content = msgspec.json.encode(record, enc_hook=place)
    return content, [*chunks, memoryview(bytes(ALIGNMENT))]  # an empty file cannot be mapped


def _checksum(array_file: str, content: bytes) -> str:
    return xxh3_128(array_file.encode() + content).hexdigest()


def _read_manifest(folder: Path, kind: str, newest: int) -> _Manifest:
    if not (folder / MANIFEST).is_file():
        raise ModelError(f"{folder} is not a Purport {kind}: there is no {MANIFEST} in it. Train one first.")
    data = (folder / MANIFEST).read_bytes()
    header = msgspec.json.decode(data, type=_Header)
    if header.kind != kind:
        raise ModelError(f"{folder} holds a {header.kind}, not a {kind}.")
    if header.format > newest:
        raise ModelError(f"{folder} has format {header.format}; this Purport reads {newest}. Upgrade it.")
    manifest = msgspec.json.decode(data, type=_Manifest)
    intact = manifest.checksum == _checksum(manifest.arrays, bytes(manifest.content))
    if not intact or not _ARRAY_FILE.fullmatch(manifest.arrays):
        raise ValueError(f"{MANIFEST} fails its checksum")
    return manifest


def _array_reader(data: memoryview) -> Callable[[Any, Any], object]:
    def read(annotation: Any, place: Any) -> object:
        dtype = np.dtype(place["dtype"])
        wanted = get_args(get_args(annotation)[1])[0] if get_args(annotation) else Any
        if wanted is not Any and dtype != wanted:
            raise ValueError(f"an array holds {dtype}, not {np.dtype(wanted)}")
        return np.frombuffer(data, dtype, prod(place["shape"]), place["offset"]).reshape(place["shape"])

    return read
