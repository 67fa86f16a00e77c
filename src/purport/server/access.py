"""Who may call the API.

The token opens everything. Without it, only this machine's own programs and the playground get in, and
only to read: a page from another site shows in `Origin`, or in `Host` if it points its name at loopback.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hmac import compare_digest

import msgspec
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.types import Scope

from .settings import Settings

_LOOPBACK_HOST = re.compile(rb"(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])(?::\d+)?", re.IGNORECASE)
_CHALLENGE = {"WWW-Authenticate": "Bearer"}


class _Credentials(msgspec.Struct):
    token: str | int | None = None  # Rasa reads it from YAML, where digits are a number


def rasa_tokens(scope: Scope, body: bytearray) -> Iterator[str]:
    """Yield a Rasa client's token: most put it in the address, and its HTTP interpreter in the body."""
    if query := scope["query_string"]:
        yield QueryParams(query).get("token", "")
    with suppress(msgspec.MsgspecError, UnicodeError, RecursionError):
        if (token := msgspec.json.decode(body, type=_Credentials).token) is not None:
            yield str(token)


def check_access(scope: Scope, settings: Settings, *, edits: bool, tokens: Iterable[str] = ()) -> None:
    """Raise unless the request may go on. `tokens` are any that it offers outside its headers."""
    headers: dict[bytes, bytes] = dict(scope["headers"])
    scheme, _, bearer = headers.get(b"authorization", b"").partition(b" ")
    token = b""
    for token in filter(None, [bearer] if scheme.lower() == b"bearer" else map(str.encode, tokens)):
        if compare_digest(token.strip(), settings.token.encode()):
            return
    host = headers.get(b"host", b"")
    own_origin = b"http://" + host
    from_elsewhere = headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site")
    if from_elsewhere or headers.get(b"origin", own_origin) != own_origin:
        raise HTTPException(403, "This request came from another site's page, without the token.")
    if edits or not settings.loopback or not _LOOPBACK_HOST.fullmatch(host):
        problem = "The token is wrong." if token else "This needs the server's token."
        raise HTTPException(401, f"{problem} Send the header 'Authorization: Bearer TOKEN'.", _CHALLENGE)
