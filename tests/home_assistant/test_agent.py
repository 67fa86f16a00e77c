"""The agent without a Home Assistant. live.py has the tests with one."""

import asyncio
from pathlib import Path
from secrets import token_hex

import msgspec
import pytest
from click.testing import CliRunner

import purport
from benchmarks.home_assistant.cases import written_home
from benchmarks.home_assistant.library import TOKEN, MusicAssistant, item
from benchmarks.home_assistant.rig import free_port
from purport.cli import main
from purport.home_assistant import models, music
from purport.home_assistant.agent import Agent
from purport.home_assistant.home import Thing, home_of
from purport.home_assistant.replies import Phrasebook
from purport.home_assistant.sentences import everyday
from purport.home_assistant.shelving import Item

KINDS = {
    key: [word.text() for word in words.items()]
    for key, words in everyday("en")[0].get("kinds").fields().items()
}
KINDS["cover.gate"] = ["Gate"]  # as Home Assistant calls one


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = asyncio.run(
        models.trained(models.Recipe("en", KINDS, {}, music=True), tmp_path_factory.mktemp("store"))
    )
    phrasebook = msgspec.json.decode((folder / models.REPLIES).read_bytes(), type=Phrasebook)
    return purport.load(folder / "model").model, phrasebook


@pytest.fixture(scope="module")
def home():
    rows = written_home(Path(__file__).parents[2] / "scripts/homes/house", "en")
    things = [
        *rows["entities"],
        {"id": "assist_satellite.puck", "name": "Puck", "area": "gym", "exposed": False},
    ]
    return home_of(
        [
            {"entity_id": row["id"], "attributes": row.get("attributes", {}) | {"friendly_name": row["name"]}}
            for row in things
        ],
        {row["id"] for row in things if row["exposed"]},
        {row["id"]: {"area_id": row["area"], "aliases": [None]} for row in things},
        {
            "area": [
                {"area_id": row["id"], "name": row["name"], "floor_id": row["floor"]} for row in rows["areas"]
            ],
            "floor": [{"floor_id": row["name"], "name": row["name"]} for row in rows["floors"]],
            "device": [{"id": row["id"], "area_id": row["area"]} for row in rows["devices"]],
        },
    )


@pytest.fixture
def agent(trained, home):
    made = Agent(*trained, KINDS, lambda key: "playing" if key == "media_player.deck" else "idle")
    made.move_to(home)
    return made


def done(agent, *texts, **context):
    """Return each intent of the last request, with its target."""
    context["conversation_id"] = token_hex(8)
    *_, answer = (agent.answer(text, context) for text in texts)
    return [f"{call.intent[4:]} {call.slots.get('name') or call.slots.get('area')}" for call in answer.calls]


def with_things(home, *things):
    return msgspec.structs.replace(home, things=[*home.things, *things])


@pytest.mark.parametrize(
    ("text", "room", "expected"),
    [
        ("turn on the printer", None, "TurnOn switch.printer"),
        ("start the vacuum", None, "VacuumStart vacuum.robot"),
        ("turn off the vacuum", None, "VacuumReturnToBase vacuum.robot"),
        ("turn on the lights in the office", None, "TurnOn light.office"),
        ("turn on the lights in the gym", None, "TurnOn light.gym"),
        ("turn off the lights", "family", "TurnOff Family Room"),
        ("turn on the ceiling light", "guest", "TurnOn light.guest"),
        ("pause the music", "family", "MediaPause media_player.deck"),
        ("turn off the music", "family", "TurnOff media_player.deck"),
        ("play the deck speakers", None, "MediaUnpause media_player.deck"),
        ("is the shed door locked", None, "GetState lock.shed"),
        ("what is the temperature in the backyard", None, "GetState sensor.outside"),
        ("turn on the wall scones", None, "TurnOn light.entry"),
        ("close the right shake", None, "TurnOff cover.family2"),
        ("lock the yell deadbolt", None, "TurnOn lock.entry"),
    ],
)
def test_it_finds_what_is_meant(agent, text, room, expected):
    assert done(agent, text, device_id=room) == [expected]


def test_a_satellites_own_area_wins_over_its_devices(agent):
    assert done(agent, "turn on the fan", satellite_id="assist_satellite.puck", device_id="kitchen") == [
        "TurnOn fan.gym"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Turn it up.",
        "turn it on",
        "turn the reading lamp up",
        "turn the thermostat up by 2 degrees",
        "close the shed door",
        "turn off the deadbolt",
        "unlock the yell deadbolt",
        "unlock the door",
        "turn off the aquarium light",
        "switch off the freezer plug",
        "close the skylight shade",
        "turn on the lights in the attic",
        "printer",
        "fix the printer",
        "turn on the patio light",
        "turn on the sun room light",
        "turn on the kettle and turn on the fans in the foyer",
        "the train leaves in ten minutes",
    ],
)
def test_it_does_nothing_where_it_might_do_wrong(agent, text):
    answer = agent.answer(text, {"device_id": "family"})
    assert not answer.calls and answer.speech and "Aquarium" not in answer.speech


def test_without_a_satellite_the_lights_are_not_all_lights(agent):
    assert agent.answer("turn off the lights", {}).asks
    assert done(agent, "turn off the lights", "the kitchen") == ["TurnOff light.kitchen"]
    assert done(agent, "turn off the lights", "all of them") == ["TurnOff None"]
    assert not done(agent, "turn off the lights", "not the kitchen")


def test_a_pronoun_means_what_was_acted_on(agent):
    assert done(agent, "turn on the ceiling light", "guest room", "turn it off") == ["TurnOff light.guest"]
    assert done(agent, "is the gate open", "close it") == ["TurnOff cover.gate"]
    assert done(agent, "turn on the lights", "make them red", device_id="family") == [
        "LightSet light.family_spots",
        "LightSet light.family_reading",
    ]
    assert not done(agent, "lock the shed door", "turn it off")
    assert "TurnOff switch.kettle" not in done(
        agent, "turn on the kettle", "turn off that light", device_id="family"
    )


def test_what_is_hidden_between_turns_is_not_followed_up(agent, home):
    context = {"conversation_id": "one"}
    assert agent.answer("turn on the kettle", context).calls
    agent.move_to(msgspec.structs.replace(home, things=[t for t in home.things if t.id != "switch.kettle"]))
    answer = agent.answer("turn it off", context)
    assert not answer.calls and "kettle" not in answer.speech.lower()


def test_names_that_are_said_alike_are_no_rivals(agent, home):
    agent.move_to(
        with_things(
            home, Thing("switch.two", ("Pump 2", "Pump Two")), Thing("switch.odd", ("?!", "x" * 9000))
        )
    )
    assert done(agent, "turn on pump two") == ["TurnOn switch.two"]


def test_a_reply_is_a_fixed_template_and_names_are_its_data(agent, home):
    agent.move_to(with_things(home, Thing("sensor.odd", ("Cistern {{ 6 * 7 }}", "Cistern"))))
    [call] = agent.answer("what is the cistern", {}).calls
    assert "Cistern" not in call.reply and call.slots["purport_said"]["name"] == "Cistern {{ 6 * 7 }}"


def test_the_library_plays_and_leaves_the_house_alone(agent, home):
    def played(text):
        return [call.media for call in agent.answer(text, {"device_id": "kitchen"}).calls]

    agent.move_to(
        with_things(home, Thing("media_player.hifi", ("Hifi",), "kitchen", None, -1, "music_assistant"))
    )
    library = {
        "a": Item("Norah Vale", "artist", "", 16),
        "b": Item("Slow River", "track", "Norah Vale", 9),
        "c": Item("Slow River", "track", "Mossy Gate", 1),
        "d": Item("Turn On the Kettle", "track", "Mossy Gate", 1),
    }
    agent.shelve(library)
    asked = ("play nora veil in the kitchen", "play slow river", "play slow river by mossy gate")
    assert [*map(played, asked)] == [["a"], ["b"], ["c"]]
    assert done(agent, "turn on the kettle") == ["TurnOn switch.kettle"]
    agent.shelve({"c": library["c"], "e": Item("Paper Boats", "album", "Quill", 2)})
    assert [played("play slow river"), played("play paper boats by quill")] == [["c"], ["e"]]


def test_the_library_is_read_page_by_page_and_followed():
    async def follow(server):
        states = music.libraries(server.url, TOKEN)
        first = await anext(states)
        server.tell("updated", item("track", 0, "Renamed", "Quill"))
        server.tell("deleted", rows[1])
        second = await anext(states)
        await asyncio.to_thread(server.__exit__)
        with pytest.raises(ConnectionError):
            await anext(states)
        return first, second

    rows = [item("track", number, f"Song {number}", "Quill") for number in range(900)]
    with MusicAssistant(rows, free_port()) as server:
        with pytest.raises(purport.PurportError, match="MUSIC_ASSISTANT_TOKEN"):
            asyncio.run(anext(music.libraries(server.url, "stale")))
        first, second = asyncio.run(follow(server))
    most, second_most, *_, least = first.values()
    assert len(first) == 900 and most.worth > second_most.worth > least.worth
    assert len(second) == 899 and second[rows[0]["uri"]] == most._replace(name="Renamed")


@pytest.mark.parametrize(
    ("url", "token", "advice"),
    [
        ("127.0.0.1:1", "", "HASS_TOKEN is not set"),
        ("ftp://127.0.0.1", "t", "write it like"),
        ("me:secret@127.0.0.1", "t", "no name"),
    ],
)
def test_the_command_says_what_is_missing(url, token, advice):
    result = CliRunner().invoke(main, ["home-assistant", url], env={"HASS_TOKEN": token})
    assert result.exit_code == 2 and advice in result.output and "secret" not in result.output
