"""Numbers that num2words and cn2an spell come back equal. They share no data with Purport."""

import random

import pytest
from cn2an import an2cn
from num2words import num2words

from purport.languages import language_file
from purport.values import resolve

LANGUAGES = ["en", "de", "nl", "fr", "es", "it", "pt", "pl", "ru", "sv", "zh", "ja"]


def spelled(amount, code, to="cardinal"):
    if code == "zh":  # which num2words lacks
        return ("第" if to == "ordinal" else "") + an2cn(amount)
    return num2words(amount, lang=code, to=to).replace("dicott", "diciott")  # it misspells the Italian 118


def spelled_values(code):
    rng = random.Random(0)
    for amount in [*range(130), *(rng.randrange(10 ** rng.randint(3, 9)) for _ in range(570))]:
        yield "number", spelled(amount, code), amount
    for amount in [*range(1, 101), *rng.sample(range(101, 1000), 100)]:
        yield "ordinal", spelled(amount, code, "ordinal"), amount
    for _ in range(50):
        amount = rng.randrange(1, 10_000) / 100
        yield "number", spelled(amount, code), amount
        amount = rng.randrange(1, 100) * (1 if code == "pl" else -1)  # it fails on Polish negatives
        yield "temperature", spelled(amount, code), amount


@pytest.mark.parametrize("code", LANGUAGES)
def test_spelled_values_come_back_equal_and_never_as_another(code):
    cases = [*spelled_values(code)]
    read = [(text, resolve(kind, text, language_file(code)), amount) for kind, text, amount in cases]
    missed = [case for case in read if case[1] != case[2]]
    assert [case for case in missed if case[1] is not None] == []
    assert len(missed) <= 0.005 * len(cases), missed
