"""Reads and writes ARPA back-off language models. Values are base-10 logs, as in the file."""

from .reading import read_arpa
from .tables import NEVER, Arpa, Section
from .writing import write_arpa

__all__ = ["NEVER", "Arpa", "Section", "read_arpa", "write_arpa"]
