"""What the rest of a request says of the half of the day, and of the direction in time."""

import re
from functools import cache
from typing import Literal, NamedTuple

from msgspec.structs import asdict

from ..languages import LanguageFile
from ..languages.phrases import written_out
from .words import key_of


class Leaning(NamedTuple):
    half: Literal["am", "pm"] | None = None
    direction: Literal["past", "future"] | None = None


def leaning_of(text: str, language: LanguageFile) -> Leaning:
    """Return where the request's words lean. Words of both sides cancel out."""
    pattern, sides = _phrases(language)
    found = {sides[phrase] for phrase in pattern.findall(key_of(text))}
    am, pm, past, future = (side in found for side in ("am", "pm", "past", "future"))
    return Leaning(
        None if am == pm else "am" if am else "pm", None if past == future else "past" if past else "future"
    )


@cache
def _phrases(language: LanguageFile) -> tuple[re.Pattern[str], dict[str, str]]:
    lists = asdict(language.values.leanings).items()
    sides = {key: side for side, phrases in lists for key in map(key_of, written_out(phrases)) if key}
    choices = "|".join(map(re.escape, sorted(sides, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!\S)(?:{choices})(?!\S)"), sides
