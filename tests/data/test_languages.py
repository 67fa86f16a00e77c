import pytest

from purport.data.projects.sources import read_project
from purport.errors import DataError


@pytest.fixture
def read(tmp_path):
    def read_examples(examples, language=None, slots="{}"):
        text = f"slots: {slots}\nintents: {{act: {{examples: [{examples}]}}}}"
        (tmp_path / "purport.yml").write_text(text, encoding="utf-8")
        return read_project([tmp_path], language=language)

    return read_examples


@pytest.mark.parametrize(("given", "code"), [("ENG", "en"), ("no", "nb"), ("pt-BR", "pt-br"), ("kw", "kw")])
def test_a_code_is_taken_as_the_libraries_know_it(read, given, code):
    assert read("lights on", given).language == code


@pytest.mark.parametrize("given", ["xx", "German", "english"])
def test_what_is_no_language_code_is_an_error(read, given):
    with pytest.raises(DataError, match="no language code"):
        read("lights on", given)


@pytest.mark.parametrize(
    ("examples", "code"),
    [
        ("schalte das Licht aus, mach die Musik lauter", "de"),
        ("打开客厅的灯, 我想听音乐", "zh"),
        ("'play [die schöne Müllerin und der Bach](song)', pause", None),
        ("kubectl rollback, grep syslog, reboot nginx", None),
    ],
)
def test_an_unstated_language_is_told_from_the_words_outside_slots(read, examples, code):
    assert read(examples).language == code


def test_a_typed_slot_cannot_pass_for_closed(read):
    with pytest.raises(DataError, match="has a type and is closed"):
        read("'go to [two](floor)'", slots="{floor: {type: number, closed: true, values: [1, 2]}}")
