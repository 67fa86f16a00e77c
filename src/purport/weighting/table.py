"""Weights one catalog file on its own, and writes the result as a table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from ..data.catalogs import read_catalog
from ..data.encodings import written_in
from ..data.examples.bio import looks_tagged
from ..data.files import read_text, suffix_of
from ..data.projects.folders import TAGGED
from ..data.projects.languages import checked_code
from ..data.projects.sources import read_examples
from ..data.records import Evidence, Example, Span
from ..data.tables import JSON_LINES, write_table
from ..encoder import Encoder
from ..errors import DataError, suggest
from ..numeric.arrays import Bytes, Doubles
from .classifier import REASONS
from .names import keys_of
from .weigh import Method, weigh_catalogs

_JUNK_SHOWN = 15


class Weighed(Struct):
    name: str
    weight: float
    bucket: int
    reason: str


class Bucket(Struct):
    bucket: int
    entries: int
    lowest: float | None
    highest: float | None


class Summary(Struct):
    entries: int
    buckets: list[Bucket]
    likeliest_junk: list[Weighed]


def weigh_file(
    catalog: Path,
    seeds: Path,
    output: Path,
    *,
    slot: str | None = None,
    evidence: Evidence,
    method: Method = "auto",
    language: str = "en",
    buckets: int = 5,
    encoder: Encoder | None = None,
) -> Summary:
    """Write every entry with its weight, bucket and main reason.

    `seeds` lists names known to be right or, with `slot`, holds examples in which that slot is labelled.
    """
    _check_output(output, [catalog, seeds, *evidence.graphs, *evidence.clicks, evidence.background])
    language = checked_code(language, "--language")
    with written_in(language):
        entries = read_catalog(catalog, slot or "")
        slot, examples = _read_seeds(seeds, slot, language)
    weights, bucket, reason, _ = weigh_catalogs(
        {slot: entries},
        examples,
        evidence=evidence,
        method=method,
        language=language,
        buckets=buckets,
        encoder=encoder,
    )[slot]
    shown = weights.astype(float).round(4)
    columns = entries.names, shown.tolist(), bucket.tolist(), [REASONS[code] for code in reason.tolist()]
    write_table(output, Weighed.__struct_fields__, zip(*columns, strict=True))
    return _summarize(entries.names, shown, bucket, reason, buckets)


def _summarize(names: Sequence[str], weights: Doubles, bucket: Bytes, reason: Bytes, buckets: int) -> Summary:
    groups = [weights[bucket == number] for number in range(buckets)]
    ranges = [(float(group.min()), float(group.max())) if len(group) else (None, None) for group in groups]
    doubtful = np.flatnonzero(weights < 0.5)
    lowest = doubtful[np.argsort(weights[doubtful], kind="stable")[: 50 * _JUNK_SHOWN]]
    firsts = np.unique(keys_of([names[row] for row in lowest]), return_index=True)[1]
    junk = lowest[np.sort(firsts)[:_JUNK_SHOWN]].tolist()
    return Summary(
        len(weights),
        [Bucket(number, len(group), *ranges[number]) for number, group in enumerate(groups)],
        [Weighed(names[row], weights.item(row), bucket.item(row), REASONS[reason[row]]) for row in junk],
    )


def _check_output(output: Path, inputs: list[Path | None]) -> None:
    """Fail before the work, not after it."""
    if not (output.is_file() if output.exists() else output.absolute().parent.is_dir()):
        raise DataError(f"{output}: cannot write a file here. Name one in a folder that exists.")
    if suffix_of(output) in (".json", *JSON_LINES, ".parquet", ".xls", ".xlsx", ".ods"):
        raise DataError(f"{output}: weights are written as a table of text. Name a .tsv or .csv file.")
    if output.exists() and any(path and path.exists() and path.samefile(output) for path in inputs):
        raise DataError(f"{output} is one of the inputs, and would be lost. Write to another file.")


def _read_seeds(path: Path, slot: str | None, language: str) -> tuple[str, list[Example]]:
    if slot is None and (names := _listed_names(path)):
        return path.name, [Example(name, slots=(Span(path.name, 0, len(name)),)) for name in names]
    examples = read_examples(path, language)
    slots = {span.slot for example in examples for span in example.slots}
    if slot is None and len(slots) == 1:
        return slots.pop(), examples
    if slot is None or slot not in slots:
        raise DataError(
            f"{path} holds labelled examples: name one of its slots with --slot. {suggest(slot or '', slots)}"
        )
    return slot, examples


def _listed_names(path: Path) -> Sequence[str]:
    """Return the names in a list of seeds; none if the path holds labelled examples."""
    suffix = suffix_of(path)
    if path.is_dir() or suffix in (".yml", ".yaml", ".in", *TAGGED):
        return []
    if suffix == ".json" and not read_text(path).lstrip().startswith("["):
        return []
    listed = read_catalog(path)
    sample = "\n".join(listed.names[:1000])
    labelled = (
        {"slots", "intent"} & set(listed.links)
        or looks_tagged(sample)
        or 10 * sample.count("](") > sample.count("\n")
    )
    return [] if labelled else listed.names
