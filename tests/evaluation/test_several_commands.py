import json

import pytest

import purport
from purport import Command, Example, Result, Slot, Trial, score, write_report
from purport.data.records import Span
from purport.evaluation.summary import headline

TEXT = "stop and play ida"
IDA = Slot("artist", 14, 17, "ida", "Ida", None, None, 0.9)
LABEL = (Span("artist", 14, 17),)
MIXED = Example(TEXT, slots=LABEL, intents=("play", "stop"))


def result(*commands):
    (intent, slots), *others = commands
    then = tuple(Command(name, None, 0.9, own) for name, own in others)
    return Result(TEXT, None, intent, 0.9, None, slots, [], then=then)


def written(folder, *rows):
    (folder / "test.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder / "test.jsonl"


@pytest.mark.parametrize(
    ("commands", "intent", "frame"),
    [
        ([("stop", []), ("play", [IDA])], 1, 1),
        ([("stop", [IDA]), ("play", [IDA])], 1, 1),
        ([("stop", []), ("play", [])], 1, 0),
        ([("play", [IDA])], 0, 0),
        ([("stop", []), ("play", [IDA]), ("skip", [])], 0, 0),
    ],
)
def test_several_commands_are_scored_by_the_set_of_intents_and_every_slot(commands, intent, frame):
    figures = score([MIXED], [result(*commands)], ["stop", "play", "skip"])
    assert (figures.intent_accuracy, figures.frame_accuracy, figures.wrongly_split) == (intent, frame, 0)
    assert figures.slot_recall <= 1 and figures.intents["play"].recall == 1


def test_only_the_intent_that_the_model_lacks_is_unknown():
    assert score([MIXED], [result(("play", [IDA]))], ["play"]).unknown_intents == {"stop": 1}


def test_splitting_one_command_is_wrong(tmp_path):
    example, split = Example(TEXT, "play", slots=LABEL), result(("play", []), ("play", [IDA]))
    figures = score([example], [split])
    assert (figures.intent_accuracy, figures.wrong_actions, headline(figures)["Wrongly split"]) == (0, 1, "1")
    write_report(Trial({"play": None, "stop": None}, [example, MIXED], [split] * 2), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "play, then play" in page and "play, stop" in page


def test_earlier_turns_are_parsed_first(home, tmp_path):
    row = {"text": "turn it off", "intent": "turn_off", "fixed": {"device": "Toaster"}}
    path = written(tmp_path, row, row | {"previous": ["stop", "turn on the toaster"]})
    assert purport.evaluate(home, purport.read_examples(path)).frame_accuracy == 0.5


def test_training_names_the_rows_that_it_cannot_learn_from(tmp_path):
    tests = (
        {"text": TEXT, "intents": ["stop", "play"]},
        {"text": "ida", "intent": "play", "previous": ["play"]},
    )
    single = {"text": "stop", "intents": ["stop"]}, {"text": "go", "intent": "play", "previous": 4}
    project = purport.read_project([written(tmp_path, *single, *tests)])
    assert [example.intent for example in project.examples] == ["stop", "play"]
    assert "test.jsonl:3: rows with several `intents` or with `previous`, 2 in all" in project.unused[0]
    with pytest.raises(purport.DataError, match=r"test\.jsonl:1: .*nothing else to train on"):
        purport.read_project([written(tmp_path, *tests)])
