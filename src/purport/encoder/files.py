"""Finds an encoder's files, in a folder or on the Hugging Face hub."""

import logging
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..data.pretrained import HUB_NAME, is_for_hub, require_hub
from ..errors import DataError
from ..numeric.arrays import Bytes
from .bert import Bert, read_bert, read_config
from .conversion import convert
from .reading import WEIGHTS, Find
from .settings import Settings, original_of, read_settings

log = logging.getLogger(__name__)

_INT8, _FULL = ("onnx/model_quantized.onnx", "model_quantized.onnx"), ("onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"


class _UnreachableError(DataError):
    pass


class EncoderFiles(NamedTuple):
    """A model keeps these, so that it works offline and always with the vectors it learned from."""

    network: Bytes
    tokenizer: Bytes
    settings: Settings = Settings()


def find_encoder(name_or_folder: str) -> EncoderFiles:
    folder = Path(name_or_folder).expanduser()
    if not folder.is_dir() and not is_for_hub(name_or_folder):
        raise DataError(f"{folder} is neither a folder nor a hub name such as Xenova/all-MiniLM-L6-v2.")
    find = partial(_in_folder, folder) if folder.is_dir() else partial(_on_hub, name_or_folder)
    if not (tokenizer := find(_TOKENIZER)) or (network := _network(find)) is None:
        raise DataError(
            f"{name_or_folder} needs {_TOKENIZER} and one of {', '.join(_INT8 + _FULL)}. "
            f"For a BERT or RoBERTa, config.json and {WEIGHTS} will also do."
        )
    settings = read_settings(find) if folder.is_dir() else _settings_on_hub(name_or_folder)
    if settings is None:
        log.info("%s does not say how it is pooled, so it gives the mean.", name_or_folder)
    else:
        log.info("%s: %s pooling, with the prompt %r.", name_or_folder, settings.pooling, settings.prompt)
    return EncoderFiles(network, _bytes_of(tokenizer), settings or Settings())


def find_bert(name_or_folder: str) -> Bert | None:
    """Return the weights to tune. A conversion on the hub leaves them with its original."""
    folder = Path(name_or_folder).expanduser()
    if folder.is_dir():
        return read_bert(partial(_in_folder, folder))
    find = partial(_on_hub, name_or_folder)
    with suppress(_UnreachableError):  # offline, with the rest in the hub's cache
        if bert := read_bert(find):
            return bert
        if (original := _original(name_or_folder)) and read_config(original) == read_config(find):
            return read_bert(original)
    return None


def _network(find: Find) -> Bytes | None:
    """An int8 network comes first: it is three times as fast, and about as good."""
    if path := next(filter(None, map(find, _INT8)), None):
        return _bytes_of(path)
    if bert := read_bert(find):
        return convert(bert)
    return next((_bytes_of(path) for path in map(find, _FULL) if path), None)


def _original(name: str) -> Find | None:
    original = original_of(partial(_on_hub, name))
    return partial(_on_hub, original) if original != name and HUB_NAME.fullmatch(original) else None


def _bytes_of(path: Path) -> Bytes:
    return np.frombuffer(path.read_bytes(), np.uint8)


def _settings_on_hub(name: str) -> Settings | None:
    """A conversion to ONNX often leaves the settings behind, with the model that it was made from."""
    try:
        if (settings := read_settings(partial(_on_hub, name))) is None and (original := _original(name)):
            return read_settings(original)
        return settings
    except _UnreachableError:  # offline, with the rest in the hub's cache
        log.warning("Cannot get the settings of %s from the hub. It gets mean pooling and no prompt.", name)
        return None


def _in_folder(folder: Path, file: str) -> Path | None:
    return folder / file if (folder / file).is_file() else None


def _on_hub(name: str, file: str) -> Path | None:
    """The hub is asked only about what its cache does not know, so the same name gives the same vectors."""
    require_hub("encoder")
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        if (cached := try_to_load_from_cache(name, file)) is not None:
            return Path(cached) if isinstance(cached, str) else None  # or it is known to be missing
        log.info("Getting %s of %s from the Hugging Face hub.", file, name)
        return Path(hf_hub_download(name, file))
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:  # the disk's, the hub's and its two downloaders' errors share no base
        cause = error.__cause__
        if isinstance(cause, errors.HfHubHTTPError) and cause.response.status_code == 404:
            return None  # a mirror's way to say so
        raise _UnreachableError(
            f"Cannot get the encoder {name}: {error}. Try again, or give a folder."
        ) from error
