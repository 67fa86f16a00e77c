"""Turns an example into what only resembles it, with the language's phrases: a question, or its opposite."""

from random import Random

from ..languages import LanguageFile
from ..languages.phrases import END, START, VALUE, choices_of, written_out
from ..text.marks import CUES
from .fillers import Fillers
from .pieces import Piece, words

KINDS = (*(cue for cue in CUES if cue not in ("selector", "everything")), "opposite")
_OPENING, _CLOSING = ("prohibition", "question", "inquiry"), ("retraction",)
_LONGEST_ACT = 4  # words


def any_form(phrases: list[str], random: Random) -> str:
    """Return one form of one of the phrases, or nothing if there are none."""
    return " ".join("".join(map(random.choice, choices_of(random.choice(phrases or [""])))).split())


class NearMisses:
    """Each method returns new pieces, or none where the language or the example has nothing to make them of."""

    def __init__(self, language: LanguageFile, fillers: Fillers) -> None:
        self._language, self._fillers, self._random = language, fillers, fillers.random
        self._acts: dict[tuple[str, ...], list[tuple[str, str]]] = {}  # words -> their tables and sides
        for table, sides in language.opposites.items():
            for side, phrases in sides.items():
                for form in written_out(phrases):
                    self._acts.setdefault(tuple(piece.text for piece in _bare(form)), []).append(
                        (table, side)
                    )

    def of_kind(self, kind: str, pieces: list[Piece]) -> list[Piece]:
        if kind == "opposite":
            return self.with_act(pieces, opposite=True)
        random, form = self._random, any_form(getattr(self._language.cues, kind), self._random)
        specs = self._fillers.slots
        slots = [
            at
            for at, piece in enumerate(pieces)
            if piece.slot and (kind != "change" or specs[piece.slot].type)
        ]
        head, has_value, tail = form.partition(VALUE)
        if not form or VALUE in tail or (not slots and (has_value or kind in ("exclusion", "change"))):
            return []
        if has_value or kind == "exclusion":
            at = random.choice(slots)
            if kind == "contrast" or (kind == "exclusion" and random.random() < 0.5):
                other = Piece(self._fillers.known(str(pieces[at].slot)), pieces[at].slot)
                at += not tail.strip(f" {END}")
                return [*pieces[:at], *_bare(head), other, *_bare(tail), *pieces[at:]]
            return [*pieces[:at], *_bare(head), pieces[at], *_bare(tail), *pieces[at + 1 :]]
        if form.endswith(END) or (kind in _CLOSING and not form.startswith(START)):
            at = len(pieces)
        elif form.startswith(START) or kind in _OPENING:
            at = 0
        else:
            at = random.choice((0, len(pieces), len(pieces), random.randint(0, len(pieces))))
        return [*pieces[:at], *_bare(form), *pieces[at:]]

    def with_act(self, pieces: list[Piece], *, opposite: bool) -> list[Piece]:
        """Say the example's action in other words, or say one of its opposites."""
        said = ["" if piece.slot else piece.text.lower() for piece in pieces]
        runs = ((at, at + size) for size in range(_LONGEST_ACT, 0, -1) for at in range(len(said) - size + 1))
        for start, end in runs:
            if found := self._acts.get(tuple(said[start:end])):
                table, own = self._random.choice(found)
                sides = self._language.opposites[table]
                chosen = [side for side in sides if (table, side) not in found] if opposite else [own]
                head, _, tail = any_form(sides[self._random.choice(chosen or [own])], self._random).partition(
                    VALUE
                )
                slot = next((at + 1 for at in range(end, len(pieces)) if pieces[at].slot), end)
                made = [*pieces[:start], *_bare(head), *pieces[end:slot], *_bare(tail), *pieces[slot:]]
                return made if chosen else []
        return []


def _bare(form: str) -> list[Piece]:
    return [piece for piece in words(form.replace(VALUE, " ")) if piece.text not in (START, END)]
