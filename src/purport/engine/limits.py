"""The most that a request may hold. Each is far above real use."""

MAX_CHARACTERS = 2_000  # about two minutes of speech
MAX_HYPOTHESES = 1_000
MAX_REQUEST_ENTRIES = 20_000
