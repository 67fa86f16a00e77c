"""The latent semantic space of Bellegarda, "Data-Driven Semantic Language Modeling"."""

from .clusters import Clusters, cluster_documents, cluster_words
from .senses import senses_of
from .space import Space, Sparse, build_space, count_words, unit_rows

__all__ = [
    "Clusters",
    "Space",
    "Sparse",
    "build_space",
    "cluster_documents",
    "cluster_words",
    "count_words",
    "senses_of",
    "unit_rows",
]
