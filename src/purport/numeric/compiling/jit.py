"""Compiles a kernel that was not prebuilt, once for each machine."""

import gc
import logging
from threading import Lock
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable, typeof_impl

from ..kernels import Kernel, compiled, new_leaves
from . import boxes, lanes  # noqa: F401 (they teach Numba their types)
from .cache import cache_folder

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    # Sums may be reordered, so that loops vectorize. Infinities keep their meaning.
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}
_log = logging.getLogger(__name__)
_settings = Lock()


def dispatcher_for(kernel: Kernel) -> Any:
    with _settings:
        while new_leaves:
            register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(new_leaves.pop())
        chosen = numba.config.CACHE_DIR
        folder = cache_folder(kernel.stamp, chosen)
        numba.config.CACHE_DIR = str(folder or chosen)
        _compilation.uncached |= not folder
        try:
            return numba.njit(nogil=True, cache=bool(folder), **_OPTIONS)(kernel.function)
        finally:
            numba.config.CACHE_DIR = chosen


class _Compilation(event.Listener):  # type: ignore[misc]
    """Tells the user of the wait, and shortens it: the compiler's many objects keep the collector busy."""

    uncached = False
    paused_for = None

    def on_start(self, started: Any) -> None:
        if str(started.data["dispatcher"].py_func.__module__).startswith("purport."):
            if not compiled.is_set():
                self._announce()
            if gc.isenabled():
                gc.disable()
                self.paused_for = started.data

    def on_end(self, ended: Any) -> None:
        if ended.data is self.paused_for:
            self.paused_for = None
            gc.enable()

    def _announce(self) -> None:
        compiled.set()
        if self.uncached:
            _log.warning(
                "Compiling for this machine, as at every start: there is nowhere to cache the result. "
                "Set NUMBA_CACHE_DIR to a folder that can be written."
            )
        else:
            _log.info("Compiling for this machine. This happens once and is cached.")


_compilation = _Compilation()
event.register("numba:compile", _compilation)
typeof_impl.register(Kernel)(lambda kernel, _: numba.typeof(kernel.dispatcher))
