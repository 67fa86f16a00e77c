"""An example as a list of words and values, which made-up rows rearrange."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from ..data.records import Example, Span

_UNSPACED = "\u0e00-\u109f\u3005-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_JOINED = re.compile(rf"[{_UNSPACED}]")


class Piece(NamedTuple):
    text: str
    slot: str | None = None
    joined: bool = False  # to the piece before, with no space


def words(text: str) -> list[Piece]:
    return [Piece(word) for word in _WORD.findall(text)]


def pieces_of(example: Example) -> list[Piece]:
    text, pieces, done = example.text, [], 0
    for span in (*sorted(example.slots, key=lambda span: span.start), None):
        found: list[tuple[int, int, str | None]] = [
            (*word.span(), None) for word in _WORD.finditer(text, done, span.start if span else len(text))
        ]
        if span:
            found, done = [*found, (span.start, span.end, span.slot)], span.end
        pieces += [Piece(text[a:b], slot, a > 0 and not text[a - 1].isspace()) for a, b, slot in found]
    return pieces


def assembled(example: Example, pieces: list[Piece]) -> Example:
    """Return the example with these pieces for its text and slots."""
    text, spans = "", []
    for piece in pieces:
        if text and not piece.joined and not _JOINED.search(text[-1] + piece.text[:1]):
            text += " "
        if piece.slot:
            spans.append(Span(piece.slot, len(text), len(text) + len(piece.text)))
        text += piece.text
    return replace(example, text=text, slots=tuple(spans), nbest=())
