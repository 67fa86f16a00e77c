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
    """Edit a slot's catalog without retraining.

    FILE has one name per line, or is a table with a name column.

    \b
      purport catalog add model artist new-artists.csv
    """
    from .. import storage
    from ..catalog.entries import entries_of
    from ..data.catalogs import read_catalog
    from ..data.encodings import written_in
    from ..engine.edits.ledger import would_fold
    from ..engine.engine import Engine, load

    edit = {"add": Engine.add_entries, "remove": Engine.remove_entries, "replace": Engine.replace_entries}
    # Under the lock, the model cannot be retrained between loading and saving.
    with storage.locked(model, create=False):
        engine = load(model)
        with written_in(engine.language):
            entries = [*entries_of(read_catalog(file, slot))]
        # A large edit arrives already indexed, so that no server has to index it too.
        large = would_fold(model, engine.model, len(entries))
        count = edit[action](engine, slot, entries, save=not large)
        if large:
            engine.save(model)
    done = "Removed" if action == "remove" else "Wrote"
    logging.getLogger(__name__).info(
        "%s %d entries; %s now has %d.", done, count, slot, engine.slots[slot].entries
    )
