"""Marks the hot loops. They run as they were compiled with the package, or else are compiled on first use."""

import os
from collections.abc import Callable
from functools import cached_property, update_wrapper
from threading import Event
from typing import Any, TypeVar, cast

from . import prebuilt

Function = TypeVar("Function", bound=Callable[..., Any])

new_leaves: list[Callable[..., Any]] = []  # that the compiler has not been told of
missed: set["Kernel"] = set()  # that a call found no prebuilt version of
compiled = Event()  # set once this process has had to compile one


class Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.stamp = prebuilt.stamp(function.__module__)
        self.name = f"{function.__module__}.{function.__qualname__}-{self.stamp}"
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        for version in self._versions:
            if (result := version(arguments)) is not arguments:  # else it was built for other types
                return result
        missed.add(self)
        return self.dispatcher(*arguments)

    @cached_property
    def _versions(self) -> list[Callable[..., Any]]:
        return prebuilt.versions(self.name)

    @cached_property
    def dispatcher(self) -> Any:
        from .compiling.jit import dispatcher_for

        return dispatcher_for(self)


def kernel(function: Function) -> Function:
    """Compile a function that Python or another kernel calls. It releases the GIL and checks no bounds."""
    return cast(Function, Kernel(function))


def leaf(function: Function) -> Function:
    """Compile a helper that only kernels call and that allocates nothing, so it counts no references."""
    new_leaves.append(function)
    return function


def cores() -> int:
    """Return how many cores this process may use."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(int(os.environ.get("NUMBA_NUM_THREADS") or allowed or 1), 1)
