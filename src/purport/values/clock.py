"""Times of day, in English whose number words are already digits."""

import re
from typing import NamedTuple

# The hour that each part of the day stands for when no clock time is given.
DAY_PARTS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 21}

_NOON = {"noon": 12, "midday": 12, "midnight": 24}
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
    if not found:
        return None
    hour = _NOON[found["noon"]] if found["noon"] else int(found["hour"])
    shift = found["shift"] or found["half"] or "0"
    minutes = {"half": 30, "quarter": 15}.get(shift) or int(shift)
    if hour > 24 or minutes > 59 or (found["minute"] and (minutes or (hour == 24 and _past(found)))):
        return None
    if found["side"] in ("to", "till", "til", "before"):
        if minutes % 5 and "minute" not in text:
            return None  # "2 to 4" is a range
        minutes = -minutes
    military = bool(found["hundred"]) or found["word"] == "hours"
    if found["word"] == "hours" and not (found["minute"] or found["hundred"]):
        return None  # "5 hours" is a length
    half = found["late"] or found["early"]
    exact = bool(half or part or found["noon"] or military or not twelve_hour)
    if half:
        if (hour > 12 and half == "am") or (hour == 0 and half == "pm"):
            return None
        hour = hour % 12 + 12 * (half == "pm")
        if (part == "morning" and half == "pm") or (part in ("afternoon", "evening") and half == "am"):
            return None
    elif part and 1 <= hour <= 12 and not found["noon"]:
        small_hours = (part == "night" and hour < 5) or (part in ("evening", "night") and hour == 12)
        hour = hour % 12 + (24 if small_hours else 0 if part == "morning" else 12)
    elif 1 <= hour <= 12 and not exact and not found["hour"].startswith("0"):
        return Clock((hour * 3600 + _past(found) + minutes * 60) % 43200, False)
    if part == "night" and hour < 6:
        hour += 24  # "Friday night at 1" is on Saturday
    return Clock(hour * 3600 + _past(found) + minutes * 60, True)


def _past(found: re.Match[str]) -> int:
    return int(found["minute"] or 0) * 60 + int(found["second"] or 0)
