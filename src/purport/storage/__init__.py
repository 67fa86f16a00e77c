"""Versioned folders of mapped arrays and JSON, written atomically and checked on load."""

from .atomic import replacing
from .folder import FORMAT, MANIFEST, check_target, load, locked, save

__all__ = ["FORMAT", "MANIFEST", "check_target", "load", "locked", "replacing", "save"]
