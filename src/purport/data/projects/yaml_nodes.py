"""YAML as nodes that know their line. Every scalar is text, so that `yes`, `off` and `7:30` stay as typed."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

from ...errors import DataError, suggest
from ..files import tidy
from ..records import Value

MAX_DEPTH = 64
MAX_ALIASED = 2_000_000  # the nodes and characters that aliases may add to a file

_QUOTE_IT = "Put quotes around text that starts with [ or {, or holds a colon and a space."
# Flags for a whole regular expression, and the escapes and sets in which the same characters are no flags.
_FLAGS = re.compile(r"\(\?([aiLmsux]+)\)|\\.|\[\^?\]?(?:\\.|[^\\\]])*+\]?", re.DOTALL)


@dataclass(slots=True)
class Node:
    content: "str | list[Node] | dict[str, Node]"
    path: Path
    line: int
    style: str = ""  # a scalar's quote or block mark

    @property
    def origin(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def is_null(self) -> bool:
        return not self.style and self.content in ("", "~", "null")

    def error(self, message: str) -> DataError:
        return DataError(f"{self.origin}: {message}")

    def text(self) -> str:
        if not isinstance(self.content, str):
            raise self.error(f"expected text here, not a list or a mapping. {_QUOTE_IT}")
        return self.content.strip()

    def name(self) -> str:
        if not self.text():
            raise self.error("this is empty. Fill it in, or delete it.")
        return self.text()

    def value(self) -> Value:
        """Return a number or a truth value where one is written plainly, else the text."""
        text = self.text()
        if not self.style and re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", text):
            return float(text) if "." in text else int(text)
        return text.lower() == "true" if not self.style and text.lower() in ("true", "false") else text

    def number(self) -> float:
        if not re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,9})?", self.text()):
            raise self.error(f"{self.text()!r} is not a number. Write it in plain digits.")
        return float(self.text())

    def pattern(self) -> str:
        """Return a regular expression that compiles. As in Rasa's Python, `(?i)` anywhere covers it all."""
        flags = "".join(dict.fromkeys("".join(_FLAGS.findall(self.name()))))
        rest = _FLAGS.sub(lambda found: "" if found[1] else found[0], self.name())
        try:
            return re.compile(f"(?{flags}){rest}" if flags else rest).pattern
        except (re.error, RecursionError, OverflowError) as error:
            raise self.error(
                f"the regular expression {self.text()[:80]!r} is wrong: {error}. Correct it."
            ) from error

    def file(self) -> Path:
        """Return the file or folder that is named here."""
        written = self.name().replace("\\", "/")
        for form in (written, normalize("NFD", written)):  # reading the YAML composed its accents
            path = self.path.parent / os.path.expanduser(form)  # noqa: PTH111
            if os.path.exists(path):  # noqa: PTH110 (these two never raise on an odd name)
                return path
        raise self.error(f"there is no file {written!r}. Give its path from the folder of {self.path.name}.")

    def items(self) -> list["Node"]:
        """Return a list's items. Anything else stands for a list of one."""
        return self.content if isinstance(self.content, list) else [] if self.is_null else [self]

    def lines(self) -> list["Node"]:
        """Return the lines of a block of text that are not blank."""
        first = self.line + (self.style in ("|", ">"))
        lines = enumerate(str(self.content).split("\n"), first)
        return [Node(line.strip(), self.path, number, "'") for number, line in lines if line.strip()]

    def fields(self, allowed: Collection[str] | None = None) -> dict[str, "Node"]:
        if self.is_null:
            return {}
        if not isinstance(self.content, dict):
            raise self.error("expected `key: value` lines here. Check the indentation.")
        for key, node in self.content.items():
            if allowed is not None and key not in allowed:
                raise node.error(f"unknown key {key!r}. {suggest(key, allowed)}")
        return self.content

    def get(self, key: str) -> "Node":
        """Return a field, which is null if it is missing."""
        return self.fields().get(key) or Node("", self.path, self.line)

    def need(self, key: str) -> "Node":
        if key not in self.fields():
            raise self.error(f"{key!r} is missing here. Add it.")
        return self.get(key)

    def optional(self, key: str) -> str | None:
        return None if self.get(key).is_null else self.get(key).text()

    def flag(self, key: str, default: bool = False) -> bool:
        word = (self.optional(key) or str(default)).lower()
        if word not in ("true", "yes", "on", "false", "no", "off"):
            raise self.get(key).error(f"{key} is {word!r}. Write true or false.")
        return word in ("true", "yes", "on")


def parse_yaml(text: str, path: Path) -> list[Node]:
    """Return the documents that are not empty."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        documents = _compose(yaml.parse(tidy(text), loader), path)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise DataError(
            f"{path}:{line}: this is not valid YAML ({error.problem}). Indent with spaces. {_QUOTE_IT}"
        ) from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise DataError(f"{path}: {str(error).splitlines()[0]}. Remove that character.") from error
    return [document for document in documents if not document.is_null]


def _compose(events: Any, path: Path) -> list[Node]:
    """Build nodes from events. PyYAML's own composer has no limits, and deep nesting crashes it."""
    documents: list[Node] = []
    unclosed: list[tuple[Node, list[Node], str | None, int]] = []  # node, siblings, anchor, size before it
    anchors: dict[str, tuple[Node, int]] = {}
    children, size, aliased = documents, 0, 0
    for event in events:
        kind, line = type(event).__name__, event.start_mark.line + 1
        if kind == "ScalarEvent":
            children.append(Node(event.value, path, line, event.style or ""))
            size += len(event.value) + 1
            if event.anchor:
                anchors[event.anchor] = children[-1], len(event.value) + 1
        elif kind == "AliasEvent":
            if event.anchor not in anchors:
                raise DataError(f"{path}:{line}: no anchor is called {event.anchor!r}. Quote a leading *.")
            node, added = anchors[event.anchor]
            children.append(node)
            size, aliased = size + added, aliased + added
            if aliased > MAX_ALIASED:
                raise DataError(f"{path}:{line}: aliases add over {MAX_ALIASED:,} characters. Use fewer.")
        elif kind in ("SequenceStartEvent", "MappingStartEvent"):
            if len(unclosed) == MAX_DEPTH:
                raise DataError(f"{path}:{line}: this is nested over {MAX_DEPTH} levels deep. Flatten it.")
            unclosed.append((Node([], path, line), children, event.anchor, size))
            children, size = [], size + 1
        elif kind in ("SequenceEndEvent", "MappingEndEvent"):
            node, siblings, anchor, before = unclosed.pop()
            node.content = children if kind == "SequenceEndEvent" else _pair_up(children)
            children = siblings
            children.append(node)
            if anchor:
                anchors[anchor] = node, size - before
    return documents


def _pair_up(children: list[Node]) -> dict[str, Node]:
    merged: dict[str, Node] = {}
    fields: dict[str, Node] = {}
    for key, node in zip(children[::2], children[1::2], strict=True):
        if key.content == "<<":
            for other in node.items():
                merged = other.fields() | merged
        elif key.text() in fields:
            raise key.error(f"the key {key.text()!r} appears twice. Join the two, or rename one.")
        else:
            # A collection is pointed to by its key's line, above that of its first item.
            fields[key.text()] = node if node.style else Node(node.content, key.path, key.line)
    return merged | fields
