"""Settles a project's language. Under a wrong one, negations and numbers would pass unnoticed."""

import logging
import re
from collections.abc import Iterable

from ...errors import DataError
from ...languages import base_code
from ...text.language import common_words

_WORD = re.compile(r"[ぁ-ヿ一-鿿]|[^\W\d_ぁ-ヿ一-鿿]+")  # in Chinese and Japanese, a character
_UNLISTED = 2.0  # the Zipf frequency of a word that a language's list lacks
_PLAINLY_ENGLISH = 4.2  # the mean Zipf frequency from which no other language is tried
_LEAD = 1.0  # by how much another must beat English


def checked_code(given: str, origin: str) -> str:
    """Return the code as the libraries know it: "en" for "ENG", "nb" for "no"."""
    from langcodes import standardize_tag, tag_is_valid

    code = given.strip().lower()
    if not tag_is_valid(code):
        raise DataError(f"{origin}: {given!r} is no language code. Write one such as en, de or pt-BR.")
    base = base_code(code)
    usual = base if len(base) == 2 else base_code(standardize_tag(base, macro=True))
    return {"no": "nb"}.get(usual, usual) + code[len(base) :]


def guess_code(texts: Iterable[str]) -> str | None:
    """Return the language in which the words are commonest, unless that may be English."""
    from wordfreq import available_languages

    words = _WORD.findall(" ".join(texts).casefold())

    def commonness(code: str) -> float:
        # Past the cache, which would keep every language's list.
        zipfs = dict(zip(*(common_words if code == "en" else common_words.__wrapped__)(code), strict=True))
        return float(sum(zipfs.get(word, _UNLISTED) for word in words) / len(words))

    if not words or (english := commonness("en")) >= _PLAINLY_ENGLISH:
        return None
    best, code = max((commonness(code), code) for code in available_languages("small"))
    if best < english + _LEAD:
        return None
    logging.getLogger(__name__).warning("The examples seem to be in %r. If not, pass --language.", code)
    return code
