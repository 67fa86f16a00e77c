"""Joins the words of a whole number into one token: "two", "hundred", "and", "five"."""

from ..languages import Values
from .quantities import plain
from .tokens import Token, number_token

_Part = tuple[float, float]  # an amount, and what any later part must be less than


def join_numerals(tokens: list[Token], values: Values, apart: str = "") -> list[Token]:
    """Return the tokens with each number as one. A word that can be of the kind `apart` starts anew."""
    joined, at, last = [], 0, len(tokens) - 1
    while at <= last:
        token, at = tokens[at], at + 1
        if at <= last and ("number" in token.means or "ordinal" in token.means):
            following = tokens[at].means
            if "number" in following or "ordinal" in following or "plus" in following:
                token, at = _numeral(tokens, at - 1, values, apart)
            if at <= last and "ordinal_suffix" in tokens[at].means and "number" in token.means:
                amount = token.means["number"]
                if apart != "ordinal" and isinstance(amount, int):
                    token, at = number_token("ordinal", amount, 0), at + 1
        joined.append(token)
    return joined


def _numeral(tokens: list[Token], start: int, values: Values, apart: str) -> tuple[Token, int]:
    """Return the longest number that begins at `start`, and where it ends."""
    parts: list[_Part] = []
    end, kind, scale = start, "number", 0
    while end < len(tokens):
        is_linked = bool(parts) and "plus" in tokens[end].means and end + 1 < len(tokens)
        means = tokens[end + is_linked].means
        next_kind = "number" if "number" in means else "ordinal"
        amount = means.get(next_kind)
        if amount is None or (parts and ((apart in means and next_kind == "ordinal") or amount == 0)):
            break
        if kind == "ordinal" and next_kind == "number":
            break  # an ordinal ends a number, unless all its words are ordinals: "vigésimo primero"
        is_scale = "scale" in means or (
            next_kind == "ordinal" and kind == "number" and amount in values.scales
        )
        if is_scale and not is_linked:
            longer = _multiplied(parts, amount)
        elif not parts:
            longer = [(amount, 0 if "figure" in means else _room(amount, next_kind, values))]
        elif is_linked and values.units_first and 0 < parts[-1][0] < 10 and amount in range(20, 100, 10):
            longer = [*parts[:-1], (parts[-1][0] + amount, 0)]
        elif amount >= parts[-1][1] or (
            parts[-1][1] == 10 and (is_linked or apart == "hour" or "figure" in means)
        ):
            break
        else:
            is_last = end + 1 == len(tokens) or "scale" not in tokens[end + 1].means
            if values.clipped_scales and not is_linked and is_last and amount < 10 and parts[-1][1] >= 100:
                amount *= int(parts[-1][1]) // 10  # "一百五" is 150
            longer = [*parts, (amount, _room(amount, next_kind, values))]
        if not longer:
            break
        parts, kind, end = longer, next_kind, end + 1 + is_linked
        scale = amount if is_scale and len(parts) == 1 else 0
    if end <= start + 1:
        return tokens[start], start + 1
    return number_token(kind, plain(sum([amount for amount, _ in parts])), scale), end


def _multiplied(parts: list[_Part], scale: int) -> list[_Part]:
    """Return the parts after a word such as "thousand", which multiplies the smaller ones before it."""
    kept = len(parts)
    while kept and parts[kept - 1][0] < scale:
        kept -= 1
    amount = (sum([amount for amount, _ in parts[kept:]]) if kept < len(parts) else 1) * scale
    if kept and amount >= parts[kept - 1][1]:
        return []
    return [*parts[:kept], (amount, scale if scale % 10 == 0 else 0)]


def _room(amount: float, kind: str, values: Values) -> int:
    if amount >= 100 and amount % 100 == 0:
        return 1000 if amount % 1000 == 0 else 100
    takes_units = amount % 10 == 0 and amount >= (10 if kind == "ordinal" else 20)
    return 10 if takes_units and not values.units_first else 0
