"""What encoders and recognizers share: hub names, and their two libraries with the telemetry off."""

import os
import re
from pathlib import Path
from types import ModuleType

from ..errors import require

HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")


def is_for_hub(name: str) -> bool:
    """A name that starts with an existing folder is a mistyped path, and no download."""
    return bool(HUB_NAME.fullmatch(name)) and not Path(name).parent.exists()


def require_runtime(extra: str) -> ModuleType:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # on by default, and read at import
    runtime = require("onnxruntime", extra)
    runtime.disable_telemetry_events()
    return runtime


def require_hub(extra: str) -> None:
    require("huggingface_hub", extra)
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # for its native downloader
