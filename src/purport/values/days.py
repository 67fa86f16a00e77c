"""Calendar days, in English whose number words are already digits."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta

from .quantities import UNIT_SECONDS, lengths

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

_MONTH = {name[:end]: number for number, name in enumerate(MONTHS, 1) for end in (3, None)} | {"sept": 9}
_WEEKDAY = {name[:end]: number for number, name in enumerate(WEEKDAYS) for end in (3, None)}
_WEEKDAY |= {"tues": 1, "thur": 3, "thurs": 3}
_NEAR = {"today": 0, "now": 0, "tomorrow": 1, "yesterday": -1}
_STEP = {"this": 0, "next": 1, "last": -1}
_HOLIDAYS = {
    "christmas": (12, 25),
    "christmas day": (12, 25),
    "christmas eve": (12, 24),
    "new year day": (1, 1),
    "new years day": (1, 1),
    "new year eve": (12, 31),
    "new years eve": (12, 31),
    "valentine day": (2, 14),
    "valentines day": (2, 14),
    "halloween": (10, 31),
}

_A_MONTH = rf"(?P<month>{'|'.join(_MONTH)})"
_A_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAY)})"
_A_DAY = r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?"
_A_YEAR = r"(?P<year>\d{4}|(?:19|20) \d\d|(?:this|next|last) year)"
_DATES = [
    re.compile(rf"(?:{_A_WEEKDAY} )?{form}(?: (?:of |in )?{_A_YEAR})?")
    for form in (rf"{_A_MONTH} {_A_DAY}", rf"{_A_DAY} (?:of )?{_A_MONTH}")
] + [
    re.compile(rf"{_A_YEAR} (?:year )?{_A_MONTH} {_A_DAY}"),
    re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"),
    re.compile(rf"(?:{_A_WEEKDAY} )?(?=the|\d+[a-z]){_A_DAY}(?: of (?P<step>this|next|last) month)?"),
]
_PREPOSITION = re.compile(r"^(?:on|by|for) (?!in )")
_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)(?:\2(\d{4}|\d\d))?")
_WEEKDAYS = [
    re.compile(rf"(?:(?P<step>this|next|last) |(?:this |the )?coming )?{_A_WEEKDAY}"),
    re.compile(rf"{_A_WEEKDAY} (?:of )?(?P<week>this|next|last) week"),
    re.compile(rf"(?P<week>this|next|last) week (?:on )?{_A_WEEKDAY}"),
]
_AHEAD = re.compile(r"(?:in|after) (.+?)(?: time| from now)?|(.+) (?:later|hence|from now)")
_BEHIND = re.compile(r"(.+) ago|ago (.+)")
_FROM = re.compile(r"(.+) (from|after|before) (.+)")
_PERIOD = re.compile(
    r"(?:(?:over|at) )?(?:(this|next|last) |(?:the )?(?:current |(?=weekend)))(weekend|week|month|year)"
)
_WHOLE_MONTH = re.compile(rf"(?:in )?{_A_MONTH}(?: (?:of )?{_A_YEAR})?")


def read_day(text: str, today: date, day_first: bool | None) -> date | None:
    """Read one day. Without a year, it is the next such day; `day_first` settles "3/4"."""
    if text in _NEAR:
        return today + timedelta(_NEAR[text])
    text = _PREPOSITION.sub("", text)
    if text in _HOLIDAYS:
        return _next_date(today, *_HOLIDAYS[text])
    for form in _WEEKDAYS:
        if found := form.fullmatch(text):
            return _weekday(found.groupdict(), today)
    for form in _DATES:
        if found := form.fullmatch(text):
            return _date(found.groupdict(), today)
    if found := _NUMERIC.fullmatch(text):
        return _numeric(found, today, day_first)
    return _counted_day(text, today, day_first)


def _counted_day(text: str, today: date, day_first: bool | None) -> date | None:
    """Read a day that lies whole days or months from today, or from another day."""
    start, parts = today, read_offset(text)
    if not parts and (found := _FROM.fullmatch(text)):  # "the day after tomorrow", "a week from friday"
        sign = -1 if found[2] == "before" else 1
        length = lengths(re.sub(r"^(?:the )?(?=day|week)", "a ", found[1]))
        if length and (anchor := read_day(found[3], today, day_first)):
            start, parts = anchor, {unit: sign * amount for unit, amount in length.items()}
    months, seconds = months_and_seconds(parts or {})
    if not parts or parts.keys() & {"hour", "minute", "second"} or seconds % 86400 or months % 1:
        return None
    return add_months(start, int(months)) + timedelta(seconds=seconds)


def read_period(text: str, today: date) -> str | None:
    """Read a weekend, week, month or year, as ISO 8601 of that precision."""
    if found := _WHOLE_MONTH.fullmatch(text):
        month = _MONTH[found["month"]]
        year = _year(found["year"], today) if found["year"] else today.year + (month < today.month)
        return f"{year:04}-{month:02}"
    if not (found := _PERIOD.fullmatch(text)):
        return None
    step = _STEP.get(found[1], 0)
    saturday = today + timedelta(5 - today.weekday() + 7 * step)
    return {
        "weekend": f"{saturday}/{saturday + timedelta(1)}",
        "week": f"{saturday:%G-W%V}",
        "month": f"{add_months(today, step):%Y-%m}",
        "year": str(today.year + step),
    }[found[2]]


def read_offset(text: str) -> dict[str, float] | None:
    """Read "in 2 days" or "an hour ago" as signed amounts by unit."""
    for form, sign in ((_AHEAD, 1), (_BEHIND, -1)):
        if (found := form.fullmatch(text)) and (parts := lengths(found[1] or found[2])):
            return {unit: sign * amount for unit, amount in parts.items()}
    return None


def months_and_seconds(parts: dict[str, float]) -> tuple[float, float]:
    seconds = sum(UNIT_SECONDS.get(unit, 0) * amount for unit, amount in parts.items())
    return parts.get("month", 0) + 12 * parts.get("year", 0), seconds


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _weekday(said: dict[str, str], today: date) -> date:
    ahead = _WEEKDAY[said["weekday"]] - today.weekday()
    step = said.get("step")
    if week := said.get("week") or (step == "next" and step):
        return today + timedelta(ahead + 7 * _STEP[week])
    if step == "last":
        return today - timedelta(-ahead % 7 or 7)
    return today + timedelta(ahead % 7 or (0 if step else 7))


def _date(said: dict[str, str], today: date) -> date | None:
    day, month = int(said["day"]), said.get("month")
    weekday = _WEEKDAY.get(said.get("weekday", ""))
    if month:
        number = _MONTH.get(month) or int(month)
        year = said["year"]
        found = date(_year(year, today), number, day) if year else _next_date(today, number, day)
    elif said["step"]:
        found = add_months(today, _STEP[said["step"]]).replace(day=day)
    else:
        months = (add_months(today, step) for step in range(15))
        days = (m.replace(day=day) for m in months if day <= monthrange(m.year, m.month)[1])
        found = next((d for d in days if d >= today and weekday in (None, d.weekday())), None)
    return found if found and weekday in (None, found.weekday()) else None


def _numeric(found: re.Match[str], today: date, day_first: bool | None) -> date | None:
    first, second, year = int(found[1]), int(found[3]), found[4]
    if not year and found[2] != "/" and not (day_first and found[2] == "."):
        return None  # "3-4" is a range and "3.4" a number
    if max(first, second) > 12:
        day_first = first > 12
    elif day_first is None and first != second:
        return None
    day, month = (first, second) if day_first else (second, first)
    if not year:
        return _next_date(today, month, day)
    nearest = today.year - 50 + (int(year) - today.year + 50) % 100
    return date(int(year) if len(year) == 4 else nearest, month, day)


def _next_date(today: date, month: int, day: int) -> date | None:
    for year in range(today.year, today.year + 9):  # the 29th of February can be eight years off
        with suppress(ValueError):
            if date(year, month, day) >= today:
                return date(year, month, day)
    return None


def _year(text: str, today: date) -> int:
    return today.year + _STEP[text.split()[0]] if "year" in text else int(text.replace(" ", ""))
