"""The phrases of a language's file, with their choices written out."""

import re
from collections.abc import Iterable
from itertools import product
from random import Random

START, END, VALUE = "^", "$", "_"
_CHOICE = re.compile(r"\(([^()]*)\)")


def choices_of(phrase: str) -> list[list[str]]:
    """Return the phrase's pieces in order, each as the texts that it may be."""
    return [piece.split("|") if at % 2 else [piece] for at, piece in enumerate(_CHOICE.split(phrase))]


def written_out(phrases: Iterable[str]) -> list[str]:
    forms = (" ".join("".join(parts).split()) for phrase in phrases for parts in product(*choices_of(phrase)))
    return [*dict.fromkeys(filter(None, forms))]


def any_form(phrases: list[str], random: Random) -> str:
    """Return one form of one of the phrases, or nothing if there are none."""
    return " ".join("".join(map(random.choice, choices_of(random.choice(phrases or [""])))).split())


def unanchored(form: str) -> str:
    return form.strip(f"{START}{END} ")
