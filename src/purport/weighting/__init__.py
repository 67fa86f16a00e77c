"""Weights the entries of noisy catalogs, after Liu and Sarikaya and beyond."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .weigh import Method, Weights, weigh_catalogs

__all__ = ["Method", "Weights", "weigh_catalogs"]


def __getattr__(name: str) -> object:
    """Import late: parsing needs only `scorer`, and none of the readers."""
    if name not in __all__:
        raise AttributeError(name)
    from . import weigh

    return getattr(weigh, name)
