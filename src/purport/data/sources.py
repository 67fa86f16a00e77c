"""Tells each source's format, and merges what they hold into one project."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import DataError, suggest
from .catalogs import read_catalog
from .examples import read_json_lines
from .records import Example, Project, SlotSpec


def read_project(sources: Sequence[Path], catalogs: Mapping[str, Sequence[Path]] = {}) -> Project:
    """Read and check everything that training needs. Every slot in use gets an entry in `slots`."""
    project = Project(examples=[example for path in sources for example in read_examples(path)])
    for name in dict.fromkeys(span.slot for example in project.examples for span in example.slots):
        project.slots[name] = SlotSpec()
    for name, paths in catalogs.items():
        if name not in project.slots:
            raise DataError(f"{paths[0]}: no example has the slot {name!r}. {suggest(name, project.slots)}")
        project.slots[name].catalogs += [read_catalog(path, name) for path in paths]
    return project


def read_examples(path: Path) -> list[Example]:
    """Read the labelled examples of a test or development set, in any format."""
    if examples := read_json_lines(path):
        return examples
    raise DataError(f"{path}:1: there are no examples here. Add some.")
