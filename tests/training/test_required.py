import pytest

import purport

PROJECT = """\
slots:
  length: {type: duration}
  room: {values: [Study, Cellar]}
intents:
  lights: {templates: ["lights on in the {room}"]}
  set_timer:
    required:
      - SLOT
    templates: ["set a timer [for {length}]"]
    examples: [{text: time my egg, fixed: {length: 300}}]
"""


def project(folder, slot):
    (folder / "purport.yml").write_text(PROJECT.replace("SLOT", slot))
    return folder


def test_a_required_slot_reaches_the_model_unless_the_wording_implies_it(tmp_path):
    classes = purport.train(project(tmp_path, "length")).model.classes
    assert [(each.intent, each.fixed, each.required) for each in classes if each.required] == [
        ("set_timer", (), ("length",))
    ]


@pytest.mark.parametrize(
    ("slot", "message"), [("lenght", "unknown slot 'lenght'.*length"), ("room", ".*none of its examples")]
)
def test_a_slot_that_the_intent_lacks_is_an_error_with_its_line(tmp_path, slot, message):
    with pytest.raises(purport.DataError, match=f"purport.yml:8: {message}"):
        purport.read_project([project(tmp_path, slot)])
