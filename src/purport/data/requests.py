"""A request as one line of JSON."""

from typing import Any, NamedTuple

from msgspec import MsgspecError, Struct, json

from ..errors import RequestError

Conversation = str | int | float


class _Line(Struct):
    text: str | None = None
    nbest: list[Any] | None = None
    context: str | dict[str, str | None] | None = None
    conversation: Conversation | None = None


class Heard(NamedTuple):
    text: str
    nbest: list[Any] | None
    context: str
    conversation: Conversation | None  # lines that share one follow each other


_DECODER = json.Decoder(_Line)


def read_request(line: str) -> Heard:
    try:
        row = _DECODER.decode(line) if line.strip() else _Line("")
    except (MsgspecError, RecursionError, UnicodeError) as error:
        raise RequestError(f'{error}. Write an object with "text" or "nbest".') from error
    if row.text is None and row.nbest is None:
        raise RequestError('The object has neither "text" nor "nbest". Give one.')
    nbest = row.nbest if row.nbest or row.text is None else None
    return Heard(row.text or "", nbest, flatten_context(row.context), row.conversation)


def flatten_context(context: str | dict[str, str | None] | None) -> str:
    return " ".join(filter(None, context.values())) if isinstance(context, dict) else context or ""
