"""Reads the two kinds of file that an encoder is published in."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..data.files import read_text
from ..data.json_lines import decode_json
from ..errors import DataError, require
from ..numeric.arrays import Floats

T = TypeVar("T")
Find = Callable[[str], Path | None]  # gives one of the encoder's files, if it has it
WEIGHTS = "model.safetensors"


def decoded(find: Find, name: str, shape: type[T]) -> T | None:
    path = find(name)
    return decode_json(path, read_text(path), shape) if path else None


def read_arrays(path: Path) -> dict[str, Floats]:
    require("ml_dtypes", "encoder")  # which teaches NumPy bfloat16
    try:
        arrays = require("safetensors.numpy", "encoder").load_file(path)
    except require("safetensors", "encoder").SafetensorError as error:
        raise DataError(f"Cannot read {path}: {error}. Download or copy it again.") from error
    return {name: np.asarray(array, np.float32) for name, array in arrays.items()}
