"""A home of 2,000 entities with 100,000 tracks: starting, memory, a rename, and the time to answer."""

import os
import time
from itertools import product
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from threading import Event, Thread

from purport.data.catalogs import read_catalog

from .accuracy import AGENTS
from .cases import entity
from .library import TOKEN, MusicAssistant, item
from .rig import HomeAssistant, Purport, free_port, wait_for

_ROOMS = "Kitchen Lounge Study Bedroom Hall Bathroom Workshop Pantry Nursery Gym".split()  # noqa: SIM905
_WINGS = "North South East West Garden".split()  # noqa: SIM905
_THINGS = {
    "light": "Ceiling Light,Floor Lamp,Spot,Wall Sconce,Strip,Pendant",
    "switch": "Socket,Charger,Diffuser",
    "cover": "Blind",
    "fan": "Fan",
    "sensor": "Power,Energy,Humidity,Battery,Signal,Voltage,Illuminance,Pressure",
    "binary_sensor": "Motion",
}
_SIDES = ("Left", "Right")
_SAYINGS = (
    "turn on the {}",
    "switch the {} off",
    "set the {} to 40%",
    "could you put the {} on",
    "is the {} on",
)


def large_home() -> dict:
    areas = [{"id": f"a{at}", "name": " ".join(name)} for at, name in enumerate(product(_WINGS, _ROOMS))]
    rows = [
        (kind, f"{area['name']} {side} {name}", area["id"])
        for area, side, (kind, names) in product(areas, _SIDES, _THINGS.items())
        for name in names.split(",")
    ]
    entities = [entity(f"{kind}.e{at}", name, area) for at, (kind, name, area) in enumerate(rows)]
    entities[-1] = entity("media_player.hifi", "Hifi", "a0") | {"platform": "music_assistant"}
    return {
        "areas": areas,
        "devices": [{"id": "satellite", "name": "Satellite", "area": "a0"}],
        "entities": entities,
    }


def large_library(data: Path, random: Random) -> list[dict]:
    def names(file: str, count: int) -> list[str]:
        paths = sorted((data / "catalogs").glob(f"{file}.*"))
        return random.sample([name for path in paths for name in read_catalog(path, "name").names], count)

    # The lists of songs are too short, so most tracks are named as albums are.
    artists, titles = (
        names("wikidata_artists", 5_000),
        names("*_songs", 30_000) + names("wikidata_albums", 78_000),
    )
    random.shuffle(titles)
    albums = [item("album", at, name, random.choice(artists)) for at, name in enumerate(titles[:8_000])]
    tracks = [item("track", at, name, random.choice(artists)) for at, name in enumerate(titles[8_000:])]
    return [*(item("artist", at, name) for at, name in enumerate(artists)), *albums, *tracks]


def _usage(pid: int) -> tuple[float, float]:
    """Return the resident MB and CPU seconds of a process with its children, on Linux."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = [
            _usage(int(child)) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        ]
    except OSError:
        return 0, 0
    own = (
        int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6,
        sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK"),
    )
    return own[0] + sum(size for size, _ in children), own[1] + sum(cpu for _, cpu in children)


def _start(purport: Purport, title: str) -> None:
    began, sizes, done = time.monotonic(), [], Event()

    def watch() -> None:
        while not done.wait(0.05):
            sizes.append(_usage(purport.process.pid)[0])

    Thread(target=watch).start()
    try:
        purport.wait_until()
        home = time.monotonic() - began
        purport.wait_until("library has")
    finally:
        done.set()
    size, cpu = _usage(purport.process.pid)
    whole = time.monotonic() - began
    print(f"| {title} | {home:.1f} | {whole:.1f} | {cpu:.1f} | {max(sizes):.0f} | {size:.0f} |", flush=True)


def measure(data: Path) -> None:
    random = Random(0)
    home, items, port = large_home(), large_library(data, random), free_port()
    with (
        TemporaryDirectory() as scratch,
        HomeAssistant(Path(scratch)) as hass,
        MusicAssistant(items, free_port()) as music,
    ):
        hass.furnish(home)
        purport = Purport(
            hass, Path(scratch, "models"), "--music-assistant", music.url, port=port, music_token=TOKEN
        )
        print(
            "\n| Start | Home ready, s | Music ready, s | CPU s | Peak MB | MB after |\n" + "|---" * 6 + "|"
        )
        with purport:
            _start(purport, "First, with training")
        with purport:
            _start(purport, "Later")
            hass.add_wyoming(port)
            lights = [row for row in home["entities"] if row["id"].startswith("light.")]
            _answers(hass, random.sample(lights, 100))
            _renames(hass, random.sample(lights, 5))
            _music(hass, random.sample(items[:5000], 100) + random.sample(items[13_000:], 200))
            print(f"\nAt the end: {_usage(purport.process.pid)[0]:.0f} MB.")


def _answers(hass: HomeAssistant, lights: list[dict]) -> None:
    replies = {name: [] for name in AGENTS}
    for (at, row), (name, agent) in product(enumerate(lights), AGENTS.items()):
        text = _SAYINGS[at % len(_SAYINGS)].format(row["name"].lower())
        reply = hass.say(text, agent, device="satellite")
        replies[name].append((reply["seconds"] * 1000, row["id"] in str(reply["response"]["data"])))
    print("\n| Agent | Median ms | 90th percentile | Right of 100 |\n" + "|---" * 4 + "|")
    for name, pairs in replies.items():
        times, right = zip(*pairs, strict=True)
        print(f"| {name} | {median(times):.1f} | {quantiles(times, n=10)[-1]:.1f} | {sum(right)} |")


def _renames(hass: HomeAssistant, lights: list[dict]) -> None:
    waits = []
    for row, name in zip(
        lights, ("Lighthouse", "Glow Worm", "Moonbeam", "Old Faithful", "Firefly"), strict=True
    ):
        began = time.monotonic()
        hass.ask("config/entity_registry/update", entity_id=row["id"], name=name)
        wait_for(lambda: row["id"] in hass.say(f"turn on {name}")["told"], 30)  # noqa: B023
        waits.append(time.monotonic() - began)
    print(f"\nA rename is live in {median(waits):.2f} s, and at worst {max(waits):.2f} s.")


def _music(hass: HomeAssistant, items: list[dict]) -> None:
    tallies = {kind: [0] * 4 for kind in ("artist", "track")}
    for row in items:
        credit = f" by {row['artists'][0]['name']}" if "artists" in row else ""
        told = hass.say(f"play {row['name']}{credit} in the north kitchen", setup={})["told"]
        played = [now.get("media") for _, now in told.values()]
        tallies[row["media_type"]][
            0 if played == [row["uri"]] else 1 if not played else 2 if "search:" in str(played) else 3
        ] += 1
    print("\n| Asked for | Played | Refused | Left to a search | Something else done |\n" + "|---" * 5 + "|")
    for kind, tally in tallies.items():
        print(f"| {kind} | {' | '.join(map(str, tally))} |")
