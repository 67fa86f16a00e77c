"""The agent in a real Home Assistant, judged by what its devices are told: `make test-home-assistant`."""

import os
import subprocess
import sys
from pathlib import Path
from secrets import token_hex

import pytest

from benchmarks.home_assistant.cases import entity, written_home
from benchmarks.home_assistant.library import TOKEN, MusicAssistant, item
from benchmarks.home_assistant.rig import DEFAULT, HomeAssistant, Purport, free_port, wait_for

HOUSE = Path(__file__).parents[2] / "scripts/homes/house"
STORE = Path("build/home-assistant-models")
LIBRARY = [
    item("artist", 1, "Norah Vale"),
    item("artist", 2, "Mossy Gate"),
    item("album", 1, "Paper Boats", "Norah Vale"),
    item("playlist", 1, "Sunday Breakfast"),
    item("track", 1, "Slow River", "Norah Vale"),
    item("track", 2, "Slow River", "Mossy Gate"),
    item("track", 3, "Paper Boats", "Norah Vale"),
    item("track", 4, "Dancing in the Hall", "Mossy Gate"),
    item("track", 5, "Turn Off the Lights", "Mossy Gate"),
]
SENTENCES = """
language: en
intents:
  WaterPlants:
    data:
      - sentences: ["(water|soak) the plants in the {area} for {1..60:minutes} minutes"]
"""


def house(language="en"):
    home = written_home(HOUSE, language)
    home["entities"].append(entity("media_player.hifi", "Hifi", "kitchen") | {"platform": "music_assistant"})
    return home


@pytest.fixture(scope="module")
def hass(tmp_path_factory):
    with HomeAssistant(tmp_path_factory.mktemp("hass")) as running:
        running.furnish(house())
        yield running


@pytest.fixture(scope="module")
def music():
    with MusicAssistant(LIBRARY, free_port()) as running:
        yield running


@pytest.fixture(scope="module", autouse=True)
def purport(hass, music):
    own = hass.folder / "custom_sentences/en/plants.yaml"
    own.parent.mkdir(parents=True)
    own.write_text(SENTENCES)
    options = "--music-assistant", music.url, "--sentences", own.parents[1], "--log-utterances"
    with Purport(hass, STORE, *options, music_token=TOKEN) as running:
        running.wait_until()
        running.wait_until("library has 9 items")
        hass.add_wyoming(running.port)
        yield running


def states(reply, key="state"):
    return {name: now.get(key) for name, (_, now) in reply["told"].items()}


def conversation(hass, *texts, **options):
    first = hass.say(texts[0], setup=options.pop("setup", {}), conversation_id=token_hex(8), **options)
    return [
        first,
        *(hass.say(text, conversation_id=first["conversation_id"], **options) for text in texts[1:]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "turn on the kettle",
        "turn off the lights in the family room",
        "turn on the lights",
        "turn off all the lights",
        "set the reading lamp to 40%",
        "open the left shade",
        "lock the yale deadbolt",
        "activate dinner time",
        "run leaving home",
        "add milk to groceries",
        "start roomba i7",
        "set the temperature in the family room to 21 degrees",
        "what is the temperature in the family room",
        "what is the weather station temperature",
        "is the kettle on",
        "which lights are on",
        "how many lights are on in the kitchen",
        "are all the lights off",
        "are any shades open",
        "what is the date today",
        "turn on the fans in the foyer",
    ],
)
def test_it_does_and_says_what_the_default_agent_does(hass, text):
    setup = {"light.kitchen": {"state": "on"}}
    ours, theirs = (
        hass.say(text, setup=setup, device="kitchen"),
        hass.say(text, DEFAULT, setup=setup, device="kitchen"),
    )
    assert ours["speech"] and (ours["speech"], ours["told"]) == (theirs["speech"], theirs["told"])


def test_an_unknown_area_is_not_the_satellites(hass):
    reply = hass.say("turn on the lights in the attic", setup={}, device="kitchen")
    assert (reply["told"], reply["speech"]) == ({}, "Sorry, I am not aware of any area called attic")


def test_timers_belong_to_the_satellite(hass):
    def say(text):
        return hass.say(text, device="office")

    assert say("cancel the timer")["speech"] == "Sorry, I couldn't find that timer"
    started = say("set a timer for ten minutes")
    assert (started["timers"], started["speech"]) == ([["started", 600]], "Timer set for ten minutes")
    assert "minutes" in say("how much time is left")["speech"]
    assert say("pause the timer")["timers"][0][0] == "updated"
    assert say("cancel the timer")["timers"][0][0] == "cancelled"
    assert (
        hass.say("set a timer for ten minutes")["speech"] == "Sorry, timers are not supported on this device"
    )


def test_several_commands_are_done_all_or_none(hass):
    reply = hass.say("turn on the kettle and close the left shade", setup={})
    assert states(reply) == {"switch.kettle": "on", "cover.family": "closed"}
    assert reply["speech"].splitlines() == ["Turned on the switch", "Closing"]
    assert not hass.say("turn on the kettle and turn on the fans in the foyer", setup={})["told"]


def test_follow_ups_stay_in_their_conversation(hass):
    _, dimmed, off, also = conversation(
        hass, "turn on the reading lamp", "set it to 20%", "turn it off", "the kettle too"
    )
    assert states(dimmed, "brightness") == {"light.family_reading": 51}
    assert (states(off), states(also)) == ({"light.family_reading": "off"}, {"switch.kettle": "off"})
    assert not hass.say("turn it off", device="kitchen")["told"]


def test_it_asks_which_and_keeps_listening(hass):
    asked, answered = conversation(hass, "turn on the ceiling light", "the one in the guest room")
    assert (
        asked["continue_conversation"]
        and asked["speech"].endswith("Guest Room or Bedroom 1?")
        and not asked["told"]
    )
    assert states(answered) == {"light.guest": "on"}
    assert states(hass.say("turn on the ceiling light", device="bed1", setup={})) == {"light.bed1": "on"}


@pytest.mark.parametrize(
    ("text", "played"),
    [
        ("play nora veil in the kitchen", "library://artist/1"),
        ("play slow river", "library://track/1"),
        ("play slow river by mossy gate", "library://track/2"),
        ("play paper boats", "library://album/1"),
        ("play the song paper boats on the hifi", "library://track/3"),
        ("play dancing in the hall", "library://track/4"),
        ("play turn off the lights", "library://track/5"),
        ("play some music by mossy gate", "library://artist/2"),
        ("play ultramarine skies", "search:ultramarine skies"),
    ],
)
def test_it_plays_the_librarys_item(hass, text, played):
    reply = hass.say(text, device="kitchen", setup={})
    assert (states(reply, "media"), reply["speech"]) == ({"media_player.hifi": played}, "Playing media")


def test_the_library_is_kept_in_step(hass, music, purport):
    def played():
        return states(hass.say("play copper kettle blues", device="kitchen", setup={}), "media").get(
            "media_player.hifi"
        )

    new = item("track", 9, "Copper Kettle Blues", "Norah Vale")
    music.tell("added", new)
    wait_for(lambda: played() == new["uri"], 20)
    music.tell("deleted", new)
    wait_for(lambda: played() != new["uri"], 20)
    music.__exit__()
    purport.wait_until("Waiting for Music Assistant")
    music.__enter__()
    purport.wait_until("Music Assistant is back")


def test_names_are_never_taken_for_templates(hass):
    assert hass.say("add brown {{ 6 * 7 }} eggs to groceries", setup={})["speech"].endswith(
        "{{ 6 * 7 }} eggs"
    )
    assert "42" not in hass.say("turn on the lights in the {{ 6 * 7 }}")["speech"]


def test_it_follows_renames_new_devices_and_exposure(hass):
    def obeys(text, key):
        return key in hass.say(text, setup={})["told"]

    hass.ask(
        "config/entity_registry/update", entity_id="light.entry", name="Glow Worm", aliases=[None, "Firefly"]
    )
    wait_for(lambda: obeys("turn on the glow worm", "light.entry"), 10)
    assert obeys("turn on firefly", "light.entry") and not obeys("turn on the wall sconce", "light.entry")
    hass.ask("config/area_registry/update", area_id="laundry_room", name="Scullery")
    wait_for(lambda: obeys("turn on the lights in the scullery", "light.laundry"), 10)

    hass.furnish(
        {"entities": [entity("lock.cellar", "Wine Vault"), entity("lawn_mower.new", "Shaun")]}, keep=True
    )
    wait_for(lambda: obeys("unlock the wine vault", "lock.cellar"), 10)
    assert not obeys("close the wine vault", "lock.cellar") and obeys("start shaun", "lawn_mower.new")

    hidden = {"assistants": ["conversation"], "entity_ids": ["light.entry"]}
    hass.ask("homeassistant/expose_entity", **hidden, should_expose=False)
    wait_for(lambda: "not aware" in hass.say("turn on the lights in the foyer")["speech"], 10)
    for text in (
        "turn on the glow worm",
        "turn on the glo worm",
        "is the glow worm on",
        "which lights are off",
    ):
        reply = hass.say(text, setup={})
        assert not reply["told"] and "Glow Worm" not in reply["speech"]
    hass.ask("homeassistant/expose_entity", **hidden, should_expose=True)
    wait_for(lambda: obeys("turn on the glow worm", "light.entry"), 10)


def test_the_users_sentences_are_learned_and_a_broken_file_loses_nothing(hass, purport):
    text, own = (
        "please water the plants in the backyard for 5 minutes",
        hass.folder / "custom_sentences/en/plants.yaml",
    )
    assert hass.say(text)["speech"] == "Watering the Backyard for 5 minutes"
    own.write_text(SENTENCES.replace("(water|soak)", "(water|soak"))
    purport.wait_until("plants.yaml:6")
    assert hass.say(text)["speech"] == "Watering the Backyard for 5 minutes"
    own.write_text(SENTENCES)
    purport.wait_until("The changed sentences are in use")
    assert states(hass.say("play paper boats", device="kitchen"), "media") == {
        "media_player.hifi": "library://album/1"
    }


def test_it_rides_out_a_restart_of_either_side(hass, purport):
    hass.furnish(house(), keep=True)
    hass.__exit__()
    purport.wait_until("Waiting for Home Assistant")
    hass.__enter__()
    purport.wait_until("Home Assistant is back")
    assert states(hass.say("turn on the kettle", setup={})) == {"switch.kettle": "on"}
    log = purport.log
    purport.__exit__()
    assert purport.process.returncode == 0 and "Traceback" not in purport.log
    purport.__enter__().wait_until()
    assert "Learning" not in purport.log
    assert states(hass.say("turn on the kettle", setup={})) == {"switch.kettle": "on"}
    kept = [log.encode(), *(path.read_bytes() for path in STORE.rglob("*") if path.is_file())]
    assert not any(secret.encode() in data for data in kept for secret in (hass.token, TOKEN))


def test_a_wrong_token_is_explained(hass):
    command = [sys.executable, "-m", "purport", "home-assistant", f"{hass.url}/lovelace/0", "--port", "0"]
    done = subprocess.run(command, env=os.environ | {"HASS_TOKEN": "stale"}, capture_output=True, text=True)
    assert done.returncode == 1 and "does not accept the token" in done.stderr and "stale" not in done.stderr


def test_it_follows_the_homes_language(hass, purport):
    hass.furnish(house("de"), "de")
    hass.ask("config/core/update", language="de")
    wait_for(lambda: hass.say("mach den Wasserkocher an", setup={})["told"])
    for text in (
        "schalte das Licht in der Küche ein",
        "ist der Wasserkocher an",
        "schalte den Ventilator in der Diele ein",
    ):
        ours, theirs = hass.say(text, setup={}), hass.say(text, DEFAULT, setup={})
        assert (ours["speech"], ours["told"]) == (theirs["speech"], theirs["told"])
