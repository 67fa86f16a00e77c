"""Times of day, in English whose number words are already digits."""

import re
from typing import NamedTuple

# The hour that each part of the day stands for when no clock time is given.
DAY_PARTS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 21}

_NOON = {"noon": 12, "midday": 12, "midnight": 24}
_NEVER_IN = {"am": ("afternoon", "evening"), "pm": ("morning",)}
_CLOCK = re.compile(
    r"(?:(?:at|by|for|around|about) )*"
    r"(?:(?P<early>am|pm) )?"
    r"(?:(?:a )?(?P<shift>half|quarter|\d\d?)(?: minutes?)? (?P<side>past|after|to|till|til|before) "
    r"|(?P<half>half) )?"
    r"(?:(?:12 (?:oclock )?)?(?P<noon>noon|midday|midnight)"
    r"|(?P<hour>\d\d?)(?:(?:[:. ]| oclock )?(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    r"(?P<hundred> 100)?(?: (?P<word>oclock|hours))?(?: ?(?P<late>am|pm))?)"
)


class Clock(NamedTuple):
    seconds: int  # since the day began; midnight at its end is 86,400
    exact: bool  # False when it may as well mean twelve hours later


def read_clock(text: str, part: str | None, twelve_hour: bool) -> Clock | None:
    """Read "half past 6" or "18:30", said of `part` of the day."""
    found = _CLOCK.fullmatch(text)
    if not found or (offset := _offset(found)) is None:
        return None
    hour = _NOON[found["noon"]] if found["noon"] else int(found["hour"])
    if hour > 24 or (hour == 24 and found["minute"] and offset):
        return None
    if found["word"] == "hours" and not (found["minute"] or found["hundred"]):
        return None  # "5 hours" is a length
    on_the_dial = 1 <= hour <= 12 and not found["noon"]
    if half := found["late"] or found["early"]:
        if (hour > 12 if half == "am" else hour == 0) or part in _NEVER_IN[half]:
            return None
        hour = hour % 12 + 12 * (half == "pm")
    elif on_the_dial and part:
        hour = _hour_in(part, hour, offset)
    elif (
        on_the_dial
        and twelve_hour
        and not (found["hundred"] or found["word"] == "hours" or found["hour"][0] == "0")
    ):
        return Clock((hour * 3600 + offset) % 43200, False)
    if part == "night" and hour < 6:
        hour += 24  # "Friday night at 1" is on Saturday
    return Clock(hour * 3600 + offset, True)


def _offset(found: re.Match[str]) -> int | None:
    """Return the seconds from the hour that was named: below zero for "quarter to"."""
    shift = found["shift"] or found["half"] or "0"
    minutes = {"half": 30, "quarter": 15}.get(shift) or int(shift)
    if minutes > 59 or (minutes and found["minute"]):
        return None
    if found["side"] in ("to", "till", "til", "before"):
        is_range = minutes % 5 and "minute" not in found[0]  # "2 to 4"
        if is_range:
            return None
        minutes = -minutes
    return (minutes + int(found["minute"] or 0)) * 60 + int(found["second"] or 0)


def _hour_in(part: str, hour: int, offset: int) -> int:
    """Return an hour of the dial on the 24-hour clock, past 24 when it is after that day's midnight."""
    if part == "morning":
        return hour if offset < 0 else hour % 12  # "quarter to 12 in the morning" is before noon
    small_hours = (part == "night" and hour < 5) or (part != "afternoon" and hour == 12)
    return hour % 12 + (24 if small_hours else 12)
