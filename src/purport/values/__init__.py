"""Typed slots: numbers, durations, dates and times, read by one grammar with each language's words."""

from .leanings import Leaning, leaning_of
from .phrases import sample_phrase
from .resolving import TYPES, duration_units, readings, resolve, temperature_scale
from .widening import is_value_word, widest

__all__ = [
    "TYPES",
    "Leaning",
    "duration_units",
    "is_value_word",
    "leaning_of",
    "readings",
    "resolve",
    "sample_phrase",
    "temperature_scale",
    "widest",
]
