"""What the command line decides, for every worker."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from socket import socket


@dataclass(frozen=True)
class Settings:
    model: Path
    token: str = field(repr=False)
    loopback: bool = True
    commons: Path | None = None  # a private folder, where there are several workers
    wyoming: socket | None = None
    wyoming_replies: dict[str, str] = field(default_factory=dict)  # by intent; "" is for all others
    wyoming_areas: dict[str, str] = field(default_factory=dict)  # by satellite
    recognizer: str | None = None  # a folder, or a name on the hub
    wyoming_speech: socket | None = None
    threshold: float | None = None  # in place of each model's own
    log_utterances: bool = False
    review: bool = False
    review_size: int = 5000
    review_days: float = 14
    log_level: int = logging.INFO
