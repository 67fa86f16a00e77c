"""Compiles hot loops with Numba, once per machine. Only what Numba documents is used."""

import gc
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from .kernel_cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    # Sums may be reordered, so that loops vectorize. Infinities keep their meaning.
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}
_log = logging.getLogger(__name__)


def kernel(function: Function) -> Function:
    """Compile a function that Python or another kernel calls. It releases the GIL and checks no bounds."""
    chosen = numba.config.CACHE_DIR
    folder = cache_folder(function.__module__, chosen)
    numba.config.CACHE_DIR = str(folder or chosen)
    try:
        return cast(Function, numba.njit(nogil=True, cache=bool(folder), **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = chosen


def leaf(function: Function) -> Function:
    """Compile a helper that only kernels call and that allocates nothing, so it counts no references."""
    return cast(Function, register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function))


def cores() -> int:
    """Return how many cores this process may use."""
    return int(numba.config.NUMBA_NUM_THREADS)


class _Compilation(event.Listener):  # type: ignore[misc]
    """Tells the user of the wait, and shortens it: the compiler's many objects keep the collector busy."""

    announced = False
    paused_for = None

    def on_start(self, started: Any) -> None:
        module = str(started.data["dispatcher"].py_func.__module__)
        if module.startswith("purport."):
            if not self.announced:
                _announce(module)
            self.announced = True
            if gc.isenabled():
                gc.disable()
                self.paused_for = started.data

    def on_end(self, ended: Any) -> None:
        if ended.data is self.paused_for:
            self.paused_for = None
            gc.enable()


def _announce(module: str) -> None:
    if cache_folder(module, numba.config.CACHE_DIR):
        _log.info("Compiling for this machine. This happens once and is cached.")
    else:
        _log.warning(
            "Compiling for this machine, as at every start: there is nowhere to cache the result. "
            "Set NUMBA_CACHE_DIR to a folder that can be written."
        )


event.register("numba:compile", _Compilation())
