"""The `[sounds]` table of a language's file. docs/languages.md explains each key."""

import re

from .schema import Table

# Vowels as in cat, bed, bit, lot, cup, day, see, my, go, too, cow. T, S and C are th, sh and ch.
SOUNDS = "aeiouAEIOUWpbtdkgfvTszSCjmnlrwyh"
_SHAPES = {
    "letters": r"(?=\w)[\x80-\uffff]=[a-z]{1,3}",
    # A rule sees three letters, and whether the word ends after them.
    "rules": rf"[<>^]?(?=(\(?\w){{1,3}}(\(?_)?\)?=)[a-z]+(\([a-zVC]*_?\))?=[{SOUNDS}]{{0,3}}",
    "near": rf"[{SOUNDS}]{{2,}}",
}


class Sounds(Table, frozen=True, cache_hash=True):
    """How letters sound. An index keeps the table that it was made with."""

    letters: tuple[str, ...] = ()
    respellings: tuple[tuple[str, str], ...] = ()
    rules: tuple[str, ...] = ()
    near: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for key, shape in _SHAPES.items():
            for item in " ".join(getattr(self, key)).split():
                if not re.fullmatch(shape, item):
                    raise ValueError(f"{item!r} cannot be one of the `{key}`")
        for pattern, replacement in self.respellings:
            try:
                re.sub(pattern, replacement, "")
            except re.error as error:
                raise ValueError(f"{pattern!r} cannot be one of the `respellings`: {error}") from error
