"""The errors a user can cause. Each says where, what, and what to do."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType


class PurportError(Exception):
    """The base of every error that Purport raises on purpose."""


class DataError(PurportError):
    """An input file or a training option is wrong."""


class ModelError(PurportError):
    """A model folder is missing, damaged or cannot be written."""


class RequestError(PurportError):
    """A request is malformed or past a limit."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field  # the argument at fault, where one is


def suggest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known name, or lists some."""
    names = sorted(known)
    if close := get_close_matches(name, names, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(names[:20])}." if names else "There are none to choose from."


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise PurportError(
            f"This needs the package {module!r}, from Purport's extra {extra!r}. "
            f"In a checkout: pip install '.[{extra}]'"
        ) from error
