"""Moves an example's labels onto what a recognizer made of it."""

from msgspec.structs import replace
from rapidfuzz.distance import Indel, Levenshtein

from ..data.records import Example, Span
from ..text.tokens import START, STOP, folded_tokens, tokens_of

_RECOGNIZABLE = 0.5  # the likeness under which what was heard no longer stands for what was said


def as_heard(example: Example, text: str) -> Example | None:
    """Return the example as `text`, or None if too little of it is left."""
    if text == example.text:
        return example
    tokens = tokens_of([example.text, text])
    words, offsets, cut = folded_tokens(tokens), tokens.rows[:, [START, STOP]].tolist(), tokens.first.item(1)
    said, heard = " ".join(words[:cut]), " ".join(words[cut:])
    if said == heard:
        return example
    if Indel.normalized_similarity(said, heard) < _RECOGNIZABLE:
        return None
    # Each letter takes the label of the one it lines up with, and each word that of most of its letters.
    owners = [
        next((n for n, span in enumerate(example.slots) if span.start < stop and start < span.end), -1)
        for word, (start, stop) in zip(words[:cut], offsets, strict=False)
        for _ in range(len(word) + 1)
    ]
    moved: list[int] = []
    for _, start, end, heard_start, heard_end in Levenshtein.opcodes(said, heard).as_list():
        size = heard_end - heard_start
        moved += owners[start:end] if end - start == size else [owners[start]] * size
    spans: dict[int, Span] = {}
    at = 0
    for word, (start, stop) in zip(words[cut:], offsets[cut:], strict=True):
        letters, at = moved[at : at + len(word)], at + len(word) + 1
        if (owner := max(letters, key=letters.count, default=-1)) >= 0:
            spans[owner] = Span(
                example.slots[owner].slot, spans[owner].start if owner in spans else start, stop
            )
    kept = len(spans) == len(example.slots) and all(
        Indel.normalized_similarity(
            example.text[own.start : own.end].lower(), text[span.start : span.end].lower()
        )
        >= _RECOGNIZABLE
        for own, span in zip(example.slots, spans.values(), strict=True)
    )
    return replace(example, text=text, slots=tuple(spans.values()), nbest=()) if kept else None
