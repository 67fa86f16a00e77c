import json

import numpy as np
import pytest
from click.testing import CliRunner
from onnx import helper, load, numpy_helper, save

import purport
from purport.cli import main
from tests.speech.made_up import file_of, sound_of, write_recognizer

TEXT = "turn on the toaster"
SOUND = sound_of(TEXT)
WAV = file_of(SOUND)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_recognizer(tmp_path_factory.mktemp("recognizer"))


@pytest.fixture(scope="module")
def recognizer(folder):
    return purport.Recognizer(folder)


RECORDINGS = {
    "wav": WAV,
    "flac": file_of(SOUND, kind="FLAC"),
    "floats at 48 kHz": file_of(sound_of(TEXT, 48_000), 48_000, subtype="FLOAT"),
    "24 bits at 8 kHz": file_of(sound_of(TEXT, 8000), 8000, subtype="PCM_24"),
    "stereo": file_of(np.column_stack([SOUND, SOUND])),
    "a dead channel": file_of(np.column_stack([0 * SOUND, SOUND])),
    "channels that cancel": file_of(np.column_stack([SOUND, -SOUND])),
    "from a pipe": WAV[:4] + b"\xff\xff\xff\x7f" + WAV[8:40] + b"\xff\xff\xff\x7f" + WAV[44:],
    "samples": (SOUND, 16_000),
    "integers": ((SOUND * 32767).astype(np.int16), 16_000),
    "channels first": (np.stack([SOUND, SOUND]), 16_000),
}


@pytest.mark.parametrize("kind", RECORDINGS)
def test_a_recording_in_any_usual_form_is_understood(home, recognizer, kind):
    result = home.parse_audio(RECORDINGS[kind], recognizer)
    assert (result.intent, result.text.lower()) == ("turn_on", TEXT)


@pytest.mark.parametrize("samples", [np.zeros(0), np.zeros(16_000), np.array([0, 1e-3]), np.full(999, 0.0)])
def test_silence_is_refused_as_an_empty_text_is(home, recognizer, samples):
    assert home.parse_audio(file_of(samples), recognizer) == home.parse("")


BROKEN = {
    "cannot be read": b"turn on the toaster",
    "cut short": WAV[: len(WAV) // 2],
    "over 60 seconds": file_of(np.zeros(61 * 8000), 8000, "FLAC"),
    "at 100 Hz": (SOUND, 100),
    "not finite": (SOUND * np.nan, 16_000),
    "floats or signed integers": (["a"], 16_000),
    r"or \(samples, rate\)": SOUND,
    "absent.wav cannot be read: No such file": "absent.wav",
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_bad_recording_gets_a_clear_error(home, recognizer, message):
    with pytest.raises(purport.RequestError, match=message):
        home.parse_audio(BROKEN[message], recognizer)


@pytest.mark.parametrize("kind", ["FLAC", "OGG", "AIFF", "MP3"])
def test_half_a_file_is_not_taken_for_a_shorter_request(recognizer, kind):
    whole = file_of(np.random.default_rng(0).uniform(-0.5, 0.5, 80_000), kind=kind)
    with pytest.raises(purport.RequestError):
        recognizer.frames(whole[: len(whole) * 2 // 3])


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("onnx/model.onnx", "version https://git-lfs", "does not run"),
        ("vocab.json", '{"<pad>": 0', "vocab.json:1: "),
        ("vocab.json", '{"a": 0, "b": 1}', "no blank"),
        ("vocab.json", None, "needs vocab.json"),
    ],
)
def test_a_bad_recognizer_gets_a_clear_error(tmp_path, file, content, message):
    path = write_recognizer(tmp_path) / file
    path.write_text(content) if content else path.unlink()
    with pytest.raises(purport.DataError, match=message):
        purport.Recognizer(tmp_path)


def test_a_hub_name_that_was_downloaded_works_offline(home, tmp_path, monkeypatch):
    cached, commit = tmp_path / "models--someone--ears", "0" * 40
    write_recognizer(cached / "snapshots" / commit)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert home.parse_audio(WAV, purport.Recognizer("someone/ears")).intent == "turn_on"
    with pytest.raises(purport.DataError, match="Cannot get the recognizer someone/else"):
        purport.Recognizer("someone/else")


def test_a_mistyped_folder_is_no_download(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    with pytest.raises(purport.DataError, match="neither a folder nor a hub name"):
        purport.Recognizer("models/wav2vec")


def test_the_command_parses_a_file_or_a_pipe(home_folder, folder, tmp_path):
    (tmp_path / "a.wav").write_bytes(WAV)
    for audio in (tmp_path / "a.wav", "-"):
        arguments = ["parse", home_folder, "--audio", audio, "--recognizer", folder]
        assert (
            json.loads(CliRunner().invoke(main, [*map(str, arguments)], input=WAV).stdout)["intent"]
            == "turn_on"
        )
    assert "together" in CliRunner().invoke(main, ["parse", str(home_folder), "--audio", "-"]).stderr


def test_large_int8_weights_do_not_overflow(tmp_path, recognizer):
    """A sum of int8 products scales the frames, by 1 if it is right. Only x86 without VNNI can fail."""
    path = write_recognizer(tmp_path) / "onnx/model.onnx"
    model = load(path)
    model.graph.node[-1].output[0] = "plain"
    model.graph.node.extend(
        [
            helper.make_node("ReduceMax", ["input_values"], ["loudest"]),
            helper.make_node("Add", ["loudest", "ones"], ["row"]),
            helper.make_node("DynamicQuantizeLinear", ["row"], ["bytes", "scale", "zero"]),
            helper.make_node("MatMulInteger", ["bytes", "weights", "zero"], ["whole"]),
            helper.make_node("Cast", ["whole"], ["sum"], to=1),
            helper.make_node("Div", ["sum", "expected"], ["one"]),
            helper.make_node("Mul", ["plain", "one"], ["logits"]),
        ]
    )
    constants = {
        "ones": np.ones((1, 64), np.float32),
        "weights": np.full((64, 1), 127, np.int8),
        "expected": np.array(64 * 255 * 127, np.float32),
    }
    model.graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
    save(model, path)
    assert purport.Recognizer(tmp_path).frames(WAV) == pytest.approx(recognizer.frames(WAV), abs=0.01)
