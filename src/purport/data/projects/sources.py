"""Tells each source's format, and merges what they hold into one project."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal
from unicodedata import normalize

from msgspec import structs

from ...errors import DataError, suggest
from ..catalogs import read_catalog
from ..examples import bio
from ..examples.example_tables import read_example_table
from ..examples.labelled import read_json_lines
from ..files import read_text, suffix_of
from ..records import TEMPLATE_MARK, Blank, Catalog, Example, Project, SlotSpec, outside_spans
from ..tables import JSON_LINES
from . import snips
from .folders import DOCUMENTS, PROJECT_FILES, TAGGED, files_in
from .hassil_sentences import read_hassil
from .languages import checked_code, guess_code
from .project_file import data_paths, read_project_file
from .rasa import read_rasa
from .wordings import leaves
from .yaml_nodes import Node, parse_yaml

log = logging.getLogger(__name__)

_FORMATS = "a purport.yml, JSON Lines, CSV, TSV, BIO, or a Rasa, Snips or hassil project"
_SAMPLE = 500  # examples, from which to tell the language
_RASA_KEYS = {"nlu", "pipeline", "stories", "entities", "session_config", "forms", "actions"}
_HASSIL_KEYS = {"lists", "expansion_rules", "skip_words"}
_JSON_ROWS = re.compile(r'(\[\s*\{[^{}]*|\{.*)"text" *:')  # examples, in a file called .json
# A file in a folder is parsed only if it has one of these, since the rest need not even be valid YAML.
_PROMISING = re.compile(
    r"""^["']?(nlu|pipeline|intents|entities|utterances|values|lists|expansion_rules|skip_words|language)["']?:"""
    r"""|^[ -]*(sentences|slot_combinations):|"intents" *:""",
    re.MULTILINE,
)


def read_project(
    sources: Sequence[Path], catalogs: Mapping[str, Sequence[Path]] = {}, language: str | None = None
) -> Project:
    """Read and check everything that training needs. Every slot in use gets an entry in `slots`."""
    given = {name: [read_catalog(path, name) for path in paths] for name, paths in catalogs.items()}
    project = _read(sources, given, language, ())
    where = ", ".join(map(str, sources))
    if stated := language or project.language:
        project.language = checked_code(stated, "--language" if language else where)
    else:
        project.language = guess_code(_wordings(project))
    if not project.examples and not project.templates:
        raise DataError(f"{where}: there are no examples here. Pass {_FORMATS}.")
    used = dict.fromkeys(span.slot for example in project.examples for span in example.slots)
    for template in project.templates:
        used.update(
            (part.slot, None) for part in leaves(template.wording) if isinstance(part, Blank) and part.slot
        )
    if not used and not project.templates and not any(example.intent for example in project.examples):
        raise DataError(
            f"{project.examples[0].origin}: no example has an intent or a slot. Add `intent` or `slots`."
        )
    for name in sorted(project.slots.keys() - used.keys() - {spec.entity for spec in project.slots.values()}):
        project.unused.append(f"{where}: the slot {name!r}, which no example or template has.")
    project.slots = {
        name: project.slots.get(name) or SlotSpec() for name in {**project.slots, **used} if name in used
    }
    project.templates = [structs.replace(t, origin=t.origin + TEMPLATE_MARK) for t in project.templates]
    _attach(project, given)
    _warn_of_respellings("slots", used)
    _warn_of_respellings("intents", dict.fromkeys(e.intent for e in project.examples if e.intent))
    return project


def read_examples(path: Path) -> list[Example]:
    """Read the labelled examples of a test or development set, in any format."""
    if examples := _read([path], {}, None, ()).examples:
        return examples
    raise DataError(f"{path}: there are no examples here. Pass {_FORMATS}.")


def _wordings(project: Project) -> Iterator[str]:
    """Yield a sample of the project's own words, without the names in its slots."""
    for example in project.examples[:: 1 + len(project.examples) // _SAMPLE]:
        yield from outside_spans(example.text, ((span.start, span.end) for span in example.slots))
    for template in project.templates[:_SAMPLE]:
        yield from (part for part in leaves(template.wording) if isinstance(part, str))


def _read(
    sources: Sequence[Path],
    given: dict[str, list[Catalog]],
    language: str | None,
    parents: tuple[Path, ...],
) -> Project:
    found = _Found()
    for source in dict.fromkeys(sources):
        found.add(source, language)
    project, documents = found.project, found.documents
    if found.datasets:
        project.absorb(snips.read_snips(found.datasets))
    if documents["rasa"]:
        project.absorb(read_rasa(documents["rasa"]))
    if documents["hassil"]:
        project.absorb(read_hassil(documents["hassil"], given, next(iter(documents["index"]), None)))
    for root in documents["purport"]:
        if root.path.resolve() in parents:
            raise root.error("this project includes itself under `data`. Name its data files instead.")
        chain = (*parents, root.path.resolve())
        data = _read(data_paths(root), given, language or root.optional("language"), chain)
        project.absorb(read_project_file(root, data, given))
    return project


class _Found:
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
                raise root.error(f"this is no format that Purport knows. Pass {_FORMATS}.")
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
    if suffix not in (*JSON_LINES, *DOCUMENTS, ".csv", ".parquet"):
        text = read_text(path)
        if suffix in TAGGED or bio.looks_tagged(text):
            return bio.read_columns(path, text)
        if not text.lstrip().startswith("{"):
            return read_example_table(path, unused)
    return read_example_table(path, unused) if suffix in (".csv", ".parquet") else read_json_lines(path)


def _attach(project: Project, given: Mapping[str, list[Catalog]]) -> None:
    """Give each catalog to the slot of its name, or to every slot of the entity of that name."""
    for name, catalogs in given.items():
        keys = [key for key, spec in project.slots.items() if name in (key, spec.entity)]
        if not keys:
            raise DataError(f"{catalogs[0].origin}: unknown slot {name!r}. {suggest(name, project.slots)}")
        for key in keys:
            project.slots[key] = replace(project.slots[key], catalogs=project.slots[key].catalogs + catalogs)


def _warn_of_respellings(kind: str, names: Iterable[str]) -> None:
    first: dict[str, str] = {}
    for name in names:
        if (other := first.setdefault(normalize("NFKC", name).lower().rstrip("."), name)) != name:
            log.warning(
                "%r and %r are taken as two %s. If they are one, spell them alike.", other, name, kind
            )
