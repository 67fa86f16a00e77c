"""Dates, times and both together, relative to the moment of speaking, as ISO 8601."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta

from .clock import DAY_PARTS, Clock, read_clock
from .days import add_months, months_and_seconds, read_day, read_offset, read_period
from .locales import Locale

_PART = re.compile(rf"\b(?:(this|last|to) ?|in the |at )?({'|'.join(DAY_PARTS)})\b")
_ISO = re.compile(r"\d{4}-\d\d-\d\d t \d\d:\d\d(?::\d\d)?(?: z|[-+]\d\d:\d\d)?")
_DAWN = 5 * 3600 + 1800  # "tomorrow at 3" is by daylight


def read_date(text: str, now: datetime, locale: Locale) -> str | None:
    if period := read_period(text, now.date()):
        return period
    moment = _read(text, now, locale, needs_day=True)
    return moment.isoformat()[:10] if moment else None


def read_time(text: str, now: datetime, locale: Locale) -> str | None:
    moment = _read(text, now, locale)
    return moment.time().isoformat("seconds") if isinstance(moment, datetime) else None


def read_datetime(text: str, now: datetime, locale: Locale) -> str | None:
    moment = _read(text, now, locale)
    if isinstance(moment, datetime):
        return moment.isoformat(timespec="seconds")
    return moment.isoformat() if moment else read_period(text, now.date())


def _read(text: str, now: datetime, locale: Locale, *, needs_day: bool = False) -> date | datetime | None:
    if text in ("now", "right now", "right away", "immediately"):
        return _zoned(now, now)
    if _ISO.fullmatch(text):
        return _zoned(datetime.fromisoformat(text.replace(" ", "").upper()), now)
    if day := read_day(text, now.date(), locale.day_first):
        return day
    if parts := read_offset(text):
        months, seconds = months_and_seconds(parts)
        start = datetime.combine(add_months(now.date(), int(months)), now.timetz())
        # Counted in UTC, so that an hour is an hour when the clocks change.
        return None if months % 1 else _zoned(start.astimezone(UTC) + timedelta(seconds=seconds), now)
    moments = {_combine(day, clock, now) for day, clock in _splits(text, now, locale) if day or not needs_day}
    return moments.pop() if len(moments) == 1 else None


def _splits(text: str, now: datetime, locale: Locale) -> Iterator[tuple[date | None, Clock]]:
    """Yield each way to read the words as a clock time, with a day before or after it."""
    today, part, implied = now.date(), None, None
    if found := _PART.search(text):
        part, text = found[2], text[: found.start()] + text[found.end() :]
        if found[1]:
            implied = today - timedelta(found[1] == "last")
    words = text.split()
    twelve_hour = locale.language == "en"
    if clock := read_clock(" ".join(words), part, twelve_hour):
        yield implied, clock
        return
    if part:
        day = read_day(" ".join(words), today, locale.day_first) if words else implied
        if not words or (day and not implied):
            seconds = DAY_PARTS[part] * 3600
            if day == today and part in ("evening", "night"):  # "tonight", said at ten, is now
                seconds = max(seconds, now.hour * 3600 + now.minute * 60)
            yield day, Clock(seconds, True)
            return
    for cut in range(1, 0 if implied else len(words)):
        head, tail = " ".join(words[:cut]), " ".join(words[cut:])
        for clock_text, day_text in ((head, tail), (tail, head)):
            stray = clock_text is tail and tail.isdecimal() and not part  # "friday 13" is no hour
            clock = None if stray else read_clock(clock_text, part, twelve_hour)
            if clock and (day := read_day(day_text, today, locale.day_first)):
                yield day, clock


def _combine(day: date | None, clock: Clock, now: datetime) -> datetime:
    wall = now.replace(tzinfo=None, second=0, microsecond=0)
    moment = datetime.combine(day or wall.date(), time()) + timedelta(seconds=clock.seconds)
    half_day = timedelta(hours=12)
    if day is None:
        period = 2 * half_day if clock.exact else half_day
        moment = wall + (moment - wall) % period
    elif not clock.exact and (clock.seconds < _DAWN or (day == wall.date() and moment < wall)):
        moment += half_day
    return _zoned(moment.replace(tzinfo=now.tzinfo), now)


def _zoned(moment: datetime, now: datetime) -> datetime:
    """Give the moment the offset that the speaker's zone has then."""
    return moment.astimezone(UTC).astimezone(now.tzinfo)
