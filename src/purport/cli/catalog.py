"""`purport catalog`."""

import logging
from pathlib import Path

import click


@click.command()
@click.argument("action", type=click.Choice(["add", "remove", "replace"]))
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("slot")
@click.argument("file", type=click.Path(path_type=Path))
def catalog(action: str, model: Path, slot: str, file: Path) -> None:
    """Change SLOT's catalog in MODEL by the entries in FILE, without retraining."""
    from ..catalog.entries import entries_of
    from ..data.catalogs import read_catalog
    from ..data.encodings import written_in
    from ..engine.engine import fold_edits, load

    engine = load(model)
    edit = {"add": engine.add_entries, "remove": engine.remove_entries, "replace": engine.replace_entries}
    with written_in(engine.language):
        entries = entries_of(read_catalog(file, slot))
    count = edit[action](slot, entries, save=True)
    fold_edits(engine)
    done = "Removed" if action == "remove" else "Wrote"
    logging.getLogger(__name__).info(
        "%s %d entries; %s now has %d.", done, count, slot, engine.slots[slot].entries
    )
