"""What the speech benchmarks say. Each set has a dev split, for tuning, and a test split."""

import gzip
from pathlib import Path
from random import Random

import numpy as np

import purport
from purport.data.catalogs import read_catalog
from scripts.scorer_projects import assistants

from .names import CATALOGS, plain, read_rows
from .weighting_data import catalog_file

SENTENCES = {"dev": 200, "test": 500}
STRAYS = {"dev": 150, "test": 300}
DEV_NAMES = 400
UNLISTED = {"artist": "wikidata_artists", "song": "wikidata_songs", "movie": "wikidata_movies"}
ABOUT_MUSIC = {"play_music", "next_song", "update_playlist", "what_song"}
DEV_ASSISTANTS = ("en-heating", "en-jukebox", "en-lamps", "en-phone", "en-timers")
NEIGHBOURS = {  # model-written: a contact, and a name that is a sound or two away
    "dev": "Tom/Tim, Nadia/Nadira, Joan/Jane, Dan Miller/Don Muller, Maria/Mario, Priya Holt/Priya Hart, "
    "Eric/Erica, Lena Marsh/Lisa Marsh, Kevin/Devin, Sam Okoro/Pam Okoro, Brian/Ryan, "
    "Alice Wong/Alex Wong, Tobias/Matthias, Gus Farrow/Gus Barrow, Helen/Ellen, Yusuf/Joseph, "
    "Karen Bell/Karen Ball, Anders/Andrea, Mindy/Wendy, Ravi/Rafi",
    "test": "Jim/Kim, Daniela/Daniel, Nick/Rick, Paul Green/Paula Breen, Sonia/Tonia, "
    "Omar Haddad/Omar Hassan, Jenny/Penny, Mark Dunn/Mike Dunn, Carla/Carlos, "
    "Leo Fischer/Theo Fischer, Aiden/Hayden, Ruth Cole/Ruth Kemp, Ingrid/Sigrid, "
    "Ben Tanaka/Ken Tanaka, Molly/Polly, Farid/Farah, Grace Lund/Grace Lind, Otto/Otis, Zara/Sara, "
    "Victor/Hector",
}


def articles(data, split):
    """Return whole articles as lists of sentences, in a fixed random order."""
    texts = (
        gzip.decompress((data / f"corpora/news/{split}.txt.gz").read_bytes()).decode().strip().split("\n\n")
    )
    chosen = []
    for number in np.random.default_rng(0).permutation(len(texts)):
        chosen.append(texts[number].splitlines())
        if sum(map(len, chosen)) >= SENTENCES[split]:
            break
    return chosen


def name_requests(data, split):
    """The set's own requests are the test, and dev has other names."""
    return (
        read_rows(data / "spoken_names/dev.jsonl.gz") if split == "test" else drawn_names(data, DEV_NAMES, 0)
    )


def drawn_names(data, count, seed):
    """Draw names from the catalogs, and a fifth that they lack, into the training split's wordings."""
    listed = {
        slot: list(read_catalog(catalog_file(data, files[0])).names) for slot, files in CATALOGS.items()
    }
    others = {slot: list(read_catalog(catalog_file(data, file)).names) for slot, file in UNLISTED.items()}
    known = {name for names in listed.values() for name in plain(names)}
    random, rows = Random(seed), []
    for row in random.sample(read_rows(data / "spoken_names/train.jsonl.gz"), count):
        (slot,) = row["slots"]
        name = value = random.choice(listed[slot["slot"]])
        if random.random() < 0.2:
            while not name.isascii() or plain([name])[0] in known:
                name, value = random.choice(others[slot["slot"]]), None
        text = row["text"][: slot["start"]] + name + row["text"][slot["end"] :]
        rows.append(
            row | {"text": text, "slots": [slot | {"end": slot["start"] + len(name), "value": value}]}
        )
    return rows


def strays(data, split):
    rows = read_rows(data / f"nlu/clinc150/{split}.jsonl.gz")
    return Random(0).sample([row["text"] for row in rows if row["intent"] not in ABOUT_MUSIC], STRAYS[split])


def small_projects(split):
    """Return English projects of a few examples, each with its labelled requests."""
    if split == "test":
        return [
            pair for pair in assistants(Path(__file__).with_name("assistants")) if pair[0].language == "en"
        ]
    folder = Path(__file__).parents[1] / "scripts/assistants"
    pairs = zip(sorted(folder.iterdir()), assistants(folder), strict=True)
    return [pair for path, pair in pairs if path.name in DEV_ASSISTANTS]


def calls(split):
    """Return an engine with some contacts, and requests for each of them and for a near neighbour of each."""
    pairs = [pair.split("/") for pair in NEIGHBOURS[split].split(", ")]
    engine = purport.train(Path(__file__).parents[1] / "scripts/assistants/en-phone")
    engine.replace_entries("contact", [listed for listed, _ in pairs])
    slots = [
        (name, {"slot": "contact", "value": None if at else name})
        for pair in pairs
        for at, name in enumerate(pair)
    ]
    return engine, [{"text": f"call {name}", "intent": "call", "slots": [slot]} for name, slot in slots]
