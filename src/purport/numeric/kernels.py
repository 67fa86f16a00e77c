"""Compiles hot loops with Numba, once per machine, into the user's cache folder."""

import gc
import logging
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import codegen, compiler, event
from platformdirs import user_cache_path
from xxhash import xxh3_64_hexdigest

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that loops vectorize. Infinities keep their meaning.
_REORDER_SUMS = {"reassoc", "contract", "nsz", "arcp"}
_OWN_IMPORT = re.compile(r"^from (\.+\w[\w.]*) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function that Python or another kernel calls. It releases the GIL and checks no bounds."""
    return _compile(function)


def leaf(function: Function) -> Function:
    """Compile a helper that only kernels call and that allocates nothing, so it counts no references."""
    return _compile(
        function, _nrt=False, no_cpython_wrapper=True, forceinline=True, pipeline_class=_LeafCompiler
    )


def cores() -> int:
    """Return how many cores this process may use."""
    return int(numba.config.NUMBA_NUM_THREADS)


class _Unoptimized(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """A leaf is optimized inside each kernel that takes it in. Doing so beforehand only costs time."""


class _LeafCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Unoptimized(self.state.targetctx.codegen(), "leaf")


def _compile(function: Function, **options: object) -> Function:
    compiled = numba.njit(
        nogil=True, error_model="numpy", fastmath=_REORDER_SUMS, no_cfunc_wrapper=True, **options
    )(function)
    # Left alone, Numba compiles a function once more for each constant that a kernel passes to it.
    typed = compiled.get_call_template
    compiled.get_call_template = lambda args, names: typed(tuple(map(numba.types.unliteral, args)), names)
    folder = _cache_folder()
    if folder and "no_cpython_wrapper" not in options:
        # Numba notices edits to a kernel's own file only, so the folder's name covers what the file uses.
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder / _stamp(function.__module__))
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual
    return cast(Function, compiled)


@cache
def _cache_folder() -> Path | None:
    for folder in (Path(numba.config.CACHE_DIR or user_cache_path("purport")), Path(__file__).parent):
        if os.access(next(parent for parent in (folder, *folder.parents) if parent.exists()), os.W_OK):
            return folder / "__pycache__"
    return None


@cache
def _stamp(module_name: str) -> str:
    """Digest a module's source and that of all it imports from this package."""
    module = sys.modules[module_name]
    source = Path(str(module.__file__)).read_text(encoding="utf-8")
    imported = (resolve_name(name, module.__package__) for name in _OWN_IMPORT.findall(source))
    return xxh3_64_hexdigest("".join([source, *map(_stamp, imported)]).encode())


class _Compilation(event.Listener):  # type: ignore[misc]
    """Tells the user of the wait, and shortens it: the compiler's many objects keep the collector busy."""

    announced = False
    paused_for = None

    def on_start(self, started: Any) -> None:
        if str(started.data["dispatcher"].py_func.__module__).startswith("purport"):
            if not self.announced:
                logging.getLogger(__name__).info(
                    "Compiling for this machine. This happens once and is cached."
                )
            self.announced = True
            if gc.isenabled():
                gc.disable()
                self.paused_for = started.data

    def on_end(self, ended: Any) -> None:
        if ended.data is self.paused_for:
            self.paused_for = None
            gc.enable()


event.register("numba:compile", _Compilation())
