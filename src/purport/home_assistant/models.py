"""Trains the model for a language in a process of its own, and keeps it for the next start."""

import asyncio
import logging
import shutil
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from xxhash import xxh3_64_hexdigest

from ..errors import DataError, PurportError
from .domains import ARTIST, TITLE
from .replies import Phrasebook, phrasebook_of
from .sentences import project_of, read_documents

if TYPE_CHECKING:
    from .agent import Agent

log = logging.getLogger(__name__)
_MOST_SAMPLES = 8000  # more take more memory than a small machine has
_THRESHOLD = 0.4  # lower than usual, as the home itself bears a reading out or refutes it
REPLIES = "replies.json"  # it is written last


class Recipe(msgspec.Struct, frozen=True):
    """All that a model depends on. A home's names are no part of it."""

    language: str
    kinds: dict[str, list[str]]
    sentences: dict[str, str]  # the digest of each of the user's files
    music: bool


def digests(folder: Path | None, language: str) -> dict[str, str]:
    """`folder` is Home Assistant's custom_sentences."""
    paths = sorted((folder / language).rglob("*.yaml")) if folder else []
    return {str(path): xxh3_64_hexdigest(path.read_bytes()) for path in paths}


async def trained(recipe: Recipe, store: Path) -> Path:
    """Return the folder of the recipe's model. Training elsewhere gives its memory back when it ends."""
    request = msgspec.json.encode(recipe, order="deterministic")
    package = Path(__file__).parent.parent  # a checkout changes while its version stays
    own = [
        path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.suffix in (".py", ".toml", ".yaml", ".npz")
    ]
    releases = f"{version('purport')} {version('home-assistant-intents')}".encode()
    family = f"agent-{recipe.language}{'-music' * recipe.music}."
    folder = store / (family + xxh3_64_hexdigest(b"".join([request, releases, *own])))
    if (folder / REPLIES).exists():
        return folder
    log.info("Learning the sentences for %r.", recipe.language)
    folder.mkdir(parents=True, exist_ok=True)
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-m", __name__, folder, stdin=pipe, stdout=pipe
    )
    try:
        complaint, _ = await child.communicate(request)
    finally:
        if child.returncode is None:
            child.kill()
    if child.returncode:
        raise DataError(complaint.decode() or f"Training ended with status {child.returncode}.")
    for older in set(store.glob(f"{family}*")) - {folder}:
        shutil.rmtree(older, ignore_errors=True)
    return folder


def load(
    recipe: Recipe, folder: Path, state_of: Callable[[str], str], threshold: float | None = None
) -> "Agent":
    from ..engine.engine import load
    from .agent import Agent

    model = load(folder / "model").model
    model = model if threshold is None else msgspec.structs.replace(model, threshold=threshold)
    return Agent(
        model, msgspec.json.decode((folder / REPLIES).read_bytes(), type=Phrasebook), recipe.kinds, state_of
    )


def train(recipe: Recipe, folder: Path) -> None:
    from ..training import train_project

    documents = read_documents(recipe.language, [*map(Path, recipe.sentences)])
    project = project_of(documents, recipe.language, recipe.kinds, music=recipe.music)
    for line in project.unused:
        if line.startswith(tuple(recipe.sentences)):
            print(f"Left out: {line}", file=sys.stderr)
    phrasebook = msgspec.json.encode(phrasebook_of(documents, project))
    del documents
    vetted = project.slots.keys() - {TITLE, ARTIST}
    engine = train_project(project, threshold=_THRESHOLD, vetted=vetted, most_samples=_MOST_SAMPLES)
    engine.save(folder / "model")
    draft = folder / "draft.json"
    draft.write_bytes(phrasebook)
    draft.replace(folder / REPLIES)


if __name__ == "__main__":
    import gc

    gc.set_threshold(50_000)
    logging.disable(logging.WARNING)  # advice on stand-ins is of no use to anyone
    try:
        train(msgspec.json.decode(sys.stdin.buffer.read(), type=Recipe), Path(sys.argv[1]))
    except (PurportError, OSError) as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(1)
