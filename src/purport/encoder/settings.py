"""Reads how an encoder is pooled and prompted, from the files that sentence-transformers saves."""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, TypeVar

from msgspec import Struct

from ..data.files import read_text
from ..data.json_lines import decode_json

log = logging.getLogger(__name__)

T = TypeVar("T")
Find = Callable[[str], Path | None]  # gives one of the encoder's files, if it has it
Pooling = Literal["cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"]

_FOLLOWED = ("Transformer", "Pooling", "Normalize")
_IN_CARD = re.compile(r'should start with "([^"\n]{1,40}: )"')  # the E5 models state theirs nowhere else


class Settings(Struct, frozen=True):
    """The defaults are what a stored model without settings was trained with."""

    pooling: Pooling = "mean"
    prompt: str = ""
    pools_prompt: bool = True


class _Module(Struct):
    path: str
    type: str


class _Pooling(Struct):
    pooling_mode: Pooling | list[Pooling] = []
    include_prompt: bool = True
    # The older form of `pooling_mode`.
    pooling_mode_cls_token: bool = False
    pooling_mode_max_tokens: bool = False
    pooling_mode_weightedmean_tokens: bool = False
    pooling_mode_lasttoken: bool = False
    pooling_mode_mean_tokens: bool = False

    def modes(self) -> list[Pooling]:
        older: dict[Pooling, bool] = {
            "cls": self.pooling_mode_cls_token,
            "max": self.pooling_mode_max_tokens,
            "mean": self.pooling_mode_mean_tokens,
            "weightedmean": self.pooling_mode_weightedmean_tokens,
            "lasttoken": self.pooling_mode_lasttoken,
        }
        stated = self.pooling_mode if isinstance(self.pooling_mode, list) else [self.pooling_mode]
        return stated or [mode for mode, is_on in older.items() if is_on] or ["mean"]


class _Prompts(Struct):
    prompts: dict[str, str | None] | None = None
    default_prompt_name: str | None = None


def read_settings(find: Find) -> Settings | None:
    """Return None for an encoder that states nothing."""
    modules = _decoded(find, "modules.json", list[_Module]) or []
    places = {module.type.rpartition(".")[2]: module.path for module in modules}
    pooling = _decoded(find, f"{places.get('Pooling') or '1_Pooling'}/config.json", _Pooling)
    prompt = _prompt(find)
    if pooling is None:
        return Settings(prompt=prompt) if prompt else None
    mode, *others = pooling.modes()
    if left := [
        *(f"{other} pooling" for other in others),
        *(name for name in places if name not in _FOLLOWED),
    ]:
        log.warning("Not used: the encoder's %s. Its vectors may do worse without.", ", ".join(left))
    return Settings(mode, prompt, pooling.include_prompt)


def original_of(find: Find) -> str:
    """Return the name of the model that this one was converted from, if it tells."""
    return str((_decoded(find, "config.json", dict[str, Any]) or {}).get("_name_or_path", ""))


def _prompt(find: Find) -> str:
    """Requests are compared with each other, so a prompt that only sets queries apart from text is none."""
    stated = _decoded(find, "config_sentence_transformers.json", _Prompts) or _Prompts()
    prompts = {name.lower(): text or "" for name, text in (stated.prompts or {}).items()}
    if stated.default_prompt_name:
        return prompts.get(stated.default_prompt_name.lower(), "")
    if any(prompts.values()):
        always = prompts.get("passage") or prompts.get("document")
        return prompts.get("classification") or (prompts.get("query", "") if always else "")
    card = find("README.md")
    found = _IN_CARD.search(read_text(card)) if card else None
    return found[1] if found else ""


def _decoded(find: Find, name: str, shape: type[T]) -> T | None:
    path = find(name)
    return decode_json(path, read_text(path), shape) if path else None
