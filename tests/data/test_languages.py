import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from purport import Engine, load
from purport.cli.catalog import catalog
from purport.data.catalogs import read_catalog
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


WELSH = """# joining = []
[words]
closings = ["plîs", "diolch"]

[opposites.trydan]
on = ["ymlaen"]
off = ["i ffwrdd"]

[messages]
missing_slot = "Pa {slot}?"
"""


def project_in(folder, language):
    folder.mkdir(exist_ok=True)
    (folder / "purport.yml").write_text(f"language: {language}\nintents: {{stop: [stopia]}}")
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_language_file_gives_the_code_and_the_additions(tmp_path, encoding):
    (tmp_path / "cy.toml").write_text(WELSH, encoding, newline="\r\n")
    own, other = project_in(tmp_path / "own", "../cy.toml"), project_in(tmp_path / "other", "en")
    for project in (
        read_project([own]),
        read_project([own], language="cy"),
        read_project([other], language=tmp_path / "cy.toml"),
    ):
        assert (project.language, project.language_additions, project.unused) == ("cy", WELSH, [])
    overruled = read_project([own], language="de")
    assert (overruled.language, overruled.language_additions) == ("de", "")
    assert "cy.toml" in overruled.unused[0]


def test_a_language_file_must_exist_and_be_named_for_a_language(tmp_path):
    with pytest.raises(DataError, match=r"purport.yml:1: there is no file 'cy.toml'"):
        read_project([project_in(tmp_path, "cy.toml")])
    (tmp_path / "my words.toml").touch()
    with pytest.raises(DataError, match=r"my words.toml: .* named for its language"):
        read_project([project_in(tmp_path, "my words.toml")])


MANY_SIDES = "".join(f'side{n} = ["w{n}"]\n' for n in range(47))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"diolch"', "diolch", "3: this is not valid TOML"),
        ('"Pa {slot}?"', '"""Pa', "10: this is not valid TOML"),
        ("[words]", "[word]", "2: unknown key 'word'. Did you mean 'words'"),
        ("[words]", 'code = "de"\n[words]', "2: unknown key 'code'"),
        ("closings", "closing", "3: unknown key 'closing'. Did you mean 'closings'"),
        ('["plîs", "diolch"]', '"plîs"', "3: words.closings must be a list"),
        ('["i ffwrdd"]', "[0]", "7: opposites.trydan.off must be a list"),
        ("[opposites.trydan]", "[opposites]", r"6: this must be a table. Write \[opposites.on\]"),
        ('"Pa {slot}?"', "[]", "10: messages.missing_slot must be text"),
        ("Pa {slot}?", "", "10: .* is empty"),
        ("{slot}", "{heard}", "10: .* unknown field {heard}"),
        ("{slot}", "{}", "10: .* unknown field {}"),
        ("{slot}", "{slot.upper}", "10: .* unknown field"),
        ("{slot}", "{slot:d}", "10: .* unknown field"),
        ("{slot}", "{slot", "10: .* unbalanced braces"),
        ('"diolch"', '\n\n"(diolch"', "5: .* unbalanced or nested"),
        ("ymlaen", "(a|(b|c))", "6: .* unbalanced or nested"),
        ("ymlaen", "a|b", "6: .* outside round brackets"),
        ("ymlaen", "[a] b", "6: .* outside round brackets"),
        ("ymlaen", " ", "6: .* is empty"),
        ("ymlaen", "(a|b)" * 14, "6: .* over 10,000 forms"),
        ('on = ["ymlaen"]\n', "", "5: .* two sides"),
        ("\n[messages]", MANY_SIDES + "[messages]", "5: .* sides. Keep to 48"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_language_file_names_its_line(tmp_path, old, new, message):
    (tmp_path / "cy.toml").write_text(WELSH.replace(old, new), "utf-8")
    with pytest.raises(DataError, match=f"cy.toml:{message}"):
        read_project([project_in(tmp_path, "cy.toml")])


SPARSE = "Jan Novák a Petr Čech"  # too few accents to tell Windows-1250 from 1252 by


@pytest.mark.parametrize("stated", ["in the project", "in its data", "as an option"])
def test_the_language_settles_the_code_page(tmp_path, caplog, stated):
    (tmp_path / "names.txt").write_bytes(SPARSE.encode("cp1250"))
    assert read_catalog(tmp_path / "names.txt").names != [SPARSE]
    caplog.clear()
    (tmp_path / "config.yml").write_text("language: cs\npipeline: []")
    head = {"in the project": "language: cs", "in its data": "data: [config.yml]"}.get(stated, "")
    text = f"{head}\nslots: {{who: {{catalog: names.txt}}}}\nintents: {{call: ['volaj [{SPARSE}](who)']}}"
    (tmp_path / "purport.yml").write_bytes(text.encode("cp1250"))
    project = read_project([tmp_path], language=None if head else "cs")
    assert project.slots["who"].catalogs[0].names == [SPARSE]
    assert project.examples[0].text == f"volaj {SPARSE}"
    assert ["as cp1250" in message for message in caplog.messages] == [True, True]


def test_purport_catalog_reads_in_the_model_s_language(home, tmp_path):
    Engine(replace(home.model, language="cs")).save(tmp_path / "model")
    (tmp_path / "names.txt").write_bytes(SPARSE.encode("cp1250"))
    arguments = ["add", str(tmp_path / "model"), "artist", str(tmp_path / "names.txt")]
    CliRunner().invoke(catalog, arguments, catch_exceptions=False)
    assert SPARSE in [slot.value for slot in load(tmp_path / "model").parse(f"play {SPARSE}").slots]
