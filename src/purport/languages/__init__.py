"""What Purport knows of each language: a TOML file of its words, and a table of word vectors."""

from .files import LanguageFile, base_code, language_file
from .names_schema import Names
from .schema import Cues, Messages
from .values_schema import SAMPLE_FIELD, Values, ValueWords

__all__ = [
    "SAMPLE_FIELD",
    "Cues",
    "LanguageFile",
    "Messages",
    "Names",
    "ValueWords",
    "Values",
    "base_code",
    "language_file",
]
