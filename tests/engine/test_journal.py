import shutil

import pytest

import purport
from purport import Entry
from purport.engine.edits import ledger


def added(engine):
    return sorted(found.value for found in engine.search("room", "Wing", 50) if "Wing" in found.value)


@pytest.fixture
def engine(home_folder):
    engine = purport.load(home_folder)
    for name in ("East Wing", "West Wing"):
        engine.add_entries("room", [name], save=True)
    return engine


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (lambda data: b"", []),
        (lambda data: data.partition(b"\n")[2], ["West Wing"]),
        (lambda data: data.replace(b"East", b"Far East"), ["Far East Wing", "West Wing"]),
        (bytes.strip, ["East Wing", "West Wing"]),
        (lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"), ["East Wing", "West Wing"]),
    ],
)
def test_a_journal_changed_by_hand_under_a_running_engine_takes_further_edits(engine, change, left):
    journal = engine.folder / "edits.jsonl"
    journal.write_bytes(change(journal.read_bytes()))
    engine.add_entries("room", ["Wing 9"], save=True)
    assert added(engine) == added(purport.load(engine.folder)) == [*left, "Wing 9"]


def test_an_engine_whose_folder_is_gone_saves_its_edits_and_acknowledges_no_more(engine, tmp_path):
    shutil.rmtree(engine.folder)
    with pytest.raises(purport.ModelError, match="no longer holds"):
        engine.add_entries("room", ["Lost Wing"], save=True)
    for name in ("first", "second"):
        engine.save(tmp_path / name)
        assert added(engine) == added(purport.load(tmp_path / name)) == ["East Wing", "West Wing"]
    assert engine.parse("turn on the lights in the east wing").slots[0].value == "East Wing"


def test_a_model_with_folded_edits_keeps_those_of_the_folder_it_replaces(engine, home, tmp_path, monkeypatch):
    other = purport.Engine(home.model)
    other.add_entries("room", ["North Wing"])
    other.save(tmp_path / "live")
    with monkeypatch.context() as patch:
        patch.setattr(ledger, "_FOLD_FROM", 2)
        engine.save(engine.folder)
    folded = purport.load(engine.folder)
    for _ in range(2):
        folded.save(tmp_path / "live")
        assert added(purport.load(tmp_path / "live")) == ["East Wing", "North Wing", "West Wing"]


@pytest.mark.parametrize(
    "wrong", [Entry("Hall", aliases="lobby"), Entry("Hall", count="5"), Entry("Hall", 5)]
)
def test_an_entry_with_a_wrong_field_never_reaches_the_journal(engine, wrong):
    with pytest.raises(purport.RequestError):
        engine.add_entries("room", [wrong], save=True)
    assert added(purport.load(engine.folder)) == ["East Wing", "West Wing"]


def test_whatever_was_added_can_be_removed(engine):
    engine.add_entries("artist", ["!!!", "Zoë"])
    assert engine.remove_entries("artist", ["!!!", "Zoe\u0308"]) == 2


def test_a_model_that_arrives_before_its_journal_ends_up_with_the_same_entries(engine, monkeypatch):
    monkeypatch.setattr(ledger, "_FOLD_FROM", 1)
    engine.remove_entries("room", ["East Wing"])
    engine.save(engine.folder)
    journal = engine.folder / "edits.jsonl"
    whole = journal.read_bytes()
    journal.write_bytes(whole.splitlines(keepends=True)[0])
    early = purport.load(engine.folder)
    journal.write_bytes(whole)
    assert early.refresh() and added(early) == ["West Wing"]


def test_a_save_that_fails_leaves_its_edits_out_of_the_folder(engine, monkeypatch):
    def fail(*_, **__):
        raise purport.ModelError("The disk is full.")

    engine.add_entries("room", ["North Wing"])
    with monkeypatch.context() as patch, pytest.raises(purport.ModelError):
        patch.setattr(purport.storage, "save", fail)
        engine.save(engine.folder)
    assert added(purport.load(engine.folder)) == ["East Wing", "West Wing"]
    engine.save(engine.folder)
    assert added(purport.load(engine.folder)) == ["East Wing", "North Wing", "West Wing"]
