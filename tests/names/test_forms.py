import pytest

import purport

HOME = """
language: de
slots:
  room: {values: [Küche, Flur], closed: true}
  device: {values: [Radio, Lampe], closed: true}
  person: {values: [Lena, Robert]}
intents:
  lights_on: {templates: ["mach das {room}[n]licht an"]}
  turn_on: {templates: ["mach (das|die) {device} an", "mach (das|die) {room}{device} an"]}
  diary: {templates: ["zeig {person}s Kalender"]}
"""
OFFICE = """
language: en
slots:
  person: {values: [Marta, Robert, Roberts, Adams, Leah Thorne]}
  place: {values: [Wendy, "Wendy's", Dennys, Harbour Cafe]}
  item: {values: [Apple, Cherries, Tape]}
intents:
  diary: {templates: ["show [me] {person}'s (calendar|diary)", "what's on the calendar of {person}"]}
  navigate: {templates: ["(drive|take me) to {place}"]}
  shop: {templates: ["add {item} to the list"]}
"""
DOM = """
language: pl
slots:
  person: {values: [Jan, Jana, Ewa], closed: true}
  artist: {values: [Jan, Jana, Czerwona Sowa]}
intents:
  call: {templates: ["(opowiedz|powiedz) o {person}"]}
  play: {templates: ["(puść|zagraj) [piosenkę] {artist}"]}
"""


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    def train(project):
        folder = tmp_path_factory.mktemp("project")
        (folder / "purport.yml").write_text(project, "utf-8")
        return purport.train(folder)

    return {"de": train(HOME), "en": train(OFFICE), "pl": train(DOM)}


def slots_of(result):
    assert not result.refusal
    assert all(slot.text == result.text[slot.start : slot.end] for slot in result.slots)
    return [(slot.text, slot.value, slot.match) for slot in result.slots]


@pytest.mark.parametrize(
    ("code", "text", "slots"),
    [
        ("de", "Mach das Küchenlicht an.", [("Küche", "Küche", "spoken")]),
        ("de", "mach das Ku\u0308chenlicht an", [("Ku\u0308che", "Küche", "spoken")]),
        ("de", "mach das Flur Licht an", [("Flur", "Flur", "exact")]),
        ("de", "mach die Küchenlampen an", [("Küche", "Küche", "spoken"), ("lampen", "Lampe", "spoken")]),
        ("de", "zeig Lenas Kalender", [("Lena", "Lena", "spoken")]),
        ("en", "drive to wendy's", [("wendy's", "Wendy's", "exact")]),
        ("en", "drive to denny's", [("denny's", "Dennys", "exact")]),
        ("en", "add apples to the list", [("apples", "Apple", "spoken")]),
        ("en", "add cherry to the list", [("cherry", "Cherries", "spoken")]),
        ("en", "add gaffer tapes to the list", [("gaffer tapes", "gaffer tapes", None)]),
        ("pl", "puść piosenkę czerwonej sowy", [("czerwonej sowy", "Czerwona Sowa", "spoken")]),
        ("pl", "opowiedz o Jana", [("Jana", "Jana", "exact")]),
    ],
)
def test_a_slot_covers_the_words_of_its_name(engines, code, text, slots):
    assert slots_of(engines[code].parse(text)) == slots


@pytest.mark.parametrize(
    ("owner", "value"),
    [("robert", "Robert"), ("roberts", "Roberts"), ("lea thorn", "Leah Thorne"), ("adam", "adam")],
)
def test_a_possessive_is_no_part_of_a_name(engines, owner, value):
    assert slots_of(engines["en"].parse(f"show me {owner}'s calendar"))[0][:2] == (owner, value)


def test_a_form_of_two_entries_is_not_guessed(engines):
    assert engines["pl"].parse("opowiedz o Janie").refusal.reason == "ambiguous"
    (slot,) = engines["pl"].parse("puść Janie").slots
    assert {slot.value, *(other.value for other in slot.alternatives)} == {"Jan", "Jana"}


def test_edits_and_a_request_s_entries_have_forms_too(engines):
    engine = purport.Engine(engines["de"].model)
    assert engine.parse("mach das Garagenlicht an").refusal
    assert engine.parse("mach das Garagenlicht an", entries={"room": ["Garage"]}).slots[0].value == "Garage"
    engine.add_entries("room", [{"name": "Keller", "aliases": ["Werkstatt"]}])
    engine.remove_entries("room", ["Küche"])
    assert slots_of(engine.parse("mach das Werkstattlicht an")) == [("Werkstatt", "Keller", "spoken")]
    assert engine.parse("mach das Küchenlicht an").refusal


def test_a_refusal_quotes_the_words_heard(engines):
    result = engines["de"].parse("mach das Küchenlicht nicht an")
    assert result.refusal.reason == "negated"
    assert result.text == "mach das Küchenlicht nicht an"


@pytest.mark.parametrize(
    "text", ["'s", "a's's's", "İİİküchenlicht", "küchen" * 60, "lampen " * 50, "ßßßßßßß's 's"]
)
def test_odd_words_are_parsed(engines, text):
    for engine in engines.values():
        assert engine.parse(text).text == text
