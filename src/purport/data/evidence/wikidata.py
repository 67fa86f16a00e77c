"""Streams entities from the lines of a Wikidata JSON dump."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec
from msgspec import Struct

from .entities import WIKIDATA_TYPES, Entity
from .malformed import Tally


class _Text(Struct):
    value: str


class _Snak(Struct):
    datavalue: dict[str, Any] = {}  # none, where the value is unknown


class _Claim(Struct):
    mainsnak: _Snak
    rank: str = ""


def from_wikidata(lines: Iterable[tuple[int, str]], language: str, tally: Tally) -> Iterator[Entity]:
    def present(chosen: Any) -> list[Any]:
        return [*filter(None, msgspec.structs.astuple(chosen))] if chosen else []

    code = language if language.isidentifier() else "en"
    decode = msgspec.json.Decoder(_item_shape([*dict.fromkeys([code, "mul"])])).decode
    for number, line in lines:
        try:
            item = decode(line)
            claims = (claim for claim in chain(*present(item.claims)) if claim.rank != "deprecated")
            values = [claim.mainsnak.datavalue["value"] for claim in claims if claim.mainsnak.datavalue]
            types = tuple(str(value.get("id") or f"Q{value['numeric-id']}") for value in values)
        except (msgspec.DecodeError, RecursionError, KeyError, AttributeError):
            tally.reject(number)
            continue
        tally.good += 1
        if names := tuple(text.value for text in chain(present(item.labels), *present(item.aliases))):
            description = " ".join(text.value for text in present(item.descriptions))
            yield Entity(item.id, names, types, len(item.sitelinks or ()), description)


def _item_shape(codes: list[str]) -> Any:
    """Name only the wanted languages and properties, so that the decoder skips the rest."""

    def among(keys: Iterable[str], shape: Any) -> Any:
        fields = [(key, shape | None, None) for key in keys]
        return msgspec.defstruct("Chosen", fields) | list[None] | None  # old dumps write {} as []

    parts = {
        "labels": among(codes, _Text),
        "descriptions": among(codes, _Text),
        "aliases": among(codes, list[_Text]),
        "claims": among(WIKIDATA_TYPES, list[_Claim]),
        "sitelinks": dict[str, msgspec.Raw] | list[None] | None,
    }
    return msgspec.defstruct("Item", [("id", str), *((name, shape, None) for name, shape in parts.items())])
