"""Builds a model from examples, templates and catalogs."""

from .building import train_project
from .sources import train

__all__ = ["train", "train_project"]
