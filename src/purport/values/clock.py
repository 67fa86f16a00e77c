"""Times of day."""

from typing import Literal, NamedTuple

from .patterns import Said

HOURS = 3600
# The hour that each part of the day stands for when no clock time is given.
PART_HOURS = {"small_hours": 3, "morning": 9, "noon": 12, "afternoon": 15, "evening": 18, "night": 21}
_NEVER_IN = {"am": ("afternoon", "evening"), "pm": ("morning", "small_hours")}

_HOUR = """(?: (?:<twelve=hour> <oclock>?)? <noon=noon> | <hour=named_hour> (?P<mark>)
    | <padded=zero>? (?=<padded=padded>|) <hour=hour> )"""
_OTHER_HOUR = "(?: <noon=noon> | <hour=named_hour> | <hour=hour> )"
_MINUTES = """(?: <a|the>? <above=digit>? <below=fraction> | <minute=number> <unit=minute_unit>
    | <zero> <minute=digit> <minute_unit>? | (?=<digit=digit>|) <minute=minute> )"""
# One line for each way to tell the time:
#   7:30; 0730 hours; ten past (half) eight; без пяти восемь; halb acht; пять минут восьмого;
#   huit heures moins dix; seven thirty, 7時10分前, siete y media.
CLOCK = f"""(?:<at=at>|<about|of>)* (?P<clock>
      <figure=clock> <oclock|military>?
    | <padded=zero>? <compact=compact_clock> (?:<oclock=oclock>|<military=military>)?
    | {_MINUTES} (?:<past=past>|<until=until>|<to=to>) <the|at>? <shift=shift>? {_OTHER_HOUR} <oclock>?
    | <to=lacking> {_MINUTES} {_OTHER_HOUR} <oclock>?
    | <shift=shift> (?:{_OTHER_HOUR}|<hour=coming_hour>) <oclock>?
    | <minute=number> <unit=minute_unit> <hour=coming_hour> (?P<coming_hour>)
    | {_HOUR} <oclock=oclock>? (?: <to=less> {_MINUTES}
        | (?:<link=before_minutes>|<plus=plus>)? {_MINUTES}
          (?:<to=short> | <plus>? <second=minute> <second_unit>)?
          (?:<oclock=oclock>|<military=military>)? )?
    ) <about>*"""


class Clock(NamedTuple):
    seconds: int  # since the day began; midnight at its end is 86,400
    # "exact" has one meaning. The others may mean either half of the day: "written" is as on a digital
    # clock ("7:30"), "stated" as in a timetable ("7 Uhr 30"), and "dial" is any other ("halb acht").
    form: Literal["exact", "written", "stated", "dial"]


def read_clock(said: Said) -> Clock | None:
    """Read what CLOCK captured, with the half or part of the day that was said beside it."""
    figure = said.get("figure") or said.get("compact")
    hour: int = figure[0] if figure else said["noon" if "noon" in said else "hour"]
    offset = figure[1] * 60 + figure[2] if figure else _offset(said)
    if offset is None or hour > 24 or (hour == 24 and offset > 0 and figure) or said.get("twelve", 12) != 12:
        return None
    part, on_the_dial = said.get("part"), 1 <= hour <= 12 and "noon" not in said
    if half := said.get("half"):
        if (hour > 12 if half == "am" else hour == 0) or part in _NEVER_IN[half]:
            return None
        hour = hour % 12 + 12 * (half == "pm")
    elif (on_the_dial and part) or (hour == 0 and part in ("noon", "afternoon")):
        hour = _hour_in(part, hour, offset)
    elif part in _NEVER_IN["pm"] and 12 < hour < 24:
        return None
    elif on_the_dial and not ("military" in said or "padded" in said or (figure and figure[3])):
        is_stated = "oclock" in said and not said.keys() & {"below", "to"}
        return Clock(hour * HOURS + offset, "written" if figure else "stated" if is_stated else "dial")
    if part == "night" and hour < 6:
        hour += 24  # "Friday night at 1" is on Saturday
    return Clock(hour * HOURS + offset, "exact")


def is_bare(said: Said) -> bool:
    """Tell whether the clock is a number and nothing else, which beside a day may be anything."""
    return len(said["clock"]) == 1 and not said.keys() & {"at", "figure", "noon", "mark", "half", "part"}


def _offset(said: Said) -> int | None:
    """Return the seconds from the hour that was named: below zero for "quarter to"."""
    minutes = 60 * said.get("above", 1) / said["below"] if "below" in said else said.get("minute", 0)
    if minutes > 59 or minutes % 1 or said.get("below", 2) not in (2, 4):
        return None
    if "until" in said and minutes % 5 and "unit" not in said:
        return None  # "2 to 4" is a range
    if "plus" in said and "oclock" not in said:
        return None  # "5 and 6"
    if "digit" in said and not said.keys() & {"oclock", "link", "mark", "noon", "past", "to", "until"}:
        return None  # "seven five" is two numbers
    if "to" in said or "until" in said:
        minutes = -minutes
    minutes += said.get("shift", 0) - 60 * ("coming_hour" in said)
    return int(minutes * 60 + said.get("second", 0))


def _hour_in(part: str, hour: int, offset: int) -> int:
    """Return an hour of the dial on the 24-hour clock, past 24 when it is after that day's midnight."""
    if part == "morning":
        return hour if offset < 0 else hour % 12  # "quarter to 12 in the morning" is before noon
    if part == "small_hours":
        return hour + 12 if hour >= 9 and (hour < 12 or offset < 0) else hour % 12
    if part in ("noon", "afternoon"):
        return hour if hour >= (10 if part == "noon" else 11) else hour + 12
    is_past_midnight = hour == 12 or (part == "night" and hour < 5)
    return hour % 12 + (24 if is_past_midnight else 12)
