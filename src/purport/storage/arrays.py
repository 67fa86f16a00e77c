"""Brings an array file into memory, checked against the checksum in its name.

A process that maps a file dies when something copies over it, and reads unchecked bytes until then. So the
arrays are copied, in the same pass that checks them, unless that would take much memory.
"""

import hashlib
import mmap
import os
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from xxhash import xxh3_128

ALIGNMENT = 64
_LARGEST_COPY = 256 * 2**20
_STEP = 2**18  # small enough to be hashed while it is in the processor's cache

_reader: ContextVar[Callable[[Path], memoryview] | None] = ContextVar("reader", default=None)


def read_arrays(path: Path) -> memoryview:
    """Return the file's bytes, read-only and aligned, or raise ValueError if they are not as saved."""
    read = _reader.get() or (_copy if path.stat().st_size <= _LARGEST_COPY else _map)
    return read(path)


def is_intact(path: Path) -> bool:
    # Reading, unlike touching a map, leaves no pages resident.
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_128).hexdigest() in path.name
    return False


@contextmanager
def copying(commons: Path | None = None) -> Iterator[None]:
    """Have loads in this block copy a file of any size.

    On Linux, processes that give the same private folder as `commons` hold one copy between them.
    """
    token = _reader.set(partial(_share, commons) if commons and hasattr(os, "memfd_create") else _copy)
    try:
        yield
    finally:
        _reader.reset(token)


def _map(path: Path) -> memoryview:
    with path.open("rb") as file:
        _check(path, hashlib.file_digest(file, xxh3_128).hexdigest())
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def _copy(path: Path) -> memoryview:
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        room = np.empty(size + ALIGNMENT, np.uint8)
        data, digest = room[-room.ctypes.data % ALIGNMENT :][:size].data, xxh3_128()
        for start in range(0, size, _STEP):
            file.readinto(step := data[start : start + _STEP])
            digest.update(step)
    _check(path, digest.hexdigest())
    return data.toreadonly()


def _share(commons: Path, path: Path) -> memoryview:
    """Map a copy that has no name on any disk, so that it goes with its last user, however that one ends."""
    from filelock import FileLock

    link = commons / path.name
    try:
        with FileLock(commons / "arrays.lock"), _borrowed(link) or _nameless_copy(path) as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            weakref.finalize(mapped, os.close, descriptor := os.dup(file.fileno()))
            link.unlink(missing_ok=True)
            link.symlink_to(f"/proc/{os.getpid()}/fd/{descriptor}")
    except OSError:  # sharing only saves memory
        return _copy(path)
    return memoryview(mapped)


def _borrowed(link: Path) -> BinaryIO | None:
    """Open another process's copy, unless it has let go of it and its descriptor means something else now."""
    with suppress(OSError):
        if link.name in link.readlink().readlink().name:
            file = link.open("rb")
            if link.name in Path(f"/proc/self/fd/{file.fileno()}").readlink().name:
                return file
            file.close()
    return None


def _nameless_copy(path: Path) -> BinaryIO:
    with path.open("rb") as file, os.fdopen(os.memfd_create(path.name), "wb") as copy:
        digest = xxh3_128()
        while step := file.read(_STEP):
            digest.update(step)
            copy.write(step)
        _check(path, digest.hexdigest())
        return os.fdopen(os.dup(copy.fileno()), "rb")


def _check(path: Path, checksum: str) -> None:
    if checksum not in path.name:
        raise ValueError(f"{path.name} fails its checksum")
