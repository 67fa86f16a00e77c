"""What Home Assistant's domains and intent handlers can do."""

Kinds = dict[str, list[str]]  # what a domain, or a "domain.device_class", is called

# Each group of domains has a catalog of names, so that a name tells the model what the thing is.
_OWN_GROUP = (
    *("light", "switch", "fan", "cover", "valve", "lock", "climate", "media_player", "vacuum", "lawn_mower"),
    *("scene", "script", "button", "todo", "sensor", "binary_sensor", "person", "weather"),
)
_GROUPED = {
    **dict.fromkeys(
        ("input_boolean", "humidifier", "water_heater", "siren", "remote", "automation"), "switch"
    ),
    "input_button": "button",
}
GROUPS = (*_OWN_GROUP, "other")

ON, OFF = "HassTurnOn", "HassTurnOff"
NEVER_MIND = "HassNevermind"
ABOUT_TARGETS = {"name", "area", "floor", "domain", "device_class"}  # slots
KIND = "kind"  # an implied slot: the group of domains that a wording is for
TITLE, ARTIST = "search_query", "artist"
VERBATIM = 0.95  # a confidence that little but a known sentence gets
PLAY = "HassMediaSearchAndPlay"
# These groups have their own words for "on" and "off", so they are learned apart: to close is not to unlock.
APART = ("cover", "valve", "lock", "scene", "script", "button")
SWITCHED = ("light", "switch", "fan", "climate", "media_player", "valve", "vacuum", "lawn_mower")
# What is meant by an intent that a domain does not have.
INSTEAD = {
    (ON, "vacuum"): "HassVacuumStart",
    (OFF, "vacuum"): "HassVacuumReturnToBase",
    (ON, "lawn_mower"): "HassLawnMowerStartMowing",
    (OFF, "lawn_mower"): "HassLawnMowerDock",
    ("HassClimateGetTemperature", "sensor"): "HassGetState",
    ("HassShoppingListAddItem", "todo"): "HassListAddItem",
    ("HassShoppingListCompleteItem", "todo"): "HassListCompleteItem",
}

# The intents that act on entities: for each domain, the bits of Home Assistant's `supported_features` of
# which an entity needs one. 0 asks for none.
ACTS_ON: dict[str, dict[str, int]] = {
    ON: {"media_player": 128},
    OFF: {"media_player": 256},
    "HassLightSet": {"light": 0},
    "HassFanSetSpeed": {"fan": 1},
    "HassSetPosition": {"cover": 4, "valve": 4},
    "HassStopMoving": {"cover": 8, "valve": 8},
    "HassClimateSetTemperature": {"climate": 1},
    "HassClimateSetFanMode": {"climate": 8},
    "HassMediaPause": {"media_player": 1},
    "HassMediaUnpause": {"media_player": 0},
    "HassMediaNext": {"media_player": 32},
    "HassMediaPrevious": {"media_player": 16},
    "HassSetVolume": {"media_player": 4},
    "HassSetVolumeRelative": {"media_player": 4 | 1024},
    "HassMediaPlayerMute": {"media_player": 8},
    "HassMediaPlayerUnmute": {"media_player": 8},
    PLAY: {"media_player": 4194304},
    "HassVacuumStart": {"vacuum": 8192},
    "HassVacuumReturnToBase": {"vacuum": 16},
    "HassLawnMowerStartMowing": {"lawn_mower": 1},
    "HassLawnMowerDock": {"lawn_mower": 4},
    **{f"HassList{verb}Item": {"todo": 0} for verb in ("Add", "Complete", "Remove")},
    **{f"HassShoppingList{verb}Item": {"todo": 0} for verb in ("Add", "Complete")},
}
NEEDS_PLAYING = ("HassMediaPause", "HassMediaNext", "HassMediaPrevious")
# Among players that fit alike, one in this state is meant.
LIKELY_STATE = {
    **{intent: "playing" for intent, domains in ACTS_ON.items() if [*domains] == ["media_player"]},
    "HassMediaUnpause": "paused",
}
# People mix up these device classes.
WINDOW_COVERINGS = ("blind", "shade", "shutter", "curtain")


def group_of(domain: str) -> str:
    return domain if domain in _OWN_GROUP else _GROUPED.get(domain, "other")


def slot_of(group: str) -> str:
    return f"name of {group}"
