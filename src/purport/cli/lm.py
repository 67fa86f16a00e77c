"""`purport lm`."""

import logging
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .output import print_json

if TYPE_CHECKING:
    from ..lm import LanguageModel, Weights, WordError

log = logging.getLogger(__name__)

_PATH = click.Path(path_type=Path)
_model = click.argument("model", metavar="LM", type=_PATH)
_output = click.option("-o", "--output", required=True, type=_PATH, help="The model folder to write.")
_dev = click.option("--dev", type=_PATH, help="Text to tune on. Without it, some documents are held out.")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, even on a terminal.")
_semantic = click.option(
    "--semantic",
    type=click.Choice(["auto", "off", "cache", "plain", "word", "document", "joint"]),
    default="auto",
    show_default=True,
    help="The kind of semantic part. `off` gives plain n-grams. The last four are Bellegarda's models.",
)


@click.group()
def lm() -> None:
    """Build and use language models.

    \b
      purport lm train news.txt -o news-lm
      purport lm rescore news-lm nbest.jsonl
    """


@lm.command()
@click.argument("corpus", nargs=-1, required=True, type=_PATH)
@_output
@click.option("--order", type=click.IntRange(1, 6), default=3, show_default=True, help="The n-gram order.")
@click.option(
    "--vocab",
    type=click.IntRange(1),
    default=100_000,
    show_default=True,
    help="How many of the most frequent words to keep.",
)
@_dev
@_semantic
@click.option("--verbatim", is_flag=True, help="Keep case and punctuation, even in raw text.")
def train(corpus: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Train a language model on text.

    CORPUS is files with a blank line between documents, or folders with a file for each.
    """
    from ..lm import train

    _build(output, lambda: train(corpus, **options))


@lm.command("import")
@click.argument("arpa", type=_PATH)
@_output
@click.option("--corpus", multiple=True, type=_PATH, help="Text to learn a semantic part from. Repeatable.")
@_dev
@_semantic
def import_(arpa: Path, output: Path, **options: Any) -> None:
    """Make a model from an ARPA file."""
    from ..lm import import_arpa

    _build(output, lambda: import_arpa(arpa, **options))


def _build(output: Path, make: Callable[[], "LanguageModel"]) -> None:
    from ..lm.model import KIND
    from ..storage import check_target

    check_target(output, KIND)  # before the work, which may be long
    make().save(output)
    log.info(f"Saved {output}.")


@lm.command()
@_model
@click.option("-o", "--output", required=True, type=_PATH, help="The file to write; .gz compresses it.")
def export(model: Path, output: Path) -> None:
    """Write the n-grams as an ARPA file."""
    from ..lm import load

    loaded = load(model)
    loaded.export_arpa(output)
    log.info(f"Saved {output}." + " ARPA has no room for the semantic part." * bool(loaded.semantics))


@lm.command()
@_model
@click.argument("test", type=_PATH)
@_json
def perplexity(model: Path, test: Path, as_json: bool) -> None:
    """Measure the perplexity on the text in TEST."""
    from ..lm import load

    result = load(model).perplexity(test)
    if as_json or not sys.stdout.isatty():
        print_json([result])
    else:
        click.echo(f"Perplexity {result.perplexity:,.2f}; the n-grams alone, {result.ngram_perplexity:,.2f}.")
        click.echo(f"{result.words:,} words and sentence ends, {result.oov:,} of them unknown.")


def _parse_weights(context: click.Context, option: click.Parameter, text: str | None) -> "Weights | None":
    if text is None:
        return None
    from ..lm import Weights

    try:
        values = {name.strip(): float(value) for name, value in (pair.split("=") for pair in text.split(","))}
        if all(map(math.isfinite, values.values())):
            return Weights(**values)
    except (TypeError, ValueError):
        pass
    raise click.BadParameter(f"write NAME=NUMBER,... with names from {', '.join(Weights.__struct_fields__)}.")


@lm.command()
@_model
@click.argument("nbest", type=_PATH)
@click.option("--dev", type=_PATH, help="N-best lists with references, to tune the weights on.")
@click.option("--weights", callback=_parse_weights, help="Weights from an earlier run: ngram=0.3,words=1")
@click.option(
    "--references", type=_PATH, help="The true transcripts for NBEST, with an id and its words on each line."
)
@click.option("--dev-references", type=_PATH, help="The same for --dev.")
@click.option("--symbols", type=_PATH, help="Kaldi's words.txt, if the words are numbers.")
@click.option(
    "--acoustic-scale",
    type=click.FloatRange(0, 100),
    default=0.1,
    show_default=True,
    help="The weight of Kaldi's acoustic costs.",
)
@click.option("--report", type=_PATH, help="Write the weights and the word error here, as JSON.")
def rescore(
    model: Path,
    nbest: Path,
    dev: Path | None,
    weights: "Weights | None",
    references: Path | None,
    dev_references: Path | None,
    report: Path | None,
    **kaldi: Any,
) -> None:
    """Choose the best hypothesis of each n-best list.

    NBEST is JSON Lines, or the output of Kaldi, ESPnet or Vosk.
    """
    import msgspec

    from ..lm import Weights, load, read_nbest, rescore, tune_weights, word_error
    from ..storage import replacing

    if dev and weights:
        raise click.UsageError("Give --dev to tune the weights or --weights to set them, not both.")
    if dev_references and not dev:
        raise click.UsageError("--dev-references is for tuning. Give --dev too.")
    utterances = read_nbest(nbest, references=references, **kaldi)
    loaded = load(model)
    if dev:
        weights = tune_weights(loaded, read_nbest(dev, references=dev_references, **kaldi))
        pairs = ",".join(f"{name}={value:g}" for name, value in msgspec.structs.asdict(weights).items())
        log.info(f"Tuned: --weights {pairs}")
    choices = rescore(loaded, utterances, weights)
    print_json(choices)
    errors = None
    if any(utterance.reference is not None for utterance in utterances):
        errors = word_error(loaded, utterances, [choice.rank for choice in choices])
        _show_word_error(errors)
    if report:
        with replacing(report) as file:
            file.write(msgspec.json.encode({"weights": weights or Weights(), "word_error": errors}) + b"\n")


def _show_word_error(errors: "WordError") -> None:
    click.echo(f"Word error on {errors.words:,} words, with 95% intervals:", err=True)
    for name in ("first", "rescored", "oracle", "gain"):
        rate = getattr(errors, name)
        click.echo(f"  {name:<9}{rate.percent:6.2f}%  ({rate.low:.2f} to {rate.high:.2f})", err=True)


@lm.command()
@_model
@click.argument("word", required=False)
@click.option("--text", help="Show the topics nearest this text, and the sense that WORD has in it.")
@click.option(
    "--clusters",
    type=click.IntRange(1, 1000),
    default=30,
    show_default=True,
    help="How many clusters and topics to form.",
)
@click.option(
    "--top",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    help="How many items to show in each list.",
)
@click.option(
    "--add", "more", multiple=True, type=_PATH, help="Add these documents, without saving the change."
)
@click.option("--plot", type=_PATH, help="Also draw it, into an .svg, .png or .pdf file.")
@_json
def explore(
    model: Path, word: str | None, text: str | None, plot: Path | None, as_json: bool, **options: Any
) -> None:
    """Show word neighbours, senses and topics.

    Without WORD or --text, it shows the word clusters and the topics.
    """
    from ..lm import Explorer, load

    explorer = Explorer(load(model), **options)
    views: dict[str, list[Any]] = {}
    if word is not None:
        views["neighbours"] = explorer.neighbours(word)
        views["senses"] = explorer.senses(word, text)
    if text is not None:
        views["nearest_topics"] = explorer.nearest_topics(text)
    views = views or {"word_clusters": explorer.word_clusters(), "topics": explorer.topics()}
    if plot:
        explorer.draw(plot, word=word, text=text)
    if as_json or not sys.stdout.isatty():
        print_json([views])
        return
    for name, items in views.items():
        click.secho(name.replace("_", " ").capitalize(), bold=True)
        for item in items:
            if item.closeness is not None:
                figure = f"{item.closeness:.2f}"
            else:
                figure = f"{item.share:.0%}" if name == "senses" else f"{item.size:,}"
            click.echo(f"{figure:>8}  {item.word if name == 'neighbours' else ' '.join(item.words)}")
