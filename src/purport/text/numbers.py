"""The ways a language says a number."""

from functools import cache, lru_cache
from typing import Any

_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}


@lru_cache(20_000)
def cardinal(number: int, language: str) -> str | None:
    return _spell(number, language, "spellout-numbering")


def usual_reading(number: int, language: str) -> str | None:
    """Return the likeliest reading inside a name, where 1984 is a year."""
    is_year = 1100 <= number < 2100
    return (is_year and _spell(number, language, "spellout-numbering-year")) or cardinal(number, language)


@lru_cache(20_000)
def readings(digits: str, language: str) -> tuple[str, ...]:
    """Return every common reading: "182" is one hundred (and) eighty-two, one eighty-two or one eight two."""
    if len(digits) > 9 or (whole := cardinal(int(digits), language)) is None:
        return ()
    found = [whole, " ".join(cardinal(int(digit), language) or digit for digit in digits)]
    if len(digits) in (3, 4):
        head, tail = (cardinal(int(part), language) for part in (digits[:-2], digits[-2:]))
        if digits[-2] != "0":
            found.append(f"{head} {tail}")
        elif language == "en":
            found.append(f"{head} hundred" if digits[-1] == "0" else f"{head} oh {tail}")
        if language == "en" and digits[-2:] != "00":
            found.append(f"{cardinal(int(digits) // 100 * 100, language)} and {tail}")
    if language == "en" and "0" in digits:
        found += [found[1].replace("zero", "oh"), found[1].replace("zero zero", "double oh")]
    return tuple(dict.fromkeys(found))


def suffixed_readings(language: str) -> dict[str, str]:
    """Return the readings of digits with letters attached, such as "2nd" and "80s"."""
    if language != "en":
        return {}
    found = {
        f"{number}{'th' if 10 < number < 14 else _SUFFIXES.get(number % 10, 'th')}": str(
            _spell(number, language, "spellout-ordinal")
        )
        for number in range(1, 101)
    }
    for decade in (*range(20, 100, 10), *range(1920, 2000, 10)):
        found[f"{decade}s"] = str(usual_reading(decade, language))[:-1] + "ies"
    return found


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
