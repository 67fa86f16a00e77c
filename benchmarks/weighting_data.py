"""The catalogs and evidence that go with each labelled set, and the junk and clicks made from them."""

from collections import Counter
from functools import cache
from itertools import compress, islice
from pathlib import Path
from random import Random

import wordfreq

from purport.catalog.entries import merge_catalogs
from purport.data.catalogs import read_catalog
from purport.data.files import read_lines
from purport.data.records import Catalog, outside_spans
from purport.data.tables import write_table
from purport.weighting.names import keys_of

# No graph was built from the same list as a catalog that it is paired with.
CATALOGS = {
    "mit_movie_eng": {
        "TITLE": "freebase_movies",
        "ACTOR": "freebase_actors",
        "DIRECTOR": "freebase_directors",
        "SONG": "billboard_songs",
    },
    "snips": {
        "artist": "wikidata_artists",
        "album": "wikidata_albums",
        "track": "billboard_songs wikidata_songs",
        "movie_name": "wikidata_movies",
        "object_name": "wikidata_books wikidata_tv_shows wikidata_games",
        "city": "geonames_cities",
        "country": "geonames_countries",
        "state": "geonames_us_states",
    },
}
_OTHER_GRAPHS = "freebase_lists freebase_film fb15k dbpedia_music yago wikipedia_films wordnet"
_GRAPHS = {"mit_movie_eng": "wikidata_media wikidata_2016 dbpedia_music yago wordnet"}
_SITES = {
    "appstore_apps": "apps.apple.com",
    "billboard_artists": "billboard.com",
    "billboard_songs": "billboard.com",
    "freebase_actors": "freebase.com",
    "geonames_cities": "geonames.org",
    "geonames_countries": "geonames.org",
    "goodreads_books": "goodreads.com",
    "googleplay_apps": "play.google.com",
    "musicoset_artists": "open.spotify.com",
    "wikipedia_actors": "en.wikipedia.org",
}


def catalog_file(data, name):
    return next((data / "catalogs").glob(f"{name}.*"))


def graph_files(data, dataset):
    return [data / "graphs" / f"{name}.tsv.gz" for name in _GRAPHS.get(dataset, _OTHER_GRAPHS).split()]


@cache
def catalogs_of(data: Path, dataset: str) -> dict[str, Catalog]:
    return {
        slot: merge_catalogs([read_catalog(catalog_file(data, name)) for name in names.split()])
        for slot, names in CATALOGS[dataset].items()
    }


def is_kept(keys, share):
    """Mark a random share of names, always the same."""
    return (keys >> 30) % 1000 < 1000 * share


def write_clicks(data, dataset, utterances, share, path):
    """No real log covers these catalogs. Write one simulated from labelled utterances or, without any,
    derived from sites' counts; with a share of its queries."""
    rows = [*(_simulated(utterances) if utterances else _derived(data, dataset))]
    kept = is_kept(keys_of([query for query, _, _ in rows]), share)
    write_table(path, ["query", "url", "count"], compress(rows, kept))
    return path


def _simulated(utterances):
    """A slot's value is a click on that slot's site. Up to three words outside slots click another site."""
    clicks = Counter()
    for example in utterances:
        clicks.update((example.text[span.start : span.end], span.slot) for span in example.slots)
        for part in outside_spans(example.text, ((span.start, span.end) for span in example.slots)):
            words = part.split()
            runs = (words[at : at + n] for n in (1, 2, 3) for at in range(len(words) - n + 1))
            clicks.update((" ".join(run), "other") for run in runs)
    return ((query, f"https://{site}.example/", count) for (query, site), count in clicks.items())


def _derived(data, dataset):
    """Take a site's counts as its clicks, from every such catalog that the set does not use."""
    for name, site in _SITES.items():
        if name not in " ".join(CATALOGS[dataset].values()).split():
            catalog = read_catalog(catalog_file(data, name))
            scale = 100 * len(catalog.names) / sum(catalog.counts)  # ratings and people are not one unit
            for row, (entry, count) in enumerate(zip(catalog.names, catalog.counts, strict=True)):
                yield entry, f"https://{site}/{name}/{row}", max(round(count * scale), 1)


def write_queries(data, path):
    path.write_text("\n".join(split_queries(data)[0]), "utf-8")
    return path


def split_queries(data):
    """Return two halves, so that no junk query is in the background list."""
    queries = list(read_lines(data / "queries" / "queries.txt.gz"))
    Random(0).shuffle(queries)
    return queries[::2], queries[1::2]


@cache
def _frequent_phrases(data):
    counts = Counter()
    for line in islice(read_lines(data / "corpora" / "books" / "train.txt.gz"), 100_000):
        words = line.split()
        counts.update(" ".join(words[at : at + n]) for n in (2, 3) for at in range(len(words) - n + 1))
    phrases = [phrase for phrase, _ in counts.most_common(100_000)]
    return [text for pair in zip(wordfreq.top_n_list("en", 100_000), phrases, strict=False) for text in pair]


def with_junk(data, catalogs):
    """Double each catalog: a third with queries, a third with frequent words and phrases, and the rest
    with the names in the other slots' catalogs. Junk has counts like the catalog's own."""
    random, doubled = Random(0), {}
    for slot, catalog in catalogs.items():
        size = len(catalog.names)
        junk = split_queries(data)[1][: size // 3] + _frequent_phrases(data)[: size // 3]
        others = [name for other, entries in catalogs.items() if other != slot for name in entries.names]
        junk += random.sample(others, size - len(junk))
        counts = catalog.counts and random.choices(catalog.counts, k=size)
        doubled[slot] = merge_catalogs([catalog, Catalog(junk, counts=counts)])
    return doubled
