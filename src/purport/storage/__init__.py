"""Versioned folders of arrays and JSON, written atomically and checked on load."""

from .arrays import copying
from .atomic import replacing
from .folder import LOCK, MANIFEST, check_target, load, locked, save

__all__ = ["LOCK", "MANIFEST", "check_target", "copying", "load", "locked", "replacing", "save"]
