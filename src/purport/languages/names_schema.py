"""The `[names]` and `[forms]` tables of a language's file. docs/languages.md leads to each key."""

from typing import Annotated

from msgspec import Meta

from .schema import Table

Text = Annotated[str, Meta(min_length=1)]
Endings = Annotated[str, Meta(pattern=r"^\s*([^\W\d_]*=([^\W\d_]|\|)*(\s+|$))*$")]  # "y=ies =s|es"


class Names(Table, frozen=True):
    """How written names are said. Models store keys made from these, so a shipped entry may not change."""

    articles: list[Text] = []
    ampersand: Text = "&"
    short_forms: dict[Text, Text] = {}
    credits: list[Text] = []
    editions: list[Text] = []
    first_words: dict[Text, Text] = {}
    inner_words: dict[Text, Text] = {}
    last_words: dict[Text, Text] = {}
    clipped_endings: dict[Text, Text] = {}
    before_digits: dict[Text, Text] = {}
    letter_signs: dict[Text, Text] = {}
    inner_signs: dict[Text, Text] = {}
    lone_signs: dict[Text, Text] = {}
    point: str = ""
    hundred: str = ""
    after_hundreds: str = ""
    zero: str = ""
    double_zero: str = ""
    ordinal_suffixes: dict[str, Text] = {}
    decade_suffix: str = ""
    decade_endings: dict[Text, Text] = {}


class Forms(Table, frozen=True):
    """How a name changes in a sentence. Each rule is a written ending, and those that are said for it."""

    endings: list[Endings] = []
    inner_endings: list[Endings] = []
    plurals: list[Endings] = []
    links: list[Endings] = []
    possessives: list[Text] = []
    people: list[Text] = []
