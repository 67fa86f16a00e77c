import pytest

import purport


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
