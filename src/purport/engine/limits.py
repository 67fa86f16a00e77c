"""The most that a request may hold. Each is far above real use."""

from collections.abc import Sequence

from ..errors import RequestError
from ..numeric.arrays import Bytes
from ..text.strings import pack

MAX_CHARACTERS = 2_000  # about two minutes of speech
MAX_COMMANDS = 12
MAX_HYPOTHESES = 1_000
MAX_REQUEST_ENTRIES = 20_000


def pack_checked(texts: Sequence[str], field: str = "text") -> Bytes:
    try:
        if max(map(len, texts)) > MAX_CHARACTERS:
            raise RequestError(
                f"A {field} may have at most {MAX_CHARACTERS:,} characters. Split it into requests.", field
            )
        return pack(texts)
    except (TypeError, UnicodeEncodeError) as error:
        raise RequestError(f"A {field} must be a string of valid Unicode ({error}).", field) from error
