import pytest

import purport
from purport import DataError, read_project


@pytest.mark.parametrize(("slots", "far"), [("{}", None), ("{volume: {type: number}}", "set_volume")])
def test_a_number_outside_its_ranges_is_refused_unless_the_slot_is_declared(tmp_path, slots, far):
    (tmp_path / "purport.yml").write_text(f"""
slots: {slots}
intents:
  set_volume: {{templates: ["volume to {{1..10:volume}}", "make it {{5..20:volume}}"]}}
  stop: [stop, pause]
""")
    results = purport.train(tmp_path).parse_many([f"volume to {n}" for n in ("one", "twenty", "0", "500")])
    assert [result.intent for result in results] == ["set_volume", "set_volume", far, far]


def bounds(folder, slot, template="set it to {level}", more=""):
    text = f"slots:\n  level: {slot}\nintents:\n  set: {{templates: ['{template}']}}\n{more}"
    (folder / "purport.yml").write_text(text)
    return {name: spec.bounds for name, spec in read_project([folder]).slots.items()}


@pytest.mark.parametrize(
    ("slot", "expected"),
    [
        ("{type: number}", None),
        ("{type: ordinal, range: [1, 12]}", (1, 12)),
        ("{type: temperature, range: [-5, 28.5]}", (-5, 28.5)),
        ("{type: duration, range: [1, 86400]}", (1, 86400)),
        ("{type: percentage}", (0, 100)),
        ("{type: percentage, range: [50, 400]}", (50, 400)),
    ],
)
def test_a_typed_slot_has_its_range(tmp_path, slot, expected):
    found = bounds(tmp_path, slot, "from {level} to {level:goal}")
    assert found == {"level": expected, "goal": expected}


def test_a_template_widens_only_a_range_that_nobody_stated(tmp_path):
    assert bounds(tmp_path, "{type: percentage}", "zoom {50..400:level}") == {"level": (0, 400)}
    assert bounds(tmp_path, "{type: number, range: [0, 9]}", "to {1..5:level}") == {"level": (0, 9)}
    with pytest.raises(DataError, match=r"purport.yml:4: 1..50 is outside the `range`"):
        bounds(tmp_path, "{type: number, range: [0, 9]}", "to {1..50:level}")


def test_a_snips_percentage_has_no_range_until_it_is_given_one(tmp_path):
    snips = tmp_path / "a.yaml"
    snips.write_text("type: intent\nname: zoom\nutterances: ['zoom to [level:snips/percentage](300%)']")
    assert read_project([snips]).slots["level"].bounds is None
    assert bounds(tmp_path, "{range: [10, 400]}", more="data: [a.yaml]") == {"level": (10, 400)}


@pytest.mark.parametrize(
    ("slot", "message"),
    [
        ("{type: number, range: 0..9}", "two numbers"),
        ("{type: number, range: [0,5, 9,5]}", "two numbers"),
        ("{type: number, range: {from: 0, to: 9}}", "two numbers"),
        ("{type: duration, range: [1s, 2h]}", "'1s' is not a number"),
        ("{type: number, range: [9, 0]}", "lower number first"),
        ("{type: date, range: [0, 9]}", "needs one of these types"),
        ("{range: [0, 9]}", "needs one of these types"),
    ],
)
def test_a_bad_range_names_its_line(tmp_path, slot, message):
    with pytest.raises(DataError, match=f"purport.yml:2: .*{message}"):
        bounds(tmp_path, slot)
