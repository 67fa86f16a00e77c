"""The latent semantic space of Bellegarda, "Data-Driven Semantic Language Modeling"."""

from .space import Space, build_space, count_words, unit_rows

__all__ = ["Space", "build_space", "count_words", "unit_rows"]
