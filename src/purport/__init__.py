"""Purport turns what a speech recognizer heard into what the speaker meant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import DataError, ModelError, PurportError, RequestError

if TYPE_CHECKING:
    from . import lm
    from .data.records import Entry, Hypothesis
    from .engine.engine import Engine, load
    from .engine.results import Result, Slot
    from .training import train

__all__ = [
    "DataError",
    "Engine",
    "Entry",
    "Hypothesis",
    "ModelError",
    "PurportError",
    "RequestError",
    "Result",
    "Slot",
    "lm",
    "load",
    "train",
]
_HOMES = {
    **dict.fromkeys(["Entry", "Hypothesis"], "data.records"),
    **dict.fromkeys(["Engine", "load"], "engine.engine"),
    **dict.fromkeys(["Result", "Slot"], "engine.results"),
    "train": "training",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `purport --help` and parsing load only what they need."""
    if name == "lm":
        return import_module(".lm", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
