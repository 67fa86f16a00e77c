"""`purport weigh`, and the evidence options that it shares with `train`."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .output import print_json

if TYPE_CHECKING:
    from ..weighting.table import Summary

_PATH = click.Path(path_type=Path)
_EVIDENCE_OPTIONS = [
    click.option(
        "--graph",
        multiple=True,
        type=_PATH,
        help="A knowledge graph: an entity table, RDF or a Wikidata dump.",
    ),
    click.option(
        "--graph-search",
        type=click.Choice(["trigrams", "dssm"]),
        help="How names are found in a graph.  [default: trigrams, or dssm with --weighting paper]",
    ),
    click.option("--clicks", multiple=True, type=_PATH, help="A click log, or a folder of them."),
    click.option("--spark", metavar="MASTER", help="Sum the click logs on this Spark cluster."),
    click.option(
        "--background",
        type=_PATH,
        help="Ordinary search queries, one per line, as examples of what is not a name.",
    ),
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

        others = {
            name: options.pop(name) for name in ("background", "sparql", "search", "spark", "graph_search")
        }
        command(evidence=Evidence(list(graph), list(clicks), **others), **options)

    for option in reversed(_EVIDENCE_OPTIONS):
        option(with_evidence)
    return with_evidence


@click.command()
@click.argument("catalog", type=_PATH)
@click.option("--seeds", required=True, type=_PATH, help="Names known to be right, or labelled examples.")
@click.option("--slot", help="The slot whose values are the seeds, in labelled examples.")
@click.option("-o", "--output", required=True, type=_PATH, help="The table to write, as .tsv or .csv.")
@evidence_options
@click.option(
    "--buckets",
    type=click.IntRange(1, 255),
    default=5,
    show_default=True,
    help="How many groups to sort the weights into.",
)
@click.option(
    "--language", metavar="CODE", default="en", show_default=True, help="The language of the names."
)
@click.option("--encoder", metavar="NAME_OR_DIR", help="Re-rank graph search with this pretrained encoder.")
def weigh(
    catalog: Path, seeds: Path, output: Path, weighting: Any, encoder: str | None, **options: Any
) -> None:
    """Weight the entries of a noisy catalog.

    Each entry gets a weight from 0 (junk) to 1, a bucket, and the main reason for a low weight.

    \b
      purport weigh films.csv --seeds known-films.txt -o weights.tsv
    """
    from ..weighting.table import weigh_file

    if encoder:
        from ..encoder import load_encoder

        options["encoder"] = load_encoder(encoder)
    summary = weigh_file(catalog, seeds, output, method=weighting, **options)
    if sys.stdout.isatty():
        _show(summary)
    else:
        print_json([summary])


def _show(summary: "Summary") -> None:
    from rich.table import Column, Table

    from .views import plain_console, printable

    buckets = Table("bucket", "weights", Column("entries", justify="right"), "", box=None)
    for bucket in reversed(summary.buckets):
        weights = f"{bucket.lowest:.2f} to {bucket.highest:.2f}" if bucket.entries else ""
        bar = "#" * -(-40 * bucket.entries // summary.entries)
        buckets.add_row(str(bucket.bucket), weights, f"{bucket.entries:,}", bar)
    junk = Table("likeliest junk", "weight", "reason", box=None)
    for entry in summary.likeliest_junk:
        junk.add_row(printable(entry.name[:60]), f"{entry.weight:.2f}", entry.reason)
    plain_console().print(buckets, "", junk if junk.rows else "No entry looks like junk.")
