"""Versioned folders of mapped arrays and JSON, written atomically and checked on load."""

from .atomic import replacing
from .folder import MANIFEST, check_target, load, locked, save

__all__ = ["MANIFEST", "check_target", "load", "locked", "replacing", "save"]
