"""Chooses where the kernels that are compiled on first use are kept."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile, gettempdir

from platformdirs import user_cache_path


@cache
def cache_folder(stamp: str, chosen: str) -> Path | None:
    """Return the first that can be written of the chosen or user's cache, this package, and a temporary one.

    Numba notices edits to a kernel's own file only, so the folder is named by the module's `stamp`.
    """
    homes: list[Callable[[], Path]] = [
        lambda: Path(chosen).absolute() if chosen else user_cache_path("purport"),
        lambda: Path(__file__).parents[1],
        _own_temporary_folder,
    ]
    for home in homes:
        with suppress(OSError, RuntimeError):  # a user without a home gets the latter, or a path from "~"
            if (folder := home() / "__pycache__" / stamp).is_absolute():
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
