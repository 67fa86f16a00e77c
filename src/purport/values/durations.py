"""Lengths of time."""

from ..languages import Values
from .patterns import Pattern
from .quantities import AMOUNT, FRACTION, amount, plain
from .tokens import Token

Units = dict[str, float]

UNIT_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
UNIT_MONTHS = {"month": 1, "quarter": 3, "year": 12}
# Where seconds are asked for, a month has 30 days and a year 365.
USUAL_SECONDS = UNIT_SECONDS | {"month": 30 * 86400, "quarter": 90 * 86400, "year": 365 * 86400}
_MULTIPLES = {"quarter_hour": ("minute", 15), "fortnight": ("week", 2)}
_SMALLER = {"hour": "minute", "minute": "second"}

_IN_AMOUNT = "<number|a|fraction|share|plus|of|counter|point|over|more>"
LENGTH = f"(?:{_IN_AMOUNT}* <unit>)+ {_IN_AMOUNT}*"  # only roughly: `units_of` decides
_DURATION = Pattern(f"""<before_amount|ahead|about|more>* (?:<stopwatch=stopwatch> | (?P<length>{LENGTH}))
    <about|more>*""")
_PART = Pattern(f"""<plus>? (?:(?P<amount>{AMOUNT}) <of|counter>? <a>? <more>?)? (?=<lone=lone_unit>|)
    <unit=unit> (?:<plus>? (?P<extra>{FRACTION}))?""")
_REST = Pattern("(?:<plus>? (?=<padded=padded>|) (?:<padded=zero>)? <count=minute>)? <more>*")


def duration(tokens: list[Token], _: Values) -> int | float | None:
    units = duration_parts(tokens)
    return plain(sum([USUAL_SECONDS[unit] * count for unit, count in units.items()])) if units else None


def duration_parts(tokens: list[Token]) -> Units | None:
    said = _DURATION.read(tokens)
    return (said.get("stopwatch") or units_of(said["length"])) if said else None


def units_of(tokens: list[Token], *, may_be_bare: bool = False) -> Units | None:
    """Return how much of each unit a length holds. `may_be_bare` is for "the day after Friday"."""
    units: Units = {}
    unit = ""
    while tokens:
        said, size = _PART.read_start(tokens)
        if "extra" in said and _continues(tokens[size:]):  # "an hour and half a minute"
            said, size = _PART.read_start(tokens[: size - len(said["extra"])])
        if not size:
            break
        is_one = may_be_bare or "lone" in said or (not units and "extra" in said)  # "hour and a half"
        count = amount(said["amount"]) if "amount" in said else 1 if is_one else None
        extra = amount(said["extra"]) if "extra" in said else 0
        unit, times = _MULTIPLES.get(said["unit"], (said["unit"], 1))
        if count is None or extra is None or unit in units:
            return None
        units[unit], tokens = (count + extra) * times, tokens[size:]
    if not units or (rest := _REST.read(tokens) if tokens else {}) is None:
        return None
    if "count" in rest:  # "an hour twenty"; nobody says "an hour two"
        smaller = _SMALLER.get(unit)
        if not smaller or smaller in units or (rest["count"] < 5 and "padded" not in rest):
            return None
        units[smaller] = rest["count"]
    return units


def _continues(tokens: list[Token]) -> bool:
    """Tell whether the tokens start with a unit, which the fraction before them then belongs to."""
    for token in tokens:
        if not token.means.keys() & {"of", "a", "counter"}:
            return "unit" in token.means
    return False
