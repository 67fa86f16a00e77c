"""Merges what the sources hold, whatever their formats, into one checked project."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from unicodedata import normalize

from msgspec import structs

from ...errors import DataError, suggest
from ...languages import base_code
from ..catalogs import read_catalog
from ..encodings import written_in
from ..records import (
    TEMPLATE_MARK,
    Blank,
    Catalog,
    Example,
    Project,
    SlotSpec,
    outside_spans,
    single_commands,
)
from . import snips
from .formats import FORMATS, Found, Stated
from .hassil_sentences import read_hassil
from .languages import code_of, guess_code, is_file_name, read_language_file
from .project_file import data_paths, read_project_file
from .rasa import read_rasa
from .wordings import leaves

log = logging.getLogger(__name__)

_SAMPLE = 500  # examples, from which to tell the language

Location = str | PathLike[str]


def read_project(
    sources: Sequence[Location],
    catalogs: Mapping[str, Sequence[Location]] = {},
    language: Location | None = None,
) -> Project:
    """Read and check everything that training needs. Every slot in use gets an entry in `slots`.

    `language` is a code, or the path of a language file.
    """
    paths, where = [*map(Path, sources)], ", ".join(map(str, sources))
    asked = Stated(-1, fspath(language), "--language") if language else None
    code = code_of(asked.language, asked.origin) if asked else None
    while True:
        with written_in(code) as reading:
            given = {name: [read_catalog(Path(f), name) for f in files] for name, files in catalogs.items()}
            stated = [asked] if asked else []
            project = _read(paths, given, code, (), stated)
            _settle_language(project, stated, code)
            if code or reading.suits(project.language):
                break
            reading.guesses.clear()
        code = project.language  # it was found late, and tells the code page of some files
    if not project.examples and not project.templates:
        raise DataError(f"{where}: there are no examples here. Pass {FORMATS}.")
    project.examples = single_commands(project.examples, project.unused)
    if not project.examples and not project.templates:
        raise DataError(f"{project.unused[-1]} There is nothing else to train on.")
    _check_required(project)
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


def read_examples(path: Location, language: str | None = None) -> list[Example]:
    """Read the labelled examples of a test or development set, in any format."""
    with written_in(language):
        examples = _read([Path(path)], {}, language, (), []).examples
    if not examples:
        raise DataError(f"{path}: there are no examples here. Pass {FORMATS}.")
    return examples


def _settle_language(project: Project, stated: list[Stated], guessed: str | None) -> None:
    if not stated:
        project.language = guessed or guess_code(_wordings(project))
        return
    first, *others = sorted(stated, key=lambda each: each.rank)
    project.language = code = code_of(first.language, first.origin)
    agreeing = [first]
    for other in others:
        # What is overruled need not be a code at all.
        if base_code(Path(other.language).stem) in (base_code(code), base_code(first.language)):
            agreeing.append(other)
        elif first.rank >= 0 or is_file_name(other.language):
            project.unused.append(
                f"{other.origin}: the language {other.language!r}, as {first.origin} says {code!r}."
            )
    if files := [each.language for each in agreeing if is_file_name(each.language)]:
        own, *surplus = dict.fromkeys(Path(file).expanduser() for file in files)
        project.language_additions = read_language_file(own)
        project.unused += [
            f"{file}: the language file is {own}." for file in surplus if not file.samefile(own)
        ]


def _slots_in_use(project: Project) -> Iterator[str]:
    yield from (span.slot for example in project.examples for span in example.slots)
    for template in project.templates:
        yield from (part.slot for part in leaves(template.wording) if isinstance(part, Blank) and part.slot)


def _check_required(project: Project) -> None:
    by_intent: dict[str | None, Project] = defaultdict(Project)
    for example in project.examples if any(project.required.values()) else ():
        by_intent[example.intent].examples.append(example)
    for template in project.templates:
        by_intent[template.intent].templates.append(template)
    for intent, required in project.required.items():
        if not required:
            continue
        part = by_intent[intent]
        keys = {*_slots_in_use(part)}
        own = keys | {*map(project.reported_name, keys)}
        own |= {slot for rows in (part.examples, part.templates) for row in rows for slot, _ in row.fixed}
        for slot, origin in required.items():
            if slot in own:
                continue
            known = {*own, *project.slots, *_slots_in_use(project)}
            if slot not in known:
                advice = suggest(slot, known) if known else "Label it in an example."
                raise DataError(f"{origin}: unknown slot {slot!r}. {advice}")
            raise DataError(
                f"{origin}: {intent!r} requires the slot {slot!r}, which none of its examples or templates "
                "has. Add one that has it."
            )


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
    stated: list[Stated],
) -> Project:
    """Read the sources, and add what they say of the language to `stated`."""
    found = Found(sources, language)
    stated += found.languages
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
        own = root.optional("language")
        data = _read(data_paths(root), given, language or (own and Path(own).stem), chain, stated)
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
