"""Rasa's shape."""

import re
from contextlib import suppress
from typing import Any

import msgspec

from ..engine import Engine
from ..results import Result, Slot
from .fields import complete, definition, entity_name

_FALLBACK = {"name": "nlu_fallback", "confidence": 0.3}  # Rasa gives its threshold as the confidence
_SHORTCUT = re.compile(r"/([^{@]+)(?:@([0-9.]+)\s*)?(\{.+\})?", re.DOTALL)


def to_rasa(result: Result, engine: Engine) -> dict[str, Any]:
    """Return what Rasa's `POST /model/parse` would. A refusal is the intent `nlu_fallback`."""
    result = complete(result, engine)
    ranking: dict[str, float] = {}
    for ranked in result.ranking:  # the retrieval intent "faq/hours" is the intent "faq"
        base = ranked.intent.partition("/")[0]
        ranking[base] = min(1.0, ranking.get(base, 0.0) + ranked.confidence)
    name, slash, _ = (result.intent or "").partition("/")
    intent = {"name": name or None, "confidence": ranking.pop(name, 0.0)}
    first = [dict(_FALLBACK)] if result.refusal else [intent] if name else []
    others = sorted(ranking, key=ranking.__getitem__, reverse=True)
    shaped = {
        "text": result.text,
        "intent": first[0] if first else intent,
        "entities": [_entity(slot, engine) for slot in result.slots if not result.refusal],
        "intent_ranking": first + [{"name": other, "confidence": ranking[other]} for other in others],
    }
    if slash:
        shaped["response_selector"] = _selector(result, name, engine)
    return shaped


def rasa_shortcut(text: str, engine: Engine) -> dict[str, Any] | None:
    """Answer a button's payload, such as `/order{"size": "large"}`, which names its intent outright.

    As with a Rasa model that has only NLU, any name will do: `/restart`, or one that only the domain lists.
    """
    text = text.strip()
    found = _SHORTCUT.match(text)
    name = found[1].strip() if found else ""
    known = any(name in (intent, intent.partition("/")[0]) for intent in engine.intents)
    if not found or not name or not (known or found[3] or len(name.split()) == 1):  # or else, a sentence
        return None
    confidence, given = 0.0, {}
    with suppress(ValueError):
        confidence = min(1.0, float(found[2] or 1))
    with suppress(msgspec.DecodeError, RecursionError):  # as in Rasa, the intent stands without them
        given = msgspec.json.decode(found[3] or "{}", type=dict[str, Any])
    intent = {"name": name.partition("/")[0] if known else name, "confidence": confidence}
    where = {"start": found.start(3), "end": found.end(3), "extractor": "RegexMessageHandler"}
    entities = [
        {"entity": entity, "value": value, **where}
        for entity, values in given.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return {"text": text, "intent": intent, "entities": entities, "intent_ranking": [intent]}


def _entity(slot: Slot, engine: Engine) -> dict[str, Any]:
    known = definition(slot, engine)
    entity = {
        "entity": entity_name(slot, known),
        "start": slot.start,
        "end": slot.end,
        "value": slot.value,
        "confidence_entity": slot.confidence,
        "extractor": "Purport",
    }
    for key, label in (("role", known.role), ("group", known.group)) if known else ():
        if label is not None:
            entity |= {key: label, f"confidence_{key}": slot.confidence}
    return entity


def _selector(result: Result, base: str, engine: Engine) -> dict[str, Any]:
    response = {
        "responses": None,  # they stay in the Rasa domain, under `utter_action`
        "confidence": result.confidence,
        "intent_response_key": result.intent,
        "utter_action": f"utter_{result.intent}",
    }
    ranking = [
        {"intent_response_key": ranked.intent, "confidence": ranked.confidence}
        for ranked in result.ranking
        if ranked.intent.startswith(f"{base}/")
    ]
    bases = sorted({intent.partition("/")[0] for intent in engine.intents if "/" in intent})
    selected = {"response": response, "ranking": ranking}
    return {"all_retrieval_intents": bases, "default": selected, base: selected}
