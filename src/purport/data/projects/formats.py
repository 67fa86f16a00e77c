"""Tells the format of each file in a project's sources."""

import re
from pathlib import Path
from typing import Literal

from ..examples import bio
from ..examples.example_tables import read_example_table
from ..examples.labelled import read_json_lines
from ..files import read_text, suffix_of
from ..records import Example, Project
from ..tables import JSON_LINES
from . import snips
from .folders import DOCUMENTS, PROJECT_FILES, TAGGED, files_in
from .yaml_nodes import Node, parse_yaml

FORMATS = "a purport.yml, JSON Lines, CSV, TSV, BIO, or a Rasa, Snips or hassil project"
_RASA_KEYS = {"nlu", "pipeline", "stories", "entities", "session_config", "forms", "actions"}
_HASSIL_KEYS = {"lists", "expansion_rules", "skip_words"}
_JSON_ROWS = re.compile(r'(\[\s*\{[^{}]*|\{.*)"text" *:')  # examples, in a file called .json
# A file in a folder is parsed only if it has one of these, since the rest need not even be valid YAML.
_PROMISING = re.compile(
    r"""^["']?(nlu|pipeline|intents|entities|utterances|values|lists|expansion_rules|skip_words|language)["']?:"""
    r"""|^[ -]*(sentences|slot_combinations):|"intents" *:""",
    re.MULTILINE,
)


class Found:
    """Sorts files by format, since the files of one format refer to each other and are read together."""

    def __init__(self) -> None:
        self.project = Project()
        self.documents: dict[str, list[Node]] = {"purport": [], "rasa": [], "hassil": [], "index": []}
        self.datasets: list[snips.Dataset] = []

    def add(self, source: Path, language: str | None) -> None:
        named, unused = not source.is_dir(), self.project.unused
        paths = [source] if named else files_in(source, language, unused)
        kinds = {
            path: self._sort(path, named) if suffix_of(path) in DOCUMENTS else "examples" for path in paths
        }
        for path, kind in kinds.items():
            # Beside a project's own files, a table is more likely a catalog or a report than examples.
            if kind == "examples" and "project" not in kinds.values():
                self.project.examples += _read_example_file(path, unused)
            elif kind != "project":
                unused.append(f"{path}: it is not part of the project's training data.")

    def _sort(self, path: Path, named: bool) -> Literal["project", "examples", "other"]:
        text = read_text(path)
        opening = text[:20_000].lstrip()
        if opening.startswith("{") and '"utterances"' in text:
            self.datasets.append(snips.from_json(path, text))
            return "project"
        if _JSON_ROWS.match(opening):
            return "examples"
        if not named and not _PROMISING.search(text) and path.name not in PROJECT_FILES:
            return "other"
        roots = [(_format_of(root), root) for root in parse_yaml(text, path)]
        for kind, root in roots:
            if kind == "snips":
                self.datasets.append(snips.from_yaml(root))
            elif kind:
                self.documents[kind].append(root)
            elif named:
                raise root.error(f"this is no format that Purport knows. Pass {FORMATS}.")
            elif len(roots) > 1:
                self.project.unused.append(f"{root.origin}: a document in no format that Purport knows.")
        return "project" if any(kind for kind, _ in roots) else "other"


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
    if keys & _RASA_KEYS or isinstance(root.get("intents").content, list):
        return "rasa"
    if keys & _HASSIL_KEYS or holds(root.get("intents"), "data") or holds(root.get("data"), "sentences"):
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
