"""The record that every kind of graph is read into."""

from msgspec import Struct

WIKIDATA_TYPES = ("P31", "P106")  # "instance of"; and "occupation", as every person is just a human


class Entity(Struct, gc=False):
    """What one row or statement says of an entity. Those that share an id describe the same one."""

    id: str
    names: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    popularity: float = 0
    description: str = ""
    table: int = 0  # ids such as 1, 2, 3 mean nothing in another table
