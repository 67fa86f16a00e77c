"""Typed slots: numbers, durations, dates and times, from words or digits."""

from .phrases import sample_phrase
from .resolving import TYPES, resolve

__all__ = ["TYPES", "resolve", "sample_phrase"]
