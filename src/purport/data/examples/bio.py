"""Reads BIO-tagged text: CoNLL columns, or a folder with seq.in, seq.out and label."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import DataError
from ..files import read_text
from ..records import Example, Span
from .labelled import labelled

_TAG = re.compile(r"O|[BIESLU][-_]\S+")
_COMMENT = re.compile(r"#\s*([\w-]+)\s*[:=]\s*(.*)")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")  # Chinese and Japanese

_Row = tuple[int, list[str]]  # a line's number and its columns


def looks_tagged(text: str) -> bool:
    rows = [line.split() for line in text[:4000].split("\n") if line.strip() and line[0] != "#"]
    return 2 * sum(len(row) > 1 and any(map(_TAG.fullmatch, row)) for row in rows) > len(rows)


def read_columns(path: Path, text: str) -> list[Example]:
    """Read a word and its tag on each line, in either order, with blank lines between examples."""
    blocks = list(_blocks(text))
    sample = [columns for rows, _ in blocks[:500] for _, columns in rows if len(columns) > 1]
    if not sample:
        return []
    width = max(set(map(len, sample)), key=list(map(len, sample)).count)
    columns = list(zip(*(row for row in sample if len(row) == width), strict=True))
    tag_at = max(range(width), key=lambda at: (sum(bool(_TAG.fullmatch(cell)) for cell in columns[at]), at))
    others = [at for at in range(width) if at != tag_at]
    word_at = others[1] if width > 2 and "".join(columns[others[0]]).isdecimal() else others[0]
    examples = []
    for rows, notes in blocks:
        if len(rows) > 1 and len(rows[-1][1]) == 1:  # some sets close each example with its intent
            notes["intent"] = rows.pop()[1][0]
        for line, row in rows:
            if len(row) != width:
                raise DataError(
                    f"{path}:{line}: expected {width} columns, with a word and its tag. Fix the line."
                )
        tagged = [(row[word_at], row[tag_at], line) for line, row in rows]
        examples.append(_example(tagged, path, rows[0][0], notes.get("intent"), notes.get("domain")))
    return examples


def read_parallel(folder: Path) -> list[Example]:
    """Read words from seq.in, and from the same line of seq.out and label their tags and intent."""
    paths = [parallel_file(folder, name) for name in ("seq.in", "seq.out", "label")]
    words, tags, intents = (read_text(path).rstrip().split("\n") if path else [] for path in paths)
    for path, lines in zip(paths, (words, tags, intents), strict=True):
        if path and len(lines) != len(words):
            raise DataError(
                f"{path}:{len(lines)}: {len(lines)} lines, but seq.in has {len(words)}. Align them."
            )
    examples = []
    for at, line in enumerate(words):
        said = line.split()
        marks = tags[at].split() if tags else ["O"] * len(said)
        if len(marks) != len(said):
            raise DataError(
                f"{paths[1]}:{at + 1}: {len(marks)} tags for {len(said)} words. Give each word one."
            )
        if said:
            tagged = [(word, tag, at + 1) for word, tag in zip(said, marks, strict=True)]
            path = paths[1] or folder / "seq.in"
            examples.append(_example(tagged, path, at + 1, intents[at] if intents else None, None))
    return examples


def parallel_file(folder: Path, name: str) -> Path | None:
    return next((path for path in (folder / name, folder / f"{name}.gz") if path.is_file()), None)


def _blocks(text: str) -> Iterator[tuple[list[_Row], dict[str, str]]]:
    rows: list[_Row] = []
    notes: dict[str, str] = {}
    for number, line in enumerate([*text.split("\n"), ""], 1):
        columns = line.split()
        if not columns:
            if rows:
                yield rows, notes
            rows, notes = [], {}
        elif not rows and (comment := _COMMENT.match(line)):
            notes[comment[1].lower()] = comment[2]
        elif columns[0] != "-DOCSTART-" and (line[0] != "#" or any(map(_TAG.fullmatch, columns))):
            rows.append((number, columns))


def _example(
    tagged: list[tuple[str, str, int]], path: Path, first: int, intent: str | None, domain: str | None
) -> Example:
    text, inside = "", ""
    spans: list[Span] = []
    for word, tag, line in tagged:
        if not _TAG.fullmatch(tag):
            raise DataError(f"{path}:{line}: {tag[:50]!r} is not a tag. Write O, B-slot or I-slot.")
        if text and not (_UNSPACED.match(word) and _UNSPACED.match(text[-1])):
            text += " "
        if tag != "O":
            start = spans.pop().start if tag[0] in "IEL" and inside == tag[2:] else len(text)
            spans.append(Span(tag[2:], start, len(text) + len(word)))
        text += word
        inside = tag[2:] if tag[0] in "BI" else ""
    return labelled(text, spans, f"{path}:{first}", intent=intent, domain=domain)
