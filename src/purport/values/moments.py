"""Dates, times and both together, relative to the moment of speaking, as ISO 8601."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta

from ..languages import Values
from .clock import CLOCK, HOURS, PART_HOURS, Clock, is_bare, read_clock
from .days import DAYS, LINK, MismatchError, add_months, months_and_seconds, offset_of, read_day
from .leanings import Leaning
from .patterns import AnyOrder, Said
from .tokens import Token

Moment = datetime | date | str  # a text is a longer period

_GRAMMAR = AnyOrder(
    CLOCK,
    *DAYS,
    f"{LINK} <part_step=step>? <part=day_part> <about>*",
    f"{LINK} <part_again=day_part> <about>*",  # "stasera alle sette di sera"
    f"{LINK} <half=half> <about>*",
)
_HALF_DAY = 12 * HOURS
_DAWN = 5 * HOURS + 1800  # "tomorrow at 3" is by daylight
_BESIDE_A_DAY = {"clock", "part", "half", "weekday", "period", "counted"}


def read_moments(
    type: str, tokens: list[Token], values: Values, now: datetime, leaning: Leaning
) -> Iterator[str]:
    """Yield the readings of the first way to take the words that gives a value of the type."""
    for said in _GRAMMAR.read(tokens):
        is_read = False
        said["leads"] = "clock" in said and said["clock"][0] is tokens[0]
        try:
            for back in (False, True) if leaning.direction is None else (leaning.direction == "past",):
                for moment in _moments(type, said, values, now, leaning.half, back):
                    is_read = True
                    yield as_type(type, moment)
        except MismatchError:
            pass
        except (ValueError, OverflowError, OSError):  # the 30th of February, or a year off the calendar
            return
        if is_read:
            return


def as_type(type: str, moment: Moment) -> str:
    if not isinstance(moment, datetime):
        return str(moment)
    if type == "datetime":
        return moment.isoformat("T", "seconds")
    return moment.time().isoformat("seconds") if type == "time" else moment.date().isoformat()


def zoned(moment: datetime, now: datetime) -> datetime:
    """Give the moment the offset that the speaker's zone has then."""
    return moment.astimezone(UTC).astimezone(now.tzinfo)


def _moments(
    type: str, said: Said, values: Values, now: datetime, half: str | None, back: bool
) -> list[Moment]:
    today = now.date()
    if "part_again" in said and not ("clock" in said and _is_same_part(said.get("part"), said["part_again"])):
        raise MismatchError
    if ("now" in said or "length" in said) and said.keys().isdisjoint(_BESIDE_A_DAY):
        return [_counted_from_now(type, said, now)]
    day = read_day(said, today, back, values.steps_by_week)
    if "part_step" in said:  # "this morning", "last night"
        if day is not None:
            raise MismatchError
        day = today + timedelta(said["part_step"])
    if (day is None and type == "date") or ("half" in said and "clock" not in said):
        raise MismatchError
    if "clock" not in said and "part" not in said:
        if day is None or type == "time":
            raise MismatchError
        return [day]
    if isinstance(day, str):
        raise MismatchError
    if "clock" in said:
        clock = read_clock(said)
        # The number in "seven tomorrow" is an hour. After a weekday or a date it may be a day or a year.
        if not clock or (day and is_bare(said) and not (said["leads"] or "near" in said)):
            raise MismatchError
        if type == "datetime" and is_bare(said) and said.get("compact", (0,))[0] == 20:
            raise MismatchError  # "2026" may as well be a year
    else:
        clock = Clock(PART_HOURS[said["part"]] * HOURS, "exact")
        if day == today and said["part"] in ("evening", "night"):  # "tonight", said at ten, is now
            clock = Clock(max(clock.seconds, now.hour * HOURS + now.minute * 60), "exact")
    return [*_placed(clock, day, now, half, back, values.twelve_hour)]


def _is_same_part(part: str | None, other: str) -> bool:
    return part == other or {part, other} == {"evening", "night"}


def _counted_from_now(type: str, said: Said, now: datetime) -> Moment:
    if "now" in said:
        return zoned(now, now)
    units, sign = offset_of(said)
    months, seconds = months_and_seconds(units, sign)
    day = add_months(now.date(), months) if months else now.date()
    if units.keys().isdisjoint(("hour", "minute", "second")) and not seconds % 86400:
        if type == "time":
            raise MismatchError
        return day + timedelta(seconds=seconds)
    # Counted in UTC, so that an hour is an hour when the clocks change.
    return zoned(datetime.combine(day, now.timetz()).astimezone(UTC) + timedelta(seconds=seconds), now)


def _placed(
    clock: Clock, day: date | None, now: datetime, half: str | None, back: bool, twelve_hour: bool
) -> list[datetime]:
    """Return the moments that the clock may mean, the likelier first."""
    today, present = now.date(), now.hour * HOURS + now.minute * 60
    choices = [clock.seconds] if clock.form == "exact" else _halves(clock, half, twelve_hour)
    if day is None:
        way = -1 if back else 1
        choices = [present + way * (way * (seconds - present) % (24 * HOURS)) for seconds in choices]
        if twelve_hour or clock.form == "dial":
            choices.sort(key=lambda seconds: abs(seconds - present))
    elif day == today and len(choices) > 1:
        choices.sort(key=lambda seconds: seconds > present if back else seconds < present)
    midnight = datetime.combine(day or today, time(), now.tzinfo)
    return [zoned(midnight + timedelta(0, seconds), now) for seconds in choices]


def _halves(clock: Clock, half: str | None, twelve_hour: bool) -> list[int]:
    early = clock.seconds % _HALF_DAY
    late = early + _HALF_DAY
    if early < HOURS:  # nobody is woken, or has dinner, just after midnight
        return [late, early]
    if half:
        return [early if half == "am" else late]
    dawn = _DAWN if twelve_hour or clock.form == "dial" else 5 * HOURS if clock.form == "stated" else 0
    return [late, early] if early < dawn else [early, late]
