import pytest

import purport
from purport.data.projects.sources import read_project


def test_every_literal_example_of_a_small_project_parses_as_labelled(home, home_project):
    for example in read_project([home_project]).examples:
        result = home.parse(example.text)
        assert result.intent == example.intent
        assert [(s.slot, s.start, s.end) for s in result.slots] == [
            (s.slot, s.start, s.end) for s in example.slots
        ]


def test_an_odd_example_is_fitted_among_many_like_it(train_rows):
    rows = [
        (f"call [{name}=person] now", "call") for name in ["ann", "bo", "cy", "di", "ed", "flo", "gus", "hal"]
    ]
    engine = train_rows([*rows, ("call [security=service] now", "call"), ("call off now", "cancel")])
    assert [slot.slot for slot in engine.parse("call security now").slots] == ["service"]
    assert engine.parse("call off now").intent == "cancel"


def test_data_with_only_slots_has_no_intent_and_is_never_out_of_scope(train_rows):
    engine = train_rows([(f"films with [{name}=actor]",) for name in ("ada bell", "tom reed", "kim ono")])
    result = engine.parse("films with sal mora")
    assert (result.intent, result.ranking, result.slots[0].text) == (None, [], "sal mora")
    assert engine.parse("anything else at all").refusal is engine.parse("").refusal is None


def test_one_intent_is_enough_to_refuse_other_things(train_rows):
    engine = train_rows([(text, "weather") for text in ("will it rain", "how is the weather", "is it sunny")])
    assert [engine.parse(text).intent for text in ("will it rain today", "order a pizza")] == [
        "weather",
        None,
    ]


def test_scripts_without_spaces_work_by_default(train_rows, tmp_path):
    (tmp_path / "artists.txt").write_text("青山乐团\n白鹭\n林小舟\n", encoding="utf-8")
    rows = [
        ("播放[白鹭=artist]的歌", "play"),
        ("我想听[林小舟=artist]", "play"),
        ("停止播放", "stop"),
        ("暂停", "stop"),
    ]
    (slot,) = train_rows(rows, catalogs={"artist": tmp_path / "artists.txt"}).parse("播放青山乐团的歌").slots
    assert (slot.start, slot.end, slot.value, slot.match) == (2, 6, "青山乐团", "exact")


def test_symbols_belong_to_a_slot_and_the_closing_stop_does_not(train_rows):
    engine = train_rows([(f"message [@{name}=user]", "send") for name in ("ann", "bo_b", "cy")])
    assert engine.parse("Message @dee.").slots[0].text == "@dee"


def test_context_decides_a_bare_answer(train_rows):
    rows = [
        {
            "text": city,
            "intent": "answer",
            "context": {"prompt": prompt},
            "slots": [{"slot": slot, "start": 0, "end": len(city)}],
        }
        for city in ("oslo", "lima", "cairo")
        for prompt, slot in (("where from", "origin"), ("where to", "destination"))
    ]
    rows += [
        {"text": text, "intent": intent, "context": intent[8:]}
        for text in ("yes", "sure")
        for intent in ("confirm_order", "confirm_cancel")
    ]
    engine = train_rows(rows)
    assert [engine.parse("lima", context=c).slots[0].slot for c in ("where from", "where to")] == [
        "origin",
        "destination",
    ]
    assert [engine.parse("yes", context=c).intent for c in ("order", "cancel")] == [
        "confirm_order",
        "confirm_cancel",
    ]
    assert engine.parse("yes").refusal


def test_negatives_are_learned(tmp_path):
    project = "intents:\n  play:\n    examples: [play music, play a song, play the radio]\n"
    verdicts = []
    for negatives in ("", "negatives: [play a game, play chess]\n"):
        (tmp_path / "purport.yml").write_text(project + negatives)
        verdicts.append(purport.train(tmp_path).parse("play a game").intent)
    assert verdicts == ["play", None]


def test_training_warns_of_conflicts_starved_intents_and_useless_catalogs(train_rows, tmp_path, caplog):
    (tmp_path / "list.txt").write_text("Oslo\nLima\n")
    rows = [(f"call [{name}=person]", "call") for name in ("ann", "bo", "cy")] + [
        ("stop", "call"),
        ("Stop.", "halt"),
    ]
    train_rows(rows, catalogs={"person": tmp_path / "list.txt"})
    for words in ("rows.jsonl:5: 'Stop.' is labelled differently at", "missed: halt", "0 of the 3 labelled"):
        assert words in caplog.text


def test_a_row_without_an_intent_among_others_is_an_error(train_rows):
    with pytest.raises(purport.DataError, match=r"rows.jsonl:2"):
        train_rows([("stop", "halt"), ("go",)])


def test_the_opposite_of_an_intent_is_not_that_intent(train_rows):
    engine = train_rows(
        [(text, "quiet") for text in ("turn it off", "switch the sound off", "hush", "sound off")]
    )
    assert [engine.parse(f"turn it {way}").intent for way in ("off", "on", "up")] == ["quiet", None, None]


def test_a_typed_slot_takes_a_written_number_whole(tmp_path):
    (tmp_path / "purport.yml").write_text(
        "slots: {level: {type: number}}\nexamples: ['volume [2](level)', 'volume [7](level)']"
    )
    results = purport.train(tmp_path).parse_many(["volume 2.5", "volume -3"])
    assert [[slot.value for slot in result.slots] for result in results] == [[2.5], [-3]]
