"""Numbers, with or without a unit, in English whose number words are already digits."""

import re

UNIT_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800, "fortnight": 1209600}
_UNITS = {
    **{unit + plural: unit for unit in (*UNIT_SECONDS, "month", "year") for plural in ("", "s")},
    **dict.fromkeys(("s", "sec", "secs"), "second"),
    **dict.fromkeys(("m", "min", "mins"), "minute"),
    **dict.fromkeys(("h", "hr", "hrs"), "hour"),
}
_PARTS = {"half": 2, "halves": 2, "3rd": 3, "3rds": 3, "quarter": 4, "quarters": 4}
_SCALES = {"dozen": 12, "k": 1000, "1000": 1000, "1000000": 10**6, "1000000000": 10**9}

_FRACTION = rf"(?:(?:(?:a|[1-3]) )?(?:{'|'.join(_PARTS)})|[1-9]/[2-9])"
_AMOUNT = rf"(?:(?:\d+ (?:and )?)?{_FRACTION}|\d*\.?\d+|an?)"
_MIXED = re.compile(
    rf"(?:(\d+) (?:and )?)??(?:(?:(a|[1-3]) )?({'|'.join(_PARTS)})|([1-9])/([2-9]))(?: of)?(?: an?)?"
)
_NUMBER = re.compile(
    rf"(?:(minus |negative |- ?)|plus |\+)?({_AMOUNT}(?: of)?(?: an?)?)(?: ({'|'.join(_SCALES)}))?"
)
_ORDINAL = re.compile(r"(?:the )?(?:number )?(\d+)(?:st|nd|rd|th)?(?: 1)?")
_PERCENTAGE = re.compile(r"(?:to |by |at )?(.+?)( %| percent| per cent)?")
_TEMPERATURE = re.compile(
    r"(?:to |by |at )?(.+?)(?: °| degrees?)?(?: (?:c|f|k|celsius|centigrade|fahrenheit|kelvins?))?"
    r"( below(?: 0)?| above 0)?"
)
_LENGTH = re.compile(
    rf"(?:and )?({_AMOUNT}(?: of)?(?: an?)?) (?:more )?({'|'.join(_UNITS)})\b"
    rf"(?: and ({_FRACTION})(?=$| and| \d))? ?"
)
_AROUND_LENGTH = re.compile(r"^(?:for |in |by |after )?(?:another )?| (?:long|more|time)$")
_BARE_UNIT = re.compile(r"^(?=(?:minute|hour|day) and )")  # "hour and a half"
_STOPWATCH = re.compile(r"(\d+):([0-5]\d):([0-5]\d)")


def number(text: str) -> int | float | None:
    found = _NUMBER.fullmatch(text)
    if not found or text in ("a", "an", "3rd"):
        return None
    amount = _amount(found[2])
    if amount is None or (found[3] and amount >= 1000):
        return None
    return _plain(amount * _SCALES.get(found[3], 1) * (-1 if found[1] else 1))


def ordinal(text: str) -> int | None:
    found = _ORDINAL.fullmatch(text)
    return int(found[1]) if found else None


def percentage(text: str) -> int | float | None:
    found = _PERCENTAGE.fullmatch(text)
    if not found:
        return None
    if not found[2] and re.fullmatch(rf"{_FRACTION}(?: ?way)?", found[1]):  # "half" is 50 percent
        share = _amount(found[1].removesuffix("way").strip())
        return None if share is None else _plain(100 * share)
    return number(found[1].removesuffix(" of a").removesuffix(" a"))


def temperature(text: str) -> int | float | None:
    found = _TEMPERATURE.fullmatch(text)
    if not found or text == "a":
        return None
    degrees = 1 if found[1] == "a" else number(found[1])  # "a degree"
    return -abs(degrees) if degrees and "below" in (found[2] or "") else degrees


def duration(text: str) -> int | float | None:
    """Return seconds. Months and years have no fixed length, so they are no duration."""
    if found := _STOPWATCH.fullmatch(text):
        return int(found[1]) * 3600 + int(found[2]) * 60 + int(found[3])
    parts = lengths(_BARE_UNIT.sub("a ", _AROUND_LENGTH.sub("", text)))
    if not parts or not parts.keys() <= UNIT_SECONDS.keys():
        return None
    return _plain(sum(UNIT_SECONDS[unit] * amount for unit, amount in parts.items()))


def lengths(text: str) -> dict[str, float] | None:
    """Return how much of each unit a length of time holds, as in "an hour and 5 minutes"."""
    parts: dict[str, float] = {}
    position, unit = 0, ""
    while found := _LENGTH.match(text, position):
        position, unit = found.end(), _UNITS[found[2]]
        amount, extra = _amount(found[1]), _amount(found[3] or "0")
        if amount is None or extra is None or unit in parts:
            return None
        parts[unit] = amount + extra
    rest = text[position:].removeprefix("and ")
    smaller = {"hour": "minute", "minute": "second"}.get(unit)
    if smaller and smaller not in parts and rest.isdecimal() and int(rest) < 60:  # "an hour 20"
        return {**parts, smaller: int(rest)}
    return None if rest else parts


def _amount(text: str) -> float | None:
    if text in ("a", "an"):
        return 1
    if found := _MIXED.fullmatch(text):
        whole, count, part, above, below = found.groups()
        share = int((count or "1").replace("a", "1")) / _PARTS[part] if part else int(above) / int(below)
        return int(whole or 0) + share if share < 1 else None
    if text.isdecimal():
        return int(text)
    return float(text) if text.replace(".", "", 1).isdecimal() else None


def _plain(value: float) -> int | float:
    value = round(value, 9)
    return int(value) if value == int(value) else value
