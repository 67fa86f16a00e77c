"""A token is a word or figure with everything that it may mean. The grammar picks the meaning."""

from functools import lru_cache
from typing import Any, NamedTuple

from ..languages import ValueWords

# What a token can be: a key of [values.words], an entry of a table, or what follows from its amount.
KINDS = (
    *ValueWords.__struct_fields__,
    *("number", "ordinal", "scale", "fraction", "share", "thermometer", "unit", "noon", "named_hour"),
    *("coming_hour", "shift", "half", "day_part", "near_day", "step", "weekday", "month", "holiday"),
    *("zero", "digit", "pair", "hour", "minute", "day", "century", "year", "padded"),
    *("clock", "compact_clock", "stopwatch", "date", "period", "minute_unit", "second_unit"),
)
LETTERS = {kind: chr(0x100 + number) for number, kind in enumerate(KINDS)}

Meanings = dict[str, Any]


class Token(NamedTuple):
    means: Meanings  # by kind; also the "figure" as written, and the scale that it is a "multiple" of
    shape: str  # a letter for each of its kinds, and a space


def token_of(means: Meanings) -> Token:
    """Return the token, with the meanings that follow from these."""
    means = _implied(means) | means
    return Token(means, "".join(sorted([LETTERS.get(kind, "") for kind in means])) + " ")


@lru_cache(4096)
def number_token(kind: str, amount: float, scale: int) -> Token:
    """Return a number or ordinal of several words. `scale` is its last word's, if that multiplies it all."""
    return token_of({kind: amount, "multiple": scale} if scale else {kind: amount})


def _implied(means: Meanings) -> Meanings:
    implied: Meanings = {}
    unit = means.get("unit")
    if unit in ("minute", "second"):
        implied[f"{unit}_unit"] = True
    if "weekend" in means:
        implied["period"] = "weekend"
    for period in ("week", "month", "year"):
        if unit == period or f"{period}_mark" in means:
            implied["period"] = period
    amount = means.get("number", means.get("ordinal"))
    if not isinstance(amount, int):
        return implied
    ranges = {"day": (1, 31), "year": (1000, 2999)}
    if "number" in means:
        ranges |= {"zero": (0, 0), "hour": (0, 24), "pair": (10, 99), "century": (19, 20)}
        if "a" not in means:  # the "ein" of "um sieben Uhr ein" is no minute
            ranges |= {"minute": (0, 59)} | ({} if "padded" in means else {"digit": (0, 9)})
        is_written = "figure" in means and (amount >= 100 or len(means["figure"]) == 4)
        if (is_written or (amount >= 100 and amount % 100 == 0)) and amount <= 2400 and amount % 100 < 60:
            implied["compact_clock"] = (*divmod(amount, 100), 0, "padded" in means or not is_written)
    return implied | {kind: amount for kind, (low, high) in ranges.items() if low <= amount <= high}
