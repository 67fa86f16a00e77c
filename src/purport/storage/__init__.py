"""Versioned folders of arrays and JSON, written atomically and checked on load."""

from .arrays import copying
from .atomic import replacing
from .folder import FILES, MANIFEST, check_target, load, locked, save

__all__ = ["FILES", "MANIFEST", "check_target", "copying", "load", "locked", "replacing", "save"]
