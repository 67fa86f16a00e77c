import json


def cases_of(folder):
    return [*map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines())]


def converse(engine, *turns):
    """Return the last turn's result. Each gets the one before as a client would send it back."""
    result = None
    for text in turns:
        result = engine.parse(text, previous=result and result.to_dict())
    return result


def meaning(result):
    return [(each.intent, {slot.slot: slot.value for slot in each.slots}) for each in result.commands]


def verdict(engine, case):
    found = meaning(converse(engine, *case.get("previous", ()), case["text"]))
    wanted = [(part["intent"], part["slots"]) for part in (case, *case.get("then", ())) if part["intent"]]
    return "right" if found == wanted else "wrong" if found else "refused"
