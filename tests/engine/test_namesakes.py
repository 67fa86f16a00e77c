import json
import random

import pytest
from msgspec.json import encode
from msgspec.structs import replace

import purport
from purport import Entry
from purport.catalog.entries import Entries


def listed(engine, slot, name):
    return sorted(found.id for found in engine.search(slot, name, 50) if found.value == name)


def everything(engine, slot):
    number, catalogs = [*engine.slots].index(slot), engine._ledger.catalogs
    rows = [(at, row) for at, layer in enumerate(catalogs.layers) for row in layer.live_rows(number)]
    return sorted(encode(catalogs.entries(number, at).entry(row), order="sorted") for at, row in rows)


@pytest.mark.parametrize(("slot", "name"), [("artist", "Lena Frost"), ("song", "Snow"), ("room", "Larder")])
def test_adding_a_listed_name_changes_nothing(home_folder, slot, name):
    engine = purport.load(home_folder)
    before = everything(engine, slot)
    engine.add_entries(slot, [name], save=True)
    assert everything(engine, slot) == everything(purport.load(home_folder), slot) == before


def test_a_listed_name_gains_aliases_and_keeps_its_id(home_folder):
    engine = purport.load(home_folder)
    for alias in ("frosty", "the ice queen"):
        engine.add_entries("artist", [Entry("Lena Frost", aliases=(alias,))])
    assert [engine.search("artist", said)[0].id for said in ("frosty", "the ice queen")] == ["a2", "a2"]
    assert engine.slots["artist"].entries == 5


def test_a_name_gains_an_id_and_another_id_or_link_makes_a_namesake(home_folder):
    engine = purport.load(home_folder)
    engine.add_entries("room", [Entry("Larder", "r1")])
    assert listed(engine, "room", "Larder") == ["r1"]
    engine.add_entries("room", [Entry("Larder", "r2")])
    assert listed(engine, "room", "Larder") == ["r1", "r2"]
    engine.add_entries("song", [Entry("Snow", links={"artist": "Ida Quill"})])
    assert len(listed(engine, "song", "Snow")) == 3


def test_an_added_name_that_a_retrained_catalog_lists_is_listed_once(home_folder, tmp_path):
    purport.load(home_folder).add_entries("artist", ["Ida Quill"], save=True)
    later = purport.load(home_folder)
    later.replace_entries("artist", [Entry("Ida Quill", "a9")])
    index = later._ledger.editor.fold(later._ledger.catalogs)
    purport.Engine(replace(later.model, index=index)).save(home_folder)
    assert listed(purport.load(home_folder), "artist", "Ida Quill") == ["a9"]


def test_a_request_entry_is_no_rival_of_the_listed_one(home):
    text, own = "turn on the lights in the larder", {"room": ["Larder", "Porch"]}
    assert home.parse(text, entries=own).slots[0].id == home.parse(text).slots[0].id
    assert home.parse(text, entries=own).intent == "turn_on"
    assert home.parse("turn on the lights in the porch", entries=own).intent == "turn_on"
    assert home.parse(text, entries={"room": [Entry("Larder", "r1")]}).slots[0].id == "r1"
    assert home.parse("play lena frost", entries={"artist": ["Lena Frost"]}).slots[0].id == "a2"


def test_a_journal_from_the_first_release_keeps_its_meaning(home_folder):
    edits = [("add", {"name": "Lena Frost"}), ("remove", {"name": "Lena Frost", "id": "a2"})]
    with (home_folder / "edits.jsonl").open("w") as journal:
        for at, (action, entry) in enumerate(edits):
            print(
                json.dumps({"id": str(at), "action": action, "slot": "artist", "entries": [entry]}),
                file=journal,
            )
    (kept,) = listed(purport.load(home_folder), "artist", "Lena Frost")
    assert kept != "a2"


@pytest.mark.parametrize("seed", range(4))
def test_loading_gives_what_the_edits_gave_one_by_one(home_folder, seed):
    rng, engine = random.Random(seed), purport.load(home_folder)

    def entry():
        name = rng.choice(["Snow", "SNOW", "Stop", "!!!"])
        links = {column: rng.choice("xy") for column in rng.sample(["artist", "album"], rng.randrange(3))}
        given = rng.choice([None, None, None, "1", "2", *listed(engine, "song", name)[:1]])
        return Entry(name, given, rng.choice([(), ("sleet",)]), rng.choice([None, 3]), links)

    for _ in range(40):
        action = rng.choices(["add", "remove", "replace"], [12, 6, 1])[0]
        getattr(engine, f"{action}_entries")("song", [entry() for _ in range(rng.randint(1, 3))], save=True)
        assert everything(purport.load(home_folder), "song") == everything(engine, "song")


def test_each_namesake_is_read_once_however_many_an_edit_has(home_folder, monkeypatch):
    songs = [Entry("Intro", links={"artist": f"Band {number}"}) for number in range(200)]
    engine, read, entry = purport.load(home_folder), [], Entries.entry
    engine.add_entries("song", songs, save=True)
    monkeypatch.setattr(Entries, "entry", lambda self, row: read.append(row) or entry(self, row))
    engine.add_entries("song", songs, save=True)
    assert engine.remove_entries("song", songs[:150], save=True) == 150
    assert len(listed(purport.load(home_folder), "song", "Intro")) == 50
    assert len(read) < 5 * len(songs)
