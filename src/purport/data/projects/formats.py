"""Tells the format of each file in a project's sources."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from ...errors import DataError
from ..examples import bio
from ..examples.example_tables import read_example_table
from ..examples.labelled import read_json_lines
from ..files import read_text, suffix_of
from ..records import Example, Project
from ..tables import JSON_LINES
from . import snips
from .folders import CONVERT, DOCUMENTS, PROJECT_FILES, TAGGED, Skipped, files_in
from .languages import is_file_name
from .yaml_nodes import Node, parse_yaml

FORMATS = "a purport.yml, JSON Lines, CSV, TSV, BIO, or a Rasa, Snips or hassil project"
_RASA_CONFIG = {"pipeline", "policies", "recipe", "assistant_id", "importers"}
_RASA_KEYS = {
    "nlu",
    "stories",
    "entities",
    "session_config",
    "forms",
    "actions",
    "e2e_actions",
    *_RASA_CONFIG,
}
_RASA_PARTS = {"version", "slots", "responses", "rules"}  # Rasa's only if there is nothing else
_HASSIL_KEYS = {"lists", "expansion_rules", "skip_words"}
_JSON_ROWS = re.compile(r'(\[\s*\{[^{}]*|\{.*)"text" *:')  # examples, in a file called .json
# A file in a folder is parsed only if it has one of these, since the rest need not even be valid YAML.
_PROMISING = re.compile(
    r"""^["']?(pipeline|intents|entities|utterances|values|lists|expansion_rules|skip_words|language)["']?:"""
    r"""|^[ -]*["']?(nlu|sentences|slot_combinations)["']?:|"intents" *:|^imports:""",
    re.MULTILINE,
)


_Kind = Literal["project", "examples", "config", "old", "other"]
_WHY_NOT = {
    "examples": "it is not part of the project's training data.",
    "other": "it is not part of the project's training data.",
    "config": "Rasa's configuration is config.yml. Name another to use it.",
    "old": CONVERT,
}


class Stated(NamedTuple):
    """A file's word on the language."""

    rank: int  # the lowest holds: purport.yml, a file that was named, one found in a folder
    language: str  # a code, or the path of a language file
    origin: str


class Found:
    """Sorts files by format, since the files of one format refer to each other and are read together."""

    def __init__(self, sources: Iterable[Path], language: str | None) -> None:
        self.project = Project()
        self.documents: dict[str, list[Node]] = {"purport": [], "rasa": [], "hassil": [], "index": []}
        self.datasets: list[snips.Dataset] = []
        self.languages: list[Stated] = []
        self._language, self._sources = language, list(sources)
        self._named = {source.resolve() for source in self._sources}
        self._used: set[Path] = set()
        self._skipped: Skipped = {}
        for source in self._sources:  # which grows by what Rasa's configs import
            self._add(source)
        self.project.unused += [
            f"{path}: {reason}" for path, reason in self._skipped.items() if path.resolve() not in self._used
        ]

    def _add(self, source: Path) -> None:
        named = not source.is_dir()
        paths = [source] if named else files_in(source, self._language, self._skipped)
        kinds = {
            path: self._sort(path, named) if suffix_of(path) in DOCUMENTS else "examples" for path in paths
        }
        for path, kind in kinds.items():
            # Beside a project's own files, a table is more likely a catalog or a report than examples.
            if kind == "examples" and "project" not in kinds.values():
                if path.resolve() not in self._used:
                    self.project.examples += _read_example_file(path, self.project.unused)
                self._used.add(path.resolve())
            elif kind != "project":
                self._skipped[path] = _WHY_NOT[kind]

    def _sort(self, path: Path, named: bool) -> _Kind:
        if path.resolve() in self._used:  # it was named, and is in a folder that was named too
            return "project"
        text = read_text(path)
        opening = text[:20_000].lstrip()
        if opening.startswith("{") and '"rasa_nlu_data"' in opening[:100]:
            if named:
                raise DataError(f"{path}: {CONVERT}")
            return "old"
        if opening.startswith(("{", "/")) and '"utterances"' in text:  # "/" opens a stray comment
            self.datasets.append(snips.from_json(path, text))
            self._take(path, "snips", self.datasets[-1].language, str(path))
            return "project"
        if _JSON_ROWS.match(opening):
            return "examples"
        if not named and not _PROMISING.search(text) and path.name not in PROJECT_FILES:
            return "other"
        roots = [(_format_of(root), root) for root in parse_yaml(text, path)]
        for kind, root in roots:
            if kind == "rasa" and not named and _is_other_config(root):
                return "config"
            if kind == "snips":
                self.datasets.append(snips.from_yaml(root))
            elif kind:
                self.documents[kind].append(root)
            elif named:
                raise root.error(f"this is no format that Purport knows. Pass {FORMATS}.")
            elif len(roots) > 1:
                self.project.unused.append(f"{root.origin}: a document in no format that Purport knows.")
            if kind:
                node, language = root.get("language"), root.optional("language")
                self._take(path, kind, str(node.file()) if is_file_name(language) else language, node.origin)
            if kind == "rasa":
                self._follow_imports(root)
        return "project" if any(kind for kind, _ in roots) else "other"

    def _follow_imports(self, config: Node) -> None:
        for item in config.get("imports").items():
            try:
                self._sources.append(item.file())
            except DataError as error:  # Rasa too goes on without it
                self.project.unused.append(str(error))

    def _take(self, path: Path, kind: str, language: str | None, origin: str) -> None:
        self._used.add(path.resolve())
        if language:
            rank = 0 if kind == "purport" else 1 if path.resolve() in self._named else 2
            self.languages.append(Stated(rank, language, origin))


def _is_other_config(root: Node) -> bool:
    """Rasa reads config.yml, and another configuration only if it is named."""
    keys = root.fields().keys()
    usual = root.path.name.partition(".")[0] == "config"
    return not usual and bool(keys & _RASA_CONFIG) and "nlu" not in keys


def _format_of(root: Node) -> str | None:
    if root.path.name.lower().removesuffix(".gz") in PROJECT_FILES:
        return "purport"
    if not isinstance(root.content, dict):
        return None
    keys = root.content.keys()

    def holds(parent: Node, key: str) -> bool:
        children = parent.content.values() if isinstance(parent.content, dict) else parent.items()
        return any(isinstance(child.content, dict) and key in child.content for child in children)

    if root.get("type").content in ("intent", "entity") or "utterances" in keys:
        return "snips"
    intents = root.get("intents")
    if keys & _RASA_KEYS or isinstance(intents.content, list):
        return "rasa"
    filled = {key for key, node in root.content.items() if not node.is_null}
    if keys & _RASA_PARTS and filled <= _RASA_PARTS:
        return "rasa"
    if root.path.name.partition(".")[0] == "config" and keys <= {"language", "version", "imports"}:
        return "rasa"
    if keys & _HASSIL_KEYS or holds(intents, "data") or holds(root.get("data"), "sentences"):
        return "hassil"
    if holds(root, "slot_combinations"):
        return "index"
    return "purport" if keys & {"intents", "examples"} or {"slots", "data"} <= keys else None


def _read_example_file(path: Path, unused: list[str]) -> list[Example]:
    suffix = suffix_of(path)
    if path.is_dir() or path.name.removesuffix(".gz") == "seq.in":
        return bio.read_parallel(path if path.is_dir() else path.parent)
    if suffix in (*JSON_LINES, *DOCUMENTS):
        return read_json_lines(path)
    if suffix in (".csv", ".parquet"):
        return read_example_table(path, unused)
    text = read_text(path)
    if suffix in TAGGED or bio.looks_tagged(text):
        return bio.read_columns(path, text)
    return read_json_lines(path) if text.lstrip().startswith("{") else read_example_table(path, unused)
