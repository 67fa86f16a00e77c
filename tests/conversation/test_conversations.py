import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

import purport
from purport.engine.conversation.cutting import score
from purport.engine.limits import MAX_COMMANDS
from tests.conversation.scoring import cases_of, converse, meaning, verdict

ON, OFF = "turn_on", "turn_off"
TOASTER, HEATER = {"device": "Toaster"}, {"device": "Loft Heater"}
OFFICE, LARDER = {"room": "Office"}, {"room": "Larder"}


@pytest.mark.parametrize("folder", sorted(Path(__file__).with_name("cases").iterdir()), ids=lambda f: f.name)
def test_written_conversations_are_understood_and_none_wrongly(folder):
    engine = purport.train(folder)
    tally = Counter(verdict(engine, case) for case in cases_of(folder))
    assert tally["wrong"] == 0
    assert tally["right"] >= 0.9 * tally.total()


@pytest.mark.parametrize(
    ("turns", "commands"),
    [
        ("turn off the lights in the office and the larder", [(OFF, OFFICE), (OFF, LARDER)]),
        ("turn on the toaster and turn it off", [(ON, TOASTER), (OFF, TOASTER)]),
        ("turn on the toaster no turn on the loft heater", [(ON, HEATER)]),
        ("turn on the toaster in the office i mean the loft heater", [(ON, HEATER | OFFICE)]),
        ("turn on the toaster in the office / turn it off", [(OFF, TOASTER | OFFICE)]),
        ("turn on the toaster in the office / and in the larder", [(ON, TOASTER | LARDER)]),
        ("turn on the hall light / two", [(ON, {"device": "Hall Light 2"})]),
        ("turn off the lights in the gazebo / i meant the office", [(OFF, OFFICE)]),
        ("set a timer / ten minutes / make it five minutes / no an hour", [("set_timer", {"length": 3600})]),
        ("set a timer / turn on the toaster", [(ON, TOASTER)]),
    ],
)
def test_a_request_is_read_in_the_light_of_what_came_before(home, turns, commands):
    assert meaning(converse(home, *turns.split(" / "))) == commands


@pytest.mark.parametrize(
    "turns",
    [
        "turn it off",
        "turn that off",
        "play lena frost / turn it off",
        "turn on the toaster and the loft heater / turn it off",
        "don't turn on the toaster / the loft heater too",
        "turn on the toaster / no not the loft heater",
        "turn on the toaster / i like the loft heater too",
        "turn on the toaster / is the loft heater on too",
        "turn on the hall light / never mind",
        "set a timer and turn on the toaster / ten minutes",
        "i don't want you to turn off the toaster",
        "never ever play lena frost",
        "in ten minutes, turn on the toaster",
        "don't turn on the toaster and the loft heater",
        "turn on the toaster and set a timer for ten minutes never mind",
    ],
)
def test_what_cannot_be_completed_is_refused(home, turns):
    assert converse(home, *turns.split(" / ")).commands == ()


@pytest.mark.parametrize(
    ("code", "template", "device", "other"),
    [
        ("es", "enciende [el] {device}", "horno", "enciende la radio no enciendas el horno"),
        ("pl", "włącz {device}", "piekarnik", "włącz radio ale nie włączaj piekarnik"),
        ("ru", "включи {device}", "чайник", "включи radio и не включай чайник"),
        ("en", "turn on the {device}", "oven", "unplug and then turn on the oven"),
    ],
)
def test_a_prohibition_is_no_correction_and_no_clause_is_dropped(tmp_path, code, template, device, other):
    slots = f"{{device: {{values: [{device}, radio], closed: true}}}}"
    project = f"language: {code}\nslots: {slots}\nintents: {{'on': {{templates: ['{template}']}}}}"
    (tmp_path / "purport.yml").write_text(project, encoding="utf-8")
    assert purport.train(tmp_path).parse(other).commands == ()


def test_a_refused_part_is_named_and_nothing_is_done(home):
    result = home.parse("turn on the toaster and turn on the gazebo")
    assert (result.intent, result.then, result.slots, result.refusal.reason) == (
        None,
        (),
        [],
        "unknown_value",
    )
    assert '"turn on the gazebo"' in result.refusal.message
    assert result.confidence <= home.threshold


def test_offsets_are_into_the_whole_text_and_a_carried_value_has_none(home):
    first = home.parse("play lena frost, then turn on the toaster in the office")
    assert [(slot.start, slot.text) for slot in first.then[0].slots] == [(34, "toaster"), (49, "office")]
    assert "then" in first.to_dict()
    second = home.parse("the loft heater too", previous=first)
    assert [(slot.start, slot.end, slot.text) for slot in second.slots] == [
        (4, 15, "loft heater"),
        (0, 0, ""),
    ]
    assert "then" not in second.to_dict()


def test_a_missing_slot_is_asked_for_until_all_are_there(tmp_path):
    (tmp_path / "purport.yml").write_text(
        "slots: {sum: {type: number}, friend: {values: [Ines, Otto]}}\nintents:\n"
        "  pay: {required: [sum, friend], templates: ['(pay|wire) [{friend}] [{sum} euros]']}\n"
        "  greet: {examples: [hello, good morning, hi there]}"
    )
    engine = purport.train(tmp_path)
    asked = engine.parse("pay")
    assert (asked.refusal.reason, asked.needs, asked.refusal.message[-1]) == ("missing_value", ("sum",), "?")
    assert converse(engine, "pay", "twenty").needs == ("friend",)
    assert meaning(converse(engine, "pay", "twenty", "otto")) == [("pay", {"sum": 20, "friend": "Otto"})]


def test_commands_past_the_limit_are_refused(home):
    def parse(count):
        return home.parse(" and ".join((["turn on the toaster", "play lena frost"] * 40)[:count]))

    assert len(parse(MAX_COMMANDS).commands) == MAX_COMMANDS
    assert all(str(MAX_COMMANDS) in parse(count).refusal.message for count in (MAX_COMMANDS + 1, 80))


def test_alternatives_vote_on_whole_meanings(home):
    both, other = "turn on the toaster and play lena frost", "turn off the toaster and play lena frost"
    assert len(home.parse_nbest([(both, 0), ("turn on the toaster", -0.5), (other, -5)]).commands) == 2
    assert home.parse_nbest([(both, 0), (other, -0.1)]).refusal.reason == "ambiguous"
    assert not home.parse_nbest(
        [("turn on the toaster and don't play snow", 0), ("turn on the toaster", -1)]
    ).intent
    followed = home.parse_nbest(["turn it off", "turn it of"], previous=home.parse("turn on the toaster"))
    assert meaning(followed) == [(OFF, TOASTER)]


@pytest.mark.parametrize("previous", [{}, {"text": 3}, "turn on the toaster", 0])
def test_what_is_no_result_is_an_error(home, previous):
    with pytest.raises(purport.RequestError, match="earlier result"):
        home.parse("turn it off", previous=previous)


def test_any_conversation_gives_sound_results(home):
    rng, result = random.Random(0), None
    said = (
        "turn on,turn off,the toaster,it,and,no,i mean,too,play,snow,in the office,set a timer,ten minutes,;"
    )
    for _ in range(1500):
        text = " ".join(rng.choices(said.split(","), k=rng.randint(0, 7)))
        refuse = rng.random() < 0.8
        result = home.parse(text, previous=result, refuse=refuse)
        assert result.text == text
        assert not refuse or (result.refusal is None) == (result.confidence > home.threshold)
        assert not refuse or all(each.confidence > home.threshold for each in result.commands)
        assert refuse or result.intent
        assert all(s.text == text[s.start : s.end] for each in (result, *result.then) for s in each.slots)


def test_the_best_way_to_cut_is_the_best_of_all_ways(home):
    rng, tried = random.Random(0), 0
    listener, request = home._request(True, None, None, None, None)
    said = ["turn on the toaster", "switch off the loft heater", "the office", "turn it off", "goldfish"]

    def part_score(text, words):
        [frame] = listener.parser.decoder.read([text[words[0].start : words[-1].end]], None, request)
        return score(frame)

    for _ in range(40):
        text = " and ".join(rng.choices(said, k=rng.randint(2, 5)))
        [whole] = listener.parser.decoder.read([text], None, request)
        if lattice := listener.lattice(whole, request):
            words, gaps, scores = lattice.words, lattice.gaps, []
            for way in (way for count in range(len(gaps) + 1) for way in combinations(gaps, count)):
                bounds = zip([0, *(gap.start for gap in way)], [*(gap.end for gap in way), None], strict=True)
                scores.append(
                    sum(part_score(text, words[a:b]) for a, b in bounds) + sum(gap.worth for gap in way)
                )
            assert lattice.best().odds == pytest.approx(max(scores[1:]) - scores[0], abs=1e-3)
            tried += len(gaps) > 1
    assert tried > 10


@pytest.mark.parametrize(
    ("length", "seconds"),
    [("two hours and twenty minutes", 8400), ("4 and a half minutes", 270), ("a minute and ten seconds", 70)],
)
@pytest.mark.parametrize(
    "around", ["turn on the toaster and {}", "{} and play snow", "pause, {}, and play snow"]
)
def test_a_value_with_a_joining_word_stays_whole_among_other_commands(home, length, seconds, around):
    commands = home.parse(around.format(f"set a timer for {length}")).commands
    assert [each.slots[0].value for each in commands if each.intent == "set_timer"] == [seconds]
