import json
import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace

import purport
from purport import Example, ModelError, RequestError, Span
from purport.engine.edits import tutor
from purport.teaching.drafting import read_marked

BLAST = "blast [Lena Frost](artist) loudly"


def values(result):
    return result.intent, [slot.value for slot in result.slots]


@pytest.fixture
def engine(home_folder):
    return purport.load(home_folder)


@pytest.fixture
def no_fitting(monkeypatch):
    return lambda: monkeypatch.setattr("purport.teaching.refitting.refit", None)


def test_a_lesson_carries_over_to_other_values_and_wordings(engine):
    others = ["blast amber road loudly", "could you blast Amber Road in the office"]
    assert engine.parse(others[0]).refusal
    outcome = engine.teach(BLAST, "play_music")
    assert (outcome.learned, values(outcome.result), outcome.broken) == (
        True,
        ("play_music", ["Lena Frost"]),
        [],
    )
    assert [*map(values, engine.parse_many(others))] == [
        ("play_music", ["Amber Road"]),
        ("play_music", ["Amber Road", "Office"]),
    ]


def test_a_refusal_covers_other_values_only_if_its_own_was_not_the_trouble(engine):
    assert engine.parse("blow off the loft heater").intent == "turn_off"
    engine.teach_many(
        [Example("blow off the toaster"), Example("play my voicemail"), Example("play amber road")]
    )
    assert all(
        engine.parse(text).refusal for text in ("Blow off the loft heater!", "please play my voicemail")
    )
    assert engine.parse("play amber road").refusal  # though a template has it
    assert values(engine.parse("play lena frost")) == ("play_music", ["Lena Frost"])
    assert engine.parse("turn off the toaster").intent == "turn_off"


def test_a_lesson_holds_for_one_of_several_commands_and_for_words_that_look_like_several(home):
    both = "turn on the toaster and play amber road"
    assert len(home.parse(both).commands) == 2
    for refused in ("play amber road", both):
        assert purport.Engine(replace(home.model, taught=(Example(refused),))).parse(both).refusal


@pytest.mark.parametrize("said", ["{}", "  {}?", "Please, {} thanks", "COULD YOU {}"])
def test_offsets_point_into_the_request_however_it_is_dressed(home, said):
    text = "İstanbul and stop the Office"
    engine = purport.Engine(
        replace(home.model, taught=(Example(text, "turn_off", slots=(Span("room", 22, 28),)),))
    )
    result = engine.parse(said.format(text))
    (slot,) = result.slots
    assert (result.intent, result.then, result.text[slot.start : slot.end]) == ("turn_off", (), "Office")
    assert engine.parse(text, intents=["dislike"], refuse=False).intent == "dislike"


@pytest.mark.parametrize(
    ("text", "recalled"), [("just ice", True), ("ice now", True), ("justice", False), ("icenow", False)]
)
def test_a_courtesy_is_a_whole_word(home, text, recalled):
    engine = purport.Engine(replace(home.model, taught=(Example("ice", "dislike"),)))
    assert (engine.parse(text).confidence == 1) == recalled


def test_a_new_intent_must_be_asked_for_and_leaves_the_templates_with_theirs(engine, home):
    with pytest.raises(RequestError, match="Did you mean 'dislike'"):
        engine.teach("what a racket", "disslike")
    engine.teach("what is the weather like", "ask_weather", new=True)
    engine.teach("will it rain today", "ask_weather")
    assert engine.parse("what is the weather like today").intent == "ask_weather"
    texts = ["switch on the toaster", "switch off the toaster", "put on snow in the larder"]
    assert [*map(values, engine.parse_many(texts))] == [*map(values, home.parse_many(texts))]


def test_a_dry_run_names_what_would_break_and_changes_nothing(engine, home_folder):
    files = sorted(home_folder.iterdir())
    outcome = engine.teach("please pause", None, dry_run=True, save=True)
    assert outcome.learned and engine.parse("please pause").intent == "stop_playback"
    # This one adds an alias that makes two rooms of one word.
    outcome = engine.teach("turn on the lights in the [office](room:Larder)", "turn_on", dry_run=True)
    assert outcome.broken and all("office" in each.result.text.lower() for each in outcome.broken)
    assert (engine.lessons, sorted(home_folder.iterdir())) == ([], files)
    assert engine.list_entries("room", "larder").entries[0].aliases == ()


def test_undoing_a_lesson_revives_the_one_it_corrected_and_then_the_trained_model(engine, home, home_folder):
    first, second = (engine.teach("Pause!", intent, save=True).lesson for intent in ("dislike", None))
    assert engine.parse("pause").refusal
    engine.forget(second.id, save=True)
    assert purport.load(home_folder).parse("pause").intent == "dislike"
    engine.forget(first.id, save=True)
    assert purport.load(home_folder).parse("pause") == engine.parse("pause") == home.parse("pause")
    assert not (home_folder / "taught").exists()
    with pytest.raises(RequestError, match="no lesson"):
        engine.forget(first.id)


def test_a_lesson_lists_the_names_it_needs_until_it_is_undone(engine, home_folder):
    before = engine.list_entries("artist", "a2").entries
    first = engine.teach("play [frosty](artist:lena frost) in the [den](room)", "play_music").lesson
    second = engine.teach("lights on in the [den](room)", "turn_on", save=True).lesson
    result = purport.load(home_folder).parse("put on frosty in the den")
    assert (values(result), result.slots[0].id) == (("play_music", ["Lena Frost", "den"]), "a2")
    engine.forget(first.id)
    assert [replace(each, weight=0) for each in engine.list_entries("artist", "a2").entries] == [
        replace(before[0], weight=0)
    ]
    assert engine.parse(second.text).intent == "turn_on"
    engine.forget(second.id)
    assert engine.slots["room"].entries == 3


def test_a_saved_lesson_loads_without_fitting_and_leaves_the_trained_model_alone(
    engine, home_folder, no_fitting
):
    other, trained = purport.load(home_folder), (home_folder / "model.json").read_bytes()
    engine.teach(BLAST, "play_music", save=True)
    no_fitting()
    assert other.refresh() and not other.refresh()
    for each in (other, purport.load(home_folder)):
        assert each.parse("blast amber road") == engine.parse("blast amber road")
    assert (home_folder / "model.json").read_bytes() == trained
    assert not json.loads((home_folder / "taught/model.json").read_text())["content"]["model"]["index"][
        "shelves"
    ]


def test_two_engines_that_teach_one_folder_lose_nothing(engine, home_folder, tmp_path):
    other = purport.load(home_folder)
    other.teach("hush", "stop_playback")
    engine.teach("yuck", "dislike", save=True)
    other.save(home_folder)
    other.save(tmp_path / "copy")
    for folder in (home_folder, tmp_path / "copy"):
        assert [lesson.text for lesson in purport.load(folder).lessons] == ["yuck", "hush"]


def test_retraining_replays_lessons_but_revives_no_intent(tmp_path, caplog, no_fitting):
    project = tmp_path / "purport.yml"
    project.write_text(
        "intents: {greet: [hello, hi there], leave: [goodbye, see you], thank: [thanks a lot]}"
    )
    engine = purport.train(project)
    engine.save(tmp_path / "model")
    engine.teach_many(
        [Example("howdy", "greet"), Example("cheers", "thank"), Example("help me", "help")],
        save=True,
        new=True,
    )
    project.write_text("intents: {greet: [hello, good morning], leave: [goodbye, 'see you, [sam](name)']}")
    purport.train(project).save(tmp_path / "model")
    no_fitting()
    engine = purport.load(tmp_path / "model")
    assert [engine.parse(text).intent for text in ("howdy", "help me", "good morning")] == [
        "greet",
        "help",
        "greet",
    ]
    assert "thank" not in engine.intents and len(engine.lessons) == 3
    assert "'cheers'" in caplog.text


def test_the_lessons_file_alone_decides(engine, home_folder):
    engine.teach(BLAST, "play_music", save=True)
    shutil.rmtree(home_folder / "taught")
    file = home_folder / "lessons.jsonl"
    file.write_bytes(b"\xef\xbb\xbf\r\n" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert purport.load(home_folder).parse("blast amber road") == engine.parse("blast amber road")
    file.write_bytes(file.read_bytes().replace(b'"end":16', b'"end":99'))
    with pytest.raises(ModelError, match=r"lessons\.jsonl:2: this lesson is damaged"):
        purport.load(home_folder)


def test_a_lesson_that_cannot_be_saved_changes_nothing(engine, home_folder, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(tutor, "write_lessons", full_disk)
    with pytest.raises(ModelError, match="No space"):
        engine.teach("lights on in the [den](room)", "turn_on", save=True)
    for each in (engine, purport.load(home_folder)):
        assert (each.lessons, each.slots["room"].entries) == ([], 3)


def test_other_threads_parse_on_while_the_intents_change(engine):
    with ThreadPoolExecutor(1) as pool:
        lesson, seen = pool.submit(engine.teach, "any news", "ask_news", new=True), set()
        while not lesson.done():
            seen.add(engine.parse("switch on the toaster", intents=["turn_on"]).intent)
    assert seen == {"turn_on"} and lesson.result().learned


def test_exported_lessons_train_to_the_same_answers(engine, home_project, tmp_path):
    marked = {
        'play [frosty](artist:Lena Frost) in the [den](room): "now"': "play_music",
        'play [the round one]{"entity":"song","value":"The Long Way Round (Remastered 2009)"}': "play_music",
        "no": None,
        "7:30": "dislike",
    }
    engine.teach_many(read_marked(text, intent) for text, intent in marked.items())
    engine.teach_many([Example("say {this}", "dislike"), Example("yes", "dislike", context="skip it?")])
    (tmp_path / "lessons.yml").write_text(text := purport.export_lessons(engine))
    assert text.startswith('# Left out, as this format cannot express it: "say {this}"')
    retrained = purport.train(home_project, tmp_path / "lessons.yml")
    examples = {(e.text, e.intent, e.context) for e in retrained.model.examples()}
    assert {(each.text, each.intent, each.context) for each in engine.lessons} - examples == {
        ("say {this}", "dislike", "")
    }
    for text in ("play frosty in the den", "play the round one"):
        assert values(retrained.parse(text)) == values(engine.parse(text))


def test_implied_values_and_contexts_are_taught_too(tmp_path):
    (tmp_path / "purport.yml").write_text("""
        intents:
          volume:
            examples:
              - {text: turn it up, fixed: {step: 1}}
              - {text: louder, fixed: {step: 1}}
              - {text: turn it down, fixed: {step: -1}}
          confirm: {context: sure?, examples: [yes, do it]}
    """)
    engine = purport.train(tmp_path)
    assert engine.teach("a lot louder", "volume").lesson.fixed == {"step": 1}
    assert values(engine.teach("too loud", "volume", fixed={"step": -1}).result) == ("volume", [-1])
    assert values(engine.teach("louder or not", "volume", fixed={}).result) == ("volume", [])
    engine.teach("too loud", "confirm", context="sure?")
    assert [engine.parse("too loud", context=said).intent for said in ("", "sure?")] == ["volume", "confirm"]


def test_a_model_without_intents_learns_slots(train_rows):
    engine = train_rows([(f"fly to [{city}=city]",) for city in ("oslo", "rome", "lima")])
    assert engine.teach("[quito](city) is my goal", None).learned
    assert values(engine.parse("bergen is my goal")) == (None, ["bergen"])


@pytest.mark.parametrize(
    ("text", "intent", "message"),
    [
        ("play [x](artsit)", "play_music", "Did you mean 'artist'"),
        ("play [x](artist", "play_music", "unfinished"),
        ("play [x](artist)", None, "has no slots"),
        (" ?! ", "dislike", "no words"),
        ("x" * 2001, "dislike", "at most 2,000"),
        ("bad \ud800", "dislike", "valid Unicode"),
        ("stop", " ", "not empty"),
        ("stop", 7, "A lesson is a text"),
    ],
    ids=range(8),
)
def test_a_faulty_lesson_is_refused_with_its_cause(home, text, intent, message):
    with pytest.raises(RequestError, match=message):
        home.teach(text, intent)


def test_a_model_of_the_first_release_says_to_train_again(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "engine/format_1/model.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    engine = purport.load(next(tmp_path.rglob("model.json")).parent)
    with pytest.raises(RequestError, match="train it again"):
        engine.teach("hush", None, save=True)
    assert purport.review(engine, ["who wrote this opera"]).waiting == 1
