"""Scores one reader of values on the job in standard input. It runs alone, as a peer may have its own Python.

Every reader is told each phrase's type. A peer gets credit for a value that it found in part of a phrase.
"""

import json
import sys
import time
from contextlib import suppress
from datetime import datetime

NOW = datetime(2025, 3, 26, 12)


def purport_reader(language):
    from purport import resolve

    def read(kind, phrase):
        value = resolve(kind, phrase, language, NOW)
        return value[:19] if isinstance(value, str) else value

    return read


def dateparser_reader(language):
    """What a user would write with libraries alone: text2num where it has the language, then dateparser."""
    from dateparser.date import DateDataParser
    from text_to_num import alpha2digit

    dates, lengths = (
        DateDataParser([language], settings={"RELATIVE_BASE": NOW, "PREFER_DATES_FROM": side})
        for side in ("future", "past")
    )

    def read(kind, phrase):
        with suppress(ValueError):
            phrase = alpha2digit(phrase, language, 0)
        if kind == "number":
            return float(phrase.replace(",", "."))
        moment = (lengths if kind == "duration" else dates).get_date_data(phrase).date_obj
        return moment and (abs(moment - NOW).total_seconds() if kind == "duration" else as_kind(kind, moment))

    return read


def ovos_reader(language):
    from ovos_date_parser import extract_datetime, extract_duration
    from ovos_number_parser import extract_number

    def read(kind, phrase):
        if kind == "number":
            return extract_number(phrase, language) or None
        if kind == "duration":
            return extract_duration(phrase, language)[0].total_seconds()
        return as_kind(kind, extract_datetime(phrase, language, NOW)[0])

    return read


def as_kind(kind, moment):
    return moment.strftime({"date": "%Y-%m-%d", "time": "%H:%M:%S", "datetime": "%Y-%m-%dT%H:%M:%S"}[kind])


def main():
    job = json.load(sys.stdin)
    readers = {"Purport": purport_reader, "dateparser": dateparser_reader, "OVOS": ovos_reader}
    read = readers[sys.argv[1]](job["language"])

    def timed(kind, phrase):
        started, value = time.process_time(), None
        with suppress(Exception):  # the peers raise on much that they cannot read
            value = read(kind, phrase)
        return value, time.process_time() - started

    for kind, phrase in job["warm_up"]:
        timed(kind, phrase)
    result = {"right": 0, "wrong": 0, "new": 0, "seen": 0}
    timed_count = sum(kind != "number" for kind, *_ in job["cases"])  # dateparser reads no numbers
    for kind, expected, phrase in job["cases"]:
        value, seconds = timed(kind, phrase)
        is_right = value == (
            float(expected) if expected and kind in ("number", "duration") else expected or None
        )
        result["right"] += is_right
        result["wrong"] += not is_right and value is not None
        if kind != "number":
            result["new"] += seconds / timed_count
            result["seen"] += timed(kind, phrase)[1] / timed_count
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main()
