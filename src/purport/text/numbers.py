"""The ways a language says a number."""

from functools import cache, lru_cache
from typing import Any

from ..languages import LanguageFile, base_code


@lru_cache(20_000)
def cardinal(number: int, language: str) -> str | None:
    return _spell(number, language, "spellout-numbering")


def usual_reading(number: int, language: str) -> str | None:
    """Return the likeliest reading inside a name, where 1984 is a year."""
    is_year = 1100 <= number < 2100
    return (is_year and _spell(number, language, "spellout-numbering-year")) or cardinal(number, language)


@lru_cache(20_000)
def readings(digits: str, language: LanguageFile) -> tuple[str, ...]:
    """Return every common reading: "182" is one hundred (and) eighty-two, one eighty-two or one eight two."""
    code, names = base_code(language.code), language.names
    if len(digits) > 9 or (whole := cardinal(int(digits), code)) is None:
        return ()
    found = [whole, " ".join(cardinal(int(digit), code) or digit for digit in digits)]
    if len(digits) in (3, 4):
        head, tail = (cardinal(int(part), code) for part in (digits[:-2], digits[-2:]))
        if digits[-2] != "0":
            found.append(f"{head} {tail}")
        elif digits[-1] == "0" and names.hundred:
            found.append(f"{head} {names.hundred}")
        elif digits[-1] != "0" and names.zero:
            found.append(f"{head} {names.zero} {tail}")
        if names.after_hundreds and digits[-2:] != "00":
            found.append(f"{cardinal(int(digits) // 100 * 100, code)} {names.after_hundreds} {tail}")
    zero = cardinal(0, code)
    for usual, other in ((f"{zero}", names.zero), (f"{zero} {zero}", names.double_zero)):
        if other:
            found.append(found[1].replace(usual, other))
    return tuple(dict.fromkeys(found))


def suffixed_readings(language: LanguageFile) -> dict[str, str]:
    """Return the readings of digits with letters attached, such as "2nd" and "80s"."""
    code, names, found = base_code(language.code), language.names, {}
    for number in range(1, 101) if names.ordinal_suffixes else ():
        if said := _spell(number, code, "spellout-ordinal"):
            found[suffixed_ordinal(number, language)] = said
    for decade in (*range(20, 100, 10), *range(1920, 2000, 10)):
        for ending, plural in names.decade_endings.items():
            if (said := usual_reading(decade, code)) and said.endswith(ending):
                found[f"{decade}{names.decade_suffix}"] = said.removesuffix(ending) + plural
    return found


def suffixed_ordinal(number: int, language: LanguageFile) -> str:
    """Return "22nd": the digits, with the suffix of their longest listed ending."""
    suffixes = language.names.ordinal_suffixes
    ending = max(filter(str(number).endswith, suffixes), key=len, default="")
    return f"{number}{suffixes.get(ending, '')}"


def roman(number: int) -> str:
    """Return a number under 40 in roman numerals."""
    return "x" * (number // 10) + ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"][number % 10]


def _spell(number: int, language: str, rules: str) -> str | None:
    engine = speller(language)
    if engine is None or rules not in engine.rulesets:
        return None
    return "".join(engine.iter_format_number(number, rules)).replace("\xad", "")


@cache
def speller(language: str) -> Any:
    """Return the language's rules for spelling numbers, or None."""
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None
