"""Turns an example into what only resembles it, with the language's phrases: a question, or its opposite."""

from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from ..deciding.word_evidence import SYNONYM
from ..languages import LanguageFile
from ..languages.phrases import END, START, VALUE, any_form, written_out
from ..numeric.arrays import Floats
from ..text.language import load_language
from ..text.lexicon import gloss, lexicon_of
from ..text.marks import CUES
from ..text.tokens import tokens_of
from ..values import sample_phrase
from .fillers import Fillers
from .pieces import Piece, words

KINDS = (
    *(cue for cue in CUES if cue != "everything"),
    *("opposite", "actless", "object", "sibling", "pronoun", "modifier", "number", "subject"),
)
_OPENING, _CLOSING = ("prohibition", "question", "inquiry"), ("retraction",)
_LONGEST_ACT = 4  # words
_SIBLINGS, _RELATED = 12, 0.45  # nearest words, and their least cosine


class NearMisses:
    """Each method returns new pieces, or none if the language or the example has nothing for them."""

    def __init__(self, language: LanguageFile, fillers: Fillers) -> None:
        self._language, self._fillers, self._random = language, fillers, fillers.random
        self._determiners = set(written_out(language.words.determiners))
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
        if kind in ("selector", "pronoun", "modifier"):
            return self._with_other_target(kind, pieces)
        if kind in ("actless", "object", "sibling"):
            return self._with_less(kind, pieces)
        if kind in ("number", "subject"):
            return self._with_more(kind, pieces)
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

    def _with_other_target(self, kind: str, pieces: list[Piece]) -> list[Piece]:
        """Turn "the lamp" into "the other lamp", "the garden lamp", or an "it" that stands for nothing."""
        random, language = self._random, self._language
        places = [
            at for at, piece in enumerate(pieces) if piece.slot and self._fillers.slots[piece.slot].closed
        ]
        if not places or (kind == "pronoun" and sum(bool(piece.slot) for piece in pieces) > 1):
            return []
        at = random.choice(places)
        if kind == "pronoun":
            said = words(any_form(language.words.pronouns[:2], random))
            start = at - (at > 0 and pieces[at - 1].text in self._determiners)
            return said and [*pieces[:start], *said, *pieces[at + 1 :]]
        said = _bare(
            any_form(language.cues.selector, random) if kind == "selector" else self._fillers.unknown_word()
        )
        return said and [*pieces[:at], *said, *pieces[at:]]

    def _with_less(self, kind: str, pieces: list[Piece]) -> list[Piece]:
        """Leave out the word that says what to do, or put another in place of the thing to do it to."""
        said = ["" if piece.slot else piece.text.lower() for piece in pieces]
        if kind == "actless":
            places = [at for at, word in enumerate(said) if (word,) in self._acts]
        else:
            places = [
                at + 1 for at, pair in enumerate(pairwise(said)) if pair[0] in self._determiners and pair[1]
            ]
        if not places or len(pieces) < 2:
            return []
        at = places[-1]
        other = words(self._sibling(said[at]) if kind == "sibling" else self._fillers.unknown_word())
        return other and [*pieces[:at], *other * (kind != "actless"), *pieces[at + 1 :]]

    def _sibling(self, word: str) -> str:
        """Return a word for another thing of the same kind, if the language's vectors know of one."""
        common, vectors = self._common_vectors
        cosines = vectors @ _vectors_of([word], self._language)[0]
        near: list[int] = [at for at in np.argsort(-cosines)[:_SIBLINGS] if _RELATED < cosines[at] < SYNONYM]
        return self._random.choice([common[at] for at in near if common[at][:3] != word[:3]] or [""])

    @cached_property
    def _common_vectors(self) -> tuple[list[str], Floats]:
        common = self._fillers.words[200:8000]
        return common, _vectors_of(common, self._language)

    def _with_more(self, kind: str, pieces: list[Piece]) -> list[Piece]:
        """Add an amount that no slot takes, or a subject before a command with an unconfirmed name."""
        fillers, language = self._fillers, self._language
        specs = [fillers.slots[piece.slot] for piece in pieces if piece.slot]
        if kind == "number":
            lead = _bare(
                any_form([*chain(*language.roles.values()), *language.words.joining[:1]], self._random)
            )
            taken = any(spec.type or not spec.closed for spec in specs)
            return [] if taken else [*pieces, *lead, *words(sample_phrase("number", language, self._random))]
        if len(specs) != 1 or specs[0].closed or specs[0].type or not fillers.words:
            return []
        subject = [
            *words(any_form(["", *language.words.determiners[:4]], self._random)),
            Piece(self._random.choice(fillers.words[200:3000])),
        ]
        return [*subject, *(p._replace(text=fillers.unknown_word()) if p.slot else p for p in pieces)]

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


def _vectors_of(texts: list[str], language: LanguageFile) -> Floats:
    return gloss(tokens_of(texts), lexicon_of(language), load_language(language).frequencies).sentences


def _bare(form: str) -> list[Piece]:
    return [piece for piece in words(form.replace(VALUE, " ")) if piece.text not in (START, END)]
