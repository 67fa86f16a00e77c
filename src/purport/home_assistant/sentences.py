"""Makes a project of Home Assistant's sentences, ours and the user's, with stand-ins for a home's names.

A model learns what names are like and never which they are, so one model serves any home as it changes.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from random import Random

import home_assistant_intents
import langcodes
from msgspec.structs import replace

from ..data.catalogs import catalog_of
from ..data.files import read_text
from ..data.projects.hassil_sentences import read_hassil
from ..data.projects.wordings import join, leaves
from ..data.projects.yaml_nodes import Node, parse_yaml
from ..data.records import TEMPLATE_MARK, Blank, Entry, Group, Project, SlotSpec, Template, Wording
from ..errors import PurportError
from ..languages import base_code
from ..text.language import common_words
from ..text.words import rough_words
from .domains import APART, ARTIST, GROUPS, KIND, OFF, ON, TITLE, Kinds, group_of, slot_of

EVERYDAY = Path(__file__).with_name("everyday")


def nearest_language(code: str) -> str:
    """Return the language of Home Assistant's sentences that is nearest to this one."""
    known = home_assistant_intents.get_languages()
    with suppress(ValueError):
        if nearest := code if code in known else langcodes.closest_supported_match(code, known, 10):
            return nearest
    raise PurportError(f"Home Assistant has no sentences in {code!r}. Pass --language: {', '.join(known)}.")


def read_documents(language: str, own: list[Path]) -> list[Node]:
    """Return the user's files, whose sentences thus win, then Home Assistant's, and then ours."""
    built_in = json.dumps(home_assistant_intents.get_intents(language), indent=0, ensure_ascii=False)
    return [
        *(document for path in own for document in parse_yaml(read_text(path), path)),
        *parse_yaml(built_in, Path("home-assistant-intents")),
        *everyday(language),
    ]


def everyday(language: str) -> list[Node]:
    path = EVERYDAY / f"{language}.yaml"
    return parse_yaml(path.read_text("utf-8"), path) if path.exists() else []


def project_of(documents: list[Node], language: str, kinds: Kinds, *, music: bool) -> Project:
    stand_ins = _StandIns(language, kinds)
    # One name for each domain, by which the reader tells us which domains a sentence takes.
    domains = sorted({*GROUPS, *_domains(documents)})
    given = {
        "name": [catalog_of([Entry(domain, links={"domain": domain}) for domain in domains], "")],
        **{slot: [catalog_of(map(Entry, names), "")] for slot, names in stand_ins.places.items()},
    }
    project = read_hassil(documents, given, None)
    project.language = language
    own = words_by_domain(project)
    for group in GROUPS:
        names = catalog_of(map(Entry, stand_ins.names(group, own)), "")
        project.slots[slot_of(group)] = SlotSpec([names], closed=True, reported_as="name")
    if music:
        titles = stand_ins.titles()  # artists are among what can be played
        project.slots |= {
            TITLE: SlotSpec([catalog_of(titles, "")]),
            ARTIST: SlotSpec([catalog_of(titles[::3], "")]),
        }
    credits = [f" {word.text()} " for root in documents for word in root.get("by").items()]
    project.templates = [_adapted(template, credits, music=music) for template in project.templates]
    used = {
        part.slot for each in project.templates for part in leaves(each.wording) if isinstance(part, Blank)
    }
    project.slots = {key: spec for key, spec in project.slots.items() if key in used}
    return project


def blocks(documents: list[Node]) -> Iterator[Node]:
    for root in documents:
        for intent in root.get("intents").fields().values():
            yield from intent.get("data").items()


def _domains(documents: list[Node]) -> Iterator[str]:
    for block in blocks(documents):
        asked = block.get("requires_context").get("domain")
        yield from (item.text() for item in asked.items() if isinstance(item.content, str))


def words_by_domain(project: Project) -> dict[str, list[str]]:
    """Return the words that only one domain's sentences have, such as "lamp". The rest are under ""."""
    found: dict[str, set[str]] = defaultdict(set)
    for template in project.templates:
        text = " ".join(part for part in leaves(template.wording) if isinstance(part, str))
        for word in rough_words(text):
            found[word].add(str(dict(template.fixed).get("domain", "")))
    words: dict[str, list[str]] = defaultdict(list)
    for word, domains in sorted(found.items()):
        words[min(domains - {""}) if len(domains - {""}) == 1 else ""] += [word] * (len(word) > 2)
    return words


def _adapted(template: Template, credits: list[str], *, music: bool) -> Template:
    """Give each group of domains its own blank, and let a title have its artist after it."""
    taken: set[str] = set()

    def fill(blank: Blank) -> Wording:
        if blank.slot == TITLE and music:
            blank = Blank(TITLE, favoured=True)  # what the library lacks is left to a search
            by = join("all", [join("any", [*credits]), Blank(ARTIST)])
            return join("all", [blank, join("any", [by, ""])]) if credits else blank
        if not blank.favoured:
            return blank
        groups = {group_of(domain) for domain, _ in blank.phrases}
        if "switch" in groups and template.intent in (ON, OFF):
            groups |= {"valve", "vacuum", "lawn_mower"}
        taken.update(groups)
        return join("any", [Blank(slot_of(group), target=True, favoured=True) for group in sorted(groups)])

    wording, fixed = _with_blanks(template.wording, fill, {}), dict(template.fixed)
    if taken:
        fixed.pop("domain", None)
    if template.intent in (ON, OFF, "HassSetPosition") and taken and taken <= {*APART}:
        fixed[KIND] = min(taken)
    origin = template.origin + TEMPLATE_MARK
    return replace(template, wording=wording, fixed=tuple(sorted(fixed.items())), origin=origin)


def _with_blanks(wording: Wording, fill: Callable[[Blank], Wording], done: dict[int, Wording]) -> Wording:
    if isinstance(wording, str):
        return wording
    if id(wording) not in done:
        done[id(wording)] = (
            replace(wording, parts=tuple(_with_blanks(part, fill, done) for part in wording.parts))
            if isinstance(wording, Group)
            else fill(wording)
        )
    return done[id(wording)]


class _StandIns:
    """Made-up names in the shapes that real ones have."""

    def __init__(self, language: str, kinds: Kinds) -> None:
        ranked = common_words(base_code(language))[0] or common_words("en")[0]
        self._words = [word for word in ranked[:20_000] if word.isalpha()]
        self._kinds, self._random = kinds, Random(0)
        self.places = {"area": self._some(60), "floor": self._some(20)}

    def names(self, group: str, ordinary: Mapping[str, list[str]]) -> list[str]:
        pick = self._random.choice
        kinds = [
            word
            for key, words in self._kinds.items()
            if group_of(key.split(".")[0]) == group
            for word in words
        ]
        kinds = self._random.sample(kinds, min(len(kinds), 20))
        # Real names have the words of commands in them, so the catalog has to count for more than the words.
        common = ordinary[""] or self._words
        heads = [*kinds, *ordinary[group]] or common

        def compound(length: int) -> str:
            leading = [
                pick([self._word(), pick(self.places["area"]), pick(common)]) for _ in range(length - 1)
            ]
            return " ".join([*leading, pick(heads)])

        longer = [compound(length) for length in (2, 2, 2, 3) * 20]
        return [*dict.fromkeys([*kinds, *longer, *self._some(40)])]

    def titles(self) -> list[Entry]:
        random = self._random

        def word() -> str:
            return self._words[int(len(self._words) * random.random() ** 5)]

        names = {
            " ".join(word() for _ in range(random.choice((1, 2, 2, 2, 3, 3, 4, 5)))) for _ in range(3000)
        }
        return [Entry(name, count=int(random.paretovariate(1))) for name in sorted(names)]

    def _some(self, count: int) -> list[str]:
        return [" ".join(self._word() for _ in range(1 + at % 3 // 2)) for at in range(count)]

    def _word(self) -> str:
        return self._random.choice(self._words[len(self._words) // 10 :])
