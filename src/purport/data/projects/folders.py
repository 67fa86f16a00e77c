"""Picks the files to train on from a source that is a folder."""

import os
import re
from pathlib import Path

from ...errors import DataError, suggest
from ..examples.bio import parallel_file
from ..files import suffix_of

PROJECT_FILES = ("purport.yml", "purport.yaml")
DOCUMENTS = (".yml", ".yaml", ".json")
TAGGED = (".bio", ".iob", ".iob2", ".conll")
EXAMPLE_FILES = (".jsonl", ".ndjson", ".csv", ".tsv", ".parquet", *TAGGED)
MAX_FILES = 20_000

_HELD_OUT = re.compile(r"(.*[_.-])?(tests?|dev|val|valid|validation|eval)([_.-]?(data|dataset|set|split))?")
_TOOLING = ("node_modules", "__pycache__", "venv", "site-packages")


def files_in(folder: Path, language: str | None, unused: list[str]) -> list[Path]:
    """Return the files that may hold training data. A folder with seq.in stands for itself."""
    if own := [folder / name for name in PROJECT_FILES if (folder / name).is_file()]:
        return own[:1]
    if (folder / "sentences").is_dir() and (languages := _languages(folder / "sentences")):
        return _home_assistant_files(folder, _choose(folder, languages, language), unused)
    if folder.absolute().parent.name == "sentences":
        return _home_assistant_files(folder.absolute().parents[1], folder.absolute().name, [])
    if languages := _languages(folder):  # Home Assistant's custom_sentences
        return _walk(folder / _choose(folder, languages, language))
    files = _walk(folder)
    names = {
        path: [part.lower().partition(".")[0] for part in path.relative_to(folder).parts] for path in files
    }
    kept = [path for path in files if names[path] == ["train"]] or [
        path for path in files if not any(map(_HELD_OUT.fullmatch, names[path]))
    ]
    if kept and (others := sorted(set(files) - set(kept))):
        listed = ", ".join(str(path.relative_to(folder)) for path in others[:8])
        unused.append(
            f"{folder}: {listed}{' and more' * (len(others) > 8)}. Name a held-out file to train on it."
        )
    return kept or files


def _walk(folder: Path) -> list[Path]:
    files, seen = [], 0
    for parent, folders, names in os.walk(folder):
        seen += len(names) + 1
        if seen > MAX_FILES:
            raise DataError(f"{folder}: this holds over {MAX_FILES:,} files. Name the folder with the data.")
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _TOOLING)
        if parallel_file(Path(parent), "seq.in"):
            files.append(Path(parent))
            continue
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        files += [
            path
            for path in paths
            if (suffix_of(path) in DOCUMENTS + EXAMPLE_FILES or path.name.lower().startswith("train.txt"))
            and path.is_file()
        ]
    return files


def _languages(folder: Path) -> list[str]:
    """Return the subfolders, if there is nothing else and each is called after a language."""
    entries = sorted(path for path in folder.glob("[!.]*") if path.suffix != ".md")
    coded = all(path.is_dir() and re.fullmatch(r"[a-z]{2}([-_]\w+)?", path.name) for path in entries)
    return [path.name for path in entries if path.is_dir()] if coded or folder.name == "sentences" else []


def _choose(folder: Path, languages: list[str], language: str | None) -> str:
    for code in (language, language and re.split("[-_]", language)[0]):
        if code in languages:
            return code
    if len(languages) > 1:
        raise DataError(
            f"{folder}: this has many languages. Pass --language. {suggest(language or '', languages)}"
        )
    return languages[0]


def _home_assistant_files(root: Path, language: str, unused: list[str]) -> list[Path]:
    unused += [
        f"{root / name}: it holds no sentences to train on."
        for name in ("responses", "tests")
        if (root / name).is_dir()
    ]
    shared = [*root.glob("intents.yaml"), *sorted(root.glob("lists/*.yaml"))]
    return shared + [
        path for name in ("lists", "rules", "sentences") for path in _walk(root / name / language)
    ]
