"""Chooses where a module's compiled kernels are kept."""

import os
import re
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from tempfile import TemporaryFile, gettempdir

from platformdirs import user_cache_path
from xxhash import xxh3_64_hexdigest

_OWN_IMPORT = re.compile(r"^from (\.+\w[\w.]*) import", re.MULTILINE)


@cache
def cache_folder(module_name: str, chosen: str) -> Path | None:
    """Return the first that can be written of the chosen or user's cache, this package, and a temporary one.

    Numba notices edits to a kernel's own file only, so the folder's name covers what the file uses.
    """
    homes: list[Callable[[], Path]] = [
        lambda: Path(chosen).absolute() if chosen else user_cache_path("purport"),
        lambda: Path(__file__).parent,
        _own_temporary_folder,
    ]
    for home in homes:
        with suppress(OSError, RuntimeError):  # a user without a home gets the latter, or a path from "~"
            if (folder := home() / "__pycache__" / _stamp(module_name)).is_absolute():
                folder.mkdir(parents=True, exist_ok=True)
                TemporaryFile(dir=folder).close()
                return folder
    return None


def _own_temporary_folder() -> Path:
    if sys.platform == "win32":  # where each user has their own
        return Path(gettempdir(), "purport")
    folder = Path(gettempdir(), f"purport-{os.geteuid()}")
    folder.mkdir(0o700, exist_ok=True)
    found = folder.lstat()
    if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
        raise PermissionError(f"{folder} is open to others, and what is cached in it would be run.")
    return folder


@cache
def _stamp(module_name: str) -> str:
    """Digest a module's source and that of all it imports from this package."""
    module = sys.modules[module_name]
    source = Path(str(module.__file__)).read_text(encoding="utf-8")
    imported = (resolve_name(name, module.__package__) for name in _OWN_IMPORT.findall(source))
    return xxh3_64_hexdigest("".join([source, *map(_stamp, imported)]).encode())
