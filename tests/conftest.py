import json

import pytest

import purport

HOME = """
language: en
slots:
  device:
    values: [Hall Light 2, Hall Light 3, Chloé’s Rêve-Lamp, Loft Heater, Toaster]
    closed: true
  room: {values: [Larder, Office, Basement], closed: true}
  artist: {catalog: artists.csv}
  song: {catalog: songs.csv}
  length: {type: duration}
  order: {pattern: '[A-Z]{2}-[0-9]{4}'}
intents:
  play_music:
    domain: music
    examples:
      - play some music
      - play [Lena Frost](artist)
      - put on [Snow](song) by [Amber Road](artist)
    templates:
      - (play|put on) [something by] {artist} [in the {room}]
      - (play|put on) {song} [by {artist}] [in the {room}]
  stop_playback:
    domain: music
    examples: [stop, pause, stop the music, pause playback]
  dislike:
    domain: music
    examples: [i don't like this song, don't play this again, never play this one, thumbs down]
  turn_on:
    domain: home
    templates: ["(turn|switch) on [the] {device} [in the {room}]", "turn on the lights [in the {room}]"]
  turn_off:
    domain: home
    templates: ["(turn|switch) off [the] {device} [in the {room}]", "turn off the lights [in the {room}]"]
  set_timer:
    domain: home
    examples: ["set a timer for [ten minutes](length)", "start a [5 minute](length) timer"]
  track_order:
    examples: ["where is order [AB-1234](order)", "track [ZX-9876](order)", "has [QQ-1000](order) shipped"]
  clean_toaster:
    domain: home
    examples: [clean the toaster]
"""
ARTISTS = "name,id\nZap! & the Moths,a1\nLena Frost,a2\nAmber Road,a3\nT.R.X.-52,a4\n青山乐团,a5\n"
SONGS = """name,artist,count
Stop,Lena Frost,50
Don't Stop,Lena Frost,40
Snow,Lena Frost,90
Snow,Amber Road,10
Snow in the Larder,Amber Road,30
Harbour Suite IV,T.R.X.-52,20
The Long Way Round (Remastered 2009),Lena Frost,20
the,,0
please,,0
some music,,0
"""


@pytest.fixture(scope="session")
def home_project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    for name, text in (("purport.yml", HOME), ("artists.csv", ARTISTS), ("songs.csv", SONGS)):
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def home(home_project):
    """A small assistant that tests share. One that edits its catalogs takes `home_folder`."""
    return purport.train(home_project)


@pytest.fixture
def home_folder(home, tmp_path):
    purport.Engine(home.model).save(tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def train_rows(tmp_path):
    """Train on JSON Lines rows, given as dicts or as (marked-up text, intent)."""

    def row_of(marked, intent=None):
        text, slots = "", []
        for at, part in enumerate(marked.replace("]", "[").split("[")):
            words, _, slot = part.rpartition("=") if at % 2 else (part, "", "")
            if slot:
                slots.append({"slot": slot, "start": len(text), "end": len(text) + len(words)})
            text += words
        return {"text": text, "intent": intent, "slots": slots}

    def train(rows, **options):
        lines = (json.dumps(row if isinstance(row, dict) else row_of(*row)) + "\n" for row in rows)
        (tmp_path / "rows.jsonl").write_text("".join(lines))
        return purport.train(tmp_path / "rows.jsonl", **options)

    return train
