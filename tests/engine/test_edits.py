import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import purport
from purport import Entry
from purport.engine.edits import ledger


def artist(engine, name, **options):
    (slot,) = engine.parse(f"play something by {name}", **options).slots
    return slot.id and (slot.value, slot.id)


def test_edits_apply_at_once_and_survive_loading_and_retraining(home_project, home_folder):
    engine = purport.load(home_folder)
    engine.add_entries("artist", [Entry("Quill & Ink", "n1"), {"name": "Lena Winter", "id": "a2"}], save=True)
    assert engine.remove_entries("artist", ["amber road", "Nobody"], save=True) == 1
    purport.train(home_project).save(home_folder)
    for model in (engine, purport.load(home_folder)):
        assert artist(model, "quill and ink") == ("Quill & Ink", "n1")
        assert artist(model, "lena winter") == ("Lena Winter", "a2")
        assert (
            not model.search("artist", "amber road", 1)
            or model.search("artist", "amber road", 1)[0].match == "sound"
        )
        assert model.slots["artist"].entries == 5


def test_unsaved_edits_go_with_save_and_a_copy_takes_all_edits(home_folder, tmp_path):
    engine = purport.load(home_folder)
    engine.replace_entries("room", ["Attic"], save=True)
    engine.add_entries("room", ["Porch"])
    assert purport.load(home_folder).slots["room"].entries == 1
    engine.save(tmp_path / "copy")
    copy = purport.load(tmp_path / "copy")
    assert [
        copy.parse(f"turn on the lights in the {room}").intent for room in ("attic", "porch", "office")
    ] == ["turn_on", "turn_on", None]


def test_request_entries_serve_that_request_alone(home):
    assert artist(home, "ottoline grey", entries={"artist": [Entry("Ottoline Grey", "c9")]}) == (
        "Ottoline Grey",
        "c9",
    )
    assert artist(home, "ottoline grey") is None


def test_names_that_look_like_other_things_are_kept_exactly(home_folder):
    names = ["NaN", "null", "007", "=Love", '"Heroes"', "Earth, Wind & Fire"]
    purport.load(home_folder).add_entries("artist", names, save=True)
    engine = purport.load(home_folder)
    assert [engine.search("artist", name)[0].value for name in names] == names


@pytest.mark.parametrize("fold_from", [10, 10**6])
def test_any_run_of_edits_leaves_what_a_set_would_hold(home_folder, monkeypatch, fold_from):
    monkeypatch.setattr(ledger, "_FOLD_FROM", fold_from)
    rng, engine = random.Random(fold_from), purport.load(home_folder)
    names, held = [f"{a}{b} Band" for a in "bcdfg" for b in ("ax", "olt", "une")], set()
    engine.replace_entries("artist", [])
    for step in range(60):
        action, some = rng.choices(["add", "remove", "replace"], [6, 4, 1])[0], rng.sample(names, 3)
        getattr(engine, f"{action}_entries")("artist", some, save=rng.random() < 0.5)
        held = {"add": held | {*some}, "remove": held - {*some}, "replace": {*some}}[action]
        if step % 10 == 9:
            engine.save(home_folder)
            engine = purport.load(home_folder)
        exact = [
            found.value for name in names for found in engine.search("artist", name) if found.match == "exact"
        ]
        assert (sorted(exact), engine.slots["artist"].entries) == (sorted(held), len(held))
    assert bool(engine.model.last_edit) == (fold_from == 10)


def test_concurrent_processes_lose_no_edit(home_folder):
    script = """import purport, sys
engine = purport.load(sys.argv[1])
for number in range(25):
    engine.add_entries("artist", [f"{sys.argv[2]} {number}"], save=True)"""
    watcher = purport.load(home_folder)
    writers = [
        subprocess.Popen([sys.executable, "-c", script, home_folder, name]) for name in ("Left", "Right")
    ]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert (watcher.refresh(), watcher.refresh(), watcher.slots["artist"].entries) == (True, False, 55)


def test_a_torn_last_edit_is_dropped_and_a_damaged_one_is_named(home_folder):
    journal = home_folder / "edits.jsonl"
    purport.load(home_folder).add_entries("artist", ["One"], save=True)
    journal.write_bytes(journal.read_bytes() + b'{"id":"cut sho')
    purport.load(home_folder).add_entries("artist", ["Two"], save=True)
    assert purport.load(home_folder).slots["artist"].entries == 7
    journal.write_bytes(journal.read_bytes().replace(b'"Two"', b"Two"))
    with pytest.raises(purport.ModelError, match=r"edits.jsonl:2"):
        purport.load(home_folder)


def test_threads_see_a_catalog_before_or_after_an_edit_and_never_between(home_folder):
    engine = purport.load(home_folder)
    texts = ["play something by velvet anchor", "play something by iron meadow", "turn on the toaster"]
    versions, serial = (["Velvet Anchor"], ["Iron Meadow"]), []
    for version in versions:
        engine.replace_entries("artist", version)
        serial.append(engine.parse_many(texts))
    with ThreadPoolExecutor(4) as pool:
        parsed = [pool.submit(engine.parse_many, texts) for _ in range(400)]
        for turn in range(40):
            engine.replace_entries("artist", versions[turn % 2])
    assert serial[0] != serial[1]
    assert all(future.result() in serial for future in parsed)


def test_request_entries_guide_a_slot_that_had_no_catalog(train_rows):
    names = ["ann lee", "bo", "cy young", "di", "ed fox", "flo"]
    engine = train_rows(
        [
            (f"{verb} [{name}=person]{rest}", "call")
            for name in names
            for verb, rest in (("call", ""), ("ring", " at home"))
        ]
    )
    (slot,) = engine.parse("ring mum at work", entries={"person": ["Mum at Work"]}).slots
    assert (slot.value, slot.match) == ("Mum at Work", "exact")
