"""Tells a file's encoding. A code page cannot be known for certain, so the language counts too."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import filterfalse, islice
from pathlib import Path

from ..languages import base_code

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_WESTERN = "cp1252"
_PAGES = {  # what Windows saves in, by language
    "cp1250": ("bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr"),
    "cp1251": ("be", "bg", "kk", "mk", "ru", "uk"),
    "cp1253": ("el",),
    "cp1254": ("az", "tr"),
    "cp1255": ("he",),
    "cp1256": ("ar", "fa", "ur"),
    "cp1257": ("et", "lt", "lv"),
    "cp874": ("th",),
    "cp932": ("ja",),
    "cp949": ("ko",),
    "gb18030": ("zh",),
    "big5hkscs": ("yue",),
}
_FAVOUR = 3  # for the language's own page: in a file with few accents, the detector rates several alike
_SAMPLE = 20  # lines


@dataclass
class Reading:
    """The language that files are expected in, and how those that were not Unicode have been read."""

    language: str | None
    guesses: dict[tuple[Path, str], str] = field(default_factory=dict)  # by file and code page, a sample

    def suits(self, language: str | None) -> bool:
        """Tell whether expecting that language would have made no difference."""
        return not self.guesses or _page_of(language) == _page_of(self.language)


_reading: ContextVar[Reading] = ContextVar("reading")


@contextmanager
def written_in(language: str | None) -> Iterator[Reading]:
    """Expect this language of every file that is read in the block. Guesses are reported at its end."""
    token = _reading.set(reading := Reading(language))
    try:
        yield reading
    finally:
        _reading.reset(token)
        for (path, page), shown in reading.guesses.items():
            _report(path, page, shown)


def encoding_of(block: bytes, path: Path) -> str | None:
    """Return the encoding of a file that has this block, or None if it is not text."""
    if 0 not in block:
        with suppress(UnicodeDecodeError):  # the usual case, which needs no detector
            return "utf-8-sig" if block.decode().startswith("\ufeff") else "utf-8"
    from chardet import detect_all

    reading = _reading.get(None)
    own = _page_of(reading.language if reading else None)
    lines = _telling_lines(block)
    sample = block if 0 in block[:4] else b"\n".join([*lines, b""])  # in UTF-16, no byte ends a line
    fits = detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=len(sample),
        include_encodings=(*UNICODE, _WESTERN, *_PAGES),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    best = max(fits, key=lambda fit: fit["confidence"] * (_FAVOUR if fit["encoding"] == own else 1))
    if (encoding := best["encoding"]) and encoding not in UNICODE:
        shown = b" / ".join(lines[:3]).decode(encoding, "replace")[:120]
        if reading:
            reading.guesses.setdefault((path, encoding), shown)
        else:
            _report(path, encoding, shown)
    return encoding


def _telling_lines(block: bytes) -> list[bytes]:
    """Leave out ASCII, which drowns the rest, and stray lines among UTF-8, which decoding will point to."""
    lines = [*islice(filterfalse(bytes.isascii, block.splitlines()), _SAMPLE)]
    sound = [line for line in lines if line.decode(errors="ignore").encode() == line]
    return sound if 2 * len(sound) >= len(lines) else lines


def _page_of(language: str | None) -> str:
    return next((page for page, codes in _PAGES.items() if base_code(language or "") in codes), _WESTERN)


@lru_cache(64)  # some readers pass over a file twice
def _report(path: Path, page: str, shown: str) -> None:
    logging.getLogger(__name__).warning(
        "%s is not Unicode, and was read as %s: %r. If that is wrong, save it as UTF-8.", path, page, shown
    )
