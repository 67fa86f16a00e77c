"""How often graph search finds a name from an alias that it never saw, or from a recognizer's misspelling.

The graph is FB15k and WordNet, with the spoken names. A query that is itself a name in it is left out.
"""

import json
import sys
import time
from pathlib import Path
from random import Random

import numpy as np
from scipy.sparse import csr_array

from purport.data.evidence.entities import Entity
from purport.data.evidence.graphs import read_graph
from purport.data.files import read_lines
from purport.text.hashing import find_all
from purport.text.tokens import tokens_of
from purport.weighting.graph import build_graph
from purport.weighting.graph_rows import columns_of, gathered
from purport.weighting.graph_search import Matcher
from purport.weighting.names import keys_of, letter_trigrams
from purport.weighting.near_names import Hits

from .understanding import heading, line

HELD_OUT = {"fb15k": 0.15, "wordnet": 0.02}  # of the entities with aliases


def misheard(data):
    """Yield what was heard between the carrier phrase's words, and the name."""
    for row in map(json.loads, read_lines(data / "spoken_names" / "dev.jsonl.gz")):
        text, heard = row["text"], row["asr"].split()
        for slot in row["slots"] if len(row["slots"]) == 1 else ():
            before, after = len(text[: slot["start"]].split()), len(text[slot["end"] :].split())
            if query := " ".join(heard[before : len(heard) - after]):
                yield query, text[slot["start"] : slot["end"]]


def graph_and_pairs(data):
    random, entities, pairs = Random(1), [], {}
    for name, share in HELD_OUT.items():
        for entity in read_graph(data / "graphs" / f"{name}.tsv.gz", "en", []):
            label, *aliases = entity.names
            if aliases and random.random() < share:
                pairs.setdefault(f"Aliases, {name}", []).append((random.choice(aliases), label))
                entity.names = (label,)
            entities.append(entity)
    pairs["Misspellings"] = [*misheard(data)][1::2]  # the DSSM's settings were chosen on the other half
    entities += [Entity(name, (name,)) for _, name in pairs["Misspellings"]]
    return build_graph(gathered(columns_of(entities))), pairs


def every_name(graph):
    """Return a finder that takes the trigram cosine with every name, and has no threshold."""

    def vectors(tokens):
        starts, keys, _ = letter_trigrams(tokens)
        found = csr_array(
            (np.ones(len(keys), np.float32), keys % 2**22, starts.copy()), (len(starts) - 1, 2**22)
        )
        found.sum_duplicates()
        sizes = np.diff(found.indptr)
        found.data[:] = np.repeat(sizes.clip(1) ** -0.5, sizes)
        return found

    def find(tokens, wanted):
        cosines, found = vectors(tokens) @ names, np.full((len(tokens.first) - 1, wanted), -1)
        for query, (low, high) in enumerate(zip(cosines.indptr, cosines.indptr[1:], strict=False)):
            best = cosines.indices[low:high][np.argsort(-cosines.data[low:high])[:wanted]]
            found[query, : len(best)] = best
        return Hits(found, None)

    names = vectors(tokens_of(map(graph.names.get, range(len(graph.names.starts) - 1)))).T.tocsr()
    return find


def main(data: Path) -> None:
    graph, pairs = graph_and_pairs(data)
    cases = {}
    for title, own in pairs.items():
        queries, names = (find_all(graph.spellings.exact, keys_of(side)) for side in zip(*own, strict=True))
        cases[title] = tokens_of(own[at][0] for at in np.flatnonzero(queries < 0)), names[queries < 0]
    titles = (f"{title} ({len(names)})" for title, (_, names) in cases.items())
    heading(f"Recall at 1 / 10 among {len(graph.names.starts) - 1:,} names", *titles, "Set-up", "A query")
    for title, matcher in {
        "`trigrams`": Matcher("trigrams"),
        "Every name": every_name,
        "`dssm`": Matcher("dssm"),
    }.items():
        started = time.process_time()
        find = matcher(graph)
        set_up = time.process_time() - started
        right = [find(queries, 10).found == names[:, None] for queries, names in cases.values()]
        started = time.process_time()
        count = sum(len(find(queries, 10).found) for queries, _ in cases.values())
        each = (time.process_time() - started) / count
        cells = (f"{100 * one[:, 0].mean():.1f} / {100 * one.any(axis=1).mean():.1f}" for one in right)
        line(title, *cells, f"{set_up:.1f} s", f"{1e6 * each:.0f} µs")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
