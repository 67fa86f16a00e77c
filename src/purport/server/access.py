"""Who may call the API.

The token opens everything. Without it, only this machine's own programs and the playground get in, and
only to read: a page from another site shows in `Origin`, or in `Host` if it points its name at loopback.
"""

import re
from hmac import compare_digest

from starlette.exceptions import HTTPException
from starlette.requests import Request

from .settings import Settings

_LOOPBACK_HOST = re.compile(rb"(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])(?::\d+)?", re.IGNORECASE)
_CHALLENGE = {"WWW-Authenticate": "Bearer"}


def check_access(request: Request, settings: Settings, *, edits: bool, token_in_query: bool) -> None:
    headers: dict[bytes, bytes] = dict(request.scope["headers"])
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    if scheme.lower() != b"bearer":
        token = request.query_params.get("token", "").encode() if token_in_query else b""
    if token and compare_digest(token.strip(), settings.token.encode()):
        return
    host = headers.get(b"host", b"")
    own_origin = b"http://" + host
    from_elsewhere = headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site")
    if from_elsewhere or headers.get(b"origin", own_origin) != own_origin:
        raise HTTPException(403, "This request came from another site's page, without the token.")
    if edits or not settings.loopback or not _LOOPBACK_HOST.fullmatch(host):
        problem = "The token is wrong." if token else "This needs the server's token."
        raise HTTPException(401, f"{problem} Send the header 'Authorization: Bearer TOKEN'.", _CHALLENGE)
