import random
from html.parser import HTMLParser

import pytest
from msgspec.structs import replace
from sklearn.metrics import precision_recall_fscore_support

from purport.data.records import Example, Project, Span, Template
from purport.engine.results import RankedIntent, Refusal, Result, Slot
from purport.errors import DataError
from purport.evaluation import Trial, score, write_report
from purport.evaluation.cross_validation import split

TEXT = "play rain in the study"
SONG, ROOM = Span("song", 5, 9), Span("room", 17, 22)


def answer(intent, *spans, confidence=1.0, refused=False, text=TEXT):
    slots = [
        Slot(s.slot, s.start, s.end, text[s.start : s.end], s.value or text[s.start : s.end], None, None, 1.0)
        for s in spans
    ]
    refusal = Refusal("out_of_scope", "No.") if refused else None
    ranking = [RankedIntent(intent, None, confidence)] if intent else []
    return Result(text, None, None if refused else intent, confidence, refusal, slots, ranking)


def test_a_slot_needs_its_name_and_both_its_ends():
    example = Example(TEXT, "play", slots=(SONG, ROOM))
    results = [answer("play", SONG, ROOM), answer("play", Span("song", 5, 22)), answer("stop", SONG, ROOM)]
    figures = score([example] * 3, results)
    assert (figures.slot_precision, figures.slot_recall, figures.slot_f1) == (4 / 5, 4 / 6, 8 / 11)
    assert (figures.intent_accuracy, figures.frame_accuracy, figures.wrong_actions) == (2 / 3, 1 / 3, 2)
    assert figures.slots["room"].recall == 2 / 3


def test_unknown_intents_and_negatives_are_right_when_refused():
    examples = [Example(TEXT, intent) for intent in ("play", "play", "play", "chat", "chat", None)]
    results = [answer("play", refused=refused) for refused in (False, True, True, True, False, True)]
    figures = score(examples, results, intents={"play"})
    assert (figures.in_scope_accuracy, figures.out_of_scope_recall, figures.intent_accuracy) == (
        1 / 3,
        2 / 3,
        0.5,
    )
    assert (figures.refusals, figures.needless_refusals, figures.wrong_actions) == ({"out_of_scope": 4}, 2, 1)
    assert figures.unknown_intents == {"chat": 2}
    assert figures.intents["play"].precision == 0.5


def test_a_refusal_earns_nothing_for_its_slots():
    assert score([Example(TEXT, "play", slots=(SONG,))], [answer("play", SONG, refused=True)]).slot_f1 == 0


def test_labelled_and_implied_values_are_part_of_the_frame():
    song, implied = replace(SONG, value="Rain"), Span("volume", 0, 0, 2)
    example = Example(TEXT, "play", slots=(song,), fixed=(("volume", "2"),))
    assert score([example], [answer("play", SONG, implied)]).frame_accuracy == 1
    assert score([example], [answer("play", SONG)]).frame_accuracy == 0
    wrong = score([example], [answer("play", replace(SONG, value="Reign"), implied)])
    assert (wrong.slot_f1, wrong.value_accuracy, wrong.frame_accuracy) == (1, 0, 0)


def test_figures_that_no_row_bears_on_are_none():
    slots_only = score([Example(TEXT, slots=(SONG,)), Example(TEXT)], [answer(None, SONG), answer(None)], {})
    assert (slots_only.intent_accuracy, slots_only.frame_accuracy) == (None, 1)
    assert score([Example(TEXT, "play")], [answer("play")]).slot_f1 is None
    assert score([], []).frame_accuracy is None


def test_calibration_error_is_the_weighted_gap_between_confidence_and_accuracy():
    results = [answer(intent, confidence=0.9) for intent in "aab"] + [answer("a", confidence=0.5)]
    error = score([Example(TEXT, "a")] * 4, results).calibration_error
    assert error == pytest.approx(3 / 4 * (0.9 - 2 / 3) + 1 / 4 * 0.5)


def test_the_intent_table_agrees_with_scikit_learn():
    rng = random.Random(0)
    wanted, got = rng.choices("abcde", k=300), rng.choices("abcdf", k=300)
    table = score([Example(TEXT, intent) for intent in wanted], list(map(answer, got))).intents
    expected = zip(*precision_recall_fscore_support(wanted, got, average=None, zero_division=0), strict=True)
    for row, figures in zip(table.values(), expected, strict=True):
        assert (row.precision, row.recall, row.f1, row.support) == pytest.approx(figures)


def test_each_example_is_held_out_once_and_never_beside_its_twin():
    examples = [Example(f"{intent} {n}", intent, origin="one:line") for intent in "ab" for n in range(10)]
    examples += [Example("A 1!", "a"), Example("only one", "c")]
    tested = []
    for seen, held_out in split(Project(examples=examples, negatives=["x", "y"]), 5):
        trained = {example.text for example in seen.examples} | set(seen.negatives)
        assert trained.isdisjoint(example.text for example in held_out)
        assert ("a 1" in trained) == ("A 1!" in trained)
        assert {example.intent for example in seen.examples} == {"a", "b", "c"}
        assert sum(example.intent == "b" for example in held_out) == 2
        tested += [example.text for example in held_out]
    assert sorted(tested) == sorted([example.text for example in examples[:-1]] + ["x", "y"])


def test_a_project_of_templates_holds_out_whole_templates():
    templates = [Template(f"wording {n}", "a", origin=f"file:{n}") for n in range(4)]
    folds = list(split(Project(templates=templates), 2))
    assert len(folds) == 2
    for seen, held_out in folds:
        origins = [row.origin for row in (*seen.templates, *held_out)]
        assert sorted(origins) == [template.origin for template in templates]


def test_too_few_examples_is_an_error():
    with pytest.raises(DataError, match="too few"):
        list(split(Project(examples=[Example("a", "a"), Example("b", "b")]), 5))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("intents", [2, 150])
def test_the_report_is_self_contained_and_keeps_text_as_text(tmp_path, intents):
    markup = '"><img src=x onerror=alert(1)>{{7*7}}'
    names = [f"{markup}{n}" for n in range(intents)]
    examples = [Example(markup, name, slots=(Span(markup, 0, len(markup)),), origin=markup) for name in names]
    results = [
        answer(name, *examples[0].slots, text=markup, refused=name == names[0]) for name in names[::-1]
    ]
    write_report(
        Trial(dict.fromkeys(names), examples, results, {markup: results}), tmp_path / "r.html", markup
    )
    page = Page(tmp_path / "r.html")
    assert not page.tags & {"img", "script", "link", "src", "href", "onerror"}
    for part in (
        names[1],
        "Confusion matrix",
        "Calibration of slots",
        "Refusal",
        "each catalog",
        "Worst errors",
    ):
        assert part in page.text
    assert ("details" in page.tags) == (intents == 150)
