"""What Purport knows of each language: a TOML file of its words, and a table of word vectors."""

from .files import LanguageFile, base_code, language_file
from .names_schema import Names
from .schema import Cues, Messages

__all__ = ["Cues", "LanguageFile", "Messages", "Names", "base_code", "language_file"]
