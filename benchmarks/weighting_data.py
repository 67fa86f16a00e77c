"""The catalogs and evidence that go with each labelled set, and the junk and clicks made from them."""

from collections import Counter
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

import wordfreq

from purport.catalog.entries import merge_catalogs
from purport.data.catalogs import read_catalog
from purport.data.files import read_lines
from purport.data.records import Catalog
from purport.data.tables import write_table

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
    "slurp": {
        "artist_name": "wikidata_artists",
        "song_name": "billboard_songs",
        "movie_name": "wikidata_movies",
        "game_name": "wikidata_games",
        "app_name": "googleplay_apps appstore_apps",
        "place_name": "geonames_cities geonames_countries",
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


def write_derived_clicks(data, dataset, path):
    """Take a site's counts as its clicks, from every such catalog that the set does not use."""
    used = " ".join(CATALOGS[dataset].values()).split()
    rows = []
    for name, site in _SITES.items():
        if name not in used:
            catalog = read_catalog(catalog_file(data, name))
            scale = 100 * len(catalog.names) / sum(catalog.counts)  # ratings and people are not one unit
            pairs = zip(catalog.names, catalog.counts, strict=True)
            rows += [(entry, f"https://{site}/", max(round(count * scale), 1)) for entry, count in pairs]
    write_table(path, ["query", "url", "count"], rows)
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
