"""Which files of a folder are read, and that each of the others is named."""

import re

import pytest

from purport import DataError, read_project

DOMAIN_PART = (
    "version: '3.1'\nslots:\n  city: {type: text, mappings: []}\nresponses:\n  utter_hi: [{text: hi}]"
)


@pytest.fixture
def lay_out(tmp_path):
    """Write files. One with no text gets an intent that is called by its path."""

    def write(*names, **texts):
        for name, text in (dict.fromkeys(names) | texts).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            own = f"text,intent\nhello,{name}"
            if not name.endswith(".csv"):
                own = f"nlu:\n- intent: {name}\n  examples: |\n    - hello"
            (tmp_path / name).write_text(text or own)
        return tmp_path

    return write


def read_and_named(folder, *sources, **options):
    project = read_project([folder / source for source in sources or ["."]], **options)
    named = {line.removeprefix(f"{folder}/").partition(":")[0] for line in project.unused}
    return {example.intent for example in project.examples}, named


def test_a_rasa_project_is_all_of_its_data_folder(lay_out, caplog):
    read = {"data/blood_test.yml", "data/train.yml", "data/dev/nlu.yml", "data/hr/nlu.yaml"}
    others = {"tests/nlu.yml", "backup/nlu.yml", "train.yml", "results/report.csv", "data/nlu.md"}
    others |= {"data/.old/nlu.yml", "data/cities.csv", *(f"split/{n}.yml" for n in range(12))}
    folder = lay_out(*read, *others)
    assert read_and_named(folder) == (read, others)
    assert "dev/nlu.yml is trained on" in caplog.text and "blood" not in caplog.text
    assert read_and_named(folder, "data")[0] == read
    both = read_and_named(folder, ".", "backup/nlu.yml", "data/train.yml")
    assert both == (read | {"backup/nlu.yml"}, others - {"backup/nlu.yml"})
    assert len(read_project([folder, folder / "data"]).examples) == len(read)


def test_rasa_s_files_may_lie_anywhere(lay_out):
    read = {"train.yml", "blood_test.yml", "flights.yml"}
    assert read_and_named(lay_out(*read, "test_data.yml")) == (read, {"test_data.yml"})


def test_rasa_s_subfolders_are_languages_only_if_one_is_asked_for(lay_out):
    folder = lay_out("data/hr/nlu.yml", "data/it/nlu.yml")
    assert read_and_named(folder, "data") == ({"data/hr/nlu.yml", "data/it/nlu.yml"}, set())
    assert read_and_named(folder, "data", language="it") == ({"data/it/nlu.yml"}, {"data/hr"})


def test_links_and_imports_are_followed_once(lay_out):
    texts = {"bot/config.yml": "imports: [../mood, ../gone]", "mood/config.yml": "imports: [../bot]"}
    folder = lay_out("bot/data/nlu.yml", "shared/nlu.yml", "mood/data/nlu.yml", "other.yml", **texts)
    (folder / "bot/data/shared").symlink_to(folder / "shared")
    (folder / "bot/data/up").symlink_to(folder)
    project = read_project([folder / "bot"])
    assert [e.intent for e in project.examples] == ["bot/data/nlu.yml", "shared/nlu.yml", "mood/data/nlu.yml"]
    assert ["no file '../gone'" in line for line in project.unused] == [True]


@pytest.mark.parametrize(
    ("names", "read"),
    [
        ("blood_test.csv flights.csv test.csv", "blood_test.csv flights.csv"),
        ("atis_train.csv atis_test.csv atis.dev.csv", "atis_train.csv"),
        ("flights.csv flights_test.csv", "flights.csv"),
        ("train.csv more.csv", "train.csv"),
    ],
)
def test_a_file_is_held_out_only_as_part_of_a_split(lay_out, names, read):
    assert read_and_named(lay_out(*names.split())) == (set(read.split()), {*names.split()} - {*read.split()})


def test_only_config_yml_or_a_named_config_sets_the_language(lay_out):
    configs = {
        "config.yml": "language: fr\nrecipe: default.v1",
        "config_de.yml": "language: de\npipeline: []",
    }
    folder = lay_out("data/nlu.yml", **configs, **{"data/config_es.yml": "language: es\npipeline: []"})
    assert read_project([folder]).language == "fr"
    assert {"config_de.yml", "data/config_es.yml"} <= read_and_named(folder)[1]
    for sources in ([folder, folder / "config_de.yml"], [folder / "config_de.yml", folder]):
        project = read_project(sources)
        assert project.language == "de"
        assert any("config.yml:1: the language 'fr'" in line for line in project.unused)
    (folder / "config.yml").unlink()
    assert read_project([folder]).language is None


@pytest.mark.parametrize(
    "part", [DOMAIN_PART, "slots: {city: {type: text}}", "responses: {}\nintents:", "rules: [{rule: a}]"]
)
def test_a_part_of_a_domain_may_be_named(lay_out, part):
    folder = lay_out("nlu.yml", **{"part.yml": part})
    assert read_and_named(folder, "nlu.yml", "part.yml") == ({"nlu.yml"}, {"part.yml"})


def test_rasa_s_json_is_named_with_its_remedy(lay_out):
    folder = lay_out(
        "data/nlu.yml", **{"data/old.json": '{"rasa_nlu_data": {"common_examples": [{"text": "a"}]}}'}
    )
    assert "rasa data convert" in read_project([folder]).unused[0]
    with pytest.raises(DataError, match="rasa data convert"):
        read_project([folder / "data/old.json"])


@pytest.mark.parametrize(
    ("written", "matched"),
    [(r"\b(?i)ab\d+", "AB12"), ("x|(?i)ab(?s).", "AB\n"), (r"[(?i)]\(?i\)", "?i)"), ("a(?i:b)", "aB")],
)
def test_flags_may_stand_anywhere_in_a_regex(lay_out, written, matched):
    text = f"nlu:\n- {{intent: a, examples: '- [x](code)'}}\n- regex: code\n  examples: |\n    - {written}"
    (pattern,) = read_project([lay_out(**{"nlu.yml": text})]).slots["code"].patterns
    assert re.fullmatch(pattern, matched)
