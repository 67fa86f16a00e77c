"""How letters sound, roughly, by a language's `[sounds]` table, and which sounds a recognizer confuses."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...languages import SOUNDS, Sounds, language_file
from ...numeric.arrays import Bytes, Ints, Longs, frozen
from ...numeric.kernels import kernel, leaf
from ...text.characters import DIGIT
from ...text.hashing import find
from ...text.language import Language
from ...text.spoken import speak
from ...text.strings import pack
from ...text.tokens import KIND, PUNCTUATION_BEFORE, SPACED, WORD, tokenize
from .letters import in_latin, own_characters, with_own_letters

VOWELS = 11  # the first of the SOUNDS
SOUND_MASK, IN_NUMBER, OPENS_WORD = 31, 32, 64  # the bits of a pronounced sound
UNIT = 100 << 6  # a cost of 1; alignments keep their first word in the low bits
GAP, LINE = ord(" "), ord("\n")

# What it costs to hear one of a group as another. An unrelated sound costs 1, and later groups win.
_CONFUSIONS = {
    0.75: "pbtdkg pbfvTw tdTszSCj fvTszh mnlr lrwy ndt kgh kgCj bm",
    0.6: "lOU wUOW yEi ru",
    0.5: "aeiouAEIOUW ptk bdg fT vT bv Td Tt sS lr vw",
    0.35: "aeiou AeE aA oO IA IE Ia UO WO Wo Wa uA uE uO uU uI pb td kg fv mn SC Cj Sj",
    0.2: "iE iI ui ue ua uo sz",
}
# What it costs to miss a sound or to add one.
_GAPS = {0.9: SOUNDS, 0.7: "tdnlrTv", 0.6: "AIOUWEsz", 0.45: "aeiouwyh"}
# The index lets these stand for each other. It ignores the consonants that are left out.
_FAMILIES = "pb td kg fvT sz SCj m n l r w"
_VOWEL_FAMILIES = "a eA iEI oOW uU"
_DIGIT_LETTERS = tuple(b"BDFGKLMPRS")


class Phonetics(NamedTuple):
    rules: Ints  # by place in the word, three letters, and whether the word ends there
    costs: Ints  # (sound, sound), with their IN_NUMBER bit, in UNITs; the last column is for a gap
    families: Bytes


@cache
def phonetics(own: Sounds | None = None) -> Phonetics:
    """Without a table, the rules are the English ones."""
    own = own or language_file("en").sounds
    rules = np.ones((3, 27, 27, 27, 2), np.int32)  # a letter without a rule is silent
    plain = [f"{letter}={letter}" for letter in SOUNDS if letter.islower()]
    for rule in [*plain, *" ".join(own.rules).split()]:
        _enter(rules, rule)

    costs = np.ones((len(SOUNDS), len(SOUNDS)), np.float32)
    costs[:VOWELS, VOWELS:] = costs[VOWELS:, :VOWELS] = 1.5
    for cost, groups in (*_CONFUSIONS.items(), (min(_CONFUSIONS), " ".join(own.near))):
        for group in map(_numbered, groups.split()):
            costs[np.ix_(group, group)] = cost
    # A sound of a number can only be heard as itself.
    full = np.full((2 * IN_NUMBER, 2 * IN_NUMBER + 1), 100, np.float32)
    full[:IN_NUMBER, :IN_NUMBER] = costs
    for cost, sounds in _GAPS.items():
        full[_numbered(sounds), -1] = cost
    full[:, :-1][np.tile(np.eye(IN_NUMBER, dtype=bool), (2, 2))] = 0

    families = np.zeros(len(SOUNDS), np.uint8)
    for groups in (_FAMILIES, _VOWEL_FAMILIES):
        for family, sounds in enumerate(groups.split(), 1):
            families[_numbered(sounds)] = family
    return frozen(
        Phonetics(rules.reshape(-1), np.rint(full * 100).astype(np.int32) * (UNIT // 100), families)
    )


def _numbered(sounds: str) -> list[int]:
    return [SOUNDS.index(sound) for sound in sounds]


def _enter(rules: Ints, rule: str) -> None:
    pattern, sounds = rule.split("=")
    places = {"^": slice(0, 1), "<": slice(0, 2), ">": slice(2, 3)}.get(pattern[0], slice(0, 3))
    letters, _, ahead = pattern.lstrip("^<>").rstrip(")").partition("(")
    classes = {"_": "`", "V": "aeiouy", "C": "bcdfghjklmnpqrstvxz"}
    seen = letters + ahead
    where: list[Any] = [[ord(letter) & 31 for letter in classes.get(part, part)] for part in seen[:3]]
    # From the low bits up: letters used, how many sounds, and the sounds.
    packed = len(letters) | len(sounds) << 2 | sum(n << 4 + 5 * at for at, n in enumerate(_numbered(sounds)))
    rules[(places, *np.ix_(*where), ..., slice(len(seen) > 3, 2))] = packed


def say(texts: Iterable[str], language: Language, own: Sounds | None = None) -> tuple[Bytes, Longs]:
    """Write texts as they are said, in Latin letters, and return each word's first and end token too.

    Each text is a line, each word has a gap after it, and numbers are in capitals.
    """
    return say_packed(pack(texts), language, own)


def say_packed(data: Bytes, language: Language, own: Sounds | None) -> tuple[Bytes, Longs]:
    characters = own_characters(own)
    if not (own and own.respellings):
        said, bounds = _say_in_latin(data, language, characters)
        if len(said):
            return frozen(said), bounds
    letters, bounds = _spell(data, language, characters)
    text = in_latin(letters.tobytes().decode("utf-32-le"), own)
    return frozen(_raise_numbers(np.frombuffer(bytearray(text, "utf-32-le"), np.int32))), bounds


@kernel
def _say_in_latin(data: Bytes, language: Language, characters: Ints) -> tuple[Bytes, Longs]:
    """Say nothing if a letter has to be transliterated."""
    letters, bounds = _spell(data, language, characters)
    is_latin = True
    for letter in letters:
        is_latin &= letter < 128
    return _raise_numbers(letters[: len(letters) * is_latin]), bounds


@kernel
def _spell(data: Bytes, language: Language, characters: Ints) -> tuple[Ints, Longs]:
    tokens = tokenize(data, language.characters)
    if len(characters):
        tokens = with_own_letters(tokens, data, language.number_words, characters)
    speech = speak(tokens, language)
    return _write_words(tokens.first, tokens.rows, speech.starts, speech.letters, language.number_words)


@kernel
def _write_words(
    first: Longs, rows: Longs, starts: Longs, letters: Ints, numbers: Longs
) -> tuple[Ints, Longs]:
    """A word that is a number gets "#" before it. An apostrophe does not end a word."""
    out = np.empty(len(letters) + 2 * len(rows) + len(first), np.int32)
    bounds = np.empty((len(rows), 2), np.int64)
    size = words = 0
    for text in range(len(first) - 1):
        may_join = False
        for token in range(first[text], first[text + 1]):
            if starts[token] == starts[token + 1]:
                continue
            if may_join and rows[token, PUNCTUATION_BEFORE] == 39 and not rows[token, SPACED]:
                size, words = size - 1, words - 1
            else:
                out[size], bounds[words, 0] = 35, token
                size += rows[token, KIND] == DIGIT or find(numbers, rows[token, WORD]) >= 0
            for at in range(starts[token], starts[token + 1]):
                out[size] = letters[at]
                size += 1
            out[size], bounds[words, 1] = GAP, token + 1
            size, words, may_join = size + 1, words + 1, rows[token, KIND] != DIGIT
        out[size] = LINE
        size += 1
    return out[:size], bounds[:words]


@kernel
def _raise_numbers(marked: Ints) -> Bytes:
    said = np.empty(len(marked), np.uint8)
    size, in_number = 0, False
    for letter in marked:
        if letter == 35:
            in_number = True
            continue
        if letter <= GAP:
            said[size], in_number = letter, False
        elif 97 <= letter <= 122:
            said[size] = letter - 32 * in_number
        else:  # a digit, in a language whose numbers cannot be spelled
            said[size] = _DIGIT_LETTERS[letter % 48 % 10]
        size += 1
    return said[:size]


@leaf
def _letter(said: Bytes, at: int, end: int) -> int:
    return said[at] & 31 if at < end else 0


@leaf
def pronounce(rules: Ints, said: Bytes, at: int, end: int, sounds: Bytes) -> int:
    """Write the sounds of the words in said[at:end], at most three a letter, and return how many."""
    count, place, opens, last = 0, 0, OPENS_WORD, -1
    while at < end:
        if said[at] == GAP:
            at, place, opens, last = at + 1, 0, OPENS_WORD, -1
            continue
        second = _letter(said, at + 1, end)
        third = _letter(said, at + 2, end) if second else 0
        stops = third == 0 or _letter(said, at + 3, end) == 0
        rule = rules[(((place * 27 + (said[at] & 31)) * 27 + second) * 27 + third) * 2 + stops]
        place = max(place, 1)
        for part in range(rule >> 2 & 3):
            sound = rule >> 4 + 5 * part & SOUND_MASK
            if sound != last:
                sounds[count] = sound | opens | (IN_NUMBER if said[at] < 97 else 0)
                count, opens, last = count + 1, 0, sound
            if sound < VOWELS:
                place = 2
        at += rule & 3
    return count
