"""Calendar days, and the weeks, months and years around them."""

from calendar import monthrange
from datetime import date, timedelta

from .durations import LENGTH, UNIT_MONTHS, UNIT_SECONDS, Units, units_of
from .patterns import Said

LINK = "<on|the|of|at|about>*"
_YEAR = """(?: <year=year> | <century=century> (?:<zero> <years=digit>|<years=pair>)
    | <year_1=digit> <year_2=digit> <year_3=digit> <year_4=digit> ) <year_mark>?"""
_MONTH = "(?: <month=month> | <month=day> <month_mark> )"
_DAY = "<day=day> <day_mark>?"
# These each fix the day. All capture `anchor`, so no value has two of them.
_ANCHORS = (
    f"<near=near_day> (?:{LINK} <near_weekday=weekday>)?",
    f"(?:{_DAY} <of>? {_MONTH} | (?:{_YEAR} <of>?)? {_MONTH} <the>? {_DAY}) (?:{LINK} {_YEAR})?",
    # The Portuguese "sexta" is Friday before it is the sixth.
    f"(?:<the>|(?=<ordinal>)) (?!<weekday>) {_DAY} | <day=day> <day_mark>",
    f"(?:{_YEAR} <of>?)? {_MONTH} (?:{LINK} {_YEAR})?",
    "<on> <year=year> <year_mark>? | <year=year> <year_mark>",
    f"<written=date> | <holiday=holiday> (?:{LINK} {_YEAR})? | <now=now>",
    f"(?:<ahead=ahead>|<back=back>) (?P<length>{LENGTH}) (?:<ahead=later>|<back=ago>)?",
    f"(?P<length>{LENGTH}) (?:<ahead=later>|<back=ago>)",
)
DAYS = (
    *(f"{LINK} (?P<anchor>{anchor}) <about>*" for anchor in _ANCHORS),
    f"""{LINK} (?:<step=step>|<coming=coming>)? <counter|of>? <weekday=weekday>
        (?:<step=step>|<coming=coming>)? <about>*""",
    f"""{LINK} (?: (?:<periods=step>|<periods=coming>) <counter>? <period=period>
        | <period=period> (?:<periods=step>|<periods=coming>) | (?=<weekend>) <period=period> ) <about>*""",
    f"{LINK} (?P<counted>{LENGTH}) (?:<after>|<before=before>)",
)


class MismatchError(Exception):
    """These parts do not make a value, though the words may when taken another way."""


def read_day(said: Said, today: date, back: bool, steps_by_week: bool) -> date | str | None:
    """Return the day, or a longer period as ISO 8601, or None if neither was said.

    What is left unsaid is the next such day, or with `back` the last.
    A day that the calendar lacks raises ValueError.
    """
    if "anchor" in said:
        day = _anchored(said, today, back)
    elif "weekday" in said:
        day = _weekday(said, today, back, steps_by_week)
    else:
        day = _period(said["period"], said.get("periods", 0), today) if "period" in said else None
    if "counted" in said:  # "a week from Friday"
        if not isinstance(day, date):
            raise MismatchError
        return _moved(day, units_of(said["counted"], may_be_bare=True), -1 if "before" in said else 1)
    return day


def offset_of(said: Said) -> tuple[Units, int]:
    """Return the units and the sign of "in two days" or "an hour ago"."""
    units = units_of(said["length"])
    if not units or ("ahead" in said) == ("back" in said):
        raise MismatchError
    return units, 1 if "ahead" in said else -1


def months_and_seconds(units: Units, sign: int) -> tuple[int, float]:
    months = sum([UNIT_MONTHS.get(unit, 0) * count for unit, count in units.items()])
    if months % 1:
        raise MismatchError
    return sign * int(months), sign * sum(
        [UNIT_SECONDS.get(unit, 0) * count for unit, count in units.items()]
    )


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _anchored(said: Said, today: date, back: bool) -> date | str | None:
    if "near" in said or "now" in said or "length" in said:
        if "weekday" in said or "period" in said:
            raise MismatchError
        day = _moved(today, *offset_of(said)) if "length" in said else today + timedelta(said.get("near", 0))
        if said.get("near_weekday", day.isoweekday()) != day.isoweekday():
            raise MismatchError
        return day
    year, month, number = _numbers(said, today)
    if number:
        return _dated(year, month, number, said.get("weekday"), today, back)
    if "weekday" in said:
        raise MismatchError
    if not month:
        return f"{year:04}"
    usual = today.year - (month > today.month) if back else today.year + (month < today.month)
    return date(year or usual, month, 1).isoformat()[:7]


def _numbers(said: Said, today: date) -> tuple[int | None, int | None, int | None]:
    """Return the year, month and day, as far as they were said."""
    year, month, day = said.get("year"), said.get("month"), said.get("day")
    if "century" in said:
        year = said["century"] * 100 + said["years"]
    elif "year_1" in said:
        year = int("".join(str(said[f"year_{place}"]) for place in "1234"))
    if "holiday" in said:
        month, day = map(int, said["holiday"].split("-"))
    elif "written" in said:
        digits, month, day = said["written"]
        if not month or not day:
            raise ValueError("no such day")
        if digits:
            year = (
                int(digits) if len(digits) == 4 else today.year - 50 + (int(digits) - today.year + 50) % 100
            )
    if said.get("period") == "year" and month and year is None:
        year = today.year + said["periods"]
    elif said.get("period") == "month" and day and not month:
        first = add_months(today, said["periods"])
        year, month = first.year, first.month
    elif "period" in said:
        raise MismatchError
    if year == 0:
        raise ValueError("no such year")
    return year, month, day


def _dated(
    year: int | None, month: int | None, day: int, weekday: int | None, today: date, back: bool
) -> date:
    way = -1 if back else 1
    if year and month:
        found = date(year, month, day)
    else:
        # The 29th of February can be eight years off, and Friday the 13th fourteen months.
        for step in range(9 if month else 15):
            years, index = (step * way, month - 1) if month else divmod(today.month - 1 + step * way, 12)
            if day <= monthrange(today.year + years, index + 1)[1]:
                found = date(today.year + years, index + 1, day)
                if (found - today).days * way >= 0 and (month or weekday in (None, found.isoweekday())):
                    break
        else:
            raise ValueError("no such day")
    if weekday not in (None, found.isoweekday()):
        raise ValueError("that day is on another weekday")
    return found


def _weekday(said: Said, today: date, back: bool, steps_by_week: bool) -> date:
    ahead, step = said["weekday"] - today.isoweekday(), said.get("step")
    if "period" in said:
        if said["period"] not in ("week", "weekend") or step is not None:
            raise MismatchError
        return today + timedelta(ahead + 7 * said.get("periods", 0))
    if step is not None and (steps_by_week or step not in (0, -1)):
        return today + timedelta(ahead + 7 * step)
    same_day = 0 if step == 0 else 7
    if step == -1 or (back and "coming" not in said):
        return today - timedelta(-ahead % 7 or same_day)
    return today + timedelta(ahead % 7 or same_day)


def _period(period: str, step: int, today: date) -> str:
    if period == "month":
        return add_months(today, step).isoformat()[:7]
    if period == "year":
        return str(today.year + step)
    saturday = today + timedelta(5 - today.weekday() + 7 * step)
    return f"{saturday:%G-W%V}" if period == "week" else f"{saturday}/{saturday + timedelta(1)}"


def _moved(day: date, units: Units | None, sign: int) -> date:
    months, seconds = months_and_seconds(units or {}, sign)
    if not units or units.keys() & {"hour", "minute", "second"} or seconds % 86400:
        raise MismatchError
    return add_months(day, months) + timedelta(seconds=seconds)
