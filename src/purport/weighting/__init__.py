"""Weights the entries of noisy catalogs, after Liu and Sarikaya and beyond."""

from .weigh import Method, Weights, weigh_catalogs

__all__ = ["Method", "Weights", "weigh_catalogs"]
