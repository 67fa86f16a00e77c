"""Sets a name apart from the rest of its word, as a parse does: "{room}licht" teaches "Küche licht"."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from ..data.records import Example, SlotSpec
from ..languages import LanguageFile
from ..text.characters import KIND_BITS, LETTER, character_table
from ..text.endings import endings_of

_LETTERS = re.compile(r"[^\W\d_]*")


def names_apart(example: Example, specs: Mapping[str, SlotSpec], language: LanguageFile) -> Example:
    """Letters that are only an ending or a link are dropped."""
    text, spans = example.text, sorted(example.slots, key=lambda span: span.start)
    for at in reversed(range(len(spans))):
        span, spec = spans[at], specs.get(spans[at].slot)
        if not (_is_inside_word(text, span.end) and spec and spec.catalogs and not spec.type):
            continue
        limit = spans[at + 1].start if at + 1 < len(spans) else len(text)
        found = _LETTERS.match(text, span.end, max(limit, span.end))
        rest = found[0] if found else ""
        kept = "" if endings_of(language).is_ending(rest.lower()) else rest
        after = text[span.end + len(rest) :]
        new = (
            f" {kept} " if kept and after[:1].isalpha() else f" {kept}" if kept or after[:1].isalpha() else ""
        )
        text, shift = text[: span.end] + new + after, len(new) - len(rest)
        spans[at + 1 :] = [replace(s, start=s.start + shift, end=s.end + shift) for s in spans[at + 1 :]]
    return example if text == example.text else replace(example, text=text, slots=tuple(spans))


def _is_inside_word(text: str, at: int) -> bool:
    if not (0 < at < len(text) and text[at].isalpha()):
        return False
    table = character_table()
    points = map(ord, text[at - 1 : at + 1])
    return all(point < len(table) and table[point, 0] % (1 << KIND_BITS) == LETTER for point in points)
