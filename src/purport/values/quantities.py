"""Numbers, ordinals, percentages and temperatures."""

from typing import cast

from ..languages import Values
from .patterns import Pattern, Said, uncaptured
from .tokens import Token

_FRACTION = """(?: (?:<above=number>|<a>)? <below=fraction> | <a>? <share=share>
    | <below=number> <over> <above=number> )"""
_AMOUNT = f"""(?: (?:<whole=number> <plus|counter>?)?? {_FRACTION} (?:<of>? <a>? <times=scale>)?
    | <whole=number>? <point> (?P<decimals><number>+) | <whole=number> | <a> )"""
FRACTION, AMOUNT = uncaptured(_FRACTION), uncaptured(_AMOUNT)

_SIGN = "(?:<minus=minus>|<sign>)?"
_LEAD = "<before_amount|about>*?"
_PARTS = Pattern(_AMOUNT)
_NUMBER = Pattern(f"<about>*? {_SIGN} (?P<amount>{AMOUNT}) <counter>? <about>*")
_GROUPS = Pattern("<digit|pair> (?:<pair> | <zero> <digit>) | <digit>{3,}")  # "nineteen oh five"
_ORDINAL = Pattern(
    "<the>? <before_ordinal>? (?:<rank=ordinal>|<rank=number>) <after_ordinal|counter>? <about>*"
)
_PERCENTAGE = Pattern(f"""{_LEAD} {_SIGN} <sign=percent>? (?P<amount>{AMOUNT})
    (?:<of>? <a>? <sign=percent> (?:<plus> (?P<extra>{FRACTION}))?)? <about>*""")
_TEMPERATURE = Pattern(f"""{_LEAD} <scale=thermometer>? {_SIGN} <scale=thermometer>? (?P<amount>{AMOUNT})
    (?:<of>? <a>? <unit=degrees> <scale=thermometer>? (?:<plus>? (?P<extra>{FRACTION}) | <tenths=digit>)?)?
    (?:<of>? <scale=thermometer>)? (?:<minus=below_zero>|<above_zero>)? <about>*""")


def number(tokens: list[Token], values: Values) -> int | float | None:
    if said := _NUMBER.read(tokens):
        return None if _is_article(said["amount"]) else _signed(said)
    is_spoken = not any("figure" in token.means for token in tokens)
    if values.digit_groups and is_spoken and _GROUPS.read(tokens) is not None:
        return int("".join(str(token.means["number"]) for token in tokens))
    return None


def ordinal(tokens: list[Token], _: Values) -> int | None:
    said = _ORDINAL.read(tokens)
    return said["rank"] if said and isinstance(said["rank"], int) else None


def percentage(tokens: list[Token], _: Values) -> int | float | None:
    if not (said := _PERCENTAGE.read(tokens)) or (share := _signed(said)) is None:
        return None
    if "sign" in said:
        return share
    is_fraction = any("fraction" in token.means or "share" in token.means for token in said["amount"])
    if is_fraction and abs(share) < 1:  # "half" is 50 percent
        return plain(round(100 * share, 6))
    return None if _is_article(said["amount"]) else share


def temperature(tokens: list[Token], _: Values) -> int | float | None:
    said = _TEMPERATURE.read(tokens)
    return _signed(said) if said and ("unit" in said or not _is_article(said["amount"])) else None


def thermometer(tokens: list[Token]) -> str | None:
    said = _TEMPERATURE.read(tokens) or {}
    return str(said.get("scale", "degree")) if said.keys() & {"scale", "unit"} else None


def amount(tokens: list[Token]) -> float | None:
    """Return what tokens that match AMOUNT come to."""
    if len(tokens) == 1 and tokens[0].means.keys() & {"number", "a"}:
        return cast(float, tokens[0].means.get("number", 1))
    said = _PARTS.read(tokens) or {}
    whole: float = said.get("whole", 0)
    if "decimals" in said:
        return _decimal(whole, said["decimals"])
    if "below" in said or "share" in said:
        share: float = said.get("share") or (said.get("above", 1) / said["below"] if said["below"] else 1)
        return float((whole + share) * said.get("times", 1)) if share < 1 else None
    return whole


def plain(value: float) -> int | float:
    value = round(value, 9)
    return int(value) if value == int(value) else value


def _decimal(whole: float, tokens: list[Token]) -> float | None:
    *groups, last = [token.means for token in tokens]
    scale = last.get("multiple") or last.get("scale", 1)
    scale = scale if scale >= 1000 else 1  # "two point five million"
    digits = "".join(str(means.get("figure", means["number"])) for means in groups)
    if not ("scale" in last and scale > 1):
        digits += last.get("figure") or str(plain(last["number"] / scale))
    return float(f"{whole}.{digits}") * scale if f"{whole}{digits}".isdecimal() and digits else None


def _signed(said: Said) -> int | float | None:
    size, extra = amount(said["amount"]), amount(said["extra"]) if "extra" in said else 0
    if size is None or extra is None or (size % 1 and (extra or "tenths" in said)):
        return None
    size += extra + (said["tenths"] / 10 if "tenths" in said else 0)
    return plain(-size if "minus" in said else size)


def _is_article(tokens: list[Token]) -> bool:
    """Tell whether the amount is a word that is no number alone: "a", or the "third" of "the third"."""
    means = tokens[0].means
    return len(tokens) == 1 and "number" not in means and ("a" in means or "ordinal" in means)
