"""Opens the server's speech recognizer."""

import numpy as np

from ..ctc.recognizer import Recognizer
from ..engine.engine import Engine


def ready_recognizer(name: str | None, engine: Engine) -> Recognizer | None:
    """Load it and try it, so that no request waits for a kernel."""
    if name is None:
        return None
    recognizer = Recognizer(name)
    frames = np.random.default_rng(0).normal(0, 5, (40, len(recognizer.labels)))
    engine.parse_ctc(frames, recognizer.labels)
    return recognizer
