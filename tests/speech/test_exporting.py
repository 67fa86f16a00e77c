import numpy as np
import pytest
from click.testing import CliRunner

import purport
from purport.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)], catch_exceptions=False).stdout


def test_the_arpa_file_is_a_model_of_the_project_with_its_edits(home_folder, tmp_path):
    engine = purport.load(home_folder)
    engine.add_entries("artist", ["Kesia Olvik 7"], save=True)
    engine.remove_entries("artist", ["青山乐团"], save=True)
    run("arpa", home_folder, "-o", tmp_path / "home.arpa")
    lm = purport.lm.import_arpa(tmp_path / "home.arpa")
    assert [word for word in lm.vocabulary if "<" in word or word == "青"] == ["</s>", "<unk>"]
    for said in ("", "play", "play something by", "hall light", "my aunt"):
        assert np.exp(lm.next_logprobs(lm.advance(lm.start(), said))).sum() == pytest.approx(1, abs=1e-3)
    texts = [
        "play something by kesia olvik seven",
        "play something by seven olvik kesia",
        "my aunt keeps bees",
    ]
    wanted, scrambled, stray = lm.score_many(texts)
    assert wanted > scrambled + 8 and wanted > stray > -60


def test_hotwords_are_ranked_and_fit_their_recognizer(home_folder):
    engine = purport.load(home_folder)
    songs = [{"name": f"Zorvath: Ix/{number}", "count": number} for number in range(300)]
    engine.replace_entries("song", songs, save=True)
    lines = run("hotwords", home_folder, "--for", "sherpa-onnx", "--limit", 100).splitlines()
    assert len(lines) == len({*lines}) == 100 and not {*":/0123456789"} & {*"".join(lines)}
    assert lines.index("LARDER") < lines.index("OFFICE")
    assert next(line for line in lines if "ZORVATH" in line) == "ZORVATH IX TWO HUNDRED NINETY NINE"
    prompt = purport.hotwords(engine)
    assert prompt == run("hotwords", home_folder).strip() and "Lena Frost, " in prompt and len(prompt) < 600
