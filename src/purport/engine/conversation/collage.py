"""Reads a text that is pieced together, from the request and from what came before it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..frames import Fault, Frame
from ..model import Model
from ..parser import Parser
from ..request import Request
from ..results import Slot
from .words import Word, words_of


class Piece(NamedTuple):
    text: str
    origin: int | None = None  # its offset in the request, unless it is borrowed


class Command(NamedTuple):
    frame: Frame  # of the text as it was pieced together
    slots: list[Slot]  # with offsets into the request, or none
    fresh: list[Slot]  # those of them that are not borrowed

    @property
    def intent(self) -> str:
        return self.frame.ranking[0].intent

    def ruled_out(self, fault: Fault) -> "Command":
        return self._replace(frame=replace(self.frame, confidence=0.0, fault=fault))


class Part(NamedTuple):
    words: list[Word]
    command: Command  # as they are read by themselves


class Reader(NamedTuple):
    """Holds what stays the same while one request is read in several ways."""

    parser: Parser
    text: str
    context: str
    request: Request

    @property
    def model(self) -> Model:
        return self.parser.model

    def words_of(self, text: str) -> list[Word]:
        return words_of(text, self.parser.decoder.boxed)

    def piece(self, start: int, end: int) -> Piece:
        return Piece(self.text[start:end], start)

    def part(self, words: list[Word]) -> Part:
        return Part(words, self.read([self.piece(words[0].start, words[-1].end)]))

    def passes(self, command: Command) -> bool:
        return command.frame.confidence > self.request.threshold

    def read(self, pieces: Sequence[Piece], carried: Mapping[str, Slot] | None = None) -> Command:
        """A slot in borrowed words gives way to the one of its name in `carried`, or to none."""
        pieces = [piece for piece in pieces if piece.text.strip()]
        text = " ".join(piece.text for piece in pieces)
        frame = self.parser.read([text], [self.context] if self.context else None, self.request)[0]
        return placed(frame, pieces, carried)


def placed(frame: Frame, pieces: Sequence[Piece], carried: Mapping[str, Slot] | None = None) -> Command:
    """Return the reading of some pieces, with its slots' offsets into the request."""
    slots, fresh = [], []
    for slot in frame.slots:
        piece, start = _holder(pieces, slot)
        if piece is None:
            frame.confidence = 0  # no one said this value
        elif piece.origin is not None:
            shift = piece.origin - start
            fresh.append(replace(slot, start=slot.start + shift, end=slot.end + shift))
            slots.append(fresh[-1])
        elif carried and slot.slot in carried:
            slots.append(carried[slot.slot])
    return Command(frame, slots, fresh)


def _holder(pieces: Sequence[Piece], slot: Slot) -> tuple[Piece | None, int]:
    """Return the piece that holds all of a slot, and its offset in the text."""
    start = 0
    for piece in pieces:
        if start <= slot.start and slot.end <= start + len(piece.text):
            return piece, start
        start += len(piece.text) + 1
    return None, 0


def as_command(frame: Frame) -> Command:
    return Command(frame, frame.slots, frame.slots)


def likeliest(commands: Sequence[Command]) -> Command | None:
    return max(commands, key=lambda command: command.frame.confidence, default=None)
