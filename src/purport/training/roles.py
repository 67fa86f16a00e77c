"""Moves values about together with the words that give them their roles: "to Bath from York"."""

from ..languages import LanguageFile
from ..languages.phrases import VALUE, written_out
from .fillers import Fillers
from .pieces import Piece, words

Marker = tuple[tuple[str, ...], tuple[str, ...]]  # the words before a value, and those after


class Roles:
    def __init__(self, language: LanguageFile, fillers: Fillers) -> None:
        self._counts = {slot for slot, spec in fillers.slots.items() if spec.type == "number"}
        self._random, self._determiners = fillers.random, set(written_out(language.words.determiners))
        self._alike: dict[Marker, list[Marker]] = {}
        for phrases in language.roles.values():
            markers = [_marker(form) for form in written_out(phrases)]
            for marker in markers:
                self._alike.setdefault(marker, markers)
        self._longest_first = sorted(self._alike, key=lambda marker: -len(marker[0] + marker[1]))

    def rearranged(self, pieces: list[Piece]) -> list[Piece]:
        """Return the pieces with their marked values in any order, some with their role's other markers."""
        found: list[tuple[int, int, list[Piece]]] = []
        for at in (at for at, piece in enumerate(pieces) if piece.slot):
            if phrase := self._phrase(pieces, at, found[-1][1] if found else 0):
                found.append(phrase)
        made: list[Piece] = []
        done = 0
        for (start, end, _), (_, _, moved) in zip(found, self._random.sample(found, len(found)), strict=True):
            made, done = [*made, *pieces[done:start], *moved], end
        return made + pieces[done:]

    def _phrase(self, pieces: list[Piece], at: int, floor: int) -> tuple[int, int, list[Piece]] | None:
        """Return the start and end of the value at `at` with its marker, and a way to say them."""
        said = ["" if piece.slot else piece.text.lower() for piece in pieces]
        following = said[at + 1] if at + 1 < len(said) else ""
        if pieces[at].slot in self._counts and following and ((following,), ()) not in self._alike:
            return None  # a number would be parted from what it counts
        for value in (at, at - 1) if at > floor and said[at - 1] in self._determiners else (at,):
            for before, after in self._longest_first:
                start, end = value - len(before), at + 1 + len(after)
                if start >= floor and (tuple(said[start:value]), tuple(said[at + 1 : end])) == (
                    before,
                    after,
                ):
                    if self._random.random() < 0.4:
                        before, after = self._random.choice(self._alike[before, after])
                    return start, end, [*map(Piece, before), *pieces[value : at + 1], *map(Piece, after)]
        if not self._alike and at > floor and said[at - 1]:  # with no markers to go by, any word may be one
            return at - 1, at + 1, pieces[at - 1 : at + 1]
        return None


def _marker(form: str) -> Marker:
    before, _, after = form.partition(VALUE)
    return tuple(piece.text for piece in words(before)), tuple(piece.text for piece in words(after))
