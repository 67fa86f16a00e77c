"""Reads a language's file, with the user's additions."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import convert, field

from .names_schema import Forms, Names
from .schema import Cues, Messages, Table, Words
from .sounds_schema import Sounds
from .values_schema import Values

FOLDER = Path(__file__).parent


class LanguageFile(Table, frozen=True, eq=False, kw_only=True):
    """There is one for each code and additions, so it can key a cache."""

    code: str  # with its region, if it has one
    words: Words = Words()
    cues: Cues = Cues()
    roles: dict[str, list[str]] = field(default_factory=dict)
    opposites: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    messages: Messages
    names: Names = Names()
    forms: Forms = Forms()
    sounds: Sounds = Sounds()
    values: Values = Values()


def base_code(code: str) -> str:
    """Return "pt" for "pt-BR"."""
    return code.replace("_", "-").split("-")[0].lower()


@cache
def language_file(code: str, additions: str = "") -> LanguageFile:
    """`additions` is the text of the user's own file. A message that neither file has is in English."""
    own = _merged(_shipped(base_code(code)), tomllib.loads(additions))
    if base_code(code) != "en":
        english = _shipped("en")
        # Titles carry English tags, such as "feat." and "Remastered", in every language.
        tags = {key: english["names"][key] for key in ("credits", "editions")}
        own = _merged({"messages": english["messages"], "names": tags}, own)
        if "rules" not in own.get("sounds", {}):
            own = _merged({"sounds": english["sounds"]}, own)
    return convert(own | {"code": code}, LanguageFile, str_keys=True)


def _shipped(code: str) -> dict[str, Any]:
    path = FOLDER / f"{code}.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}


def _merged(earlier: Any, later: Any) -> Any:
    """Tables are merged and lists are joined. Of two texts, the later holds."""
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _merged(earlier.get(key), value) for key, value in later.items()}
    return earlier + later if isinstance(earlier, list) and isinstance(later, list) else later
