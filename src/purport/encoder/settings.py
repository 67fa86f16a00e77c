"""Reads how an encoder is prompted, pooled and projected, from the files that sentence-transformers saves."""

import logging
import re
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from ..data.files import read_text
from ..errors import DataError
from ..numeric.arrays import Floats
from .reading import WEIGHTS, Find, decoded, read_arrays

log = logging.getLogger(__name__)

Pooling = Literal["cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"]

_FOLLOWED = ("Transformer", "Pooling")
_IN_CARD = re.compile(r'should start with "([^"\n]{1,40}: )"')  # the E5 models state theirs nowhere else


class Dense(Struct, frozen=True):
    """A layer that the pooled vector goes through."""

    weights: Floats  # by output and then input
    biases: Floats
    squashes: bool

    def apply(self, vector: Floats) -> Floats:
        sums: Floats = self.weights @ vector + self.biases
        return np.tanh(sums) if self.squashes else sums


class Settings(Struct, frozen=True):
    """The defaults are what a stored model without settings was trained with."""

    pooling: Pooling = "mean"
    prompt: str = ""
    pools_prompt: bool = True
    dense: tuple[Dense, ...] = ()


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


class _Dense(Struct):
    activation_function: str = "Tanh"


class _Prompts(Struct):
    prompts: dict[str, str | None] | None = None
    default_prompt_name: str | None = None


def read_settings(find: Find) -> Settings | None:
    """Return None for an encoder that states nothing."""
    modules = decoded(find, "modules.json", list[_Module]) or []
    places = {module.type.rpartition(".")[2]: module.path for module in modules}
    pooling = decoded(find, f"{places.get('Pooling') or '1_Pooling'}/config.json", _Pooling)
    prompt = _prompt(find)
    if pooling is None:
        return Settings(prompt=prompt) if prompt else None
    mode, *others = pooling.modes()
    dense, left = [], [f"{other} pooling" for other in others]
    for module in modules:
        kind = module.type.rpartition(".")[2]
        # A layer fits only the vector that it was trained on.
        if kind == "Dense" and not left and (layer := _dense(find, module.path)):
            dense.append(layer)
        elif kind not in _FOLLOWED and (kind, module) != ("Normalize", modules[-1]):
            left.append(kind)
    if left:
        log.warning("Not used: the encoder's %s. Its vectors may do worse without.", ", ".join(left))
    return Settings(mode, prompt, pooling.include_prompt, (*dense,))


def original_of(find: Find) -> str:
    """Return the name of the model that this one was converted from, if it tells."""
    return str((decoded(find, "config.json", dict[str, Any]) or {}).get("_name_or_path", ""))


def _dense(find: Find, folder: str) -> Dense | None:
    """Return None for a rare activation, or for weights that come only as a pickle."""
    activation = (decoded(find, f"{folder}/config.json", _Dense) or _Dense()).activation_function
    if not activation.endswith(("Tanh", "Identity")) or not (path := find(f"{folder}/{WEIGHTS}")):
        return None
    arrays = read_arrays(path)
    if (weights := arrays.get("linear.weight")) is None:
        raise DataError(f"{path} lacks 'linear.weight', which a Dense layer has.")
    return Dense(weights, arrays.get("linear.bias", np.zeros(len(weights), np.float32)), "Tanh" in activation)


def _prompt(find: Find) -> str:
    """Requests are compared with each other, so a prompt that only sets queries apart from text is none."""
    stated = decoded(find, "config_sentence_transformers.json", _Prompts) or _Prompts()
    prompts = {name.lower(): text or "" for name, text in (stated.prompts or {}).items()}
    if stated.default_prompt_name:
        return prompts.get(stated.default_prompt_name.lower(), "")
    if any(prompts.values()):
        always = prompts.get("passage") or prompts.get("document")
        return prompts.get("classification") or (prompts.get("query", "") if always else "")
    card = find("README.md")
    found = _IN_CARD.search(read_text(card)) if card else None
    return found[1] if found else ""
