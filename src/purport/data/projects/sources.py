"""Merges what the sources hold, whatever their formats, into one checked project."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from msgspec import structs

from ...errors import DataError, suggest
from ..catalogs import read_catalog
from ..records import TEMPLATE_MARK, Blank, Catalog, Example, Project, SlotSpec, outside_spans
from . import snips
from .formats import FORMATS, Found
from .hassil_sentences import read_hassil
from .languages import checked_code, guess_code
from .project_file import data_paths, read_project_file
from .rasa import read_rasa
from .wordings import leaves

log = logging.getLogger(__name__)

_SAMPLE = 500  # examples, from which to tell the language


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
        raise DataError(f"{where}: there are no examples here. Pass {FORMATS}.")
    used = dict.fromkeys(_slots_in_use(project))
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
    raise DataError(f"{path}: there are no examples here. Pass {FORMATS}.")


def _slots_in_use(project: Project) -> Iterator[str]:
    yield from (span.slot for example in project.examples for span in example.slots)
    for template in project.templates:
        yield from (part.slot for part in leaves(template.wording) if isinstance(part, Blank) and part.slot)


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
    found = Found()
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
