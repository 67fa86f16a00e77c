import hassil
import pytest

from purport.data.projects.sources import read_project
from purport.training import templates
from purport.training.templates import sample_templates
from purport.values import resolve


@pytest.fixture
def project_with(tmp_path):
    def build(*lines, slots="{}", examples="[]"):
        text = f"slots: {slots}\nintents:\n  act:\n    examples: {examples}\n    templates: {list(lines)}"
        (tmp_path / "purport.yml").write_text(text, encoding="utf-8")
        return read_project([tmp_path])

    return build


@pytest.mark.parametrize(
    "template", ["(play|put on) [the] song[s]", "(up; now) go", "batter(y|ies) [low|flat]"]
)
def test_a_small_template_gives_what_hassil_enumerates(project_with, template):
    expected = {
        " ".join(text.split())
        for text in hassil.sample_expression(hassil.parse_sentence(template).expression)
    }
    assert sorted(example.text for example in sample_templates(project_with(template))) == sorted(expected)


def test_hassil_agrees_with_every_sampled_span(project_with):
    template = "[please] (play|put on) [something by] {artist}['s hits] ([in the {room}];[now])"
    lists = {"artist": ["Mossy Gate", "Norah Vale", "雾港乐队"], "room": ["Pantry", "Study"]}
    project = project_with(template, slots={name: {"values": values} for name, values in lists.items()})
    grammar = hassil.Intents.from_dict(
        {
            "language": "en",
            "intents": {"act": {"data": [{"sentences": [template]}]}},
            "lists": {name: {"values": values} for name, values in lists.items()},
        }
    )
    listed = [e for e in sample_templates(project) if not any(span.unlisted for span in e.slots)]
    assert len(listed) > 20
    for example in listed:
        found = {
            entity.name: entity.value for entity in hassil.recognize(example.text, grammar).entities_list
        }
        assert {span.slot: example.text[span.start : span.end] for span in example.slots} == found


def test_thirty_optional_parts_give_a_capped_spread(project_with):
    project = project_with("go " + " ".join(f"[w{number}]" for number in range(30)))
    examples = sample_templates(project)
    lengths = [len(example.text.split()) for example in examples]
    assert 50 < len(examples) <= templates.MAX_PER_TEMPLATE and (min(lengths), max(lengths)) == (1, 31)
    assert examples == sample_templates(project) != sample_templates(project, seed=1)


def test_the_overall_cap_leaves_no_template_out(project_with):
    examples = sample_templates(project_with("stop", "[a] [b] [c] [d] [e] [f] [g] go"), most=20)
    assert len(examples) <= 20 and examples[0].text == "stop"


def test_junk_in_a_catalog_is_not_taught_as_a_name(project_with):
    slots = "{song: {values: [the, some music, Lantern Suite, Stop]}}"
    examples = sample_templates(project_with("play {song}", slots=slots, examples="[play the music]"))
    assert {example.slots[0].value for example in examples} - {None} == {"Lantern Suite", "Stop"}


def test_typed_and_free_slots_are_filled(project_with):
    examples = sample_templates(
        project_with("say {note} in {wait}", slots="{note: {}, wait: {type: duration}}")
    )
    notes, waits = zip(*([e.text[span.start : span.end] for span in e.slots] for e in examples), strict=True)
    assert len(set(notes)) > 15 and len({len(note.split()) for note in notes}) > 2
    assert all(resolve("duration", wait, "en") for wait in waits)
