"""Splits text into the words and figures that values are made of."""

import re
import unicodedata

# Thai, Lao, kana, ideographs and Hangul, where each character is taken as a word.
_UNSPACED = r"\u0e00-\u0eff\u3005-\u3007\u3040-\u30fa\u30fc-\u9fff\uac00-\ud7a3"
_SEPARATING = r"""\s.,;:!?¿¡'’"“”„«»()。、，！？「」・\-–−"""
_SIGNS = r"%°º℃℉％+/¼-¾⅐-⅞"
WORD = re.compile(
    rf"[^{_SEPARATING}{_SIGNS}{_UNSPACED}\d]+"
    r"|(?:(?<![\w.,])[.,])?\d+(?:[-–.,:/⁄．：]\d+)*(?:\.(?=.*\w))?"
    rf"|(?<![^\s({_UNSPACED}])[-–−](?= ?[.,]?\d)|[^{_SEPARATING}]"
)
UNSPACED = re.compile(f"[{_UNSPACED}]")

_SPELLINGS = {"−": "-", "–": "-", "⁄": "/", "\xad": "", "ё": "е", "Ё": "е"}
_VULGAR_FRACTION = re.compile("(?=[¼-¾⅐-⅞])")
_ACCENT = re.compile("[\u0300-\u036f]")


def words_of(text: str) -> list[str]:
    if not text.isascii():
        if not unicodedata.is_normalized("NFKC", text):
            text = unicodedata.normalize("NFKC", _VULGAR_FRACTION.sub(" ", text).replace("º", "°"))
        for written, usual in _SPELLINGS.items():
            text = text.replace(written, usual)
    return WORD.findall(text.casefold())


def key_of(phrase: str) -> str:
    return " ".join(words_of(phrase))


def without_accents(key: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", key))).replace("ł", "l")
