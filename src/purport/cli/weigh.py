"""`purport weigh`, and the evidence options that it shares with `train`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

_PATH = click.Path(path_type=Path)
_EVIDENCE_OPTIONS = [
    click.option(
        "--graph", multiple=True, type=_PATH, help="A knowledge graph: entity table, RDF or Wikidata dump."
    ),
    click.option("--clicks", multiple=True, type=_PATH, help="A click log, or a folder of them."),
    click.option("--background", type=_PATH, help="Ordinary queries, one a line, as examples of junk."),
    click.option("--sparql", metavar="URL", help="Look every name up at this SPARQL endpoint."),
    click.option("--search", metavar="URL", help="Search for every name on this SearXNG instance."),
    click.option(
        "--weighting",
        type=click.Choice(["auto", "none", "clicks", "paper"]),
        default="auto",
        show_default=True,
        help="How to weight catalog entries.",
    ),
]


def evidence_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options. The command receives `evidence`, an Evidence record, and `weighting`."""

    @wraps(command)
    def with_evidence(graph: tuple[Path, ...], clicks: tuple[Path, ...], **options: Any) -> None:
        from ..data.records import Evidence

        others = {name: options.pop(name) for name in ("background", "sparql", "search")}
        command(evidence=Evidence(list(graph), list(clicks), **others), **options)

    for option in reversed(_EVIDENCE_OPTIONS):
        option(with_evidence)
    return with_evidence
