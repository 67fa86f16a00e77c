"""Chooses among Home Assistant's response templates, and words its errors."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from jinja2.sandbox import SandboxedEnvironment
from msgspec import Struct

from ..data.projects.wordings import leaves
from ..data.projects.yaml_nodes import Node
from ..data.records import TEMPLATE_MARK, Blank, Project
from ..text.words import rough_words
from .domains import ABOUT_TARGETS, slot_of
from .sentences import EVERYDAY, blocks, words_by_domain

SAID = "purport_said"  # a slot with the other slots as they are spoken, such as a name for an entity's id
_AS_SAID = f"{{% set slots = dict(slots, **slots.{SAID}) %}}"


class Usage(Struct):
    """What the sentences of one response have."""

    response: str
    domain: str | None
    keys: set[str]  # of their slots
    slots: set[str]  # and their names
    words: set[str]


class Phrasebook(Struct):
    usages: dict[str, list[Usage]]  # by intent
    responses: dict[str, dict[str, str]]
    errors: dict[str, str]
    nouns: dict[str, str]  # the domain that a word such as "lamp" stands for
    words: set[str]  # all that the sentences have outside names

    def response(self, intent: str, slots: Collection[str], group: str | None, said: str) -> str | None:
        """Return the template of the sentences that are most like the request. No name is ever put in one."""
        usages, words = self.usages.get(intent, []), set(rough_words(said))
        spread = Counter(word for usage in usages for word in words & usage.words)

        def likeness(usage: Usage) -> tuple[bool, int, float]:
            fits = slot_of(group or "") in usage.keys if "name" in slots else usage.domain == group
            shared = sum(1 / spread[word] for word in words & usage.words)
            return fits, -len(usage.slots.symmetric_difference(slots)), shared

        best = max(usages, key=likeness, default=None)
        template = best and self.responses.get(intent, {}).get(best.response)
        return _AS_SAID + template if template else None

    def lacks_setting(self, intent: str, slots: Collection[str]) -> bool:
        """Tell whether each of the intent's sentences has more than a target, and these slots have not."""
        usages = self.usages.get(intent)
        return bool(
            usages and all(each.slots - ABOUT_TARGETS for each in usages) and {*slots} <= ABOUT_TARGETS
        )

    def error(self, key: str, fields: Mapping[str, str] = {}) -> str:
        template = self.errors.get(key) or self.errors.get("no_intent", "")
        return " ".join(SandboxedEnvironment().from_string(template).render(fields).split())


def phrasebook_of(documents: list[Node], project: Project) -> Phrasebook:
    keys = {
        sentence.origin + TEMPLATE_MARK: block.optional("response") or "default"
        for block in blocks(documents)
        for sentence in block.need("sentences").items()
        if block.optional("response") or block.path.parent != EVERYDAY
    }
    usages: dict[str, dict[object, Usage]] = defaultdict(dict)
    everything: set[str] = set()
    for template in project.templates:
        parts = [*leaves(template.wording)]
        blanks = {part for part in parts if isinstance(part, Blank)}
        words = set(rough_words(" ".join(part for part in parts if isinstance(part, str))))
        listed = (said for blank in blanks if not blank.target for said, _ in blank.phrases)
        everything |= words.union(rough_words(" ".join(listed)))
        if response := keys.get(template.origin):
            own, domain = {blank.slot for blank in blanks if blank.slot}, dict(template.fixed).get("domain")
            new = Usage(response, domain and str(domain), own, {*map(project.reported_name, own)}, set())  # type: ignore[arg-type]
            usages[template.intent].setdefault((response, domain, frozenset(own)), new).words.update(words)
    by_domain = words_by_domain(project)
    nouns = {word: domain for domain in ("light", "fan") for word in by_domain[domain]}
    responses: dict[str, dict[str, str]] = defaultdict(dict)
    errors: dict[str, str] = {}
    for root in reversed(documents):
        errors |= _texts(root.get("responses").get("errors"))
        for intent, node in root.get("responses").get("intents").fields().items():
            responses[intent] |= _texts(node)
    return Phrasebook(
        {intent: [*own.values()] for intent, own in usages.items()}, responses, errors, nouns, everything
    )


def _texts(node: Node) -> dict[str, str]:
    return {key: text.text() for key, text in node.fields().items()}
