import json
from textwrap import dedent

import pytest
import yaml

from purport import Slot, train
from purport.data.projects.sources import read_examples, read_project
from purport.data.records import FROM_CALLER, Hypothesis, Span
from purport.errors import DataError
from purport.training.grammars import find_grammars
from purport.training.templates import sample_templates


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return tmp_path / name

    return write_file


def labels(example):
    return example.intent, example.text, [(s.slot, example.text[s.start : s.end]) for s in example.slots]


def entries(spec):
    return {name: c.aliases.get(row, ()) for c in spec.catalogs for row, name in enumerate(c.names)}


PLAY = ("play", "play norah vale in the study", [("artist", "norah vale"), ("room", "study")])
TAGGED = list(zip(PLAY[1].split(), ["O", "B-artist", "I-artist", "O", "O", "B-room"], strict=True))
SPANS = [{"slot": "room", "start": 23, "end": 28}, {"slot": "artist", "start": 4, "end": 16}]
MARKED = "play [norah vale](artist) in the [study](room)"


@pytest.mark.parametrize(
    "files",
    [
        {"a.jsonl": json.dumps({"text": PLAY[1], "intent": "play", "slots": SPANS, "id": 3})},
        {"a.json": json.dumps({"text": PLAY[1], "intent": "play", "slots": SPANS})},
        {"a.json": json.dumps([{"text": PLAY[1], "intent": "play", "slots": SPANS}], indent=2)},
        {"a.csv": f"My examples\n\nIntent;Utterance\nplay;{MARKED}"},
        {"a.tsv": f"text\tlabel\n{MARKED}\tplay"},
        {"a.bio": "# intent: play\n" + "\n".join(f"{word} {tag}" for word, tag in TAGGED)},
        {"train.txt": "\n".join(f"{tag}\t{word}" for word, tag in TAGGED) + "\nplay\n\n"},
        {
            "a.conll": "# intent = play\n"
            + "\n".join(f"{n}\t{w}\tplay\t{t}" for n, (w, t) in enumerate(TAGGED))
        },
        {"seq.in": PLAY[1], "seq.out": " ".join(tag for _, tag in TAGGED), "label": "play\n"},
        {"purport.yml": f"intents:\n  play:\n    examples:\n      - {MARKED}"},
        {"purport.yml": f"intents:\n  play:\n    examples: |\n      - {MARKED}"},
        {"nlu.yml": f"nlu:\n- intent: play\n  examples: |\n    - {MARKED}"},
        {"a.yaml": "type: intent\nname: play\nutterances:\n- play [artist](norah vale) in the [room](study)"},
    ],
)
def test_every_format_gives_the_same_example(write, tmp_path, files):
    first, *_ = [write(name, text) for name, text in files.items()]
    for source in (first, tmp_path):
        assert list(map(labels, read_examples(source))) == [PLAY]
        assert set(read_project([source]).slots) == {"artist", "room"}


def test_json_lines_fields(write):
    slots = [{"slot": "a", "start": 0, "end": 1, "value": None}, {"slot": "a", "start": 2, "end": 3}]
    row = {"text": "x y", "slots": slots, "asr": "ex why", "context": {"intent": "ask", "prompt": "Which?"}}
    (example,) = read_examples(write("a.jsonl", json.dumps(row)))
    assert example.slots == (Span("a", 0, 1, unlisted=True), Span("a", 2, 3))
    assert (example.nbest, example.context) == ((Hypothesis("ex why"),), "ask Which?")


def test_bio_schemes_and_unspaced_scripts(write):
    first, second = read_examples(write("a.bio", "a I-x\nb B-x\nc E-x\nd S-x\n\n放 O\n雾 B-x\n港 I-x"))
    assert labels(first)[2] == [("x", "a"), ("x", "b c"), ("x", "d")]
    assert labels(second)[1:] == ("放雾港", [("x", "雾港")])


def test_held_out_files_are_listed_and_not_trained_on(write, tmp_path):
    for name in ("train", "test"):
        write(f"{name}/seq.in", name), write(f"{name}/label", "say")
    project = read_project([tmp_path])
    assert [example.text for example in project.examples] == ["train"]
    assert "test" in project.unused[0]


def test_a_project(write, tmp_path):
    write("lists/artists.csv", "name,id\nMossy Gate,a1"), write("more.txt", "Norah Vale")
    write("extra.jsonl", '{"text": "halt", "intent": "stop"}')
    write(
        "purport.yml",
        r"""
        language: en
        slots:
          artist: {catalog: [lists/artists.csv]}
          room: {values: [Pantry, null, [Study, den], {name: Cellar, id: 007, aliases: [vault]}], closed: yes}
          code: {pattern: '\d{4}'}
          spare: {type: duration}
        rules: {play: (play|put on)}
        intents:
          yes:
            domain: music
            examples:
              - play [the gate](artist:Mossy Gate)
              - {text: "[1234](code)", context: ask_code, fixed: {loud: true}}
            templates: ["<play> {artist} from {room} to {room:target} at {1..9:volume}"]
        negatives: [off]
        data: [extra.jsonl]
        evidence: {graphs: [more.txt], background: null}
        """,
    )
    project = read_project([tmp_path], {"artist": [tmp_path / "more.txt"], "room": [write("r.txt", "Loft")]})
    assert entries(project.slots["artist"]) == {"Mossy Gate": ("the gate",), "Norah Vale": ()}
    assert entries(project.slots["target"]) == {
        "Pantry": (),
        "null": (),
        "Study": ("den",),
        "Cellar": ("vault",),
        "Loft": (),
    }
    assert project.slots["room"].closed and project.slots["room"].catalogs[0].ids[3] == "007"
    assert (project.slots["code"].patterns, project.slots["volume"].type) == ([r"\d{4}"], "number")
    assert [(e.intent, e.domain, e.context, e.fixed) for e in project.examples] == [
        ("stop", None, "", ()),
        ("yes", "music", "", ()),
        ("yes", "music", "ask_code", (("loud", True),)),
    ]
    assert (project.negatives, project.evidence.graphs) == (["off"], [tmp_path / "more.txt"])
    assert len(project.unused) == 1 and "'spare'" in project.unused[0]


def intent_with(key, line):
    return f"slots: {{artist: {{}}}}\nintents:\n  play:\n    {key}:\n      - {line}"


def row_with(*spans):
    slots = [{"slot": "a", "start": start, "end": end} for start, end in spans]
    return "\n" + json.dumps({"text": "play rain", "intent": "play", "slots": slots}) + " "


LAUGHS = "a0: &a0 [ha, ha]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
DOUBLING = "rules:\n  r0: ha\n" + "".join(f"  r{n + 1}: <r{n}> <r{n}>\n" for n in range(25))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", row_with((0, 6), (5, 9)), r"a.jsonl:1: .* overlap"),
        ("a.jsonl", row_with((5, 10)), r"a.jsonl:1: .* 9 characters"),
        ("a.jsonl", row_with((-4, 9)), r"a.jsonl:1: .* 9 characters"),
        ("a.jsonl", row_with() + '\n{"text": ', "a.jsonl:2: "),
        ("a.jsonl", '{"intent": "play"}', r"a.jsonl:1: .*`text`"),
        ("a.jsonl", '{"text": "play", "kind": "play"}', "no example has an intent"),
        ("a.jsonl", '{"text": "a", "x": ' + "[" * 10**5, "a.jsonl:1: "),
        ("a.jsonl", json.dumps({"text": "a" * 10_001}), "limit"),
        ("a.jsonl", "", "no examples"),
        ("a.bio", "play O\nrain X-song", "a.bio:2: 'X-song' is not a tag"),
        ("a.csv", "text,intent\nplay,play\nstop,", "a.csv:3: this row has no intent"),
        ("a.yml", "services: {}", "no format"),
        ("purport.yml", intent_with("examples", "play [x](artst)"), r"yml:5: unknown slot .* mean 'artist'"),
        ("purport.yml", intent_with("templates", "play {artst}"), r"yml:5: unknown slot .* mean 'artist'"),
        ("purport.yml", intent_with("examples", "play [x](artist"), "yml:5: .* unfinished"),
        ("purport.yml", intent_with("examples", "play {artist}"), "yml:5: .* `templates`"),
        ("purport.yml", intent_with("examples", "[x](artist) please"), "yml:5: .* quotes"),
        ("purport.yml", intent_with("exmples", "play"), "yml:4: .* mean 'examples'"),
        ("purport.yml", intent_with("templates", "play (it"), "yml:5: .* malformed"),
        ("purport.yml", intent_with("templates", "play <it>"), "yml:5: unknown rule"),
        ("purport.yml", intent_with("templates", "(a" * 70 + ")" * 70), "yml:5: .* nested"),
        ("purport.yml", "rules: {a: <a>}\n" + intent_with("templates", "<a>"), "refers to itself"),
        ("purport.yml", DOUBLING + intent_with("templates", "<r25>"), "expands to over"),
        ("purport.yml", LAUGHS, "aliases add over"),
        ("purport.yml", "[" * 10**5, "nest"),
        ("purport.yml", "[" * 70 + "]" * 70, "nested over 64"),
        ("purport.yml", "intents:\n  a: [x]\n  a: [y]", "yml:3: .* twice"),
        ("purport.yml", "slots: {a: {type: durations}}", "mean 'duration'"),
        ("purport.yml", "slots: {a: {pattern: '('}}", "regular expression"),
        ("purport.yml", "slots: {a: {closed: true}}", "closed but has no values"),
        ("purport.yml", "slots:\n  a: {catalog: gone.csv}", "yml:2: there is no file"),
        ("purport.yml", "data: [.]", "includes itself"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_says_where_and_what_to_do(write, name, text, message):
    with pytest.raises(DataError, match=message):
        read_project([write(name, text)])


def test_a_catalog_for_an_unknown_slot_gets_a_suggestion(write):
    with pytest.raises(DataError, match="Did you mean 'artist'"):
        read_project([write("a.csv", f"text\n{MARKED}")], {"artists": [write("b.txt", "Mossy Gate")]})


def test_rasa(write, tmp_path):
    write("config.yml", "language: de\npipeline: []"), write("compose.yml", "{{ not: yaml")
    write("tests/test_nlu.yml", "nlu:\n- intent: held_out\n  examples: |\n    - no")
    write(
        "data/nlu.yml",
        """
        version: "3.1"
        nlu:
        - intent: yes
          examples: |
            - wake me at [half seven](time:7:30) [sic]
            - turn it [out](state)
            stray
        - intent: faq/route
          examples:
          - text: |
              [den]{"entity": "room", "role": "from", "value": "Study"} [loft]{"entity": "room", "group": "1"}
            metadata: {mood: calm}
          - text: '[Rain][{"entity": "song"}, {"entity": "album"}]'
        """,
    )
    write(
        "data/more.yml",
        r"""
        nlu:
        - {synonym: off, examples: "- out\n- dark"}
        - {lookup: room, examples: "- Pantry\n- den"}
        - {regex: time, examples: '- \d+:\d\d'}
        - {regex: greeting, examples: "- hey+"}
        """,
    )
    project = read_project([tmp_path], {"room": [write("rooms.txt", "Cellar")]})
    assert list(map(labels, project.examples)) == [
        ("yes", "wake me at half seven [sic]", [("time", "half seven")]),
        ("yes", "turn it out", [("state", "out")]),
        ("faq/route", "den loft", [("room.from", "den"), ("room#1", "loft")]),
        ("faq/route", "Rain", [("song", "Rain")]),
    ]
    assert [example.slots[0].value for example in project.examples] == ["7:30", "off", "Study", None]
    assert project.examples[1].origin.endswith("nlu.yml:6") and project.language == "de"
    source, first = project.slots["room.from"], project.slots["room#1"]
    assert (source.entity, source.role, first.group) == ("room", "from", "1")
    assert entries(source) == entries(first) == {"Pantry": (), "Study": ("den",), "Cellar": ()}
    assert entries(project.slots["state"]) == {"off": ("out", "dark")}
    assert project.slots["time"].patterns == [r"\d+:\d\d"]
    for left_out in (
        "test_nlu.yml",
        "compose.yml",
        "pipeline",
        "nlu.yml:7",
        "metadata",
        "'album'",
        "'greeting'",
    ):
        assert any(left_out in line for line in project.unused), left_out


def test_snips_json(write):
    def intent(entity, words):
        return {
            "utterances": [{"data": [{"text": "to "}, {"text": words, "entity": entity, "slot_name": "to"}]}]
        }

    room = {"data": [{"value": "Study", "synonyms": ["den"]}], "automatically_extensible": False}
    dataset = {
        "language": "pt_br",
        "intents": {"go": intent("room", "loft"), "set": intent("snips/number", "two")},
        "entities": {"room": room, "snips/number": {}, "idle": {}},
    }
    project = read_project([write("a.json", json.dumps(dataset))])
    assert project.slots["to"].closed and entries(project.slots["to"]) == {"Study": ("den",), "loft": ()}
    number = project.slots[project.examples[1].slots[0].slot]
    assert (number.type, number.reported_as, number.entity) == ("number", "to", "snips/number")
    assert project.language == "pt_br" and "'idle'" in project.unused[0]


def test_snips_yaml_fills_missing_words_from_an_entity_in_another_file(write):
    sources = [
        write(
            "a.yaml", "type: intent\nname: go\nutterances:\n- from [from:room](loft) to [to]\n- '[to:room]'"
        ),
        write("b.yaml", "---\ntype: entity\nname: room\nvalues: [no, [Study, den]]"),
    ]
    found = list(map(labels, sample_templates(read_project(sources))))
    assert ("go", "from loft to den", [("from", "loft"), ("to", "den")]) in found
    assert ("go", "no", [("to", "no")]) in found


SENTENCES = """
language: en
intents:
  TurnOn:
    data:
      - sentences: ["<turn> on {name}"]
        excludes_context: {domain: [lock]}
      - sentences: ["lock {name}"]
        requires_context: {domain: lock}
        slots: {domain: lock}
      - sentences: ["start {name}"]
        requires_context: {domain: vacuum}
      - sentences: ["lights on"]
        requires_context: {area: {slot: true}}
        slots: {state: on, level: 100}
  Dim:
    data:
      - sentences: ["dim to ({percent:level}%|{extreme:level})", "dim by {less:step} {@extreme}"]
        lists: {less: {range: {from: 1, to: 5, multiplier: -1}}}
  Timer:
    data:
      - sentences: ["timer called {anything:name}"]
lists:
  percent: {range: {from: 0, to: 100, step: 10}}
  extreme: {values: [{in: "max[imum]", out: 100}]}
  anything: {wildcard: true}
expansion_rules: {turn: (turn|switch)}
"""


def meanings(project):
    return {
        (e.text, e.fixed, *((s.slot, s.value) for s in e.slots))
        for e in sample_templates(project)
        if not any(span.unlisted for span in e.slots)
    }


@pytest.mark.parametrize(
    "names", ["name,domain\nFan,fan\nGate,lock", "name,id\nFan,fan.attic\nGate,lock.gate"]
)
def test_hassil(write, names):
    project = read_project([write("a.yaml", SENTENCES)], {"name": [write("names.csv", names)]})
    assert {found for found in meanings(project) if not found[0].startswith(("dim", "timer"))} == {
        ("turn on Fan", (), ("name", "Fan")),
        ("switch on Fan", (), ("name", "Fan")),
        ("lock Gate", (("domain", "lock"),), ("name", "Gate")),
        ("lights on", (("area", FROM_CALLER), ("level", 100), ("state", "on"))),
    }
    assert {("dim to maximum", (), ("level", 100)), ("dim by 1 max", (), ("step", -1))} <= meanings(project)
    level, timer = project.slots["level"], project.slots["name:anything"]
    assert (level.type, level.bounds, entries(level)) == ("number", (0, 100), {"100": ("maximum", "max")})
    assert project.slots["name"].closed and len(project.slots["name"].catalogs) == 1
    assert (timer.closed, timer.catalogs, timer.reported_as) == (False, [], "name")
    assert any("a.yaml:10" in line and "no name" in line for line in project.unused)


def test_hassil_claims_no_domain_that_it_cannot_check(write):
    project = read_project([write("a.yaml", SENTENCES)], {"name": [write("names.txt", "Fan")]})
    assert ("lock Fan", (), ("name", "Fan")) in meanings(project)
    assert any("domain column" in line for line in project.unused)


def test_hassil_lists_that_disagree_on_a_word_stay_apart(write):
    text = """
        intents: {Ask: {data: [{sentences: ["a {blind:state}", "b {door:state}", "c {lamp:state}"]}]}}
        lists: {blind: {values: [open]}, door: {values: [{in: open, out: on}]}, lamp: {values: [lit]}}
        """
    slots = read_project([write("a.yaml", text)]).slots
    assert {key: entries(spec) for key, spec in slots.items()} == {
        "state": {"open": (), "lit": ()},
        "state:door": {"on": ("open",)},
    }


def test_home_assistant_s_repository_layout(write, tmp_path):
    write("intents.yaml", "HassTurnOn:\n  slot_combinations:\n    here: {context_area: true}")
    write("rules/en/verbs.yaml", "expansion_rules: {start: light}")
    write("lists/colors.yaml", "lists: {color: {values: [red]}}")
    write(
        "sentences/en/HassTurnOn/here.yaml",
        "data:\n- sentences: ['<start> {color}']\n  inferred_domain: light",
    )
    write("sentences/de/_common.yaml", "language: de")
    expected = {("light red", (("area", FROM_CALLER), ("domain", "light")), ("color", "red"))}
    assert meanings(read_project([tmp_path], language="en-GB")) == expected
    assert meanings(read_project([tmp_path / "sentences" / "en"])) == expected
    with pytest.raises(DataError, match="--language"):
        read_project([tmp_path])


def test_devices_that_share_a_name_are_one_value(write):
    names = write("names.csv", "name,id\nGate,fan.gate\nGate,lock.gate\nFan,fan.attic")
    project = read_project([write("a.yaml", SENTENCES)], {"name": [names]})
    (catalog,) = project.slots["name"].catalogs
    assert (catalog.names, catalog.ids) == (["Gate", "Fan"], ["", "fan.attic"])
    assert {"lock Gate", "turn on Gate"} <= {text for text, *_ in meanings(project)}


def test_a_name_must_fit_its_verb(write):
    text = """
        intents:
          TurnOff:
            data:
              - {sentences: ["(close|shut) [the] {name}"], requires_context: {domain: cover}}
              - {sentences: ["unlock [the] {name}"], requires_context: {domain: lock}}
          Start: {data: [{sentences: ["start [{name}]"], requires_context: {domain: vacuum}}]}
        """
    names = write("names.csv", "name,domain\nBlind,cover\nGate,lock\nDusty,vacuum")
    grammar = find_grammars(read_project([write("a.yaml", text)], {"name": [names]}))["TurnOff", ()]

    def fits(words, name):
        slot = Slot("name", len(words), len(words + name), name, name, None, "exact", 1.0)
        return grammar.misfit(words + name, [slot]) is None

    assert not fits("Close the ", "Gate")
    assert not fits("unlock ", "Dusty")
    assert fits("go and unlock the ", "Gate")
    assert fits("close the ", "Added Later")


def test_an_unknown_room_never_widens_to_every_room(write):
    sentences = ["turn off [the] [{area}] lights", "turn off {area} {name}"]
    text = f"intents: {{Off: {{data: [{{sentences: {sentences}}}]}}}}"
    catalogs = {"area": [write("areas.txt", "Study")], "name": [write("names.txt", "Fan")]}
    engine = train(write("a.yaml", text), catalogs=catalogs)
    assert "gazebo" in engine.parse("turn off the gazebo lights").refusal.message
    assert "heater" in engine.parse("turn off study heater").refusal.message
    assert engine.parse("now turn off the lights please").intent == "Off"
    assert engine.parse("switch off the study lights").intent == "Off"


def damaged(tree):
    """Yield copies with one node replaced by something of another shape."""
    yield from ("", "x", [], [[]], {"x": {}}, [{"x": "y"}])
    if isinstance(tree, dict):
        for key, child in tree.items():
            yield from (tree | {key: other} for other in damaged(child))
    elif isinstance(tree, list):
        for at, child in enumerate(tree):
            yield from ([*tree[:at], other, *tree[at + 1 :]] for other in damaged(child))


@pytest.mark.parametrize(
    "text",
    [
        SENTENCES,
        "{type: intent, name: a, slots: [{name: b, entity: c}], utterances: ['x [b](y)', '[b]']}",
        "{type: entity, name: a, values: [b, [c, d]], matching_strictness: 0.5}",
        "{entities: [{b: c}], nlu: [{intent: a, examples: [text: '[b](c)']}, {lookup: c, examples: '- d'}]}",
        """
        slots: {a: {values: [b, [c, d], {name: e, aliases: [f], count: 1}], pattern: g, type: number}}
        rules: {r: x}
        intents: {i: {examples: [{text: x, context: {a: b}, fixed: {c: d}}], templates: ['<r> {a}']}}
        evidence: {graphs: []}
        """,
    ],
    ids=["hassil", "snips intent", "snips entity", "rasa", "purport"],
)
def test_yaml_of_the_wrong_shape_is_read_or_refused_by_name(write, text):
    for tree in damaged(yaml.load(text, yaml.BaseLoader)):
        try:
            read_project([write("a.yml", json.dumps(tree))])
        except DataError as error:
            assert "a.yml" in str(error)
