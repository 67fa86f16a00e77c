"""What Purport knows of each language: a TOML file of its words, and a table of word vectors."""

from .files import LanguageFile, base_code, language_file
from .names_schema import Forms, Names
from .schema import Cues, Messages
from .sounds_schema import SOUNDS, Sounds
from .values_schema import SAMPLE_FIELD, Values, ValueWords

__all__ = [
    "SAMPLE_FIELD",
    "SOUNDS",
    "Cues",
    "Forms",
    "LanguageFile",
    "Messages",
    "Names",
    "Sounds",
    "ValueWords",
    "Values",
    "base_code",
    "language_file",
]
