"""Checks what a user says a text means, and makes a lesson of it."""

from collections.abc import Mapping
from secrets import token_hex

from msgspec import ValidationError, convert, to_builtins
from msgspec.structs import replace

from ..data.examples.labelled import labelled
from ..data.examples.markup import parse_markup
from ..data.records import FROM_CALLER, Example, Value
from ..engine.edits.lessons import Lesson
from ..engine.engine import Engine
from ..engine.limits import pack_checked
from ..engine.model import Model
from ..errors import DataError, RequestError, suggest
from ..text.tokens import folded_words


def read_marked(text: str, intent: str | None, context: str = "") -> Example:
    """Return the example that a text with slots marked as [words](slot) gives."""
    pack_checked([text])
    try:
        plain, spans, _, _ = parse_markup(text, "The lesson")
    except DataError as error:
        raise RequestError(str(error), "text") from error
    return Example(plain, intent, slots=tuple(spans), context=context)


def with_implied(engine: Engine, example: Example, fixed: Mapping[str, Value] | None) -> Example:
    """Give the example the values that its wording implies: by default, the model's best guess."""
    choices = [dict(known.fixed) for known in engine.model.classes if known.intent == example.intent]
    if fixed is None and len(choices) > 1:
        result = engine.parse(
            example.text, context=example.context, refuse=False, intents=[str(example.intent)]
        )
        found = {(slot.slot, slot.value) for slot in result.slots if not slot.text}
        found |= {(name, FROM_CALLER) for name in result.needs}
        fixed = min(choices, key=lambda choice: len(found ^ choice.items()))
    elif fixed is None:
        fixed = choices[0] if choices else {}
    return replace(example, fixed=tuple(fixed.items()))


def draft(engine: Engine, trained: Model, example: Example, *, new: bool) -> Lesson:
    example, model = _checked(example), engine.model
    intent, has_intents = example.intent, bool(engine.intents)
    if intent is not None and not has_intents:
        raise RequestError("This model finds slots only. Give no intent.", "intent")
    if intent is not None and intent not in engine.intents and not new:
        advice = suggest(intent, engine.intents)
        raise RequestError(
            f"The model has no intent {intent!r}. {advice} To add it, say that it is new.", "intent"
        )
    if intent is None and has_intents and (example.slots or example.fixed):
        raise RequestError("A text to refuse has no slots. Give an intent, or take them out.", "text")

    fixed, own = dict(example.fixed), _slots_of(model, intent)
    slots = tuple(replace(span, slot=_key(model, span.slot, own)) for span in example.slots)
    is_new = intent is not None and all(known.intent != intent for known in trained.classes)
    return Lesson(token_hex(4), example.text, intent, slots, fixed, example.context, is_new)


def _checked(example: Example) -> Example:
    try:
        # A record does not check its own fields, and a wrong one on disk would stop the model loading.
        given = convert(to_builtins(example), Example)
        for field in ("text", "context", "intent"):
            pack_checked([getattr(given, field) or ""], field)
        if given.intent is not None and not (given.intent.strip() and given.intent.isprintable()):
            raise RequestError("An intent's name is one line, and not empty.", "intent")
        if given.intents or given.previous:
            raise RequestError("A lesson is one command, with no earlier turns. Teach each by itself.")
        if not folded_words([given.text])[0]:
            raise RequestError("The text has no words to learn from.", "text")
        return labelled(
            given.text,
            [*given.slots],
            "The lesson",
            intent=given.intent,
            fixed=given.fixed,
            context=given.context,
        )
    except (ValidationError, TypeError, UnicodeError) as error:
        raise RequestError(f"A lesson is a text with an intent, or with None: {error}.") from error
    except DataError as error:
        raise RequestError(str(error), "text") from error


def _slots_of(model: Model, intent: str | None) -> set[int]:
    pairs = zip(model.classes, model.slots_by_class(), strict=True)
    return {slot for known, slots in pairs if known.intent == intent for slot in slots}


def _key(model: Model, name: str, own: set[int]) -> str:
    """Several slots may go by one name in results. Then the intent's own is meant."""
    fitting = [
        (at not in own, s.key != name, s.key) for at, s in enumerate(model.slots) if name in (s.key, s.name)
    ]
    if not fitting:
        advice = suggest(name, {slot.name for slot in model.slots})
        raise RequestError(
            f"The model has no slot {name!r}. {advice} A new slot is declared in the project.", "text"
        )
    return min(fitting)[2]
