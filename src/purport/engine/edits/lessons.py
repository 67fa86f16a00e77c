"""Lessons as they are kept in a model folder: a JSON line each, in a file that is replaced as a whole."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path

from msgspec import MsgspecError, Struct, json

from ...data.examples.labelled import labelled
from ...data.records import Example, Span, Value
from ...errors import DataError, ModelError
from ...storage.atomic import swapping

LESSONS = "lessons.jsonl"


class Naming(Struct, frozen=True, omit_defaults=True):
    """What a lesson put in a catalog: an entry, an alias of one, or both."""

    slot: str
    name: str
    id: str
    alias: str | None = None
    added: bool = False  # the entry itself


class Lesson(Struct, frozen=True):
    id: str
    text: str
    intent: str | None  # None for a text to refuse
    slots: tuple[Span, ...] = ()
    fixed: dict[str, Value] = {}
    context: str = ""
    new: bool = False  # the project had no such intent
    names: tuple[Naming, ...] = ()

    def example(self) -> Example:
        fixed = tuple(sorted(self.fixed.items()))
        return labelled(
            self.text, [*self.slots], self.id, intent=self.intent, fixed=fixed, context=self.context
        )


def read_lessons(folder: Path) -> bytes:
    try:
        return (folder / LESSONS).read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise ModelError(f"Cannot read {folder / LESSONS}: {error.strerror}.") from error


def decode_lessons(data: bytes, folder: Path) -> list[Lesson]:
    lessons = []
    for number, line in enumerate(data.removeprefix(BOM_UTF8).splitlines(), 1):
        try:
            if line.strip():
                lessons.append(json.decode(line, type=Lesson))
                lessons[-1].example()  # checks the slots' offsets
        except (MsgspecError, UnicodeError, RecursionError, DataError) as error:
            raise ModelError(
                f"{folder / LESSONS}:{number}: this lesson is damaged ({error}). Mend or delete the line."
            ) from error
    return lessons


def write_lessons(folder: Path, lessons: Sequence[Lesson]) -> bytes:
    data = json.Encoder().encode_lines(lessons)
    with swapping(folder / LESSONS) as file:
        file.write(data)
    return data
