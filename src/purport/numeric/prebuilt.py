"""Finds the kernels that were compiled with the package, if they suit this processor and this source."""

import json
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from inspect import ismodule
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

FOLDER = Path(__file__).with_name("native")
# Each x86 level that kernels gain from, with what NumPy calls it from version 2.4 and before.
_LEVELS = {"x86-64-v4": {"X86_V4", "AVX512_SKX"}, "x86-64-v3": {"X86_V3", "AVX2"}}
_OWN_IMPORT = re.compile(r"^from (\.[\w.]*|purport[\w.]*) import ([\w, ]*)", re.MULTILINE)


def processors() -> list[str]:
    """Return the targets whose code runs here, the fastest first."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    found = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    return [*(level for level, names in _LEVELS.items() if names & found), "generic"]


def versions(name: str) -> list[Callable[..., Any]]:
    """Return a kernel's compiled functions, one for each combination of types that it was built for."""
    found = []
    for library, exported in _libraries().items():
        if name in exported:
            with suppress(ImportError):  # a checkout that another Python built
                module = import_module(f".{FOLDER.name}.{library}", __package__)
                found += [getattr(module, symbol) for symbol in exported[name]]
    return found


@cache
def _libraries() -> dict[str, dict[str, list[str]]]:
    lists = {path.stem: json.loads(path.read_bytes()) for path in sorted(FOLDER.glob("*.json"))}
    return {name: held["kernels"] for name, held in lists.items() if held["processor"] in processors()}


@cache
def stamp(module_name: str) -> str:
    """Digest a module's source, and that of all it imports from this package and of what compiles it."""
    module = sys.modules[module_name]
    source = Path(str(module.__file__)).read_text(encoding="utf-8")
    imported = []
    for origin, names in _OWN_IMPORT.findall(source):
        taken = (vars(module).get(name) for name in names.split(", "))
        imported += [it.__name__ for it in taken if ismodule(it)] or [
            resolve_name(origin, module.__package__)
        ]
    return xxh3_64_hexdigest("".join([source, _compiler_stamp(), *map(stamp, imported)]).encode())


@cache
def _compiler_stamp() -> str:
    paths = (Path(__file__).with_name("compiling") / name for name in ("boxes.py", "jit.py", "lanes.py"))
    return xxh3_64_hexdigest("".join(path.read_text(encoding="utf-8") for path in paths).encode())
