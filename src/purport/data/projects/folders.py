"""Picks the files to train on from a source that is a folder."""

import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import DataError, suggest
from ...languages import base_code
from ..examples.bio import parallel_file
from ..files import read_text, suffix_of

PROJECT_FILES = ("purport.yml", "purport.yaml")
YAML = (".yml", ".yaml")
DOCUMENTS = (*YAML, ".json")
TAGGED = (".bio", ".iob", ".iob2", ".conll")
EXAMPLE_FILES = (".jsonl", ".ndjson", ".csv", ".tsv", ".parquet", *TAGGED)
MAX_FILES = 20_000

CONVERT = "Rasa's older Markdown and JSON need `rasa data convert nlu` first."

_PART = r"(?:(.*)[_.-])?(?:%s)(?:[_.-]?(?:data|dataset|set|split))?"
_HELD_OUT = re.compile(_PART % "tests?|dev|val|valid|validation|eval")
_TRAINING = re.compile(_PART % "train|training")
_RASA_NLU = re.compile(r"""^ *["']?nlu["']?:""", re.MULTILINE)
_TOOLING = (".git", ".rasa", ".venv", "node_modules", "__pycache__", "venv", "site-packages")
_NAME_IT = "Name it to train on it."

Skipped = dict[Path, str]  # each file that is left out, and why


def files_in(folder: Path, language: str | None, skipped: Skipped) -> list[Path]:
    """Return the files that may hold training data. A folder with seq.in stands for itself."""
    if own := [folder / name for name in PROJECT_FILES if (folder / name).is_file()]:
        return own[:1]
    if (folder / "sentences").is_dir() and (languages := _languages(folder / "sentences")):
        return _home_assistant_files(folder, _choose(folder, languages, language), skipped)
    if folder.absolute().parent.name == "sentences":
        return _home_assistant_files(folder.absolute().parents[1], folder.absolute().name, {})
    files = _walk(folder)
    nlu = [path for path in files if suffix_of(path) in YAML and _holds_nlu(path)]
    # Home Assistant's custom_sentences. In Rasa's data, `hr` and `it` need not be languages.
    if (languages := _languages(folder)) and (not nlu or base_code(language or "") in languages):
        chosen = _choose(folder, languages, language)
        skipped |= {folder / other: "it is for another language." for other in languages if other != chosen}
        return _walk(folder / chosen)
    data = folder if folder.resolve().name == "data" else folder / "data"
    if any(path.is_relative_to(data) for path in nlu):
        return _rasa_files(folder, data, files, skipped)
    held_out = _held_out(folder, files)
    kept = [path for path in files if path not in held_out] or files
    skipped |= dict.fromkeys(held_out, f"it is held out. {_NAME_IT}")
    if set(nlu) & set(kept):  # its files refer to each other, and `train` may be an intent
        return _rasa_files(folder, folder, kept, skipped)
    if only := [path for path in kept if _names(path, folder) == ["train"]]:
        skipped |= dict.fromkeys(kept, f"only {only[0].name} is read. {_NAME_IT}")
    return only or kept


def _holds_nlu(path: Path) -> bool:
    return bool(_RASA_NLU.search(read_text(path)))


def _names(path: Path, folder: Path) -> list[str]:
    return [part.lower().partition(".")[0] for part in path.relative_to(folder).parts]


def _held_out(folder: Path, files: list[Path]) -> set[Path]:
    """Return what is called `test`, and `flights_test` beside `flights`, `flights_train` or `train`."""
    # The whole stem too, for atis.test.iob.
    names = {
        path: [*_names(path, folder), path.name.lower().rpartition(suffix_of(path) or "/")[0]]
        for path in files
    }
    splits = {found[1] for parts in names.values() for found in map(_TRAINING.fullmatch, parts) if found}
    splits |= {parts[-1] for parts in names.values()}
    return {
        path
        for path, parts in names.items()
        for found in map(_HELD_OUT.fullmatch, parts)
        if found and (not found[1] or found[1] in splits or (None in splits and suffix_of(path) not in YAML))
    }


def _rasa_files(folder: Path, data: Path, files: list[Path], skipped: Skipped) -> list[Path]:
    """Return what `rasa train` reads: its configuration, the domain, and all of the data folder."""
    for path in _everything(data, hidden=True):
        if suffix_of(path) in (".md", ".txt") and path.stem.lower() != "readme":
            skipped[path] = CONVERT if suffix_of(path) == ".md" else "it is not YAML."
        elif suffix_of(path) in DOCUMENTS and "" in _names(path, data):
            skipped[path] = f"it is hidden. {_NAME_IT}"
    kept = []
    for path in files:
        top = _names(path, folder)[0]
        if path.is_relative_to(data) or (top in ("config", "domain") and suffix_of(path) in YAML):
            kept.append(path)
        else:
            skipped[path] = f"Rasa reads only config.yml, the domain and data/. {_NAME_IT}"
    for path in sorted(_held_out(folder, kept)):
        if suffix_of(path) in YAML and _holds_nlu(path):
            logging.getLogger(__name__).warning("%s is trained on, as in Rasa. Move it to hold it out.", path)
    return kept


def _walk(folder: Path) -> list[Path]:
    """Return the files in a format of training data, and the folders that have seq.in."""
    return [
        path
        for path in _everything(folder)
        if suffix_of(path) in DOCUMENTS + EXAMPLE_FILES
        or path.name.lower().startswith("train.txt")
        or path.is_dir()
    ]


def _everything(folder: Path, *, hidden: bool = False) -> Iterator[Path]:
    ignored = ("~$",) if hidden else ("~$", ".")
    count = 0
    visited: set[Path] = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        count += len(names) + 1
        if count > MAX_FILES:
            raise DataError(f"{folder}: this holds over {MAX_FILES:,} files. Name the folder with the data.")
        real = Path(parent).resolve()
        if real in visited or (visited and folder.resolve().is_relative_to(real)):  # a link back, or above
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(n for n in folders if not n.startswith(ignored) and n not in _TOOLING)
        if parallel_file(Path(parent), "seq.in"):
            yield Path(parent)
        else:
            paths = (Path(parent, name) for name in sorted(names) if not name.startswith(ignored))
            yield from filter(Path.is_file, paths)


def _languages(folder: Path) -> list[str]:
    """Return the subfolders, if there is nothing else and each is called after a language."""
    entries = sorted(path for path in folder.glob("[!.]*") if path.suffix != ".md")
    coded = all(path.is_dir() and re.fullmatch(r"[a-z]{2}([-_]\w+)?", path.name) for path in entries)
    return [path.name for path in entries if path.is_dir()] if coded or folder.name == "sentences" else []


def _choose(folder: Path, languages: list[str], language: str | None) -> str:
    by_code = {name.lower().replace("_", "-"): name for name in languages}
    for code in (language.lower().replace("_", "-"), base_code(language)) if language else ():
        if code in by_code:
            return by_code[code]
    if len(languages) > 1:
        raise DataError(
            f"{folder}: this has many languages. Pass --language. {suggest(language or '', languages)}"
        )
    return languages[0]


def _home_assistant_files(root: Path, language: str, skipped: Skipped) -> list[Path]:
    others = filter(Path.is_dir, (root / "responses", root / "tests"))
    skipped |= dict.fromkeys(others, "it holds no sentences to train on.")
    shared = [*root.glob("intents.yaml"), *sorted(root.glob("lists/*.yaml"))]
    return shared + [
        path for name in ("lists", "rules", "sentences") for path in _walk(root / name / language)
    ]
